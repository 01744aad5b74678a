"""The rule model, and its `.kb` text."""

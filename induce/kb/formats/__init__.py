"""The forms other than `.kb` text in which a knowledge base is stored."""

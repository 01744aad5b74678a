"""The command line: the only code that knows click and rich."""

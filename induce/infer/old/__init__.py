"""The engine of version 1, for the code that has yet to move off it."""

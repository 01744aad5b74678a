"""The Python API: thin, typed wrappers over the same code as the commands."""

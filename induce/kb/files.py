"""Where a knowledge base is found, and how large it may be."""

import os

MAX_KB_BYTES = 64 << 20


def find_kb(path: str) -> str:
    """The path, with the default extension if it needs one."""
    spellings = (path, path + ".kb", path + ".KB")
    return next((spelling for spelling in spellings if os.path.isfile(spelling)), path)

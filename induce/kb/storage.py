"""Knowledge bases in files."""

import os

from induce.files import decode, read_bytes, source_name
from induce.kb.model import KnowledgeBase
from induce.kb.parser import parse_kb

MAX_KB_BYTES = 64 << 20


def find_kb(path: str) -> str:
    """The path, with the default extension if it needs one."""
    spellings = (path, path + ".kb", path + ".KB")
    return next((spelling for spelling in spellings if os.path.isfile(spelling)), path)


def kb_from_bytes(content: bytes, source: str) -> KnowledgeBase:
    return parse_kb(decode(content, source, mend="save it as UTF-8"), source)


def load_kb(path: str) -> KnowledgeBase:
    path = find_kb(path)
    return kb_from_bytes(read_bytes(path, MAX_KB_BYTES), source_name(path))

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
    text = decode(content, source, mend="save it as UTF-8")
    if text.lstrip().startswith("{"):
        from induce.kb.json_form import parse_json_kb

        return parse_json_kb(text, source)
    return parse_kb(text, source)


def load_kb(path: str) -> KnowledgeBase:
    path = find_kb(path)
    return kb_from_bytes(read_bytes(path, MAX_KB_BYTES), source_name(path))

"""Knowledge bases in files."""

import os
from typing import NamedTuple

from induce.files import STANDARD_STREAM, decode, read_bytes, source_name
from induce.kb.document import Document
from induce.kb.entry_parser import parse_document
from induce.kb.model import KnowledgeBase
from induce.kb.parser import MAX_KB_BYTES, assemble


class Stored(NamedTuple):
    kb: KnowledgeBase
    document: Document | None
    """None unless it was `.kb` text."""
    paths: list[str]
    """Every file that was read for it."""


def find_kb(path: str) -> str:
    """The path, with the default extension if it needs one."""
    spellings = (path, path + ".kb", path + ".KB")
    return next((spelling for spelling in spellings if os.path.isfile(spelling)), path)


def stored_in(content: bytes, path: str, encoding: str | None = None) -> Stored:
    source = source_name(path)
    text = decode(content, source, encoding)
    if text.lstrip().startswith("{"):
        from induce.kb.formats.json import parse_json_kb

        return Stored(parse_json_kb(text, source), None, [path])
    document = parse_document(text, source)
    kb, included = assemble(document, source, None if path == STANDARD_STREAM else path)
    return Stored(kb, document, [path, *included])


def open_kb(path: str, encoding: str | None = None) -> Stored:
    return stored_in(read_bytes(path := find_kb(path), MAX_KB_BYTES), path, encoding)


def load_kb(path: str, encoding: str | None = None) -> KnowledgeBase:
    return open_kb(path, encoding).kb

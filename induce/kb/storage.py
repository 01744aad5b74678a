"""Knowledge bases in files."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from induce.files import STANDARD_STREAM, decode, read_bytes, source_name
from induce.kb.document import Document
from induce.kb.entry_parser import parse_document
from induce.kb.files import MAX_KB_BYTES, find_kb
from induce.kb.model import KnowledgeBase
from induce.kb.parser import assemble
from induce.kb.writer import kb_text, string_text

_OPENS_AS_XML = re.compile(rb"[\s\x80-\xff]*<(?:\?xml|!|(?:\w+:)?definitions)")


class Stored(NamedTuple):
    kb: KnowledgeBase
    document: Document | None
    """None unless it was `.kb` text."""
    paths: list[str]
    """Every file that was read for it."""
    text: str = ""
    """For imported tables, the rules with the tables' descriptions as comments."""
    notices: Sequence[str] = ()


def stored_in_text(text: str, source: str = "the knowledge base", path: str = STANDARD_STREAM) -> Stored:
    document = parse_document(text, source)
    kb, included = assemble(document, source, None if path == STANDARD_STREAM else path)
    return Stored(kb, document, [path if path == STANDARD_STREAM else os.path.abspath(path), *included])


def is_xml(content: bytes, path: str) -> bool:
    return path.lower().endswith(".dmn") or _OPENS_AS_XML.match(content[:1000].replace(b"\0", b"")) is not None


def stored_in(content: bytes, path: str, encoding: str | None = None) -> Stored:
    source = source_name(path)
    if is_xml(content, path):
        from induce.kb.formats.decisions.dmn import read_dmn
        from induce.kb.formats.decisions.translation import translate

        kb, text, notices = translate(read_dmn(content, source))
        return Stored(kb, None, [path], text, notices)
    text = decode(content, source, encoding)
    if text.lstrip().startswith("{"):
        from induce.kb.formats.json import parse_json_kb

        return Stored(parse_json_kb(text, source), None, [path])
    return stored_in_text(text, source, path)


def open_kb(path: str, encoding: str | None = None) -> Stored:
    return stored_in(read_bytes(path := find_kb(path), MAX_KB_BYTES), path, encoding)


def load_kb(path: str, encoding: str | None = None) -> KnowledgeBase:
    return open_kb(path, encoding).kb


def text_for(stored: Stored, path: str | None = None) -> str:
    """Its text as it was written, with what it includes named from `path`. Without a path, that is written out."""
    kb, document, paths = stored[:3]
    if document is None or (path is None and len(paths) > 1):
        return stored.text or kb_text(kb)
    old, new = (os.path.dirname(os.path.abspath(it)) for it in (paths[0], path or paths[0]))
    moved = {}
    for position, entry in enumerate(document.entries):
        if entry.keyword == "Include" and old != new and not os.path.isabs(entry.key):
            name = os.path.relpath(os.path.join(old, entry.key), new).replace(os.sep, "/")
            moved[position] = "\n".join([*document.comments_in(entry), f"Include {string_text(name)}", ".", ""])
    return document.edited(moved)

"""From `.kb` text, and the files that it includes, to one knowledge base."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from induce.errors import InduceError
from induce.files import decode, read_bytes
from induce.kb.consistency import consistent
from induce.kb.document import RULE, Document, Entry
from induce.kb.entry_parser import parse_document
from induce.kb.files import MAX_KB_BYTES
from induce.kb.model import KnowledgeBase
from induce.words import listing, quoted

MAX_INCLUDED_FILES = 200
_FIELDS = {
    "Prompt": "prompts",
    "Values": "values",
    "Advice": "advice",
    "Range": "ranges",
    "Clip": "clips",
    "Cost": "costs",
    "Risk": "risks",
    "Interval": "intervals",
    "Learned": "learned",
}


class _Gathering:
    """The entries of a file and of all that it includes, each file once, with the name that messages give it."""

    def __init__(self, source: str, path: str | None) -> None:
        self.source, self.folder = source, os.path.dirname(path or "")
        self.top = os.path.realpath(path) if path else ""
        self.paths: list[str] = []
        self._bytes_left = MAX_KB_BYTES

    def place(self, file: str) -> str:
        return os.path.join(self.folder, file) if file else self.source

    def entries(self, document: Document, file: str, within: dict[str, str]) -> Iterator[tuple[str, Entry]]:
        yield from ((file, entry) for entry in document.entries if entry.keyword != "Include")
        for entry in (entry for entry in document.entries if entry.keyword == "Include"):
            name = os.path.normpath(os.path.join(os.path.dirname(file), entry.key.replace("\\", "/")))
            try:
                path = self._checked(name, within)
                if path in self.paths:
                    continue
                text = self._read(name, path)
            except InduceError as fault:
                cause = f"{quoted(entry.key)} cannot be included: {fault.cause}"
                raise InduceError(cause, self.place(file), entry.first_line) from None
            yield from self.entries(self._parsed(text, name), name, within | {path: name})

    def _checked(self, name: str, within: dict[str, str]) -> str:
        path = "" if "\0" in name else os.path.realpath(self.place(name))
        if not (name.lower().endswith(".kb") and path.lower().endswith(".kb")):
            raise InduceError("a base includes only .kb files")
        if path in within:
            circle = list(within.values())[list(within).index(path) :]
            raise InduceError(f"that makes a circle of includes, through {listing(circle)}")
        if not os.path.isfile(path):
            raise InduceError("there is no such file")
        return path

    def _read(self, name: str, path: str) -> str:
        self.paths.append(path)
        content = read_bytes(path, MAX_KB_BYTES)
        self._bytes_left -= len(content)
        if len(self.paths) > MAX_INCLUDED_FILES or self._bytes_left < 0:
            raise InduceError(f"the limit is {MAX_INCLUDED_FILES} included files, of {MAX_KB_BYTES >> 20} MB together")
        return decode(content, name, mend="save it as UTF-8")

    def _parsed(self, text: str, name: str) -> Document:
        try:
            return parse_document(text, self.place(name))
        except InduceError as fault:
            # It may be any file at all under this name, so the message quotes nothing from it.
            cause = "this is not the text of a knowledge base; checking this file alone shows why"
            raise InduceError(cause, self.place(name), fault.line, fault.column) from None


def _goals(kb: KnowledgeBase, entries: list[tuple[str, Entry]]) -> tuple[str, ...]:
    """The file's own goals; or else what nothing needs, among its conclusions and the goals of what it includes."""
    declared = [(file, entry.key) for file, entry in entries if entry.keyword == "Goal"]
    if (own := tuple(name for file, name in declared if not file)) or not declared:
        return own
    choosy = {file for file, _ in declared}
    offered = [rule.attribute for rule in kb.rules if rule.file not in choosy] + [name for _, name in declared]
    return tuple(name for name in dict.fromkeys(offered) if name not in kb.needed)


def assemble(document: Document, source: str, path: str | None = None) -> tuple[KnowledgeBase, list[str]]:
    """The base, and the paths of the files that it includes. Without a `path` they are sought in the working folder."""
    gathering = _Gathering(source, path)
    entries = list(gathering.entries(document, "", {gathering.top: os.path.basename(source)}))
    fields: dict[str, Any] = {field: {} for field in _FIELDS.values()}
    places: dict[tuple[str, object], tuple[str, int]] = {}
    for file, entry in entries:
        if entry.keyword != RULE:
            places.setdefault((entry.keyword, entry.key), (file, entry.first_line))
        if entry.keyword in _FIELDS:
            fields[_FIELDS[entry.keyword]].setdefault(entry.key, entry.content)
    rules = tuple(rule._replace(file=file) if file else rule for file, entry in entries for rule in entry.rules)
    collected = tuple(dict.fromkeys(entry.key for _, entry in entries if entry.keyword == "Collect"))
    kb = KnowledgeBase(rules, collected=collected, **fields)
    try:
        return consistent(replace(kb, declared_goals=_goals(kb, entries)), places), gathering.paths
    except InduceError as fault:
        raise InduceError(fault.cause, gathering.place(fault.source or ""), fault.line) from None


def parse_kb(text: str, source: str = "the knowledge base", path: str | None = None) -> KnowledgeBase:
    return assemble(parse_document(text, source), source, path)[0]

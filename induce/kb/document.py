"""One `.kb` file as it was written, so that a tool can change some entries and leave the rest."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from induce.kb.entries import Rule

RULE = "Rule"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_STRING_OR_COMMENT = re.compile(r'(?<!\S)"(?:[^"\\\n]|\\.)*+"|(\(\*[\s\S]*?\*\))')


class Span(NamedTuple):
    """Part of one line. Lines and columns count from 1, and `end` is the column after it."""

    line: int
    start: int
    end: int


class Entry(NamedTuple):
    keyword: str
    """`RULE`, or the word that opens a declaration."""
    key: Any
    """What a declaration is about: an attribute, a conclusion or a path."""
    content: Any
    """For a rule, a Rule for each of its conclusions."""
    first_line: int
    last_line: int
    evidence: tuple[Span, ...] = ()
    """For each conclusion, where its evidence is, or an empty span where it would go."""

    @property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(self.content) if self.keyword == RULE else ()


@dataclass(frozen=True)
class Document:
    text: str
    entries: tuple[Entry, ...]

    @cached_property
    def lines(self) -> list[str]:
        """Each with its own ending."""
        return _LINE.findall(self.text)

    def text_of(self, entry: Entry) -> str:
        return "".join(self.lines[entry.first_line - 1 : entry.last_line])

    def comments_in(self, entry: Entry) -> list[str]:
        return [comment for comment in _STRING_OR_COMMENT.findall(self.text_of(entry)) if comment]

    def with_evidence(self, entry: Entry, texts: Sequence[str | None]) -> str:
        """The text of a rule with other evidence for each conclusion; None leaves one as it is."""
        lines = self.lines[entry.first_line - 1 : entry.last_line]
        for (number, start, end), text in zip(entry.evidence, texts, strict=True):
            if text is not None:
                line = lines[number - entry.first_line]
                lines[number - entry.first_line] = line[: start - 1] + " " * (start == end) + text + line[end - 1 :]
        return "".join(lines)

    def native(self, text: str) -> str:
        """With the line endings that the document has."""
        return re.sub(r"\r?\n", "\r\n" if self.lines[0].endswith("\r\n") else "\n", text)

    def edited(self, replacements: Mapping[int, str], ending: str = "") -> str:
        """The text with the entries at some positions replaced, and more added at the end. All else is kept exactly."""
        lines = list(self.lines)
        for position in sorted(replacements, reverse=True):
            entry, text = self.entries[position], replacements[position]
            # An entry that is removed takes the blank line after it along.
            gap = not text and entry.last_line < len(lines) and not lines[entry.last_line].strip()
            lines[entry.first_line - 1 : entry.last_line + gap] = [self.native(text)]
        body = "".join(lines)
        if ending:
            body = body.rstrip("\x1a")
            body += self.native("\n" * (1 if body.endswith(("\n", "\r")) else 2) + ending)
        return body

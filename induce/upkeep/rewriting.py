"""Changing what was learned in the text of a base, and leaving every other byte as it is."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from induce.files import unix_lines
from induce.kb.document import RULE, Document
from induce.kb.model import Evidence, KnowledgeBase, Rule
from induce.kb.record import Record, fingerprint
from induce.kb.writer import declaration_texts, entries_text, evidence_text, name_text, rule_text

Key = tuple[str, object]


class Rewrite:
    def __init__(self, document: Document) -> None:
        self.document, self._texts, self._ending = document, dict[int, str](), list[str]()
        self._comments: dict[str, str] = {}
        entries = list(enumerate(document.entries))
        self._rule_places = {rule.line: position for position, entry in entries for rule in entry.rules}
        self._places = {(entry.keyword, entry.key): position for position, entry in entries if entry.keyword != RULE}

    def _replace(self, position: int, text: str) -> None:
        """Comments outlive the entry that they stood in."""
        entry = self.document.entries[position]
        comments = self.document.comments_in(entry) if entry.keyword != "Learned" else []
        self._texts[position] = "".join(f"{comment}\n" for comment in comments) + text

    def set_evidence(self, evidence: Mapping[Rule, Evidence]) -> None:
        by_place = {(rule.line, rule.attribute, rule.conclusion): it for rule, it in evidence.items() if not rule.file}
        for position, entry in enumerate(self.document.entries):
            found = [by_place.get((rule.line, rule.attribute, rule.conclusion)) for rule in entry.rules]
            if any(found):
                texts = [it and evidence_text(it) for it in found]
                self._texts[position] = self.document.with_evidence(entry, texts)

    def numbered(self, rules: Sequence[Rule], leaving: Iterable[Rule]) -> list[Rule]:
        """With the lowest numbers that no rule that stays has."""
        lines = {rule.line for rule in leaving}
        taken = {rule.number for entry in self.document.entries for rule in entry.rules if rule.line not in lines}
        free = (number for number in count(1) if number not in taken)
        return [rule._replace(number=next(free)) for rule in rules]

    def replace_rules(
        self, old: Iterable[Rule], new: Sequence[Rule], after: Iterable[Rule], before: Iterable[Rule]
    ) -> None:
        """The new rules go where the old ones began, or else as near to that as the order with others allows."""
        old_places, earlier, later = ([self._rule_places[it.line] for it in rules] for rules in (old, after, before))
        for position in old_places:
            self._replace(position, "")
        text = entries_text(rule_text(rule) for rule in new)
        place = min([it for it in old_places if it > max(earlier, default=-1)] + later, default=None)
        if place is None or place <= max(earlier, default=-1):
            place = max(earlier)
            self._texts[place] = self._text_at(place).rstrip("\r\n") + "\n\n" + text
        elif place in old_places:
            self._texts[place] += text + "\n" * self._is_followed_by_a_gap(place, old_places)
        else:
            self._texts[place] = text + "\n" + self._text_at(place)

    def _is_followed_by_a_gap(self, position: int, removed: Sequence[int]) -> bool:
        """Whether the new rules need a blank line after them, because the next entry that stays begins at once."""
        line = self.document.entries[position].last_line
        return position + 1 not in removed and bool("".join(self.document.lines[line : line + 1]).strip())

    def _text_at(self, position: int) -> str:
        return self._texts.get(position, self.document.text_of(self.document.entries[position]))

    def declare(self, key: Key, text: str | None) -> None:
        """Replace a declaration, or add it at the end. None removes it."""
        if key in self._places:
            self._replace(self._places[key], entries_text([text]) if text else "")
        elif text:
            self._ending.append(text)

    def set_record(self, goal: str, record: Record) -> None:
        self.declare(("Learned", goal), f"Learned {name_text(goal)}\n{record}")

    def renew_declarations(self, old: KnowledgeBase, new: KnowledgeBase, renewable: set[Key]) -> None:
        """Those of `new` that the base lacks are added. Of those it has, only the `renewable` may change."""
        before, after = declaration_texts(old), declaration_texts(new)
        for key in [*renewable, *after]:
            if (key in renewable or key not in before) and before.get(key) != after.get(key):
                self.declare(key, after.get(key))

    def renew_comment(self, marks: Sequence[str], text: str) -> None:
        """The learner's own comment speaks of the old rules, so it goes with them unless someone has changed it."""
        comments = (unix_lines(it).strip() for it in re.findall(r"(?ms)^\(\*.*?\*\)", self.document.text))
        self._comments = {old: text.strip() for old in comments if fingerprint(old) in marks}

    def __str__(self) -> str:
        text = self.document.edited(self._texts, entries_text(dict.fromkeys(self._ending)))
        for old, new in self._comments.items():
            text = text.replace(self.document.native(old), self.document.native(new))
        return text

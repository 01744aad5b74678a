"""The user's columns as facts. A cell is read as `induce predict` reads it, or else it is doubted."""

import unicodedata
from functools import cache

from induce.errors import InduceError
from induce.export.cells import NO_NUMBER_WORDS, blanks, number_cores, possible_codes, spellings_of
from induce.export.sql.dialects import SOURCE
from induce.export.sql.facts import Fact, among, clipped, within
from induce.export.sql.steps import FALSE, TRUE, Steps, both, case, either, first_of, negation, only_if
from induce.infer.domain import Domain
from induce.kb.attributes import date_partners
from induce.kb.model import Attribute, KnowledgeBase
from induce.same_value import TRUTHS, value_finder
from induce.values import DAY, Kind, parse_number, spell
from induce.words import quoted

LARGEST = "1.7976931348623157e308"
_DIGITS = "0123456789"
_SHORT_TRUTHS = {"t": "true", "y": "true", "on": "true", "f": "false", "n": "false", "off": "false"}
_UNSEEN_MARKS = "\t-\r\x1c-\x1f\x85\xa0\u0300-\u036f\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
"""Blanks other than the space, and accents that stand apart from their letters."""


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


@cache
def _changed_by_folding() -> dict[str, str]:
    letters = map(chr, range(0x80, 0x20000))
    return {letter: folded for letter in letters if (folded := _fold(letter)) != letter}


def _hidden_letters(values: tuple[str, ...]) -> str:
    """The characters through which a cell may be one of the values, though its key is not theirs."""
    text = "".join(values)
    alphabet = set(_fold(text))
    letters = {letter for letter, folded in _changed_by_folding().items() if alphabet.issuperset(folded)}
    letters |= set(unicodedata.normalize("NFD", text)) - set(text)
    letters |= {it for letter in text if _fold(letter) != letter.lower() for it in _fold(letter) if not it.isascii()}
    return _UNSEEN_MARKS + "".join(sorted(letter for letter in letters if not letter.isascii()))


class Reader:
    def __init__(self, kb: KnowledgeBase, steps: Steps) -> None:
        self.kb, self.steps, self.dialect = kb, steps, steps.dialect
        self._names: dict[str, str] = {}
        self._partners = date_partners(kb)

    def _cell(self, name: str) -> str:
        if (other := self._names.setdefault(self.dialect.name_key(name), name)) != name:
            raise InduceError(f"{self.dialect.title} cannot tell the columns {quoted(other)} and {quoted(name)} apart")
        return self.steps.column(f"cell {name}", f"{SOURCE}.{self.dialect.name(name)}")

    def fact(self, domain: Domain) -> Fact:
        return self._ordered(domain) if domain.ordered else self._symbol(domain.attribute)

    def _fact(self, name: str, value: str, doubted: str) -> Fact:
        doubted = self.steps.column(f"unread {name}", doubted)
        return Fact(self.steps.column(name, value), doubted, doubted)

    def _lookup(self, key: str, meanings: dict[str, str]) -> str:
        literal = self.dialect.literal
        return f"CASE {key} {' '.join(f'WHEN {literal(a)} THEN {literal(b)}' for a, b in meanings.items())} END"

    def _stored(self, cell: str, values: tuple[str, ...]) -> str:
        """The cell's text. A database that keeps t as true, or 3.50 as 3.5, has lost the spelling of the rules."""
        find, text = value_finder(values), self.dialect.as_text(cell)
        numbers = {spell(number): value for value in values if (number := parse_number(value)) is not None}
        truths = {_SHORT_TRUTHS[value.lower()]: value for value in values if value.lower() in _SHORT_TRUTHS}
        if not (lost := {stored: value for stored, value in (numbers | truths).items() if find(stored) is None}):
            return text
        is_typed = self.dialect.has_type(cell, "boolean", "real", "float", "double", "double precision")
        return f"COALESCE({only_if(is_typed, self._lookup(text, lost))}, {text})"

    def _disguised(self, attribute: Attribute, text: str, key: str) -> str:
        """Whether a cell that no lookup found may still be a value, or a blank, to the engine."""
        dialect = self.dialect
        signs = [dialect.like(text, f"*[{_hidden_letters(attribute.values)}]*"), dialect.like(key, "#*[!?dv]")]
        if cores := number_cores(attribute.values):
            is_padded = either(f"{key} LIKE '0_%'", f"{key} LIKE '%.%'")
            signs.append(both(is_padded, among(dialect, dialect.trimmed(key, "0."), cores)))
        if not attribute.values:
            signs.append(among(dialect, key, NO_NUMBER_WORDS))
        return either(*signs)

    def _symbol(self, attribute: Attribute) -> Fact:
        dialect, name, values = self.dialect, attribute.name, attribute.values
        text = self._stored(self._cell(name), values)
        key = dialect.lowered(dialect.trimmed(f"replace({text}, ' ', '')", "'"))
        is_blank = among(dialect, f"trim({text})", blanks(attribute))
        branches = [f"WHEN {among(dialect, it, values)} THEN {it}" for it in (text, f"trim({text})") if values]
        disguised = self._disguised(attribute, text, key)
        others = [self._lookup(key, spellings)] if (spellings := spellings_of(values)) else []
        others += [] if attribute.closed else [only_if(negation(disguised), text)]
        if others:
            branches.append(f"WHEN NOT {is_blank} THEN COALESCE({', '.join(others)}, NULL)")
        value = self.steps.column(name, case(branches))
        doubted = first_of((both(f"{value} IS NULL", f"NOT {is_blank}"), disguised), (TRUE, FALSE))
        return self._fact(name, value, doubted)

    def _number(self, attribute: Attribute) -> str:
        dialect, cell = self.dialect, self._cell(attribute.name)
        number = dialect.number(cell)
        if unit := attribute.unit:
            text = f"trim({dialect.as_text(cell)})"
            length = f"length({text}) - {len(unit)}"
            has_unit = f"{length} > 0 AND substr({text}, {length} + 1) = {dialect.literal(unit)}"
            bare = self.steps.column(f"bare {attribute.name}", only_if(has_unit, f"trim(substr({text}, 1, {length}))"))
            number = f"COALESCE({number}, {dialect.number_in(bare)})"
        return self.steps.column(f"number {attribute.name}", number)

    def _date(self, name: str) -> str:
        text = self.steps.column(f"text {name}", self.dialect.date_as_text(self._cell(name)))
        return self.steps.column(f"seconds {name}", self.dialect.as_double(self.dialect.seconds(text)))

    def _time(self, name: str) -> str:
        dialect, double = self.dialect, self.dialect.as_double
        text = f"trim({dialect.as_text(self._cell(name))})"
        rest = self.steps.column(f"minutes {name}", dialect.trimmed(text, _DIGITS, "LEADING"))
        digits = f"length({text}) - length({rest})"
        forms = (dialect.like(rest, ":[0-5][0-9]" * parts) for parts in (1, 2))
        hours, minutes = double(f"substr({text}, 1, {digits})"), double(f"substr({rest}, 2, 2)")
        seconds = double(f"'0' || substr({rest}, 5)")
        time = only_if(
            both(f"{digits} BETWEEN 1 AND 6", either(*forms)), f"{hours} * 3600 + {minutes} * 60 + {seconds}"
        )
        return self.steps.column(f"seconds {name}", time)

    def _number_or_date(self, attribute: Attribute) -> str:
        """A date may not be taken from a number, nor a number from a date."""
        others = [self.kb.attributes[it] for pair in self._partners if attribute.name in pair for it in pair]
        number = only_if(both(*(f"{self._date(it.name)} IS NULL" for it in others)), self._number(attribute))
        days = only_if(both(*(f"{self._number(it)} IS NULL" for it in others)), f"{self._date(attribute.name)} / {DAY}")
        return self.steps.column(f"days {attribute.name}", f"COALESCE({number}, {days})")

    def _ordered(self, domain: Domain) -> Fact:
        dialect, attribute, name, kind = self.dialect, domain.attribute, domain.attribute.name, domain.kind
        if kind is Kind.NUMBER:
            number = self._number_or_date(attribute) if attribute.or_date else self._number(attribute)
        else:
            number = self._date(name) if kind is Kind.DATE else self._time(name)
        is_read = f"abs({number}) <= {LARGEST}"
        if codes := possible_codes(self.kb, attribute):
            is_read = both(is_read, either(f"{number} > {max(codes)}", f"NOT {among(dialect, number, codes)}"))
        admitted = both(
            within(dialect, number, domain.range.low, domain.range.high, kind),
            f"{number} = floor({number})" if domain.range.whole else TRUE,
            among(dialect, number, map(domain.number, attribute.values), kind) if attribute.closed else TRUE,
        )
        value = only_if(both(is_read, admitted), clipped(dialect, number, self.kb.clips.get(name)))
        text = f"lower(trim({dialect.as_text(self._cell(name))}))"
        may_be_one = either(dialect.like(text, "*[0-9\uff10-\uff19]*"), among(dialect, text, TRUTHS))
        # A currency code has at most three letters, so "about 30" is no number to the engine either.
        is_prose = (
            dialect.like(text, "[a-z]" * 4 + "*[0-9]*") if kind is Kind.NUMBER and not attribute.or_date else FALSE
        )
        doubted = first_of((is_read, FALSE), (is_prose, FALSE), (may_be_one, TRUE), (TRUE, FALSE))
        return self._fact(name, value, doubted)

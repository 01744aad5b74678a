"""The user's columns as facts. A cell is read as `induce predict` reads it, or else it is doubted."""

import math
import unicodedata
from collections.abc import Sequence
from functools import cache

from induce.engine.program import OTHER, Attribute, Program, is_among, point_in
from induce.errors import InduceError
from induce.export.spellings import NO_NUMBER_WORDS, blanks, number_cores, possible_codes, spellings_of
from induce.export.sql.dialects import LARGEST, SOURCE
from induce.export.sql.expressions import FALSE, TRUE, both, case, choice, either, first_of, negation, only_if
from induce.export.sql.facts import Fact, among, clipped
from induce.export.sql.steps import Steps
from induce.same_value import TRUTHS, value_finder
from induce.tables.options import listed
from induce.values import DAY, Kind, parse_number, spell
from induce.words import quoted

STAR = "*"
"""A cell that says "don't know"."""
_DIGITS = "0123456789"
_STORED_TRUTHS = {"t": "true", "y": "true", "on": "true", "f": "false", "n": "false", "off": "false"}
"""What a database makes of these words when it takes their column for one of booleans."""
_UNSEEN_MARKS = "\t-\r\x1c-\x1f\x85\xa0\u0300-\u036f\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
"""Blanks other than the space, and accents that stand apart from their letters."""
_PROSE = "[a-z][a-z][a-z][a-z]*[0-9]*"
"""A currency code has at most three letters, so "about 30" is no number to the engine either."""


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


@cache
def _changed_by_folding() -> dict[str, str]:
    """Beyond ASCII, and up to the last plane that has letters with a case."""
    return {letter: _fold(letter) for letter in map(chr, range(0x80, 0x20000)) if _fold(letter) != letter}


def _hidden_letters(values: tuple[str, ...]) -> str:
    """The characters through which a cell may be one of the values, though its key is not theirs."""
    text = "".join(values)
    alphabet = set(_fold(text))
    letters = {letter for letter, folded in _changed_by_folding().items() if alphabet.issuperset(folded)}
    letters |= set(unicodedata.normalize("NFD", text)) - set(text)
    for letter in text:
        if _fold(letter) != letter.lower():
            letters.update(_fold(letter))
    return _UNSEEN_MARKS + "".join(sorted(letter for letter in letters if not letter.isascii()))


class Reader:
    def __init__(self, program: Program, steps: Steps, missing: Sequence[str]) -> None:
        """`missing` lists the cells that were said to be blanks when the rules were learned, with commas between."""
        self.program, self.steps, self.dialect = program, steps, steps.dialect
        self._missing = listed(missing)
        self._names: dict[str, str] = {}

    @property
    def columns(self) -> list[str]:
        """Those that it has been asked to read."""
        return list(self._names.values())

    def fact(self, name: str) -> Fact:
        attribute = self.program.attributes[name]
        return self._symbol(attribute) if attribute.kind == "text" else self._ordered(attribute)

    def _cell(self, name: str) -> str:
        other = self._names.setdefault(self.dialect.name_key(name), name)
        if other != name:
            raise InduceError(f"{self.dialect.title} cannot tell the columns {quoted(other)} and {quoted(name)} apart")
        return self.steps.read(f"cell {name}", f"{SOURCE}.{self.dialect.name(name)}")

    def _text(self, name: str) -> str:
        return f"trim({self.dialect.as_text(self._cell(name))})"

    def _fact(self, name: str, value: str, is_blank: str, is_unread: str) -> Fact:
        read = self.steps.read
        return Fact(value, read(f"{name} is blank", is_blank), is_doubted=read(f"{name} is unread", is_unread))

    def _lookup(self, key: str, meanings: dict[str, str]) -> str:
        literal = self.dialect.literal
        branches = [f"WHEN {literal(spelling)} THEN {literal(value)}" for spelling, value in meanings.items()]
        return f"CASE {key} {' '.join(branches)} END"

    def _stored(self, cell: str, values: tuple[str, ...]) -> str:
        """The cell's text. A database that keeps t as true, or 3.50 as 3.5, has lost the spelling of the rules."""
        find, text = value_finder(values), self.dialect.as_text(cell)
        lost = {}
        for value in values:
            number = parse_number(value)
            stored = _STORED_TRUTHS.get(value.lower()) if number is None else spell(number)
            if stored is not None and find(stored) is None:
                lost[stored] = value
        if not lost:
            return text
        is_typed = self.dialect.has_type(cell, "boolean", "real", "float", "double", "double precision")
        return f"COALESCE({only_if(is_typed, self._lookup(text, lost))}, {text})"

    def _is_disguised(self, attribute: Attribute, text: str, key: str) -> str:
        """Whether a cell that no lookup found may still be a value, or a blank, to the engine."""
        dialect = self.dialect
        signs = [dialect.like(text, f"*[{_hidden_letters(attribute.values)}]*"), dialect.like(key, "#*[!?dv]")]
        cores = number_cores(attribute.values)
        if cores:
            is_padded = either(f"{key} LIKE '0_%'", f"{key} LIKE '%.%'")
            signs.append(both(is_padded, among(dialect, dialect.trimmed(key, "0."), cores)))
        if not attribute.values:
            signs.append(among(dialect, key, NO_NUMBER_WORDS))
        return either(*signs)

    def _symbol(self, attribute: Attribute) -> Fact:
        dialect, name, values = self.dialect, attribute.name, attribute.values
        text = self._stored(self._cell(name), values)
        key = dialect.lowered(dialect.trimmed(f"replace({text}, ' ', '')", "'"))
        blank_texts = [*blanks(attribute), *(cell for cell in self._missing if cell not in values)]
        is_empty = either(f"{text} IS NULL", among(dialect, f"trim({text})", blank_texts))
        is_disguised = self._is_disguised(attribute, text, key)

        spellings = spellings_of(values)
        others = [self._lookup(key, spellings)] if spellings else []
        if is_among(OTHER, attribute.admitted):
            others.append(only_if(both(f"trim({text}) <> '{STAR}'", negation(is_disguised)), text))
        branches = [f"WHEN {among(dialect, form, values)} THEN {form}" for form in (text, f"trim({text})") if values]
        if others:
            branches.append(f"WHEN NOT {is_empty} THEN COALESCE({', '.join(others)}, NULL)")
        value = self.steps.read(name, case(branches))
        is_unread = first_of((f"{value} IS NOT NULL", FALSE), (is_empty, FALSE), (TRUE, is_disguised))
        return self._fact(name, value, choice(f"{value} IS NULL", is_empty, FALSE), is_unread)

    def _number(self, attribute: Attribute) -> str:
        dialect, name, unit = self.dialect, attribute.name, attribute.unit
        number = dialect.number(self._cell(name))
        if unit:
            text = self._text(name)
            length = f"length({text}) - {len(unit)}"
            has_unit = f"{length} > 0 AND substr({text}, {length} + 1) = {dialect.literal(unit)}"
            bare = self.steps.read(f"bare {name}", only_if(has_unit, f"trim(substr({text}, 1, {length}))"))
            number = f"COALESCE({number}, {dialect.number_in(bare)})"
        return self.steps.read(f"number {name}", number)

    def _date(self, name: str) -> str:
        text = self.steps.read(f"text {name}", self.dialect.date_as_text(self._cell(name)))
        return self.steps.read(f"seconds {name}", self.dialect.as_double(self.dialect.seconds(text)))

    def _time(self, name: str) -> str:
        dialect, double, text = self.dialect, self.dialect.as_double, self._text(name)
        rest = self.steps.read(f"minutes {name}", dialect.trimmed(text, _DIGITS, "LEADING"))
        digits = f"length({text}) - length({rest})"
        has_minutes = either(dialect.like(rest, ":[0-5][0-9]"), dialect.like(rest, ":[0-5][0-9]:[0-5][0-9]"))
        hours, minutes = double(f"substr({text}, 1, {digits})"), double(f"substr({rest}, 2, 2)")
        seconds = double(f"'0' || substr({rest}, 5)")
        time = only_if(both(f"{digits} BETWEEN 1 AND 6", has_minutes), f"{hours} * 3600 + {minutes} * 60 + {seconds}")
        return self.steps.read(f"seconds {name}", time)

    def _number_or_date(self, attribute: Attribute) -> str:
        """A date may not be taken from a number, nor a number from a date."""
        attributes = self.program.attributes
        partners = [attributes[name] for name in attribute.partners if name in attributes]
        no_dates = both(*(f"{self._date(partner.name)} IS NULL" for partner in partners))
        no_numbers = both(*(f"{self._number(partner)} IS NULL" for partner in partners))
        number = only_if(no_dates, self._number(attribute))
        days = only_if(no_numbers, f"{self._date(attribute.name)} / {DAY}")
        return self.steps.read(f"days {attribute.name}", f"COALESCE({number}, {days})")

    def _is_admitted(self, attribute: Attribute, number: str) -> str:
        """Whether a number is within its Range and among its Values."""
        kind, limits, tests = Kind(attribute.kind), attribute.range, []
        if limits:
            for op, end in (">=", limits.low), ("<=", limits.high):
                if math.isfinite(end):
                    tests.append(f"{number} {op} {self.dialect.literal(end, kind)}")
            if limits.whole:
                tests.append(f"{number} = floor({number})")
        if attribute.closed:
            points = [point_in(attribute, attribute.named[value]) for value in attribute.values]
            tests.append(among(self.dialect, number, points, kind))
        return both(*tests)

    def _ordered(self, attribute: Attribute) -> Fact:
        dialect, name = self.dialect, attribute.name
        if attribute.kind == "number":
            number = self._number_or_date(attribute) if attribute.or_date else self._number(attribute)
        else:
            number = self._date(name) if attribute.kind == "date" else self._time(name)
        is_read = f"abs({number}) <= {LARGEST}"
        codes = possible_codes(attribute)
        if codes:
            is_read = both(is_read, either(f"{number} > {max(codes)}", f"NOT {among(dialect, number, codes)}"))
        value = only_if(both(is_read, self._is_admitted(attribute, number)), clipped(dialect, number, attribute.clip))
        if attribute.closed and attribute.clip:
            value = self.steps.read(f"clipped {name}", value)
            value = only_if(self._is_admitted(attribute, value), value)

        text = f"lower({self._text(name)})"
        known_blanks = [f"{self._cell(name)} IS NULL"]
        if attribute.missing_codes:
            known_blanks.append(among(dialect, number, attribute.missing_codes))
        if self._missing:
            known_blanks.append(among(dialect, self._text(name), self._missing))
        if attribute.kind == "number" and not attribute.or_date:
            known_blanks.append(dialect.like(text, _PROSE))
        may_be_one = either(dialect.like(text, "*[0-9\uff10-\uff19]*"), among(dialect, text, TRUTHS))
        is_unread = self.steps.read(
            f"{name} is unread", first_of((is_read, FALSE), (either(*known_blanks), FALSE), (TRUE, may_be_one))
        )
        # Any other word where a number belongs is a blank.
        is_blank = first_of((is_read, FALSE), (either(is_unread, f"{text} = '{STAR}'"), FALSE), (TRUE, TRUE))
        return self._fact(name, self.steps.read(name, value), is_blank, is_unread)

"""A case as facts. A value is read as `induce predict` reads a cell, or else it is a ValueError."""

import re
from collections.abc import Callable, Mapping
from datetime import date, time, timedelta
from typing import Any

from induce.engine.program import Attribute, Program
from induce.engine.reference.facts import BLANK, UNKNOWN, Fact, answered_fact
from induce.same_value import TRUTHS, value_finder
from induce.tables.typing.missing import is_no_number, is_null
from induce.values import DAY, NUMBER, parse_date, parse_number, parse_time, spell
from induce.words import Matcher, tidy

_AMOUNT = re.compile(r"(-?)([$£€]?)([1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(\.[0-9]+)?")
_FORMS = {"number": "1234.5", "date": "2024-03-31 or 2024-03-31 14:30", "time": "14:30"}
_DONT_KNOW = "*"


def _text_of(given: Any) -> str | None:
    """What a table would hold for it."""
    if type(given) is str:
        return given
    # pandas and numpy have types of their own, which are known here by name so that they need not be imported.
    kind = type(given).__name__
    if given is None or kind in ("NAType", "NaTType") or given != given:
        return None
    if isinstance(given, timedelta):
        minutes, seconds = divmod(abs(given.total_seconds()), 60)
        sign = "-" if given.days < 0 else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    if isinstance(given, date | time):
        return given.isoformat()
    if kind.startswith("float") or kind == "Decimal":
        return spell(float(str(given)))
    return str(given).lower() if kind in ("bool", "bool_") else str(given)


def _symbol_fact(attribute: Attribute, find: Callable[[str], str | None], text: str) -> Fact:
    text = text if text in attribute.named else tidy(text)
    if text in attribute.named:
        return answered_fact(attribute, text)
    if text == _DONT_KNOW:
        return UNKNOWN
    if text in ("", "?") or is_null(text):
        return BLANK
    if not attribute.values and (is_no_number(text) or re.fullmatch(r"-99+(\.9+)?", text)):
        raise ValueError(
            f"{text!r} for {attribute.name!r} may be a value, or mean that there is none; give None for that"
        )
    value = find(text)
    return answered_fact(attribute, text if value is None else value)


def _written_number(attribute: Attribute, text: str) -> float | None:
    """A number with its own unit, a currency, a per cent sign or commas between thousands, if that leaves no doubt."""
    if attribute.unit and text.lower().endswith(attribute.unit.lower()):
        text = text[: -len(attribute.unit)].rstrip()
    # Rules that were learned from 0.45 must not be given 45.
    if text.endswith("%") and max(map(abs, attribute.points), default=0) > 1:
        text = text[:-1].rstrip()
    if found := _AMOUNT.fullmatch(text):
        sign, currency, digits, decimals = found.groups("")
        if digits.count(",") != 1 or decimals or currency in ("$", "£"):
            text = sign + digits.replace(",", "") + decimals
    return parse_number(text)


def _may_be_a_number(attribute: Attribute, text: str) -> bool:
    """Whether `induce predict` might make a number of a text that cannot be read here."""
    if text.lower() in TRUTHS:
        return True
    is_number = attribute.kind == "number"
    is_prose = is_number and not attribute.or_date and re.match("[A-Za-z]{4}", text)
    is_impossible = NUMBER.fullmatch(text) if is_number else re.fullmatch(r"\d{4}-\d\d-\d\d", text)
    return re.search(r"\d", text) is not None and not (is_prose or is_impossible or is_no_number(text))


def _number_in(attribute: Attribute, text: str) -> float | None:
    """None if the text stands for a blank."""
    if attribute.kind == "number":
        number = parse_number(text)
        if number is None:
            number = _written_number(attribute, text)
    else:
        number = parse_date(text) if attribute.kind == "date" else parse_time(text)
    if number is None and _may_be_a_number(attribute, text):
        form = _FORMS[attribute.kind]
        raise ValueError(f"{text!r} for {attribute.name!r} cannot be read with certainty; write it as {form}")
    return number


def _date_as_days(attribute: Attribute, text: str, cells: Mapping[str, Any]) -> float | None:
    """For a number that may be given as a date, if its partners are too."""
    seconds = parse_date(text)
    if seconds is None:
        return None
    for other in attribute.partners:
        if NUMBER.fullmatch((_text_of(cells.get(other)) or "").strip()):
            cause = f"{attribute.name!r} is a date and {other!r} a number"
            raise ValueError(f"{cause}, and the rules take one from the other")
    return seconds / DAY


def _ordered_fact(attribute: Attribute, cells: Mapping[str, Any]) -> Fact:
    given = cells[attribute.name]
    number: float | None
    if attribute.kind == "number" and type(given).__name__ in ("float", "int", "bool", "bool_") and abs(given) < 1e308:
        number = float(given)
    else:
        text = (_text_of(given) or "").strip()
        if text == _DONT_KNOW:
            return UNKNOWN
        number = _date_as_days(attribute, text, cells) if attribute.or_date else None
        if number is None:
            number = _number_in(attribute, text)
    if number is None:
        return BLANK
    if number in attribute.missing_codes:
        cause = f"{spell(number)} for {attribute.name!r} may be a code"
        raise ValueError(f"{cause}; give None if it is, or take it out of `missing_codes` if not")
    return answered_fact(attribute, number)


class CaseReader:
    """Reads the inputs of a program's goals."""

    def __init__(self, program: Program) -> None:
        names = [name for goal in program.wanted for name in program.goals[goal].inputs]
        self._inputs = {name: program.attributes[name] for name in names}
        self._finders = {name: value_finder(self._inputs[name].values) for name in names}

    def _cells(self, case: Mapping[str, Any]) -> Mapping[str, Any]:
        """Where no key is exactly an input's name, one that differs only in letter case and spacing will do."""
        keys = set(case.keys())
        if keys.issuperset(self._inputs):
            return case
        cells = {name: case[name] for name in self._inputs if name in keys}
        spare = [key for key in case.keys() if isinstance(key, str) and key not in self._inputs]  # noqa: SIM118
        absent = Matcher(name for name in self._inputs if name not in cells) if spare else None
        for key in spare:
            name = absent.find(key) if absent else None
            if name in cells:
                raise ValueError(f"the case has several keys for {name!r}")
            if name is not None:
                cells[name] = case[key]
        return cells

    def read(self, case: Mapping[str, Any]) -> dict[str, Fact]:
        cells, facts = self._cells(case), {}
        for name, attribute in self._inputs.items():
            if name not in cells:
                facts[name] = UNKNOWN
            elif attribute.kind != "text":
                facts[name] = _ordered_fact(attribute, cells)
            else:
                text = _text_of(cells[name])
                facts[name] = BLANK if text is None else _symbol_fact(attribute, self._finders[name], text)
        return facts

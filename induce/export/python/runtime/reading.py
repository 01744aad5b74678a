"""A case as facts. A value is read as `induce predict` reads it, or else it is a ValueError."""

import math
import re
from collections.abc import Callable, Mapping
from datetime import date, time, timedelta
from functools import cache
from typing import Any

from induce.export.python.runtime.arithmetic import clipped
from induce.export.python.runtime.facts import Fact, Facts, number_fact
from induce.export.python.runtime.parts import OTHER
from induce.export.python.runtime.tables import ATTRIBUTES, INPUTS, STAGES
from induce.same_value import TRUTHS, value_finder
from induce.tables.typing.missing import is_no_number, is_null
from induce.values import DAY, NUMBER, parse_date, parse_number, parse_time, spell
from induce.words import Matcher, tidy

_AMOUNT = re.compile(r"(-?)([$£€]?)([1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(\.[0-9]+)?")
_FORMS = {"number": "1234.5", "date": "2024-03-31 or 2024-03-31 14:30", "time": "14:30"}


def _text(given: Any) -> str | None:
    """What a table would hold for it."""
    # pandas and numpy have types of their own, which are known here by name so that they need not be imported.
    kind = type(given).__name__
    if given is None or kind in ("NAType", "NaTType") or given != given:
        return None
    if isinstance(given, timedelta):
        minutes, seconds = divmod(abs(given.total_seconds()), 60)
        return f"{'-' * (given.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    if isinstance(given, date | time):
        return given.isoformat()
    if kind.startswith("float") or kind == "Decimal":
        return spell(float(str(given)))
    return str(given).lower() if kind in ("bool", "bool_") else str(given)


@cache
def _finder(name: str) -> Callable[[str], str | None]:
    return value_finder(ATTRIBUTES[name].values)


def _symbol(name: str, text: str) -> Fact:
    it = ATTRIBUTES[name]
    if text in it.values:
        return Fact(text)
    if (text := tidy(text)) not in it.values and (text in ("", "?") or is_null(text)):
        return Fact()
    if not it.values and (is_no_number(text) or re.fullmatch(r"-99+(\.9+)?", text)):
        raise ValueError(f"{text!r} for {name!r} may be a value, or mean that there is none; give None for that")
    value = _finder(name)(text)
    return Fact(value if value is not None or it.closed else OTHER)


def _written_number(name: str, text: str) -> float | None:
    """A number with its own unit, a currency, a per cent sign or commas between thousands, if that leaves no doubt."""
    it = ATTRIBUTES[name]
    if it.unit and text.lower().endswith(it.unit.lower()):
        text = text[: -len(it.unit)].rstrip()
    # Rules that were learned from 0.45 must not be given 45.
    if text.endswith("%") and max(map(abs, it.points), default=0) > 1:
        text = text[:-1].rstrip()
    if found := _AMOUNT.fullmatch(text):
        sign, currency, digits, decimals = found.groups("")
        if digits.count(",") != 1 or decimals or currency in ("$", "£"):
            text = sign + digits.replace(",", "") + decimals
    return parse_number(text)


def _number(name: str, text: str) -> float:
    """NaN if it is unknown."""
    it = ATTRIBUTES[name]
    if it.kind == "number":
        number = parse_number(text)
        number = _written_number(name, text) if number is None else number
    else:
        number = parse_date(text) if it.kind == "date" else parse_time(text)
    if number in it.codes:
        raise ValueError(f"{text} for {name!r} may be a code; give None if it is, or take it out of `codes` if not")
    if number is not None:
        return number
    is_prose = it.kind == "number" and not it.partners and re.match("[A-Za-z]{4}", text)
    is_impossible = NUMBER.fullmatch(text) if it.kind == "number" else re.fullmatch(r"\d{4}-\d\d-\d\d", text)
    if text.lower() in TRUTHS or (re.search(r"\d", text) and not (is_prose or is_impossible or is_no_number(text))):
        raise ValueError(f"{text!r} for {name!r} cannot be read with certainty; write it as {_FORMS[it.kind]}")
    return math.nan


def _fact(name: str, given: Any, texts: Mapping[str, str | None]) -> Fact:
    it, text = ATTRIBUTES[name], texts[name]
    if text is None or it.kind == "text":
        return Fact() if text is None else _symbol(name, text)
    if it.partners and (seconds := parse_date(text.strip())) is not None:
        if numbers := [other for other in it.partners if NUMBER.fullmatch((texts.get(other) or "").strip())]:
            raise ValueError(f"{name!r} is a date and {numbers[0]!r} a number, and the rules take one from the other")
        number = seconds / DAY
    elif it.kind == "number" and type(given).__name__ in ("bool", "bool_"):
        number = float(given)
    else:
        number = _number(name, text.strip())
    return number_fact(name, clipped(number_fact(name, number).number, *it.clip))


def _by_input(case: Mapping[str, Any]) -> dict[str, Any]:
    """Where no key is exactly an input's name, one that differs only in letter case and spacing will do."""
    keys = [key for key in case.keys() if isinstance(key, str)]  # noqa: SIM118
    found = {key: case[key] for key in keys if key in INPUTS}
    if spare := len(found) < len(INPUTS) and [key for key in keys if key not in INPUTS]:
        absent = Matcher(name for name in INPUTS if name not in found)
        for key in spare:
            if (name := absent.find(key)) in found:
                raise ValueError(f"the case has several keys for {name!r}")
            if name is not None:
                found[name] = case[key]
    return found


def read_case(case: Mapping[str, Any]) -> Facts:
    given = _by_input(case)
    texts = {name: _text(given.get(name)) for name in INPUTS}
    return {("given", name, None) if name in STAGES else name: _fact(name, given.get(name), texts) for name in INPUTS}

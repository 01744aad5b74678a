"""What exported programs must know to read a cell as `induce predict` does, or to see that they cannot."""

from collections.abc import Iterable

from induce.engine.program import Attribute
from induce.same_value import SHORT_TRUTHS, TRUTHS, value_finder
from induce.values import parse_number, spell
from induce.words import tidy

_CODES = (-99.0, -999.0, -9999.0, -99999.0, -999999.0, -99.9, -99.99, -999.9, -999.99, -9999.9, -9999.99)
NULL_WORDS = ("NULL", "null", "(null)", "\\N", "NaN", "nan", "NaT", "<NA>", "#N/A")
_NO_NUMBERS = "na n/a n.a. nan null none nil missing unknown inf -inf - -- ."
NO_NUMBER_WORDS = (*_NO_NUMBERS.split(), *map(spell, _CODES))
"""In lower case. They are blanks in a column of numbers, and values in a column of words."""


def blanks(attribute: Attribute) -> list[str]:
    """The texts that stand for a blank, as they do in a table, unless the rules make values of them."""
    return [text for text in ("", "?", *NULL_WORDS) if text not in attribute.values]


def possible_codes(attribute: Attribute) -> list[float]:
    """Numbers that may mean "not known". `predict` tells by the rest of the column, which an export does not see."""
    if attribute.kind != "number":
        return []
    if attribute.range or attribute.closed:
        return list(attribute.missing_codes)
    far_below = 2 * min([0, *attribute.points])
    return list(dict.fromkeys([*(code for code in _CODES if code < far_below), *attribute.missing_codes]))


def as_listed(attribute: Attribute, values: Iterable[str]) -> list[str]:
    """The symbols of a rule, less any that its attribute's `Values` rule out."""
    return [value for value in values if value in attribute.named]


def key_of(text: str) -> str:
    """What an export makes of a cell before it looks it up. Not every engine can lower letters beyond ASCII."""
    return text.replace(" ", "").strip("'").encode(errors="replace").lower().decode()


def spellings_of(values: tuple[str, ...]) -> dict[str, str]:
    """For the keys of the usual ways to write the values, the value that the engine takes each for."""
    find, spellings = value_finder(values), [*TRUTHS, *SHORT_TRUTHS, "0.0", "1.0"]
    for value in values:
        spellings += [value, value.lower(), value.upper(), value.title(), "".join(tidy(value).casefold().split())]
        if (number := parse_number(value)) is not None:
            spellings += [spell(number), f"{spell(number)}.0"]
    # With a quote before it, a spelling finds only what every spelling with its key does.
    found = {key_of(it): find(f"'{it}") for it in spellings}
    return {key: value for key, value in found.items() if value is not None}


def number_cores(values: tuple[str, ...]) -> list[str]:
    """The values that a number may mean, without outer zeros and points. Their spellings are too many to list."""
    meanings = (*values, *filter(value_finder(values), "01"))
    return [key_of(it).strip("0.") for it in meanings if parse_number(key_of(it)) is not None]

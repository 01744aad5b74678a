"""Which of a model's values a cell or a typed answer means.

Scoring, consultations and exported programs all ask here, so this module needs only the standard library.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable

TRUTHS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
SHORT_TRUTHS = {"y": "yes", "n": "no", "t": "true", "f": "false"}


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def _folded(text: str) -> str:
    return "".join(_plain(text).strip("'").casefold().split())


def _without_zero_decimals(text: str) -> str:
    return re.sub(r"^(-?[0-9]+)\.0*$", r"\1", _folded(text))


def _without_leading_zeros(text: str) -> str:
    return re.sub(r"^0+(?=[0-9]+$)", "", _without_zero_decimals(text))


def _truth(text: str) -> bool | None:
    return TRUTHS.get(_without_zero_decimals(text))


def value_finder(values: Iterable[str]) -> Callable[[str], str | None]:
    """A function from a text to the one value that it means, or to None if no value or several do.

    It forgives, in this order: outer blanks; letter case, spacing and single quotes; 2.0 for 2; 2134 for 02134;
    1, true and yes for each other, as 0, false and no; and the first letters of those words.
    """
    values = list(dict.fromkeys(values))
    keys: list[Callable[[str], object]] = [str, _plain, _folded, _without_zero_decimals, _without_leading_zeros]
    others = [value for value in values if _truth(value) is None]
    # Beside 2 and 3, a 1 is a count. Beside "maybe", nobody can tell what a 1 stood for.
    if not others:
        keys.append(_truth)
    elif not any(_without_zero_decimals(value).isdigit() for value in values):
        keys.append(lambda text: _truth(text) if _folded(text).isalpha() else None)
    indexes: list[dict[object, str | None]] = [{} for _ in keys]
    for key, index in zip(keys, indexes, strict=True):
        for value in values:
            if (form := key(value)) is not None:
                index[form] = None if form in index else value

    def find(text: str) -> str | None:
        for key, index in zip(keys, indexes, strict=True):
            if (form := key(text)) in index:
                return index[form]
        word = SHORT_TRUTHS.get(_folded(text))
        return find(word) if word and not others else None

    return find


def same_value(text: str, values: Iterable[str]) -> str | None:
    """`value_finder` for a single text."""
    return value_finder(values)(text)

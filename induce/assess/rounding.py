"""Figures as people read them. A dash stands for none."""

import math

_DIGITS = 4
_PLAIN = 1e-4, 1e15
"""Beyond these sizes a figure has an exponent."""


def figure(number: float) -> str:
    if not _PLAIN[0] <= abs(number) < _PLAIN[1]:
        return f"{number + 0:.{_DIGITS}g}"
    text = f"{number:,.{max(0, _DIGITS - 1 - math.floor(math.log10(abs(number))))}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def share_text(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def rows_text(rows: float | None) -> str:
    return "-" if rows is None else figure(rows)

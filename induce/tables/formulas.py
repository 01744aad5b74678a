"""Keeping text that a spreadsheet would run as a formula from being run."""

import re

import polars as pl

from induce.values import CURRENCY_CODES

# OWASP's list. Some spreadsheets read the full-width signs as the plain ones.
_OPENS_FORMULA = "^(?:[\t\r\n]| *[-=+@\uff0d\uff1d\uff0b\uff20])"
_FORMULA_BYTES = b"-=+@\t\r\xef"
"""In UTF-8 each full-width sign begins with EF."""
_OPENS_MORE_THAN_A_NUMBER = (
    r"(?:^|,)(?:[\t\r]| *(?:[=+@\uff0d\uff1d\uff0b\uff20]|-(?:[0-9]+(?:\.[0-9]*)?[^0-9.,]|[0-9]*\.[0-9]*\.|[^0-9,])))"
)
_SIGN = f"(?:[%$€£¥₹₩₽₺₪]|{CURRENCY_CODES})"
_HARMLESS = (
    rf"^ *[-+](?:{_SIGN}? ?[.,]?[0-9](?:[0-9.,'\u2019 \xa0\u202f]*[0-9.,])?(?:[eE][-+]?[0-9]+)?"
    rf"(?:[ \xa0\u202f]?{_SIGN})?)? *$"
)


def may_hold_formulas(text: bytes) -> bool:
    """Looking for a few bytes in delimited text is far cheaper than looking at every cell."""
    return any(mark in text for mark in _FORMULA_BYTES) or (b'"' in text and b'"\n' in text)


def need_no_guard(lines: pl.Series) -> bool:
    """Whether these lines, of cells between commas and without quotes, are plainly free of formulas."""
    return not lines.str.contains(_OPENS_MORE_THAN_A_NUMBER).any()


def guarded(cells: pl.DataFrame) -> pl.DataFrame:
    """With an apostrophe before each such cell. Numbers and a lone sign are left alone.

    A frame that has no such cell is itself given back.
    """
    texts = [name for name, dtype in cells.schema.items() if dtype == pl.String]
    # Few columns hold any such cell, and this test is much the cheaper. Negative numbers must not trip it.
    every = pl.col(pl.String)
    words = every.filter(~every.cast(pl.Float64, strict=False).is_finite().fill_null(False))
    opens = cells.select(words.str.contains(_OPENS_FORMULA).any())
    guarded_columns = []
    for name in texts:
        if opens[name][0]:
            column = cells[name]
            runs = column.str.contains(_OPENS_FORMULA) & ~column.str.contains(_HARMLESS)
            guarded_columns.append(("'" + column).zip_with(runs.fill_null(False), column).alias(name))
    return cells.with_columns(guarded_columns) if guarded_columns else cells


def unguarded(cell: str) -> str:
    """Without the apostrophe that `guarded` would have added."""
    if cell.startswith("'") and re.match(_OPENS_FORMULA, cell[1:]) and not re.fullmatch(_HARMLESS, cell[1:]):
        return cell[1:]
    return cell

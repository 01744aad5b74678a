"""Deciding what each column of a Sheet is, which makes it a Table."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.parallel import each
from induce.tables.identifiers import mark_identifiers
from induce.tables.sheet import Sheet
from induce.tables.table import Column, ReadOptions, Roles, Table, checked_weights
from induce.tables.typing.cells import CellReader, Parsed, is_no_number
from induce.tables.typing.class_column import choose_class, read_class
from induce.tables.typing.dates import read_dates
from induce.tables.typing.numbers import read_numbers
from induce.tables.typing.spellings import merge_spellings
from induce.values import Kind, parse_number
from induce.words import listing, quoted

_MOST_STRAYS = 0.2
_FEW_NUMBERS = 10
_CODE = r"^\s*(?:0[0-9]+|[0-9]{16,})\s*$"
"""A leading zero, or more digits than a float holds."""


def likely_kind(sample: list[str]) -> Kind:
    counts = Counter(text for text in sample if not is_no_number(text))
    needed = counts.total() / 2
    with_digits = [text for text in counts if any(map(str.isdigit, text[:40]))]
    if sum(counts[text] for text in with_digits) <= needed:
        return Kind.SYMBOL
    if sum(counts[text] for text in with_digits if parse_number(text) is not None) > needed:
        return Kind.NUMBER
    weights = np.array([counts[text] for text in with_digits])
    day_first, month_first = (np.array(dates, float) for dates in read_dates(with_digits).values())
    if weights[~(np.isnan(day_first) & np.isnan(month_first))].sum() > needed:
        return Kind.DATE
    numbers = read_numbers(pl.Series(with_digits)).under(None)
    return Kind.NUMBER if weights[~np.isnan(numbers)].sum() > needed else Kind.SYMBOL


def _strays_are_slips(cells: pl.Series, parsed: Parsed) -> bool:
    """Whether the other cells are accidents among numbers, and not categories as in 2, 3, 4, 5more."""
    if not len(parsed.strays):
        return True
    texts = cells.gather(parsed.strays).cast(pl.String).str.strip_chars().to_list()
    words = Counter(text for text in texts if not is_no_number(text))
    numbers = parsed.column.data[~parsed.column.blanks()]
    filled = len(numbers) + words.total()
    if words.total() > max(_MOST_STRAYS * filled, filled >= 4):
        return False
    commonest, distinct = max(words.values(), default=0), len(np.unique(numbers))
    # In a short table a category shows by being as common as the numbers, which repeat too.
    repeated = commonest > max(2, 0.02 * filled) or commonest >= len(numbers) / max(distinct, 1) >= 1.5
    return not repeated or distinct > _FEW_NUMBERS


def _holds_codes(cells: pl.Series, sample: list[str]) -> bool:
    """Among decimals, 07 is a slip; among whole numbers it makes them all codes."""
    decimals = sum("." in text or "," in text for text in sample)
    return cells.dtype == pl.String and 2 * decimals <= len(sample) and bool(cells.str.contains(_CODE).any())


def typed_column(reader: CellReader, name: str, kind: Kind | None) -> Column | Parsed:
    """The column read as `kind` or, given none, as what it looks like."""
    cells = reader.sheet.column(name)
    if kind is None:
        sample = [] if cells.dtype.is_numeric() else reader.sample(name)
        kind = Kind.NUMBER if cells.dtype.is_numeric() else likely_kind(sample)
        if kind is Kind.SYMBOL or (kind is Kind.NUMBER and _holds_codes(cells, sample)):
            return reader.symbols(name)
        parsed = reader.ordered(name, kind)
        return parsed if _strays_are_slips(cells, parsed) else reader.symbols(name)
    if kind is Kind.SYMBOL:
        return reader.symbols(name)
    parsed = reader.ordered(name, kind)
    if len(parsed.strays) and parsed.column.blanks().all():
        raise InduceError(f"{quoted(name)} holds no {kind.value} at all", reader.sheet.source)
    return parsed


def _why_text(column: Column) -> str | None:
    """Why a column that someone might take for numbers is text."""
    values = [] if column.set_aside else [value for value in column.values[:200] if not is_no_number(value)]
    numbers = [value for value in values if parse_number(value) is not None]
    if 2 * len(numbers) <= len(values):
        return None
    if any(re.match(_CODE, value) for value in numbers):
        return "to keep leading zeros and every digit"
    # A few numbers that all repeat, as in 2, 3, 4, 5more, are plainly categories.
    return "for the words among the numbers" if len(numbers) > min(_FEW_NUMBERS, len(column.data) / 3) else None


def _text_notices(columns: list[Column]) -> list[str]:
    names: dict[str | None, list[str]] = {}
    for column in columns:
        names.setdefault(_why_text(column), []).append(quoted(column.name))
    return [f"read {listing(names[why])} as text, {why}; --numeric makes a column numbers" for why in names if why]


def table_of(sheet: Sheet, options: ReadOptions, needs_class: bool = True) -> Table:
    """Type the columns. Rows without a class are dropped from the Sheet too, so the two stay in step."""
    if not len(sheet):
        raise InduceError("there are no rows below the header", sheet.source)
    roles = Roles.of(options, sheet.names, sheet.source)
    reader = CellReader(sheet, options)
    target, reason, weights = None, "", None
    if roles.weight:
        weights = checked_weights(reader.numbers(roles.weight).column, sheet.lines, sheet.source)
        sheet.drop_rows(weights == 0, "with a weight of 0")
        weights = weights[weights > 0]
    if needs_class or roles.target or sheet.class_name:
        class_name, reason = choose_class(reader, roles)
        target = read_class(reader, class_name, roles.kinds.get(class_name))
        if (unclassed := target.blanks()).all():
            raise InduceError(
                f"the class column {quoted(class_name)} is empty; choose another with --class", sheet.source
            )
        if unclassed.any():
            sheet.drop_rows(unclassed, "without a class")
            target, weights = target.take(~unclassed), None if weights is None else weights[~unclassed]
        if len(target.values) == 1 < len(sheet) and not (roles.target or sheet.class_name):
            only = quoted(target.values[0])
            sheet.notices.append(f"the class {quoted(class_name)} is always {only}; --class chooses another column")
    names = [name for name in sheet.names if name not in roles.ignored and not (target and name == target.name)]
    kinds = sheet.kinds | roles.kinds
    typed = each(lambda name: typed_column(reader, name, kinds.get(name)), names, len(sheet))
    columns = [item.column if isinstance(item, Parsed) else item for item in typed]
    notices = sheet.notices + reader.notices([item for item in typed if isinstance(item, Parsed)])
    if empty := [column.name for column in columns if not (column.ordered or column.values)]:
        notices.append(f"left out {listing(map(quoted, empty))}, with no values")
        columns = [column for column in columns if column.name not in empty]
    table = mark_identifiers(
        Table(sheet.source, columns, target, sheet.lines, False, reason, notices, weights), roles.kinds
    )
    notices += _text_notices([column for column in table.attributes if column.name not in kinds])
    table = merge_spellings(table, list(roles.kinds))
    if sheet.repeats is not None and needs_class:
        if not sheet.repeats.any():
            raise InduceError("every row has a weight of 0", sheet.source)
        notices.append("each row counts as many times as its weight says")
        table = table.take(np.repeat(np.arange(len(table)), sheet.repeats))
    return replace(table, notices=notices)

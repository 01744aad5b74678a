"""Recognising rows of totals and averages. A label is only a hint, as a company may be called Total."""

import re

import numpy as np
import polars as pl

from induce.tables.sheet import Sheet
from induce.tables.table import Array
from induce.tables.typing.quantities import read_numbers

_SUM = r"(?:grand |sub[- ]?)?(?:totals?|sum|summe|gesamt|totaal|totale)"
_LABEL = (
    rf"(?i)^\s*(?:{_SUM}\b|(?:average|avg|mean|median|count|min|max|minimum|maximum|st\w* ?dev\w*)\W*$)|\btotals?\W*$"
)
_LABEL_COLUMNS = 2
"""Within a table a label is looked for this far from the left, and in the last rows anywhere."""
_LAST_ROWS = 10
_ROUNDING = 0.005
"""A figure may be shown with few decimals, so it agrees within this share."""


def _labelled_rows(sheet: Sheet, has_end: bool) -> Array:
    texts = [sheet.column(name) for name, dtype in sheet.cells.schema.items() if dtype == pl.String]
    labelled = np.zeros(len(sheet), bool)
    for position, cells in enumerate(texts):
        anywhere = position == 0 or (position < _LABEL_COLUMNS and texts[0].null_count())
        if not (anywhere or has_end):
            break
        start = 0 if anywhere else max(len(sheet) - _LAST_ROWS, 0)
        labelled[start:] |= cells.slice(start).str.contains(_LABEL).fill_null(False).to_numpy()
    return np.flatnonzero(labelled)


def _label_of(cells: tuple[object, ...]) -> str | None:
    """The first cell of a row that opens with such a word and goes on with nothing but figures."""
    label, *figures = [text for cell in cells if cell is not None and (text := str(cell).strip())]
    only_figures = figures and all(re.search("[0-9]", text) for text in figures)
    return label if only_figures and re.search(_LABEL, label) else None


class _Figures:
    """The numbers of the sheet, against which a row's claim to sum them up is checked."""

    def __init__(self, sheet: Sheet, suspects: list[int]) -> None:
        self.plain = np.ones(len(sheet), bool)
        self.plain[suspects] = False
        columns = [sheet.column(name) for name in sheet.names]
        blanks = np.column_stack([cells.is_null().to_numpy() for cells in columns])
        self.lacks_a_usual_cell = np.count_nonzero(blanks[:, ~blanks[self.plain].any(0)], axis=1) > 0
        with_figures = [
            cells.cast(pl.String) for cells in columns if cells.gather(suspects).null_count() < len(suspects)
        ]
        self.numbers = np.column_stack([read_numbers(cells).under(None) for cells in with_figures])
        counted = self.plain[:, None] & ~np.isnan(self.numbers)
        self.sums = np.vstack([np.zeros(len(with_figures)), np.where(counted, self.numbers, 0).cumsum(0)])
        self.means = self.sums[-1] / np.maximum(counted.sum(0), 1)

    def _agrees(self, row: int, figures: Array) -> bool:
        return bool((np.isclose(self.numbers[row], figures, rtol=_ROUNDING) & (np.abs(figures) > 1)).any())

    def sums_up(self, row: int, start: int) -> bool:
        """Whether a figure is the sum of all the rows, or of several from `start` down to it."""
        block = row - start > 1 and self._agrees(row, self.sums[row] - self.sums[start])
        return block or self._agrees(row, self.sums[-1])

    def outweighs_the_rest(self, row: int) -> bool:
        """Whether a figure is more than all the rows together, as a total is of those in the last batch."""
        return bool(((self.numbers[row] > self.sums[-1]) & (self.sums[-1] > 1)).any())

    def averages(self, row: int) -> bool:
        return self._agrees(row, self.means)


def summary_rows(sheet: Sheet, has_all_above: bool = True, has_end: bool = True) -> Array:
    """Which rows have such a label, and bear it out by their figures or by lacking what every case has."""
    found = np.zeros(len(sheet), bool)
    rows = _labelled_rows(sheet, has_end)
    # A label in so many rows is a category.
    if not len(rows) or len(sheet) < 3 or len(rows) > max(len(sheet) / 2, _LAST_ROWS):
        return found
    labels = {
        int(row): label
        for row, cells in zip(rows, sheet.cells[rows].rows(), strict=True)
        if (label := _label_of(cells))
    }
    if not labels:
        return found
    figures, start = _Figures(sheet, list(labels)), 0
    for row, label in labels.items():
        if re.search(rf"(?i)\b{_SUM}\b", label):
            found[row] = figures.lacks_a_usual_cell[row] or figures.sums_up(row, start)
            found[row] |= not has_all_above and figures.outweighs_the_rest(row)
            start = row + 1 if found[row] else start
    end = len(sheet)
    while end - 1 in labels:
        end -= 1
    # The rows at the foot stand or fall together, unless their labels are those of cases further up.
    of_cases = {label for row, label in labels.items() if row < end and not found[row]}
    foot = [row for row in range(end, len(sheet)) if labels[row] not in of_cases]
    if any(found[row] or figures.lacks_a_usual_cell[row] or figures.averages(row) for row in foot):
        found[foot] = True
    return found

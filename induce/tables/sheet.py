"""A Sheet: named columns of cells, before anything is decided about their types."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import polars as pl

from induce.errors import InduceError
from induce.notices import Found, Layout, RowsSkipped, merged
from induce.tables.formulas import unguarded
from induce.tables.table import BLANK, Array
from induce.values import Kind
from induce.words import count, listing, quoted, tidy

if TYPE_CHECKING:
    from induce.tables.formats.ex import ExampleFile

MAX_COLUMNS = 20_000

Answer = TypeVar("Answer")


class Whole:
    """The table that a batch is part of. It settles what the batch alone cannot show, such as the order of its dates.

    That takes a sample of the table, which is only drawn once there is a question.
    """

    def __init__(self, draw_sample: Callable[[], "Sheet"]) -> None:
        self._draw_sample, self._lock = draw_sample, RLock()
        self._answers: dict[Hashable, Any] = {}
        self.sample: Sheet | None = None

    def settle(self, question: Hashable, answer_from: Callable[["Sheet"], Answer]) -> Answer:
        with self._lock:
            if self.sample is None:
                self.sample = self._draw_sample()
            if question not in self._answers:
                self._answers[question] = answer_from(self.sample)
            answer: Answer = self._answers[question]
            return answer


@dataclass
class Sheet:
    source: str
    cells: pl.DataFrame
    """Text, or numbers where the format has them. The names are tidied and all different."""
    lines: Array
    headings: list[str] = field(default_factory=list)
    """The names as they were written."""
    kinds: dict[str, Kind] = field(default_factory=dict)
    """The types that the file declares."""
    class_name: str | None = None
    separator: str = ","
    blanks: tuple[str, ...] = ("", "?")
    """The cells that stand for a missing value in any column."""
    guarded: bool = True
    """Whether the file may be one that induce wrote, with apostrophes before its formulas."""
    notices: list[str] = field(default_factory=list)
    weights: Array | None = None
    """How much each row counts, where the format says so."""
    whole: Whole | None = None
    """The longer table, if this is a batch of one."""
    written: pl.Series | None = None
    """Each row's line, if it can be written out again just as it is."""
    share: float = 1
    """How much of the table's rows these are, if they are a sample."""

    def __post_init__(self) -> None:
        named = zip(self.names, self.headings, strict=False)
        if copies := [quoted(name) for name, heading in named if tidy(unguarded(heading)) not in (name, "")]:
            notice = Layout(f"some columns share a name, so the later ones are called {listing(copies)}")
            self.notices = merged(self.notices, [notice])

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return self.cells.columns

    def column(self, name: str) -> pl.Series:
        """A column's cells, under a name that polars cannot take for a pattern, as it does `*` and `^a$`."""
        return self.cells.get_column(name).alias("cell")

    def fault(self, row: int, cause: str) -> InduceError:
        return InduceError(cause, self.source, int(self.lines[row]))

    def drop_rows(self, unwanted: Array, what: str = "") -> None:
        """Leave rows out, with a notice if `what` describes them."""
        if not unwanted.any():
            return
        if what:
            self.notices.append(rows_skipped(self.lines[unwanted], what))
        self.cells = self.cells.filter(pl.Series(~unwanted))
        self.lines, self.written = self.lines[~unwanted], None
        self.weights = None if self.weights is None else self.weights[~unwanted]

    def part(self, wanted: Array) -> "Sheet":
        """The rows where `wanted` is true, without any notices."""
        part = replace(self, notices=[], whole=None)
        part.drop_rows(~wanted)
        return part


def rows_skipped(lines: Array, what: str) -> RowsSkipped:
    return RowsSkipped.about(Found.on(lines), lambda it: f"skipped {count(it.count, 'row')} {what} ({it.where})")


def common_type(types: set[pl.DataType]) -> pl.DataType:
    return (
        next(iter(types)) if len(types) == 1 else pl.Float64() if all(it.is_numeric() for it in types) else pl.String()
    )


def _one_type(columns: Sequence[pl.Series]) -> pl.Series:
    """A column may be numbers in one batch and text in another, or have no type where it is empty."""
    common = common_type(
        {column.dtype for column in columns if column.null_count() < len(column)} or {columns[0].dtype}
    )
    return pl.concat([column if column.dtype == common else column.cast(common) for column in columns])


def joined(sheets: Sequence[Sheet]) -> Sheet:
    """Batches with the same columns, one below the other."""
    first = sheets[0]
    if len(sheets) == 1:
        return first
    kinds = {}
    for name in first.names:
        declared = {it.kinds.get(name) for it in sheets if it.column(name).null_count() < len(it)}
        if len(declared) == 1 and (kind := declared.pop()):
            kinds[name] = kind
    weighted = any(it.weights is not None for it in sheets)
    weights = [np.ones(len(it)) if it.weights is None else it.weights for it in sheets if weighted]
    return replace(
        first,
        cells=pl.DataFrame([_one_type([it.column(name) for it in sheets]).alias(name) for name in first.names]),
        lines=np.concatenate([it.lines for it in sheets]),
        kinds=kinds,
        written=None,
        notices=merged(*(it.notices for it in sheets)),
        weights=np.concatenate(weights) if weighted else None,
    )


def encoded(cells: pl.Series) -> tuple[Array, list[str]]:
    """Codes into the distinct texts, which are in order of first appearance."""
    categories = cells.cast(pl.Categorical(pl.Categories.random()))
    distinct = categories.drop_nulls().unique(maintain_order=True)
    physical = distinct.to_physical().to_numpy()
    new_code = np.full(int(physical.max(initial=0)) + 2, BLANK, np.int32)
    new_code[physical] = np.arange(len(physical))
    return new_code.take(categories.to_physical().fill_null(len(new_code) - 1).to_numpy()), distinct.to_list()


def column_names(headings: Sequence[str], source: str, line: int | None = None) -> list[str]:
    """A name for each heading. A column without one is `column 3`, and a second `x` is `x (2)`."""
    if len(headings) > MAX_COLUMNS:
        raise InduceError(f"has {len(headings):,} columns; the limit is {MAX_COLUMNS:,}", source, line)
    written = [tidy(unguarded(heading)) or f"column {position}" for position, heading in enumerate(headings, 1)]
    taken, uses, names = set(written), Counter[str](), []
    for name in written:
        uses[name] += 1
        while uses[name] > 1 and f"{name} ({uses[name]})" in taken:
            uses[name] += 1
        names.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    return names


def sheet_of_rows(
    source: str, headings: Sequence[str], rows: Sequence[Sequence[str | None]], lines: Sequence[int]
) -> Sheet:
    names = column_names(headings, source)
    cells = pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String), orient="row")
    return Sheet(source, cells, np.array(lines, int), list(headings))


def sheet_of_examples(file: "ExampleFile") -> Sheet:
    rows = [[cell or None for cell in row.cells] for row in file.rows]
    sheet = sheet_of_rows(file.source, file.names, rows, file.lines.tolist())
    sheet.cells.columns, sheet.guarded = file.names, False
    sheet.kinds = {name: Kind.NUMBER if name in file.numeric else Kind.SYMBOL for name in sheet.names}
    sheet.class_name = sheet.names[0]
    sheet.blanks = ("", "?", "*")
    return sheet

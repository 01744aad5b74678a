"""A table or a query in a database, whichever driver reaches it."""

from abc import abstractmethod
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import polars as pl

from induce.errors import InduceError, option
from induce.tables.frames import cell_text, sheet_of_frame
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet, column_names
from induce.tables.stores.store import Ask, Batch, Store, Watcher
from induce.words import listing, quoted

_CELLS_FOR_AN_OBJECT = 8
"""A driver makes a Python object of each cell, which takes the memory of so many cells in a frame."""
_ROWS_A_FETCH = 20_000


def _series(name: str, cells: Sequence[Any]) -> pl.Series:
    """A column of SQLite may hold anything. Where numbers and words mix, they are all text, as in a CSV file."""
    types = set(map(type, cells)) - {type(None)}
    for python_types, dtype in ({str}, pl.String), ({bool}, pl.Boolean), ({int}, pl.Int64), ({int, float}, pl.Float64):
        if types <= python_types:
            return pl.Series(name, cells, dtype, strict=False)
    return pl.Series(name, list(map(cell_text, cells)), pl.String)


def frame_of(names: Sequence[str], rows: Sequence[Sequence[Any]], source: str) -> pl.DataFrame:
    if repeated := [name for at, name in enumerate(names) if name in names[:at]]:
        raise InduceError(f"several columns are called {quoted(repeated[0])}; give each its own name with AS", source)
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return pl.DataFrame({name: _series(name, cells) for name, cells in zip(names, columns, strict=True)})


class Database(Store):
    runs_sql = True
    title: str
    dialect: str
    """As `export` names it."""
    quote = '"'
    row_number = "row_number() OVER ()"
    faults: tuple[type[BaseException], ...]
    """What the driver raises."""

    def __init__(self, options: ReadOptions, watcher: Watcher, file: str | None = None) -> None:
        self._secrets: list[str] = []
        what = "query" if options.query is not None else options.table and f"table {quoted(options.table)}"
        super().__init__(", ".join(filter(None, [file or self.title, what])), options, watcher)

    @abstractmethod
    def _frames(self, query: str, rows: int) -> Generator[pl.DataFrame]:
        """The result in frames of at most so many rows. There is at least one, though it may be empty."""

    @abstractmethod
    def _table_names(self) -> list[str]:
        """Of the tables and views that need no schema before them."""

    def _cause(self, fault: BaseException) -> str:
        return next(iter(str(fault).strip().splitlines()), type(fault).__name__)

    @contextmanager
    def _clear_faults(self) -> Iterator[None]:
        cause = None
        try:
            yield
        except self.faults as fault:
            cause = self._cause(fault)
        if cause is not None:
            for secret in filter(None, self._secrets):
                cause = cause.replace(secret, "***")
            # Raised outside the handler, so that no traceback can lead back to the driver's own words.
            raise InduceError(cause, self.name)

    def _clear_frames(self, query: str, rows: int) -> Generator[pl.DataFrame]:
        with self._clear_faults():
            yield from self._frames(query, rows)

    def frames(self, query: str, task: str) -> Iterator[pl.DataFrame]:
        return self.ahead(self._clear_frames(query, _ROWS_A_FETCH), lambda: self.watcher(task, None))

    def _column_of(self, query: str) -> list[str]:
        return [cell for frame in self._frames(query, _ROWS_A_FETCH) for cell in frame.to_series()]

    def quoted_name(self, name: str) -> str:
        if not name or "\0" in name:
            raise InduceError(f"{quoted(name)} cannot be the name of a table or a column", self.name)
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote

    @cached_property
    def relation(self) -> str:
        """SQL for the rows, to follow FROM. Only a query that reads can stand there."""
        table, query = self.options.table, self.options.query
        if query is not None:
            return f"(\n{query.strip().rstrip('; ')}\n) AS induce_source"
        with self._clear_faults():
            names = self._table_names()
        if table is None and len(names) != 1:
            held = f"there are {listing(map(quoted, sorted(names)), 10)}" if names else "no table was found"
            raise InduceError(f"say what to read with {option('table')} or {option('query')}; {held}", self.name)
        name = names[0] if table is None else table
        return ".".join(map(self.quoted_name, [name] if name in names else name.split("."))) + " AS induce_source"

    @cached_property
    def columns(self) -> dict[str, str]:
        """SQL for each column, by its name in a Sheet."""
        (frame,) = self._clear_frames(f"SELECT * FROM {self.relation} LIMIT 0", 1)
        names = column_names(frame.columns, self.name)
        return {name: self.quoted_name(own) for name, own in zip(names, frame.columns, strict=True)}

    def selection(self, names: Collection[str]) -> str:
        """These columns, or all if none is named, to follow SELECT."""
        return ", ".join(f"{self.columns[name]} AS {self.quoted_name(name)}" for name in names) or "*"

    def sheet_of(self, frame: pl.DataFrame, first_line: int = 1) -> Sheet:
        return sheet_of_frame(frame, self.name, first_line)

    def _read(self, ask: Ask) -> Generator[Batch]:
        line, rows = 1, ask.batch_cells // _CELLS_FOR_AN_OBJECT // len(ask.columns or self.columns) + 1
        frames = self._clear_frames(f"SELECT {self.selection(ask.columns)} FROM {self.relation}", rows)
        with closing(frames):
            for frame, following in pairwise(chain(frames, [None])):
                assert frame is not None
                yield Batch(self.sheet_of(frame, line), 1 if following is None else None)
                line += len(frame)

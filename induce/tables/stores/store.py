"""What every store does with the batches that it reads."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self, TypeVar

from induce.tables.options import ReadOptions

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

    from induce.tables.reading import Source
    from induce.tables.sheet import Sheet, Whole

Item = TypeVar("Item")
Watcher = Callable[[str, float | None], None]
"""Is told what is being done, and how much of it has been, if that is known."""

BATCH_BYTES = 6 << 20
"""Of delimited text. Smaller batches pay more for Python's steps, and larger ones for fresh memory."""
_BYTES_A_CELL = 2
_ROWS_TO_JUDGE_BY = 50_000
_GLANCE_SECONDS = 0.2
NEARLY_ALL = 0.999


def unwatched(task: str, share: float | None) -> None:
    pass


class Ask(NamedTuple):
    """How the rows are to be read."""

    verbatim: bool = False
    """Whether every cell of a text file stays as it was written."""
    to_score: bool = False
    """Whether to keep every row that may be a case."""
    wanted: Iterable[str] = ()
    """A model's columns, which choose among the sheets of a workbook."""
    columns: Collection[str] = ()
    """The only ones needed, by their names in an earlier batch. A store may give more."""
    size: int = 0
    """Of a batch, in bytes of text, if it is not to be the usual one."""

    @property
    def batch_bytes(self) -> int:
        return self.size or BATCH_BYTES

    @property
    def batch_cells(self) -> int:
        return self.batch_bytes // _BYTES_A_CELL


class Batch(NamedTuple):
    sheet: "Sheet"
    done: float | None
    """The share of the table that has now been read, if that is known. It is 1 for the last batch and no other."""


class Store(ABC):
    runs_sql = False

    def __init__(self, name: str, options: ReadOptions, watcher: Watcher) -> None:
        self.name, self.options, self.watcher = name, options, watcher
        self._closing = ExitStack()
        self._whole: Whole | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cancel()
        if "_workers" in vars(self):
            self._workers.shutdown(cancel_futures=True)
        self._closing.close()

    @abstractmethod
    def _read(self, ask: Ask) -> Generator[Batch]:
        """At least one batch, each with the columns of the first."""

    def examples(self) -> "Source | None":
        """The file, if it is an `.ex` file. Such a one is typed by rules of its own, and without polars."""
        return None

    def small_file(self, most_bytes: int) -> "Source | None":
        """The file, if the table is one of no more than this size."""
        return None

    def _cancel(self) -> None:  # noqa: B027
        """Stop whatever a worker is waiting for."""

    @cached_property
    def _workers(self) -> "ThreadPoolExecutor":
        from concurrent.futures import ThreadPoolExecutor

        return ThreadPoolExecutor()

    def ahead(self, items: Generator[Item], waiting: Callable[[], None]) -> Iterator[Item]:
        """A worker starts on each item while the one before is in use. That also leaves this thread to hear Ctrl-C."""
        from concurrent.futures import wait

        self._closing.callback(items.close)
        coming = self._workers.submit(next, items, None)

        def in_turn() -> Iterator[Item]:
            nonlocal coming
            while True:
                while not wait([coming], _GLANCE_SECONDS).done:
                    waiting()
                if (item := coming.result()) is None:
                    return
                coming = self._workers.submit(next, items, None)
                yield item

        return in_turn()

    def whole(self, ask: Ask) -> "Whole":
        from induce.tables.sampling import survey
        from induce.tables.sheet import Whole

        if self._whole is None:
            self._whole = Whole(lambda: survey(self.batches(ask), self.options, _ROWS_TO_JUDGE_BY, seed=0).sheet)
        return self._whole

    def batches(self, ask: Ask, task: str = "Reading") -> Iterator["Sheet"]:
        """Reading starts at once. A table that comes in one batch has no `whole`."""
        share: float | None = None
        batches = self.ahead(self._read(ask), lambda: self.watcher(task, share))

        def sheets() -> Iterator["Sheet"]:
            nonlocal share
            for position, (sheet, share) in enumerate(batches):
                if position or share != 1:
                    sheet.whole = self.whole(ask)
                    self.watcher(task, share)
                yield sheet

        return sheets()

    def sheet(self, ask: Ask) -> "Sheet":
        """All the rows at once."""
        from induce.tables.sheet import joined

        sheet = joined(list(self.batches(ask)))
        sheet.whole = None
        return sheet

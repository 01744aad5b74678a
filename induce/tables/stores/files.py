"""A table in one file, or in several with the same columns. Delimited text and Parquet are read a batch at a time."""

import io
import os
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cached_property
from threading import Lock
from typing import IO, TYPE_CHECKING, Any

from induce.errors import InduceError
from induce.files import STANDARD_STREAM, source_name
from induce.tables.formats import BY_EXTENSION, PACKED
from induce.tables.formats.recognising import OPENING_BYTES, format_of, is_packed, unpacking
from induce.tables.options import ReadOptions
from induce.tables.reading import MAX_EX_BYTES, Source, open_source, sheet_from, source_of
from induce.tables.stores.paths import files_of, is_several, partitions_of
from induce.tables.stores.pieces import LONGEST_LINE, LineTooLong, pieces
from induce.tables.stores.store import BATCH_BYTES, NEARLY_ALL, Ask, Batch, Store, Watcher

if TYPE_CHECKING:
    from induce.tables.formats.delimited import Delimited

_SPOOLED_IN_MEMORY = 4 * BATCH_BYTES


class _Replay(io.RawIOBase):
    """One reading of what a pipe brought. Several may be under way at once."""

    def __init__(self, spool: IO[bytes], lock: Lock) -> None:
        self._spool, self._lock, self._position = spool, lock, 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        with self._lock:
            self._spool.seek(self._position)
            content = self._spool.read(len(buffer))
        buffer[: len(content)] = content
        self._position += len(content)
        return len(content)


class File:
    def __init__(self, path: str, options: ReadOptions, closing: ExitStack) -> None:
        self.path, self.name, self.options = path, source_name(path), options
        self._spool: IO[bytes] | None = None
        self._lock = Lock()
        self._layouts: dict[bool, Delimited] = {}
        with self._faults():
            if path == STANDARD_STREAM or (os.path.exists(path) and not os.path.isfile(path)):
                self._spool = self._spooled(closing)
            self._state = self._state_now()

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except OSError as fault:
            raise InduceError(f"cannot be read: {fault.strerror}", self.name) from None

    def _spooled(self, closing: ExitStack) -> IO[bytes]:
        """A pipe can be read only once. What outgrows memory goes to a file without a name, which cannot be left."""
        from shutil import copyfileobj
        from tempfile import SpooledTemporaryFile

        spool = closing.enter_context(SpooledTemporaryFile(_SPOOLED_IN_MEMORY))  # noqa: SIM115
        with nullcontext(sys.stdin.buffer) if self.path == STANDARD_STREAM else open(self.path, "rb") as pipe:
            copyfileobj(pipe, spool)
        return spool

    def _state_now(self) -> tuple[int, int]:
        if self._spool:
            return self._spool.tell(), 0
        status = os.stat(self.path)
        return status.st_size, status.st_mtime_ns

    @property
    def size(self) -> int:
        return self._state[0]

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        with (
            self._faults(),
            io.BufferedReader(_Replay(self._spool, self._lock)) if self._spool else open(self.path, "rb") as file,
        ):
            yield file

    @cached_property
    def form(self) -> str | None:
        """The format, if the first bytes are enough to tell it."""
        if BY_EXTENSION.get(os.path.splitext(self.path)[1].lower()) == "c45" and not self.options.format:
            return None
        with self._opened() as file, unpacking(self.path, file) as (name, inner):
            opening = inner.read(OPENING_BYTES)
            packed = inner is not file
        try:
            cut_at_newlines = b"\n".decode(self.options.encoding or "utf-8") == "\n"
        except (LookupError, UnicodeError):
            cut_at_newlines = False
        if is_packed(opening) or not cut_at_newlines:
            return None
        # The opening may end within a character, which no encoding would accept.
        form = format_of(name, opening, self.name, self.options._replace(encoding=self.options.encoding and "latin-1"))
        if form == "parquet":
            return None if packed or self._spool else form
        return None if form in ("csv", "tsv") and b"\n" not in opening else form

    def source(self) -> Source:
        """All its bytes."""
        if not self._spool:
            return open_source(self.path, self.options)
        with self._opened() as file:
            return source_of(self.path, file.read(), self.options)

    def read(self, ask: Ask, first_line: int) -> Iterator[Batch]:
        if self.form in ("csv", "tsv"):
            yield from self._delimited(ask, first_line)
        elif self.form == "parquet":
            yield from self._parquet(ask, first_line)
        else:
            sheet = sheet_from(self.source(), self.options, ask.verbatim, ask.to_score, ask.wanted)
            sheet.lines = sheet.lines + first_line - 1
            yield Batch(sheet, 1)

    def refuse_a_change(self) -> None:
        with self._faults():
            if not self._spool and self._state_now() != self._state:
                raise InduceError("changed while it was being read; try again once it is complete", self.name)

    def _delimited(self, ask: Ask, first_line: int) -> Iterator[Batch]:
        from induce.tables.formats.body import Place
        from induce.tables.formats.delimited import Delimited, count_of

        line = first_line
        with self._opened() as file, unpacking(self.path, file) as (_, inner):
            try:
                for piece, is_last in pieces(inner, ask.batch_bytes):
                    if ask.to_score not in self._layouts:
                        self._layouts[ask.to_score] = Delimited(piece, self.name, self.options, ask.to_score, line)
                    place = Place(line == first_line, is_last)
                    sheet = self._layouts[ask.to_score].sheet(piece, ask.verbatim, line, place, ask.columns)
                    line += count_of("\n", piece, 0) + (not piece.endswith(b"\n"))
                    yield Batch(sheet, 1 if is_last else NEARLY_ALL * min(file.tell() / self.size, 1))
            except LineTooLong:
                raise InduceError(f"a line below here is over {LONGEST_LINE >> 20} MB long", self.name, line) from None

    def _parquet(self, ask: Ask, first_line: int) -> Iterator[Batch]:
        from induce.tables.frames import parquet_sheets

        done = 0
        # A row group that two batches share is decoded for each, so only those to be written out are kept small.
        cells = ask.batch_cells * (1 if ask.verbatim else 2)
        for sheet, rows in parquet_sheets(self.path, ask.columns, cells, first_line):
            done += len(sheet)
            yield Batch(sheet, done / rows if rows else 1)


class Files(Store):
    """The lines of several files are numbered as if the files were one. Only a fault in a file has that file's own."""

    def __init__(self, place: str, options: ReadOptions, watcher: Watcher) -> None:
        paths, self._several = files_of(place), is_several(place)
        super().__init__(place if self._several else source_name(paths[0]), options, watcher)
        self.files = [File(path, options, self._closing) for path in paths]

    def examples(self) -> Source | None:
        file = self.files[0]
        if self._several or file.form not in ("ex", None) or (file.form is None and file.size > MAX_EX_BYTES):
            return None
        return source if (source := file.source()).format == "ex" else None

    def small_file(self, most_bytes: int) -> Source | None:
        file = self.files[0]
        is_small = not self._several and file.size <= most_bytes and not file.path.lower().endswith(PACKED)
        return file.source() if is_small else None

    def _of_each_file(self, ask: Ask) -> Iterator[Batch]:
        from induce.tables.stores.fitting import Columns

        line, size_done, size = 1, 0, sum(file.size for file in self.files) or 1
        columns = Columns(self.name, ask.columns)
        for file in self.files:
            partitions = partitions_of(file.path, self.name) if self._several else {}
            last_line = line - 1
            try:
                for sheet, done in file.read(ask, line):
                    last_line = int(sheet.lines.max(initial=last_line))
                    is_last = done == 1 and file is self.files[-1]
                    share = 1 if is_last else NEARLY_ALL * (size_done + (done or 0) * file.size) / size
                    yield Batch(columns.fitted(sheet, partitions, file is self.files[0]), share)
            except InduceError as fault:
                if not (fault.line and line > 1 and file.form in ("csv", "tsv")):
                    raise
                raise InduceError(fault.cause, fault.source, fault.line - line + 1) from None
            file.refuse_a_change()
            line, size_done = last_line + 1, size_done + file.size

    def _read(self, ask: Ask) -> Generator[Batch]:
        """Small files go together in one batch."""
        from induce.tables.sheet import joined

        waiting, cells = [], 0
        for sheet, done in self._of_each_file(ask):
            waiting.append(sheet)
            cells += len(sheet) * sheet.cells.width
            if done == 1 or not self._several or 4 * cells >= ask.batch_cells:
                yield Batch(joined(waiting), done)
                waiting, cells = [], 0

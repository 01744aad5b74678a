"""Results on standard output or in a file; everything else on standard error."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING, Any

import click

from induce.errors import InduceError, for_command
from induce.files import STANDARD_STREAM, replacing
from induce.learn.settings import Progress, unwatched
from induce.notices import Notice
from induce.words import printable

if TYPE_CHECKING:
    import polars as pl

    from induce.tables.sheet import Sheet

_SECONDS_BEFORE_A_BAR = 0.7


def is_quiet() -> bool:
    return bool(click.get_current_context().meta.get("quiet"))


def show(text: str = "", end: str = "\n", **style: Any) -> None:
    """Write to standard error, even under --quiet. `style` is that of `click.style`."""
    _hide_bar()
    text = printable(for_command(text))
    if style and not os.environ.get("NO_COLOR"):
        text = click.style(text, **style)
    # A remark that cannot be made is no reason to lose the result.
    with suppress(OSError):
        click.echo(text + end, err=True, nl=False)


def say(text: str = "", **style: Any) -> None:
    if not is_quiet():
        show(text, **style)


def warn(*notices: str) -> None:
    for notice in notices:
        show(f"warning: {notice.message if isinstance(notice, Notice) else notice}", fg="yellow")


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def read_line(prompt: str) -> str | None:
    """One line from standard input, or None at its end."""
    show(prompt, end="")
    line = sys.stdin.buffer.readline()
    return line.decode(errors="replace").strip("\ufeff\r\n\x1a") if line else None


def _same_file(one: str, other: str) -> bool:
    if os.path.exists(one) and os.path.exists(other):
        return os.path.samefile(one, other) and os.path.isfile(one)
    return os.path.realpath(one) == os.path.realpath(other)


def _vacancies() -> set[str]:
    """The outputs that were free when claimed. A file that appears at one was never agreed to be replaced."""
    vacant: set[str] = click.get_current_context().meta.setdefault("vacant", set())
    return vacant


def claim_outputs(outputs: Sequence[str | None], inputs: Sequence[str | None], force: bool) -> None:
    """Before any work is done, make sure that writing these files will lose nothing."""
    paths = [path for path in outputs if path and path != STANDARD_STREAM]
    # A redirected standard input is a file too.
    read = ["/dev/stdin" if path == STANDARD_STREAM else path for path in inputs if path]
    for position, path in enumerate(paths):
        if any(_same_file(path, other) for other in read):
            raise InduceError("is an input, so it will not be overwritten; choose another name", path)
        if any(_same_file(path, other) for other in paths[:position]):
            raise InduceError("is named for two different outputs", path)
        if os.path.isdir(path):
            raise InduceError("is a folder; name a file in it", path)
        if not os.path.isdir(os.path.dirname(path) or "."):
            raise InduceError("cannot be written: there is no such folder", path)
        if os.path.isfile(path) and not force:
            answer = read_line(f"{path} exists. Replace it? [y/N] ") if is_interactive() else None
            if (answer or "").strip().lower() not in ("y", "yes"):
                raise InduceError("already exists; --force replaces it", path)
        elif not force:
            _vacancies().add(path)


def write(result: str | Iterable[bytes], path: str | None = None) -> None:
    """Write a result as UTF-8, to a file that `claim_outputs` has passed or to standard output."""
    chunks = [result.encode(errors="backslashreplace")] if isinstance(result, str) else result
    if path and path != STANDARD_STREAM:
        with replacing(path, overwrite=path not in _vacancies()) as file:
            file.writelines(chunks)
        return
    for chunk in chunks:
        if sys.stdout.isatty():
            _hide_bar()
            chunk = printable(chunk.decode(errors="replace")).encode()
        sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()


def write_table(sheet: "Sheet", results: Sequence["pl.Series"], path: str | None = None) -> None:
    """Write a sheet's rows with their results, in the format that the path's extension names."""
    from induce.tables.writing import scored_file

    write(scored_file([(sheet, results)], path), path)


def write_lines(lines: Iterable[str], path: str | None = None) -> None:
    """Write a report for people to read."""
    write("".join(printable(line) + "\n" for line in lines), path)


def write_json(result: object, path: str | None = None) -> None:
    import json

    write(printable(json.dumps(result, ensure_ascii=False, allow_nan=False)) + "\n", path)


class _Bar:
    """The one line of progress on a terminal. It appears once the work has gone on for a while."""

    def __init__(self) -> None:
        self._since, self._lock = time.monotonic(), Lock()
        self._shown: Any = None
        self._task: tuple[str, bool] | None = None

    def advance(self, task: str, share: float | None) -> None:
        with self._lock:
            if self._shown is None and time.monotonic() - self._since > _SECONDS_BEFORE_A_BAR:
                import rich.console
                import rich.progress

                console = rich.console.Console(stderr=True)
                self._shown = rich.progress.Progress(console=console, transient=True, redirect_stdout=False)
                self._shown.start()
            if self._shown is None:
                return
            if self._task != (task, share is None):
                for earlier in self._shown.task_ids:
                    self._shown.remove_task(earlier)
                self._shown.add_task(task, total=None if share is None else 1)
                self._task = task, share is None
            self._shown.update(self._shown.task_ids[0], completed=share)

    def hide(self) -> None:
        with self._lock:
            if self._shown is not None:
                self._shown.stop()
            self._since, self._shown, self._task = time.monotonic(), None, None


def _hide_bar() -> None:
    if (context := click.get_current_context(silent=True)) and (bar := context.meta.get("bar")):
        bar.hide()


def watcher() -> Callable[[str, float | None], None]:
    """Takes what is being done, and the share of it that has been if that is known."""
    context = click.get_current_context()
    if is_quiet() or not sys.stderr.isatty():
        return lambda task, share: None
    bar: _Bar = context.meta.setdefault("bar", _Bar())
    context.call_on_close(bar.hide)
    return bar.advance


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    try:
        yield unwatched if is_quiet() or not sys.stderr.isatty() else partial(watcher(), title)
    finally:
        _hide_bar()


def aligned(rows: Sequence[Sequence[object]], left: Iterable[int] = (0,)) -> list[str]:
    """A plain table. The columns in `left` are set flush left and the rest flush right."""
    from rich.cells import cell_len

    cells = [[printable(str(cell)).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    flush_left = set(left)

    def padded(position: int, cell: str) -> str:
        gap = " " * (widths[position] - cell_len(cell))
        return cell + gap if position in flush_left else gap + cell

    return ["  ".join(padded(*item) for item in enumerate(row)).rstrip() for row in cells]

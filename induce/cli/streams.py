"""Results on standard output or in a file; everything else on standard error."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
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


def is_quiet() -> bool:
    return bool(click.get_current_context().meta.get("quiet"))


def show(text: str = "", end: str = "\n", **style: Any) -> None:
    """Write to standard error, even under --quiet. `style` is that of `click.style`."""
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
    if sys.stdout.isatty():
        chunks = (printable(chunk.decode(errors="replace")).encode() for chunk in chunks)
    sys.stdout.buffer.writelines(chunks)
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


@contextmanager
def progress_bar(title: str, after_seconds: float = 0.7) -> Iterator[Progress]:
    """A bar on a terminal, shown only once the work has gone on for a while."""
    if is_quiet() or not sys.stderr.isatty():
        yield unwatched
        return
    import time

    started = time.monotonic()
    bar = None

    def advance(share: float) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - started > after_seconds:
            import rich.console
            import rich.progress

            bar = rich.progress.Progress(
                console=rich.console.Console(stderr=True), transient=True, redirect_stdout=False
            )
            bar.add_task(title, total=1)
            bar.start()
        if bar:
            bar.update(bar.task_ids[0], completed=share)

    try:
        yield advance
    finally:
        if bar:
            bar.stop()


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

"""Reading a file, and writing one whole or not at all."""

import codecs
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from induce.errors import InduceError, option

STANDARD_STREAM = "-"


def source_name(path: str) -> str:
    return "standard input" if path == STANDARD_STREAM else path


def read_bytes(path: str, limit: int | None = None) -> bytes:
    size = -1 if limit is None else limit + 1
    try:
        if path == STANDARD_STREAM:
            content = sys.stdin.buffer.read(size)
        else:
            with open(path, "rb") as file:
                content = file.read(size)
    except OSError as fault:
        raise InduceError(f"cannot be read: {fault.strerror}", source_name(path)) from None
    if limit is not None and len(content) > limit:
        raise InduceError(f"is over the limit of {limit >> 20} MB for this kind of file", source_name(path))
    return content


def _is_plain_utf8(content: bytes) -> bool:
    """UTF-16 shows by its zero bytes, and the seven-bit encodings by their escapes."""
    return b"\0" not in content and b"\x1b" not in content and content.decode(errors="ignore").encode() == content


def decode(content: bytes, source: str, encoding: str | None = None, mend: str = "", first_line: int = 1) -> str:
    """One `encoding` serves all the files of a command, so it applies to those that are not UTF-8."""
    try:
        if encoding and codecs.lookup(encoding) and _is_plain_utf8(content):
            encoding = None
        return content.decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise InduceError(f"{option('encoding', encoding)} names no known text encoding") from None
    except UnicodeError as fault:
        line = content.count(b"\n", 0, getattr(fault, "start", 0)) + first_line
        mend = mend or f"name its encoding, as in {option('encoding', 'cp1252')} or {option('encoding', 'utf-16')}"
        raise InduceError(f"this is not {encoding or 'UTF-8'} text; {mend}", source, line) from None


def unix_lines(text: str) -> str:
    """With one kind of line ending, and without the Ctrl-Z that ends a DOS file."""
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n").rstrip("\x1a") + "\n"


@contextmanager
def _removed_afterwards(draft: str) -> Iterator[None]:
    """A draft holds case data, so it goes even when a signal ends the program."""

    def remove() -> None:
        with suppress(OSError):
            os.unlink(draft)

    def end(number: int, _: object) -> None:
        remove()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    caught = []
    # Only the main thread may set a handler.
    with suppress(ValueError):
        for number in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)):
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, end)
                caught.append(number)
    try:
        yield
    finally:
        remove()
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


def _place_if_vacant(draft: str, target: str) -> None:
    """A link fails where a rename would replace. Not every file system has links."""
    try:
        os.link(draft, target)
    except OSError:
        if os.path.lexists(target):
            raise FileExistsError(0, "a file of this name has appeared meanwhile, and is kept") from None
        os.replace(draft, target)


@contextmanager
def replacing(path: str, overwrite: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once all of it is on the disk."""
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".induce-{os.urandom(6).hex()}.tmp")
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe must be written to, not renamed over.
            with open(path, "wb") as device:
                yield device
            return
        with _removed_afterwards(draft):
            with open(draft, "xb") as file:
                with suppress(FileNotFoundError):
                    os.chmod(draft, os.stat(target).st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            (os.replace if overwrite else _place_if_vacant)(draft, target)
    except BrokenPipeError:
        raise
    except OSError as fault:
        raise InduceError(f"cannot be written: {fault.strerror or fault}", path) from None

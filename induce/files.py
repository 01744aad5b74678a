"""Reading a file, and writing one whole or not at all."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from induce.errors import InduceError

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


def decode(content: bytes, source: str, encoding: str | None = None, mend: str = "") -> str:
    try:
        return content.decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise InduceError(f"--encoding {encoding} names no known text encoding") from None
    except UnicodeError as fault:
        line = content.count(b"\n", 0, getattr(fault, "start", 0)) + 1
        mend = mend or "name its encoding, as in --encoding cp1252 or --encoding utf-16"
        raise InduceError(f"this is not {encoding or 'UTF-8'} text; {mend}", source, line) from None


def unix_lines(text: str) -> str:
    """With one kind of line ending, and without the Ctrl-Z that ends a DOS file."""
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n").rstrip("\x1a") + "\n"


@contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once all of it is on the disk."""
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".induce-{os.urandom(6).hex()}.tmp")
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe must be written to, not renamed over.
            with open(path, "wb") as device:
                yield device
            return
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(draft, os.stat(target).st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except BrokenPipeError:
        raise
    except OSError as fault:
        raise InduceError(f"cannot be written: {fault.strerror or fault}", path) from None
    finally:
        with suppress(OSError):
            os.unlink(draft)

"""Telling what a file is. Its first bytes are better evidence than its name."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import IO

from induce.errors import InduceError, option
from induce.files import STANDARD_STREAM, decode, source_name
from induce.tables.formats import BY_EXTENSION, PACKED, c45_pair
from induce.tables.options import ReadOptions

MAX_UNPACKED_BYTES = 2 << 30
OPENING_BYTES = 100_000
_OPENING_OF_A_PACKER = 10
_ZIP = b"PK\x03\x04"
_PACKERS = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh[1-9]1AY", "lzma": rb"\xfd7zXZ"}
_BINARY = {"parquet": rb"PAR1[\x00-\x1f]", "xlsx": rb"PK\x03\x04|\xd0\xcf\x11\xe0"}
_TEXT = {
    "ex": rb"(?i)\s*+(?:\(\*|[^\r\n]*?:[ \t]*number[ \t]*(?:[,\r\n]|\(\*))",
    "arff": rb"(?i)(?:\s|%[^\r\n]*+)*+@relation\b",
}
_DATABASES = {"sqlite": rb"SQLite format 3\x00", "duckdb": rb"(?s:.{8})DUCK[\x00-\x7f]\x00\x00"}
_FOREIGN = {
    "an SPSS file": rb"\$FL[23]@",
    "a Stata file": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00",
    "a SAS file": rb"HEADER RECORD\*{7}|\x00{12}\xc2\xea\x81\x60",
    "an R data file": rb"RD[XA][23]\n|X\n\x00\x00\x00[\x02\x03]",
    "an Arrow file": rb"ARROW1\x00",
    "an Access database": rb"\x00\x01\x00\x00Standard ",
    "a PDF document": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff",
    "an archive of a kind that is not read": rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[ \x00]",
    "a web page (HTML)": rb"(?i)\s*+(?:<!doctype html|<(?:html|head|body|table|meta|div|style)[\s>]|mime-version:)",
    "XML": rb"\s*+<\?xml",
    "JSON": rb'\s*+(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:',
    "rich text (RTF)": rb"\{\\rtf",
}


def is_packed(content: bytes) -> bool:
    return content.startswith(_ZIP) or any(re.match(pattern, content) for pattern in _PACKERS.values())


@contextmanager
def _damage_named(path: str) -> Iterator[None]:
    import lzma
    import zipfile
    import zlib

    try:
        yield
    except (OSError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as fault:
        raise InduceError(
            f"cannot be unpacked, so it may be damaged or cut short: {fault}", source_name(path)
        ) from None


@contextmanager
def unpacking(path: str, file: io.BufferedReader) -> Iterator[tuple[str, IO[bytes]]]:
    """The name and content of the file within, if this one is compressed as one stream; or else its own."""
    if (packer := _first_match(_PACKERS, file.peek(_OPENING_OF_A_PACKER))) is None:
        yield path, file
        return
    stem, extension = os.path.splitext(path)
    with _damage_named(path), import_module(packer).open(file) as inner:
        yield stem if extension.lower() in PACKED else path, inner


@contextmanager
def _unzipping(path: str, file: io.BufferedReader) -> Iterator[tuple[str, IO[bytes] | None]]:
    """A workbook is an archive too, and is left as it is."""
    import zipfile

    with _damage_named(path), zipfile.ZipFile(file) as archive:
        members = [it for it in archive.namelist() if not it.endswith("/") and not it.startswith("__MACOSX/")]
        if any(member.endswith(".xml") for member in members):
            yield path, None
        elif len(members) == 1:
            yield members[0], archive.open(members[0])
        else:
            raise InduceError(f"this archive holds {len(members)} files; unpack it and name one", source_name(path))


def unpacked(path: str, content: bytes) -> tuple[str, bytes]:
    """The name and all the content of the file within, if this one is compressed; or else its own."""
    if not is_packed(content):
        return path, content
    inner, opener = io.BytesIO(), _unzipping if content.startswith(_ZIP) else unpacking
    with opener(path, io.BufferedReader(io.BytesIO(content))) as (name, file):
        if file is None:
            return path, content
        while inner.tell() <= MAX_UNPACKED_BYTES and inner.write(file.read(1 << 24)):
            pass
    if inner.tell() > MAX_UNPACKED_BYTES:
        cause = f"unpacks to over the limit of {MAX_UNPACKED_BYTES >> 30} GB; unpack it first"
        raise InduceError(cause, source_name(path))
    return name, inner.getvalue()


def _first_match(patterns: dict[str, bytes], opening: bytes) -> str | None:
    return next((name for name, pattern in patterns.items() if re.match(pattern, opening)), None)


def _found_format(name: str, content: bytes, source: str, encoding: str | None) -> str:
    extension = os.path.splitext(name)[1].lower()
    if extension == ".kb":
        raise InduceError("this is a knowledge base, and a table of cases is needed here", source)
    opening = content[:OPENING_BYTES].removeprefix(b"\xef\xbb\xbf")
    if form := _first_match(_BINARY, opening):
        return form
    if scheme := _first_match(_DATABASES, opening):
        raise InduceError(f"this is a database; name it as {scheme}:///{name}, with {option('table', 'NAME')}", source)
    if foreign := _first_match(_FOREIGN, opening):
        raise InduceError(f"this is {foreign}; open it in a program that reads it, and save the table as CSV", source)
    named = BY_EXTENSION.get(extension)
    if named == "c45" and not os.path.exists(c45_pair(name)[0]):
        named = None
    # Many programs export plain text under the name of a workbook.
    if named and (named != "xlsx" or (b"\0\0\0\0" in opening)):
        return named
    if encoding:
        opening = decode(content, source, encoding)[:OPENING_BYTES].encode(errors="replace")
    elif b"\0\0\0\0" in opening[:1000]:
        raise InduceError("this is a binary file in no format that is read; save the table as CSV", source)
    return _first_match(_TEXT, opening) or "csv"


def format_of(name: str, content: bytes, source: str, options: ReadOptions) -> str:
    form = options.format or _found_format(name, content, source, options.encoding)
    if form == "c45" and name == STANDARD_STREAM:
        raise InduceError("a C4.5 table is two files, .names and .data, so it cannot be piped", source)
    return form

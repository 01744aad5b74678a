"""Telling what a file is. Its first bytes are better evidence than its name."""

import io
import os
import re
from importlib import import_module

from induce.errors import InduceError
from induce.files import STANDARD_STREAM, decode, source_name
from induce.tables.formats import BY_EXTENSION, PACKED, c45_pair
from induce.tables.table import ReadOptions

MAX_UNPACKED_BYTES = 2 << 30
_OPENING_BYTES = 100_000
_ZIP = b"PK\x03\x04"
_PACKERS = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh[1-9]1AY", "lzma": rb"\xfd7zXZ"}
_BINARY = {"parquet": rb"PAR1[\x00-\x1f]", "xlsx": rb"PK\x03\x04|\xd0\xcf\x11\xe0"}
_TEXT = {
    "ex": rb"(?i)\s*+(?:\(\*|[^\r\n]*?:[ \t]*number[ \t]*(?:[,\r\n]|\(\*))",
    "arff": rb"(?i)(?:\s|%[^\r\n]*+)*+@relation\b",
}
_FOREIGN = {
    "an SPSS file": rb"\$FL[23]@",
    "a Stata file": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00",
    "a SAS file": rb"HEADER RECORD\*{7}|\x00{12}\xc2\xea\x81\x60",
    "an R data file": rb"RD[XA][23]\n|X\n\x00\x00\x00[\x02\x03]",
    "an Arrow file": rb"ARROW1\x00",
    "an SQLite database": rb"SQLite format 3\x00",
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


def unpacked(path: str, content: bytes) -> tuple[str, bytes]:
    """The name and content of the file within, if this one is compressed; or else its own."""
    if not is_packed(content):
        return path, content
    import lzma
    import zipfile
    import zlib

    stem, extension = os.path.splitext(path)
    name, source = stem if extension.lower() in PACKED else path, source_name(path)
    try:
        if content.startswith(_ZIP):
            archive = zipfile.ZipFile(io.BytesIO(content))
            members = [it for it in archive.namelist() if not it.endswith("/") and not it.startswith("__MACOSX/")]
            if any(member.endswith(".xml") for member in members):
                return path, content
            if len(members) != 1:
                raise InduceError(f"this archive holds {len(members)} files; unpack it and name one", source)
            file = archive.open(name := members[0])
        else:
            packer = next(module for module, pattern in _PACKERS.items() if re.match(pattern, content))
            file = import_module(packer).open(io.BytesIO(content))
        inner = io.BytesIO()
        while inner.tell() <= MAX_UNPACKED_BYTES and inner.write(file.read(1 << 24)):
            pass
    except (OSError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as fault:
        raise InduceError(f"cannot be unpacked, so it may be damaged or cut short: {fault}", source) from None
    if inner.tell() > MAX_UNPACKED_BYTES:
        raise InduceError(f"unpacks to over the limit of {MAX_UNPACKED_BYTES >> 30} GB; unpack it first", source)
    return name, inner.getvalue()


def _first_match(patterns: dict[str, bytes], opening: bytes) -> str | None:
    return next((name for name, pattern in patterns.items() if re.match(pattern, opening)), None)


def _found_format(name: str, content: bytes, source: str, encoding: str | None) -> str:
    extension = os.path.splitext(name)[1].lower()
    if extension == ".kb":
        raise InduceError("this is a knowledge base, and a table of cases is needed here", source)
    opening = content[:_OPENING_BYTES].removeprefix(b"\xef\xbb\xbf")
    if form := _first_match(_BINARY, opening):
        return form
    if foreign := _first_match(_FOREIGN, opening):
        raise InduceError(f"this is {foreign}; open it in a program that reads it, and save the table as CSV", source)
    named = BY_EXTENSION.get(extension)
    if named == "c45" and not os.path.exists(c45_pair(name)[0]):
        named = None
    # Many programs export plain text under the name of a workbook.
    if named and (named != "xlsx" or (b"\0\0\0\0" in opening)):
        return named
    if encoding:
        opening = decode(content, source, encoding)[:_OPENING_BYTES].encode(errors="replace")
    elif b"\0\0\0\0" in opening[:1000]:
        raise InduceError("this is a binary file in no format that is read; save the table as CSV", source)
    return _first_match(_TEXT, opening) or "csv"


def format_of(name: str, content: bytes, source: str, options: ReadOptions) -> str:
    form = options.format or _found_format(name, content, source, options.encoding)
    if form == "c45" and name == STANDARD_STREAM:
        raise InduceError("a C4.5 table is two files, .names and .data, so it cannot be piped", source)
    return form

"""Finding the files that a path, a folder or a pattern stands for."""

import os
import re
from collections.abc import Iterator

from induce.errors import InduceError
from induce.tables.formats import BY_EXTENSION, PACKED

_IN_A_FOLDER = ("csv", "parquet")
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
_WILDCARD = re.compile(r"[*?[]")


def find_table(path: str) -> str:
    """The path, with the default extension if it needs one."""
    spellings = (path, path + ".ex", path + ".EX", path.upper() + ".EX")
    return next((spelling for spelling in spellings if os.path.isfile(spelling)), path)


def is_several(place: str) -> bool:
    """A file whose name looks like a pattern is still that file."""
    place = find_table(place)
    return os.path.isdir(place) or (not os.path.exists(place) and _WILDCARD.search(place) is not None)


def _is_bookkeeping(name: str) -> bool:
    """Such as Spark's `_SUCCESS` and `_temporary`, and the checksums and drafts of other programs."""
    return name.startswith((".", "_")) and "=" not in name


def _tables_in(folder: str) -> Iterator[str]:
    def refuse(fault: OSError) -> None:
        raise InduceError(f"cannot be read: {fault.strerror}", fault.filename)

    for parent, folders, names in os.walk(folder, onerror=refuse):
        if {"_delta_log", ".hoodie"}.intersection(folders):
            cause = "is a Delta or Hudi table, whose files include rows that were deleted; read it through Spark"
            raise InduceError(cause, parent)
        folders[:] = [name for name in folders if not _is_bookkeeping(name)]
        for name in names:
            stem, extension = os.path.splitext(name.lower())
            extension = os.path.splitext(stem)[1] if extension in PACKED else extension
            if BY_EXTENSION.get(extension) in _IN_A_FOLDER and not _is_bookkeeping(name):
                yield os.path.join(parent, name)


def _counting_order(path: str) -> list[str | int]:
    """It puts part-2 before part-10."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"([0-9]+)", path))]


def files_of(place: str) -> list[str]:
    if not is_several(place):
        return [find_table(place)]
    import glob

    is_folder = os.path.isdir(place)
    matches = [place] if is_folder else glob.glob(place, recursive=True)
    found = {path for it in matches if os.path.isdir(it) for path in _tables_in(it)}
    found |= {it for it in matches if os.path.isfile(it) and not _is_bookkeeping(os.path.basename(it))}
    if not found:
        cause = "is a folder without any CSV or Parquet file" if is_folder else "no file matches this pattern"
        raise InduceError(cause, place)
    # A job with more workers than rows leaves empty files.
    return sorted([path for path in found if os.path.getsize(path)] or found, key=_counting_order)


def partitions_of(path: str, place: str) -> dict[str, str | None]:
    """The cells that folders such as `year=2024`, below the place that was named, give to a file's rows."""
    from urllib.parse import unquote

    root = place if os.path.isdir(place) else os.path.dirname(_WILDCARD.split(place)[0])
    folders = os.path.relpath(path, root or ".").split(os.sep)[:-1]
    pairs = (folder.split("=", 1) for folder in folders if "=" in folder[1:])
    return {unquote(name): None if value == _NO_VALUE else unquote(value) for name, value in pairs}

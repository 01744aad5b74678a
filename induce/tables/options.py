"""The options for reading a table. They need no numpy, so that a command which reads none starts without it."""

from collections.abc import Sequence
from typing import NamedTuple

from induce.errors import InduceError, option
from induce.tables.formats import FORMATS
from induce.words import listing


class ReadOptions(NamedTuple):
    """How to read a table; each field is the command's option of the same name."""

    class_name: str | None = None
    ignore: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    encoding: str | None = None
    format: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    dates: str | None = None
    weight: str | None = None
    header_rows: int | None = None
    missing: tuple[str, ...] = ()
    table: str | None = None
    query: str | None = None

    def check(self) -> None:
        for name, choices in ("format", FORMATS), ("decimal", ("point", "comma")), ("dates", ("dmy", "mdy")):
            if getattr(self, name) not in (None, *choices):
                raise InduceError(f"{option(name)} must be {listing(choices, len(choices), last='or')}")
        if self.header_rows is not None and not (isinstance(self.header_rows, int) and self.header_rows >= 0):
            raise InduceError(f"{option('header_rows')} must be a whole number of at least 0")
        if self.table is not None and self.query is not None:
            raise InduceError(f"give {option('table')} or {option('query')}, not both")


def listed(items: Sequence[str]) -> list[str]:
    """What an option lists. It may be one string or several, each with commas between its items."""
    texts = [items] if isinstance(items, str) else items
    return [item.strip() for text in texts for item in str(text).split(",") if item.strip()]

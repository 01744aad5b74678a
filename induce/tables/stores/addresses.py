"""The addresses of databases. One may hold a password, so no message ever repeats it."""

import os
import re

_ADDRESS = re.compile(r"(?i)((?:jdbc:)?[a-z][a-z0-9+]+)://")


def is_address(place: str) -> bool:
    return _ADDRESS.match(place) is not None


def scheme_of(address: str) -> str:
    """In lower case, and without the driver that SQLAlchemy names, as in `postgresql+psycopg`."""
    return address.partition("://")[0].partition("+")[0].lower()


def database_file(address: str) -> str | None:
    """The path is relative after three slashes, unless there is only such a file at the root; after four, absolute."""
    if scheme_of(address) not in ("sqlite", "duckdb"):
        return None
    path = address.partition("://")[2]
    relative = path.removeprefix("/")
    return path if os.path.isfile(path) and not os.path.exists(relative) else relative

"""The databases that can be read, each through a connection that cannot write."""

import os
import re
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from importlib import import_module
from itertools import count, islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import polars as pl

from induce.errors import InduceError, missing_extra, option
from induce.tables.options import ReadOptions
from induce.tables.stores.addresses import database_file, scheme_of
from induce.tables.stores.database import Database, frame_of
from induce.tables.stores.store import Watcher

_PATIENCE = 10
"""The seconds that a server gets to answer a call or a keepalive, unless the address says otherwise."""


def _driver(module: str, title: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise missing_extra(f"reading from {title}", extra) from None


def _existing_file(address: str) -> str:
    """The drivers would make an empty database where there is none."""
    if not os.path.isfile(path := database_file(address) or ""):
        raise InduceError("cannot be read: there is no such database file", path or address)
    return path


def _fetched(names: list[str], fetch: Callable[[int], Any], rows: int, source: str) -> Generator[pl.DataFrame]:
    yield frame_of(names, fetch(rows), source)
    while more := fetch(rows):
        yield frame_of(names, more, source)


class SQLite(Database):
    title, dialect = "SQLite", "sqlite"

    def __init__(self, address: str, options: ReadOptions, watcher: Watcher) -> None:
        import sqlite3

        super().__init__(options, watcher, path := _existing_file(address))
        self.faults = (sqlite3.Error, sqlite3.Warning)
        with self._clear_faults():
            connection = sqlite3.connect(f"{Path(path).resolve().as_uri()}?mode=ro", uri=True, check_same_thread=False)
        self._connection = self._closing.enter_context(closing(connection))

    def _table_names(self) -> list[str]:
        return self._column_of(
            "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
        )

    def _frames(self, query: str, rows: int) -> Generator[pl.DataFrame]:
        with closing(self._connection.execute(query)) as cursor:
            yield from _fetched([it[0] for it in cursor.description], cursor.fetchmany, rows, self.name)

    def _cancel(self) -> None:
        self._connection.interrupt()


class DuckDB(Database):
    title, dialect = "DuckDB", "duckdb"

    def __init__(self, address: str, options: ReadOptions, watcher: Watcher) -> None:
        self._duckdb, arrow = (_driver(module, self.title, "duckdb") for module in ("duckdb", "pyarrow"))
        super().__init__(options, watcher, path := _existing_file(address))
        self.faults = (self._duckdb.Error, arrow.ArrowException, OSError)
        self._cursors: set[Any] = set()
        with self._clear_faults():
            connection = self._duckdb.connect(os.path.abspath(path), read_only=True)
        self._connection = self._closing.enter_context(closing(connection))

    def _table_names(self) -> list[str]:
        return self._column_of("SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema()")

    def _frames(self, query: str, rows: int) -> Generator[pl.DataFrame]:
        with closing(self._connection.cursor()) as cursor:
            # A second statement could write a file, even on a connection that only reads.
            if len(cursor.extract_statements(query)) != 1:
                raise InduceError(f"{option('query')} takes one SELECT statement", self.name)
            self._cursors.add(cursor)
            cursor.execute("SET enable_progress_bar = false")
            reader = cursor.sql(query).to_arrow_reader(rows)
            yield pl.DataFrame(next(reader, reader.schema.empty_table()))
            yield from map(pl.DataFrame, reader)

    def _cancel(self) -> None:
        for cursor in list(self._cursors):
            with suppress(*self.faults):
                cursor.interrupt()


class PostgreSQL(Database):
    title, dialect = "PostgreSQL", "postgresql"
    _AS_TEXT = ("numeric", "date", "time", "timestamp", "timestamptz", "json", "jsonb")
    """Text keeps every digit of these, and values such as infinity that Python has no form for."""
    _SETTINGS = (
        "DateStyle = ISO",
        "IntervalStyle = postgres",
        "TimeZone = UTC",
        "extra_float_digits = 3",
        # The same seed must meet the rows in the same order.
        "synchronize_seqscans = off",
        "max_parallel_workers_per_gather = 0",
        "cursor_tuple_fraction = 1",
        # Compiling a query of many rules takes longer than running it.
        "jit = off",
    )

    def __init__(self, address: str, options: ReadOptions, watcher: Watcher) -> None:
        self._psycopg = psycopg = _driver("psycopg", self.title, "postgresql")
        super().__init__(options, watcher)
        self.faults, self._cursor_numbers = (psycopg.Error,), count()
        given = self._parameters(f"postgresql://{address.partition('://')[2]}")
        self._secrets = [given.get("password", ""), given.get("sslpassword", ""), os.environ.get("PGPASSWORD", "")]
        patience = dict.fromkeys(("connect_timeout", "keepalives_idle", "keepalives_interval"), _PATIENCE)
        with self._clear_faults():
            connection = psycopg.connect(**patience | {"keepalives_count": 3} | given | {"client_encoding": "utf8"})
        self._connection = self._closing.enter_context(closing(connection))
        with self._clear_faults():
            # One snapshot serves the sample and every count.
            connection.read_only, connection.isolation_level = True, psycopg.IsolationLevel.REPEATABLE_READ
            connection.execute("; ".join(f"SET LOCAL {setting}" for setting in self._SETTINGS))
        for name in self._AS_TEXT:
            connection.adapters.register_loader(name, psycopg.types.string.TextLoader)

    def _parameters(self, address: str) -> dict[str, Any]:
        """A bare @ or / in a password makes part of it pass for the host, which the driver's messages would show."""
        before, at, _ = address.partition("://")[2].rpartition("@")
        in_parameters = re.fullmatch(r"([^@/?]*@)?[^@/?:]*(:[0-9]+)?/[^?]*\?.*=[^&]*", before)
        if not (at and re.search("[@/?]", before) and not in_parameters):
            with suppress(self._psycopg.Error, UnicodeError):
                return dict(self._psycopg.conninfo.conninfo_to_dict(address))
        form = "postgresql://USER:PASSWORD@HOST:PORT/DATABASE"
        cause = f"the address is not of the form {form}; in a password, write @ as %40, / as %2F, ? as %3F and % as %25"
        raise InduceError(cause, self.name)

    def _cause(self, fault: BaseException) -> str:
        is_lost = hasattr(self, "_connection") and self._connection.broken
        return "the connection was lost: " * is_lost + super()._cause(fault)

    def _table_names(self) -> list[str]:
        return self._column_of(
            "SELECT CAST(table_name AS TEXT) FROM information_schema.tables "
            "WHERE table_schema = ANY(current_schemas(false))"
        )

    def _frames(self, query: str, rows: int) -> Generator[pl.DataFrame]:
        # A cursor on the server takes one statement, and sends only the rows that are fetched.
        with self._connection.cursor(f"induce_{next(self._cursor_numbers)}") as cursor:
            cursor.execute(query)
            yield from _fetched([it.name for it in cursor.description], cursor.fetchmany, rows, self.name)

    def _cancel(self) -> None:
        with suppress(*self.faults):
            if self._connection.info.transaction_status == self._psycopg.pq.TransactionStatus.ACTIVE:
                self._connection.cancel_safe(timeout=_PATIENCE)


class Spark(Database):
    title, dialect, quote = "Spark", "spark", "`"
    row_number = "monotonically_increasing_id()"
    _RETRIES = 4
    """The client's own policy waits ten minutes for a server that has gone."""

    def __init__(self, address: str, options: ReadOptions, watcher: Watcher) -> None:
        modules = ("grpc", "pyspark.errors", "pyspark.sql.connect.session", "pyspark.sql.connect.client.retries")
        grpc, errors, sessions, retries = (_driver(module, self.title, "spark") for module in modules)
        super().__init__(options, watcher)
        self.faults = (errors.PySparkException, grpc.RpcError)
        self._secrets = [form for it in re.findall(r";[^;=]*=([^;]{6,})", address) for form in (it, unquote(it))]
        self._session: Any = None
        if "@" not in address.partition(";")[0]:
            with suppress(ValueError, *self.faults):
                self._session = sessions.SparkSession(f"sc://{address.partition('://')[2]}")
        if self._session is None:
            raise InduceError("the address is not of the form sc://HOST:PORT/;token=TOKEN", self.name)
        self._session.client.set_retry_policies([retries.DefaultPolicy(max_retries=self._RETRIES)])
        self._closing.callback(self._quietly, self._session.stop)
        with self._clear_faults():
            # Otherwise ${...} in a name would be replaced by a setting.
            self._session.conf.set("spark.sql.variable.substitute", "false")
            self._session.conf.set("spark.sql.session.timeZone", "UTC")

    def _quietly(self, call: Callable[[], object]) -> None:
        with suppress(*self.faults):
            call()

    def _cause(self, fault: BaseException) -> str:
        is_lost = re.search("RETRIES_EXCEEDED|UNAVAILABLE", str(fault))
        return "the connection failed or was lost" if is_lost else super()._cause(fault)

    def _table_names(self) -> list[str]:
        return [row.tableName for row in self._session.sql("SHOW TABLES").collect()]

    def _frames(self, query: str, rows: int) -> Generator[pl.DataFrame]:
        result = self._session.sql(query)
        frame_of(result.columns, [], self.name)
        # The client would turn a timestamp into this machine's local time.
        types = ((self.quoted_name(name), "STRING" if dtype == "timestamp" else None) for name, dtype in result.dtypes)
        cells = result.selectExpr(*(f"CAST({name} AS {cast}) AS {name}" if cast else name for name, cast in types))
        found = cells.toLocalIterator()
        yield from _fetched(result.columns, lambda size: list(islice(found, size)), rows, self.name)

    def _cancel(self) -> None:
        self._quietly(self._session.interruptAll)


_BY_SCHEME: dict[str, Callable[[str, ReadOptions, Watcher], Database]] = {
    "sqlite": SQLite,
    "duckdb": DuckDB,
    "postgresql": PostgreSQL,
    "postgres": PostgreSQL,
    "sc": Spark,
}


def open_database(address: str, options: ReadOptions, watcher: Watcher) -> Database:
    if (driver := _BY_SCHEME.get(scheme := scheme_of(address))) is None:
        known = "sqlite:///FILE, duckdb:///FILE, postgresql://... or sc://..."
        raise InduceError(f"a table cannot be read from {scheme}://; a database's address is {known}")
    return driver(address, options, watcher)

import io
import os
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import polars as pl
import pytest

import induce as api
from induce.tables.stores.database import Database

pytestmark = pytest.mark.filterwarnings("ignore::induce.InduceWarning")
ODD_TABLE, ODD_COLUMN = 'my "loans"; --', "re\"g`ion' %s ${x}"
SECRET = "s3cr3t-pw"
ENDLESS = {
    "sqlite": "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT x, 'a' AS y FROM n WHERE x < 0",
    "duckdb": "SELECT range AS x, 'a' AS y FROM range(1000000000000000) WHERE hash(range) = 1",
    "postgresql": "SELECT 1 AS x, 'a' AS y FROM pg_sleep(600)",
    "spark": "SELECT id AS x, 'a' AS y FROM range(1000000000000000) WHERE xxhash64(id) = 1",
}


class Place(NamedTuple):
    kind: str
    address: str
    odd_table: str = ODD_TABLE


def fill(connection, name, frame, mark):
    types = {pl.Float64: "DOUBLE PRECISION", pl.Int64: "BIGINT", pl.String: "TEXT"}
    name, *columns = ('"' + it.replace('"', '""') + '"' for it in (name, *frame.columns))
    connection.execute(
        f"CREATE TABLE {name} ({', '.join(f'{a} {types[b]}' for a, b in zip(columns, frame.dtypes, strict=True))})"
    )
    connection.cursor().executemany(f"INSERT INTO {name} VALUES ({', '.join([mark] * frame.width)})", frame.rows())


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def spark_server(folder, tables):
    port = free_port()
    for name, frame in tables.items():
        frame.write_parquet(folder / f"{name}.parquet")
    script = Path(__file__).with_name("spark_server.py")
    with subprocess.Popen([sys.executable, script, str(port)], cwd=folder, stdin=-1, stdout=-1, text=True) as server:
        assert "ready\n" in server.stdout
        yield Place("spark", f"sc://127.0.0.1:{port}", "odd")
        server.stdin.close()


@pytest.fixture(
    scope="module",
    params=["sqlite", "duckdb", *(pytest.param(name, marks=pytest.mark.warehouse) for name in ("postgresql", "spark"))],
)
def place(request, tmp_path_factory, loans):
    path, odd = tmp_path_factory.mktemp("database") / "the loans.db", loans.rename({"region": ODD_COLUMN})
    if request.param == "spark":
        yield from spark_server(path.parent, {"loans": loans, "odd": odd})
    elif request.param == "postgresql":
        import psycopg

        with psycopg.connect(address := os.environ["INDUCE_TEST_POSTGRES"], autocommit=True) as connection:
            fill(connection, "loans", loans, "%s")
            fill(connection, ODD_TABLE, odd, "%s")
            yield Place("postgresql", address)
    elif request.param == "duckdb":
        import duckdb

        with duckdb.connect(path) as connection:
            for name, frame in ("loans", loans), ('"my ""loans""; --"', odd):
                connection.register("frame", frame)
                connection.execute(f"CREATE TABLE {name} AS FROM frame")
        yield Place("duckdb", f"duckdb:///{path}")
    else:
        with closing(sqlite3.connect(path)) as connection, connection:
            fill(connection, "loans", loans, "?")
            fill(connection, ODD_TABLE, odd, "?")
        yield Place("sqlite", f"sqlite:///{path}")


@pytest.fixture
def fetched(monkeypatch):
    """The sizes of the frames that have come from the database."""
    sizes, frames = [], Database._clear_frames

    def counted(*arguments):
        for frame in frames(*arguments):
            sizes.append(len(frame))
            yield frame

    monkeypatch.setattr(Database, "_clear_frames", counted)
    return sizes


@pytest.mark.parametrize("method", ["tree", "rules"])
def test_evidence_counts_every_row_though_few_travel(place, method, loans, has_exact_evidence, fetched):
    rules = api.build(place.address, method=method, reading=api.ReadOptions(table="loans", ignore=("limit",)))
    has_exact_evidence(rules, loans)
    assert sum(fetched) < len(loans) * 0.6 and "abroad" in rules.kb.values["region"]
    assert (rules.predict(loans)["predicted"] == loans["verdict"]).mean() > 0.91


def test_the_count_of_wrong_rows_includes_the_guesses(place, induce, loans):
    run = induce("build", place.address, "--table", "loans", "--ignore", "limit")
    wrong = (api.parse(run.stdout).predict(loans)["predicted"] != loans["verdict"]).sum()
    assert f"get {wrong:,} of these rows wrong" in run.stderr and "6,000 rows" in run.stderr
    assert induce("build", place.address, "--table", "loans", "--ignore", "limit").stdout == run.stdout


def test_a_query_with_weights_and_a_number_to_estimate(place, loans, has_exact_evidence):
    quote = "`" if place.kind == "spark" else '"'
    query = f"SELECT income, age, age % 3 AS w, {quote}limit{quote} FROM loans WHERE owner = 1 -- owners\n;"
    rules = api.build(place.address, "limit", method="tree", weight="w", reading=api.ReadOptions(query=query))
    has_exact_evidence(rules, loans.filter(pl.col("owner") == 1).with_columns(w=pl.col("age") % 3), "w")


def test_a_type_that_sql_would_read_otherwise_is_counted_by_the_engine(place, loans, has_exact_evidence):
    if place.kind != "postgresql":
        pytest.skip("only PostgreSQL has inet")
    hosts = {"north": "10.0.0.1", "south": "10.0.0.2", "east": "10.0.0.3", "abroad": "10.0.0.4"}
    host = " ".join(f"WHEN '{region}' THEN '{address}'" for region, address in hosts.items())
    query = f"SELECT income, age, CAST(CASE region {host} END AS inet) AS region, verdict FROM loans"
    rules = api.build(place.address, reading=api.ReadOptions(query=query))
    assert "region" in rules.kb.attributes
    has_exact_evidence(rules, loans.with_columns(pl.col("region").replace(hosts)))


def test_names_stay_names(place, loans, has_exact_evidence):
    rules = api.build(place.address, reading=api.ReadOptions(table=place.odd_table, ignore=("limit",)))
    has_exact_evidence(rules, loans.rename({"region": ODD_COLUMN}))
    assert ODD_COLUMN in rules.kb.attributes


def test_scoring_describing_measuring_and_recounting(place, induce, file, loans):
    rules, reading = api.build(loans.sample(600, seed=0).drop("limit")), api.ReadOptions(table="loans")
    scored = pl.read_csv(
        io.StringIO(induce("predict", file("t.kb", str(rules)), place.address, "--table", "loans").stdout)
    )
    assert sorted(map(str, scored[loans.columns].rows())) == sorted(map(str, loans.rows()))
    assert scored["predicted"].equals(rules.predict(scored[loans.columns])["predicted"])
    assert api.describe(place.address, reading=reading).classes == api.describe(loans).classes
    assert rules.evaluate(place.address, reading=reading).accuracy == rules.evaluate(loans).accuracy
    assert str(rules.relearn(place.address, recount=True, reading=reading)) == str(rules.relearn(loans, recount=True))


@pytest.mark.parametrize(
    "query", ["DROP TABLE loans", "SELECT 1 AS a) AS t; DELETE FROM loans; SELECT * FROM (SELECT 1"]
)
def test_it_only_reads(place, induce, query):
    induce("describe", place.address, "--query", query, status=2)
    assert "6,000 rows" in induce("describe", place.address, "--table", "loans").stdout


def test_what_to_read_must_be_clear(place, induce):
    assert '"loans"' in induce("build", place.address, status=2).stderr
    assert "nowhere" in induce("build", place.address, "--table", "nowhere", status=2).stderr
    assert "not both" in induce("build", place.address, "--table", "loans", "--query", "SELECT 1", status=2).stderr


def test_ctrl_c_cancels_the_query(place, induce, monkeypatch):
    frames = Database.frames

    def interrupted(*arguments):
        threading.Timer(2 if place.kind == "spark" else 0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        return frames(*arguments)

    monkeypatch.setattr(Database, "frames", interrupted)
    # The command waits for its worker, so it would never end if the query went on.
    assert "Interrupted" in induce("build", place.address, "--query", ENDLESS[place.kind], status=130).stderr


@pytest.mark.warehouse
def test_a_lost_connection_is_a_clear_error(induce):
    import psycopg

    def end_the_session():
        with psycopg.connect(address, autocommit=True) as connection:
            sleepers = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
            while not connection.execute(sleepers).fetchall():
                time.sleep(0.1)

    address = os.environ["INDUCE_TEST_POSTGRES"]
    threading.Thread(target=end_the_session, daemon=True).start()
    assert "the connection was lost" in induce("build", address, "--query", ENDLESS["postgresql"], status=2).stderr


@pytest.mark.parametrize("scheme", ["sqlite", "duckdb"])
def test_a_missing_file_is_not_created(scheme, induce):
    assert "no such database file" in induce("build", f"{scheme}:///absent.db", "--table", "t", status=2).stderr
    assert os.listdir() == ["examples"]


def test_a_database_file_is_an_input_and_is_named_by_its_address(induce, folder):
    with closing(sqlite3.connect("t.db")) as connection, connection:
        connection.execute("CREATE TABLE only (a, b)")
        connection.executemany("INSERT INTO only VALUES (?, ?)", [(1, "x"), ("2", "x"), (7.5, "y"), (None, "y")])
    assert "a < 5" in induce("build", "sqlite:///t.db").stdout
    assert "is an input" in induce("build", "sqlite:///t.db", "-o", "t.db", "--force", status=2).stderr
    assert "name it as sqlite:///t.db" in induce("build", "t.db", status=2).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["build", "postgresql://ann:{secret}@/db?host={folder}", "--table", "t"],
        ["build", "postgresql:///db?host={folder}&password={secret}", "--table", "t"],
        ["build", "postgresql://ann:%zz{secret}@/db?host={folder}", "--table", "t"],
        ["build", "postgresql://ann:a@{secret}@/db?host={folder}", "--table", "t"],
        ["build", "postgresql://ann:a/{secret}@/db?host={folder}", "--table", "t"],
        ["build", "mysql://ann:{secret}@/db"],
        ["build", "t.csv", "postgresql://ann:{secret}@/db"],
        ["predict", "postgresql://ann:{secret}@/db", "examples/iris.csv"],
    ],
)
def test_a_password_is_never_shown(arguments, induce, folder):
    pytest.importorskip("psycopg")
    run = induce(*(it.format(secret=SECRET, folder=folder) for it in arguments), status=2)
    assert "rror" in run.stderr and SECRET not in run.output


def test_a_driver_that_is_not_installed_names_its_extra(induce, monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    assert '"duckdb" extra' in induce("build", "duckdb:///t.db", status=2).stderr


def test_a_code_for_missing_is_not_counted_as_a_number(folder, loans, has_exact_evidence):
    with closing(sqlite3.connect("t.db")) as connection, connection:
        fill(connection, "t", loans.drop("limit").with_columns(pl.col("income").fill_null(9999)), "?")
    has_exact_evidence(api.build("sqlite:///t.db"), loans)

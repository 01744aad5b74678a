"""Values as they really arrive, and bases at the stated limits."""

import sqlite3
from datetime import date
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

from induce.kb.parser import parse_kb
from tests.export.runners import python_module, run_clips

NUMBERS = parse_kb("If x is ?\nthen c is blank\n.\nIf x < 10\nthen c is low\n.\nOtherwise c is high\n.\n")
CODES = parse_kb("If code is ?\nthen c is blank\n.\nIf code is 2\nthen c is two\n.\nOtherwise c is other\n.\n")
TEXTS = {"9": "low", "100": "high", "1e1": "high", "": "blank", "?": "blank", "about 30": "blank", "NaN": "blank"}


def test_python_takes_the_values_of_data_frames():
    predict = python_module(CODES)["predict"]
    assert {predict({"code": it}) for it in (2, 2.0, "2", np.int64(2))} == {"two"}
    assert {predict({"code": it}) for it in (None, np.nan, pd.NA, pd.NaT, "", "?")} == {"blank"}
    assert {text: python_module(NUMBERS)["predict"]({"x": text}) for text in TEXTS} == TEXTS
    predict = python_module(parse_kb("If wet is true\nthen c is y\n.\n"))["predict"]
    assert [predict({"wet": it}) for it in (True, np.True_, False, "TRUE")] == ["y", "y", None, "y"]
    predict = python_module(parse_kb("If d >= 2024-03-01\nthen c is new\n.\n"))["predict"]
    assert {predict({"d": it}) for it in (date(2024, 3, 1), pd.Timestamp("2024-03-01"), "2024-02-29T23:00-02:00")} == {
        "new"
    }


def test_sql_takes_columns_of_other_types(database):
    assert database.predict(NUMBERS, {"x": "TEXT"}, [(text,) for text in TEXTS]) == list(TEXTS.values())
    floats = [(float("nan"),), (float("inf"),), (3.0,)]
    assert database.predict(NUMBERS, {"x": "DOUBLE PRECISION"}, floats) == ["blank", "blank", "low"]
    assert database.predict(CODES, {"code": "INTEGER"}, [(2,), (3,), (None,)]) == ["two", "other", "blank"]


def test_sql_does_not_score_a_table_that_lacks_a_column(database):
    with pytest.raises(Exception, match="code"):
        database.predict(CODES, {"other": "TEXT"}, [("2",)])


def test_sql_takes_long_chains_and_long_rules(database):
    link = "If s{0} is y\nthen s{1} is y\n.\nIf s{0} is n\nthen s{1} is n\n.\n"
    chain = parse_kb("".join(link.format(at, at + 1) for at in range(16)))
    assert database.predict(chain, {"s0": "TEXT"}, [("y",), ("n",), (None,)]) == ["y", "n", None]
    long = parse_kb("If " + "and ".join(f"x > {at}\n" for at in range(1200)) + "then c is y\n.\n")
    assert database.predict(long, {"x": "INTEGER"}, [(1200,), (5,)]) == ["y", None]


def test_duckdb_scores_a_csv_whose_yes_and_no_it_reads_as_booleans(induce):
    induce("build", "examples/profit.ex", "-o", "profit.kb")
    Path("cases.csv").write_text("age,competition\nmidlife,no\nmidlife,yes\nmidlife,\n")
    with duckdb.connect() as connection:
        connection.read_csv("cases.csv").create_view("cases")
        query = induce("export", "profit.kb", "--to", "sql", "--dialect", "duckdb").stdout
        assert [row[-1] for row in connection.sql(query).fetchall()] == ["up", "down", None]


def test_clips_takes_numbers_as_text(tmp_path):
    cases = TEXTS | {9: "low", float("nan"): "blank", float("inf"): "blank"}
    results = run_clips(NUMBERS, [{"x": value} for value in cases], tmp_path / "rules.clp")
    assert [row["predicted"] for row in results] == list(cases.values())


@pytest.mark.parametrize("stored", ["REAL", "INTEGER", "TEXT"])
def test_sqlite_matches_a_stored_number_to_its_spelling(induce, file, stored):
    text = "If doors is one of 2, 3.50\nthen kind is coupe\n.\nOtherwise kind is saloon\n.\n"
    database = sqlite3.connect(":memory:")
    database.executescript(
        f"CREATE TABLE cases (doors {stored}); INSERT INTO cases VALUES ('2'), ('3.50'), (4), (NULL)"
    )
    query = induce("export", file("t.kb", text), "--to", "sql").stdout
    assert [row[-1] for row in database.execute(query)] == ["coupe", "coupe", "saloon", None]
    database.close()

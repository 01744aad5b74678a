"""Values as they really arrive."""

import sqlite3
from datetime import UTC, date, datetime
from functools import cache
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

from induce import InduceError, ReadOptions, build, parse
from induce.export.options import ExportOptions
from induce.export.spellings import NO_NUMBER_WORDS, NULL_WORDS
from induce.kb.parser import parse_kb
from tests.export.runners import exported, python_module, run_clips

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


def naming(*values):
    rules = "".join(f'If x is "{value}"\nthen c is "is {value}"\n.\n' for value in values)
    return f"If x is ?\nthen c is blank\n.\n{rules}Otherwise c is other\n.\n"


def splitting(*bounds):
    rules = "".join(f"If x < {bound}\nthen c is under {bound}\n.\n" for bound in bounds)
    return f"If x is ?\nthen c is blank\n.\n{rules}Otherwise c is over\n.\n"


BLANKS = ["", " ", "?", " ? ", *NULL_WORDS]
ODD = [*NO_NUMBER_WORDS, "#DIV/0!", "#REF!", "#1", "NA", "None", "yes", "FALSE", "'", "0", "00", "1", "\xa0", "\t"]
# The rules; cells that every export must read; and cells that it may refuse.
UNTIDY = {
    "words": (
        naming("WiFi", "power line", "USB"),
        ["wifi", " WIFI ", "Wi Fi", "'usb'", "PowerLine", "power  line", "dsl"],
        ["wifi\t", "wi\xa0fi", "W\u0130F\u0130", "wi\ufb01", "u\u017fb", "Zürich"],
    ),
    "listed": (naming("a", "b") + "Values x\na, b, NULL\n.\n", ["A", " b", "c"], ["a\n"]),
    "twins": (naming("Wifi", "wifi"), ["wifi", " Wifi ", "WIFI"], []),
    "accents": (
        naming("Zoë", "Straße", "ΟΔΟΣ"),
        ["zoë", "ZOË", "STRASSE"],
        ["Zoe\u0308", "zoË", "οδος", "οδοσ", "Genève"],
    ),
    "codes": (
        naming("2", "02134", "0", "-5", "2.5"),
        ["2.0", "2134", "20", "0.0", "-5.0"],
        ["02", "2.", "2.00", "2.50", "002134", "0.2"],
    ),
    "yes and no": (naming("yes", "no"), ["1", "TRUE", "false", "0.0", "No", "maybe"], ["1.00", "01", "y"]),
    "zero and one": (naming("0", "1"), ["yes", "True", "1.0", "no"], ["01", "1."]),
    "with maybe": (naming("yes", "no", "maybe"), ["true", "1", "MAYBE"], ["'true'", "t rue"]),
    "numbers": (
        splitting(10, 5000),
        [" 9 ", "+9", "1e3", "9.", ".5", "about 30", "inf"],
        [
            "$8,500",
            "8,500",
            "1,234.5",
            "(300)",
            "45%",
            "9 kg",
            ">10",
            "1_000",
            "0x1F",
            "1d",
            "12E3456",
            "1e-999",
            "-999",
            "\uff19",
            "\u22125",
            "USD 9",
            "9-",
            "1.2.3",
            "1 000",
        ],
    ),
    "a unit": (splitting("70 kg"), ["69 kg", "70kg", "71"], ["69 KG", "3 lb", "kg", "1,200 kg"]),
    "dates": (
        splitting("2024-03-01", "2024-03-01 12:00"),
        ["2024-02-29", " 2024-03-01 ", "2024-03-01T11:59", "2024-03-01 11:59:59.9999", "2024-03-01T12:00:00Z", "soon"],
        [
            "29/02/2024",
            "1 March 2024",
            "0000-00-00",
            "2024-03-01 tbc",
            "2024-13-45",
            "2023-02-29",
            "2024-02-29 24:00",
            "45352",
            "2024-03-01T13:00:00+02:00",
            "2024-03-01 10:00-03",
            "20240301",
            "2024-3-1",
        ],
    ),
    "times": (
        splitting("9:30", "26:00"),
        ["9:29", "09:30", "9:29:59", "26:00"],
        ["5 pm", "9:00 pm", "1h 30m", "-0:30", "9:75", "930"],
    ),
    "only blanks": ("If x is ?\nthen c is blank\n.\nOtherwise c is given\n.\n", ["a", "7"], []),
}


@cache
def engines_answer(text, cell):
    """What `predict` makes of the cell in a table of its own."""
    try:
        return parse(text).predict(pl.DataFrame({"x": [cell]}))["predicted"][0]
    except InduceError:
        return None


def assert_read_or_refused(kind, answers_for):
    text, read, refusable = UNTIDY[kind]
    read = BLANKS + read
    cells = read + refusable + ODD
    for cell, answer in zip(cells, answers_for(parse_kb(text), cells), strict=True):
        if answer is not None or cell in read:
            assert answer == engines_answer(text, cell), repr(cell)


untidy = pytest.mark.parametrize("kind", UNTIDY)
pytestmark = pytest.mark.filterwarnings("ignore::induce.InduceWarning")


@untidy
def test_python_reads_a_cell_as_predict_does_or_raises(kind):
    def answers(kb, cells):
        predict = python_module(kb)["predict"]
        for cell in cells:
            try:
                yield predict({" X": cell})
            except ValueError as refusal:
                assert "'x'" in str(refusal)
                yield None

    assert_read_or_refused(kind, answers)


@untidy
def test_sql_reads_a_cell_as_predict_does_or_gives_null(database, kind):
    assert_read_or_refused(kind, lambda kb, cells: database.predict(kb, {"x": "TEXT"}, [(cell,) for cell in cells]))


@untidy
def test_clips_reads_a_cell_as_predict_does_or_concludes_nothing(kind, tmp_path):
    def answers(kb, cells):
        cells = [cell.replace("kg", "") if cell in UNTIDY["a unit"][1] else cell for cell in cells]
        return [row["predicted"] for row in run_clips(kb, [{"x": cell} for cell in cells], tmp_path / "rules.clp")]

    assert_read_or_refused(kind, answers)


def learned_from(name):
    path = Path(__file__).parent / "faults" / name
    rules, table = build(path), pl.read_csv(path, infer_schema=False)
    return rules.kb, table, rules.predict(path)["predicted"].to_list()


def test_exports_agree_with_predict_on_the_table_that_they_were_learned_from(database):
    kb, table, expected = learned_from("link.csv")
    assert list(map(python_module(kb)["predict"], table.iter_rows(named=True))) == expected
    assert database.predict(kb, dict.fromkeys(table.columns, "TEXT"), table.rows()) == expected


def test_money_is_read_by_python_and_is_null_in_sql(database):
    kb, table, expected = learned_from("money.csv")
    assert list(map(python_module(kb)["predict"], table.iter_rows(named=True))) == expected
    assert set(database.predict(kb, dict.fromkeys(table.columns, "TEXT"), table.rows())) == {None}


def test_a_date_is_never_taken_from_a_number(database):
    kb = parse_kb("Let stay = departed - arrived\n.\n")
    rows = [("2024-03-01", "2024-02-28"), ("7", "3"), ("2024-03-01", "3")]
    assert database.predict(kb, {"departed": "TEXT", "arrived": "TEXT"}, rows) == [2, 4, None]
    predict = python_module(kb)["predict"]
    assert predict({"departed": date(2024, 3, 1), "arrived": "2024-02-28"}) == 2
    with pytest.raises(ValueError, match="is a date and 'arrived' a number"):
        predict({"departed": "2024-03-01", "arrived": 3})


@pytest.mark.parametrize("cells", [("a", "b"), ("1", "9.5")])
def test_sql_tells_a_blank_from_a_star_as_predict_does(database, cells):
    table = pl.DataFrame({"x": [cells[0], *cells, "missing"] * 30, "c": ["p", "p", "q", "r"] * 30})
    rules = build(table, reading=ReadOptions(missing=("missing",)))
    tried = [*cells, *BLANKS, "missing", "*", " * ", "other", None]
    expected = rules.predict(pl.DataFrame({"x": tried}))["predicted"].to_list()
    assert database.predict(rules.kb, {"x": "TEXT"}, [(cell,) for cell in tried]) == expected
    assert expected[tried.index("missing")] == "r" != expected[tried.index("*")]


def test_sql_reads_typed_columns_as_predict_does(database):
    flags = [(True,), (False,), (None,)]
    for yes, no in ("yes", "no"), ("1", "0"), *[("t", "f")] * (database.dialect != "sqlite"):
        assert database.predict(parse_kb(naming(yes, no)), {"x": "BOOLEAN"}, flags) == [
            f"is {yes}",
            f"is {no}",
            "blank",
        ]
    assert database.predict(parse_kb(splitting(1)), {"x": "BOOLEAN"}, flags) == ["over", "under 1", "blank"]
    assert database.predict(parse_kb(splitting(0.7)), {"x": "REAL"}, [(0.7,), (0.6,)]) == ["over", "under 0.7"]
    assert database.predict(CODES, {"code": "DOUBLE PRECISION"}, [(2.0,), (2.5,)]) == ["two", "other"]


SETTINGS = {
    "sqlite": [],
    "duckdb": [("SET TimeZone = 'America/New_York'", "RESET TimeZone")],
    "postgresql": [
        ("SET TimeZone = 'America/New_York'", "RESET TimeZone"),
        ("SET DateStyle = 'SQL, DMY'", "RESET DateStyle"),
    ],
    "spark": [("SET TIME ZONE 'America/New_York'", "SET TIME ZONE 'UTC'")],
}


@pytest.mark.parametrize(
    ("stored", "cells"),
    [
        ("TIMESTAMPTZ", [datetime(2024, 2, 29, 23, 59, 59, 999_999, UTC), datetime(2024, 3, 1, tzinfo=UTC)]),
        ("TIMESTAMP", [datetime(2024, 2, 29, 23, 59, 59), datetime(2024, 3, 1)]),
        ("DATE", [date(2024, 2, 29), date(2024, 3, 1)]),
        ("TEXT", ["2024-02-29 23:59", "2024-02-29T19:00:00-05:00"]),
    ],
)
def test_sql_dates_do_not_depend_on_the_connection(database, stored, cells):
    query = exported(parse_kb(splitting("2024-03-01")), "sql", options=ExportOptions(dialect=database.dialect))
    database.load({"id": "INTEGER", "x": stored}, list(enumerate(cells)))
    try:
        for setting, _ in SETTINGS[database.dialect]:
            database.run(setting)
        found = database.query(f"SELECT predicted FROM ({query}) AS scored ORDER BY id")[1]
    finally:
        for _, reset in SETTINGS[database.dialect]:
            database.run(reset)
    assert found == [("under 2024-03-01",), ("over",)]

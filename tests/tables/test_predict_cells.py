"""Matching a sheet to a knowledge base, and writing its cells out again."""

import csv
import io
import sqlite3
from contextlib import closing

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from induce.tables.formulas import guarded, unguarded

RULES = "1\nIf code is 007\nthen c is y\n.\n2\nIf code is 2\nthen c is n\n.\n3\nIf code is =x\nthen c is z\n.\n"


@pytest.fixture
def predict(induce, file):
    return lambda content, rules=RULES, **named: induce("predict", file("t.kb", rules), file("t.csv", content), **named)


def predicted(run):
    return [row["predicted"] for row in csv.DictReader(io.StringIO(run.stdout))]


def test_cells_are_read_by_the_types_of_the_rules(predict):
    run = predict("code\n007\n8\n2\n2.0\n")
    assert predicted(run) == ["y", "", "n", "n"]
    assert '"8" (line 3)' in run.stderr
    assert predicted(predict("x\n007\n012\n", "1\nIf x < 10\nthen c is y\n.\n2\nOtherwise c is n\n.\n")) == ["y", "n"]


def test_only_a_single_match_is_forgiven(predict):
    assert 'no column called "code"' in predict("Code,CODE\n2,2\n", status=2).stderr
    assert "no column called" in predict("AB\np\n", "1\nIf ab is p\nand Ab is p\nthen c is y\n.\n", status=2).stderr
    assert predicted(predict("g\nAa\naA\n", "1\nIf g is AA\nthen c is y\n.\n2\nIf g is Aa\nthen c is n\n.\n")) == [
        "n",
        "",
    ]


@pytest.mark.parametrize("last", ["plain", '"two\nlines"'])
def test_cells_come_out_as_they_went_in(last, predict):
    rows = [",code, note", "1.50,007,", " p ,2,1e3", '"1,5",2,03/04/2024', "-5,2,+", "?,2,-$1.50", f"NA,2,{last}"]
    output = predict("\n".join(rows) + "\n").stdout
    ends = ["predicted,confidence,rule", "y,1.0,1", *["n,1.0,2"] * 5]
    assert output == "".join(f"{row},{end}\n" for row, end in zip(rows, ends, strict=True))


def test_formulas_are_disarmed_and_read_back(predict):
    first = predict("code,@note\n=x,-1+2\n")
    assert first.stdout.splitlines() == ["code,'@note,predicted,confidence,rule", "'=x,'-1+2,z,1.0,3"]
    assert predict(first.stdout).stdout.splitlines()[1] == "'=x,'-1+2,z,1.0,3,z,1.0,3"


@pytest.mark.parametrize("cell", ["-", "+", "-5", "+1e-3", "-1,234.50", "-5 %", "-$3", "-5 EUR", "-1\xa0200,5\xa0€"])
def test_numbers_and_lone_signs_get_no_apostrophe(cell):
    assert guarded(pl.DataFrame({"a": [cell]})).item() == cell
    assert unguarded("'" + cell) == "'" + cell


@given(st.text("=+-@ \t\r\n1.e$x", max_size=6))
def test_the_reader_undoes_the_writer(cell):
    assert unguarded(guarded(pl.DataFrame({"a": [cell]})).item()) == cell


def test_what_meant_not_known_in_learning_still_does(induce, file):
    rows = [
        f"{9999 if row % 20 == 0 else -5 if row % 31 == 0 else 20 + row % 60},{'lo' if row % 60 < 30 else 'hi'}"
        for row in range(300)
    ]
    file("t.kb", induce("build", file("t.csv", "\n".join(["age,risk", *rows])), "--missing=-5").stdout)
    run = induce("predict", "t.kb", file("new.csv", "age,id\n9999,a\n-5,b\n30,c\n"))
    assert [line.rpartition(",")[2] for line in run.stdout.splitlines()] == ["rule", "", "", "1"]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE cases AS SELECT 9999 AS age UNION ALL SELECT -5 UNION ALL SELECT 30")
        scored = database.execute(induce("export", "t.kb", "--to", "sql").stdout).fetchall()
    assert [is_guess for _, is_guess, _ in scored] == [True, True, False]
    assert [value for _, _, value in scored] == [row["predicted"] for row in csv.DictReader(run.stdout.splitlines())]


def test_yes_and_no_answer_a_threshold_between_0_and_1(induce, file):
    file("t.kb", "If m >= 0.5\nthen x is on\n.\nIf m < 0.5\nthen x is off\n.\n")
    run = induce("predict", "t.kb", file("t.csv", "m,id\nyes,a\nFALSE,b\n0.7,c\nperhaps,d\n"))
    assert [line.split(",")[2] for line in run.stdout.splitlines()[1:4]] == ["on", "off", "on"]
    assert '1 cell of "m" ("perhaps"' in run.stderr


def test_a_format_that_is_not_written_is_refused(induce, file):
    file("t.kb", "If m > 1\nthen x is on\n.\n")
    assert ".json is not written" in induce("predict", "t.kb", file("t.csv", "m\n2\n"), "-o", "o.json", status=2).stderr


def test_a_run_of_years_is_no_row_number(read):
    table = read("year,kind,c\n" + "".join(f"{1950 + row},{'ab'[row % 2]},{'xy'[row > 30]}\n" for row in range(70)))
    assert table.attributes[0].set_aside is None

"""Which rows are cases and which columns describe them, when learning and when scoring."""

import csv
import io
import random

import pytest

from induce.notices import ColumnsUnused, Layout
from induce.tables.reading import read_sheet, read_table

pytestmark = pytest.mark.usefixtures("faults")
ROWS = "".join(f"n{row},{'ab'[row // 4]},{100 + row * row},{'yn'[row % 2]}\n" for row in range(8))


def without_lines(text, *lines):
    return "".join(line for number, line in enumerate(text.splitlines(keepends=True), 1) if number not in lines)


@pytest.mark.parametrize(
    ("name", "lines", "options"),
    [("qualtrics-header.csv", (2, 3), {}), ("orange-tab.tab", (2, 3), {"class_name": "size"}), ("units.csv", (2,), {})],
)
def test_rows_under_the_header_are_not_cases(name, lines, options, faults, read, cells):
    table, clean = read_table(name), read(without_lines(faults(name), *lines), **options)
    assert cells(table) == cells(clean) and table.classes.name == clean.classes.name
    assert isinstance(table.notices[0], Layout)
    assert len(read_sheet(name, to_score=True)) == len(clean)


def test_a_subheading_names_a_column_that_has_no_name(faults, read, cells):
    clean = without_lines(faults("surveymonkey-header.csv"), 2).replace("drink?,,", "drink?,Coffee,")
    assert cells(read_table("surveymonkey-header.csv")) == cells(read(clean))


def test_lines_drawn_across_the_table_are_not_scored(file):
    assert len(read_sheet(file("t.csv", "```\na,c\n---,---\np,y\nq,n\n```\n"), to_score=True)) == 2


@pytest.mark.parametrize(
    "rows", ["Pa,1/s,\n", "int64,float64,object\n", "Age,Height,\nyr,cm,\n", "Age,Height,Result\n"]
)
def test_other_rows_about_the_columns(rows, file):
    body = "".join(f"{row},{150 + row},{'yn'[row % 2]}\n" for row in range(30))
    assert len(read_sheet(file("t.csv", f"a,b,c\n{rows}{body}"), to_score=True)) == 30


def test_one_column_is_nothing_to_learn_from(refusal):
    assert "only one column" in refusal("a:b:c\n1:2:y\n3:4:n\n")


def test_questions_over_columns_of_words(read):
    assert len(read("Q1,Q2\nHow do you travel?,Would you renew?\n" + "bus,no\ncar,yes\n" * 5)) == 10


@pytest.mark.parametrize("first", ["about 30,bus,no", ",tram,", "unknown,tram,maybe", "m,bus,"])
def test_an_odd_first_case_is_scored(first, file):
    content = f"age,by,c\n{first}\n" + "".join(f"{row},{'bus' if row % 3 else 'car'},no\n" for row in range(30))
    assert len(read_sheet(file("t.csv", content), to_score=True)) == 31


def test_the_number_of_header_rows_can_be_given(faults, read, refusal, cells):
    assert len(read(faults("units.csv"), header_rows=1)) == 21
    assert cells(read("Report\n\na,c\nthis,that\np,y\nq,n\n", header_rows=2)) == {"a": ["p", "q"], "c": ["y", "n"]}
    assert "--header-rows 0" in refusal(faults("no-header.data"))
    assert cells(read("2.1,u\n3.0,v\n", header_rows=0)) == {"column 1": [2.1, 3], "column 2": ["u", "v"]}


def test_totals_are_not_clustered(induce, faults, file):
    clean = file("clean.csv", without_lines(faults("subtot.csv"), 22, 23))
    assert induce("cluster", "kmeans", "subtot.csv").stdout == induce("cluster", "kmeans", clean).stdout


@pytest.mark.parametrize(
    "content",
    [
        ROWS + "Total,,940,\n",
        ROWS + ",Grand total:,940,\n\nMean,,117.5,\nMax,,149,\n",
        "TOTAL,,940,\n" + ROWS,
        ROWS.replace("n4", "a Total,,414,\nn4") + "b Total,,526,\n",
    ],
)
def test_totals_anywhere_are_not_learned_from(content, read, cells):
    header = "name,group,spend,c\n"
    table = read(header + content)
    assert cells(table) == cells(read(header + ROWS)) and any("of totals" in notice for notice in table.notices)


@pytest.mark.parametrize("last", ["Total,35,1", "Average,12,0", "Total Energies,35,1"])
def test_a_label_alone_makes_no_total(last, read):
    assert len(read(f"company,usage,c\nNorth,70,1\nSouth,20,0\nEast,50,1\n{last}\n")) == 4


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("called-total.csv", ["upgrade", "keep", "upgrade"]),
        ("short-rows.csv", ["upgrade", "keep", "keep", "keep"]),
        ("one-column.csv", ["upgrade", "keep", "keep", "upgrade"]),
    ],
)
def test_scoring_keeps_every_case(name, expected, scored):
    assert scored("pct.csv", name) == expected


def test_a_short_row_whose_cells_have_slipped_is_refused(induce, file):
    rules = file("t.kb", "If usage > 60\nthen c is y\n.\n")
    run = induce("predict", rules, file("t.csv", "name,usage,age\nAnn,70,30\n65,41\nBo,20,50\n"), status=2)
    assert "line 3: this row has 2 cells" in run.stderr


def test_fuzzy_control_keeps_every_row(induce, file):
    run = induce("fuzzy", "examples/thermostat.fcl", file("t.csv", "room,error,rate\na,1,0\nb,2,0\nTotal,3,0\n"))
    assert [row["room"] for row in csv.DictReader(io.StringIO(run.stdout))] == ["a", "b", "Total"]


@pytest.mark.parametrize("name", ["pandas-index-filtered.csv", "sorted.csv"])
def test_row_numbers_are_not_learned_from(name, faults, induce, file):
    clean = file("clean.csv", "".join(line.partition(",")[2] + "\n" for line in faults(name).splitlines()))
    assert induce("build", name).stdout == induce("build", clean).stdout
    assert isinstance(read_table(name).notices[0], ColumnsUnused)


_DRAWN = random.Random(0).sample(range(20, 400), 60)


@pytest.mark.parametrize(
    ("name", "values", "aside"),
    [
        ("air quality index", _DRAWN, False),
        ("octane number", _DRAWN, False),
        ("order number", [50_000 + value for value in _DRAWN], True),
        ("customer id", _DRAWN, True),
        ("", _DRAWN, True),
        ("income", sorted(value * 211 + value % 7 for value in _DRAWN), False),
        ("dose", range(0, 600, 5), False),
    ],
)
def test_a_name_is_not_proof(name, values, aside, read):
    table = read(f"{name},w,c\n" + "".join(f"{value},{'pq'[value % 2]},{'yn'[value > 200]}\n" for value in values))
    assert bool(table.attributes[0].set_aside) == aside


def test_an_index_that_predicts_is_used(induce):
    assert "air quality index" in induce("build", "index.csv").stdout


def test_several_ticks_in_a_cell_are_named_for_what_they_are():
    (notice,) = read_table("multi-select.csv").notices
    assert "several choices in a cell" in notice and "a column of its own" in notice


def test_a_missing_column_is_not_blamed_on_an_option(induce, file):
    rules = file("t.kb", "If a is p\nand A is q\nthen c is y\n.\n")
    assert 'no column called "A"' in induce("predict", rules, file("t.csv", "a,b\np,q\n"), status=2).stderr

"""Decision tables as people keep them in spreadsheets."""

import csv

import openpyxl
import pytest

import induce as api
from induce.errors import InduceError
from induce.kb.writer import condition_text

DISH = """season,guests,dish
Fall,<= 8,Spareribs
Winter,<= 8,Roastbeef
Spring,<= 4,Dry Aged Gourmet Steak
Spring,[5..8],Steak
"Fall, Winter, Spring",> 8,Stew
Summer,-,Light Salad and a nice Steak
"""


def write(name, rows, separator=","):
    with open(name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return name


def conditions_in(cell, separator=",", **reading):
    write("t.csv", [["x", "y", "g"], [cell, "-", "a"], ["-", "-", "b"]], separator)
    rule = api.import_rules("t.csv", reading=api.ReadOptions(**reading)).kb.rules_for["g"][0]
    return "; ".join(map(condition_text, rule.conditions))


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("", ""),
        ("\N{EN DASH}", ""),
        ("≤4", "x <= 4"),
        ("]5..8]", "x > 5; x <= 8"),
        ("5..8", "x >= 5; x <= 8"),
        ("[1.5 .. 2.5)", "x >= 1.5; x < 2.5"),
        ("a, b c", "x is one of a, b c"),
        ('"a, b"', 'x is "a, b"'),
        ("1,2,3", "x is one of 1, 2, 3"),
        ("not(a, b)", "x is none of a, b"),
        ("<> a", "x is not a"),
        ("< 5, ?", "x < 5 or ?"),
        ("TRUE", "x is true"),
        ("> 1,000", "x > 1000"),
        ("[1,000..2,500]", "x >= 1000; x <= 2500"),
        (">= 30 kg", "x >= 30 kg"),
        ("< 2024-03-01", "x < 2024-03-01"),
        ("<= 2 * y", "x <= 2 * y"),
    ],
)
def test_cells(folder, cell, expected):
    assert conditions_in(cell) == expected


def test_decimal_commas(folder):
    assert conditions_in("[1,5..2,5]", ";") == conditions_in("[1,5..2,5]", decimal="comma") == "x >= 1.5; x <= 2.5"
    assert conditions_in("> 1.000", ";", decimal="comma") == "x > 1000"
    for cell, separator in ("> 4,5", ","), ("> 1.000", ";"), ("> 1,250", ";"):
        with pytest.raises(InduceError, match=r"line 2: in row 1 .* two ways"):
            conditions_in(cell, separator)


def test_a_workbook_with_a_title_merged_cells_and_a_cover(induce):
    book = openpyxl.Workbook()
    book.active["A1"] = "Kept by the kitchen"
    sheet = book.create_sheet("Rules")
    for row in [[None, "Dishes"], [], *([None, *row] for row in csv.reader(DISH.splitlines()))]:
        sheet.append(row)
    sheet.merge_cells("B6:B7")
    book.save("dish.xlsx")
    with open("dish.csv", "w") as file:
        file.write(DISH)
    assert induce("import", "dish.xlsx").stdout == "(* Dishes *)\n\n" + induce("import", "dish.csv").stdout


def test_the_corner_gives_the_hit_policy_and_the_second_row_the_values(folder):
    rows = [["P", "age", "risk"], ["", "[0..120]", "high, low"], [1, "-", "low"], [2, "> 70", "high"]]
    rules = api.import_rules(write("t.csv", rows))
    assert rules.consult({"age": 80}).outcome.value == "high" and rules.kb.ranges["age"].high == 120
    rows = [["C+", "age", "fee"], [1, "-", 10], [2, "> 70", "age / 10"]]
    assert api.import_rules(write("t.csv", rows)).consult({"age": 80}).outcome.value == 18
    assert "C" in api.import_rules(write("t.csv", [["C", "g"], ["a", "b"]])).kb.attributes


def test_outputs_can_be_chosen(induce):
    write("t.csv", [["rate", "age", "band", "owner"], ["5", "< 30", "a", "Ann"], ["7", ">= 30", "b", "Bo"]])
    assert (
        "then rate = 5\nand  band is a" in induce("import", "t.csv", "--class", "rate,band", "--ignore", "owner").stdout
    )
    assert 'did you mean "rate"' in induce("import", "t.csv", "--class", "rates", status=2).stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,g\n", "no decision table"),
        ("x,g\na, b,c\nd,e\n", "line 2: .* under no heading"),
        ("x,g\n[5..,a\n", "line 2: .* not a range"),
        ("x,g\n< 5,a\nmany,b\n", 'line 3: .* cannot also be "many"'),
        ("hit policy: last,x,g\n1,a,b\n", 'no hit policy called "last"'),
        ("x,g\na,b\n\nentry,about,text\nInclude,other.kb,\n", "line 5: .* not one entry"),
    ],
)
def test_mistakes_are_placed(file, text, cause):
    with pytest.raises(InduceError, match=cause):
        api.import_rules(file("t.csv", text))


def test_build_sends_a_decision_table_to_import(induce, file):
    file("dish.csv", DISH)
    induce("import", "dish.csv", "-o", "dish.kb")
    assert api.load("dish.kb").consult({"season": "Spring", "guests": 12}).outcome.value == "Stew"
    induce("export", "dish.kb", "-o", "dish.xlsx")
    for arguments in ["build", "dish.csv"], ["build", "-"], ["consult", "dish.csv"], ["build", "dish.xlsx"]:
        assert "`induce import`" in induce(*arguments, input=DISH, status=2).stderr
    with pytest.raises(InduceError, match="decision table"):
        api.build("dish.csv")
    induce("build", "dish.csv", "--nominal", "guests")


def test_bands_and_detection_limits_are_still_learned_from(induce, shared):
    induce("build", shared / "ai4r/marketing.csv")
    induce("build", write("bands.csv", [["age", "g"], ["<30", "a"], ["30-50", "b"], [">50", "a"]]))
    rows = [[level, "ab"[at % 2]] for at, level in enumerate(["<0.5", "<0.1", 2, 3, 4, 5, "-"])]
    induce("build", write("lab.csv", [["level", "g"], *rows]))
    induce("build", write("book.csv", [["age", "g"], ["<=30", "a"], ["31..40", "b"], [">40", "a"]]))
    rows = [["<30" if at % 3 else ">=30", at * 1.5 or "-", "ab"[at % 2]] for at in range(30)]
    induce("build", write("survey.csv", [["age", "income", "g"], *rows]))

"""Out to DMN or a sheet, and back."""

import csv
import random
from dataclasses import replace

import openpyxl
import pytest

import induce as api
from induce.verify.diff import diff
from tests.oracle import random_text

FORMS = {"rules.dmn": "dmn", "rules.csv": "table", "rules.xlsx": "table"}


def trip(rules, name):
    rules.export(FORMS[name], name, force=True)
    return api.parse(str(api.import_rules(name)))


def content(kb):
    def plain(rule):
        tests = rule.conditions if rule.evidence else frozenset(rule.conditions)
        return tests, rule.conclusion, rule.evidence, rule.unmeasured

    return {name: list(map(plain, rules)) for name, rules in kb.rules_for.items()}, replace(
        kb, rules=(), collected=set(kb.collected)
    )


@pytest.mark.parametrize("name", FORMS)
def test_random_bases_are_proved_equal(folder, name):
    for seed in range(30):
        rules = api.parse(random_text(random.Random(seed), evidence=seed % 3 == 0, blanks=seed % 2 == 0))
        back = trip(rules, name)
        assert diff(rules.kb, back.kb, unknowns=True) == ([], []), seed
        assert content(back.kb)[1] == content(rules.kb)[1]


@pytest.mark.parametrize("name", FORMS)
def test_the_examples_come_back_whole(folder, name):
    for path in sorted(folder.glob("examples/*.kb")):
        rules = api.load(path)
        back = trip(rules, name)
        assert diff(rules.kb, back.kb, unknowns=True) == ([], []), path.name
        assert content(back.kb)[1] == content(rules.kb)[1], path.name


@pytest.mark.filterwarnings("ignore::induce.InduceWarning")
@pytest.mark.parametrize("method", ["tree", "rules", "points", "sum"])
def test_learned_rules_come_back_with_their_evidence_and_record(folder, method):
    rng = random.Random(1)
    with open("cases.csv", "w") as file:
        print("size (kg),native-country,age,result", file=file)
        for _ in range(400):
            size, country, age = rng.randint(1, 90), rng.choice(["a", "b", "c"]), rng.randint(18, 80)
            score = size / 9 + (country == "a") * age / 8 + abs(age - 50) / 7 + rng.gauss(0, 1)
            print(f"{size} kg,{country},{age},{round(score, 2) if method == 'sum' else int(score > 11)}", file=file)
    rules = api.parse(str(api.build("cases.csv", method=method)))
    assert rules.kb.learned
    for name in FORMS:
        back = trip(rules, name)
        assert content(back.kb) == content(rules.kb), name
        assert sorted(it.number for it in back.kb.rules) == sorted(it.number for it in rules.kb.rules)


ODD = ["-", "?", "*", "", " x ", "a, b", "<30", "[5..8]", "not(a)", "=1+1", "@x", "'q", '5" nail', "TRUE", "007", "1,5"]
ODD += ["null", "a\nb", "(x", ")(", "é\x1b", "<b>&amp;", "then x", "evidence", "hit policy: sum", "x is", "if", "a*)b"]


@pytest.mark.parametrize("name", FORMS)
def test_any_text_stays_itself(folder, name):
    from induce.kb.writer import string_text

    for text in map(string_text, ODD):
        named = text if text != '""' else "x"
        rules = api.parse(
            f"If {named} is one of {text}, z\nand date > 2024-01-01\nthen g is {text}\n.\n"
            f'If {named} is not {text}\nthen g is y\n.\nAdvice g is {text}\n=SUM(A1) <b> & "so",\n  on\n.\n'
        )
        assert content(trip(rules, name).kb) == content(rules.kb), text
        rules = api.parse(f"If a is b\nthen {named} is c\n.\n")
        assert content(trip(rules, name).kb) == content(rules.kb), text


CALENDAR = """
Let days = end - start
.
Let due = start + 30
.
If   start >= 2024-01-01
and  start < 2025-01-01
and  days > 3
and  end <= due - 2
and  opens < 17:00
and  closes - opens is not ?
then late is no
.
Let hours = round((closes - opens) / 60) + ceil(ln(2 ^ -size)) - -size ^ 2
.
Range closes
0:00 to 23:59
.
"""


@pytest.mark.parametrize("name", FORMS)
def test_dates_times_and_functions(folder, name):
    rules = api.parse(CALENDAR)
    back = trip(rules, name)
    assert diff(rules.kb, back.kb) == ([], [])


def test_no_cell_runs_as_a_formula(induce, file):
    file("a.kb", 'If "=a" is "=1+1"\nthen g is "@b"\n.\nLet h = -x + 1\n.\nPrompt x\n=HYPERLINK("x")\n.\n')
    cells = [cell for row in csv.reader(induce("export", "a.kb", "--to", "table").stdout.splitlines()) for cell in row]
    assert "'-x + 1" in cells and not any(cell.startswith(("=", "@", "-x")) for cell in cells)
    induce("export", "a.kb", "-o", "a.xlsx")
    assert {cell.data_type for sheet in openpyxl.load_workbook("a.xlsx") for row in sheet for cell in row} == {"s", "n"}


def test_an_edit_in_a_workbook_comes_back(induce):
    induce("import", "examples/shipping.csv", "-o", "old.kb")
    induce("export", "old.kb", "-o", "rules.xlsx")
    book = openpyxl.load_workbook("rules.xlsx")
    assert [cell.value for cell in book["carrier"][3]] == [2, "home", "(2..30]", "-", "van"]
    book["carrier"]["E3"] = "bike"
    book["carrier"].append([None, "moon", None, True, "rocket"])
    book.save("rules.xlsx")
    induce("import", "rules.xlsx", "-o", "new.kb")
    differences = induce("diff", "old.kb", "new.kb", status=1).stdout
    assert "bike" in differences and "rocket" in differences


def test_a_goal_takes_only_what_it_needs(folder):
    rules = api.parse("If a is b\nthen g is c\nand h is d\n.\nIf x > 1\nthen i is e\n.\nPrompt x\nX?\n.\n")
    for name, target in FORMS.items():
        rules.export(target, name, goal="h")
        kb = api.import_rules(name).kb
        assert (list(kb.attributes), kb.prompts) == (["a", "h"], {})


@pytest.mark.parametrize("limit", ["Range t\n0 to 5, whole", "Values t\n0, 2, 3"])
def test_the_limits_of_a_sum_come_back_though_its_terms_are_not_held_to_them(folder, limit):
    rules = api.parse(f"Add 3 to t\n.\nIf a is p\nthen add -1 to t\n.\n{limit}\n.\n")
    assert "allowedValues" not in rules.export("dmn")
    assert content(trip(rules, "rules.dmn").kb) == content(rules.kb)

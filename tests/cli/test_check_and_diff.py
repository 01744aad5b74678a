import json

import pytest


@pytest.fixture
def profit(induce):
    return induce("build", "examples/profit.ex").stdout


def test_sound_bases_pass_even_with_overlaps(induce, file, profit):
    assert "no faults" in induce("check", file("p.kb", profit), "--cases", "examples/profit.ex").stdout
    findings = json.loads(induce("check", "examples/car-fault.kb", "--json").stdout)["findings"]
    assert {finding["kind"] for finding in findings} == {"overlap"}


def test_a_gap_comes_with_a_case(induce, file):
    kb = file("g.kb", "If x < 5\nthen g is y\n.\nIf x > 5\nthen g is n\n.")
    (gap,) = json.loads(induce("check", kb, "--json", status=1).stdout)["findings"]
    assert (gap["kind"], gap["example"]) == ("gap", {"x": 5})


def test_wrong_cases_and_unused_rules(induce, file, profit):
    cases = file("c.csv", "age,competition,profit\nold,no,down\nnew,no,down\n")
    result = json.loads(induce("check", file("p.kb", profit), "--cases", cases, "--json", status=1).stdout)
    assert result["accuracy"] == 0.5
    found = [(finding["kind"], finding["rules"]) for finding in result["findings"]]
    assert found == [("wrong-case", [4]), ("unused-rule", [2]), ("unused-rule", [3])]
    assert result["findings"][0]["line"] == 3


def test_diff_shows_what_an_edit_broke(induce, file, profit):
    old, new = (
        file("old.kb", profit),
        file("new.kb", profit.replace("old\nthen profit is down", "old\nthen profit is up")),
    )
    assert "the same" in induce("diff", old, old).stdout
    said = induce("diff", old, new, "--cases", "examples/profit.ex", status=1).stdout
    assert "age is old" in said and "Broken: 3 cases (lines 6, 9 and 15)" in said
    assert "Fixed: 3 cases" in induce("diff", new, old, "--cases", "examples/profit.ex", status=1).stdout


def test_advice_that_swallows_a_rule_is_a_fault(induce, file):
    text = "If a is x\nthen c is z\n.\nAdvice c is z\nDo it.\n\nIf a is y\nthen c is w\n.\nOtherwise c is q\n.\n"
    assert "swallowed-rule" in induce("check", file("t.kb", text), status=1).stdout
    induce("check", file("u.kb", text.replace("Do it.\n", "If it smokes\nthen it is hot\n.\n")))


@pytest.mark.parametrize(
    ("condition", "status", "words"),
    [
        ("age is > 30", 0, 'leave out "is"'),
        ("a is x or y", 0, "is one value"),
        ("age > 1,000", 2, "thousands"),
        ("a is not one of x, y", 2, "is none of"),
    ],
)
def test_slips_in_a_condition_are_named(induce, file, condition, status, words):
    text = f"If {condition}\nthen c is z\n.\nOtherwise c is q\n.\n"
    result = induce("check", file("t.kb", text), status=status)
    assert words in result.stdout + result.stderr

"""Numbers outside their own limits, and the kinds of not knowing."""

import json
from dataclasses import replace

import pytest

from induce.engine.consultation import Consultation
from induce.kb.parser import parse_kb
from induce.verify.check import check
from induce.verify.diff import diff
from tests.conformance.bases import LEARNED, written
from tests.verify.small_worlds import as_if_learned, text_of

DOSE, LIMIT = "Let dose = weight * 15", "Range dose | 0 to 1000"
BAD = "If x >= 5 | then bad is yes", "Otherwise bad is no"
OUT_OF_RANGE = {
    "formula": ("dose", [DOSE, LIMIT], "1050 is outside its Range (from 0 to 1000)"),
    "below": ("dose", [DOSE, LIMIT, "Range weight | at most 50"], "is outside its Range"),
    "plain": ("dose", ["If weight > 0 | then dose is 1500", "Otherwise dose is 5", LIMIT], "1500 is outside"),
    "not whole": ("dose", ["Otherwise dose is 1.5", "Range dose | 0 to 9, whole"], "whole"),
    "sum": ("dose", ["If a is p | then add 600 to dose", "If b is p | then add 500 to dose", LIMIT], "1100 is"),
    "listed": ("dose", [DOSE, "Values dose | 15, 30", "Range weight | 1 to 3, whole"], "45 is not among its Values"),
    "sub-goal": ("dose", [DOSE, LIMIT, "If dose > 500 or ? | then g is ask", "Otherwise g is give"], "1050"),
    "if unknown": ("dose", ["If a is ? | then dose is 1500", "Otherwise dose is 5", LIMIT], "a is ?"),
    "date": ("due", ["Let due = 2024-01-01 + n", "Range due | at most 2024-12-31"], "is outside its Range"),
    "risk": ("bad", [*BAD, "Risk bad is yes = 10 * x"], "is not from 0 to 1"),
    "negative risk": ("bad", [*BAD, "Risk bad is yes = min(x, 1)"], "its risk of -"),
    "risk below": ("bad", [*BAD, "Risk bad is yes = 10 * x", "If bad is yes or ? | then g is stop"], "0 to 1"),
}


def out_of_range(kb):
    return [finding for finding in check(kb) if finding.kind == "out-of-range"]


@pytest.mark.parametrize("kind", OUT_OF_RANGE)
def test_it_is_a_fault_with_a_case_and_a_reason(kind):
    name, entries, reason = OUT_OF_RANGE[kind]
    kb = written(*entries)
    (finding,) = out_of_range(kb)
    assert finding.is_fault and reason in finding.message
    assert Consultation(kb, name, finding.example).outcome.value is None


@pytest.mark.parametrize(
    "entries",
    [
        [DOSE, LIMIT, "Range weight | 1 to 60"],
        [DOSE, LIMIT, "Clip dose | 0 to 1000"],
        ["Let dose = min(max(weight, 0) * 15, 1000)", LIMIT],
        ["If w > 9 | then dose = 1000", "If w < 0 | then dose = 0", "Otherwise dose = 100 * w", LIMIT],
        [*BAD, "Risk bad is yes = 1 / (1 + exp(2 - x))"],
        [*BAD, "Risk bad is yes = x / 10", "Range x | 0 to 10"],
    ],
)
def test_a_number_that_keeps_to_its_limits_is_no_fault(entries):
    assert not [finding for finding in check(written(*entries)) if finding.is_fault]


def test_each_rule_is_named_once_and_not_again_as_a_gap():
    kb = written("If a is p | then dose is 1500", "If a is q | then dose is 7", "Otherwise dose is 2000", LIMIT)
    findings = sorted((finding.kind, finding.rules) for finding in check(kb))
    assert findings == [("out-of-range", (1,)), ("out-of-range", (3,))]


@pytest.mark.parametrize("name", LEARNED)
def test_learned_rules_have_no_fault(name):
    assert not [finding for finding in check(LEARNED[name]()) if finding.is_fault]


def test_a_learned_mark_differs_from_a_written_one_only_for_dont_know():
    entries = ["If x is ?\nthen g is rare", "Otherwise g is usual"]
    by_hand, learned = parse_kb(text_of(entries)), parse_kb(text_of(as_if_learned(entries)))
    (difference,) = diff(by_hand, learned).differences
    assert (difference.example, difference.old.value, difference.new.value) == ({"x": None}, "rare", None)
    changed = parse_kb(text_of(as_if_learned([entries[0].replace("rare", "odd"), entries[1]])))
    assert [difference.example for difference in diff(learned, changed).differences] == [{"x": ""}]


def test_a_range_that_settles_a_formula_is_a_difference():
    rules = "If y > x + 1 | then g is over", "Otherwise g is under", "Range x | 0 to 4", "Range y | 0 to 9, whole"
    # Taking x from itself changes no number, but it widens the range that the engine finds.
    widened = written(rules[0].replace("x + 1", "x + x - x + 1"), *rules[1:])
    assert diff(written(*rules), widened) == ([], [])
    assert diff(written(*rules), widened, unknowns=True).differences[0].example["x"] is None


def test_another_word_beside_yes_and_no_is_no_case_of_its_own():
    negated = written("If a is not yes | then g is stop", "Otherwise g is go")
    assert diff(negated, written("If a is no | then g is stop", "Otherwise g is go"), unknowns=True) == ([], [])


def test_a_conclusion_outside_its_range_differs_from_one_inside():
    rules = ["If a is p | then dose is 1500", "Otherwise dose is 5"]
    (difference,) = diff(written(*rules, LIMIT), written(*rules, "Range dose | 0 to 2000")).differences
    assert (difference.old.value, difference.new.value) == (None, "1500")


def test_an_empty_collection_differs_from_no_conclusion():
    listed = written("If a > 1 | then g is p")
    (difference,) = diff(listed, replace(listed, collected=("g",))).differences
    assert (difference.old.value, difference.new.value) == (None, ())


def test_an_open_collection_is_not_right_for_a_blank_cell(induce, file):
    file("a.kb", "Collect alert\n.\nIf k > 6\nthen alert is high\n.\n")
    file("a.csv", "id,k,alert\na,7,high\nb,4,\nc,,\n")
    result = json.loads(induce("check", "a.kb", "--cases", "a.csv", "--json", status=1).stdout)
    assert [(finding["kind"], finding["line"]) for finding in result["findings"]] == [("wrong-case", 4)]

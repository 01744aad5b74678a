"""Each kind of finding, on a base written to show it."""

import itertools
from dataclasses import replace

import pytest

from induce.kb.parser import parse_kb
from induce.verify.check import check
from induce.verify.firing import case_where_both_hold


def of_kind(findings, kind):
    return [finding for finding in findings if finding.kind == kind]


def test_rules_that_only_together_hide_another():
    kb = parse_kb(
        "If b is u\nthen g is n\n.\nIf x < 5\nthen g is y\n.\nIf x >= 5\nthen g is y\n.\nIf a is p\nthen g is n\n."
    )
    assert [finding.rules for finding in of_kind(check(kb), "unreachable")] == [(4, 2, 3)]


def test_a_circle_is_named():
    kb = parse_kb("If b is y\nthen a is y\n.\nIf a is y\nthen b is y\n.")
    assert [finding.rules for finding in of_kind(check(kb), "cycle")] == [(1, 2)]


@pytest.mark.parametrize(
    "listed", ["Values colour\nyellow, blue\n.", "If colour is yellow\nand b is v\nthen g is y\n."]
)
def test_a_misspelt_value(listed):
    kb = parse_kb(f"If colour is yelow\nthen g is n\n.\nIf colour is yellow\nand b is u\nthen g is y\n.\n{listed}")
    (finding,) = of_kind(check(kb), "unknown-value")
    assert finding.rules == (1,) and 'did you mean "yellow"' in finding.message


def test_a_tangled_base_does_not_pass_by_default():
    """That 9 pigeons fit in no 8 holes takes any such search exponential time to prove."""
    pairs = itertools.combinations(range(9), 2)
    rules = [f"If p{i} is h{hole}\nand p{j} is h{hole}\nthen g is y\n.\n" for i, j in pairs for hole in range(8)]
    (finding,) = of_kind(check(parse_kb("".join(rules)), effort=0.01), "unfinished")
    assert finding.is_fault and "gaps" in finding.message


def base(*entries):
    return parse_kb("".join(entry.replace("; ", "\n") + "\n.\n" for entry in entries))


def kinds(kb):
    return [finding.kind for finding in check(kb)]


BMI = "Let bmi = weight / (height * height)", "If bmi >= 30; then c is obese"


def test_a_division_by_zero_is_shown_with_its_case_unless_a_range_rules_it_out():
    (finding,) = check(base(*BMI, "Otherwise c is ok"))
    assert (finding.kind, finding.is_fault, finding.example["height"]) == ("no-value", False, 0)
    assert "divides by zero" in finding.message
    assert kinds(base(*BMI, "Otherwise c is ok", "Range height; 0.5 to 2.5")) == []


def test_a_gap_beside_a_guarded_division_is_a_gap():
    assert kinds(base("If b > 0; then c = a / b", "Range b; at least 0")) == ["gap"]


def test_whole_numbers_leave_no_gap_between_them():
    rules = "If n <= 4; then c is a", "If n >= 5; and n <= 20; then c is b"
    assert kinds(base(*rules, "Range n; 1 to 20, whole")) == []
    assert [it.example for it in check(base(*rules, "Range n; 1 to 20"))] == [{"n": 4.5}]


@pytest.mark.parametrize(
    ("entries", "example"),
    [
        (["If t < 17:00; then c is a", "If t > 17:00; then c is b"], {"t": "17:00"}),
        (["If d < 2024-03-31; then c is a", "If d >= 2024-04-01; then c is b"], {"d": "2024-03-31"}),
        (["Let n = d - 2024-01-01", "If n < 31; then c is a", "If n > 31; then c is b"], {"d": "2024-02-01"}),
        (["Let n = 3 * x", "If n < 250; then c is a", "If n > 350; then c is b"], {"x": 90}),
        (["Let n = exp(x)", "If n < 7; then c is a", "If n > 8; then c is b"], {"x": 2}),
    ],
)
def test_examples_are_round(entries, example):
    assert [it.example for it in check(base(*entries))] == [example]


def test_what_is_out_of_reach_is_not_claimed():
    kb = base("Let e = exp(x)", "If e >= 1 + x; then c is yes")
    assert kinds(kb) == ["unfinished"]


@pytest.mark.parametrize("formulas", [["Let y = 9^9^9^9"], [f"Let y{'y' * n} = y{'y' * n}y ^ 2" for n in range(16)]])
def test_huge_numbers_are_not_worked_out(formulas):
    assert "gap" not in kinds(base(*formulas, "If y > 5; then c is a", "Otherwise c is b"))


@pytest.mark.parametrize(
    ("rule", "meant"),
    [
        ("If weight / (height * height) >= 30; then c is a", "Let result = weight / (height * height)"),
        ("If a > 1; and b > 1; and a-b > 3; then c is a", "Let result = a - b"),
        ("If guests is [5..8]; then c is a", '"guests >= 5" and, on the next line, "and guests <= 8"'),
        ("If guests is (5..8]; then c is a", '"guests > 5"'),
        ("If age is between 5 and 9; then c is a", "age <= 9"),
        ("If n > 1; then c is 2 * n", '"c = 2 * n"'),
    ],
)
def test_a_formula_or_range_that_is_only_text(rule, meant):
    (finding,) = of_kind(check(base(rule)), "taken-as-text")
    assert finding.is_fault and meant in finding.message


@pytest.mark.parametrize(
    "rule",
    [
        "If km/h > 3; and native-country is x; and weight (kg) > 3; and capital-gain > 0; then c is urgent - call back",
        "If age is one of [30-50), [50-80]; and size is 10-14; then c is n/a",
        "If length * width > 3; then c is 5..8 [3 of 4]",
        "If a / b > 3; then c is a\n.\nPrompt a / b; What is the ratio?",
    ],
)
def test_names_and_bands_from_tables_are_left_alone(rule):
    assert "taken-as-text" not in kinds(base(rule))


def test_evidence_that_no_longer_fits():
    kb = base("If a is x; then c is y [3 of 4]", "Otherwise c is n [5 of 6]")
    (finding,) = check(replace(kb, rules=(kb.rules[0]._replace(unmeasured=True), kb.rules[1])))
    assert finding.rules == (1,) and "induce relearn --recount" in finding.message


@pytest.mark.parametrize("rule", ["If a is y; then c is w", "If a is y; then add 1 to t", "Let t = 2"])
def test_a_swallowed_rule_is_found_though_other_advice_has_the_same_value(rule):
    rules = "If a is x; and t > 1; then c is z; and d is z", "Add 2 to t"
    assert "swallowed-rule" in kinds(base(*rules, f"Advice c is z; Do it.; {rule}", "Advice d is z; Rest."))


def test_a_case_in_which_two_rules_both_hold():
    kb = base("If x > 5; then c is a", "If x < y; and y < 7; then c is a", "If x <= 5; then c is b")
    case = case_where_both_hold(kb, kb.rules[0], kb.rules[1])
    assert 5 < case["x"] < case["y"] < 7
    assert case_where_both_hold(kb, kb.rules[0], kb.rules[2]) is None


def test_a_long_chain_is_proved():
    links = (f"If s{n + 1} is yes; and q{n} is yes; then s{n} is yes\n.\nOtherwise s{n} is no" for n in range(100))
    assert kinds(base(*links)) == []

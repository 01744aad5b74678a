"""Each kind of finding, on a base written to show it."""

import itertools

import pytest

from induce.kb.parser import parse_kb
from induce.verify.check import check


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

"""`check` and `diff` against brute-force enumeration."""

import itertools
import random

import pytest

from induce.kb.parser import parse_kb
from induce.verify.check import check
from induce.verify.diff import diff
from tests.random_bases import cases, conclude, holds, random_base, random_text


def asks_whether_unknown(*bases):
    return lambda name: any(it.attribute == name and it.mentions_unknown for kb in bases for it in kb.conditions())


def of_kind(findings, kind):
    return [finding for finding in findings if finding.kind == kind]


@pytest.mark.parametrize("seed", range(200))
def test_check_equals_enumeration(seed):
    kb = random_base(random.Random(seed))
    findings, every = check(kb), cases(kb, unknown=asks_whether_unknown(kb))
    impossible, unreachable, overlaps = set(), set(), set()
    for rules in kb.rules_for.values():
        true = {rule: {at for at, case in enumerate(every) if holds(kb, rule, case)} for rule in rules}
        for position, rule in enumerate(rules):
            if not true[rule]:
                impossible.add(rule.number)
            elif true[rule] <= set().union(*(true[it] for it in rules[:position])):
                unreachable.add(rule.number)
            elif rule.conditions:
                earlier = (it for it in rules[:position] if it.value != rule.value and true[it] & true[rule])
                overlaps |= {(rule.number, it.number) for it in earlier}
    assert {finding.rules[0] for finding in of_kind(findings, "impossible")} == impossible
    assert {finding.rules[0] for finding in of_kind(findings, "unreachable")} == unreachable
    assert {finding.rules for finding in of_kind(findings, "overlap")} == overlaps
    for finding in of_kind(findings, "overlap"):
        assert all(holds(kb, kb.rules[number - 1], finding.example) for number in finding.rules)
    for gap in of_kind(findings, "gap"):
        assert conclude(kb, "g", gap.example)[0] is None


@pytest.mark.parametrize("seed", range(150))
def test_gaps_equal_enumeration(seed):
    text = random_text(random.Random(seed)).replace("Values a\np, q, r\n.\n", "").replace("Prompt s\nWhich?\n.\n", "")
    kb = parse_kb(text + "Values a\np, q, r\n.\n")
    has_gap = any(conclude(kb, "g", case)[0] is None for case in cases(kb, unknown=lambda name: False))
    assert bool(of_kind(check(kb), "gap")) == has_gap


@pytest.mark.parametrize("seed", range(200))
@pytest.mark.parametrize("unknowns", [False, True])
def test_diff_equals_enumeration(seed, unknowns):
    rng = random.Random(seed)
    entries = random_text(rng).split("\n.\n")[:-1]
    changed = entries.copy()
    at = rng.randrange(len(entries) - 2)
    if seed % 2:
        changed[at : at + 2] = changed[at + 1], changed[at]
    else:
        changed[at] = changed[at].replace("<=", "<").replace("p, q, r", "p, q").replace("is not u", "is v")
    old, new = (parse_kb("\n.\n".join([*parts, ""])) for parts in (entries, changed))
    every = cases(old, new, unknown=(lambda name: True) if unknowns else asks_whether_unknown(old, new))
    comparison = diff(old, new, unknowns=unknowns)
    assert bool(comparison.differences) == any(conclude(old, "g", it)[0] != conclude(new, "g", it)[0] for it in every)
    for _, example, was, now in comparison.differences:
        assert was.value == conclude(old, "g", example)[0] != conclude(new, "g", example)[0] == now.value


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

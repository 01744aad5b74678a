"""`check` and `diff` against running the engine on every case there is."""

import os
import random
from dataclasses import replace

import numpy as np
import pytest

from induce.engine.reference.conditions import TRUE
from induce.kb.model import Op
from induce.kb.parser import parse_kb
from induce.kb.record import learned_from_blanks
from induce.verify.check import check
from induce.verify.diff import diff
from tests.verify.small_worlds import answers, as_if_learned, every_case, random_entries, scored, text_of

SEEDS = range(int(os.environ.get("PROOF_SEEDS", 60)))
EDITS = [
    ("<=", "<"),
    ("> ", ">= "),
    ("p, q, r", "p, q"),
    ("is not u", "is v"),
    (" or ?", ""),
    ("+ 1", "+ 2"),
    ("[9 of", "[8 of"),
]


def names_with_a_mark(rules):
    return {test.attribute for rule in rules for test in rule.conditions if test.mentions_unknown}


def cases_tried(*bases, unknowns=False):
    """Unknown where a hand-written rule tests for that, and blank where a learned one does."""
    by_hand = names_with_a_mark(rule for kb in bases for rule in set(kb.rules) - learned_from_blanks(kb))
    learned = names_with_a_mark(rule for kb in bases for rule in learned_from_blanks(kb))
    if len(bases) > 1:
        learned |= names_with_a_mark(rule for kb in bases for rule in kb.rules if rule.evidence)
    return every_case(
        bases, lambda name: unknowns or name in by_hand, may_be_blank=lambda name: unknowns or name in learned
    )


def of_kind(findings, *kinds):
    return [finding for finding in findings if finding.kind in kinds]


def random_base(seed):
    rules, declarations = random_entries(random.Random(seed))
    entries = rules + declarations
    return parse_kb(text_of(as_if_learned(entries) if seed % 3 == 0 else entries))


def holding(kb, attribute, cases):
    run = scored(kb, attribute, cases).run
    return {it: set(np.flatnonzero(run.truths(it) == TRUE)) for it in kb.rules_for[attribute]}


@pytest.mark.parametrize("seed", SEEDS)
def test_dead_rules_and_overlaps(seed):
    kb = random_base(seed)
    findings, cases = check(kb), cases_tried(kb)
    impossible, unreachable, overlaps = set(), set(), set()
    for name, rules in kb.rules_for.items():
        true = holding(kb, name, cases)
        for position, rule in enumerate(rules):
            earlier = [] if kb.is_summed(name) or name in kb.collected else rules[:position]
            if not true[rule]:
                impossible.add(rule.number)
            elif true[rule] <= set().union(*(true[it] for it in earlier)):
                unreachable.add(rule.number)
            elif rule.conditions:
                others = (it for it in earlier if it.value != rule.value and true[it] & true[rule])
                overlaps |= {(rule.number, it.number) for it in others}
    found = [{it.rules[0] for it in of_kind(findings, kind)} for kind in ("impossible", "unreachable")]
    met = {it.rules for it in of_kind(findings, "overlap")}
    assert not of_kind(findings, "unfinished")
    assert (found, met) == ([impossible, unreachable], overlaps)


@pytest.mark.parametrize("seed", SEEDS)
def test_gaps(seed):
    kb = random_base(seed)
    everything = check(kb)
    findings, explained = of_kind(everything, "gap", "no-value"), of_kind(everything, "out-of-range")
    a = kb.attributes.get("a")
    unnamed = a is not None and (len(a.values) < 2 or any(it.op in (Op.IS_NOT, Op.KNOWN) for it in a.tests))
    lacking = any(value is None for value, _ in answers(kb, every_case([kb], unnamed=unnamed)))
    assert bool(findings) == (lacking and "g" not in kb.collected) or (explained and not findings)
    assert not findings or all(value is None for value, _ in answers(kb, [it.example for it in findings]))


def beyond_its_limits(kb, name, cases):
    """The cases in which the base without that attribute's limits gives a number which they rule out."""
    if name in kb.risks:
        return [case for case in cases if kb.risks[name].formula and scored(kb, name, [case]).impossible_risk[0]]
    free = replace(kb, ranges=without(kb.ranges, name), values=without(kb.values, name))
    scores = scored(free, name, cases)
    if name in kb.ranges:
        outside = (scores.numbers < -1e-9) | (scores.numbers > 3 + 1e-9)
    else:
        outside = ~np.isin(scores.numbers, [0, 1, 2]) & ~np.isnan(scores.numbers)
    return [cases[row] for row in np.flatnonzero(outside & ~scores.guessed)]


def without(entries, name):
    return {other: entry for other, entry in entries.items() if other != name}


@pytest.mark.parametrize("seed", SEEDS)
def test_numbers_out_of_range(seed):
    kb = random_base(seed)
    findings = of_kind(check(kb), "out-of-range")
    limited = {*kb.ranges, *kb.values, *kb.risks} & {"g", "f", "t"}
    assert limited or not findings
    for name in limited:
        own = [finding for finding in findings if f'"{name}"' in finding.message]
        assert own or not beyond_its_limits(kb, name, every_case([kb]))
        for finding in own:
            assert beyond_its_limits(kb, name, [finding.example])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("unknowns", [False, True])
def test_differences(seed, unknowns):
    rng = random.Random(seed)
    rules, declarations = random_entries(rng)
    entries = rules + declarations
    changed = entries.copy()
    edits = [(at, edit) for at, entry in enumerate(entries) for edit in EDITS if edit[0] in entry]
    if seed % 2 and edits:
        at, edit = rng.choice(edits)
        changed[at] = changed[at].replace(*edit)
    else:
        at = rng.randrange(len(rules) - 1)
        changed[at : at + 2] = changed[at + 1], changed[at]
    if seed % 3 == 0:
        entries, changed = as_if_learned(entries), as_if_learned(changed) if seed % 9 else changed
    old, new = parse_kb(text_of(entries)), parse_kb(text_of(changed))
    cases = cases_tried(old, new, unknowns=unknowns)
    comparison = diff(old, new, unknowns=unknowns)
    assert not comparison.unfinished
    assert bool(comparison.differences) == (answers(old, cases) != answers(new, cases))
    assert len({str(it.example) for it in comparison.differences}) == len(comparison.differences)
    for difference in comparison.differences:
        assert answers(old, [difference.example]) != answers(new, [difference.example])

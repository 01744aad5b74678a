"""`check` and `diff` against running the engine on every case there is."""

import os
import random

import numpy as np
import pytest

from induce.engine.reference.conditions import TRUE
from induce.kb.model import Op
from induce.kb.parser import parse_kb
from induce.verify.check import check
from induce.verify.diff import diff
from tests.verify.small_worlds import answers, every_case, random_entries, scored, text_of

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


def asks_whether_unknown(*bases):
    return lambda name: any(it.attribute == name and it.mentions_unknown for kb in bases for it in kb.conditions())


def of_kind(findings, *kinds):
    return [finding for finding in findings if finding.kind in kinds]


def random_base(seed):
    rules, declarations = random_entries(random.Random(seed))
    return parse_kb(text_of(rules + declarations))


def holding(kb, attribute, cases):
    run = scored(kb, attribute, cases).run
    return {it: set(np.flatnonzero(run.truths(it) == TRUE)) for it in kb.rules_for[attribute]}


@pytest.mark.parametrize("seed", SEEDS)
def test_dead_rules_and_overlaps(seed):
    kb = random_base(seed)
    findings, cases = check(kb), every_case([kb], asks_whether_unknown(kb))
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
    findings = of_kind(check(kb), "gap", "no-value")
    a = kb.attributes.get("a")
    unnamed = a is not None and (len(a.values) < 2 or any(it.op in (Op.IS_NOT, Op.KNOWN) for it in a.tests))
    lacking = any(value is None for value, _ in answers(kb, every_case([kb], unnamed=unnamed)))
    assert bool(findings) == (lacking and "g" not in kb.collected)
    assert not findings or all(value is None for value, _ in answers(kb, [it.example for it in findings]))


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
    old, new = parse_kb(text_of(entries)), parse_kb(text_of(changed))
    cases = every_case([old, new], (lambda name: True) if unknowns else asks_whether_unknown(old, new))
    comparison = diff(old, new, unknowns=unknowns)
    assert not comparison.unfinished
    assert bool(comparison.differences) == (answers(old, cases) != answers(new, cases))
    assert len({str(it.example) for it in comparison.differences}) == len(comparison.differences)
    for difference in comparison.differences:
        assert answers(old, [difference.example]) != answers(new, [difference.example])

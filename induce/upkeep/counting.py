"""Counting the evidence of rules that already exist."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from induce.infer.deciding.total import Added
from induce.infer.engine import Engine
from induce.infer.outcomes import Scores
from induce.kb.model import Evidence, KnowledgeBase, Rule
from induce.learn.model import evidence_of, shown_count
from induce.learn.source import row_weights, score_table
from induce.learn.sums.evidence import amount_evidence
from induce.tables.table import Array, Table


def with_rules(kb: KnowledgeBase, names: Collection[str], rules: Sequence[Rule]) -> KnowledgeBase:
    """The base with these rules in place of all those for some attributes."""
    return replace(kb, rules=(*rules, *(rule for rule in kb.rules if rule.attribute not in names)))


def scores_on(kb: KnowledgeBase, goal: str, table: Table) -> Scores:
    return score_table(Engine(kb, goal), table)


def _of_number(rule: Rule, numbers: Array, weights: Array) -> Evidence | None:
    """A number without an interval has nothing to count."""
    low, high = (rule.evidence and rule.evidence.figure(end) for end in ("low", "high"))
    if not (rule.evidence and isinstance(low, float | int) and isinstance(high, float | int)):
        return None
    inside = weights[(low <= numbers) & (numbers <= high)]
    return Evidence(shown_count(float(inside.sum())), shown_count(float(weights.sum())), rule.evidence.others)


def evidence_for(kb: KnowledgeBase, goal: str, names: Collection[str], table: Table) -> dict[Rule, Evidence]:
    """What the table says of each rule for the goal, and for the sums among `names`."""
    scores, weights = scores_on(kb, goal, table), row_weights(table)
    found: dict[Rule, Evidence] = {}
    for name in names:
        if isinstance(added := scores.run.results.get(name), Added):
            found |= {rule: amount_evidence(added, at, weights) for at, rule in enumerate(added.stage.rules)}
    rules, target = kb.rules_for[goal], table.target
    if kb.is_summed(goal) or target is None:
        return found
    if target.ordered:
        leaves = ((rule, scores.rules == position) for position, rule in enumerate(rules))
        return {rule: it for rule, rows in leaves if (it := _of_number(rule, target.data[rows], weights[rows]))}
    width, places = len(target.values), scores.rules % (len(rules) + 1)
    counts = np.bincount(places * width + target.data, weights, (len(rules) + 1) * width).reshape(-1, width)
    return found | {rule: evidence_of(counts[at], rule.value, target.values) for at, rule in enumerate(rules)}


def says_the_same(old: Evidence | None, new: Evidence) -> bool:
    """Evidence from version 1 does not count the other classes, and that alone is no reason to write it again."""
    return old is not None and old[:2] == new[:2] and (not old.others or dict(old.others) == dict(new.others))


def recounted(kb: KnowledgeBase, goal: str, names: Collection[str], table: Table) -> KnowledgeBase:
    evidence = evidence_for(kb, goal, names, table)
    rules = (
        rule._replace(evidence=evidence[rule], unmeasured=False) if rule in evidence else rule for rule in kb.rules
    )
    return replace(kb, rules=tuple(rules))

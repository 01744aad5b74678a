"""Counting the evidence of rules that already exist."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from induce.engine.batch.scores import Scores
from induce.engine.prepared import Engine
from induce.kb.model import Evidence, KnowledgeBase, Rule
from induce.learn.model import evidence_of, shown_count
from induce.learn.source import score_table
from induce.learn.sums.evidence import AmountTally, add_amounts
from induce.learn.weights import row_weights
from induce.tables.table import Array, Table


def with_rules(kb: KnowledgeBase, names: Collection[str], rules: Sequence[Rule]) -> KnowledgeBase:
    """The base with these rules in place of all those for some attributes."""
    return replace(kb, rules=(*rules, *(rule for rule in kb.rules if rule.attribute not in names)))


def scores_on(kb: KnowledgeBase, goal: str, table: Table) -> Scores:
    return score_table(Engine(kb, goal), table)


def _of_number(rule: Rule, outside: float, inside: float) -> Evidence | None:
    """A number without an interval has nothing to count."""
    if not rule.evidence or any(rule.evidence.figure(end) is None for end in ("low", "high")):
        return None
    return Evidence(shown_count(inside), shown_count(outside + inside), rule.evidence.others)


def _is_inside(rules: Sequence[Rule], deciding: Array, numbers: Array) -> Array:
    ends = np.array([[it.evidence and it.evidence.figure(end) for end in ("low", "high")] for it in rules], float)
    low, high = ends[deciding].T
    return np.asarray((low <= numbers) & (numbers <= high))


def evidence_for(
    kb: KnowledgeBase, goal: str, names: Collection[str], batches: Iterable[Table]
) -> dict[Rule, Evidence]:
    """What the rows say of each rule for the goal, and for the sums among `names`. The batches share their classes."""
    engine, rules, amounts = Engine(kb, goal), kb.rules_for[goal], dict[Rule, AmountTally]()
    counts: Any = 0
    for table in filter(len, batches):
        scores, weights, target = score_table(engine, table), row_weights(table), table.target
        for name in names:
            add_amounts(amounts, scores.run, name, weights)
        if target and not kb.is_summed(goal):
            labels = _is_inside(rules, scores.rules, target.data) if target.ordered else target.data
            width, places = len(target.values) or 2, scores.rules % (len(rules) + 1)
            counts += np.bincount(places * width + labels, weights, (len(rules) + 1) * width).reshape(-1, width)
    found = {rule: tally.evidence() for rule, tally in amounts.items()}
    if isinstance(counts, int) or target is None:
        return found
    if target.ordered:
        return {rule: it for rule, own in zip(rules, counts.tolist(), strict=False) if (it := _of_number(rule, *own))}
    return found | {rule: evidence_of(counts[at], rule.value, target.values) for at, rule in enumerate(rules)}


def says_the_same(old: Evidence | None, new: Evidence) -> bool:
    """Evidence from version 1 does not count the other classes, and that alone is no reason to write it again."""
    return old is not None and old[:2] == new[:2] and (not old.others or dict(old.others) == dict(new.others))


def recounted(kb: KnowledgeBase, goal: str, names: Collection[str], batches: Iterable[Table]) -> KnowledgeBase:
    evidence = evidence_for(kb, goal, names, batches)
    rules = (
        rule._replace(evidence=evidence[rule], unmeasured=False) if rule in evidence else rule for rule in kb.rules
    )
    return replace(kb, rules=tuple(rules))

"""A short rule list that reproduces the examples: an exact tree's rules, less what their order makes needless."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from induce.engine.batch.conditions import truths_of
from induce.engine.batch.running import run_columns
from induce.engine.prepared import Engine
from induce.engine.reference.conditions import FALSE, TRUE
from induce.kb.model import KnowledgeBase, Op, Rule
from induce.learn.classic.id3 import ExactTree
from induce.learn.tree import leaves, rules_of
from induce.tables.table import Table


def exact_list(table: Table, grown: ExactTree, costs: Mapping[str, float]) -> list[Rule]:
    goal = table.classes.name
    rules = rules_of(grown.tree, goal)
    parts = [grown.rows[leaf] for _, leaf in leaves(grown.tree)]
    # An example with a don't-care reaches several leaves, and counts once in each.
    rows, leaf_of = np.concatenate(parts), np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    concluded = np.array([rule.value for rule in rules], object)[leaf_of]
    columns = {column.name: column.take(rows) for column in table.attributes}
    engine = Engine(KnowledgeBase(tuple(rules)), goal)
    facts = run_columns(engine, columns, len(rows)).facts
    default = Counter(rule.value for rule in rules).most_common(1)[0][0]
    remaining = np.ones(len(rows), bool)
    kept = []
    for position, rule in enumerate(rules):
        # A blank would leave later rules undecided, so even the default class keeps its `is ?` rules.
        needless = rule.value == default and all(test.op is not Op.UNKNOWN for test in rule.conditions)
        if needless or not remaining[leaf_of == position].any():
            continue
        surely, possibly = {}, {}
        for test, compiled in zip(rule.conditions, engine.top.rules[position].tests, strict=True):
            stars = columns[test.attribute].stars
            starred = np.zeros(len(rows), bool) if stars is None else stars
            truths = truths_of(compiled, facts)
            surely[test] = (truths == TRUE) & ~starred
            possibly[test] = (truths != FALSE) | starred
        rivals = remaining & (concluded != rule.value)
        conditions = list(rule.conditions)
        for test in reversed(rule.conditions):
            others = [other for other in conditions if other != test]
            # A cheap test spares the cases that fail it a dear one.
            guards = any(costs.get(other.attribute, 1) > costs.get(test.attribute, 1) for other in others)
            if not guards and not np.logical_and.reduce([rivals, *(possibly[other] for other in others)]).any():
                conditions = others
        remaining &= (leaf_of != position) & ~np.logical_and.reduce([remaining, *(surely[test] for test in conditions)])
        kept.append(rule._replace(conditions=tuple(conditions)))
        if not conditions:
            return kept
    return [*kept, Rule(0, (), goal, default)]

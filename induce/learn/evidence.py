"""Trying rules on the table they came from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from induce.infer.engine import Engine
from induce.infer.scoring import Scores, score_columns
from induce.kb.model import Condition, Evidence, KnowledgeBase, Op, Rule
from induce.tables.table import Table

_MOST_BARS = 80


class Trial(NamedTuple):
    evidence: list[Evidence]
    """For each rule."""
    wrong: int


def score_table(engine: Engine, table: Table) -> Scores:
    return score_columns(engine, {column.name: column for column in table.attributes}, len(table))


def numbered(rules: Sequence[Rule]) -> tuple[Rule, ...]:
    return tuple(rule._replace(number=number) for number, rule in enumerate(rules, 1))


def try_rules(rules: Sequence[Rule], table: Table) -> Trial:
    """Count each rule's rows, and the rows that the rules get wrong once those counts guide their guesses."""
    engine = Engine(KnowledgeBase(numbered(rules)))
    scores, classes = score_table(engine, table), table.classes
    deciding = np.array([outcome.rule.number if outcome.rule else 0 for outcome in scores.outcomes])[scores.which]
    correct = scores.codes(classes.values) == classes.data
    decided, right = (np.bincount(rows, minlength=len(rules) + 1).tolist() for rows in (deciding, deciding[correct]))
    evidence = [Evidence(*counts) for counts in zip(right[1:], decided[1:], strict=True)]
    if decided[0]:
        doubtful = table.take(deciding == 0)
        weighed = [rule._replace(evidence=counts) for rule, counts in zip(rules, evidence, strict=True)]
        guesses = score_table(Engine(KnowledgeBase(numbered(weighed))), doubtful).codes(classes.values)
        right[0] = int(np.count_nonzero(guesses == doubtful.classes.data))
    return Trial(evidence, len(table) - sum(right))


def without_idle_rules(rules: list[Rule], evidence: list[Evidence]) -> list[Rule]:
    """A list without the rules that decide no row. The last that does becomes its `Otherwise`.

    The search takes a blank to fail a test, so it may keep a rule for rows that in use stay undecided above it.
    """
    busy = [rule for rule, counts in zip(rules, evidence, strict=True) if counts.decided] or rules[-1:]
    return [*busy[:-1], busy[-1]._replace(conditions=())]


def with_blanks_barred(
    rules: list[Rule], table: Table, telling: set[str], price: float, longest: int | None
) -> list[Rule]:
    """Add `is not ?` to a rule where a blank, by leaving it undecided, costs more errors than `price`.

    One undecided rule is enough to spoil a case, so the bars all go in first and the idle ones come out.
    """
    rules = list(rules)
    bars: list[tuple[int, Condition]] = []
    for position, rule in enumerate(rules):
        doubted = (test.attribute for test in rule.conditions if not test.mentions_unknown)
        for name in dict.fromkeys(name for name in doubted if name in telling):
            if len(bars) < _MOST_BARS and len(rules[position].conditions) != longest:
                bars.append((position, Condition(name, Op.KNOWN)))
                rules[position] = rule._replace(conditions=(*rules[position].conditions, bars[-1][1]))
    if not bars:
        return rules
    order = list(range(len(rules)))
    wrong = try_rules(rules, table).wrong
    # A rule that takes the blanks early spares the rules after it their bars.
    for position, rule in enumerate(rules):
        if position and any(test.or_unknown or test.op is Op.UNKNOWN for test in rule.conditions):
            moved = [position, *(other for other in order if other != position)]
            if (now := try_rules([rules[at] for at in moved], table).wrong) <= wrong:
                order, wrong = moved, now
    for position, bar in bars:
        barred = rules[position]
        rules[position] = barred._replace(conditions=tuple(test for test in barred.conditions if test != bar))
        if (now := try_rules([rules[at] for at in order], table).wrong) <= wrong + price:
            wrong = now
        else:
            rules[position] = barred
    return [rules[at] for at in order]

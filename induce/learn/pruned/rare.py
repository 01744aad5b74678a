"""Clear rules for rare classes, which a cost that prizes brevity would give up."""

from typing import NamedTuple

import numpy as np

from induce.learn import tuning
from induce.learn.grid import Test
from induce.learn.objective import Value
from induce.learn.pruned.sample import Sample
from induce.learn.pruned.splits import Splitter
from induce.tables.table import Array


class ClearRule(NamedTuple):
    tests: tuple[Test, ...]
    value: Value


def _rule_for(
    sample: Sample, labels: Array, label: int, splitter: Splitter, rng: np.random.Generator
) -> tuple[ClearRule, Array] | None:
    """A few tests that pick out most of the class and little else, and the rows they pick."""
    own, rivals = np.flatnonzero(labels == label), np.flatnonzero(labels != label)
    needed = max(tuning.CLEAR_ROWS, len(own) / 2)
    tests: list[Test] = []
    while len(tests) < tuning.CLEAR_TESTS:
        weighed = rivals if len(rivals) <= tuning.CLEAR_RIVALS else rng.choice(rivals, tuning.CLEAR_RIVALS)
        gains = np.append(np.ones(len(own)), np.full(len(weighed), -min(1, len(own) / len(weighed))))
        tests.append(splitter.by_gain(np.append(own, weighed), gains)[0])
        own, rivals = (rows[sample.real.answers(tests[-1], rows)] for rows in (own, rivals))
        if len(own) < needed:
            return None
        right = sample.stands_for[own].sum()
        if right >= tuning.CLEAR_PRECISION * (right + sample.stands_for[rivals].sum()):
            totals = np.bincount(labels[np.append(own, rivals)], minlength=sample.objective.label_count)
            return ClearRule(tuple(tests), sample.objective.fit(totals)[0]), own
    return None


def rare_labels(sample: Sample) -> list[int]:
    """The rare classes that have enough rows for a clear rule, the largest first."""
    labels = sample.objective.labels(sample.target)
    counts, sizes = np.bincount(labels), np.bincount(labels, sample.stands_for)
    rare = np.flatnonzero((counts >= tuning.CLEAR_ROWS) & (sizes < tuning.RARE_SHARE * sizes.sum()))
    return sorted(rare.tolist(), key=lambda label: -sizes[label])


def clear_rules(sample: Sample, predicted: Array, rng: np.random.Generator) -> list[ClearRule]:
    """The clear rules that a model with these predictions has missed."""
    labels = sample.objective.labels(sample.target)
    splitter = Splitter(sample.real, sample.objective, 1.0)
    rules = []
    for label in rare_labels(sample):
        missed = np.mean(predicted[labels == label] != label) > tuning.MISSED_SHARE
        if missed and (found := _rule_for(sample, labels, label, splitter, rng)):
            rule, rows = found
            if np.count_nonzero(predicted[rows] != label) > max(2, tuning.MISSED_SHARE * len(rows)):
                rules.append(rule)
    return rules

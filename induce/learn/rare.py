"""Clear rules for rare classes, which a cost that prizes brevity would give up."""

from typing import NamedTuple

import numpy as np

from induce.learn.grid import Test
from induce.learn.sample import RARE_SHARE, Sample
from induce.learn.splits import Splitter
from induce.tables.table import Array

_FEWEST_ROWS = 8
_MOST_TESTS = 3
_PRECISION = 0.9
_RIVALS_WEIGHED = 3000


class ClearRule(NamedTuple):
    tests: tuple[Test, ...]
    label: int


def _rule_for(
    sample: Sample, label: int, splitter: Splitter, rng: np.random.Generator
) -> tuple[ClearRule, Array] | None:
    """A few tests that pick out most of the class and little else, and the rows they pick."""
    own, rivals = np.flatnonzero(sample.labels == label), np.flatnonzero(sample.labels != label)
    needed = max(_FEWEST_ROWS, len(own) / 2)
    tests: list[Test] = []
    while len(tests) < _MOST_TESTS:
        weighed = rivals if len(rivals) <= _RIVALS_WEIGHED else rng.choice(rivals, _RIVALS_WEIGHED)
        gains = np.append(np.ones(len(own)), np.full(len(weighed), -min(1, len(own) / len(weighed))))
        tests.append(splitter.by_gain(np.append(own, weighed), gains)[0])
        own, rivals = (rows[sample.real.answers(tests[-1], rows)] for rows in (own, rivals))
        if len(own) < needed:
            return None
        right = len(own) * sample.stands_for[label]
        if right >= _PRECISION * (right + sample.stands_for[sample.labels[rivals]].sum()):
            return ClearRule(tuple(tests), label), own
    return None


def clear_rules(sample: Sample, predicted: Array, rng: np.random.Generator) -> list[ClearRule]:
    """The clear rules that a model with these predictions has missed, the largest class first."""
    counts = np.bincount(sample.labels, minlength=len(sample.stands_for))
    missed = np.bincount(sample.labels[predicted != sample.labels], minlength=len(counts))
    sizes = counts * sample.stands_for
    wanting = (counts >= _FEWEST_ROWS) & (sizes < RARE_SHARE * sizes.sum()) & (missed > 0.1 * counts)
    splitter = Splitter(sample.real, 1.0)
    rules = []
    for label in sorted(np.flatnonzero(wanting).tolist(), key=lambda label: -sizes[label]):
        if found := _rule_for(sample, label, splitter, rng):
            rule, rows = found
            if np.count_nonzero(predicted[rows] != label) > max(2, 0.1 * len(rows)):
                rules.append(rule)
    return rules

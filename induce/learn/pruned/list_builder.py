"""An ordered rule list on the sample's cases: its cost, and putting rules in and taking them out."""

import math
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from induce.learn import tuning
from induce.learn.grid import Test
from induce.learn.objective import ClassObjective, Value
from induce.learn.pruned.sample import Sample
from induce.learn.pruned.splits import Splitter
from induce.learn.settings import Settings
from induce.tables.table import Array

TIE = 1e-9


class Draft(NamedTuple):
    tests: tuple[Test, ...]
    covers: Array
    fees: float
    asks: tuple[tuple[int, float], ...]
    """Each attribute tested and the share of cases that pass it, in the order in which it pays to ask."""


class RuleList(NamedTuple):
    rules: tuple[Draft, ...]
    values: Sequence[Value]
    """Of each rule, and then of the default."""
    first: Array
    """For each case, the position of the first rule that covers it; the default comes last."""
    earned: Array
    """What each case earns there."""
    size: int
    cost: float


by_cost = attrgetter("cost")


def _questions(rules: tuple[Draft, ...], dearness: list[float]) -> list[float]:
    """About how dear a case's questions are if it ends at each rule, or at the default.

    Tests are taken to be independent, and a rule is dropped at the first that fails.
    """
    asked: dict[int, float] = {}
    before, counts = 0.0, []
    for rule in rules:
        unasked = [1 - asked.get(attribute, 0.0) for attribute, _ in rule.asks]
        counts.append(
            before + sum(new * dearness[attribute] for new, (attribute, _) in zip(unasked, rule.asks, strict=True))
        )
        # An answer given earlier may rule the rule out for nothing.
        standing = math.prod(1 - (1 - new) * (1 - share) for new, (_, share) in zip(unasked, rule.asks, strict=True))
        for new, (attribute, share) in zip(unasked, rule.asks, strict=True):
            asked[attribute] = 1 - new + new * standing
            before += new * standing * dearness[attribute]
            standing *= 1 - new * (1 - share)
    return [*counts, before]


class ListBuilder:
    def __init__(self, sample: Sample, objective: ClassObjective, settings: Settings, rng: np.random.Generator) -> None:
        self.grid, self.rng, self.prices, self.objective = sample.grid, rng, sample.prices, objective
        self.statistics = sample.statistics
        self.case_weights = sample.statistics.sum(0)
        self.dearness = sample.dearness
        self.extra_dearness = np.array(self.dearness) - 1
        self.has_costs = bool((self.extra_dearness > 0).any())
        self.splitter = Splitter(self.grid, objective, self.prices.least)
        self.longest = min(settings.max_depth or tuning.LONGEST_RULE, tuning.LONGEST_RULE)
        self.most_rules = (settings.max_rules or math.inf) - 1

    def _list(self, rules: tuple[Draft, ...], values: Sequence[Value], first: Array) -> RuleList:
        values, earned = self.objective.regrouped(values, first, self.statistics)
        size = sum(len(rule.tests) for rule in rules)
        asking = np.bincount(first, self.case_weights, len(values)) @ _questions(rules, self.dearness)
        cost = sum(rule.fees for rule in rules) - float(earned.sum())
        cost += self.prices.least * size + self.prices.of_size(size) + self.prices.question * float(asking)
        self.splitter.work += tuning.LIST_STEP_WORK + 2 * len(first) + tuning.CONDITION_WORK * size
        return RuleList(rules, values, first, earned, size, cost if len(rules) <= self.most_rules else math.inf)

    def empty(self, label: int) -> RuleList:
        """No rules, and a default for this label."""
        value = self.objective.fit(np.eye(1, self.objective.label_count, label)[0])[0]
        return self._list((), [value], np.zeros(len(self.grid), np.intp))

    def draft(self, tests: tuple[Test, ...]) -> Draft:
        passing: dict[int, Array] = {}
        for test in tests:
            passing[test.attribute] = self.grid.answers(test) & passing.get(test.attribute, True)
        shares = {attribute: np.count_nonzero(passed) / len(passed) for attribute, passed in passing.items()}
        # The question that drops the rule most often for its price comes first.
        order = {attribute: (share - 1) / max(self.dearness[attribute], TIE) for attribute, share in shares.items()}
        return Draft(
            tuple(sorted(tests, key=lambda test: order[test.attribute])),
            np.logical_and.reduce(list(passing.values())),
            sum(map(self.splitter.fee, tests)),
            tuple(sorted(shares.items(), key=lambda item: order[item[0]])),
        )

    def without(self, state: RuleList, position: int) -> RuleList:
        rules = state.rules[:position] + state.rules[position + 1 :]
        rows, first = (state.first == position).nonzero()[0], state.first - (state.first > position)
        for later in range(position, len(rules)):
            if (covered := rules[later].covers.take(rows)).any():
                first[rows[covered]], rows = later, rows[~covered]
        first[rows] = len(rules)
        self.splitter.work += tuning.RULE_WORK * (len(rules) - position)
        return self._list(rules, [*state.values[:position], *state.values[position + 1 :]], first)

    def inserted(self, state: RuleList, rule: Draft, value: Value, position: int | None = None) -> RuleList:
        """With the rule at the position, or where it gains most."""
        rows = rule.covers.nonzero()[0]
        if position is None:
            gains = self.objective.earned(value, self.statistics).take(rows) - state.earned.take(rows)
            from_end = np.bincount(state.first.take(rows), gains, len(state.values))[::-1].cumsum()
            # Among places that are about as good, the count of questions should get a say.
            from_end = from_end + self.rng.random(len(from_end)) * self.prices.least * tuning.PLACE_JITTER
            position = len(state.rules) - int(from_end.argmax())
        first = state.first + (state.first >= position)
        first[rows[state.first.take(rows) >= position]] = position
        rules = (*state.rules[:position], rule, *state.rules[position:])
        return self._list(rules, [*state.values[:position], value, *state.values[position:]], first)

    def condition_price(self, state: RuleList) -> float:
        return self.prices.least + self.prices.of_next_condition(state.size + 1)

    def spared(self, state: RuleList, position: int) -> Array | float:
        """What each case would save in dear questions if it ended just before the position."""
        if not self.has_costs:
            return 0.0
        asking = np.array([0, *_questions(state.rules, self.extra_dearness.tolist())])
        return np.asarray(
            self.prices.question * self.case_weights * np.maximum(asking[1:] - asking[position], 0).take(state.first)
        )

    def with_default(self, state: RuleList, value: Value) -> RuleList:
        return self._list(state.rules, [*state.values[:-1], value], state.first)

    def tidied(self, state: RuleList) -> RuleList:
        """Without the rules that no longer pay, and with the best default."""
        for position in reversed(range(len(state.rules))):
            state = min(self.without(state, position), state, key=by_cost)
        leftover = self.statistics[:, state.first == len(state.rules)].sum(1)
        return self.with_default(state, self.objective.fit(leftover)[0]) if leftover.any() else state

    def simplified(self, state: RuleList) -> RuleList:
        """Another search's list on the same cases, without the rules and tests that do not pay here."""
        state = self.tidied(self._list(state.rules, state.values, state.first))
        for position in range(len(state.rules)):
            for test in state.rules[position].tests:
                if others := tuple(it for it in state.rules[position].tests if it is not test):
                    shorter = self.inserted(
                        self.without(state, position), self.draft(others), state.values[position], position
                    )
                    state = min(state, shorter, key=by_cost)
        return self.tidied(state)

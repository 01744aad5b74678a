"""A short ordered rule list, by local search: keep each random change that lowers the cost."""

import math
from typing import NamedTuple

import numpy as np

from induce.learn import tuning
from induce.learn.grid import Grid, Test
from induce.learn.pruned.moves import choose_move
from induce.learn.pruned.rare import clear_rules
from induce.learn.pruned.sample import Sample
from induce.learn.pruned.splits import Splitter
from induce.learn.settings import Progress, Settings
from induce.tables.table import Array

_SEED_BONUS = 1e6
"""More than any other gain, so that the case a rule is grown for passes all its tests."""
_TIE = 1e-9


class Draft(NamedTuple):
    tests: tuple[Test, ...]
    label: int
    covers: Array
    fees: float
    asks: tuple[tuple[int, float], ...]
    """Each attribute tested and the share of cases that pass it, the hardest to pass first."""


class RuleList(NamedTuple):
    rules: tuple[Draft, ...]
    default: int
    first: Array
    """For each case, the position of the first rule that covers it; the default comes last."""
    earned: Array
    """For each case, its weight in the class that it gets."""
    size: int
    cost: float


def _covered(grid: Grid, tests: tuple[Test, ...]) -> Array:
    covers = np.ones(len(grid), bool)
    for test in tests:
        covers &= grid.answers(test)
    return covers


def _questions(rules: tuple[Draft, ...]) -> list[float]:
    """About how many questions a case takes if it ends at each rule, or at the default.

    Tests are taken to be independent, and a rule is dropped at the first that fails.
    """
    asked: dict[int, float] = {}
    before, counts = 0.0, []
    for rule in rules:
        unasked = [1 - asked.get(attribute, 0.0) for attribute, _ in rule.asks]
        counts.append(before + sum(unasked))
        # An answer given earlier may rule the rule out for nothing.
        standing = math.prod(1 - (1 - new) * (1 - share) for new, (_, share) in zip(unasked, rule.asks, strict=True))
        for new, (attribute, share) in zip(unasked, rule.asks, strict=True):
            asked[attribute] = 1 - new + new * standing
            before += new * standing
            standing *= 1 - new * (1 - share)
    return [*counts, before]


class ListSearch:
    def __init__(self, sample: Sample, settings: Settings, rng: np.random.Generator) -> None:
        self.grid, self.rng, self.prices = sample.grid, rng, sample.prices
        self.by_class = np.ascontiguousarray(sample.weights.T)
        self.best_possible = sample.weights.max(1)
        self.case_weights = sample.weights.sum(1)
        self.total = float(sample.weights.sum())
        self.splitter = Splitter(self.grid, sample.objective, self.prices.least)
        self.longest = min(settings.max_depth or tuning.LONGEST_RULE, tuning.LONGEST_RULE)
        self.most_rules = (settings.max_rules or math.inf) - 1

    def _list(self, rules: tuple[Draft, ...], default: int, first: Array, earned: Array) -> RuleList:
        size = sum(len(rule.tests) for rule in rules)
        cost = self.total - float(earned.sum()) + sum(rule.fees for rule in rules)
        cost += self.prices.least * size + self.prices.of_size(size)
        cost += self.prices.question * float(np.bincount(first, self.case_weights, len(rules) + 1) @ _questions(rules))
        self.splitter.work += tuning.LIST_STEP_WORK + 2 * len(first) + tuning.CONDITION_WORK * size
        return RuleList(rules, default, first, earned, size, cost if len(rules) <= self.most_rules else math.inf)

    def empty(self, default: int) -> RuleList:
        return self._list((), default, np.zeros(len(self.grid), np.intp), self.by_class[default])

    def _draft(self, tests: tuple[Test, ...], label: int) -> Draft:
        passing: dict[int, Array] = {}
        for test in tests:
            passing[test.attribute] = self.grid.answers(test) & passing.get(test.attribute, True)
        shares = {attribute: np.count_nonzero(passed) / len(passed) for attribute, passed in passing.items()}
        return Draft(
            tuple(sorted(tests, key=lambda test: shares[test.attribute])),
            label,
            np.logical_and.reduce(list(passing.values())),
            sum(map(self.splitter.fee, tests)),
            tuple(sorted(shares.items(), key=lambda item: item[1])),
        )

    def without(self, state: RuleList, position: int) -> RuleList:
        rules = state.rules[:position] + state.rules[position + 1 :]
        rows = (state.first == position).nonzero()[0]
        first, earned = state.first - (state.first > position), state.earned.copy()
        first[rows], earned[rows] = len(rules), self.by_class[state.default, rows]
        for later in range(position, len(rules)):
            if (covered := rules[later].covers.take(rows)).any():
                first[rows[covered]], earned[rows[covered]] = (
                    later,
                    self.by_class[rules[later].label, rows[covered]],
                )
                rows = rows[~covered]
        self.splitter.work += tuning.RULE_WORK * (len(rules) - position)
        return self._list(rules, state.default, first, earned)

    def inserted(self, state: RuleList, rule: Draft, position: int | None = None) -> RuleList:
        """With the rule at the position, or where it gains most."""
        rows = rule.covers.nonzero()[0]
        if position is None:
            gains = self.by_class[rule.label].take(rows) - state.earned.take(rows)
            from_end = np.bincount(state.first.take(rows), gains, len(state.rules) + 1)[::-1].cumsum()
            # Among places that are about as good, the count of questions should get a say.
            position = len(state.rules) - int(
                (from_end + self.rng.random(len(from_end)) * self.prices.least * tuning.PLACE_JITTER).argmax()
            )
        rows = rows[state.first.take(rows) >= position]
        first, earned = state.first + (state.first >= position), state.earned.copy()
        first[rows], earned[rows] = position, self.by_class[rule.label, rows]
        return self._list((*state.rules[:position], rule, *state.rules[position:]), state.default, first, earned)

    def _condition_price(self, state: RuleList) -> float:
        return self.prices.least + self.prices.of_next_condition(state.size + 1)

    def _gains(self, state: RuleList, label: int, position: int) -> tuple[Array, Array]:
        """The cases that a rule for this class at this position would change, and by how much."""
        gains = self.by_class[label] - state.earned
        rows = ((gains != 0) & (state.first >= position)).nonzero()[0]
        return rows, gains.take(rows)

    def _grown(
        self, tests: tuple[Test, ...], rows: Array, gains: Array, price: float, seed: int | None = None
    ) -> tuple[Test, ...]:
        """The tests and as many more as pay. Losses count for less at first, or no first step would gain."""
        for test in tests:
            passed = self.grid.answers(test, rows)
            rows, gains = rows[passed], gains[passed]
        best, best_worth = tests, gains.sum() - price * len(tests) if tests else -math.inf
        strictness = self.rng.uniform(*tuning.STRICTNESS)
        while len(tests) < self.longest and len(rows):
            won = float(np.maximum(gains, 0).sum())
            lost = won - float(gains.sum())
            if won - price * (len(tests) + 1) <= best_worth or lost <= _TIE:
                break
            eased = np.where(gains < 0, gains * min(1, strictness * won / lost), gains)
            if seed is not None:
                eased[rows == seed] += _SEED_BONUS
            test = self.splitter.by_gain(rows, eased)[0]
            if (passed := self.grid.answers(test, rows)).all():
                break
            tests, rows, gains = (*tests, test), rows[passed], gains[passed]
            if (worth := gains.sum() - price * len(tests)) > best_worth:
                best, best_worth = tests, worth
        return best

    def _polished(self, tests: tuple[Test, ...], rows: Array, gains: Array, price: float) -> tuple[Test, ...]:
        """With each test in turn chosen afresh, or dropped if the best does not pay."""
        kept = dict(enumerate(tests))
        passed = {at: self.grid.answers(test, rows) for at, test in kept.items()}
        for at in self.rng.permutation(len(tests)).tolist():
            others = np.ones(len(rows), bool)
            for other in kept.keys() - {at}:
                others &= passed[other]
            here = gains[others]
            test, gain = self.splitter.by_gain(rows[others], here)
            if gain - here.sum() <= price and len(kept) > 1:
                del kept[at]
            else:
                kept[at], passed[at] = test, self.grid.answers(test, rows)
        self.splitter.work += len(rows) * len(tests)
        return tuple(kept.values())

    def _with_new_rule(self, state: RuleList) -> RuleList:
        regret = (self.best_possible - state.earned).cumsum()
        if regret[-1] <= _TIE:
            return state
        seed = int(regret.searchsorted(self.rng.random() * regret[-1]))
        label, price = int(self.by_class[:, seed].argmax()), self._condition_price(state)
        position = (
            int(state.first[seed])
            if self.rng.random() < tuning.IN_PLACE_SHARE
            else int(self.rng.integers(state.first[seed] + 1))
        )
        rows, gains = self._gains(state, label, position)
        tests = self._grown((), rows, gains, price, seed)
        if len(tests) > 1:
            tests = self._polished(tests, rows, gains, price)
        return self.inserted(state, self._draft(tests, label)) if tests else state

    def _with_rule_reworked(self, state: RuleList) -> RuleList:
        position = int(self.rng.integers(len(state.rules)))
        rule, rest = state.rules[position], self.without(state, position)
        move, price, tests = choose_move(tuning.REWORKS, self.rng.random()), self._condition_price(rest), rule.tests
        if move == "polish elsewhere":
            position = int(self.rng.integers(len(state.rules)))
        rows, gains = self._gains(rest, rule.label, position)
        if move == "regrow":
            kept = self.rng.permutation(len(tests))[: self.rng.integers(len(tests) + 1)]
            tests = self._grown(tuple(tests[at] for at in sorted(kept)), rows, gains, price)
        if not tests:
            return rest
        reworked = self.inserted(rest, self._draft(self._polished(tests, rows, gains, price), rule.label))
        return min(rest, reworked, key=lambda candidate: candidate.cost)

    def _with_default(self, state: RuleList, label: int) -> RuleList:
        earned = np.where(state.first == len(state.rules), self.by_class[label], state.earned)
        return self._list(state.rules, label, state.first, earned)

    def _with_last_rule_negated(self, state: RuleList) -> RuleList:
        last = state.rules[-1]
        swapped = self._with_default(self.without(state, len(state.rules) - 1), last.label)
        for test in last.tests:
            negated = test.negated()
            negated.passes[0] &= self.grid.telling[test.attribute]
            longer = self.inserted(swapped, self._draft((negated,), state.default), len(swapped.rules))
            swapped = min(swapped, longer, key=lambda candidate: candidate.cost)
        return swapped

    def _with_rule_moved(self, state: RuleList) -> RuleList:
        position, to = self.rng.integers(len(state.rules), size=2).tolist()
        return self.inserted(self.without(state, position), state.rules[position], to)

    def tidied(self, state: RuleList) -> RuleList:
        """Without the rules that no longer pay, and with the best default."""
        for position in reversed(range(len(state.rules))):
            state = min(self.without(state, position), state, key=lambda candidate: candidate.cost)
        leftover = self.by_class[:, state.first == len(state.rules)].sum(1)
        return self._with_default(state, int(leftover.argmax())) if leftover.any() else state

    def improved(self, state: RuleList, moves_per_rule: float, budget: float, progress: Progress) -> RuleList:
        self.splitter.work = moves = 0
        adding = 1.0
        while (
            done := max(moves / (moves_per_rule * (len(state.rules) + tuning.SPARE_RULES)), self.splitter.work / budget)
        ) < 1:
            progress(done)
            moves += 1
            move = self.rng.random()
            # While new rules keep paying, they are the better use of the work allowed.
            if not state.rules or move < max(tuning.ADDING_SHARE[0], tuning.ADDING_SHARE[1] * adding):
                changed = self._with_new_rule(state)
                adding += tuning.ADDING_MEMORY * ((changed.cost < state.cost) - adding)
            elif move < 1 - tuning.NEGATING_SHARE:
                changed = self._with_rule_reworked(state)
            else:
                changed = self._with_last_rule_negated(state)
            state = changed if changed.cost <= state.cost + _TIE else state
            if len(state.rules) > 1 and move > 1 - tuning.SHIFTING_SHARE:
                state = min(state, self._with_rule_moved(state), key=lambda candidate: candidate.cost)
        return self.tidied(state)


def search_list(
    sample: Sample, settings: Settings, rng: np.random.Generator, progress: Progress
) -> list[tuple[tuple[Test, ...], int]]:
    """Each rule's tests and class. The last is the default, and has no tests."""
    search = ListSearch(sample, settings, rng)
    effort = settings.effort
    shares = sample.weights.sum(0) / search.total
    commonest = (-shares).argsort(kind="stable")[:2].tolist()
    # Among many classes the default matters little, and one long run does better than two short ones.
    defaults = commonest if shares[commonest].sum() > tuning.SHARE_FOR_TWO_OPENINGS else commonest[:1]
    starts = [
        search.improved(
            search.empty(default),
            tuning.OPENING_MOVES * effort,
            tuning.OPENING_WORK * tuning.LIST_WORK * effort,
            lambda done, run=run: progress(tuning.OPENING_WORK * (run + done)),  # type: ignore[misc]
        )
        for run, default in enumerate(defaults)
    ]
    spent = tuning.OPENING_WORK * len(defaults)
    best = search.improved(
        min(starts, key=lambda state: state.cost),
        (tuning.MOVES_PER_RULE - tuning.OPENING_MOVES * len(defaults)) * effort,
        (1 - spent) * tuning.LIST_WORK * effort,
        lambda done: progress(spent + (1 - spent) * done),
    )
    rules = [(rule.tests, rule.label) for rule in best.rules]
    predicted = np.full(len(sample.real), best.default)
    for tests, label in reversed(rules):
        predicted[_covered(sample.real, tests)] = label
    for clear in clear_rules(sample, predicted, rng):
        if len(rules) < search.most_rules and len(clear.tests) <= search.longest:
            rules.insert(0, clear)
    return [*rules, ((), best.default)]

"""A short ordered rule list, by local search: keep each random change that lowers the cost."""

import math
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from induce.learn import tuning
from induce.learn.grid import BLANK_SLOT, Grid, Test
from induce.learn.objective import ClassObjective, Value
from induce.learn.pruned.moves import choose_move
from induce.learn.pruned.rare import clear_rules
from induce.learn.pruned.sample import Sample
from induce.learn.pruned.splits import Splitter
from induce.learn.settings import Progress, Settings
from induce.learn.trace import Trace
from induce.tables.table import Array

_SEED_BONUS = 1e6
"""More than any other gain, so that the case a rule is grown for passes all its tests."""
_TIE = 1e-9
_SHOWN_GAIN = 0.005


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


_cost = attrgetter("cost")


def _covered(grid: Grid, tests: tuple[Test, ...]) -> Array:
    covers = np.ones(len(grid), bool)
    for test in tests:
        covers &= grid.answers(test)
    return covers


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


class ListSearch:
    def __init__(
        self,
        sample: Sample,
        objective: ClassObjective,
        settings: Settings,
        rng: np.random.Generator,
        trace: Trace = None,
    ) -> None:
        self.grid, self.rng, self.prices, self.objective = sample.grid, rng, sample.prices, objective
        self.trace = trace
        self.statistics = sample.statistics
        self.best_possible = objective.most_earned(self.statistics)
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

    def _draft(self, tests: tuple[Test, ...]) -> Draft:
        passing: dict[int, Array] = {}
        for test in tests:
            passing[test.attribute] = self.grid.answers(test) & passing.get(test.attribute, True)
        shares = {attribute: np.count_nonzero(passed) / len(passed) for attribute, passed in passing.items()}
        # The question that drops the rule most often for its price comes first.
        order = {attribute: (share - 1) / max(self.dearness[attribute], _TIE) for attribute, share in shares.items()}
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

    def _condition_price(self, state: RuleList) -> float:
        return self.prices.least + self.prices.of_next_condition(state.size + 1)

    def _spared(self, state: RuleList, position: int) -> Array | float:
        """What each case would save in dear questions if it ended just before the position."""
        if not self.has_costs:
            return 0.0
        asking = np.array([0, *_questions(state.rules, self.extra_dearness.tolist())])
        return np.asarray(
            self.prices.question * self.case_weights * np.maximum(asking[1:] - asking[position], 0).take(state.first)
        )

    def _gains(self, state: RuleList, value: Value, position: int) -> tuple[Array, Array]:
        """The cases that a rule with this value at this position would change, and by how much."""
        gains = self.objective.earned(value, self.statistics) - state.earned + self._spared(state, position)
        rows = ((gains != 0) & (state.first >= position)).nonzero()[0]
        return rows, gains.take(rows)

    def _best_test(self, rows: Array, gains: Array) -> tuple[Test, float]:
        """Some cases will have been asked a dear question already, so it is charged a random part of its price."""
        if not self.has_costs:
            return self.splitter.by_gain(rows, gains)
        asked = self.rng.random() * self.case_weights.take(rows).sum()
        return self.splitter.by_gain(rows, gains, self.prices.question * asked * self.extra_dearness)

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
            test = self._best_test(rows, eased)[0]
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
            test, gain = self._best_test(rows[others], here)
            if gain - here.sum() <= price and len(kept) > 1:
                del kept[at]
            else:
                kept[at], passed[at] = test, self.grid.answers(test, rows)
        self.splitter.work += len(rows) * len(tests)
        return tuple(kept.values())

    def _with_new_rule(self, state: RuleList, against: int | None = None) -> RuleList:
        """With a rule grown for a case that fares badly, among all or among those of the rule at one position."""
        regret = self.best_possible - state.earned + self._spared(state, 0)
        regret = (regret if against is None else regret * (state.first == against)).cumsum()
        if regret[-1] <= _TIE:
            return state
        seed = int(regret.searchsorted(self.rng.random() * regret[-1]))
        value = self.objective.proposal(self.statistics[:, seed], state.values[state.first[seed]], self.rng)
        price = self._condition_price(state)
        position = (
            int(state.first[seed])
            if self.rng.random() < tuning.IN_PLACE_SHARE
            else int(self.rng.integers(state.first[seed] + 1))
        )
        rows, gains = self._gains(state, value, position)
        tests = self._grown((), rows, gains, price, seed)
        if len(tests) > 1:
            tests = self._polished(tests, rows, gains, price)
        return self.inserted(state, self._draft(tests), value, position if self.has_costs else None) if tests else state

    def _widened(self, rest: RuleList, rule: Draft, value: Value, position: int, most_cost: float) -> RuleList:
        """With one test fewer in the rule, and a new rule before it for the exceptions. Others may then be needless."""
        dropped = self.rng.integers(len(rule.tests))
        wider = self.inserted(rest, self._draft(rule.tests[:dropped] + rule.tests[dropped + 1 :]), value, position)
        excepted = self._with_new_rule(wider, position)
        return self.tidied(excepted) if excepted.cost < most_cost else wider

    def _guarded(self, rest: RuleList, rule: Draft, value: Value, position: int) -> RuleList:
        """With one more test, which spares the cases that fail it the rule's dear questions."""
        toll = self.prices.question * sum(self.extra_dearness[attribute] for attribute, _ in rule.asks)
        gains = (self.objective.earned(value, self.statistics) - rest.earned) * rule.covers - toll * self.case_weights
        rows = np.flatnonzero(rest.first >= position)
        guard = self.splitter.by_gain(rows, gains[rows], np.where(self.extra_dearness > 0, np.inf, 0))[0]
        return self.inserted(rest, self._draft((guard, *rule.tests)[-self.longest :]), value, position)

    def _with_rule_reworked(self, state: RuleList) -> RuleList:
        position = int(self.rng.integers(len(state.rules)))
        rule, value, rest = state.rules[position], state.values[position], self.without(state, position)
        move, price, tests = choose_move(tuning.REWORKS, self.rng.random()), self._condition_price(rest), rule.tests
        if self.has_costs and self.rng.random() < tuning.GUARDING_SHARE:
            return self._guarded(rest, rule, value, position)
        if move == "widen" and len(tests) > 1:
            return self._widened(rest, rule, value, position, state.cost + tuning.WIDENING_SLACK * price)
        if move == "polish elsewhere":
            position = int(self.rng.integers(len(state.rules)))
        rows, gains = self._gains(rest, value, position)
        if move == "regrow":
            kept = self.rng.permutation(len(tests))[: self.rng.integers(len(tests) + 1)]
            tests = self._grown(tuple(tests[at] for at in sorted(kept)), rows, gains, price)
        if not tests:
            return rest
        reworked = self.inserted(rest, self._draft(self._polished(tests, rows, gains, price)), value)
        return min(rest, reworked, key=_cost)

    def _with_default(self, state: RuleList, value: Value) -> RuleList:
        return self._list(state.rules, [*state.values[:-1], value], state.first)

    def _with_last_rule_negated(self, state: RuleList) -> RuleList:
        last = state.rules[-1]
        swapped = self._with_default(self.without(state, len(state.rules) - 1), state.values[-2])
        for test in last.tests:
            negated = test.negated()
            negated.passes[BLANK_SLOT] &= self.grid.telling[test.attribute]
            longer = self.inserted(swapped, self._draft((negated,)), state.values[-1], len(swapped.rules))
            swapped = min(swapped, longer, key=_cost)
        return swapped

    def _with_rule_moved(self, state: RuleList) -> RuleList:
        position, to = self.rng.integers(len(state.rules), size=2).tolist()
        return self.inserted(self.without(state, position), state.rules[position], state.values[position], to)

    def tidied(self, state: RuleList) -> RuleList:
        """Without the rules that no longer pay, and with the best default."""
        for position in reversed(range(len(state.rules))):
            state = min(self.without(state, position), state, key=_cost)
        leftover = self.statistics[:, state.first == len(state.rules)].sum(1)
        return self._with_default(state, self.objective.fit(leftover)[0]) if leftover.any() else state

    def simplified(self, state: RuleList) -> RuleList:
        """Another search's list on the same cases, without the rules and tests that do not pay here."""
        state = self.tidied(self._list(state.rules, state.values, state.first))
        for position in range(len(state.rules)):
            for test in state.rules[position].tests:
                if others := tuple(it for it in state.rules[position].tests if it is not test):
                    shorter = self.inserted(
                        self.without(state, position), self._draft(others), state.values[position], position
                    )
                    state = min(state, shorter, key=_cost)
        return self.tidied(state)

    def improved(self, state: RuleList, moves_per_rule: float, budget: float, progress: Progress) -> RuleList:
        self.splitter.work = moves = 0
        adding = 1.0
        while (
            done := max(moves / (moves_per_rule * (len(state.rules) + tuning.SPARE_RULES)), self.splitter.work / budget)
        ) < 1:
            progress(done)
            moves += 1
            move, before = self.rng.random(), state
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
                state = min(state, self._with_rule_moved(state), key=_cost)
            if self.trace and (gain := before.cost - state.cost) > _SHOWN_GAIN:
                self.trace(f"move {moves}: {len(state.values)} rules, {state.size} conditions, cost down {gain:.2f}")
        return self.tidied(state)


def search_list(
    sample: Sample,
    objective: ClassObjective,
    settings: Settings,
    rng: np.random.Generator,
    progress: Progress,
    trace: Trace,
) -> list[tuple[tuple[Test, ...], Value]]:
    """Each rule's tests and value. The last is the default, and has no tests."""
    search = ListSearch(sample, objective, settings, rng, trace)
    if trace:
        trace(sample.described())
    effort = settings.effort
    shares = sample.statistics.sum(1) / sample.statistics.sum()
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
        min(starts, key=_cost),
        (tuning.MOVES_PER_RULE - tuning.OPENING_MOVES * len(defaults)) * effort,
        (1 - spent) * tuning.LIST_WORK * effort,
        lambda done: progress(spent + (1 - spent) * done),
    )
    if sample.taught:
        best = ListSearch(sample.for_checking(), objective, settings, rng).simplified(best)
    rules = list(zip([*(rule.tests for rule in best.rules), ()], best.values, strict=True))
    predicted = np.zeros(len(sample.real), int)
    for tests, value in reversed(rules):
        predicted[_covered(sample.real, tests)] = objective.merits(value).argmax()
    for clear in clear_rules(sample, predicted, rng):
        if len(rules) <= search.most_rules and len(clear.tests) <= search.longest:
            rules.insert(0, clear)
    return rules

"""A short ordered rule list, by local search: keep each random change that lowers the cost."""

import math

import numpy as np

from induce.learn import tuning
from induce.learn.grid import BLANK_SLOT, Grid, Test
from induce.learn.objective import ClassObjective, Value
from induce.learn.pruned.list_builder import TIE, Draft, ListBuilder, RuleList, by_cost
from induce.learn.pruned.moves import choose_move
from induce.learn.pruned.rare import clear_rules
from induce.learn.pruned.sample import Sample
from induce.learn.settings import Progress, Settings
from induce.learn.trace import Trace
from induce.tables.table import Array

_SEED_BONUS = 1e6
"""More than any other gain, so that the case a rule is grown for passes all its tests."""
_SHOWN_GAIN = 0.005


def _covered(grid: Grid, tests: tuple[Test, ...]) -> Array:
    covers = np.ones(len(grid), bool)
    for test in tests:
        covers &= grid.answers(test)
    return covers


class ListSearch(ListBuilder):
    def __init__(
        self, sample: Sample, objective: ClassObjective, settings: Settings, rng: np.random.Generator, trace: Trace
    ) -> None:
        super().__init__(sample, objective, settings, rng)
        self.trace = trace
        self.best_possible = objective.most_earned(self.statistics)

    def _gains(self, state: RuleList, value: Value, position: int) -> tuple[Array, Array]:
        """The cases that a rule with this value at this position would change, and by how much."""
        gains = self.objective.earned(value, self.statistics) - state.earned + self.spared(state, position)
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
            if won - price * (len(tests) + 1) <= best_worth or lost <= TIE:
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
        regret = self.best_possible - state.earned + self.spared(state, 0)
        regret = (regret if against is None else regret * (state.first == against)).cumsum()
        if regret[-1] <= TIE:
            return state
        seed = int(regret.searchsorted(self.rng.random() * regret[-1]))
        value = self.objective.proposal(self.statistics[:, seed], state.values[state.first[seed]], self.rng)
        price = self.condition_price(state)
        position = (
            int(state.first[seed])
            if self.rng.random() < tuning.IN_PLACE_SHARE
            else int(self.rng.integers(state.first[seed] + 1))
        )
        rows, gains = self._gains(state, value, position)
        tests = self._grown((), rows, gains, price, seed)
        if len(tests) > 1:
            tests = self._polished(tests, rows, gains, price)
        return self.inserted(state, self.draft(tests), value, position if self.has_costs else None) if tests else state

    def _widened(self, rest: RuleList, rule: Draft, value: Value, position: int, most_cost: float) -> RuleList:
        """With one test fewer in the rule, and a new rule before it for the exceptions. Others may then be needless."""
        dropped = self.rng.integers(len(rule.tests))
        wider = self.inserted(rest, self.draft(rule.tests[:dropped] + rule.tests[dropped + 1 :]), value, position)
        excepted = self._with_new_rule(wider, position)
        return self.tidied(excepted) if excepted.cost < most_cost else wider

    def _guarded(self, rest: RuleList, rule: Draft, value: Value, position: int) -> RuleList:
        """With one more test, which spares the cases that fail it the rule's dear questions."""
        toll = self.prices.question * sum(self.extra_dearness[attribute] for attribute, _ in rule.asks)
        gains = (self.objective.earned(value, self.statistics) - rest.earned) * rule.covers - toll * self.case_weights
        rows = np.flatnonzero(rest.first >= position)
        guard = self.splitter.by_gain(rows, gains[rows], np.where(self.extra_dearness > 0, np.inf, 0))[0]
        return self.inserted(rest, self.draft((guard, *rule.tests)[-self.longest :]), value, position)

    def _with_rule_reworked(self, state: RuleList) -> RuleList:
        position = int(self.rng.integers(len(state.rules)))
        rule, value, rest = state.rules[position], state.values[position], self.without(state, position)
        move, price, tests = choose_move(tuning.REWORKS, self.rng.random()), self.condition_price(rest), rule.tests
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
        reworked = self.inserted(rest, self.draft(self._polished(tests, rows, gains, price)), value)
        return min(rest, reworked, key=by_cost)

    def _with_last_rule_negated(self, state: RuleList) -> RuleList:
        last = state.rules[-1]
        swapped = self.with_default(self.without(state, len(state.rules) - 1), state.values[-2])
        for test in last.tests:
            negated = test.negated()
            negated.passes[BLANK_SLOT] &= self.grid.telling[test.attribute]
            longer = self.inserted(swapped, self.draft((negated,)), state.values[-1], len(swapped.rules))
            swapped = min(swapped, longer, key=by_cost)
        return swapped

    def _with_rule_moved(self, state: RuleList) -> RuleList:
        position, to = self.rng.integers(len(state.rules), size=2).tolist()
        return self.inserted(self.without(state, position), state.rules[position], state.values[position], to)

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
            state = changed if changed.cost <= state.cost + TIE else state
            if len(state.rules) > 1 and move > 1 - tuning.SHIFTING_SHARE:
                state = min(state, self._with_rule_moved(state), key=by_cost)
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
        min(starts, key=by_cost),
        (tuning.MOVES_PER_RULE - tuning.OPENING_MOVES * len(defaults)) * effort,
        (1 - spent) * tuning.LIST_WORK * effort,
        lambda done: progress(spent + (1 - spent) * done),
    )
    if sample.taught:
        best = ListBuilder(sample.for_checking(), objective, settings, rng).simplified(best)
    rules = list(zip([*(rule.tests for rule in best.rules), ()], best.values, strict=True))
    predicted = np.zeros(len(sample.real), int)
    for tests, value in reversed(rules):
        predicted[_covered(sample.real, tests)] = objective.merits(value).argmax()
    for clear in clear_rules(sample, predicted, rng):
        if len(rules) <= search.most_rules and len(clear.tests) <= search.longest:
            rules.insert(0, clear)
    return rules

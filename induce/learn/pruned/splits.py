"""Finding the best yes-or-no test for some cases: by impurity, or by a gain that each case is given."""

from typing import NamedTuple

import numpy as np

from induce.learn import tuning
from induce.learn.grid import BLANK_SLOT, FIRST_VALUE, Grid, Test, run_starts, running_totals
from induce.learn.objective import Objective
from induce.tables.table import Array

_NO_WEIGHT = 1e-7
"""A side with less weight than this holds only the error of rounding."""


class _Values(NamedTuple):
    """The slots that some cases have values in, attribute by attribute, in the order in which to cut them."""

    attribute: Array
    slot: Array
    counts: Array
    """A row for each label."""
    distinct: Array
    """How many slots the same attribute has here."""
    grouped: Array
    """Whether it is a symbol whose values can be grouped in more than one way."""
    blanks: Array | None
    """For each label and attribute, the weight of the blanks, if there are any."""


class _Candidates(NamedTuple):
    """Tests that say yes to an attribute's values up to a place among the `_Values`, or to that one alone."""

    place: Array
    alone: Array
    takes_blanks: Array
    yes: Array
    """The statistics of the cases that pass."""
    choice: Array
    """The nats needed to name the test among its attribute's."""


class Splitter:
    """Also counts its work, so that searches are bounded without looking at a clock."""

    def __init__(self, grid: Grid, objective: Objective, price: float) -> None:
        self.grid, self.objective, self.price = grid, objective, price
        self.work = 0
        self.value_fee = tuning.VALUE_FEE * price
        surplus = np.log(np.maximum((grid.sizes - FIRST_VALUE) / tuning.FEW_VALUES, 1))
        self._choice_fees = tuning.MANY_VALUES_FEE * price * surplus
        self._cuts = np.flatnonzero(grid.ordered[grid.attribute_of] & (grid.slot_of >= FIRST_VALUE))
        self._cut_attribute = grid.attribute_of[self._cuts]

    def fee(self, test: Test) -> float:
        """What choosing among many values, and listing more than one, adds to the loss."""
        if self.grid.ordered[test.attribute]:
            return 0.0
        listed = int(np.count_nonzero(test.passes[FIRST_VALUE:]))
        extra = max(0, min(listed, len(test.passes) - FIRST_VALUE - listed) - 1)
        return self.value_fee * extra + float(self._choice_fees[test.attribute])

    def _values(self, bins: Array, counts: Array, totals: Array) -> _Values:
        grid = self.grid
        attribute, slot = grid.attribute_of.take(bins), grid.slot_of.take(bins)
        blanks = None
        if not (valued := slot != BLANK_SLOT).all():
            blanks = np.zeros((len(totals), len(grid.scales)))
            blanks[:, attribute[~valued]] = counts[:, ~valued]
            attribute, slot, counts = attribute[valued], slot[valued], counts[:, valued]
        distinct = np.bincount(attribute).take(attribute)
        if (grouped := ~grid.ordered.take(attribute) & (distinct > 2)).any():
            # Sorted by the share of one label, the best group of values is a run from one end (Breiman).
            order = np.lexsort((grouped * counts[totals.argmax()] / counts.sum(0), attribute))
            slot, counts = slot.take(order), counts.take(order, 1)
        return _Values(attribute, slot, counts, distinct, grouped, blanks)

    @staticmethod
    def _candidates(values: _Values) -> _Candidates:
        place = np.arange(len(values.slot))
        yes = running_totals(values.counts, run_starts(values.attribute))
        one_of = np.log(np.maximum(values.distinct - 1, 1))
        choice = np.where(values.grouped, (values.distinct - 2) * np.log(2), one_of)
        # With more than two labels, no one order holds the best group, so each value is also tried alone.
        if len(yes) > 2 and len(single := place[values.grouped]):
            place, yes = np.append(place, single), np.hstack([yes, values.counts[:, single]])
            choice = np.append(choice, one_of[single])
        return _Candidates(place, np.arange(len(place)) >= len(values.slot), np.zeros(len(place), bool), yes, choice)

    @staticmethod
    def _with_blanks(tests: _Candidates, values: _Values) -> _Candidates:
        """Each test again with the blanks on its side, where its attribute has any."""
        if values.blanks is None:
            return tests
        blanks = values.blanks.take(values.attribute.take(tests.place), 1)
        both = np.flatnonzero(blanks.any(0))
        again = np.append(np.arange(len(tests.place)), both)
        yes = np.hstack([tests.yes, (tests.yes + blanks)[:, both]])
        takes_blanks = np.arange(len(again)) >= len(tests.place)
        return _Candidates(tests.place[again], tests.alone[again], takes_blanks, yes, tests.choice[again])

    def _test(self, values: _Values, tests: _Candidates, best: int, heavier: bool) -> Test:
        """Slots that no case here falls in go with the `heavier` side or, for a number, the nearer."""
        place, alone, slot = int(tests.place[best]), tests.alone[best], values.slot
        attribute = int(values.attribute[place])
        start, end = values.attribute.searchsorted([attribute, attribute + 1])
        passes = np.zeros(self.grid.sizes[attribute], bool)
        if place == end - 1 and not alone:
            passes[:] = True
        elif self.grid.ordered[attribute]:
            passes[: (slot[place] + slot[place + 1] + 1) // 2] = True
        else:
            passes[:] = heavier
            passes[slot[start:end]] = False
            passes[slot[place if alone else start : place + 1]] = True
        has_blanks = values.blanks is not None and values.blanks[:, attribute].any()
        passes[BLANK_SLOT] = tests.takes_blanks[best] if has_blanks else heavier
        return Test(attribute, passes)

    def by_impurity(
        self,
        rows: Array,
        labels: Array,
        weights: Array | None,
        totals: Array,
        attributes: Array | None = None,
        dearness: Array | None = None,
    ) -> tuple[Test, float] | None:
        """The split that leaves the least impurity, and what it gains. `totals` are the rows' statistics.

        With the `dearness` of each attribute, it is the split that gains most for its price.
        """
        grid, impurity = self.grid, self.objective.impurity
        if not (seen := totals > 0).all():
            labels, totals = (seen.cumsum() - 1).take(labels), totals[seen]
        bins, counts = grid.tally(rows, labels, len(totals), weights, attributes)
        width = len(grid.scales if attributes is None else attributes)
        self.work += tuning.SPLIT_WORK + len(rows) * width + tuning.COUNT_WORK * counts.size
        if not len((values := self._values(bins, counts, totals)).slot):
            return None
        tests = self._with_blanks(self._candidates(values), values)
        no = totals[:, None] - tests.yes
        costs = impurity(tests.yes) + impurity(no) + tuning.CHOICE_PENALTY * tests.choice
        costs[no.sum(0) < _NO_WEIGHT] = np.inf
        if costs[best := int(costs.argmin())] == np.inf:
            return None
        whole = float(impurity(totals[:, None])[0])
        if dearness is not None and whole - costs[best] > self.price:
            best = int(((whole - costs - self.price) / dearness.take(values.attribute.take(tests.place))).argmax())
        test = self._test(values, tests, best, tests.yes[:, best].sum() > no[:, best].sum())
        return test, whole - float(costs[best])

    def by_gain(self, rows: Array, gains: Array, tolls: Array | None = None) -> tuple[Test, float]:
        """The test whose passing rows have the largest sum of `gains`, and that sum less its fee and toll."""
        grid = self.grid
        width = len(grid.scales)
        self.work += tuning.SPLIT_WORK // 2 + len(rows) * width + len(grid.slot_of)
        sums = np.bincount(grid.bins.take(rows, 0).ravel(), gains.repeat(width), len(grid.slot_of)).astype(float)
        blanks = sums.take(grid.starts)
        sums[grid.starts] = 0
        bonus = np.maximum(blanks, 0) - (0 if tolls is None else tolls)
        totals = np.add.reduceat(sums, grid.starts)
        # Either list the values that gain, or the values that lose.
        listing = np.add.reduceat(np.maximum(sums - self.value_fee, 0), grid.starts) + self.value_fee
        barring = totals + np.add.reduceat(np.maximum(-sums - self.value_fee, 0), grid.starts) + self.value_fee
        scores = np.where(grid.ordered, -np.inf, np.maximum(listing, barring) + bonus - self._choice_fees)
        attribute = int(scores.argmax())
        score, passes = float(scores[attribute]), None
        if len(self._cuts):
            running = sums.cumsum()
            below = running.take(self._cuts) - running.take(grid.starts).take(self._cut_attribute)
            above = totals.take(self._cut_attribute) - below
            best = np.maximum(below, above) + bonus.take(self._cut_attribute)
            if best[place := int(best.argmax())] > score:
                attribute, score = int(self._cut_attribute[place]), float(best[place])
                passes = np.arange(grid.sizes[attribute]) <= grid.slot_of[self._cuts[place]]
                passes ^= above[place] > below[place]
        if passes is None:
            own = sums[grid.starts[attribute] :][: grid.sizes[attribute]]
            passes = own > self.value_fee if listing[attribute] >= barring[attribute] else own >= -self.value_fee
        passes[BLANK_SLOT] = blanks[attribute] > 0
        return Test(attribute, passes), score

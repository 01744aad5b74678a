"""Finding the best yes-or-no test for some cases: by entropy, or by a gain that each case is given."""

import numpy as np

from induce.learn.grid import (
    BLANK_SLOT,
    FIRST_VALUE,
    Grid,
    Test,
    disorder,
    run_starts,
    running_totals,
)
from induce.tables.table import Array

_CALL_WORK = 20_000
"""The fixed cost of a search, in cells counted."""
_CHOICE_PENALTY = 0.5
"""The share of the nats needed to name a test that its gain must repay. It stops many values winning by luck."""
_VALUE_FEE = 0.1
_FEW_VALUES = 8
_MANY_VALUES_FEE = 3


class Splitter:
    """Also counts its work, so that searches are bounded without looking at a clock."""

    def __init__(self, grid: Grid, price: float) -> None:
        self.grid = grid
        self.work = 0
        self.value_fee = _VALUE_FEE * price
        # Among many values, one will fit a few noisy rows by luck.
        surplus = np.log(np.maximum((grid.sizes - FIRST_VALUE) / _FEW_VALUES, 1))
        self._choice_fees = _MANY_VALUES_FEE * price * surplus
        self._ordered_bins = grid.ordered[grid.attribute_of]
        self._cuts = np.flatnonzero(self._ordered_bins & (grid.slot_of >= FIRST_VALUE))
        self._cut_owner = grid.attribute_of[self._cuts]

    def fee(self, test: Test) -> float:
        """What choosing among many values, and listing more than one, costs in errors."""
        if self.grid.ordered[test.attribute]:
            return 0.0
        listed = int(np.count_nonzero(test.passes[FIRST_VALUE:]))
        extra = max(0, min(listed, len(test.passes) - FIRST_VALUE - listed) - 1)
        return self.value_fee * extra + float(self._choice_fees[test.attribute])

    def by_entropy(
        self, rows: Array, labels: Array, weights: Array, totals: Array, attributes: Array | None = None
    ) -> tuple[Test, float] | None:
        """The split that leaves the least disorder, and the nats it gains. `totals` are the class weights."""
        grid = self.grid
        seen = totals > 0
        if not seen.all():
            labels, totals = (seen.cumsum() - 1).take(labels), totals[seen]
        bins, counts = grid.tally(rows, labels, len(totals), weights, attributes)
        self.work += _CALL_WORK + len(rows) * len(grid.scales if attributes is None else attributes) + 6 * counts.size
        owner, slot = grid.attribute_of.take(bins), grid.slot_of.take(bins)
        blanks = None
        if not (valued := slot != BLANK_SLOT).all():
            blanks = np.zeros((len(totals), len(grid.scales)))
            blanks[:, owner[~valued]] = counts[:, ~valued]
            owner, slot, counts = owner[valued], slot[valued], counts[:, valued]
        if not len(owner):
            return None
        symbolic = ~grid.ordered.take(owner)
        distinct = np.bincount(owner).take(owner)
        if (grouped := symbolic & (distinct > 2)).any():
            # Sorted by the share of one class, the best group of values is a run from one end (Breiman).
            order = np.lexsort((grouped * counts[totals.argmax()] / counts.sum(0), owner))
            slot, counts = slot.take(order), counts.take(order, 1)
        first = run_starts(owner)
        yes = running_totals(counts, first)
        choices = np.log(np.maximum(distinct - 1, 1))
        penalty = np.where(grouped, (distinct - 2) * np.log(2), choices)
        places = np.arange(len(owner))
        alone = places[grouped] if len(totals) > 2 else places[:0]
        if len(alone):
            places, yes = np.append(places, alone), np.hstack([yes, counts[:, alone]])
            penalty = np.append(penalty, choices[alone])
        is_alone = np.arange(len(places)) >= len(owner)
        with_blank = np.zeros(len(places), bool)
        if blanks is not None:
            spare = blanks.take(owner.take(places), 1)
            free = grid.telling.take(owner.take(places))
            # Blanks that say nothing go with the majority; the others may take either side.
            with_blank = ~free & (2 * yes.sum(0) > totals.sum() - spare.sum(0))
            both = np.flatnonzero(free & spare.any(0))
            yes = np.hstack([yes + spare * with_blank, (yes + spare)[:, both]])
            again = np.append(np.arange(len(places)), both)
            places, penalty, is_alone = places[again], penalty[again], is_alone[again]
            with_blank = np.append(with_blank, np.ones(len(both), bool))
        no = totals[:, None] - yes
        costs = disorder(yes) + disorder(no) + _CHOICE_PENALTY * penalty
        costs[no.sum(0) < 1e-7] = np.inf
        best = int(costs.argmin())
        if costs[best] == np.inf:
            return None
        place = int(places[best])
        attribute = int(owner[place])
        start, end = owner.searchsorted([attribute, attribute + 1])
        passes = np.zeros(grid.sizes[attribute], bool)
        heavier = yes[:, best].sum() > no[:, best].sum()
        if place == end - 1 and not is_alone[best]:
            passes[:] = True
        elif symbolic[place]:
            passes[:] = heavier
            passes[slot[start:end]] = False
            passes[slot[place if is_alone[best] else start : place + 1]] = True
        else:
            passes[: (slot[place] + slot[place + 1] + 1) // 2] = True
        has_blanks = blanks is not None and blanks[:, attribute].any()
        passes[BLANK_SLOT] = with_blank[best] if has_blanks else heavier
        return Test(attribute, passes), float(disorder(totals[:, None])[0] - costs[best])

    def by_gain(self, rows: Array, gains: Array) -> tuple[Test, float]:
        """The test whose passing rows have the largest sum of `gains`, and that sum less its fee."""
        grid = self.grid
        width = len(grid.scales)
        self.work += _CALL_WORK // 2 + len(rows) * width + len(grid.slot_of)
        sums = np.bincount(grid.bins.take(rows, 0).ravel(), gains.repeat(width), len(grid.slot_of)).astype(float)
        blanks = sums.take(grid.starts)
        sums[grid.starts] = 0
        bonus = np.maximum(blanks, 0) * grid.telling
        totals = np.add.reduceat(sums, grid.starts)
        # Either list the values that gain, or the values that lose.
        listing = np.add.reduceat(np.maximum(sums - self.value_fee, 0), grid.starts) + self.value_fee
        barring = totals + np.add.reduceat(np.maximum(-sums - self.value_fee, 0), grid.starts) + self.value_fee
        scores = np.where(grid.ordered, -np.inf, np.maximum(listing, barring) + bonus - self._choice_fees)
        attribute = int(scores.argmax())
        score, passes = float(scores[attribute]), None
        if len(self._cuts):
            running = sums.cumsum()
            below = running.take(self._cuts) - running.take(grid.starts).take(self._cut_owner)
            above = totals.take(self._cut_owner) - below
            best = np.maximum(below, above) + bonus.take(self._cut_owner)
            if best[place := int(best.argmax())] > score:
                attribute, score = int(self._cut_owner[place]), float(best[place])
                passes = np.arange(grid.sizes[attribute]) <= grid.slot_of[self._cuts[place]]
                passes ^= above[place] > below[place]
        if passes is None:
            own = sums[grid.starts[attribute] :][: grid.sizes[attribute]]
            passes = own > self.value_fee if listing[attribute] >= barring[attribute] else own >= -self.value_fee
        passes[BLANK_SLOT] = bonus[attribute] > 0
        return Test(attribute, passes), score

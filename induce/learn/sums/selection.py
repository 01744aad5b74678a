"""Adding, dropping and swapping terms among a few hundred, where the loss is taken to be quadratic."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from induce.learn.sums import tuning
from induce.learn.sums.fitting import Fit
from induce.tables.table import Array


class Pool(NamedTuple):
    """Terms to choose among. The first are those of the present fit."""

    fees: Array
    sizes: Array
    signs: Array
    """The sign that each amount must have: 0 for either, and NaN where neither will do."""
    asks: Array
    """For each term, which of the columns it needs."""


Cost = Callable[[Array, Array, Array], Array]
"""From the loss, the fees and the size."""


def _or_none(values: Array) -> Array:
    """With zeros at the end, for the move that takes no term."""
    return np.concatenate([values, np.zeros((1, *values.shape[1:]), values.dtype)])


def _without_each(values: Array) -> Array:
    """The total of the values less each one, and last the whole total."""
    totals: Array = values.sum(0) - _or_none(values)
    return totals


class Selection:
    """A move drops one chosen term or none, and adds one term or none. Every move is priced at once."""

    def __init__(self, pool: Pool, design: Array, fit: Fit, ridge: float) -> None:
        """`design` is overwritten, as it is large."""
        self.pool, self.ridge, self.loss = pool, ridge, fit.loss
        self.chosen = list(range(len(fit.amounts)))
        root = np.sqrt(fit.stiffness).astype(np.float32)
        self.design = design
        self.design -= (self.design @ (fit.stiffness / fit.stiffness.sum()).astype(np.float32))[:, None]
        self.design *= root
        self.variances = np.einsum("ij,ij->i", self.design, self.design).astype(float) + ridge
        self.shared = self._shared(self.chosen)
        self.aims = fit.amounts @ self.shared + self.design @ (fit.pull / root).astype(np.float32)
        self.aims[self.chosen] -= ridge * fit.amounts

    def _shared(self, terms: list[int]) -> Array:
        shared: Array = (self.design[terms] @ self.design.T).astype(float)
        shared[range(len(terms)), terms] += self.ridge
        return shared

    def losses(self) -> Array:
        """After each move, by the term dropped and the term added; infinite where the move is not allowed."""
        inverse = np.linalg.inv(self.shared[:, self.chosen])
        amounts, stand_ins, slack = inverse @ self.aims[self.chosen], inverse @ self.shared, inverse.diagonal()
        pulls = self.aims - amounts @ self.shared + _or_none(stand_ins * (amounts / slack)[:, None])
        own = self.variances - (stand_ins * self.shared).sum(0) + _or_none(stand_ins**2 / slack[:, None])
        # The near twin of chosen terms would gain only by sharing their amounts, and so dodging the ridge.
        ratios = stand_ins / slack[:, None]
        sharing = (
            1
            + (stand_ins**2).sum(0)
            + _or_none(ratios * (ratios * (inverse**2).sum(1)[:, None] - 2 * inverse @ stand_ins))
        )
        allowed = own > tuning.INDEPENDENCE * self.variances + np.minimum(
            tuning.TWIN * self.ridge * sharing, self.variances / 2
        )
        allowed &= pulls * self.pool.signs >= 0
        allowed[:, self.chosen] = False
        gains = np.divide(pulls**2, own, out=np.full(own.shape, -np.inf), where=allowed)
        losses: Array = self.loss + _or_none(amounts**2 / slack)[:, None] - _or_none(gains.T).T
        return losses

    def _move(self, dropped: int, added: int, loss: float) -> None:
        self.loss = loss
        if dropped < len(self.chosen):
            del self.chosen[dropped]
            self.shared = np.delete(self.shared, dropped, 0)
        if added < len(self.design):
            self.chosen.append(added)
            self.shared = np.vstack([self.shared, self._shared([added])])

    def improvements(self, cost: Cost, question_prices: Array, most_terms: float) -> Iterator[list[int]]:
        """The chosen terms after each move, for as long as the best move pays and the candidates are not stale."""
        pool = self.pool
        stale = self.loss * tuning.STALE
        while self.loss > stale:
            losses = self.losses()
            asked = _without_each(pool.asks[self.chosen]) > 0
            fees = _without_each(pool.fees[self.chosen])[:, None] + _or_none(pool.fees)
            fees += (asked @ question_prices)[:, None] + (~asked * question_prices) @ _or_none(pool.asks).T
            costs = cost(losses, fees, _without_each(pool.sizes[self.chosen])[:, None] + _or_none(pool.sizes))
            if len(self.chosen) >= most_terms:
                costs[-1, :-1] = np.inf
            dropped, added = divmod(int(costs.argmin()), costs.shape[1])
            if costs[dropped, added] > costs[-1, -1] - tuning.LEAST_GAIN:
                return
            self._move(dropped, added, losses[dropped, added])
            yield list(self.chosen)

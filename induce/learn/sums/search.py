"""The search for the terms: in each round, gather candidates, make a few moves among them, and refit."""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np

from induce.kb.model import USUAL_COST
from induce.learn.settings import Progress, Settings
from induce.learn.sums import tuning
from induce.learn.sums.catalogue import Catalogue, Key
from induce.learn.sums.directions import Directions
from induce.learn.sums.fitting import Fit, least_squares, logistic
from induce.learn.sums.selection import Pool, Selection
from induce.learn.sums.terms import Rows, Term
from induce.tables.table import Array


class Draft(NamedTuple):
    keys: list[Key]
    fit: Fit


class Search:
    def __init__(self, catalogue: Catalogue, rows: Rows, style: tuning.Style, settings: Settings) -> None:
        self.catalogue, self.rows, self.style = catalogue, rows, style
        self.directions = Directions(rows, settings)
        self.fitted = least_squares if style.slopes else logistic
        self.weight = float(rows.weights.sum())
        self.empty = self.draft([])
        self.scale = self.weight if style.slopes else self.empty.fit.loss
        self.luck = style.luck * math.log(catalogue.choices)
        costs = {name: cost for name, cost in (settings.question_costs or {}).items() if cost > USUAL_COST}
        self.costly = list(costs)
        self.question_prices = (np.array(list(costs.values())) - USUAL_COST) * tuning.QUESTION_PRICE * self.scale
        self.leniency = 1.0
        self.refused: set[Key] = set()

    def terms(self, keys: list[Key]) -> list[Term]:
        return list(map(self.catalogue.term, keys))

    def draft(self, keys: list[Key]) -> Draft:
        """The terms fitted, less any that would point the wrong way."""
        fit = self.fitted(self.catalogue.design(keys).astype(float), self.rows, self.style.ridge)
        agreement = fit.amounts * self.directions.signs(self.terms(keys))
        if (agreement < 0).any():
            return self.draft([key for at, key in enumerate(keys) if at != agreement.argmin()])
        return Draft(keys, fit)

    def _cost(self, loss: Array, fees: Array, size: Array) -> Array:
        if self.style.slopes:
            loss = self.weight * np.log(np.maximum(loss, tuning.EXACT_FIT * self.empty.fit.loss))
            # As terms use up the rows, the error that is left says ever less about the noise.
            fees = -self.weight * np.log(np.maximum(1 - fees / self.weight, tuning.EXACT_FIT))
        length = np.log(size + tuning.SIZE_ALLOWANCE) + size / tuning.LONG
        cost: Array = loss + fees + self.leniency * self.style.brevity * self.scale * length
        return cost

    def _pool(self, keys: list[Key]) -> Pool:
        terms, design = self.terms(keys), self.catalogue.design(keys)
        sizes = np.array([len(key) for key in keys], float)
        fees = [sum(self.catalogue.fees[number] for number in key) for key in keys] + (sizes - 1) * self.style.product
        asks = [[any(factor.name == name for factor in term) for name in self.costly] for term in terms]
        signs = self.directions.signs(terms)
        signs[np.array([key in self.refused for key in keys], bool) | ~self._well_founded(design)] = np.nan
        asked = np.array(asks, float).reshape(len(keys), len(self.costly))
        return Pool(design, fees * self.luck * self.leniency, sizes, signs, asked)

    def _well_founded(self, design: Array) -> Array:
        """Whether each term applies to enough rows, and leaves out enough."""
        weights = self.rows.weights.astype(np.float32)
        founded: Array = np.minimum((design != 0) @ weights, (design != 1) @ weights) >= self.catalogue.least_rows
        return founded

    def cost(self, draft: Draft) -> float:
        pool = self._pool(draft.keys)
        fees = pool.fees.sum() + pool.asks.any(0) @ self.question_prices
        return float(self._cost(np.array(draft.fit.loss), fees, pool.sizes.sum()))

    def improved(self, draft: Draft, most_terms: float) -> Draft | None:
        """A cheaper draft, or the same one if a promising move turned out not to pay, or None if none promises."""
        keys = self.catalogue.candidates(*draft)
        selection = Selection(self._pool(keys), draft.fit, self.style.ridge)
        moves = list(
            islice(selection.improvements(self._cost, self.question_prices, most_terms), tuning.MOVES_PER_ROUND)
        )
        if not moves:
            return None
        first, to_beat = moves[0], self.cost(draft)
        while moves:
            if self.cost(tried := self.draft([keys[at] for at in moves[-1]])) < to_beat:
                return tried
            moves = moves[: len(moves) // 2]
        added = {keys[at] for at in first} - {*draft.keys}
        self.refused |= added
        return draft if added else None

    def run(self, most_terms: float, progress: Progress) -> list[Term]:
        draft = self.empty
        for stage, leniency in enumerate(tuning.LENIENCIES):
            self.leniency, self.refused = leniency, set()
            for done in range(tuning.MOST_ROUNDS):
                if len(self.refused) >= tuning.MOST_REFUSALS or not (better := self.improved(draft, most_terms)):
                    break
                draft = better
                progress((stage + done / (done + tuning.MOVES_PER_ROUND)) / len(tuning.LENIENCIES))
        return self.terms(draft.keys)

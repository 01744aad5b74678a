"""The search for the terms: in each round, gather candidates, make a few moves among them, and refit."""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np

from induce.kb.model import USUAL_COST
from induce.learn.model import Job
from induce.learn.settings import Progress
from induce.learn.sums import tuning
from induce.learn.sums.catalogue import Catalogue, Key
from induce.learn.sums.directions import Directions
from induce.learn.sums.fitting import Fit
from induce.learn.sums.losses import Loss
from induce.learn.sums.selection import Pool, Selection
from induce.learn.sums.terms import Term
from induce.tables.table import Array
from induce.words import count


class Draft(NamedTuple):
    keys: list[Key]
    fit: Fit


class Search:
    def __init__(self, catalogue: Catalogue, loss: Loss, fees: tuning.Fees, job: Job) -> None:
        settings, self.trace = job.settings, job.trace
        self.catalogue, self.loss, self.fees = catalogue, loss, fees
        self.directions = Directions(loss.rows, settings)
        # More rows can afford to be surer that a term is real.
        self.luck = fees.luck * math.log(catalogue.choices * max(1, loss.scale / tuning.SMALL_TABLE))
        self.places = {name: place for place, name in enumerate(catalogue.makers)}
        costs = np.array([(settings.question_costs or {}).get(name, USUAL_COST) for name in self.places])
        self.question_prices = np.maximum(costs - USUAL_COST, 0) * tuning.QUESTION_PRICE * loss.scale
        self.question_prices += fees.column * math.log(len(self.places))
        self.ridge = 0.0
        self.refused: set[Key] = set()
        """Terms that promised a gain, and gave none when they were fitted."""

    def _terms(self, keys: list[Key]) -> list[Term]:
        return list(map(self.catalogue.term, keys))

    def _draft(self, keys: list[Key]) -> Draft:
        """The terms fitted, less any that would point the wrong way."""
        fit = self.loss.fit(self.catalogue.design(keys).astype(float), self.ridge)
        agreement = fit.amounts * self.directions.signs(self._terms(keys))
        if (agreement < 0).any():
            return self._draft([key for at, key in enumerate(keys) if at != agreement.argmin()])
        return Draft(keys, fit)

    def _cost(self, loss: Array, fees: Array, size: Array) -> Array:
        length = np.log(size + tuning.SIZE_ALLOWANCE) + size / tuning.LONG
        cost: Array = self.loss.deviance(loss, fees) + self.fees.brevity * self.loss.scale * length
        return cost

    def _pool(self, keys: list[Key]) -> Pool:
        terms, sizes = self._terms(keys), np.array([len(key) for key in keys], float)
        fees = [sum(self.catalogue.fees[number] for number in key) for key in keys] + (sizes - 1) * self.fees.product
        asks = np.zeros((len(keys), len(self.places)))
        for asked, term in zip(asks, terms, strict=True):
            for factor in term:
                asked[self.places[factor.name]] = 1
        return Pool(fees * self.luck, sizes, self.directions.signs(terms), asks)

    def _total_cost(self, draft: Draft) -> float:
        pool = self._pool(draft.keys)
        fees = pool.fees.sum() + pool.asks.any(0) @ self.question_prices
        return float(self._cost(np.array(draft.fit.loss), fees, pool.sizes.sum()))

    def _improved(self, draft: Draft, most_terms: float) -> Draft | None:
        """A cheaper draft, or the same one if a promising term turned out not to pay, or None if none promises."""
        candidates = [key for key in self.catalogue.candidates(*draft) if key not in self.refused]
        keys = [*draft.keys, *candidates]
        selection = Selection(self._pool(keys), self.catalogue.design(keys), draft.fit, self.ridge)
        improvements = selection.improvements(self._cost, self.question_prices, most_terms)
        if not (moves := list(islice(improvements, tuning.MOVES_PER_ROUND))):
            return None
        first, to_beat = moves[0], self._total_cost(draft)
        while moves:
            if self._total_cost(tried := self._draft([keys[at] for at in moves[-1]])) < to_beat:
                return tried
            moves = moves[: len(moves) // 2]
        added = {keys[at] for at in first} - {*draft.keys}
        self.refused |= added
        return draft if added else None

    def _straightened(self, draft: Draft) -> Draft | None:
        """Terms that together mimic a straight line cannot be given up one at a time, so the line is tried whole."""
        tries = self.catalogue.straightened(draft.keys)
        best = min(map(self._draft, tries), key=self._total_cost, default=draft)
        return best if self._total_cost(best) < self._total_cost(draft) - tuning.LEAST_GAIN else None

    def _plainest(self, draft: Draft) -> Draft:
        """Without the bends that gain only by sharing a line's amount, and so dodging the ridge."""
        if any(self.catalogue.straightened(draft.keys)):
            self.ridge = tuning.EXACT_FIT
            plain = self._draft(draft.keys)
            while better := self._straightened(plain):
                self._tell(draft, better)
                draft = plain = better
        return draft

    def _tell(self, before: Draft, after: Draft) -> None:
        if self.trace and before is not after:
            for word, keys, others in ("drop", before.keys, after.keys), ("add ", after.keys, before.keys):
                for term in self._terms([key for key in keys if key not in others]):
                    self.trace(f"  {word} {' times '.join(factor.text for factor in term)}")
            self.trace(f"{count(len(after.keys), 'term')}, cost {self._total_cost(after):.2f}")

    def run(self, most_terms: float, progress: Progress) -> list[Term]:
        draft, settled = self._draft([]), False
        for done in range(1, tuning.MOST_ROUNDS + 1):
            if (ridge := self.loss.ridge_after(draft.fit)) != self.ridge:
                self.ridge = ridge
                draft = self._draft(draft.keys)
            settled |= len(self.refused) >= tuning.MOST_REFUSALS
            if not (better := (None if settled else self._improved(draft, most_terms)) or self._straightened(draft)):
                break
            self._tell(draft, better)
            before, draft = draft, better
            settled = 0 < self._total_cost(before) - self._total_cost(draft) < self.fees.trifle * self.loss.scale
            progress(done / (done + tuning.USUAL_ROUNDS))
        return self._terms(self._plainest(draft).keys)

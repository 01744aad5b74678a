"""Every factor's values on the rows, and the terms that are worth scoring exactly."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from induce.kb.entries import Op
from induce.learn.sums import tuning
from induce.learn.sums.factors import Groups, Thresholds, blank_factors
from induce.learn.sums.fitting import Fit
from induce.learn.sums.sampling import Samples
from induce.learn.sums.terms import Factor, Term
from induce.tables.table import Array

Key = tuple[int, ...]
"""A term, as the sorted numbers of its factors."""

_TINY = 1e-20


class Catalogue:
    """Slopes are scaled to a mean square of 1, so that single precision serves in any units."""

    def __init__(self, samples: Samples, slopes: bool) -> None:
        rows = self.rows = samples.to_search
        # The thresholds that matter for a rare class lie where its rows do.
        spacing = rows.weights if slopes else rows.weights * np.abs(rows.target - rows.mean(rows.target))
        positive = {name for name, column in samples.whole.columns.items() if slopes and not (column.data <= 0).any()}
        self.shares = rows.weights / rows.weights.sum()
        self.least_rows = tuning.LEAST_ROWS[bool(rows.weights.sum() > tuning.SMALL_TABLE)]
        self.makers = {
            name: Thresholds(column, spacing, slopes, name in positive)
            if column.ordered
            else Groups(column, rows, self.least_rows)
            for name, column in rows.columns.items()
            if not column.blanks().all()
        }
        offers = [list(dict.fromkeys([*it.factors(), *blank_factors(it.column)])) for it in self.makers.values()]
        self.choices = sum(map(len, offers))
        self.factors = [factor for offer in self._affordable(offers) for factor in offer]
        self.numbers = {factor: number for number, factor in enumerate(self.factors)}
        self.matrix = self._matrix(self.factors)
        self.squares = self.matrix**2 if slopes else self.matrix
        self.values = list(self.matrix)
        self.fees = list(map(self._fee, self.factors))
        self.founded: dict[Key, bool] = {}
        self.neighbours = cache(self._neighbours)
        self.stiffness = rows.weights
        self.overlaps: dict[int, Array] = {}
        kinds = [(factor.name, factor.sloped, factor.direction) for factor in self.factors]
        starts = [at for at, kind in enumerate(kinds) if not at or kind != kinds[at - 1]]
        self.families = [slice(start, end) for start, end in zip(starts, [*starts[1:], len(kinds)], strict=False)]

    def _matrix(self, factors: list[Factor]) -> Array:
        matrix = np.empty((len(factors), len(self.rows.target)), np.float32)
        for row, factor in zip(matrix, factors, strict=True):
            values = self.rows.filled(factor)
            row[:] = values * (1 / (np.sqrt(values**2 @ self.shares) or 1)) if factor.sloped else values
        return matrix

    def _affordable(self, offers: list[list[Factor]]) -> list[list[Factor]]:
        room = tuning.SEARCH_CELLS / len(self.rows.target)
        if self.choices <= room:
            return offers
        weights = self.shares.astype(np.float32)
        pull = weights * (self.rows.target - self.rows.mean(self.rows.target)).astype(np.float32)

        def promise(offer: list[Factor]) -> float:
            matrix = self._matrix(offer)
            variances = np.maximum(matrix**2 @ weights - (matrix @ weights) ** 2, tuning.INDEPENDENCE)
            return float(((matrix @ pull) ** 2 / variances).max(initial=0))

        offers = sorted(offers, key=promise, reverse=True)
        return offers[: max(1, int(np.cumsum(list(map(len, offers))).searchsorted(room)))]

    def _fee(self, factor: Factor) -> float:
        about_blanks = factor.test and factor.test.op in (Op.UNKNOWN, Op.KNOWN)
        return tuning.PLAIN_FACTOR if about_blanks else self.makers[factor.name].fee(factor)

    def number(self, factor: Factor) -> int:
        if factor not in self.numbers:
            self.numbers[factor] = len(self.factors)
            self.factors.append(factor)
            self.values.extend(self._matrix([factor]))
            self.fees.append(self._fee(factor))
        return self.numbers[factor]

    def term(self, key: Key) -> Term:
        return tuple(self.factors[number] for number in key)

    def design(self, keys: list[Key]) -> Array:
        design = np.empty((len(keys), len(self.rows.target)), np.float32)
        for row, (first, *second) in zip(design, keys, strict=True):
            np.multiply(self.values[first], self.values[second[0]] if second else 1, out=row)
        return design

    def _best(self, gains: Array, most: int) -> Iterator[tuple[int, int]]:
        """The places of the largest gains, but in each column only one from each family, as the rest are much alike."""
        places = np.array([gains[family].argmax(0) + family.start for family in self.families])
        best = np.take_along_axis(gains, places, 0)
        for family, column in zip(*np.unravel_index(np.argsort(-best, None, "stable")[:most], best.shape), strict=True):
            if best[family, column] > 0:
                yield int(places[family, column]), int(column)

    def singles(self, keys: list[Key], fit: Fit) -> list[Key]:
        """The factors that would gain most beside the present terms, best first."""
        terms = np.vstack([np.ones(len(fit.pull)), self.design(keys)])
        weighted = terms * fit.stiffness
        shared = self.matrix @ np.vstack([weighted, fit.pull], dtype=np.float32).T
        shared, pulls = shared[:, :-1], shared[:, -1]
        whole = self.squares @ fit.stiffness.astype(np.float32)
        own = whole - (shared @ np.linalg.pinv(weighted @ terms.T, hermitian=True) * shared).sum(1)
        gains = pulls**2 / (np.maximum(own, tuning.INDEPENDENCE * whole) + _TINY)
        return [(number,) for number, _ in self._best(gains[:, None], tuning.SINGLES_TRIED)]

    def _overlaps(self, parents: list[int], stiffness: Array) -> tuple[Array, Array]:
        """For each factor under each parent: the multiple of the parent that it is nearest, and what that leaves.

        They are kept, since for least squares they are the same in every round.
        """
        if stiffness is not self.stiffness:
            self.stiffness, self.overlaps = stiffness, {}
        if new := [number for number in parents if number not in self.overlaps]:
            weighted = self.design([(number, number) for number in new]) * stiffness.astype(np.float32)
            shared = weighted @ self.matrix.T
            whole = shared if self.squares is self.matrix else weighted @ self.squares.T
            nearest = shared / (weighted.sum(1, keepdims=True) + _TINY)
            own = whole - nearest * shared
            own[own <= tuning.INDEPENDENCE * whole] = np.inf
            self.overlaps.update(zip(new, np.stack([nearest, own], 1), strict=True))
        nearest, own = np.stack([self.overlaps[number] for number in parents], 1)
        return nearest, own

    def products(self, parents: list[int], fit: Fit) -> Iterator[Key]:
        """The products with one of the parents that would gain most beside that parent alone."""
        nearest, own = self._overlaps(parents, fit.stiffness)
        pulls = self.design([(number,) for number in parents]) * fit.pull.astype(np.float32)
        gains = (pulls @ self.matrix.T - nearest * pulls.sum(1, keepdims=True)) ** 2 / own
        for number, parent in self._best(gains.T, tuning.PRODUCTS_TRIED):
            yield tuple(sorted((number, parents[parent])))

    def _neighbours(self, number: int) -> list[int]:
        factor = self.factors[number]
        maker = self.makers[factor.name]
        return list(
            map(self.number, [factor.mirrored(), *(maker.nudged(factor) if isinstance(maker, Thresholds) else ())])
        )

    def changes(self, key: Key, amount: float, fit: Fit) -> Iterator[Key]:
        """The term without a factor, or with one mirrored or changed a little."""
        for place, number in enumerate(key):
            factor, others = self.factors[number], key[:place] + key[place + 1 :]
            changed = self.neighbours(number)
            if isinstance(maker := self.makers[factor.name], Groups):
                pull = amount * fit.pull * (self.values[others[0]] if others else 1)
                changed = [*changed, *map(self.number, maker.regrouped(factor, pull))]
            yield (number,)
            yield from (tuple(sorted((it, *others))) for it in changed)

    def candidates(self, keys: list[Key], fit: Fit) -> list[Key]:
        """The terms that might join or replace the present ones."""
        singles = self.singles(keys, fit)
        parents = [number for key in keys for number in key]
        used = {self.factors[number].name for number in parents}
        outside = {self.factors[it].name: it for (it,) in reversed(singles) if self.factors[it].name not in used}
        parents += sorted(outside.values(), key=lambda it: singles.index((it,)))[: tuning.OUTSIDE_PARENTS]
        parents += [self.number(self.factors[number].mirrored()) for number in parents]
        changes = [it for key, amount in zip(keys, fit.amounts, strict=True) for it in self.changes(key, amount, fit)]
        products = self.products(list(dict.fromkeys(parents)), fit) if parents else ()
        return self._well_founded([key for key in dict.fromkeys([*singles, *changes, *products]) if key not in keys])

    def straightened(self, keys: list[Key]) -> Iterator[list[Key]]:
        """The terms with one plain slope in place of those on a column alone, or of all those that use it.

        A column that was only in products with it may stay as a term of its own.
        """
        columns = {key: {factor.name for factor in self.term(key)} for key in keys}
        for name in dict.fromkeys(factor.name for key in keys for factor in self.term(key) if factor.sloped):
            maker = self.makers[name]
            assert isinstance(maker, Thresholds)
            line = (self.number(maker.line),)
            not_alone = [key for key in keys if columns[key] != {name}]
            apart = [key for key in keys if name not in columns[key]]
            partners = {self.factors[it].name: (it,) for key in not_alone if key not in apart for it in key}
            unasked = partners.keys() - {name}.union(*(columns[key] for key in apart))
            parted = [*apart, *self._well_founded([key for other, key in partners.items() if other in unasked])]
            for kept in dict.fromkeys(map(tuple, (not_alone, apart, parted))):
                if len(kept) < len(keys) and {*kept, line} != {*keys} and self._well_founded([line]):
                    yield [*kept, line]

    def _well_founded(self, keys: list[Key]) -> list[Key]:
        """The terms that apply to enough rows, and leave out enough."""
        if new := [key for key in keys if key not in self.founded]:
            design, weights = self.design(new), self.rows.weights.astype(np.float32)
            smaller_side = np.minimum((design != 0) @ weights, (design != 1) @ weights)
            self.founded.update(zip(new, smaller_side >= self.least_rows, strict=True))
        return [key for key in keys if self.founded[key]]

"""Which way each term may point, where the sum must rise or fall with a column."""

import numpy as np

from induce.errors import InduceError, option
from induce.kb.entries import Op
from induce.learn.settings import Settings
from induce.learn.sums.factors import round_ends
from induce.learn.sums.terms import Factor, Rows, Term
from induce.tables.table import Array
from induce.words import quoted


class Directions:
    """The whole sum moves one way with a column because each of its terms does."""

    def __init__(self, rows: Rows, settings: Settings) -> None:
        self.columns = rows.columns
        self.wanted = dict.fromkeys(settings.increasing, 1) | dict.fromkeys(settings.decreasing, -1)
        for name, way in self.wanted.items():
            if name in self.columns and not self.columns[name].as_numbers().ordered:
                asked = option("increasing" if way > 0 else "decreasing")
                raise InduceError(f"{asked} needs numbers, dates or times, and {quoted(name)} holds categories")

    def _direction(self, factor: Factor) -> int:
        if factor.test and factor.test.values:
            return 1 if (float(factor.test.values[0]) == 1) == (factor.test.op is Op.IS) else -1
        return factor.direction

    def _may_be_negative(self, factor: Factor) -> bool:
        if factor.test:
            return False
        return round_ends(self.columns[factor.name].data, factor.kind).low < (
            1 if factor.logarithm else factor.origin or 0
        )

    def sign(self, term: Term) -> float:
        """The sign that the term's amount must have: 0 if either will do, and NaN if neither."""
        signs = set()
        for place, factor in enumerate(term):
            if factor.name in self.wanted and (direction := self._direction(factor)):
                if any(map(self._may_be_negative, term[:place] + term[place + 1 :])):
                    return np.nan
                signs.add(self.wanted[factor.name] * direction)
        return np.nan if len(signs) > 1 else sum(signs)

    def signs(self, terms: list[Term]) -> Array:
        return np.array([self.sign(term) for term in terms] if self.wanted else [0] * len(terms), float)

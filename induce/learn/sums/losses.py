"""How the search judges a fit: by squared error for a number, and by logistic deviance for a risk."""

from typing import Protocol

import numpy as np

from induce.learn.sums import tuning
from induce.learn.sums.fitting import Fit, least_squares, logistic
from induce.learn.sums.terms import Rows, Term
from induce.tables.table import Array


class Loss(Protocol):
    rows: Rows
    scale: float
    """The deviance that brevity and questions are priced in shares of."""

    def fit(self, design: Array, ridge: float) -> Fit: ...

    def ridge_after(self, fit: Fit) -> float:
        """The ridge that suits a sum which fits about as well as this."""

    def deviance(self, loss: Array, fees: Array) -> Array: ...


def standardised(rows: Rows) -> tuple[Rows, float, float]:
    """With a target of mean 0 and variance 1; and the mean and deviation that it had."""
    mean = rows.mean(rows.target)
    deviation = float(np.sqrt(rows.mean((rows.target - mean) ** 2)))
    return rows._replace(target=(rows.target - mean) / deviation), mean, deviation


class SquaredError:
    def __init__(self, rows: Rows, noise: float = 0) -> None:
        """The target has a variance of about 1. `noise` is that of errors which have been smoothed out of it."""
        self.rows, self.noise = rows, noise
        self.scale = float(rows.weights.sum())

    def fit(self, design: Array, ridge: float) -> Fit:
        return least_squares(design, self.rows, ridge)

    def ridge_after(self, fit: Fit) -> float:
        unexplained = self.rows.mean((fit.pull / self.rows.weights) ** 2)
        return tuning.SHRINKAGE * unexplained / (1 + self.scale / tuning.SMALL_TABLE) + tuning.EXACT_FIT

    def deviance(self, loss: Array, fees: Array) -> Array:
        # As terms use up the rows, the error that is left says ever less about the noise.
        rows_left = np.maximum(1 - fees / self.scale, tuning.EXACT_FIT)
        deviance: Array = self.scale * np.log(
            np.maximum(loss + self.noise * self.scale, tuning.EXACT_FIT * self.scale) / rows_left
        )
        return deviance


def ridges_for(terms: list[Term], design: Array, rows: Rows) -> Array:
    """The ridge that a search would use for each term of a number, where the design is in the table's units."""
    sloped = [any(factor.sloped for factor in term) for term in terms]
    units = np.where(sloped, design**2 @ rows.weights / rows.weights.sum(), 1)
    loss = SquaredError(standardised(rows)[0])
    ridges: Array = units * loss.ridge_after(least_squares(design, loss.rows, units * tuning.EXACT_FIT))
    return ridges


class Surprise:
    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.scale = logistic(rows.design([]), rows, 0).loss

    def fit(self, design: Array, ridge: float) -> Fit:
        return logistic(design, self.rows, ridge)

    def ridge_after(self, fit: Fit) -> float:
        return tuning.POINTS_RIDGE

    def deviance(self, loss: Array, fees: Array) -> Array:
        deviance: Array = loss + fees
        return deviance

"""How the search judges a fit: by squared error for a number, and by logistic deviance for a risk."""

from typing import Protocol

import numpy as np

from induce.learn.sums import tuning
from induce.learn.sums.fitting import Fit, least_squares, logistic
from induce.learn.sums.terms import Rows
from induce.tables.table import Array


class Loss(Protocol):
    rows: Rows
    scale: float
    """The deviance that brevity and questions are priced in shares of."""

    def fit(self, design: Array, ridge: float) -> Fit: ...

    def ridge_after(self, fit: Fit) -> float:
        """The ridge that suits a sum which fits about as well as this."""

    def deviance(self, loss: Array, fees: Array) -> Array: ...


class SquaredError:
    def __init__(self, rows: Rows) -> None:
        target = rows.target - rows.mean(rows.target)
        target /= np.abs(target).max()
        self.rows = rows._replace(target=target / np.sqrt(rows.mean(target**2)))
        self.scale = float(rows.weights.sum())

    def fit(self, design: Array, ridge: float) -> Fit:
        return least_squares(design, self.rows, ridge)

    def ridge_after(self, fit: Fit) -> float:
        unexplained = self.rows.mean((fit.pull / self.rows.weights) ** 2)
        return tuning.SHRINKAGE * unexplained / (1 + self.scale / tuning.SMALL_TABLE) + tuning.EXACT_FIT

    def deviance(self, loss: Array, fees: Array) -> Array:
        # As terms use up the rows, the error that is left says ever less about the noise.
        rows_left = np.maximum(1 - fees / self.scale, tuning.EXACT_FIT)
        deviance: Array = self.scale * np.log(np.maximum(loss, tuning.EXACT_FIT * self.scale) / rows_left)
        return deviance


class Surprise:
    def __init__(self, rows: Rows, ridge: float = tuning.POINTS_RIDGE) -> None:
        self.rows, self.ridge = rows, ridge
        self.scale = logistic(rows.design([]), rows, 0).loss

    def fit(self, design: Array, ridge: float) -> Fit:
        return logistic(design, self.rows, ridge)

    def ridge_after(self, fit: Fit) -> float:
        return self.ridge

    def deviance(self, loss: Array, fees: Array) -> Array:
        deviance: Array = loss + fees
        return deviance

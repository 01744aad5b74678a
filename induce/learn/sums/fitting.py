"""The best amounts for given terms, by least squares or by the logistic curve."""

from typing import NamedTuple

import numpy as np

from induce.learn.sums import tuning
from induce.learn.sums.terms import Rows
from induce.tables.table import Array

Ridge = float | Array
"""The penalty on the square of every amount, or of each."""

_HALVINGS = 12


class Fit(NamedTuple):
    constant: float
    amounts: Array
    loss: float
    """The squared error, or the logistic deviance, with the ridge's penalty."""
    pull: Array
    """How much each row wants a larger sum: minus half the slope of its loss."""
    stiffness: Array
    """Half the curvature of each row's loss."""


def chance_of(log_odds: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return chances


def centred(design: Array, weights: Array) -> tuple[Array, Array]:
    """The design less the mean of each term, and those means."""
    means = design @ (weights / weights.sum()).astype(design.dtype)
    return design - means[:, None], means


def curvature(design: Array, stiffness: Array, ridge: Ridge) -> Array:
    """Half the second derivatives of the loss by the amounts, where the constant follows them."""
    scaled, _ = centred(design, stiffness)
    scaled *= np.sqrt(stiffness).astype(design.dtype)
    found: Array = scaled @ scaled.T + ridge * np.eye(len(design))
    return found


def _newton_step(design: Array, fit: Fit, ridge: Ridge) -> tuple[float, Array, Array]:
    """The changes to the constant and to the amounts, and the variances of the amounts."""
    inverse = np.linalg.inv(curvature(design, fit.stiffness, ridge))
    shares = fit.stiffness / fit.stiffness.sum()
    pulls, means = np.array([fit.pull - fit.pull.sum() * shares, shares], design.dtype) @ design.T
    change = inverse @ (pulls - ridge * fit.amounts)
    return float(fit.pull.sum() / fit.stiffness.sum() - means @ change), change, inverse.diagonal()


def least_squares(design: Array, rows: Rows, ridge: Ridge) -> Fit:
    nothing = Fit(0, np.zeros(len(design)), 0, rows.weights * rows.target, rows.weights)
    constant, amounts, _ = _newton_step(design, nothing, ridge)
    errors = rows.target - constant - amounts @ design
    pull = rows.weights * errors
    return Fit(constant, amounts, float(pull @ errors + (ridge * amounts) @ amounts), pull, rows.weights)


class Logistic(NamedTuple):
    design: Array
    rows: Rows
    ridge: Ridge

    def at(self, constant: float, amounts: Array) -> Fit:
        target, weights = self.rows.target, self.rows.weights
        log_odds = constant + (amounts.astype(self.design.dtype) @ self.design).astype(float)
        chances = chance_of(log_odds)
        surprise = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds))) - target * log_odds
        loss = float(2 * weights @ surprise + (self.ridge * amounts) @ amounts)
        stiffness = weights * (chances * (1 - chances) + tuning.EXACT_FIT)
        return Fit(constant, amounts, loss, weights * (target - chances), stiffness)

    def start(self) -> Fit:
        share = self.rows.mean(self.rows.target)
        return self.at(float(np.log(share / (1 - share))), np.zeros(len(self.design)))

    def step(self, fit: Fit) -> tuple[Fit, Array]:
        """A better fit if there is one, and the variances of its amounts."""
        shift, change, variances = _newton_step(self.design, fit, self.ridge)
        # From far off, a whole step overshoots for a term that picks out a rare class.
        tries = (self.at(fit.constant + shift / 2**it, fit.amounts + change / 2**it) for it in range(_HALVINGS))
        return next((it for it in tries if it.loss < fit.loss + tuning.SETTLED), fit), variances


def logistic(design: Array, rows: Rows, ridge: Ridge) -> Fit:
    problem = Logistic(design, rows, ridge)
    fit = problem.start()
    for _ in range(tuning.NEWTON_STEPS):
        last, (fit, _) = fit, problem.step(fit)
        if last.loss - fit.loss < tuning.SETTLED:
            break
    return fit

"""The best amounts for given terms, by least squares or by the logistic curve."""

from typing import NamedTuple

import numpy as np

from induce.learn.sums import tuning
from induce.learn.sums.terms import Rows
from induce.tables.table import Array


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
    means = design @ (weights / weights.sum())
    return design - means[:, None], means


def _newton_step(design: Array, pull: Array, stiffness: Array, amounts: Array, ridge: float) -> tuple[float, Array]:
    design, means = centred(design, stiffness)
    curvature = (design * stiffness) @ design.T + ridge * np.eye(len(design))
    change = np.linalg.solve(curvature, design @ pull - ridge * amounts)
    return float(pull.sum() / stiffness.sum() - means @ change), change


def least_squares(design: Array, rows: Rows, ridge: float) -> Fit:
    constant, amounts = _newton_step(design, rows.weights * rows.target, rows.weights, np.zeros(len(design)), ridge)
    errors = rows.target - constant - amounts @ design
    pull = rows.weights * errors
    return Fit(constant, amounts, float(pull @ errors + ridge * amounts @ amounts), pull, rows.weights)


def logistic(design: Array, rows: Rows, ridge: float) -> Fit:
    def at(constant: float, amounts: Array) -> Fit:
        log_odds = constant + amounts @ design
        chances = chance_of(log_odds)
        surprise = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds))) - rows.target * log_odds
        loss = float(2 * rows.weights @ surprise + ridge * amounts @ amounts)
        stiffness = rows.weights * (chances * (1 - chances) + tuning.EXACT_FIT)
        return Fit(constant, amounts, loss, rows.weights * (rows.target - chances), stiffness)

    share = rows.mean(rows.target)
    fit = at(float(np.log(share / (1 - share))), np.zeros(len(design)))
    for _ in range(tuning.NEWTON_STEPS):
        shift, change = _newton_step(design, fit.pull, fit.stiffness, fit.amounts, ridge)
        # From far off, a whole step overshoots for a term that picks out a rare class.
        tries = (at(fit.constant + shift / 2**halvings, fit.amounts + change / 2**halvings) for halvings in range(12))
        last, fit = fit, next((it for it in tries if it.loss < fit.loss), fit)
        if last.loss - fit.loss < tuning.SETTLED:
            break
    return fit

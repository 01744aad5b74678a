"""The 80% interval of a learned number, which widens with the errors."""

import numpy as np

from induce.kb.entries import Interval
from induce.kb.formula import Call, Formula, Name, Number
from induce.learn.sums import tuning
from induce.learn.sums.fitting import centred, curvature, least_squares
from induce.learn.sums.rules import times, to_digits
from induce.learn.sums.sampling import quantiles
from induce.learn.sums.terms import Rows
from induce.tables.table import Array

_DIGITS = 2
_TAIL = (1 - tuning.COVERAGE) / 2


def held_out_errors(design: Array, errors: Array, weights: Array, chosen_on: float) -> Array:
    """What each error would be had the row been left out of the fit, and of the `chosen_on` that chose the terms."""
    design, _ = centred(design, weights)
    leverage = (np.linalg.pinv(curvature(design, weights, 0), hermitian=True) @ design * design).sum(0)
    leverage = np.minimum(leverage + 1 / weights.sum(), tuning.MOST_LEVERAGE)
    grown: Array = errors / (1 - leverage) * (1 + tuning.CHOICE_FREEDOM * len(design) / chosen_on)
    return grown


def _growth(name: str, results: Array, sizes: Rows) -> tuple[Formula | None, Array]:
    """The size of the errors as a straight line in the result, with a floor; or None if it is even. Also its values."""
    usual, spread = sizes.mean(sizes.target), float(np.ptp(results))
    if usual and spread:
        sizes = sizes._replace(target=sizes.target / usual)
        line = least_squares(results[None] / spread, sizes, tuning.EXACT_FIT)
        if (
            line.loss * np.exp(tuning.WIDENING_GAIN / sizes.weights.sum())
            < least_squares(sizes.design([]), sizes, 0).loss
        ):
            slope = float(line.amounts[0]) / spread
            floor = max(tuning.NARROWEST, float(quantiles(line.constant + slope * results, sizes.weights, [_TAIL])[0]))
            start = round((floor - line.constant) / slope, _DIGITS - int(np.floor(np.log10(spread))))
            slope = to_digits(slope / floor, _DIGITS)
            beyond = Call("+", (Name(name), Number(-start))) if start else Name(name)
            growth = Call("+", (Number(1), Call("max", (Number(0), times(slope, beyond)))))
            return growth, 1 + np.maximum(0, slope * (results - start))
    return None, np.ones(len(results))


def interval_of(name: str, results: Array, errors: Array, weights: Array) -> Interval:
    growth, scales = _growth(name, results, Rows({}, np.abs(errors), weights))
    low, high = quantiles(errors / scales, weights, [_TAIL, 1 - _TAIL])
    least = tuning.SHORTEST_SIDE * (high - low)
    below, above = (times(to_digits(max(reach, least), _DIGITS), growth) for reach in (-low, high))
    return Interval(Call("+", (Name(name), Call("-", (below,)))), Call("+", (Name(name), above)))

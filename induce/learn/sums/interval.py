"""The 80% interval of a learned number, which widens with the errors."""

import numpy as np

from induce.kb.entries import Interval
from induce.kb.formula import Call, Formula, Name, Number, negated
from induce.learn.sums import tuning
from induce.learn.sums.fitting import centred, least_squares
from induce.learn.sums.rules import times, to_digits
from induce.learn.sums.sampling import quantiles
from induce.learn.sums.terms import Rows
from induce.tables.table import Array

_DIGITS = 2


def held_out_errors(design: Array, errors: Array, weights: Array, chosen_on: float) -> Array:
    """What each error would be had the row been left out of the fit, and of the `chosen_on` that chose the terms."""
    design, _ = centred(design, weights)
    leverage = (np.linalg.pinv((design * weights) @ design.T, hermitian=True) @ design * design).sum(0)
    leverage = np.minimum(leverage + 1 / weights.sum(), 1 / 2)
    grown: Array = errors / (1 - leverage) * (1 + tuning.CHOICE_FREEDOM * len(design) / chosen_on)
    return grown


def interval_of(name: str, results: Array, errors: Array, weights: Array) -> Interval:
    """The size of the errors is fitted as a straight line in the result, with a floor."""
    sizes = Rows({}, np.abs(errors), weights)
    usual = sizes.mean(sizes.target)
    if not usual:
        return Interval(Name(name), Name(name))
    line = least_squares(results[None], sizes, tuning.EXACT_FIT)
    flat = least_squares(np.empty((0, len(results))), sizes, 0)
    scales: Array = np.full(len(results), 1.0)
    scale: Formula | None = None
    if line.loss * np.exp(tuning.WIDENING_GAIN / weights.sum()) < flat.loss:
        slope = float(line.amounts[0])
        floor = max(tuning.NARROWEST * usual, float(quantiles(line.constant + slope * results, weights, [0.1])[0]))
        start = to_digits((floor - line.constant) / slope, 4)
        floor, slope = to_digits(floor, _DIGITS), to_digits(slope, _DIGITS)
        scales = floor + np.maximum(0, slope * (results - start))
        rise = times(slope, Call("+", (Name(name), Number(-start))))
        scale = Call("+", (Number(floor), Call("max", (Number(0), rise))))
    tail = (1 - tuning.COVERAGE) / 2
    low, high = (to_digits(abs(it), _DIGITS) for it in quantiles(errors / scales, weights, [tail, 1 - tail]))
    return Interval(Call("+", (Name(name), negated(times(low, scale)))), Call("+", (Name(name), times(high, scale))))

"""From the strengths of an output's conclusions to one number a case."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple, TypeVar

import numpy as np

from induce.fuzzy.model import Arithmetic, Formula, Output
from induce.fuzzy.operators import OPERATORS
from induce.tables.table import Array

Key = TypeVar("Key")

METHODS = ("COG", "COGS", "COGF", "COA", "LM", "RM", "MM")
FIRST_MM = "MM of the first peak"
"""What fuzzylite means by MM: of several separate stretches at the maximum, only the leftmost counts."""
_BY_MAXIMA = ("LM", "RM", "MM", FIRST_MM)
_CELLS_FOR_AREA = 120
_CELLS_FOR_MAXIMA = 2400
_SAMPLES_AT_ONCE = 1 << 16
"""So that a block of sampled sets stays in the processor's cache."""
_LEVEL = 1 - 1e-12
"""Degrees this close differ only by rounding."""
_SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Support(NamedTuple):
    """How strongly a rule concludes a term, in each case."""

    term: str
    activation: str
    strengths: Array


class Sampling(NamedTuple):
    places: Array
    edges: Array
    """For the methods that measure area, each place stands for the strip between two edges."""


def sampling_of(output: Output) -> Sampling:
    """Every corner of a term is an edge, so a narrow term in a wide range is measured as well as any other."""
    marks = [mark for shape in output.terms.values() for mark in shape.landmarks()]
    corners = np.array(sorted(set(np.clip([*marks, *output.span], *output.span).tolist())))
    by_maxima = output.method in _BY_MAXIMA
    cells = max(4, (_CELLS_FOR_MAXIMA if by_maxima else _CELLS_FOR_AREA) // (len(corners) - 1))
    strips = cells if by_maxima else 2 * cells
    edges = np.append(np.linspace(corners[:-1], corners[1:], strips, endpoint=False, axis=1), corners[-1])
    if by_maxima:
        return Sampling(edges, edges)
    # Two Gauss-Legendre points a cell give the area and the moment of a straight line exactly.
    middles, reach = edges[1::2], np.diff(edges)[::2] / np.sqrt(3)
    return Sampling(np.column_stack([middles - reach, middles + reach]).ravel(), edges)


# In each of these, `sets` has a row for each place and a column for each case.


def _centre_of_gravity(sets: Array, sampling: Sampling) -> Array:
    widths = np.diff(sampling.edges)
    area, moment = np.array([widths, widths * sampling.places]) @ sets
    centres: Array = moment / area
    return centres


def _centre_of_area(sets: Array, sampling: Sampling) -> Array:
    widths = np.diff(sampling.edges)
    areas = sets * widths[:, None]
    running = np.cumsum(areas, axis=0)
    cases = np.arange(sets.shape[1])

    def reaching(wanted: Array) -> Array:
        strip = (running >= wanted).argmax(axis=0)
        places: Array = sampling.edges[strip + 1] - (running[strip, cases] - wanted) / sets[strip, cases]
        return places

    # Between two equal humps every place halves the area; take the middle of the gap.
    half = running[-1] / 2
    centres: Array = (reaching(half * _LEVEL) + reaching(half / _LEVEL)) / 2
    return centres


def _at_maximum(sets: Array) -> Array:
    highest: Array = (sets >= sets.max(axis=0) * _LEVEL) & (sets > 0)
    return highest


def _among_maxima(method: str, highest: Array, places: Array) -> Array:
    if method == "MM":
        chosen = np.where(highest, places, 0).sum(axis=0) / highest.sum(axis=0)
    elif method == "LM":
        chosen = np.where(highest, places, np.inf).min(axis=0)
    else:
        chosen = np.where(highest, places, -np.inf).max(axis=0)
    return np.asarray(chosen)


def _by_maxima(method: str, sets: Array, sampling: Sampling) -> Array:
    highest = _at_maximum(sets)
    if method == FIRST_MM:
        has_fallen = np.logical_or.accumulate(highest[:-1] & ~highest[1:], axis=0)
        highest[1:] &= ~has_fallen
        method = "MM"
    chosen = _among_maxima(method, highest, sampling.places[:, None])
    if method != "MM":
        return chosen
    # A plateau counts by its length, however densely it is sampled; lone peaks count only if there is none.
    middles = (sampling.edges[1:] + sampling.edges[:-1]) / 2
    on_plateaus = _centre_of_gravity(highest[1:] & highest[:-1], Sampling(middles, sampling.edges))
    means: Array = np.where(np.isnan(on_plateaus), chosen, on_plateaus)
    return means


class Mamdani:
    """Shapes each concluded term by its rule's strength, accumulates the shapes, and measures the result."""

    def __init__(self, output: Output) -> None:
        self.output = output
        self.sampling = sampling_of(output)
        self._sampled: dict[str, tuple[slice, Array]] = {}
        for name, shape in output.terms.items():
            with np.errstate(all="ignore"):
                degrees = shape.degree(self.sampling.places)
            first, last = np.flatnonzero(degrees)[[0, -1]]
            self._sampled[name] = slice(first, last + 1), degrees[first : last + 1, None]

    def sets(self, supports: Sequence[Support], cases: slice = slice(0, 1)) -> Array:
        """The accumulated fuzzy set of each case."""
        accumulate = OPERATORS[self.output.accumulation]
        sets = np.zeros((len(self.sampling.places), cases.stop - cases.start))
        for term, activation, strengths in supports:
            if strengths[cases].any():
                places, degrees = self._sampled[term]
                sets[places] = accumulate(sets[places], OPERATORS[activation](degrees, strengths[cases]))
        return sets

    def _measure(self, sets: Array) -> Array:
        if self.output.method in _BY_MAXIMA:
            return _by_maxima(self.output.method, sets, self.sampling)
        return (_centre_of_area if self.output.method == "COA" else _centre_of_gravity)(sets, self.sampling)

    def __call__(self, supports: Sequence[Support], inputs: Mapping[str, Array]) -> Array:
        if self.output.accumulation == "MAX":
            # Every activation rises with the strength, so only a term's strongest rule can show.
            strongest = _accumulated(supports, lambda support: support[:2], "MAX")
            supports = [Support(term, activation, strengths) for (term, activation), strengths in strongest.items()]
        total = len(supports[0].strengths)
        step = max(16, _SAMPLES_AT_ONCE // len(self.sampling.places))
        blocks = (slice(start, min(start + step, total)) for start in range(0, total, step))
        return np.concatenate([self._measure(self.sets(supports, cases)) for cases in blocks])


def _accumulated(supports: Sequence[Support], key: Callable[[Support], Key], accumulation: str) -> dict[Key, Array]:
    groups: dict[Key, list[Array]] = {}
    for support in supports:
        groups.setdefault(key(support), []).append(support.strengths)
    return {name: reduce(OPERATORS[accumulation], group) for name, group in groups.items()}


def value_of(formula: Formula, inputs: Mapping[str, Array]) -> Array:
    if isinstance(formula, Arithmetic):
        value: Array = _SIGNS[formula.sign](value_of(formula.left, inputs), value_of(formula.right, inputs))
        return value
    return inputs[formula] if isinstance(formula, str) else np.array(formula)


class Sugeno:
    """Weighs the values of the concluded terms by their accumulated strengths."""

    def __init__(self, output: Output) -> None:
        self.output = output

    def __call__(self, supports: Sequence[Support], inputs: Mapping[str, Array]) -> Array:
        output = self.output
        # Two names for one singleton are one place in the output's fuzzy set.
        by_formula = _accumulated(supports, lambda support: output.formulas[support.term], output.accumulation)
        weights = np.array(list(by_formula.values()))
        values = np.array([np.where(weight > 0, value_of(key, inputs), 0) for key, weight in by_formula.items()])
        if output.method in _BY_MAXIMA:
            return _among_maxima(output.method, _at_maximum(weights), values)
        averages: Array = (weights * values).sum(axis=0) / weights.sum(axis=0)
        return averages

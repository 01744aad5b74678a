"""How well predictions match the truth, and how far each figure could be off by chance."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from induce.assess.ranking import Band, bands, found_among, placements
from induce.tables.table import Array

LEAST_CHANCE = 1e-6
"""A class that was given no chance is charged as if it had this, the least risk that `predict` writes."""
DEVIATIONS_FOR_95_PERCENT = 1.96
TOP_SHARE = 0.1
"""The lift is that of this share of the rows, taken from the highest risk down."""


class Rows(NamedTuple):
    """The rows that predictions were tried on."""

    actual: Array
    """Numbers, or codes into `classes`."""
    classes: tuple[str, ...]
    weights: Array
    folds: Array
    """Which model each row was put to, from 0."""
    cases: Array
    """A number from 0 that copies of one case share. They are one piece of evidence, not several."""
    counted: bool = False
    """Whether a weight is a number of cases, each of which is a piece of evidence."""
    pooled: Array | None = None
    """Where alike rows were made one, how many pieces of evidence each is."""
    spread: Array | float = 0
    error_spread: Array | float = 0
    """The variances among the rows that were made one: of their numbers, and of their errors."""


class Predictions(NamedTuple):
    predicted: Array
    """Numbers, or codes into the classes. NaN and -1 are no conclusion."""
    probabilities: Array | None = None
    """A column for each class. A row of NaN is one without a confidence."""
    low: Array | None = None
    high: Array | None = None
    right: Array | None = None
    """Where a number is meant to be exact, whether it is."""


class Figure(NamedTuple):
    value: float
    pulls: Array
    """How far each row draws the figure its own way. Their spread gives the margin, of this or of a difference."""


def _number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


@dataclass(frozen=True, repr=False)
class Measures:
    """A measure that does not apply, such as the AUC of a number, is None."""

    rows: Rows
    predictions: Predictions
    event: int | None = None
    """The class whose probability is judged: the one at risk, or the rarer of two."""
    rules: float | None = None
    conditions: float | None = None
    questions: float | None = None

    def __repr__(self) -> str:
        return f"<Measures: {', '.join(f'{name} {it.value:.4g}' for name, it in self.figures.items())}>"

    def _mean(self, values: Array) -> Figure:
        """Over the rows where it is not NaN."""
        known, weights = ~np.isnan(values), self.rows.weights
        if not known.any():
            return Figure(math.nan, np.zeros(len(values)))
        mean = float(np.average(values[known], weights=weights[known]))
        return Figure(mean, np.where(known, values - mean, 0) * weights.sum() / weights[known].sum())

    def _class_figures(self) -> Iterator[tuple[str, Figure]]:
        actual, chances = self.rows.actual, self.predictions.probabilities
        yield "accuracy", self._mean((self.predictions.predicted == actual).astype(float))
        if chances is None:
            return
        labels = range(chances.shape[1]) if self.event is None else [self.event]
        if areas := [area for label in labels if (area := self._area(chances[:, label], actual == label))]:
            yield "auc", Figure(sum(it.value for it in areas) / len(areas), np.mean([it.pulls for it in areas], 0))
        yield "log_loss", self._mean(-np.log(np.maximum(chances[np.arange(len(actual)), actual], LEAST_CHANCE)))

    def _area(self, chances: Array, events: Array) -> Figure | None:
        """The AUC, with DeLong's pulls. Only rows of one fold are compared, as two models' risks are on two scales."""
        weights = self.rows.weights
        ahead, rivals = placements(chances, events, weights, self.rows.folds)
        if not (pairs := float((weights * rivals)[events].sum())):
            return None
        area = float((weights * ahead)[events].sum()) / pairs
        return Figure(area, (ahead - area * rivals) * weights.sum() / pairs)

    def _number_figures(self) -> Iterator[tuple[str, Figure]]:
        actual, (predicted, _, low, high, right) = self.rows.actual, self.predictions
        errors = predicted - actual
        if right is not None:
            yield "accuracy", self._mean(right.astype(float))
        square, pulls = self._mean(errors**2 + self.rows.error_spread)
        yield "rmse", Figure(math.sqrt(square), pulls / (2 * math.sqrt(square) or 1))
        yield "mae", self._mean(np.abs(errors))
        judged = np.where(np.isnan(errors), np.nan, actual)
        variance, spread_pulls = self._mean((judged - self._mean(judged).value) ** 2 + self.rows.spread)
        if variance > 0:
            yield "r2", Figure(1 - square / variance, (spread_pulls * square / variance - pulls) / variance)
        if low is not None and high is not None:
            yield "coverage", self._mean(np.where(np.isnan(low + high), np.nan, (low <= actual) & (actual <= high)))

    @cached_property
    def figures(self) -> dict[str, Figure]:
        with np.errstate(all="ignore"):
            found = self._class_figures() if self.rows.classes else self._number_figures()
            return {name: figure for name, figure in found if math.isfinite(figure.value)}

    def margin(self, pulls: Array) -> float:
        """Half the width of a 95% interval."""
        rows, folds = self.rows, int(self.rows.folds.max()) + 1
        shares = rows.weights / rows.weights.sum()
        variance = (
            shares @ pulls**2 / rows.weights.sum()
            if rows.counted
            else (np.bincount(rows.cases, shares * pulls) ** 2 / (1 if rows.pooled is None else rows.pooled)).sum()
        )
        # The folds' models share most of their rows, so their luck does not average out (Nadeau and Bengio, 2003).
        overlap = 1 + folds / (folds - 1) if folds > 1 else 1
        return DEVIATIONS_FOR_95_PERCENT * math.sqrt(variance * overlap)

    @cached_property
    def margins(self) -> dict[str, float]:
        with np.errstate(all="ignore"):
            return {name: self.margin(figure.pulls) for name, figure in self.figures.items()}

    def value(self, name: str) -> float | None:
        return self.figures[name].value if name in self.figures else None

    @property
    def accuracy(self) -> float:
        """NaN for a number that is only an estimate."""
        return self.figures["accuracy"].value if "accuracy" in self.figures else math.nan

    auc = property(lambda self: self.value("auc"))
    log_loss = property(lambda self: self.value("log_loss"))
    rmse = property(lambda self: self.value("rmse"))
    mae = property(lambda self: self.value("mae"))
    r2 = property(lambda self: self.value("r2"))
    coverage = property(lambda self: self.value("coverage"))

    @cached_property
    def confusion(self) -> Array:
        """Actual classes by predicted ones, with a last column for no conclusion."""
        size, rows = len(self.rows.classes), self.rows
        cells = rows.actual.astype(np.intp) * (size + 1) + self.predictions.predicted % (size + 1)
        counts = np.bincount(cells, rows.weights, size * (size + 1)).reshape(size, size + 1)
        return counts.astype(int) if counts.max() < 2**53 and (counts == counts.round()).all() else counts

    def precision(self, label: int) -> float | None:
        return _share(self.confusion[label, label], self.confusion[:, label].sum())

    def recall(self, label: int) -> float | None:
        return _share(self.confusion[label, label], self.confusion[label].sum())

    @cached_property
    def _forecasts(self) -> tuple[Array, Array, Array]:
        """What was forecast, what came about, and the weights: of the event, or else of the conclusion being right."""
        actual, (predicted, chances, *_) = self.rows.actual, self.predictions
        if not self.rows.classes:
            said, came = predicted, actual
        elif chances is None:
            said, came = np.full(len(actual), np.nan), actual
        elif self.event is None:
            said, came = (
                np.where(predicted < 0, np.nan, chances[np.arange(len(actual)), predicted]),
                predicted == actual,
            )
        else:
            said, came = chances[:, self.event], actual == self.event
        known = ~np.isnan(said)
        return said[known], came[known].astype(float), self.rows.weights[known]

    @cached_property
    def calibration(self) -> list[Band]:
        return bands(*self._forecasts, self.rows.counted or self.rows.pooled is not None)

    def found(self, shares: Array) -> Array | None:
        """The share of the events that is among each share of the rows, taken from the highest risk down."""
        return found_among(shares, *self._forecasts) if self.event is not None and self._forecasts[1].any() else None

    @property
    def lift(self) -> float | None:
        found = self.found(np.array([TOP_SHARE]))
        return None if found is None else float(found[0]) / TOP_SHARE

    def as_baseline(self) -> dict[str, Any]:
        """The JSON that a baseline gives, about the rows and about itself."""
        classes = self.rows.classes
        return {
            "classes": list(classes),
            "event": None if self.event is None else classes[self.event],
            "baseline": self.value("accuracy" if classes else "rmse"),
            "baseline_measures": {name: it.value for name, it in self.figures.items()},
        }

    def to_json(self) -> dict[str, Any]:
        classes = self.rows.classes
        names = ("accuracy", "auc", "log_loss") if classes else ("rmse", "mae", "r2", "coverage", *self.figures)
        facts: dict[str, Any] = {name: self.value(name) for name in names}
        facts |= {"rules": self.rules, "conditions": self.conditions, "questions": self.questions}
        if classes:
            facts |= {
                "precision": {value: self.precision(label) for label, value in enumerate(classes)},
                "recall": {value: self.recall(label) for label, value in enumerate(classes)},
                "confusion": self.confusion[:, :-1].tolist(),
                "no_conclusion": self.confusion[:, -1].tolist(),
                "lift": self.lift,
            }
        else:
            facts["no_conclusion"] = float(self.rows.weights[np.isnan(self.predictions.predicted)].sum())
        facts["margins"] = {name: _number(margin) for name, margin in self.margins.items()}
        facts["calibration"] = [dict(zip(Band._fields, map(_number, it), strict=True)) for it in self.calibration]
        return facts

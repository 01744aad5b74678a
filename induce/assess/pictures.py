"""Calibration and lift, for a picture file."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from induce.assess.measures import Measures
from induce.pictures import drawing
from induce.words import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHARES = np.linspace(0, 1, 201)
_MOST_DOTS = 2000
_GUIDE = {"color": "grey", "linestyle": "--", "linewidth": 1}


def _as_percentages(axes: "Axes") -> None:
    from matplotlib.ticker import PercentFormatter

    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(PercentFormatter(1))
    axes.locator_params(nbins=6)


def _calibration(axes: "Axes", results: Mapping[str, Measures], first: Measures) -> None:
    for name, result in results.items():
        points = np.reshape([band[1:] for band in result.calibration], (-1, 2))
        axes.plot(*points.T, marker="o", label=printable(name))
    ends = [figure for result in results.values() for band in result.calibration for figure in band[1:]] or [0, 1]
    axes.plot(*[[min(ends), max(ends)]] * 2, label="perfect", **_GUIDE)  # type: ignore[arg-type]
    if not first.rows.classes:
        names = "mean prediction", "mean of the true values"
    elif first.event is None:
        names = "confidence", "share that was right"
    else:
        event = printable(first.rows.classes[first.event])
        names = f"predicted risk of {event}", f"share that was {event}"
    axes.set(title="Calibration", xlabel=names[0], ylabel=names[1])
    axes.legend(axes.lines, [str(line.get_label()) for line in axes.lines])


def _lift(axes: "Axes", results: Mapping[str, Measures], event: str) -> None:
    for result in results.values():
        found = result.found(_SHARES)
        axes.plot(_SHARES, _SHARES * np.nan if found is None else found)
    axes.plot([0, 1], [0, 1], **_GUIDE)  # type: ignore[arg-type]
    axes.set(title="Lift", xlabel="share of the rows, highest risk first", ylabel=f"share of all {event} found")


def _errors(axes: "Axes", results: Mapping[str, Measures]) -> None:
    for result in results.values():
        rows = np.random.default_rng(0).permutation(len(result.rows.actual))[:_MOST_DOTS]
        predicted = result.predictions.predicted[rows]
        axes.scatter(predicted, result.rows.actual[rows] - predicted, s=6, alpha=0.5, linewidths=0)
    axes.axhline(0, **_GUIDE)  # type: ignore[arg-type]
    axes.set(title="Errors", xlabel="prediction", ylabel="true value less the prediction")


def _recall(axes: "Axes", results: Mapping[str, Measures], first: Measures) -> None:
    sizes = first.confusion.sum(1)
    labels = np.argsort(-sizes, kind="stable")[: min(20, np.count_nonzero(sizes))].tolist()
    for result in results.values():
        axes.plot([result.recall(label) or 0 for label in labels], range(len(labels)), "o", alpha=0.8)
    axes.set_yticks(range(len(labels)), [printable(first.rows.classes[label])[:30] for label in labels])
    axes.set(title="Recall", xlabel="share of the class that was found", xlim=(-0.02, 1.02), ylim=(len(labels), -1))
    axes.xaxis.set_major_formatter("{x:.0%}")


def draw(results: Mapping[str, Measures], path: str | os.PathLike[str]) -> None:
    """Calibration; and beside it the lift of a risk, the errors of a number, or the recall of several classes."""
    first = next(iter(results.values()))
    with drawing(os.fspath(path), 10, 4.8) as figure:
        left, right = figure.subplots(1, 2)
        _calibration(left, results, first)
        if not first.rows.classes:
            _errors(right, results)
            return
        _as_percentages(left)
        if first.event is None:
            _recall(right, results, first)
        else:
            _lift(right, results, printable(first.rows.classes[first.event]))
            _as_percentages(right)

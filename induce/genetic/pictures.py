"""Pictures of a search: its fitness curve, and the tour it found."""

from typing import TYPE_CHECKING

import numpy as np

from induce.genetic.cities import Route
from induce.genetic.engine import Search
from induce.pictures import drawing
from induce.tables.table import Array
from induce.words import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WIDE_SPAN = 100
"""On a plain axis, most of a curve that rises or falls by this factor would look flat."""
_MOST_LABELS = 60
_MOST_TO_ARRANGE = 1500


def _draw_curve(axes: "Axes", search: Search, measure: str, sign: int = 1) -> None:
    best, mean = sign * search.plan.sign * np.array(search.curve).reshape(-1, 2).T
    marker = "." if len(best) < 30 else ""
    axes.plot(best, marker=marker, label="best")
    axes.plot(mean, marker=marker, label="mean", linestyle="--")
    if (perfect := best == search.plan.sign * np.inf).any():
        axes.axvline(int(perfect.argmax()), color="green", label=f"perfect in generation {perfect.argmax()}")
    shown = np.concatenate([best, mean])
    shown = shown[np.isfinite(shown)]
    if len(shown) and 0 < shown.min() < shown.max() / _WIDE_SPAN:
        axes.set_yscale("log")
        # The usual labels are mathematical text, which is turned off so that users' names stay text.
        axes.yaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="generation", ylabel=measure)
    axes.set_xlim(-0.5, max(len(best), 5) - 0.5)
    axes.locator_params(axis="x", integer=True)
    axes.legend()


def plot_fitness(path: str, search: Search, measure: str = "fitness") -> None:
    with drawing(path) as figure:
        _draw_curve(figure.subplots(), search, measure)


def plot_choosing(path: str, search: Search) -> None:
    plot_fitness(path, search, "accuracy, less a price for each attribute")


def _arranged(costs: Array, route: Array) -> Array:
    """Places whose distances are like the costs, by classical scaling; or a circle, where that cannot be done."""
    if len(costs) > _MOST_TO_ARRANGE or not np.isfinite(costs).all():
        angles = 2 * np.pi * route.argsort() / len(route)
        return np.column_stack([np.sin(angles), np.cos(angles)])
    squares = (costs + costs.T) ** 2
    spreads, axes = np.linalg.eigh(squares.mean(0) + squares.mean(1, keepdims=True) - squares - squares.mean())
    places: Array = axes[:, :-3:-1] * np.sqrt(spreads[:-3:-1].clip(0))
    return places


def plot_tour(path: str, search: Search, found: Route) -> None:
    cities, route, closed = found
    places = _arranged(cities.costs, route) if cities.places is None else cities.places
    with drawing(path, 13, 6) as figure:
        curve, chart = figure.subplots(1, 2, width_ratios=(2, 3))
        _draw_curve(curve, search, "length", -1)
        chart.plot(*places[np.append(route, route[0]) if closed else route].T, marker=".", linewidth=1, markersize=4)
        chart.plot(*places[route[0]], marker="o", color="red")
        chart.set_title(found.headline)
        chart.set_aspect("equal", "datalim")
        if cities.places is None:
            chart.set(xticks=[], yticks=[], xlabel="A sketch: the file gives no coordinates")
        if len(route) <= _MOST_LABELS:
            for name, place in zip(cities.names, places, strict=True):
                chart.annotate(printable(str(name))[:30], place, (4, 4), textcoords="offset points", fontsize=8)

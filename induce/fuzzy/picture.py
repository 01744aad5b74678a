"""Drawing each variable's terms, and each output's control surface."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from induce.errors import InduceError
from induce.fuzzy.controller import Controller, Trace
from induce.fuzzy.defuzzify import Mamdani
from induce.fuzzy.model import FunctionBlock, Input, Output, extent_of
from induce.fuzzy.shapes import Shape, Singleton, Span

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_PANELS = 48
_STEPS = 81


def layout(block: FunctionBlock) -> tuple[int, int]:
    """Rows and columns of panels: one for each input, and two for each output."""
    if (panels := len(block.inputs) + 2 * len(block.outputs)) > MAX_PANELS:
        raise InduceError(f"a plot holds at most {MAX_PANELS} panels, and this controller needs {panels}")
    columns = panels if panels <= 3 else 2 if panels == 4 else 3
    return math.ceil(panels / columns), columns


def _span(variable: Input) -> Span:
    low, high = variable.range or extent_of(variable.terms)
    return (low, high) if low < high else (low - 1, high + 1)


def _draw_terms(axes: "Axes", name: str, terms: Mapping[str, Shape], span: Span) -> None:
    curves = []
    for shape in terms.values():
        if isinstance(shape, Singleton):
            curves += axes.plot([shape.place] * 2, [0, 1], marker="o", markevery=[1])
        else:
            places = np.union1d(np.linspace(*span, 400), np.clip(shape.landmarks(), *span))
            with np.errstate(all="ignore"):
                curves += axes.plot(places, shape.degree(places))
    axes.set(xlabel=name, ylabel="degree", ylim=(-0.03, 1.05))
    if curves:
        axes.legend(curves, terms, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, fontsize=9)


def _draw_output(axes: "Axes", controller: Controller, output: Output, trace: Trace | None) -> None:
    constants = {term: Singleton(value) for term, value in output.formulas.items() if isinstance(value, float)}
    _draw_terms(axes, output.name, output.terms or constants, output.span)
    if functions := [term for term in output.formulas if term not in constants]:
        note = "Functions of the inputs:\n" + "\n".join(functions[:8])
        axes.text(0.5, 0.5, note, ha="center", va="center", transform=axes.transAxes)
    if trace:
        if isinstance(defuzzifier := controller.defuzzifiers[output.name], Mamdani):
            degrees = defuzzifier.sets(trace.supports[output.name])[:, 0]
            axes.fill_between(defuzzifier.sampling.places, degrees / max(1, degrees.max()), color="0.8")
        axes.axvline(trace.results[output.name].values[0], color="black", linestyle="--")


def _draw_surface(axes: "Axes", controller: Controller, name: str, given: Mapping[str, float]) -> None:
    """Over the first two inputs, or those that were not given. The others stay put."""
    block = controller.block
    varied = ([item for item in controller.needed if item not in given] or controller.needed)[:2]
    held = {item: given.get(item, sum(_span(block.inputs[item])) / 2) for item in controller.needed}
    scales = [np.linspace(*_span(block.inputs[item]), _STEPS if len(varied) > 1 else 400) for item in varied]
    grid = np.meshgrid(*scales)
    results = [trace.results[name] for trace in controller.traces(held | dict(zip(varied, grid, strict=True)))]
    values = np.concatenate([np.where(unfired, np.nan, values) for values, unfired in results]).reshape(grid[0].shape)
    if len(varied) == 1:
        axes.plot(scales[0], values)
        axes.set(xlabel=varied[0], ylabel=name)
    else:
        axes.figure.colorbar(axes.pcolormesh(*scales, values, rasterized=True), ax=axes, label=name)
        axes.set(xlabel=varied[0], ylabel=varied[1])
        if all(item in given for item in varied):
            axes.plot(*(given[item] for item in varied), marker="o", color="white", markeredgecolor="black")
    notes = [f"{item} = {value:g}" for item, value in held.items() if item not in varied]
    notes += ["blank where no rule fires"] if any(result.unfired.any() for result in results) else []
    axes.set_title("\n".join(filter(None, [f"Control surface of {name}", ", ".join(notes)])), fontsize=10, wrap=True)


def draw(figure: "Figure", controller: Controller, given: Mapping[str, float], trace: Trace | None) -> None:
    """The given inputs are marked, and with the `trace` of a whole case so are its outputs."""
    block = controller.block
    rows, columns = layout(block)
    panels = (figure.add_subplot(rows, columns, position + 1) for position in range(rows * columns))
    for name, variable in block.inputs.items():
        _draw_terms(axes := next(panels), name, variable.terms, _span(variable))
        if name in given:
            axes.axvline(given[name], color="black", linestyle="--")
    for name, output in block.outputs.items():
        _draw_output(next(panels), controller, output, trace)
        _draw_surface(next(panels), controller, name, given)
    figure.suptitle(block.name)

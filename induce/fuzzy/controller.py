"""Running a function block on one case, or on whole arrays of cases at once."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from induce.errors import InduceError
from induce.fuzzy.defuzzify import Mamdani, Sugeno, Support
from induce.fuzzy.model import FunctionBlock, Hedged, Is, Output, Premise
from induce.fuzzy.operators import HEDGES, OPERATORS, UNBOUNDED
from induce.notices import Notice
from induce.tables.table import Array
from induce.words import Matcher, listing, quoted, suggestion

_DEGREES_AT_ONCE = 1 << 18
_NOTICEABLE = 1e-3
"""A difference of this share of an output's range is more than sampling can cause."""


class AccumulationAssumed(Notice):
    """The file has no ACCU, and another program's assumption would have given another result."""


class Result(NamedTuple):
    """One output, in each case."""

    values: Array
    """NaN where there is none."""
    unfired: Array
    """Where no rule fired, so that the value is the DEFAULT."""


class Trace(NamedTuple):
    """Each step of the inference, in each case."""

    degrees: dict[Is, Array]
    """Of an input's term, its membership; of an output's, the accumulated strength of its rules."""
    strengths: list[Array]
    """Of each rule's premise, before any weight."""
    supports: dict[str, list[Support]]
    results: dict[str, Result]


def _rounded(values: Array, output: Output) -> Array:
    """Without the digits that are only noise, so that a balanced controller gives 0 and not 1e-15."""
    low, high = output.span
    digits = (10 if output.formulas else 6) - math.floor(math.log10(max(high - low, 1e-100) if high > low else 1))
    rounded = np.round(values, digits) + 0.0
    return np.where(np.isfinite(rounded), rounded, np.nan)


class Controller:
    """Like a function block in a PLC, it remembers each output's last value, for `DEFAULT := NC`."""

    def __init__(self, block: FunctionBlock) -> None:
        self.block = block
        self.needed = block.needed_inputs()
        self.defuzzifiers = {
            name: Sugeno(output) if output.formulas else Mamdani(output) for name, output in block.outputs.items()
        }
        self.notices: list[Notice] = []
        """What the cases so far have brought to light."""
        self._summing = {
            name: Mamdani(replace(output, accumulation="SUM"))
            for name, output in block.outputs.items()
            if output.terms and not output.says_accumulation
        }
        self._names = Matcher(block.inputs)
        self._last = {name: output.default for name, output in block.outputs.items()}
        terms = sum(len(variable.terms) for variable in block.inputs.values())
        self._cases_at_once = max(256, _DEGREES_AT_ONCE // (1 + terms + len(block.rules)))

    def __call__(self, /, **case: float | None) -> dict[str, float | None]:
        """The outputs for one case. None stands for an unknown input, and for an output with no value."""
        values = self.evaluate({name: [math.nan if value is None else value] for name, value in case.items()})
        return {name: None if np.isnan(value[0]) else float(value[0]) for name, value in values.items()}

    def evaluate(self, cases: Mapping[str, ArrayLike]) -> dict[str, Array]:
        """The outputs for arrays of cases, taken in order. NaN stands for unknown, and for no value."""
        pieces: dict[str, list[Array]] = {name: [np.empty(0)] for name in self.block.outputs}
        for trace in self.traces(cases):
            for name, result in trace.results.items():
                pieces[name].append(result.values)
        return {name: np.concatenate(values) for name, values in pieces.items()}

    def input_called(self, text: str) -> str:
        if (name := self._names.find(text)) is None:
            raise InduceError(f"there is no input called {quoted(text)}; {suggestion(text, self.block.inputs)}")
        return name

    def traces(self, cases: Mapping[str, ArrayLike]) -> Iterator[Trace]:
        """The inference for a few thousand cases at a time, so that its memory does not grow with their number."""
        names = [self.input_called(name) for name in cases]
        if absent := [name for name in self.needed if name not in names]:
            raise InduceError(f"there is no value for {listing(map(quoted, absent), last='or')}")
        try:
            columns = [
                column.ravel() for column in np.broadcast_arrays(*(np.asarray(x, float) for x in cases.values()))
            ]
        except (TypeError, ValueError):
            raise InduceError("each input must be a number, or an array of numbers as long as the others") from None
        for start in range(0, len(columns[0]), self._cases_at_once):
            part = {name: x[start : start + self._cases_at_once] for name, x in zip(names, columns, strict=True)}
            # Overflow in a curve's tail gives the right degree, and 0/0 where no rule fires is replaced.
            with np.errstate(all="ignore"):
                trace = self._infer(part)
            yield trace

    def _infer(self, inputs: dict[str, Array]) -> Trace:
        block = self.block
        nothing = np.zeros(len(next(iter(inputs.values()))))
        trace = Trace({}, [], {name: [] for name in block.outputs}, {})
        for name in filter(inputs.__contains__, block.inputs):
            for term, shape in block.inputs[name].terms.items():
                trace.degrees[Is(name, term)] = shape.degree(inputs[name])
        for name, output in block.outputs.items():
            trace.degrees.update((Is(name, term), nothing) for term in output.terms or output.formulas)
        for rule in block.rules:
            trace.strengths.append(strength := self._truth(rule.premise, trace.degrees))
            for conclusion in rule.conclusions:
                name, key = conclusion.variable, Is(conclusion.variable, conclusion.term)
                weighted = strength if conclusion.weight == 1 else strength * conclusion.weight
                trace.supports[name].append(Support(conclusion.term, rule.activation, weighted))
                trace.degrees[key] = OPERATORS[block.outputs[name].accumulation](trace.degrees[key], weighted)
        for name, output in block.outputs.items():
            supports = trace.supports[name]
            total = sum((support.strengths for support in supports), nothing)
            values = _rounded(self.defuzzifiers[name](supports, inputs), output) if supports else nothing
            values = np.where(total > 0, values, np.nan)
            if supports and name in self._summing:
                self._compare_with_sum(output, values, _rounded(self._summing[name](supports, inputs), output))
            trace.results[name] = Result(self._with_defaults(output, values, total == 0), total == 0)
        return trace

    def _compare_with_sum(self, output: Output, values: Array, summed: Array) -> None:
        """Programs disagree on what a file without ACCU means. The first case in which that matters is reported."""
        low, high = output.span
        if len(differing := np.flatnonzero(np.abs(values - summed) > _NOTICEABLE * (high - low))):
            self.notices.append(
                AccumulationAssumed(
                    f"the file has no ACCU for {quoted(output.name)}, so MAX was assumed; jFuzzyLogic assumes SUM, "
                    f"which gives {summed[differing[0]]:g} where MAX gives {values[differing[0]]:g}. "
                    'Write "ACCU : MAX;" or "ACCU : SUM;" in the RULEBLOCK to choose'
                )
            )
            del self._summing[output.name]

    def _truth(self, premise: Premise, degrees: dict[Is, Array]) -> Array:
        if isinstance(premise, Hedged):
            return HEDGES[premise.hedge](self._truth(premise.premise, degrees))
        if not isinstance(premise, Is):
            return reduce(OPERATORS[premise.operator], (self._truth(part, degrees) for part in premise.premises))
        output = self.block.outputs.get(premise.variable)
        if output and output.accumulation in UNBOUNDED:
            totals = [degrees[Is(output.name, term)] for term in output.terms or output.formulas]
            normalised: Array = degrees[premise] / np.maximum(1, np.max(totals, axis=0))
            return normalised
        return degrees[premise]

    def _with_defaults(self, output: Output, values: Array, unfired: Array) -> Array:
        if not output.holds:
            return np.where(unfired, output.default, values)
        history = np.append(self._last[output.name], values)
        latest = history[np.maximum.accumulate(np.where(np.isnan(history), 0, np.arange(len(history))))]
        self._last[output.name] = latest[-1]
        return np.where(unfired, latest[1:], values)

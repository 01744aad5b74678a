"""Putting an inference into words."""

import math
from collections.abc import Mapping
from typing import Any

from induce.fuzzy.controller import Trace
from induce.fuzzy.model import FunctionBlock, Hedged, Input, Is, Output, Premise, Rule, extent_of
from induce.tables.table import Array
from induce.values import spell


def premise_text(premise: Premise, nested: bool = False) -> str:
    hedges = ""
    while isinstance(premise, Hedged):
        hedges, premise = f"{hedges}{premise.hedge} ", premise.premise
    if isinstance(premise, Is):
        return f"{premise.variable} is {hedges}{premise.term}"
    text = f" {premise.word} ".join(premise_text(part, nested=True) for part in premise.premises)
    return f"{hedges}({text})" if nested or hedges else text


def rule_text(rule: Rule) -> str:
    conclusions = (
        f"{item.variable} is {item.term}{'' if item.weight == 1 else f' with {spell(item.weight)}'}"
        for item in rule.conclusions
    )
    return f"if {premise_text(rule.premise)} then {', '.join(conclusions)}"


def scale_text(variable: Input) -> str:
    """The numbers that mean something to an input, for the question about it."""
    if not (variable.range or variable.terms):
        return "a number"
    low, high = variable.range or extent_of(variable.terms)
    return f"{low:g} to {high:g}"


def unfired_text(output: Output) -> str:
    if output.holds:
        return "it keeps its last value, if it has one (DEFAULT := NC)"
    return "it has no value" if math.isnan(output.default) else f"it takes its DEFAULT, {spell(output.default)}"


def _first(values: Array) -> float | None:
    return None if math.isnan(values[0]) else float(values[0])


def outputs_of(trace: Trace) -> dict[str, float | None]:
    return {name: _first(result.values) for name, result in trace.results.items()}


def result_lines(trace: Trace) -> list[str]:
    outputs = outputs_of(trace).items()
    return [f"{name} has no value" if value is None else f"{name} is {spell(value)}" for name, value in outputs]


def explanation_of(block: FunctionBlock, trace: Trace) -> dict[str, Any]:
    """The steps of the first case, as plain data."""
    degrees: dict[str, dict[str, float | None]] = {}
    for test, values in trace.degrees.items():
        degrees.setdefault(test.variable, {})[test.term] = _first(values)
    rules = [
        {"rule": rule.label, "line": rule.line, "strength": _first(strengths), "text": rule_text(rule)}
        for rule, strengths in zip(block.rules, trace.strengths, strict=True)
    ]
    fired = {name: not result.unfired[0] for name, result in trace.results.items()}
    return {"degrees": degrees, "rules": rules, "fired": fired}


def _degree_text(degree: float | None) -> str:
    return f"{'?' if degree is None else f'{degree:.4g}':<9}"


def explanation_lines(block: FunctionBlock, case: Mapping[str, float], trace: Trace) -> list[str]:
    steps = explanation_of(block, trace)

    def terms(name: str) -> list[str]:
        return [f"  {_degree_text(degree)} {term}" for term, degree in steps["degrees"].get(name, {}).items()]

    lines = []
    for name in filter(case.__contains__, block.inputs):
        lines += [f"{name} = {'?' if math.isnan(case[name]) else spell(case[name])}", *terms(name)]
    if block.rules:
        lines += ["", "Rules"]
        lines += [f"  {_degree_text(rule['strength'])} {rule['rule']}: {rule['text']}" for rule in steps["rules"]]
    for (name, output), result in zip(block.outputs.items(), result_lines(trace), strict=True):
        lines += ["", f"Support for {name} (ACCU {output.accumulation}, METHOD {output.method})", *terms(name)]
        lines += [result] if steps["fired"][name] else [f"No rule fired, so {unfired_text(output)}.", result]
    return lines

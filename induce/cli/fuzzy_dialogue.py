"""Asking for the inputs of a fuzzy controller."""

import math
from collections.abc import Mapping

from induce.cli import streams
from induce.errors import InduceError
from induce.fuzzy.controller import Controller
from induce.fuzzy.explain import rule_text, scale_text
from induce.fuzzy.model import FunctionBlock, tests_in
from induce.values import parse_number
from induce.words import quoted


def parse_answer(text: str) -> float | None:
    """A number, NaN for `?`, or None for anything else."""
    return math.nan if text.strip() == "?" else parse_number(text.strip())


def _show_why(block: FunctionBlock, name: str) -> None:
    rules = [rule for rule in block.rules if any(test.variable == name for test in tests_in(rule.premise))]
    streams.show(f"These rules test {name}:" if rules else f"No rule tests {name}, but a term is computed from it.")
    for rule in rules:
        streams.show(f"  {rule.label}: {rule_text(rule)}")


def ask_for_inputs(controller: Controller, given: Mapping[str, float]) -> dict[str, float]:
    """The given inputs, with answers for the others that the rules need."""
    wanted = [name for name in controller.needed if name not in given]
    answers: list[float] = []
    if wanted and streams.is_interactive():
        streams.say("Answer with a number, or with ? (unknown), why, back or quit.")
    while len(answers) < len(wanted):
        name = wanted[len(answers)]
        line = streams.read_line(f"What is {name} ({scale_text(controller.block.inputs[name])})? ")
        if line is None or not streams.is_interactive():
            streams.show(line or "")
        if line is None:
            raise InduceError(f"there is no answer for {quoted(name)}; --given {name}=NUMBER supplies one")
        word = line.strip().lower()
        if (answer := parse_answer(word)) is not None:
            answers.append(answer)
        elif word == "why":
            _show_why(controller.block, name)
        elif word == "back":
            del answers[-1:]
        elif word == "quit":
            raise KeyboardInterrupt
        else:
            streams.show(f"{quoted(line)} is not a number. Give one such as 2.5, or ?, why, back or quit.")
    return {**given, **dict(zip(wanted, answers, strict=True))}

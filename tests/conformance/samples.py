"""Cases for each base, what the reference engine makes of them, and how a back end is held to that.

A back end must give the reference's figure in every column. It may give NULL instead only where one of its declared
gaps applies, and each gap names a base that shows it, so that one which has been closed fails too.
"""

import math
import random
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import pytest

from induce.engine.prepared import Engine
from induce.engine.reference.facts import BLANK, UNKNOWN, answered_fact
from induce.engine.reference.outcomes import conclude
from induce.kb.model import KnowledgeBase
from induce.kb.writer import kb_text
from induce.values import DAY, parse_date
from tests.conformance.bases import AWKWARD_VALUES, BASES

DONT_KNOW = "*"
every_base = pytest.mark.parametrize("base", BASES)


class Sample(NamedTuple):
    name: str
    kb: KnowledgeBase
    engine: Engine
    cases: list[dict]
    """Text; floats, which for dates and times are seconds; None for a blank; and DONT_KNOW."""
    runs: list
    outcomes: list

    def kind(self, name):
        return self.engine.kind(name)

    def converted(self, convert):
        """The cases with `convert(value, kind)` in place of each value that is not DONT_KNOW."""
        return [
            {name: value if value == DONT_KNOW else convert(value, self.kind(name)) for name, value in case.items()}
            for case in self.cases
        ]

    @property
    def certain(self):
        return [outcome.value if outcome.rule else None for outcome in self.outcomes]


def _values_to_try(attribute):
    if attribute.kind == "text":
        return [*attribute.values, "never seen"]
    points = attribute.points
    if attribute.kind == "number":
        nearest = [math.nextafter(point, way) for point in points for way in (-math.inf, math.inf)]
        return [*points, *(number for number in nearest if abs(number) > 1e-300), -1e6, 1e6, -2.5, 0.0, 1.0, 1.5, 3.0]
    step = 1 if any(point % DAY for point in points) else DAY
    far = [parse_date("1999-12-31"), parse_date("2024-02-29 12:00")] if attribute.kind == "date" else [60.0, 90_000.0]
    return [*(point + away for away in (-step, 0, step) for point in points), *far]


def _cases_for(engine, chance):
    options = {name: _values_to_try(engine.attributes[name]) for name in engine.inputs}

    def case_with(share, missing):
        return {name: chance.choice(missing if chance.random() < share else own) for name, own in options.items()}

    cases = [case_with(share, [None]) for share in [0] * 25 + [0.15] * 25 + [0.5] * 10 + [1]]
    cases += [case_with(share, [None, DONT_KNOW]) for share in [0.3] * 15] + [case_with(1, [DONT_KNOW])]
    # Then each value once. In the awkward base, the two attributes that name values must not hide each other's rules.
    harmless = {"it is": "never seen", "k=v": AWKWARD_VALUES[0]}
    for name, values in options.items():
        others = {other: harmless.get(other) or chance.choice(tried) for other, tried in options.items()}
        cases += [others | {name: value} for value in values]
    return cases


def answers_of(engine, case):
    def fact(name, value):
        if value is None or value == DONT_KNOW:
            return BLANK if value is None else UNKNOWN
        return answered_fact(engine.attributes[name], value)

    return {name: fact(name, value) for name, value in case.items()}


@cache
def sample(name):
    kb = BASES[name]()
    engine = Engine(kb, kb.goals[-1])
    cases = _cases_for(engine, random.Random(name))
    answers = [answers_of(engine, case) for case in cases]
    runs = [engine.reasoner.run(own) for own in answers]
    outcomes = [engine.published(conclude(engine.reasoner, own)) for own in answers]
    return Sample(name, replace(kb, declared_goals=(engine.goal,)), engine, cases, runs, outcomes)


def close(expected):
    """Results have 12 digits, and the last may differ with the order of a sum or the library that gave a logarithm."""
    return pytest.approx(expected, rel=2e-11, abs=1e-12) if isinstance(expected, float | dict) else expected


def columns_of(outcome):
    return {
        "predicted": "; ".join(outcome.value) if isinstance(outcome.value, tuple) else outcome.value,
        "guess": None if outcome.value is None else outcome.guessed,
        "rule": outcome.rule and outcome.rule.number,
        "confidence": None if outcome.value is None else outcome.confidence,
        "probabilities": outcome.probabilities,
        "risk": outcome.risk,
        "low": outcome.low,
        "high": outcome.high,
    }


class Gap(NamedTuple):
    """Something that a back end leaves NULL, though the reference gives it."""

    what: str
    columns: tuple[str, ...]
    applies: Callable[[Sample, int], bool]
    """Whether it may, for one of a sample's cases."""
    shown_by: str
    """A base in which it does."""


def hold_to_reference(sample, rows, gaps=()):
    """`rows` has a dict for each case, with those of `columns_of` that the back end has."""
    used = set()
    for place, (case, outcome, row) in enumerate(zip(sample.cases, sample.outcomes, rows, strict=True)):
        expected = columns_of(outcome)
        assert "predicted" in row
        for column, found in row.items():
            if found is None and expected[column] is not None:
                excuses = {gap.what for gap in gaps if column in gap.columns and gap.applies(sample, place)}
                assert excuses, f"no {column}, and no gap declared, for {case} by\n{kb_text(sample.kb)}"
                used |= excuses
            else:
                assert found == close(expected[column]), f"{column} of {case} by\n{kb_text(sample.kb)}"
    assert not [gap.what for gap in gaps if gap.shown_by == sample.name and gap.what not in used], "a gap has closed"

"""The columns that a query can give for one goal. Each is the engine's figure, or NULL."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from induce.export.sql.arithmetic import Arithmetic
from induce.export.sql.conditions import Knowledge
from induce.export.sql.deciding import Added, Chosen, Collected
from induce.export.sql.facts import Fact, clipped
from induce.export.sql.mixtures import mixed
from induce.export.sql.reading import Reader
from induce.export.sql.steps import TRUE, both, case, either, first_of, negation, only_if
from induce.export.sql.worlds import as_stated, in_worlds
from induce.infer.engine import Engine
from induce.infer.outcomes import SEPARATOR, TIE_DECIMALS
from induce.kb.model import Range

_CHANCE = Range(0, 1)


class Outcome:
    top: Any

    def __init__(self, engine: Engine, reader: Reader) -> None:
        self.engine, self.reader, self.steps, self.dialect = engine, reader, reader.steps, reader.dialect
        self.known = Knowledge(engine, self.steps, {name: reader.fact(engine.domains[name]) for name in engine.inputs})
        self.top = as_stated(self.known)
        self.arithmetic = Arithmetic(self.steps, engine.goal)

    @cached_property
    def _worlds(self) -> list[tuple[tuple[str, ...], Any]] | None:
        return in_worlds(self.known) if self.engine.uncertain - {self.engine.goal} else [((), self.top)]

    def over_worlds(self, figure: Callable[[Any], str]) -> str:
        """The sum of the worlds' figures by their chances."""
        if self._worlds is None:
            return self.dialect.as_double("NULL")
        if len(self._worlds) == 1 and not self._worlds[0][0]:
            return self.dialect.as_double(figure(self._worlds[0][1]))
        products = [(" * ".join(chances), figure(top)) for chances, top in self._worlds]
        terms = [first_of((f"{chance} = 0", "0"), (TRUE, f"{chance} * {it}")) for chance, it in products]
        return clipped(self.dialect, self.arithmetic.added(terms), _CHANCE)

    def _risk(self) -> str | None:
        below = self.engine.for_risk_below
        return None if below is None else outcome_of(below, self.reader)._risk()

    def _answer(self) -> dict[str, str]:
        """`predicted`, `confidence` and `position`, and perhaps `low` and `high`."""
        raise NotImplementedError

    def columns(self) -> dict[str, str]:
        """Those of `_answer`, and `rule`, and `risk` if there is one."""
        columns = self._answer()
        numbers = (str(rule.number) for rule in self.top.rules)
        columns["rule"] = self.top.by_position(columns["position"], numbers)
        return columns | ({"risk": risk} if (risk := self._risk()) else {})


class _Class(Outcome):
    top: Chosen

    def _by_formula(self, top: Chosen) -> str:
        risk = top.stage.chances.risk
        assert risk and risk.formula
        value = self.arithmetic.kept(self.arithmetic.value(risk.formula, top.known.number))
        is_measured = either(top.failed, f"{top.figure(top.decider, [0] * len(top.rules))} = 0")
        return only_if(is_measured if top.stage.chances.unmeasured else TRUE, clipped(self.dialect, value, _CHANCE))

    def _by_evidence(self, top: Chosen, value: str, table: np.ndarray) -> str:
        """The figure of the rule that decides. `table` has one for each rule and class, and `value` is a class."""
        chances, literal = top.stage.chances, self.dialect.literal
        if not top.stage.has_evidence:
            figure = f"CASE {top.conclusion} = {value} WHEN TRUE THEN 1 WHEN FALSE THEN 0 END"
        elif value == top.conclusion:
            own = [chances.classes.index(rule.value) for rule in top.rules]
            figure = mixed(top, table[np.arange(len(own)), own].tolist())
        else:
            columns = dict(zip(map(literal, chances.classes), table.T.tolist(), strict=True))
            branches = (f"WHEN {name} THEN {mixed(top, column)}" for name, column in columns.items())
            figure = mixed(top, columns[value]) if value in columns else case(branches, value)
        return first_of((top.failed, "0"), (TRUE, figure))

    def _probability(self, top: Chosen, value: str) -> str:
        chances = top.stage.chances
        if not (chances.risk and chances.risk.formula):
            return self._by_evidence(top, value, chances.table)
        risk, event = self.arithmetic.kept(self._by_formula(top)), self.dialect.literal(chances.risk.value)
        others = np.where(np.array(chances.classes) == chances.risk.value, 0, chances.table)
        shares = others / np.maximum(others.sum(1, keepdims=True), np.finfo(float).tiny)
        # The others' shares of a mixture are not the mixture of their shares.
        is_alone = either(top.failed, f"{top.decider} IS NOT NULL") if top.stage.has_evidence else TRUE
        share = "" if len(chances.classes) == 2 else f" * {only_if(is_alone, self._by_evidence(top, value, shares))}"
        return risk if value == event else first_of((f"{value} = {event}", risk), (TRUE, f"(1 - {risk}){share}"))

    def _risk(self) -> str | None:
        if (risk := self.top.stage.chances.risk) is None:
            return super()._risk()
        chance = self.over_worlds(lambda top: self._probability(top, self.dialect.literal(risk.value)))
        return only_if(f"{self.top.conclusion} IS NOT NULL", chance)

    def _answer(self) -> dict[str, str]:
        value = self.top.conclusion
        confidence = only_if(f"{value} IS NOT NULL", self.over_worlds(lambda top: self._probability(top, value)))
        return {"predicted": value, "confidence": confidence, "position": self.top.position}


class _Number(Outcome):
    top: Chosen | Added

    def _confidence(self, top: Chosen | Added) -> str:
        """In one world, that of the goal's number."""
        known = self.top.value
        is_same = f"abs({top.value} - {known}) <= 1e-12 * abs({known})"
        if isinstance(top, Added):
            return first_of(
                (is_same, self.arithmetic.constant(math.nan if top.stage.has_evidence else 1)), (negation(is_same), "0")
            )
        own = top.figure(top.decider, top.confidences) if top.stage.has_evidence else "1"
        return first_of((is_same, own), (either(top.failed, negation(is_same)), "0"))

    def _reaches(self) -> list[str]:
        """How far the interval goes below and above the number, if there is one."""
        top = self.top
        if formulas := self.engine.kb.intervals.get(top.name):
            known = top.known.knowing(top.name, Fact(top.value))
            return [f"{self.arithmetic.value(formula, known.number)} - {top.value}" for formula in formulas]
        if not isinstance(top, Chosen) or np.isnan(top.reaches).all():
            return []
        return [top.figure(top.decider, side) for side in zip(*top.reaches, strict=True)]

    def _answer(self) -> dict[str, str]:
        value, shown, is_known = self.top.value, self.arithmetic.shown, f"{self.top.value} IS NOT NULL"
        columns = {
            "predicted": self.arithmetic.spelled(shown(value), self.top.domain.kind),
            "confidence": only_if(is_known, self.over_worlds(self._confidence)),
            "position": only_if(is_known, self.top.position),
        }
        for name, sign, reach in zip(("low", "high"), "-+", self._reaches(), strict=False):
            end = self.arithmetic.kept(f"{value} {sign} abs({reach})")
            columns[name] = shown(clipped(self.dialect, end, self.engine.kb.clips.get(self.engine.goal)))
        return columns


class _Collection(Outcome):
    top: Collected

    def _chance(self, value: str) -> str:
        return self.steps.column(f"chance of {value}", self.over_worlds(lambda top: top.confidence(value)))

    def _answer(self) -> dict[str, str]:
        top, column, double = self.top, self.steps.column, self.dialect.as_double
        is_chained = bool(self.engine.uncertain - {top.name})
        is_sure, items, chances = [], [], []
        for value, rules in top.stage.giving.items():
            chance = self._chance(value)
            first = column(f"first for {value}", first_of(*((top.held(at), str(at)) for at in rules)))
            rounded = double(f"floor(COALESCE({chance}, 1) * 1e{TIE_DECIMALS} + 0.5)")
            strength = column(f"strength of {value}", first_of((f"{first} IS NULL", "-1"), (TRUE, rounded)))
            items.append(
                (only_if(f"{first} IS NOT NULL", self.dialect.literal(value)), strength, f"COALESCE({first}, 0)")
            )
            chances.append((first, chance))
            is_sure += [f"{top.held(at)} IS NOT NULL" for at in rules]
            if is_chained:
                # The engine guesses a value that is undecided, if the evidence below makes it likely.
                is_sure += [f"{chance} IS NOT NULL", either(f"{top.member(value)} IS NOT NULL", f"{chance} <= 0.5")]
        strongest = column("strongest", f"{self.dialect.greatest}(-1, {', '.join(it[1] for it in items)})")
        places = (
            first_of((f"{strength} = {strongest}", place), (TRUE, str(len(top.rules)))) for _, strength, place in items
        )
        best = f"{self.dialect.least}({len(top.rules)}, {', '.join(places)})"
        position = column("best", only_if(both(f"{strongest} >= 0", *is_sure), best))
        return {
            "predicted": only_if(f"{position} IS NOT NULL", self.dialect.ranked(items, SEPARATOR)),
            "confidence": first_of(*((f"{position} = {first}", chance) for first, chance in chances)),
            "position": position,
        }


def outcome_of(engine: Engine, reader: Reader) -> Outcome:
    if engine.goal in engine.kb.collected:
        return _Collection(engine, reader)
    return (_Number if engine.top.domain.attribute.calculated else _Class)(engine, reader)

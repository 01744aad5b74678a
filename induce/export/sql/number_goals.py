"""The outcome of a goal that is a number, a date or a time."""

import math
from collections.abc import Callable
from typing import NamedTuple

from induce.engine.reference.arithmetic import RELATIVE_SLACK
from induce.engine.reference.outcomes import DEVIATIONS_FOR_80_PERCENT
from induce.export.sql.arithmetic import Arithmetic
from induce.export.sql.dialects import LARGEST
from induce.export.sql.estimates import Estimate, accuracy, estimate_of, is_beyond_the_query
from induce.export.sql.expressions import both, choice, either, first_of, negation, only_if
from induce.export.sql.facts import clipped
from induce.export.sql.first_match import Chosen
from induce.export.sql.outcomes import Outcome, OverScenarios
from induce.export.sql.scenarios import Run
from induce.export.sql.sums import Summed
from induce.export.sql.weights import Weights


class Figures(NamedTuple):
    """What the goal's rules make of one scenario."""

    estimate: Estimate
    confidence: str
    is_lost: str
    """Whether the engine may have a number where the query has none."""


def _figures_of(result: Chosen | Summed) -> Figures:
    if isinstance(result, Summed):
        confidence = result.dialect.double(math.nan if result.stage.has_evidence else 1)
        return Figures(result.estimate, confidence, result.fact.is_doubted)
    weights = Weights(result)
    return Figures(estimate_of(weights), accuracy(weights), is_beyond_the_query(weights))


class NumberGoal(OverScenarios[Chosen | Summed]):
    def __init__(self, run: Run, top: Chosen | Summed) -> None:
        super().__init__(run, top)
        self.arithmetic = Arithmetic(self.steps, top.name)
        self._figures = {result: _figures_of(result) for result in self.results}
        self.own = self._figures[top]

    def _mean_where_given(self, label: str, figure: Callable[[Figures], str]) -> str:
        """Over the scenarios. One that gives no number adds nothing."""

        def in_scenario(result: Chosen | Summed) -> str:
            own = self._figures[result]
            return first_of((f"{own.estimate.number} IS NOT NULL", figure(own)), (negation(own.is_lost), "0"))

        return self.mean(label, in_scenario)

    def _estimate_over_scenarios(self) -> Estimate:
        """A guess is the mean over the scenarios, if most of them give a number."""
        top = self.top
        share = self._mean_where_given("share with", lambda own: "1")
        total = self._mean_where_given("weighed", lambda own: own.estimate.number)
        square = self._mean_where_given(
            "weighed square of",
            lambda own: f"({own.estimate.number} * {own.estimate.number} + {own.estimate.variance})",
        )
        # There is none where all the rules are false, nor where they give a number that cannot stand.
        is_open = top.is_open if isinstance(top, Summed) else both(negation(top.has_failed), f"{top.stated} IS NULL")
        is_guessed = both(is_open, negation(self.own.is_lost), f"{share} > 0.5")
        mean = top.column("guessed", only_if(is_guessed, f"{total} / NULLIF({share}, 0)"))
        variance = f"{square} / NULLIF({share}, 0) - {mean} * {mean}"
        number = top.column("estimate of", f"COALESCE({top.value}, {mean})")
        return Estimate(number, top.column("variance of", choice(f"{variance} > 0", variance, self.dialect.double(0))))

    def _confidence(self) -> str:
        """A known number is as sure as the scenarios that give it too."""
        if not self.run.goal.uncertain:
            return self.own.confidence
        known, slack = self.top.value, self.dialect.double(RELATIVE_SLACK)

        def if_same(own: Figures) -> str:
            return choice(f"abs({own.estimate.number} - {known}) <= {slack} * abs({known})", own.confidence, "0")

        is_measured = negation(self.in_any(lambda scenario, result: scenario.is_unmeasured))
        return only_if(is_measured, self.at_most_one(self._mean_where_given("confidence of", if_same)))

    def _reaches(self, number: str) -> list[str]:
        """How far the interval goes below and above the number, if the goal has one."""
        known = self.top.known
        if self.stage.interval:

            def number_of(name: str) -> str:
                return number if name == self.stage.name else known.number(name)

            least, most = (self.arithmetic.value(formula.tree, number_of) for formula in self.stage.interval)
            return [f"{number} - {least}", f"{most} - {number}"]
        if isinstance(self.top, Summed) or not any(rule.reach for rule in self.stage.rules):
            return []
        weights = Weights(self.top)
        below = weights.mean("reach below", lambda rule: rule.reach[0] if rule.reach else math.nan)
        above = weights.mean("reach above", lambda rule: rule.reach[1] if rule.reach else math.nan)
        return [only_if(f"{self.own.estimate.number} IS NOT NULL", reach) for reach in (below, above)]

    def _interval(self, estimate: Estimate) -> list[str]:
        """The 80% interval, widened by the variance of a guess."""
        widening = f"{self.dialect.double(DEVIATIONS_FOR_80_PERCENT**2)} * {estimate.variance}"
        ends = []
        for name, sign, reach in zip(("low", "high"), "-+", self._reaches(estimate.number), strict=False):
            reach = self.top.column(f"reach to {name}", reach)
            # A reach is negative if the interval lies wholly on the other side of its number.
            square = self.top.column(f"square of reach to {name}", f"{reach} * abs({reach}) + {widening}")
            widened = only_if(f"abs({square}) <= {LARGEST}", f"sign({square}) * sqrt(abs({square}))")
            end = self.top.column(f"{name} of", f"{estimate.number} {sign} {widened}")
            ends.append(self.top.column(name, self.arithmetic.shown(clipped(self.dialect, end, self.attribute.clip))))
        return ends

    def outcome(self) -> Outcome:
        top = self.top
        estimate = self._estimate_over_scenarios() if self.run.goal.uncertain else self.own.estimate
        is_known = f"{top.value} IS NOT NULL"
        number = top.column("value of", only_if(either(is_known, negation(self.own.is_lost)), estimate.number))
        predicted = top.column("predicted", self.arithmetic.spelled(self.arithmetic.shown(number), self.attribute.kind))
        low, high = self._interval(Estimate(number, estimate.variance)) or (None, None)
        decider = only_if(is_known, top.decider)
        return Outcome(
            predicted,
            only_if(f"{predicted} IS NOT NULL", f"{top.value} IS NULL"),
            only_if(is_known, self._confidence()),
            top.number_at(decider),
            top.position_at(decider),
            low=low,
            high=high,
        )

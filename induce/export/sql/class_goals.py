"""The outcome of a goal that is one of some classes."""

from functools import cached_property

from induce.engine.program import Formula, Rule, point_in
from induce.engine.reference.arithmetic import slack
from induce.engine.reference.outcomes import TIE_DECIMALS
from induce.export.forms import is_logistic
from induce.export.sql.conditions import Knowledge
from induce.export.sql.expressions import (
    FALSE,
    added,
    both,
    case,
    choice,
    either,
    negation,
    only_if,
    or_else,
)
from induce.export.sql.facts import among
from induce.export.sql.first_match import Chosen
from induce.export.sql.outcomes import Outcome, OverScenarios
from induce.export.sql.risks import mean_risk, stated_risk
from induce.export.sql.scenarios import Run, Scenario
from induce.export.sql.weights import Weights

CUT_ERROR = 4e-16
"""A mean of equal risks may differ from them by this share, and must still be on their side of the cut."""


class ClassGoal(OverScenarios[Chosen]):
    def __init__(self, run: Run, top: Chosen) -> None:
        super().__init__(run, top)
        self.weights = {result: Weights(result) for result in self.results}
        self.formula = self.stage.risk.formula if self.stage.risk else None
        self.rests_on_candidates = not run.goal.uncertain and self.formula is None
        """Whether the outcome follows from the goal's own candidates alone."""

    def _probability_in(self, result: Chosen, value: str) -> str:
        """A Risk formula gives that of its class. The other classes share the rest as the evidence has them."""
        weights = self.weights[result]
        if self.stage.risk is None or self.formula is None:
            return weights.probability(value)
        risk = mean_risk(self.formula, result.known)
        others = [other for other in self.stage.classes if other != self.stage.risk.value]
        if value not in others:
            return risk
        if len(others) == 1:
            return f"(1 - {risk})"
        whole = added([weights.probability(other) for other in others])
        return f"(1 - {risk}) * {choice(f'{whole} = 0', '0', f'{weights.probability(value)} / {whole}')}"

    def _probability(self, value: str) -> str:
        """That the goal really is a class."""
        return self.mean(f"chance of {value} for", lambda result: self._probability_in(result, value))

    def _mixed_probability(self, value: str) -> str:
        """The same, but only in rows that are open, which spares all others the work."""
        return self.weights[self.top].mixed(
            f"mean chance of {value} for", lambda rule: rule.probabilities.get(value, 0.0)
        )

    def _vote(self, value: str) -> str:
        """That the rules conclude a class."""
        return self.mean(f"vote for {value} for", lambda result: self.weights[result].vote(value))

    def _left_open_in(self, result: Chosen) -> str:
        has_weights = either(f"{result.certain} IS NOT NULL", self.weights[result].can_guess)
        return only_if(negation(both(result.is_inexact, result.is_unsettled)), choice(has_weights, "0", "1"))

    def _strongest(self, figures: dict[str, str], is_wanted: str) -> str:
        """The class with the largest figure. A tie goes to the earlier rule's."""
        concluded = [rule.value for rule in self.top.rules if rule.value in figures]
        in_order = list(dict.fromkeys([*concluded, *figures]))
        strengths = {value: f"round({figures[value]} * 1e{TIE_DECIMALS})" for value in in_order}
        if len(in_order) == 1:
            return only_if(f"{strengths[in_order[0]]} IS NOT NULL", self.dialect.literal(in_order[0]))
        greatest = self.dialect.greatest_of(list(strengths.values()))
        branches = [f"WHEN {strength} THEN {self.dialect.literal(value)}" for value, strength in strengths.items()]
        return case(branches, self.top.column("best strength for", only_if(is_wanted, greatest)))

    def _by_class(self, value: str, figures: dict[str, str]) -> str:
        return case([f"WHEN {self.dialect.literal(name)} THEN {figure}" for name, figure in figures.items()], value)

    def _likeliest(self, figures: dict[str, str], is_wanted: str) -> str:
        """The strongest class, unless the rules conclude a risk by a cut of their own."""
        risk = self.stage.risk
        if risk is None or risk.cut is None or len(figures) == 1:
            return self._strongest(figures, is_wanted)
        # A cut is either some rule's risk, or just above one.
        is_a_rules_risk = any(rule.probabilities.get(risk.value) == risk.cut for rule in self.top.rules)
        cut = self.dialect.double(risk.cut * (1 - CUT_ERROR if is_a_rules_risk else 1 + CUT_ERROR))
        others = {value: figure for value, figure in figures.items() if value != risk.value}
        reaches_cut = f"{figures[risk.value]} >= {cut}"
        return choice(reaches_cut, self.dialect.literal(risk.value), self._strongest(others, is_wanted))

    @cached_property
    def _guess(self) -> str | None:
        """Where no conclusion is certain, the one that the evidence points to. None if there is never one."""
        top, classes = self.top, self.stage.classes
        is_open = self.weights[top].can_guess if self.rests_on_candidates else top.is_unsettled
        is_wanted = top.column("needs a guess at", both(is_open, negation(top.is_misjudged)))
        if is_wanted == FALSE or not (self.run.goal.uncertain or self.stage.has_evidence):
            return None
        if self.rests_on_candidates:
            figures = {value: self._mixed_probability(value) for value in classes}
        else:
            figures = {value: self._vote(value) if self.formula else self._probability(value) for value in classes}
        guess = self._likeliest(figures, is_wanted)
        guess = top.column("guessed", only_if(is_wanted, guess), "Where no conclusion is certain: the likeliest.")
        # If the guess is the leader, then that is the value whether or not it is certain.
        guess = only_if(either(negation(top.may_be_certain), f"{guess} = {top.leader}"), guess)
        if self.rests_on_candidates:
            return guess
        # Scenarios in which nothing is concluded must not outweigh the guess.
        left_open = self.mean("left open for", self._left_open_in)
        vote = self._by_class(guess, {value: self._vote(value) for value in classes})
        supports = [vote, self._by_class(guess, figures)]
        return only_if(either(f"{left_open} = 0", *(f"{support} > {left_open}" for support in supports)), guess)

    def _is_refused(self, value: str) -> str:
        """Whether a conclusion is a number outside the goal's Range."""
        attribute, limits = self.attribute, self.attribute.range
        refused = []
        for name in self.stage.classes:
            if limits and attribute.kind != "text" and name in attribute.named:
                number = point_in(attribute, attribute.named[name])
                if not limits.low <= number <= limits.high or (limits.whole and number % 1):
                    refused.append(name)
        return or_else(among(self.dialect, value, refused), FALSE) if refused else FALSE

    def _may_be_impossible(self, formula: Formula) -> str:
        """Whether a Risk formula gives no probability in some scenario, or may do for all that the query knows."""
        if is_logistic(formula):
            return FALSE

        def is_impossible(known: Knowledge) -> str:
            is_beyond = f"abs({stated_risk(formula, known)} - 0.5) > {self.dialect.double(0.5 + slack(1))}"
            return or_else(is_beyond, known.is_doubted(formula.names))

        if not any(name in self.run.goal.uncertain for name in formula.names):
            return is_impossible(self.top.known)
        is_lost = f"{self.mean('whole chance for', lambda result: '1')} IS NULL"
        return either(is_lost, self.in_any(lambda scenario, result: is_impossible(result.known)))

    def _confidence(self, value: str) -> str:
        classes = self.stage.classes
        if not self.rests_on_candidates:
            return self._by_class(value, {name: self._probability(name) for name in classes})
        weights = self.weights[self.top]

        def own(rule: Rule) -> float:
            return rule.probabilities.get(rule.value, 0.0)

        if self._guess is None:
            return weights.mean("confidence of", own)
        mixed = self._by_class(value, {name: self._mixed_probability(name) for name in classes})
        return choice(self.top.is_open, mixed, weights.of_holder(own))

    def outcome(self) -> Outcome:
        top = self.top
        value = top.certain
        if self._guess is not None:
            value = top.column("value of", f"COALESCE({value}, {self._guess})")
        is_void = either(self._is_refused(value), self._may_be_impossible(self.formula) if self.formula else FALSE)
        stands = negation(top.column("is void", is_void))
        value = top.column("predicted", only_if(stands, value))
        is_concluded = both(f"{value} IS NOT NULL", negation(top.may_be_certain))

        def is_unmeasured(scenario: Scenario, result: Chosen) -> str:
            return either(scenario.is_unmeasured, self.weights[result].is_unmeasured)

        is_measured = negation(top.column("is unmeasured", self.in_any(is_unmeasured)))
        confidence = top.column("confidence of", only_if(both(is_concluded, is_measured), self._confidence(value)))
        risk = None
        if self.stage.risk:
            has_risk = both(stands if self.formula else is_concluded, is_measured)
            risk = only_if(has_risk, self.at_most_one(self._probability(self.stage.risk.value)))
        decider = only_if(stands, top.decider)
        return Outcome(
            value,
            only_if(is_concluded, f"{top.certain} IS NULL"),
            self.at_most_one(confidence),
            top.number_at(decider),
            top.position_at(decider),
            risk,
            is_inexact=top.is_inexact,
        )

"""Working out a goal, as the rules state it and in each scenario.

A sub-goal with evidence may really be something else than its rules say. The later rules are written out once for each
thing that it may be. A scenario's chance is NULL in the rows where the query cannot work that out.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import NamedTuple

from induce.engine.program import Goal, Program, Stage
from induce.export.sql.collecting import Collected
from induce.export.sql.conditions import Knowledge
from induce.export.sql.estimates import Estimate, accuracy, estimate_of, is_beyond_the_query
from induce.export.sql.expressions import FALSE, TRUE, both, choice, either, negation, only_if, or_else
from induce.export.sql.facts import Fact
from induce.export.sql.first_match import Chosen, named_fact
from induce.export.sql.gaps import MOST_SCENARIOS
from induce.export.sql.reachability import Reachability
from induce.export.sql.steps import Steps
from induce.export.sql.sums import Summed
from induce.export.sql.weights import Weights

SURE = "1"

StageResult = Chosen | Summed | Collected


class Alternative(NamedTuple):
    """One thing that a sub-goal may really be."""

    chance: str
    fact: Fact
    is_unmeasured: str = FALSE


class Scenario(NamedTuple):
    chance: str
    known: Knowledge
    is_unmeasured: str = FALSE
    """Whether it rests on a rule that has no confidence."""


def _of_a_class(chosen: Chosen) -> Iterator[Alternative]:
    weights, stage = Weights(chosen), chosen.stage
    is_split = either(f"{chosen.certain} IS NOT NULL", weights.can_guess if stage.passes_guesses else FALSE)
    always_splits = chosen.has_failed == FALSE and stage.passes_guesses and all(rule.evidence for rule in stage.rules)
    if not always_splits:
        chance = only_if(negation(chosen.is_inexact), choice(is_split, "0", SURE))
        yield Alternative(chance, chosen.fact, weights.is_unmeasured)
    for value in stage.classes:
        if any(value in rule.probabilities for rule in stage.rules):
            chance = weights.probability(value) if always_splits else choice(is_split, weights.probability(value), "0")
            yield Alternative(chance, named_fact(chosen.dialect, chosen.attribute, value), weights.is_unmeasured)


def _going_on_with(result: Chosen | Summed, estimate: Estimate) -> Fact:
    """A number goes on as its guess, unless later rules say themselves what to do when it is not known."""
    fact = result.fact
    if not result.stage.passes_guesses or estimate.number == result.value:
        return fact
    if isinstance(result, Summed) and result.is_always_guessed:
        return Fact(estimate.number, is_calculated=TRUE, variance=estimate.variance)
    is_guessed = result.column("has guess for", both(f"{result.value} IS NULL", f"{estimate.number} IS NOT NULL"))
    guess = estimate.number
    if result.attribute.closed or isinstance(result, Chosen):
        guess = result.known.admitted(result.attribute, guess)
    return fact._replace(
        value=guess if fact.value == result.value else result.column("", f"COALESCE({guess}, {fact.value})"),
        is_doubted=both(fact.is_doubted, negation(is_guessed)),
        is_narrowed=both(fact.is_narrowed, negation(is_guessed)),
        variance=estimate.variance,
    )


def _of_a_number(chosen: Chosen) -> Alternative:
    """A number has no other values to offer, so the rows that its rule got wrong lead nowhere."""
    weights = Weights(chosen)
    is_by_one_rule = both(f"{chosen.decider} < {chosen.no_rule}", f"{chosen.value} IS NOT NULL")
    chance = choice(is_by_one_rule, f"COALESCE({accuracy(weights)}, {SURE})", SURE)
    is_exact = negation(either(chosen.is_inexact, is_beyond_the_query(weights)))
    return Alternative(only_if(is_exact, chance), _going_on_with(chosen, estimate_of(weights)), weights.is_unmeasured)


def _of_a_sum(summed: Summed) -> Alternative:
    chance = only_if(negation(summed.is_inexact), SURE)
    return Alternative(chance, _going_on_with(summed, summed.estimate), summed.is_unmeasured)


def _of_a_collection(collected: Collected) -> Iterator[Alternative]:
    """Each value that other rules ask about may have been collected wrongly."""
    tested = collected.stage.tested
    is_unmeasured = either(*(f"{collected.confidence(value)} IS NULL" for value in tested))
    if not any(rule.unmeasured for rule in collected.rules):
        is_unmeasured = FALSE
    doubtful = [value for value in tested if any(rule.evidence for rule in collected.giving[value])]
    for mistakes in product((False, True), repeat=len(doubtful)):
        factors, members = [only_if(negation(collected.is_inexact), SURE)], dict(collected.members)
        for value, is_mistaken in zip(doubtful, mistakes, strict=True):
            is_right = choice(or_else(members[value], FALSE), f"COALESCE({collected.confidence(value)}, 1)", SURE)
            factors.append(f"(1 - {is_right})" if is_mistaken else is_right)
            if is_mistaken:
                members[value] = FALSE
        yield Alternative(" * ".join(factors), collected.fact._replace(members=members), is_unmeasured)


def _alternatives(result: StageResult) -> Iterator[Alternative]:
    if not result.stage.has_evidence:
        yield Alternative(SURE, result.fact)
    elif isinstance(result, Collected):
        yield from _of_a_collection(result)
    elif isinstance(result, Summed):
        yield _of_a_sum(result)
    elif result.attribute.calculated:
        yield _of_a_number(result)
    else:
        yield from _of_a_class(result)


class Run:
    """One goal, worked out for a row."""

    def __init__(self, program: Program, goal: Goal, steps: Steps, given: Mapping[str, Fact]) -> None:
        self.program, self.goal, self.steps = program, goal, steps
        self._reachability: dict[str, Reachability] = {}
        inputs = {name: fact for name, fact in given.items() if name not in goal.order}
        self.known = Knowledge(program, steps, given, inputs)
        for name in goal.order[:-1]:
            self.known = self.known.knowing(name, self.work_out(program.stages[name], self.known).fact)
        self.top = self.work_out(program.stages[goal.name], self.known)
        """What the goal's rules make of the row, evidence apart."""

    def work_out(self, stage: Stage, known: Knowledge) -> StageResult:
        if stage.method == "sum":
            return Summed(stage, known)
        if stage.method == "collection":
            return Collected(stage, known)
        if stage.name not in self._reachability:
            self._reachability[stage.name] = Reachability(self.program, stage)
        return Chosen(stage, known, self._reachability[stage.name])

    def _split(self, stage: Stage, scenario: Scenario) -> Iterator[Scenario]:
        for alternative in _alternatives(self.work_out(stage, scenario.known)):
            chance = scenario.chance
            if alternative.chance != SURE:
                own = self.steps.dialect.as_double(alternative.chance)
                # What a sub-goal would be in a scenario that cannot be does not matter, and may not be known.
                chance = own if chance == SURE else choice(f"{chance} = 0", "0", f"{chance} * {own}")
                chance = self.steps.column(f"chance of scenario for {stage.name}", chance)
            is_unmeasured = either(scenario.is_unmeasured, alternative.is_unmeasured)
            yield Scenario(chance, scenario.known.knowing(stage.name, alternative.fact), is_unmeasured)

    @cached_property
    def in_scenarios(self) -> list[tuple[Scenario, StageResult]] | None:
        """Each scenario, with what the goal's rules make of it; or None if there are too many."""
        if not self.goal.uncertain:
            return [(Scenario(SURE, self.known), self.top)]
        scenarios = [Scenario(SURE, self.known)]
        for name in self.goal.uncertain:
            before, scenarios = scenarios, []
            for scenario in before:
                for part in self._split(self.program.stages[name], scenario):
                    scenarios.append(part)
                    if len(scenarios) > MOST_SCENARIOS:
                        return None
        return [(scenario, self.work_out(self.top.stage, scenario.known)) for scenario in scenarios]

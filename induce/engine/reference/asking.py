"""Choosing the next question, by backward chaining.

Starting at the goal, pick the attribute that its rules most need. If that is a sub-goal, do the same for its rules, and
so on down to something that can be asked.
"""

import math
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from induce.engine.program import Formula, Rule, Subject, rows_of
from induce.engine.reference.collecting import Collected
from induce.engine.reference.conditions import UNDECIDED, YES, is_test_askable, truth_of
from induce.engine.reference.facts import is_askable, named_fact
from induce.engine.reference.first_match import Chosen
from induce.engine.reference.inference import Run
from induce.engine.reference.prospects import is_hopeless
from induce.engine.reference.rulesets import (
    NO_RULES,
    RuleSet,
    after,
    first,
    first_position,
    only,
    positions,
    through_last,
    union,
)
from induce.engine.reference.sums import Summed

RULES_WEIGHED = 24
"""Rules further down the list are so seldom reached that they need not be weighed."""
WORTH_OF_ENDING = 3
"""How much more it is worth to end the consultation than to pass one rule."""
LATER_CONDITION = 0.8
"""Each condition counts for this much of the one before, so that the author's order breaks ties."""
LEAST_COST = 1e-9
"""What a free question is taken to cost, so that gains can be divided by costs."""


class Step(NamedTuple):
    """One link from the goal down to a question: `name` is needed for `goal`."""

    name: str
    goal: str
    rule: Rule | None
    """None where it is needed for the goal's `Risk` or `Interval`."""


Gains = list[tuple[Step, float]]


def _worth_pursuing(run: Run, names: Iterable[str], goal: str) -> list[str]:
    """Those of the names that an unasked question bears on."""
    found = []
    for name in dict.fromkeys(names):
        is_collection = isinstance(run.results.get(name), Collected)
        if run.reasoner.is_known_before(name, goal) and (is_collection or is_askable(run.facts[name].state)):
            found.append(name)
    return found


def _needed_by_formula(run: Run, formula: Formula | None, goal: str) -> list[str]:
    if formula is None or not run.facts.awaits_answers(formula):
        return []
    return _worth_pursuing(run, formula.names, goal)


def _needed_by_tests(run: Run, rule: Rule, goal: str) -> list[str]:
    names = [name for test in rule.tests if is_test_askable(test, run.facts) for name in test.names]
    return _worth_pursuing(run, names, goal)


def _cost(run: Run, name: str) -> float:
    """For a sub-goal, the cost of the dearest question that it may still ask."""
    program = run.reasoner.program
    costs, seen = [], {name}
    unvisited = [name] if name in run.results and run.reasoner.has_costs else []
    while unvisited:
        for needed in program.stages[unvisited.pop()].needs:
            if needed in run.results and needed not in seen:
                seen.add(needed)
                unvisited.append(needed)
            elif needed not in run.results and is_askable(run.facts[needed].state):
                costs.append(program.attributes[needed].cost)
    return max(max(costs, default=program.attributes[name].cost), LEAST_COST)


def _best(run: Run, gains: Gains) -> Step | None:
    """The step to the attribute that gains the most for its cost, over all the rules that need it."""
    totals: dict[str, float] = {}
    for step, gain in gains:
        totals[step.name] = totals.get(step.name, 0.0) + gain

    def merit(name: str) -> tuple[float, float]:
        cost = _cost(run, name)
        return totals[name] / cost, -cost

    best = max(totals, key=merit, default=None)
    return next((step for step, _ in gains if step.name == best), None)


def _cheapest(run: Run, steps: Iterable[Step]) -> Step | None:
    return _best(run, [(step, 0.0) for step in steps])


class _ListAsker:
    """Chooses what to ask for a first-match stage."""

    def __init__(self, run: Run, chosen: Chosen) -> None:
        self.run, self.chosen, self.verdict = run, chosen, chosen.verdict
        self.name, self.rules = chosen.stage.name, chosen.stage.rules
        self.index, self.candidates = chosen.verdict.method.index, chosen.verdict.candidates
        self.is_goal = self.name == run.reasoner.goal.name
        self.has_evidence = bool(self.candidates.rules & chosen.verdict.method.measured)
        self.waiting_for: dict[Subject, RuleSet] = {
            unknown.subject: unknown.undecided for unknown in self.candidates.unknowns if unknown.partial.askable
        }

    def step(self) -> Step | None:
        askable, verdict = self.candidates.askable, self.verdict
        if askable and self._figures_differ():
            return self._among(askable)
        # A learned tree is followed to its leaf even if all that are left agree, as each has its own confidence.
        wants_leaf = self.is_goal and self.has_evidence and verdict.rule is None
        if askable and (wants_leaf or not verdict.agreed):
            return None if self._is_futile() else self._among(self._rules_that_matter())
        steps = []
        for rule in verdict.possible if self.chosen.attribute.calculated else ():
            steps += [Step(name, self.name, rule) for name in _needed_by_formula(self.run, rule.formula, self.name)]
        return _cheapest(self.run, steps)

    def _figures_differ(self) -> bool:
        """Whether it matters to the goal's risk or interval which of the candidates decides."""
        risk = self.chosen.stage.risk
        has_figures = self.chosen.attribute.calculated or (risk is not None and risk.formula is None)
        if not (self.is_goal and has_figures):
            return False
        return len({self.rules[position].same_evidence for position in positions(self.candidates.rules)}) > 1

    def _is_futile(self) -> bool:
        """Whether no answers can give the goal a value, even by a guess."""
        may_guess = self.has_evidence or self.run.reasoner.goal.uncertain
        return self.is_goal and not may_guess and is_hopeless(self.index, self.candidates)

    def _open_tests(self, position: int) -> set[int]:
        subjects = {unknown.subject for unknown in self.candidates.unknowns if unknown.undecided & only(position)}
        return {test.key for test in self.rules[position].tests if test.subject in subjects}

    def _is_shadowed(self, position: int) -> bool:
        """Whether a following rule with the same conclusion holds whenever this one might."""
        for later in positions(self.candidates.rules & after(position)):
            if self.rules[later].conclusion != self.rules[position].conclusion:
                return False
            if self._open_tests(later) <= self._open_tests(position):
                return True
        return False

    def _rules_that_matter(self) -> RuleSet:
        """The askable rules, less those whose truth would not change the conclusion."""
        candidates = self.candidates
        rules = candidates.askable
        if candidates.holding:
            rivals = candidates.rules & ~self.index.agreeing(candidates.holding)
            rules &= through_last(rivals)
        if rules.bit_count() <= RULES_WEIGHED:
            rules = union(only(position) for position in positions(rules) if not self._is_shadowed(position))
        # When only such rules remain, their evidence still counts in a guess.
        return rules or candidates.askable

    def _steps_for(self, position: int) -> list[Step]:
        rule = self.rules[position]
        names: list[str] = []
        for test in rule.tests:
            if not self.waiting_for.get(test.subject, NO_RULES) & only(position):
                continue
            is_plain = isinstance(test.subject, str)
            names += test.names if is_plain else _worth_pursuing(self.run, test.names, self.name)
        return [Step(name, self.name, rule) for name in dict.fromkeys(names)]

    def _gains(self, rules: RuleSet) -> Gains:
        """An answer gains a share of each rule that it helps to settle.

        A rule is worth the rows that reach it, and more for the rows that it decides, since those end the consultation.
        """
        candidates = self.candidates
        weighed = list(islice(positions(candidates.rules & ~candidates.holding), RULES_WEIGHED))
        reaching = sum(rows_of(self.rules[position]) for position in [*weighed, *positions(candidates.holding)])
        gains = []
        for position in weighed:
            decided = rows_of(self.rules[position])
            steps = self._steps_for(position) if rules & only(position) else []
            for place, step in enumerate(steps):
                gains.append((step, (reaching + WORTH_OF_ENDING * decided) * LATER_CONDITION**place / len(steps)))
            reaching -= decided
        return gains

    def _among(self, rules: RuleSet) -> Step:
        """The step that does most to settle these rules."""
        leading = self._steps_for(first_position(rules))
        if self.run.reasoner.has_costs:
            gains = self._gains(rules)
            steps = [*leading, *(step for step, _ in gains)]
            if len({_cost(self.run, step.name) for step in steps}) > 1:
                is_only_rule_for_its_value = (self.candidates.rules & self.index.agreeing(rules)) == first(rules)
                if len(leading) == 1 and is_only_rule_for_its_value:
                    return leading[0]
                return _best(self.run, gains) or leading[0]
        for step in leading:
            is_needed_by_all = not rules & ~self.waiting_for.get(step.name, NO_RULES)
            if is_needed_by_all:
                return step
        if self.has_evidence:
            return _best(self.run, self._gains(rules)) or leading[0]
        # Without evidence, the author's order is the best guide there is.
        return leading[0]


def _step_for_sum(run: Run, summed: Summed) -> Step | None:
    """What could move the sum the most, for its cost. A goal needs every term, so it takes them in order."""
    goal, gains = summed.stage.name, []
    for rule in summed.terms_that_matter():
        if not summed.is_term_askable(rule):
            continue
        names = _needed_by_tests(run, rule, goal) or _needed_by_formula(run, rule.formula, goal)
        swing = 0.0 if goal == run.reasoner.goal.name else abs(summed.amount(rule))
        if math.isnan(swing):
            swing = math.inf
        gains += [(Step(name, goal, rule), swing / len(names)) for name in names]
    return _best(run, gains)


def _values_asked_about(run: Run, above: Step | None) -> set[str]:
    """The values of a collection that the rule above it is waiting to hear of. None of them stands for all."""
    if above is None or above.rule is None:
        return set()
    tests = [test for test in above.rule.tests if test.attribute == above.name and is_test_askable(test, run.facts)]
    if any(test.if_blank is not None for test in tests):
        return set()
    return {value for test in tests for value in test.values}


def _could_add_to(run: Run, collected: Collected, rule: Rule) -> bool:
    """Whether settling a rule could add a value to the collection, or raise the confidence of a goal's value."""
    is_held = collected.members[rule.value] == YES
    if collected.stage.name != run.reasoner.goal.name:
        return not is_held
    if run.reasoner.goal.uncertain:
        return True
    undecided = [test for test in rule.tests if truth_of(test, run.facts) == UNDECIDED]
    is_stuck = not all(is_test_askable(test, run.facts) for test in undecided)
    is_sure = is_held and collected.confidence(rule.value) == 1
    return not (is_stuck or is_sure)


def _step_for_collection(run: Run, collected: Collected, above: Step | None) -> Step | None:
    goal, wanted, steps = collected.stage.name, _values_asked_about(run, above), []
    for rule in collected.stage.rules:
        is_wanted = not wanted or rule.value in wanted
        if is_wanted and is_askable(collected.states[rule.position]) and _could_add_to(run, collected, rule):
            steps += [Step(name, goal, rule) for name in _needed_by_tests(run, rule, goal)]
    return _cheapest(run, steps)


def _step_for(run: Run, name: str, above: Step | None) -> Step | None:
    result = run.results[name]
    if isinstance(result, Chosen):
        return _ListAsker(run, result).step()
    if isinstance(result, Summed):
        return _step_for_sum(run, result)
    return _step_for_collection(run, result, above)


def _step_for_figures(run: Run) -> Step | None:
    """Once the goal is settled, its risk or interval may need more."""
    stage = run.top.stage
    formulas = list(stage.interval or ())
    if stage.risk and stage.risk.formula:
        formulas.append(stage.risk.formula)
    names = _worth_pursuing(run, (name for formula in formulas for name in formula.names), stage.name)
    return Step(names[0], stage.name, None) if names else None


def _as_served(run: Run, above: Step, below: Step) -> Step:
    """The step above, by a rule that the conclusion below would help, if its own rule is not one."""
    result = run.results[above.goal]
    if not isinstance(result, Chosen) or above.rule is None or below.rule is None or below.rule.formula:
        return above
    index = result.verdict.method.index.subjects.get(above.name)
    if index is None:
        return above
    effect = index.effect(named_fact(index.attribute, below.rule.value).state)
    helped = result.verdict.candidates.rules & index.tested & ~effect.false
    if not helped or helped & only(above.rule.position):
        return above
    return above._replace(rule=result.stage.rules[first_position(helped)])


def next_question(run: Run) -> list[Step]:
    """The steps from the goal down to the attribute to ask for, which is the last one's; none if all is settled."""
    steps: list[Step] = []
    step = _step_for(run, run.reasoner.goal.name, None) or _step_for_figures(run)
    while step is not None:
        steps.append(step)
        step = _step_for(run, step.name, step) if step.name in run.results else None
    for place in reversed(range(len(steps) - 1)):
        steps[place] = _as_served(run, steps[place], steps[place + 1])
    return steps

"""Choosing the next question."""

import math
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from induce.infer.deciding.choice import Choice, Chosen, Verdict
from induce.infer.deciding.collection import Collected
from induce.infer.deciding.total import Added
from induce.infer.domain import TRUE, UNDECIDED
from induce.infer.engine import Run, needed_for
from induce.infer.facts import Subject, subject_of
from induce.infer.matching import Standing
from induce.infer.rulesets import RuleSet, after, first, first_position, only, positions, through_last, union
from induce.kb.formula import Formula, names_in
from induce.kb.model import Condition, Rule

RULES_WEIGHED = 24
"""Rules further down the list are so seldom reached that they need not be weighed."""
ENDING = 3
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


class _Asker:
    def __init__(self, run: Run, row: int) -> None:
        self.run, self.row, self.engine, self.kb, self.facts = run, row, run.engine, run.engine.kb, run.facts

    def _at(self, flags: np.ndarray) -> bool:
        return bool(flags[self.row] if flags.ndim else flags)

    def _pending(self, names: Collection[str], goal: str) -> list[str]:
        # A sub-goal can only lead to those worked out before it; the rest close a circle.
        earlier = (name for name in names if self.engine.place.get(name, -1) < self.engine.place[goal])
        return [name for name in earlier if name in self.kb.collected or self._at(self.facts.waits(name))]

    def _for_formula(self, formula: Formula | None, goal: str) -> list[str]:
        return self._pending(names_in(formula), goal) if self._at(self.facts.awaited(formula)) else []

    def _for_conditions(self, rule: Rule) -> list[str]:
        waiting = (test for test in rule.conditions if self._at(self.facts.truth(test).waits))
        return self._pending(dict.fromkeys(name for test in waiting for name in test.names), rule.attribute)

    def _cost(self, name: str) -> float:
        """For a sub-goal, that of the dearest question that it may still ask."""
        names = [name]
        if name in self.engine.stages and self.kb.costs:
            below = {other for goal in needed_for(self.kb, name) for other in self.kb.needs[goal]}
            names = [it for it in below if it not in self.engine.stages and self._at(self.facts.waits(it))] or names
        return max(*map(self.kb.cost, names), LEAST_COST)

    def _best(self, gains: dict[Step, float]) -> Step | None:
        """The step to the attribute that gains the most for its cost, over all the rules that need it."""
        totals: dict[str, float] = {}
        for step, gain in gains.items():
            totals[step.name] = totals.get(step.name, 0) + gain
        best = max(totals, key=lambda name: (totals[name] / self._cost(name), -self._cost(name)), default=None)
        return next((step for step in gains if step.name == best), None)

    def _is_shadowed(self, stage: Choice, position: int, standing: Standing) -> bool:
        """Whether a following rule with the same conclusion holds whenever this one might."""

        def open_tests(at: int) -> set[Condition]:
            doubted = {doubt.subject for doubt in standing.doubts if doubt.rules & only(at)}
            return {test for test in stage.rules[at].conditions if subject_of(self.kb, test) in doubted}

        for later in positions(standing.live & after(position)):
            if stage.rules[later].conclusion != stage.rules[position].conclusion:
                break
            if open_tests(later) <= open_tests(position):
                return True
        return False

    def _rules_that_matter(self, stage: Choice, standing: Standing) -> RuleSet:
        """The waiting rules, less those whose truth would not change the conclusion."""
        waiting = standing.waiting
        if standing.holder:
            waiting &= through_last(standing.live & ~stage.agreeing(standing.holder))
        if waiting.bit_count() <= RULES_WEIGHED:
            waiting = union(only(at) for at in positions(waiting) if not self._is_shadowed(stage, at, standing))
        # When only such rules remain, their evidence still counts in a guess.
        return waiting or standing.waiting

    def _in_list(self, stage: Choice, standing: Standing, waiting: RuleSet) -> Step:
        doubted: dict[Subject, RuleSet] = {it.subject: it.rules for it in standing.doubts if it.belief.waits}

        def steps(position: int) -> list[Step]:
            rule = stage.rules[position]
            subjects = [
                it for test in rule.conditions if doubted.get(it := subject_of(self.kb, test), 0) & only(position)
            ]
            names = [
                name
                for it in subjects
                for name in ([it] if isinstance(it, str) else self._pending(it.names, stage.name))
            ]
            return [Step(name, stage.name, rule) for name in dict.fromkeys(names)]

        # An answer gains a share of each rule it helps to settle: as often as that rule is reached, and more so
        # as often as it ends the consultation.
        def gains() -> dict[Step, float]:
            weighed = list(islice(positions(standing.live & ~standing.holder), RULES_WEIGHED))
            reach = sum(stage.rules[at].votes.decided for at in [*weighed, *positions(standing.holder)])
            found = {}
            for position in weighed:
                decided = stage.rules[position].votes.decided
                for place, step in enumerate(needed := steps(position) if waiting & only(position) else []):
                    found[step] = (reach + ENDING * decided) * LATER_CONDITION**place / len(needed)
                reach -= decided
            return found

        leading = steps(first_position(waiting))
        if self.kb.costs and len({self._cost(step.name) for step in (*leading, *gains())}) > 1:
            is_unavoidable = len(leading) == 1 and standing.live & stage.agreeing(waiting) == first(waiting)
            return leading[0] if is_unavoidable else self._best(gains()) or leading[0]
        if shared := next((step for step in leading if not waiting & ~doubted.get(step.name, 0)), None):
            return shared
        # Without evidence, the author's order is the best guide there is.
        return (self._best(gains()) if standing.live & stage.chances.measured else None) or leading[0]

    def _is_futile(self, stage: Choice, verdict: Verdict) -> bool:
        """Whether no answers can give the goal a value, even by a guess."""
        may_guess = verdict.standing.live & stage.chances.measured or self.engine.uncertain - {stage.name}
        return stage is self.engine.top and not may_guess and stage.is_hopeless(verdict.standing)

    def _figures_differ(self, stage: Choice, standing: Standing) -> bool:
        """Whether it matters which of the candidates decides, to the goal's risk or its interval."""
        risk = stage.chances.risk
        matters = stage.calculated or (risk is not None and risk.formula is None)
        return (
            matters and stage is self.engine.top and len({stage.rules[at].votes for at in positions(standing.live)}) > 1
        )

    def _for_choice(self, chosen: Chosen) -> Step | None:
        stage, verdict = chosen.stage, chosen.verdict(self.row)
        standing = verdict.standing
        if standing.waiting and self._figures_differ(stage, standing):
            return self._in_list(stage, standing, standing.waiting)
        # A learned tree is followed to its leaf even if all that are left agree, as each has its own confidence.
        wants_leaf = verdict.rule < 0 and stage is self.engine.top and standing.live & stage.chances.measured
        if standing.waiting and (wants_leaf or not verdict.agreed):
            if self._is_futile(stage, verdict):
                return None
            return self._in_list(stage, standing, self._rules_that_matter(stage, standing))
        rules = [stage.rules[first_position(it)] for it in stage.endings(verdict) if it] if stage.calculated else []
        steps = [Step(name, stage.name, rule) for rule in rules for name in self._for_formula(rule.formula, stage.name)]
        return self._best(dict.fromkeys(steps, 0.0))

    def _for_total(self, added: Added) -> Step | None:
        """What could move the sum the most, for its cost. The goal needs every term, so it takes them in order."""
        stage, gains = added.stage, dict[Step, float]()
        idle = set()
        for name, bands in stage.bands.items():
            low, high = bands.ends(self.facts[name].codes[self.row : self.row + 1])
            idle |= {id(rule) for rule, _ in bands.rules if low[0] == high[0]}
        for position, rule in enumerate(stage.rules):
            if id(rule) not in idle and self._at(added.waits(position)):
                names = self._for_conditions(rule) or self._for_formula(rule.formula, stage.name)
                swing = abs(float(added.amount(position)[self.row]))
                swing = 0.0 if stage is self.engine.top else math.inf if math.isnan(swing) else swing
                gains |= {Step(name, stage.name, rule): swing / len(names) for name in names}
        return self._best(gains)

    def _for_collection(self, collected: Collected, wanted: Collection[str] | None) -> Step | None:
        """`wanted` is the values that a rule above asks about, if not all."""
        stage, steps = collected.stage, []
        for rule, truth in zip(stage.rules, collected.truths, strict=True):
            if not self._at(truth.waits) or (wanted and rule.value not in wanted):
                continue
            is_held = collected.members[rule.value].grades[self.row] == TRUE
            if stage is not self.engine.top and is_held:
                continue
            if stage is self.engine.top:
                truths = [self.facts.truth(test) for test in rule.conditions]
                is_stuck = any(it.grades[self.row] == UNDECIDED and not self._at(it.waits) for it in truths)
                is_sure = is_held and collected.confidence(rule.value)[self.row] == 1
                if (is_stuck or is_sure) and not self.engine.uncertain - {stage.name}:
                    continue
            steps += [Step(name, stage.name, rule) for name in self._for_conditions(rule)]
        return self._best(dict.fromkeys(steps, 0.0))

    def _step(self, name: str, above: Step | None) -> Step | None:
        result = self.run.results[name]
        if isinstance(result, Chosen):
            return self._for_choice(result)
        if isinstance(result, Added):
            return self._for_total(result)
        tests = [it for it in above.rule.conditions if it.attribute == name] if above and above.rule else []
        waiting = [test for test in tests if self._at(self.facts.truth(test).waits)]
        asks_about_all = any(test.mentions_unknown for test in waiting)
        return self._for_collection(result, None if asks_about_all else {it for test in waiting for it in test.values})

    def _for_figures(self) -> Iterator[Step]:
        goal = self.engine.goal
        formulas = [self.kb.risks[goal].formula] if goal in self.kb.risks else []
        for formula in *formulas, *self.kb.intervals.get(goal, ()):
            yield from (Step(name, goal, None) for name in self._pending(names_in(formula), goal))

    def _served(self, above: Step, below: Step) -> Step:
        """The step above, by a rule that the conclusion below would help, if its own is not one."""
        result, rule = self.run.results[above.goal], below.rule
        if not (isinstance(result, Chosen) and above.rule and rule and isinstance(rule.conclusion, str)):
            return above
        if (tests := result.stage.matcher.tests.get(above.name)) is None:
            return above
        helped = result.verdict(self.row).standing.live & tests.tested & ~tests.effect(tests.domain.cell(rule.value))[0]
        rules = [result.stage.rules[position] for position in positions(helped)]
        return above if above.rule in rules or not rules else above._replace(rule=rules[0])

    def path(self) -> list[Step]:
        step = self._step(self.engine.goal, None) or next(self._for_figures(), None)
        steps: list[Step] = []
        while step:
            steps.append(step)
            step = self._step(step.name, step) if step.name in self.engine.stages else None
        for at in reversed(range(len(steps) - 1)):
            steps[at] = self._served(steps[at], steps[at + 1])
        return steps


def next_question(run: Run, row: int = 0) -> list[Step]:
    """The steps from the goal down to the attribute to ask for, which is the last one's; none if all is settled."""
    return _Asker(run, row).path()

"""Gaps, rules that can never fire, and overlaps: each proved or refuted over every possible case."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

from induce.infer.old.domain import UNKNOWN, Domain
from induce.infer.old.engine import Engine, State
from induce.infer.old.stage import Stage, bits
from induce.kb.model import Condition, KnowledgeBase, Rule
from induce.verify import names
from induce.verify.findings import Finding
from induce.verify.search import Answers, Budget, OutOfSteps, Space, Step, case_text, waiting_on
from induce.words import listing, quoted

STEPS = 12_000_000
_MOST_GAPS = 20
_MOST_OVERLAPS = 2000


def _rules(rules: Sequence[Rule]) -> str:
    return f"rule{'s' * (len(rules) > 1)} {listing((rule.number for rule in rules), 10)}"


class _Checker:
    """Checks the rules that conclude one attribute."""

    def __init__(self, engine: Engine, steps: float) -> None:
        self.engine, self.goal, self.stage, self.steps = engine, engine.goal, engine.top, steps
        self.space = Space([self.engine], self.engine.domains)
        self.pairs = Space([self.engine], self.engine.domains, whole=self.goal)
        self.any_cells = self.space.cells(unnamed=True, unknown=None)
        self.unfinished: list[str] = []
        self._allowed: dict[tuple[str, tuple[Condition, ...]], list[int]] = {}

    def _finding(self, kind: str, rules: Sequence[Rule], message: str, answers: Answers | None = None) -> Finding:
        example = None if answers is None else self.space.example(self.space.completed(answers, self.any_cells))
        return Finding(kind, tuple(rule.number for rule in rules), message, example, rules[0].line if rules else None)

    def gaps(self, budget: Budget) -> Iterator[Finding]:
        def step(states: Sequence[State]) -> Step:
            standing = states[0].standings[self.goal]
            if standing.holder or not standing.waiting:
                return not standing.holder
            return waiting_on(self.engine, states[0], self.goal, standing.waiting)

        cells = self.space.cells(unnamed=False, unknown=False)
        try:
            for answers in islice(self.space.find(step, cells, budget), _MOST_GAPS):
                when = case_text(self.space.example(answers))
                yield self._finding("gap", [], f"no rule concludes {quoted(self.goal)} when {when}", answers)
        except OutOfSteps:
            self.unfinished.append("gaps")

    def _cells_for(self, rules: Sequence[Rule]) -> dict[str, list[int]]:
        """For each input that the rules test, the cells that pass all those tests."""
        tests: dict[str, list[Condition]] = {}
        for rule in rules:
            for test in rule.conditions:
                if test.attribute not in self.engine.stages:
                    tests.setdefault(test.attribute, []).append(test)
        cells = {}
        for name, own in tests.items():
            if (key := (name, tuple(own))) not in self._allowed:
                domain, options = self.engine.domains[name], np.array(self.any_cells[name])
                passes = np.logical_and.reduce([domain.holds(test) for test in own])
                self._allowed[key] = options[passes[options]].tolist()
            cells[name] = self._allowed[key]
        return cells

    def _truth_of(self, rules: Sequence[Rule], state: State) -> Step:
        """Whether all the rules' conditions hold, or what must be known first."""
        pending = None
        for test in (test for rule in rules for test in rule.conditions):
            cell = UNKNOWN if test.attribute == self.goal else state.cells.get(test.attribute)
            if cell is None:
                pending = pending or test.attribute
            elif test.attribute in self.engine.stages and not self.engine.domains[test.attribute].holds(test)[cell]:
                return False
        if pending in self.engine.stages and (standing := state.standings[pending]).live:
            return waiting_on(self.engine, state, pending, standing.waiting)
        return pending or True

    def _witness(
        self, rules: Sequence[Rule], budget: Budget, then: Callable[[State], Step] | None = None
    ) -> Answers | None:
        """A case in which the rules' conditions hold, and for which `then` has its way too."""
        allowed = self._cells_for(rules)
        if not all(allowed.values()):
            return None

        def step(states: Sequence[State]) -> Step:
            if then and (wanted := then(states[0])) is False:
                return False
            truth = self._truth_of(rules, states[0])
            return wanted if then and truth is True else truth

        start = {
            name: cells[0]
            for name, cells in allowed.items()
            if len(cells) == 1 or (then is None and len(self.engine.stages) == 1)
        }
        return next(self.pairs.find(step, self.any_cells | allowed, budget, start), None)

    def _touching(self, position: int) -> int:
        """The earlier rules that no one input keeps apart from this one."""
        touching = (1 << position) - 1
        for name, cells in self._cells_for([self.stage.rules[position]]).items():
            tests, apart = self.stage.tests[name], touching
            for cell in cells:
                if not (apart := apart & tests.fails(cell)):
                    break
            touching &= ~apart
        return touching

    def _fires(self, position: int, rivals: int, budget: Budget) -> bool:
        """Whether the rule can hold while none of the rivals does."""
        rule = self.stage.rules[position]

        def unrivalled(state: State) -> Step:
            failed = waiting = 0
            for name, tests in self.stage.tests.items():
                if (cell := state.cells.get(name)) is None:
                    waiting |= tests.tested
                else:
                    failed |= tests.fails(cell) | (tests.doubts if cell == UNKNOWN else 0)
            if not (standing := rivals & ~failed):
                return True
            return False if standing & ~waiting else waiting_on(self.engine, state, self.goal, standing)

        return self._witness([rule], budget, unrivalled if rivals else None) is not None

    def _overlaps(self, position: int, rivals: int, budget: Budget) -> Iterator[Finding]:
        rule = self.stage.rules[position]
        for other in (self.stage.rules[at] for at in bits(rivals & ~self.stage.concluding[rule.value])):
            if other.conditions and (answers := self._witness([rule, other], budget)) is not None:
                both = f"rule {rule.number} ({rule.value}) and rule {other.number} ({other.value}) can both hold"
                yield self._finding("overlap", [rule, other], f"{both}; rule {other.number} comes first", answers)

    def _hiders(self, position: int, rivals: int, budget: Budget) -> list[Rule]:
        """Earlier rules that together hide this one, with none to spare."""
        for at in reversed(list(islice(bits(rivals), 200))):
            if rivals & ~(1 << at) and not self._fires(position, rivals & ~(1 << at), budget):
                rivals &= ~(1 << at)
        return [self.stage.rules[at] for at in bits(rivals)]

    def rules(self) -> Iterator[Finding]:
        budget, overlap_budget = Budget(self.steps), Budget(self.steps / 2)
        unproved, overlaps = [], 0
        for position, rule in enumerate(self.stage.rules):
            # One hard rule must not use up what the others need.
            own = Budget(allowance := max(budget.left / 4, 20_000))
            try:
                rivals = self._touching(position)
                if not self._fires(position, 0, own):
                    yield self._finding(
                        "impossible", [rule], f"the conditions of rule {rule.number} can never all hold"
                    )
                    continue
                if rivals and not self._fires(position, rivals, own):
                    try:
                        hiders = self._hiders(position, rivals, own)
                    except OutOfSteps:
                        hiders = [self.stage.rules[at] for at in bits(rivals)]
                    cause = f"whenever it holds, so does an earlier one ({_rules(hiders)})"
                    message = f"rule {rule.number} can never fire: {cause}"
                    yield self._finding("unreachable", [rule, *hiders], message)
                    continue
            except OutOfSteps:
                unproved.append(rule)
            finally:
                budget.left -= allowance - own.left
            if rule.conditions and overlaps < _MOST_OVERLAPS:
                try:
                    for finding in self._overlaps(position, rivals, overlap_budget):
                        overlaps += 1
                        yield finding
                except OutOfSteps:
                    overlaps = _MOST_OVERLAPS
                if overlaps >= _MOST_OVERLAPS:
                    yield Finding(
                        "note", (), f"the search for overlaps stopped at rule {rule.number}; there may be more"
                    )
        if unproved:
            self.unfinished.append(f"whether {_rules(unproved)} can fire")


def check(kb: KnowledgeBase, effort: float = 1.0) -> list[Finding]:
    circles = list(names.cycles(kb))
    findings = [*circles, *names.unknown_values(kb), *names.slips_of_syntax(kb), *names.loose_ends(kb)]
    domains = {name: Domain(attribute) for name, attribute in kb.attributes.items()}
    stages = {goal: Stage(goal, rules, domains) for goal, rules in kb.rules_for.items()}
    for goal, rules in kb.rules_for.items():
        share = (len(rules) / len(kb.rules) + 1 / len(stages)) / 2
        checker = _Checker(Engine(kb, goal, domains, stages), effort * STEPS * share)
        if checker.engine.circular:
            checker.unfinished.append("gaps and dead rules, until the circle is broken")
        else:
            findings += checker.rules()
            findings += checker.gaps(Budget(effort * STEPS / len(kb.goals))) if goal in kb.goals else []
        if checker.unfinished:
            mend = "" if checker.engine.circular else "; --effort allows a longer search"
            findings.append(
                Finding("unfinished", (), f"not proved for {quoted(goal)}: {'; '.join(checker.unfinished)}{mend}")
            )
    return findings

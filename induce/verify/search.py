"""Looking for cases of some kind: the prover proposes, and the engine has the last word.

A case that the engine turns down is ruled out together with all those that the engine cannot tell from it. There
are only so many such groups, so the search still ends in a proof where the terms are not sure.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from induce.engine.prepared import Engine
from induce.kb.formula import Formula, names_in
from induce.kb.model import Rule
from induce.verify.encoding import Encoding, first_wins, inputs_for, rests_on_fallible, subgoals_first
from induce.verify.findings import Example
from induce.verify.inputs import roundest_case
from induce.verify.prover import Prover, Unproved
from induce.verify.solution import Solution
from induce.verify.terms import FALSE, TRUE, Term, all_of, compare, constant, no

Verdict = TypeVar("Verdict")

_WORK_OF_A_CASE = 10_000
_WORK_OF_A_RULE = 100
"""What it costs to round a case and run the engine on it, in the prover's units."""
_MOST_VALUES_TRIED = 200
"""A number with a Range this narrow is tried at each value, where nothing else gives a proof."""


class Found(NamedTuple, Generic[Verdict]):
    case: Example
    verdict: Verdict
    solution: Solution


class _Surroundings:
    """The cases round a solution in which every rule of a base stands just as it does there."""

    def __init__(self, encoding: Encoding, goal: str, solution: Solution, watched: Sequence[Rule]) -> None:
        self._encoding, self._solution, kb = encoding, solution, encoding.kb
        self._fallible = rests_on_fallible(kb, goal) and not watched
        self.claims: list[Term] = []
        self._numbers: set[str] = set()
        for name in subgoals_first(kb, goal):
            if name == goal and watched:
                for rule in watched:
                    self._note_conditions(rule)
            else:
                self._note_attribute(name, name == goal)

    @property
    def numbers(self) -> set[str]:
        """The engine gives the same in all those cases, provided that these attributes are the same too."""
        found, waiting = set(self._numbers), list(self._numbers)
        while waiting:
            rules = self._encoding.kb.rules_for.get(waiting.pop(), ())
            waiting += (new := set(names_in(*(rule.formula for rule in rules))) - found)
            found |= new
        return found

    def _note(self, claim: Term) -> bool:
        self.claims.append(self._solution.verdict(claim))
        return self._solution.holds(claim)

    def _note_attribute(self, name: str, is_goal: bool) -> None:
        encoding, kb = self._encoding, self._encoding.kb
        is_sure = self._solution.holds(encoding.concluded(name).sure)
        numbers_matter = is_goal or self._fallible or not is_sure
        for rule in kb.rules_for[name]:
            truth = encoding.truth(rule)
            if self._fallible or self._note(truth.alive):
                self._note_conditions(rule)
                self._note_formula(rule.formula, numbers_matter)
                if self._solution.holds(truth.holds) and first_wins(kb, name) and not self._fallible:
                    break
        if not is_goal and kb.askable(name) and self._note((reply := encoding.given(name)).known):
            self.claims += map(self._solution.verdict, reply.among.values())
            self._numbers.update([name] * numbers_matter)
        if not is_goal and kb.askable(name):
            self._note(encoding.given(name).blank)
        if is_sure:
            self._note(encoding.seen(name).known)
        if name in kb.risks:
            self._note_formula(kb.risks[name].formula, True)

    def _note_formula(self, formula: Formula | None, numbers_matter: bool) -> None:
        if formula and names_in(formula):
            result = self._encoding.calculated(formula, "")
            if not self._note(all_of(result.sure, no(result.known))) and numbers_matter:
                self._numbers.update(names_in(formula))

    def _note_conditions(self, rule: Rule) -> None:
        for test in rule.conditions:
            truth = self._encoding.test(test, rule)
            if self._note(truth.decided):
                self._note(truth.passes)
            else:
                # A guess takes other shares for a blank than for "don't know".
                self._note(self._encoding.seen(test.attribute).blank)
            # A number that is not known may still have a range that settles the comparison.
            if test.formula and (not self._note(self._encoding.is_sure_in_formula(test.names)) or self._fallible):
                self._numbers.update(test.names)


class Search:
    def __init__(self, prover: Prover, encodings: Sequence[Encoding], goal: str, watched: Sequence[Rule] = ()) -> None:
        """What is judged is the goal's outcome or, if some of its rules are `watched`, whether those hold."""
        self._prover, self._encodings, self._goal, self._watched = prover, encodings, goal, watched
        self.inputs = {name: it.inputs[name] for it in encodings for name in inputs_for(it.kb, goal)}
        self._work_of_a_case = sum(_WORK_OF_A_CASE + _WORK_OF_A_RULE * len(it.kb.rules) for it in encodings)
        self._avoiding: list[Term] = []
        self.complete = True
        """Whether the lack of further cases is a proof."""

    @cached_property
    def engines(self) -> list[Engine]:
        return [Engine(it.kb, self._goal) for it in self._encodings]

    @cached_property
    def _subjects(self) -> list[Term]:
        """All that a solution is asked about."""
        terms = [it.given for it in self.inputs.values()]
        for encoding in self._encodings:
            encoding.concluded(self._goal)
            for name in subgoals_first(encoding.kb, self._goal):
                quantity = encoding.concluded(name) if name == self._goal else encoding.seen(name)
                terms += [quantity.number, quantity.known, *quantity.among.values()]
                terms += [truth.passes for truth in encoding.tests_of(name)]
        return terms

    def _group(self, solution: Solution) -> tuple[list[Term], bool]:
        """Claims that mark out the cases like this one, and whether the engine must give the same for all."""
        around = [_Surroundings(it, self._goal, solution, self._watched) for it in self._encodings]
        claims, is_uniform = [claim for it in around for claim in it.claims], True
        numbers = {name for it in around for name in it.numbers}
        for it in (source for name, source in self.inputs.items() if name in numbers):
            claims.append(solution.verdict(it.known))
            if it.ordered and solution.holds(it.known):
                if all(extent.size <= _MOST_VALUES_TRIED for extent in it.extents):
                    claims.append(compare(it.given, "=", constant(solution.number(it.given))))
                else:
                    is_uniform = False
        return claims, is_uniform

    def cases(
        self,
        claims: Sequence[Term],
        judge: Callable[[Example], Verdict | None],
        kind_of: Callable[[Solution], Term] = lambda solution: TRUE,
    ) -> Iterator[Found[Verdict]]:
        """Cases for which the claims may hold, and of which `judge`, by running the `engines`, makes something.

        `kind_of` marks out the cases for which one example is enough.
        """
        if all_of(*claims) is FALSE:
            return
        try:
            for solution in self._prover.solutions(*claims, avoiding=self._avoiding, about=self._subjects):
                self._prover.spend(self._work_of_a_case)
                kind = kind_of(solution)
                case = roundest_case(self._prover, solution, [*claims, kind], self.inputs)
                if (verdict := judge(case)) is None:
                    # The roundest case is the best to show, but it may have left the solution's group.
                    group, is_uniform = self._group(solution)
                    case = roundest_case(self._prover, solution, [*claims, kind, all_of(*group)], self.inputs)
                    if (verdict := judge(case)) is None:
                        self._avoiding.append(all_of(*group))
                        self.complete &= is_uniform
                        continue
                self._avoiding.append(kind)
                yield Found(case, verdict, solution)
        except Unproved:
            self.complete = False

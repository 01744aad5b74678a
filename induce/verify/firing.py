"""When rules hold: those that never can, those that earlier ones hide, and those that can hold together."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache

from induce.errors import InduceError
from induce.kb.model import KnowledgeBase, Rule
from induce.verify.encoding import Encoding, Truth, first_wins, inputs_for
from induce.verify.findings import Example, Finding, about, rules_text
from induce.verify.inputs import inputs_of, roundest_case, tested_for_blank, tested_for_unknown
from induce.verify.prover import WORK, Prover, Unproved
from induce.verify.running import all_hold, scores_for, where_it_holds
from induce.verify.search import Search
from induce.verify.sieve import Sieve, bits
from induce.verify.terms import Term, all_of, no
from induce.words import quoted

_MOST_OVERLAPS = 2000
_WORK_TO_NAME_HIDERS = WORK / 20
"""Naming no more rules than it takes is a courtesy, and must not cost a proof."""


class Firing:
    """The cases are all those with known values, or unknown ones where a rule tests for that."""

    def __init__(self, kb: KnowledgeBase, prover: Prover) -> None:
        self.kb, self.prover = kb, prover
        self.inputs = inputs_of([kb], tested_for_unknown(kb), tested_for_blank(kb))
        self.unproved: list[Rule] = []
        """The rules that were neither shown to fire nor shown not to."""
        self._sieve, self._encoding = Sieve(kb, self.inputs), Encoding(kb, self.inputs)
        self._inputs_for = cache(lambda name: inputs_for(kb, name))
        self._meetings: list[tuple[Rule, Sequence[Rule], int]] = []

    def _truths(self, rules: Sequence[Rule]) -> list[Truth]:
        if rules:
            self._encoding.prepare(rules[0].attribute)
        return list(map(self._encoding.truth, rules))

    def _claims(self, holding: Sequence[Rule], failing: Sequence[Rule]) -> tuple[Term, Term]:
        """That some rules hold and others do not: for certain, and as far as the terms can tell."""
        true, false = self._truths(holding), self._truths(failing)
        certain = all_of(*(it.holds for it in true), *(no(it.may_hold) for it in false))
        return certain, all_of(*(it.may_hold for it in true), *(no(it.holds) for it in false))

    def _doubtful_case(self, claim: Term, holding: Sequence[Rule], failing: Sequence[Rule]) -> Example | None:
        """A case that rests on what the engine makes of a sub-goal that is not known."""
        search = Search(self.prover, [self._encoding], holding[0].attribute, [*holding, *failing])

        def judge(case: Example) -> bool | None:
            scores = scores_for(search.engines[0], [case])
            held = [bool(where_it_holds(rule, scores)[0]) for rule in (*holding, *failing)]
            return held == [True] * len(holding) + [False] * len(failing) or None

        found = next(search.cases([claim], judge), None)
        if not found and not search.complete:
            raise Unproved
        return found.case if found else None

    def _fires(self, rule: Rule, rivals: Sequence[Rule] = ()) -> bool:
        """Whether the rule can hold while none of the rivals does."""
        if not rivals and self._sieve.sees_all_of(rule):
            return True
        certain, possible = self._claims([rule], rivals)
        if self.prover.solution(certain):
            return True
        return possible is not certain and self._doubtful_case(possible, [rule], rivals) is not None

    def _hiders(self, rule: Rule, rivals: list[Rule]) -> list[Rule]:
        """Earlier rules that together hide this one, with none to spare."""
        needed: list[Rule] = []
        with suppress(Unproved), self.prover.within(_WORK_TO_NAME_HIDERS):
            while enough := bisect_left(
                range(len(rivals)), True, key=lambda n: not self._fires(rule, needed + rivals[:n])
            ):
                needed, rivals = [rivals[enough - 1], *needed], rivals[: enough - 1]
            return needed
        return rivals + needed

    def _death(self, rule: Rule, rivals: list[Rule] | None) -> Finding | None:
        if rivals is not None and self._fires(rule, rivals):
            return None
        if not rivals or not self._fires(rule):
            return about([rule], "impossible", f"the conditions of rule {rule.label} can never all hold")
        if rule.origin and rule.origin.row is None:
            # A complete table may still have a default, for the nulls that DMN lets through.
            return None
        hiders = self._hiders(rule, rivals)
        shared = any(it.continues and (it.file, it.number) == (rule.file, rule.number) for it in self.kb.rules)
        what = f"conclude {quoted(rule.attribute)}" if shared else "fire"
        cause = f"whenever it holds, so does an earlier one ({rules_text(hiders)})"
        return about([rule, *hiders], "unreachable", f"rule {rule.label} can never {what}: {cause}")

    def dead_rules(self, attribute: str) -> Iterator[Finding]:
        rules = self.kb.rules_for[attribute]
        for rule, rivals in zip(rules, self._sieve.rivals(rules), strict=True):
            rivals = rivals if first_wins(self.kb, attribute) else rivals and 0
            try:
                if death := self._death(rule, None if rivals is None else [rules[at] for at in bits(rivals)]):
                    yield death
                    continue
            except Unproved:
                self.unproved.append(rule)
            if rivals and rule.conditions:
                self._meetings.append((rule, rules, rivals))

    def case_for(self, *rules: Rule) -> Example | None:
        """A case in which the rules, which conclude one attribute, seem all to hold. The engine has yet to see it."""
        inputs = {name: self.inputs[name] for name in self._inputs_for(rules[0].attribute)}
        if (case := self._sieve.case_for(*rules)) is None:
            return None
        if self._sieve.sees_all_of(*rules):
            return {name: case[name] if name in case else it.shown(it.usual) for name, it in inputs.items()}
        certain, possible = self._claims(rules, ())
        if solution := self.prover.solution(certain):
            return roundest_case(self.prover, solution, [certain], inputs)
        return None if possible is certain else self._doubtful_case(possible, rules, ())

    def _pairs(self) -> Iterable[tuple[Rule, Rule]]:
        order = {name: at for at, name in enumerate(self.kb.rules_for)}
        for rule, rules, rivals in sorted(self._meetings, key=lambda it: order[it[0].attribute]):
            others = (rules[at] for at in bits(rivals))
            yield from ((rule, other) for other in others if other.conditions and other.conclusion != rule.conclusion)

    def overlaps(self) -> Iterator[Finding]:
        """Among the rules that `dead_rules` has seen and found alive."""
        found: list[tuple[Sequence[Rule], Example]] = []
        doubts = []
        for pair in self._pairs():
            if len(found) == _MOST_OVERLAPS or self.prover.work_left < 0:
                doubts.append(f"the search for overlaps stopped at rule {pair[0].label}; there may be more")
                break
            try:
                if (case := self.case_for(*pair)) is not None:
                    found.append((pair, case))
            except Unproved:
                doubts.append(f"it was not proved whether {rules_text(pair[::-1])} can both hold")
        for ((rule, other), case), confirmed in zip(found, all_hold(self.kb, found), strict=True):
            if confirmed:
                both = f"rule {rule.label} ({rule.value}) and rule {other.label} ({other.value}) can both hold"
                yield about([rule, other], "overlap", f"{both}; rule {other.label} comes first", case)
        yield from (Finding("note", (), doubt) for doubt in doubts)


def case_where_both_hold(kb: KnowledgeBase, one: Rule, other: Rule, effort: float = 1.0) -> Example | None:
    """A case in which two rules for one attribute both hold, whatever they conclude.

    None is a proof that there is no such case. It is an error if there is neither a case nor a proof.
    """
    with suppress(Unproved):
        case = Firing(kb, Prover(effort)).case_for(one, other)
        if case is None or all(all_hold(kb, [((one, other), case)])):
            return case
    raise InduceError(f"it could not be proved whether {rules_text([one, other])} can both hold")

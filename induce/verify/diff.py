"""Whether two knowledge bases always conclude the same."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from induce.engine.compiling.goals import has_evidence
from induce.engine.prepared import NO_OUTCOME, Outcome
from induce.kb.attributes import takes_no_other
from induce.kb.model import KnowledgeBase
from induce.values import Kind
from induce.verify.encoding import Encoding, Quantity, first_wins, rests_on_fallible, subgoals_first
from induce.verify.findings import Example
from induce.verify.inputs import inputs_of, number_of, tested_for_blank, tested_for_unknown
from induce.verify.prover import WORK, Prover
from induce.verify.running import are_alike, outcome_of
from induce.verify.search import Search
from induce.verify.solution import Solution
from induce.verify.terms import FALSE, TRUE, Term, all_of, any_of, compare, constant, first_of, no, term, unlike

_MOST_EXAMPLES = 10
_WORK_FOR_MORE_EXAMPLES = WORK / 20
"""Once the bases are known to differ, there is nothing left to prove."""


class Difference(NamedTuple):
    goal: str
    example: Example
    old: Outcome | None
    new: Outcome | None
    """None if that base has no rule for the goal."""


class Comparison(NamedTuple):
    differences: list[Difference]
    unfinished: list[str]
    """The goals that were neither proved the same nor found to differ."""


def _values_differ(encodings: Sequence[Encoding], goal: str) -> Term:
    old, new = [it.concluded(goal) for it in encodings]
    kinds = [it.kb.attributes[goal].kind for it in encodings]
    if len({goal in encoding.kb.collected for encoding in encodings}) > 1:
        # An empty collection is a result, where a list of rules that all fail gives none.
        return any_of(no(old.exists), no(new.exists), _conclusions_differ(old, new, kinds))
    return _conclusions_differ(old, new, kinds)


def _conclusions_differ(old: Quantity, new: Quantity, kinds: Sequence[Kind]) -> Term:
    if kinds == [Kind.SYMBOL] * 2:
        return any_of(
            *(unlike(old.among.get(it, FALSE), new.among.get(it, FALSE)) for it in {**old.among, **new.among})
        )
    if Kind.SYMBOL in kinds:
        # One base may list the numbers that the other calculates.
        listed, other = (old, new) if kinds[0] is Kind.SYMBOL else (new, old)
        kind = kinds[kinds[0] is Kind.SYMBOL]
        numbers = [(claim, number_of(value, kind)) for value, claim in listed.among.items()]
        same = any_of(
            *(all_of(claim, compare(other.number, "=", constant(n))) for claim, n in numbers if n is not None)
        )
    else:
        same = compare(old.number, "=", new.number) if kinds[0] is kinds[1] else FALSE
    return any_of(unlike(old.has_value, new.has_value), all_of(old.has_value, no(same)))


def _risk_sources(encoding: Encoding, goal: str) -> Mapping[Hashable, Term]:
    """All that a risk from evidence can be worked out from, each with the cases for which it is."""
    kb, rules = encoding.kb, encoding.kb.rules_for[goal]
    evidence = [(rule.conclusion, rule.evidence, rule.unmeasured) for rule in rules]
    in_all = term("identity", detail=frozenset(Counter(evidence).items()))
    # A sub-goal that may be wrong mixes in the risks of other rules.
    mixed = encoding.identity(goal) if rests_on_fallible(kb, goal) else None
    options: list[tuple[Term, Mapping[Hashable, Term]]] = [
        (encoding.truth(rule).passes, {(own, in_all, mixed): TRUE}) for rule, own in zip(rules, evidence, strict=True)
    ]
    return first_of([*options, (TRUE, {None: TRUE})])


def _risks_may_differ(encodings: Sequence[Encoding], goal: str) -> Term:
    """A goal without a `Risk` gives that of its nearest sub-goal with one."""
    owners = [[name for name in subgoals_first(it.kb, goal) if name in it.kb.risks][-1:] for it in encodings]
    if owners[0] != owners[1] or not owners[0]:
        return FALSE if owners[0] == owners[1] else TRUE
    (name,) = owners[0]
    old, new = (it.kb.risks[name] for it in encodings)
    if encodings[0].identity(name) is encodings[1].identity(name):
        return FALSE
    if old.value != new.value or bool(old.formula) != bool(new.formula):
        return TRUE
    if old.formula and new.formula:
        one, other = (it.calculated(risk, "") for it, risk in zip(encodings, (old.formula, new.formula), strict=True))
        moved = all_of(one.known, no(compare(one.number, "=", other.number)))
        mixed = any(rests_on_fallible(it.kb, name) for it in encodings)
        return TRUE if mixed else any_of(no(one.sure), no(other.sure), unlike(one.known, other.known), moved)
    before, after = (_risk_sources(it, name) for it in encodings)
    moved = any_of(*(all_of(claim, no(after.get(source, FALSE))) for source, claim in before.items()))
    return any_of(moved, *(no(it.concluded(name).sure) for it in encodings))


def _agree_wherever_filled_in(bases: Sequence[KnowledgeBase], goal: str) -> bool:
    """Whether agreeing on every way of filling in the unknowns is sure to make them agree on the unknowns too.

    That is so of plain rules without evidence, which answer just when every way leads to one answer.
    """

    def is_plain(kb: KnowledgeBase) -> bool:
        rules = kb.rules_for[goal]
        simple = not any(rule.formula or any(it.formula for it in rule.conditions) for rule in rules)
        simple &= not has_evidence(kb, goal)
        return simple and kb.rules_for.keys().isdisjoint(kb.needs[goal]) and goal not in (*kb.collected, *kb.risks)

    def ways(kb: KnowledgeBase, name: str) -> object:
        it = kb.attributes[name]
        return it.kind, set(it.values), takes_no_other(it), it.range, kb.clips.get(name)

    old, new = bases
    shared = set(old.needs[goal]).intersection(new.needs[goal])
    return all(map(is_plain, bases)) and all(ways(old, name) == ways(new, name) for name in shared)


def _same_rules_decide(encodings: Sequence[Encoding], goal: str, solution: Solution) -> Term:
    """The cases that come to the same rules as the solution, for which one example is enough."""
    claims = [solution.verdict(it.concluded(goal).sure) for it in encodings]
    for encoding in encodings:
        kb = encoding.kb
        for rule in kb.rules_for[goal]:
            truth = encoding.truth(rule)
            claims.append(solution.verdict(truth.holds))
            if solution.holds(truth.holds) and first_wins(kb, goal):
                break
    return all_of(*claims)


class _Differ:
    def __init__(self, encodings: Sequence[Encoding], goal: str, prover: Prover) -> None:
        self._encodings, self._goal, self._prover = encodings, goal, prover
        self.search = Search(prover, encodings, goal)

    def _judge(self, case: Example) -> Difference | None:
        old, new = (outcome_of(engine, case) for engine in self.search.engines)
        return None if are_alike(old, new) else Difference(self._goal, case, old, new)

    def _suspects(self, old: Quantity, new: Quantity) -> list[Term]:
        """Where they may differ, the plainest kind of difference first."""
        sure, values_differ = all_of(old.sure, new.sure), _values_differ(self._encodings, self._goal)
        filled_in = _agree_wherever_filled_in([it.kb for it in self._encodings], self._goal)
        suspects = [
            all_of(sure, values_differ),
            all_of(sure, _risks_may_differ(self._encodings, self._goal)),
            all_of(no(sure), values_differ),
            FALSE if filled_in else no(sure),
        ]
        # A sub-goal with evidence may pass on a guess in place of the number that the terms have.
        if any(rests_on_fallible(encoding.kb, self._goal) for encoding in self._encodings):
            return suspects
        neither_concludes = all_of(*(encoding.impossible_risk(self._goal).happens for encoding in self._encodings))
        return [all_of(suspect, no(neither_concludes)) for suspect in suspects]

    def differences(self) -> Iterator[Difference]:
        old, new = (it.concluded(self._goal) for it in self._encodings)
        if len({it.identity(self._goal) for it in self._encodings}) == 1:
            return
        kind_of = partial(_same_rules_decide, self._encodings, self._goal)
        for suspect in self._suspects(old, new):
            for _, difference, _ in self.search.cases([suspect], self._judge, kind_of):
                self._prover.work_left = min(self._prover.work_left, _WORK_FOR_MORE_EXAMPLES)
                yield difference


def _with_shares_for_blanks(bases: Sequence[KnowledgeBase]) -> set[str]:
    """Evidence for a branch with `?` weighs a blank otherwise than "don't know", whoever wrote the rule."""
    rules = [rule for kb in bases for rule in kb.rules if rule.evidence]
    return {test.attribute for rule in rules for test in rule.conditions if test.mentions_unknown}


def diff(
    old: KnowledgeBase, new: KnowledgeBase, goal: str | None = None, unknowns: bool = False, effort: float = 1.0
) -> Comparison:
    """Cases are those with every value known, or unknown where a rule tests for that; with `unknowns`, anywhere."""
    bases = old, new
    may_be_unknown = {*old.attributes, *new.attributes} if unknowns else tested_for_unknown(*bases)
    inputs = inputs_of(bases, may_be_unknown, tested_for_blank(*bases) | _with_shares_for_blanks(bases))
    comparison, prover = Comparison([], []), Prover(effort)
    owner = new if goal in new.rules_for else old
    for name in dict.fromkeys(old.goals + new.goals) if goal is None else [owner.choose_goal(goal)]:
        if not all(name in kb.rules_for for kb in bases):
            outcomes = (NO_OUTCOME if name in kb.rules_for else None for kb in bases)
            comparison.differences.append(Difference(name, {}, *outcomes))
            continue
        prover.renew()
        differ = _Differ([Encoding(kb, inputs) for kb in bases], name, prover)
        comparison.differences.extend(found := list(islice(differ.differences(), _MOST_EXAMPLES)))
        if not found and not differ.search.complete:
            comparison.unfinished.append(name)
    return comparison

"""Cases in which every value is known, and a goal still gets none."""

from collections.abc import Iterator
from itertools import islice

from induce.kb.model import KnowledgeBase
from induce.verify.encoding import Encoding, inputs_for
from induce.verify.findings import Example, Finding
from induce.verify.inputs import inputs_of, when_text
from induce.verify.prover import Prover
from induce.verify.running import outcome_of
from induce.verify.search import Search
from induce.verify.solution import Solution
from induce.verify.terms import Term, all_of, any_of, no
from induce.words import quoted

_MOST_GAPS = 20


def _ends_in_a_plain_otherwise(kb: KnowledgeBase, goal: str) -> bool:
    """Rules that only test inputs are never undecided when all is known, so the `Otherwise` is reached."""
    rules = kb.rules_for[goal]
    calculates = any(rule.formula or any(test.formula for test in rule.conditions) for rule in rules)
    return not rules[-1].conditions and not calculates and kb.rules_for.keys().isdisjoint(kb.needs[goal])


class Gaps:
    def __init__(self, kb: KnowledgeBase, prover: Prover) -> None:
        self._kb, self._prover, self._encoding = kb, prover, Encoding(kb, inputs_of([kb]))
        self.unproved: list[str] = []
        """The goals that were not shown to be without gaps."""

    def of(self, goal: str) -> Iterator[Finding]:
        kb, encoding = self._kb, self._encoding
        if goal in kb.collected or _ends_in_a_plain_otherwise(kb, goal):
            return
        inputs = {name: encoding.inputs[name] for name in inputs_for(kb, goal)}
        expected = all_of(*(it.is_expected for it in inputs.values()))
        result = encoding.concluded(goal)
        lacking = any_of(no(result.sure), no(result.has_value))

        gap, search = all_of(lacking, no(result.spoilt)), Search(self._prover, [encoding], goal)

        def judge(case: Example) -> bool | None:
            return outcome_of(search.engines[0], case).value is None or None

        found = search.cases([gap, expected], judge, lambda solution: all_of(*solution.reasons(gap)))
        for case, _, solution in islice(found, _MOST_GAPS):
            when = when_text(case, solution.reasons(gap), inputs)
            yield Finding("gap", (), f"no rule concludes {quoted(goal)} {when}", case)
        if not search.complete:
            self.unproved.append(goal)

        # A refused number spoils the goal too, but limits.py reports that.
        faults = [*encoding.faults, *(refusal.happens for refusal in encoding.refusals.values())]

        def fault_in(solution: Solution) -> Term:
            """The first fault of arithmetic that is among the reasons why the goal is spoilt."""
            reasons = set(solution.reasons(result.spoilt))
            happening = [fault for fault in faults if solution.holds(fault)]
            return min(happening, key=lambda fault: not reasons.issuperset(solution.reasons(fault)))

        found = Search(self._prover, [encoding], goal).cases([lacking, result.spoilt, expected], judge, fault_in)
        for case, _, solution in islice(found, _MOST_GAPS):
            fault = fault_in(solution)
            if fault in encoding.faults:
                lack = f"{quoted(goal)} has no value {when_text(case, solution.reasons(fault), inputs)}"
                yield Finding("no-value", (), f"{lack}, as {encoding.faults[fault]}", case)

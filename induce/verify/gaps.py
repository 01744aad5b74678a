"""Cases in which every value is known, and a goal still gets none."""

from collections.abc import Iterator
from itertools import islice

from induce.kb.model import KnowledgeBase
from induce.verify.encoding import Encoding, inputs_for
from induce.verify.findings import Example, Finding, case_text
from induce.verify.inputs import inputs_of, named_in
from induce.verify.prover import Prover
from induce.verify.running import outcome_of
from induce.verify.search import Search
from induce.verify.terms import Term, all_of, any_of, no, parts
from induce.words import quoted

_MOST_GAPS = 20


def _ends_in_a_plain_otherwise(kb: KnowledgeBase, goal: str) -> bool:
    """Rules that only test inputs are never undecided when all is known, so the `Otherwise` is reached."""
    rules = kb.rules_for[goal]
    calculates = any(rule.formula or any(test.formula for test in rule.conditions) for rule in rules)
    return not rules[-1].conditions and not calculates and kb.rules_for.keys().isdisjoint(kb.needs[goal])


class Gaps:
    def __init__(self, kb: KnowledgeBase, prover: Prover) -> None:
        self._kb, self._prover, self._encoding = kb, prover, Encoding(kb, inputs_of([kb], ()))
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

        def judge(case: Example) -> bool | None:
            return outcome_of(search.engines[0], case).value is None or None

        def when(case: Example, reasons: list[Term]) -> str:
            telling = {it.name: case[it.name] for it in named_in(reasons, inputs)}
            return f"when {case_text(telling)}" if telling else "in any case"

        search = Search(self._prover, [encoding], goal)
        gap = all_of(lacking, no(result.spoilt))
        for case, _, solution in islice(search.cases([gap, expected], judge), _MOST_GAPS):
            reasons = solution.reasons(gap)
            search.avoiding.append(all_of(*reasons))
            yield Finding("gap", (), f"no rule concludes {quoted(goal)} {when(case, reasons)}", case)
        if not search.complete:
            self.unproved.append(goal)

        within = set(parts(result.spoilt))
        for fault, cause in list(encoding.faults.items()):
            if fault in within or not within.isdisjoint(fault.arguments):
                search.avoiding.clear()
                for case, _, solution in islice(search.cases([fault, lacking, result.spoilt, expected], judge), 1):
                    lack = f"{quoted(goal)} has no value {when(case, solution.reasons(fault))}"
                    yield Finding("no-value", (), f"{lack}, as {cause}", case)

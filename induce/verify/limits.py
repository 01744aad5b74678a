"""Cases in which the rules give a number outside its own `Range` or `Values`, or a risk outside 0 to 1."""

import math
from collections.abc import Callable, Iterator
from itertools import islice

from induce.engine.prepared import Engine
from induce.engine.reference.collecting import Collected
from induce.engine.reference.limits import is_outside_range, is_refused, refusal_words
from induce.engine.reference.outcomes import outcome_of
from induce.engine.reference.wording import number_words, say
from induce.kb.model import KnowledgeBase, Rule
from induce.verify.encoding import Encoding, Refusal
from induce.verify.findings import Example, Finding, about
from induce.verify.inputs import inputs_of, tested_for_blank, tested_for_unknown, when_text
from induce.verify.prover import Prover
from induce.verify.running import run_of
from induce.verify.search import Search
from induce.verify.solution import Solution
from induce.verify.terms import TRUE, ZERO, Term, all_of, compare, no
from induce.words import quoted

_KIND = "out-of-range"
_MOST_RULES_SHOWN = 20
"""For one attribute. With more than this, it is the limit that is wrong."""


def _why_number_is_refused(engine: Engine, case: Example) -> str | None:
    result = run_of(engine, case).top
    assert not isinstance(result, Collected)
    attribute, number = result.attribute, result.stated
    is_ruled_out = is_refused if attribute.calculated else is_outside_range
    if not is_ruled_out(attribute, number):
        return None
    return refusal_words(attribute, number, number_words(number, attribute.kind))


def _why_risk_is_refused(engine: Engine, case: Example) -> str | None:
    risk = outcome_of(run_of(engine, case)).impossible_risk
    return None if math.isnan(risk) else say("impossible risk", risk=say("risk of", risk=number_words(risk)))


class Limits:
    """The cases are all those with known values, or unknown ones where a rule tests for that."""

    def __init__(self, kb: KnowledgeBase, prover: Prover) -> None:
        self._kb, self._prover = kb, prover
        self._encoding = Encoding(kb, inputs_of([kb], tested_for_unknown(kb), tested_for_blank(kb)))
        self.unproved: dict[str, list[str]] = {}
        """For an attribute, the questions that were not answered either way."""

    def of(self, name: str) -> Iterator[Finding]:
        attribute, risk = self._kb.attributes[name], self._kb.risks.get(name)
        if attribute.range or attribute.closed:
            yield from islice(self._refused_numbers(name), _MOST_RULES_SHOWN)
        if risk and risk.formula:
            yield from self._impossible_risks(name)

    def _refused_numbers(self, name: str) -> Iterator[Finding]:
        """One for each rule that can give such a number, or one for the whole of a sum."""
        sure = self._encoding.concluded(name).sure
        if name not in self._encoding.refusals:
            return
        refusal = self._encoding.refusals[name]
        refusal = refusal._replace(happens=all_of(sure, refusal.happens))
        search = Search(self._prover, [self._encoding], name)
        is_summed = self._kb.is_summed(name)

        def by_same_rule(solution: Solution) -> Term:
            return TRUE if is_summed else self._decides(self._deciding_rule(name, solution))

        for solution, case, words in self._cases(search, refusal, _why_number_is_refused, by_same_rule):
            if is_summed:
                yield Finding(_KIND, (), f"the sum {quoted(name)} has no value {words}", case)
            else:
                rule = self._deciding_rule(name, solution)
                yield about([rule], _KIND, f"rule {rule.label} leaves {quoted(name)} without a value {words}", case)
        if not search.complete:
            self.unproved.setdefault(name, []).append("whether it keeps to its Range and Values")

    def _impossible_risks(self, name: str) -> Iterator[Finding]:
        self._encoding.concluded(name)
        search, refusal = Search(self._prover, [self._encoding], name), self._encoding.impossible_risk(name)
        for _, case, words in self._cases(search, refusal, _why_risk_is_refused, lambda solution: TRUE):
            yield Finding(_KIND, (), f"{quoted(name)} has no conclusion {words}", case)
        if not search.complete:
            self.unproved.setdefault(name, []).append("whether its risk is always from 0 to 1")

    def _cases(
        self,
        search: Search,
        refusal: Refusal,
        why: Callable[[Engine, Example], str | None],
        kind_of: Callable[[Solution], Term],
    ) -> Iterator[tuple[Solution, Example, str]]:
        """Those that the engine confirms, each with words for when and why."""

        def judge(case: Example) -> str | None:
            return why(search.engines[0], case)

        # A dose that is too large tells the author more than one for a negative weight.
        for preference in compare(refusal.number, ">", ZERO), TRUE:
            for case, reason, solution in search.cases([refusal.happens, preference], judge, kind_of):
                reasons = [*solution.reasons(refusal.happens), *solution.reasons(kind_of(solution))]
                yield solution, case, f"{when_text(case, reasons, search.inputs)}, as {reason}"

    def _deciding_rule(self, name: str, solution: Solution) -> Rule:
        return next(rule for rule in self._kb.rules_for[name] if solution.holds(self._encoding.truth(rule).passes))

    def _decides(self, rule: Rule) -> Term:
        rules = self._kb.rules_for[rule.attribute]
        earlier = [self._encoding.truth(other).passes for other in rules[: rules.index(rule)]]
        return all_of(*map(no, earlier), self._encoding.truth(rule).passes)

"""Rows of an imported table that hold together, though its hit policy says that they cannot."""

from collections.abc import Iterator, Sequence
from itertools import islice

from induce.kb.model import KnowledgeBase, Rule
from induce.notices import Notice
from induce.verify.findings import Example, Finding, about, case_text, rules_text
from induce.verify.firing import Firing
from induce.verify.prover import Prover, Unproved
from induce.verify.running import all_hold
from induce.verify.sieve import Sieve, bits
from induce.words import count, quoted

_MOST_FOUND = 200
"""A table with more than this has the wrong hit policy, and more cases would not help."""
_MOST_TOLD = 10


def _is_forbidden(one: Rule, other: Rule) -> bool:
    if not (one.origin and other.origin and one.origin.policy and other.origin.policy):
        return False
    return one.origin.row != other.origin.row and (one.origin.policy == "unique" or one.conclusion != other.conclusion)


def forbidden_overlaps(kb: KnowledgeBase, effort: float = 1.0) -> list[Finding]:
    tables = [rules for rules in kb.rules_for.values() if any(it.origin and it.origin.policy for it in rules)]
    if not tables:
        return []
    firing, doubts = Firing(kb, Prover(effort)), []
    sieve = Sieve(kb, firing.inputs)

    def meetings() -> Iterator[tuple[Sequence[Rule], Example]]:
        seen = set()
        for rules in tables:
            for rule, rivals in zip(rules, sieve.rivals(rules), strict=True):
                for other in (rules[at] for at in bits(rivals or 0) if _is_forbidden(rule, rules[at])):
                    try:
                        if (rule.origin, other.origin) not in seen and (
                            case := firing.case_for(rule, other)
                        ) is not None:
                            seen.add((rule.origin, other.origin))
                            yield (rule, other), case
                    except Unproved:
                        doubts.append(f"it was not proved whether {rules_text([other, rule])} can both hold")
                        return

    findings, found = [], list(islice(meetings(), _MOST_FOUND))
    for ((rule, other), case), confirmed in zip(found, all_hold(kb, found), strict=True):
        if confirmed and rule.origin and other.origin:
            rows = f"row {other.origin.row} and row {rule.origin.row} of {quoted(rule.origin.decision)}"
            cause = f"which the hit policy {rule.origin.policy.title()} forbids; row {other.origin.row} decides here"
            finding = about([rule, other], "overlap", f"{rows} both hold when {case_text(case)}, {cause}", case)
            findings.append(finding._replace(forbidden=True))
    return findings + [Finding("unfinished", (), doubt) for doubt in doubts]


class ForbiddenOverlap(Notice):
    """Two rows that hold together, where DMN would give an error in place of a result."""


def overlap_notices(kb: KnowledgeBase) -> list[Notice]:
    messages = [finding.message for finding in forbidden_overlaps(kb)]
    if len(messages) > _MOST_TOLD:
        messages[_MOST_TOLD:] = [f"{count(len(messages) - _MOST_TOLD, 'more pair')} of rows can hold together too"]
    return list(map(ForbiddenOverlap, messages))

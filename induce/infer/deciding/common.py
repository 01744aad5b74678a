"""What the kinds of stage have in common."""

from collections.abc import Mapping
from typing import NamedTuple

from induce.infer.domain import Domain
from induce.infer.facts import NEVER, Fact, Key
from induce.kb.model import KnowledgeBase
from induce.tables.table import Array


class BaseStage:
    """The rules for one attribute."""

    def __init__(self, kb: KnowledgeBase, name: str, domains: Mapping[str, Domain]) -> None:
        self.kb, self.name, self.rules, self.domains = kb, name, kb.rules_for[name], domains
        self.domain = domains[name]
        self.has_evidence = any(rule.evidence or rule.unmeasured for rule in self.rules)
        self.passes_guesses = not any(test.mentions_unknown for test in self.domain.attribute.tests)
        """A base that tests a sub-goal with `?` says itself what to do when that is not known."""
        self.ways = 2
        """At most how many different things one case's result may really be."""


class Fork(NamedTuple):
    """The ways that one fact may really be, given the evidence. The arrays have a row a case and a column a way."""

    key: Key
    chances: Array
    fact: Fact
    unmeasured: Array = NEVER
    """For each case, whether these rest on a rule that has no confidence."""


class Estimate(NamedTuple):
    """A number for each case: the value if that is known, or else a guess, or else NaN."""

    numbers: Array
    variance: Array
    """Of a guess, over what the unknown values may be."""
    confidence: Array
    """NaN for a learned number, which has an interval instead."""
    low: Array | None = None
    high: Array | None = None

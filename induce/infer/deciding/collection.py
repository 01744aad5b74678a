"""An attribute to which every rule that holds contributes its value."""

from collections.abc import Iterator, Mapping

import numpy as np

from induce.infer.deciding.common import BaseStage, Fork
from induce.infer.domain import FALSE, TRUE, Domain
from induce.infer.facts import TRUTH, Fact, Facts, Key, Truth
from induce.kb.model import KnowledgeBase
from induce.tables.table import Array


class Collection(BaseStage):
    def __init__(self, kb: KnowledgeBase, name: str, domains: Mapping[str, Domain]) -> None:
        super().__init__(kb, name, domains)
        self.giving: dict[str, list[int]] = {}
        """For each value, the positions of its rules."""
        for position, rule in enumerate(self.rules):
            self.giving.setdefault(rule.value, []).append(position)
        tested = {value for test in self.domain.attribute.tests for value in test.values}
        self.tested = [value for value in self.giving if value in tested or not self.passes_guesses]
        self.ways = 2 ** len(self.tested)

    def work_out(self, facts: Facts) -> "Collected":
        return Collected(self, facts)


class Collected:
    """What a Collection makes of some cases."""

    def __init__(self, stage: Collection, facts: Facts) -> None:
        self.stage, self.facts = stage, facts
        self.truths = [facts.all_of(rule.conditions) for rule in stage.rules]
        self.members = {
            value: Truth.of((self.truths[at] for at in rules), np.maximum, FALSE, facts.count)
            for value, rules in stage.giving.items()
        }

    def confidence(self, value: str) -> Array:
        """By the rules that hold for it; NaN if one of them has none."""
        doubt = np.ones(self.facts.count)
        for position in self.stage.giving[value]:
            rule = self.stage.rules[position]
            wrong = np.nan if rule.unmeasured else 1 - rule.votes.right / (rule.votes.decided or 1)
            doubt[self.truths[position].grades == TRUE] *= wrong
        return 1 - doubt

    def first_rules(self, value: str) -> Array:
        """The first rule for it that holds, or else its first rule."""
        rules = self.stage.giving[value]
        return np.asarray(np.take(rules, np.argmax([self.truths[at].grades == TRUE for at in rules], 0)))

    def distinctions(self) -> list[Array]:
        return [truth.grades for truth in self.truths]

    def published(self) -> dict[Key, Fact]:
        return {(self.stage.name, value): truth.fact for value, truth in self.members.items()}

    def forks(self) -> Iterator[Fork]:
        for value in self.stage.tested:
            confidence, member = self.confidence(value), self.members[value]
            kept = np.where((member.grades == TRUE) & ~np.isnan(confidence), confidence, 1.0)
            codes = np.column_stack([member.fact.codes, np.full(len(kept), TRUTH.cell("false"))])
            yield Fork((self.stage.name, value), np.column_stack([kept, 1 - kept]), Fact(codes), np.isnan(confidence))

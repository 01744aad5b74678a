"""From the evidence of a list of rules to the probability of each class."""

import math
from functools import cached_property

from induce.kb.model import KnowledgeBase, Rule

PRIOR_ROWS = 2
"""A risk is smoothed with this many rows at the average: enough to keep it off 0 and 1, too few to blur it."""


def classes_of(kb: KnowledgeBase, name: str) -> tuple[str, ...]:
    """All that the attribute is known to be able to be: its `Values`, then what rules conclude and evidence counts."""
    rules = [rule for rule in kb.rules_for[name] if isinstance(rule.conclusion, str)]
    concluded = [rule.value for rule in rules]
    counted = [value for rule in rules for value, _ in rule.votes.others]
    at_risk = [kb.risks[name].value] if name in kb.risks else []
    return tuple(dict.fromkeys([*kb.values.get(name, ()), *concluded, *counted, *at_risk]))


def is_measured(rule: Rule) -> bool:
    return rule.evidence is not None and not rule.unmeasured


class ClassTable:
    """The classes of one attribute, in the rows that each of its rules decided."""

    def __init__(self, kb: KnowledgeBase, name: str) -> None:
        self.rules, self.risk = kb.rules_for[name], kb.risks.get(name)
        self.classes = classes_of(kb, name)
        self.measured = [rule for rule in self.rules if is_measured(rule)]

    def counts(self, rule: Rule) -> dict[str, float]:
        """The rows of each class. Wrong rows that were not counted are of the other class, if there is only one."""
        right, decided, others = rule.votes
        if len(self.classes) == 2:
            return {value: right if value == rule.value else decided - right for value in self.classes}
        return {rule.value: right, **dict(others)}

    @cached_property
    def average(self) -> dict[str, float]:
        """The share of each class among all the rows that the evidence counts. It is never 0 or 1."""
        totals = dict.fromkeys(self.classes, 0.0)
        for rule in self.measured:
            for value, rows in self.counts(rule).items():
                totals[value] += rows
        all_rows = sum(rule.votes.decided for rule in self.measured) + max(len(self.classes), 2)
        return {value: (rows + 1) / all_rows for value, rows in totals.items()}

    def probabilities(self, rule: Rule) -> dict[str, float]:
        """Those of the classes, where a rule decides. Any that is left out is 0."""
        counts = self.counts(rule)
        all_rows = max(rule.votes.decided, sum(counts.values()))
        if self.risk and not self.risk.formula and is_measured(rule):
            counts = {value: counts.get(value, 0) + PRIOR_ROWS * share for value, share in self.average.items()}
            all_rows += PRIOR_ROWS
        return {value: rows / all_rows for value, rows in counts.items() if rows}

    def cut(self, event: str) -> float | None:
        """The risk from which the rules conclude a class, if they show that this is not a half."""
        lowest_for, highest_against = 1.0, 0.0
        for rule in self.measured:
            risk = self.probabilities(rule).get(event, 0.0)
            if rule.value == event:
                lowest_for = min(lowest_for, risk)
            else:
                highest_against = max(highest_against, risk)
        if highest_against >= lowest_for or highest_against < 0.5 <= lowest_for:
            return None
        return lowest_for if lowest_for < 0.5 else math.nextafter(highest_against, 1)

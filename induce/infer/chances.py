"""From the evidence of a list of rules to the probability of each class."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from induce.infer.domain import UNKNOWN, Domain
from induce.infer.facts import Subject, subject_of
from induce.infer.matching import Standing
from induce.infer.rulesets import RuleSet, only, positions, union
from induce.kb.model import KnowledgeBase, Rule
from induce.tables.table import Array

PRIOR_ROWS = 2
"""A risk is smoothed with this many rows at the average: enough to keep it off 0 and 1, too few to blur it."""


class Shares(NamedTuple):
    """How likely each rule is to hold when some of what it tests is unknown."""

    by_rule: list[dict[Subject, float]]
    """The chance that the rule's tests of a subject pass."""
    in_tree: RuleSet
    """Rules that exclude each other, so that one takes nothing from the chances of the next."""


def _allowed_cells(rule: Rule, domains: Mapping[str, Domain], kb: KnowledgeBase) -> dict[str, int]:
    """For each attribute that it tests, the cells that it accepts, as bits. Bit UNKNOWN is set if it takes blanks."""
    allowed: dict[str, int] = {}
    for test in rule.conditions:
        if isinstance(subject_of(kb, test), str):
            domain = domains[test.attribute]
            real = np.zeros(domain.size, bool)
            real[[UNKNOWN, *domain.completions]] = True
            cells = int.from_bytes(np.packbits(domain.holds(test) & real, bitorder="little").tobytes(), "little")
            allowed[test.attribute] = allowed.get(test.attribute, -1) & cells
    return allowed


def _branches(group: Sequence[int], cells: Sequence[int]) -> dict[int, list[int]]:
    """The rules in the smallest sets that share no cell, by the cells of each set."""
    branches: dict[int, list[int]] = {}
    for position, accepted in zip(group, cells, strict=True):
        touching = [other for other in branches if other & accepted or other == accepted]
        members = [member for other in touching for member in branches.pop(other)]
        branches[union([accepted, *touching])] = [*members, position]
    return branches


def _tree_shares(
    members: Sequence[int], allowed: Sequence[dict[str, int]], sizes: Sequence[float]
) -> dict[int, dict[Subject, float]] | None:
    """Find the tree whose leaves these rules are, and multiply the branches' shares of the rows along each path."""
    shares: dict[int, dict[Subject, float]] = {position: {} for position in members}
    groups = [list(members)]
    while groups:
        if len(group := sorted(groups.pop())) < 2:
            continue
        splits = ((name, _branches(group, [allowed[it].get(name, -1) for it in group])) for name in allowed[group[0]])
        if (split := next((split for split in splits if len(split[1]) > 1), None)) is None:
            return None
        name, branches = split
        rows = sum(sizes[it] for it in group)
        blanks_have_a_branch = any(cells & only(UNKNOWN) for cells in branches)
        for cells, branch in branches.items():
            share = sum(sizes[it] for it in branch) / rows if rows else 1 / len(branches)
            share = float(cells & only(UNKNOWN)) if blanks_have_a_branch else share
            for position in branch:
                shares[position][name] = shares[position].get(name, 1.0) * share
        groups += branches.values()
    return shares


class Chances:
    """For the rules of one attribute."""

    def __init__(self, kb: KnowledgeBase, name: str, domains: Mapping[str, Domain]) -> None:
        self.kb, self.domains, self.rules, self.risk = kb, domains, kb.rules_for[name], kb.risks.get(name)
        self.measured = union(only(at) for at, rule in enumerate(self.rules) if rule.evidence and not rule.unmeasured)
        self.unmeasured = union(only(at) for at, rule in enumerate(self.rules) if rule.unmeasured)
        self.classes = classes_of(kb, name)

    @cached_property
    def shares(self) -> Shares:
        sizes = [rule.votes.decided for rule in self.rules]
        allowed = [_allowed_cells(rule, self.domains, self.kb) for rule in self.rules]
        # A learned tree is still one after a rule is added to it by hand.
        attempts = (_tree_shares(it, allowed, sizes) for it in (range(len(sizes)), list(positions(self.measured))))
        tree = next((found for found in attempts if found and len(found) > 1), {})
        by_rule, reaching = [], math.fsum(sizes)
        for position, rule in enumerate(self.rules):
            subjects = dict.fromkeys(subject_of(self.kb, test) for test in rule.conditions)
            share = min(sizes[position] / reaching, 1.0) if reaching > 0 else 1.0
            # The evidence does not say which test of a listed rule is the strict one, so they count alike.
            by_rule.append(
                tree[position] if position in tree else {it: share ** (1 / len(subjects)) for it in subjects}
            )
            reaching -= sizes[position]
        return Shares(by_rule, union(map(only, tree)))

    def weights(self, standing: Standing, candidates: RuleSet) -> dict[int, float]:
        """Each candidate's chance of being the rule that decides."""
        weights = dict.fromkeys(positions(candidates), 1.0)
        if len(weights) > 1 and candidates & self.measured:
            shares, in_tree = self.shares
            for doubt in standing.doubts:
                for position in positions(doubt.rules & candidates):
                    weights[position] *= shares[position].get(doubt.subject, 1.0)
            remaining = 1.0
            for position, chance in weights.items():
                weights[position] = remaining * chance
                remaining *= 1 if in_tree >> position & 1 else 1 - chance
        whole = sum(weights.values())
        return {position: weight / whole if whole else 1 / len(weights) for position, weight in weights.items()}

    @cached_property
    def counts(self) -> Array:
        place = {value: at for at, value in enumerate(self.classes)}
        counts = np.zeros((len(self.rules), len(self.classes)))
        for row, rule in zip(counts, self.rules, strict=True):
            right, decided, others = rule.votes
            row[own := place[rule.value]] = right
            for value, rows in others:
                row[place[value]] = rows
            if len(row) == 2:
                row[1 - own] = decided - right
        return counts

    @cached_property
    def average(self) -> Array:
        """The share of each class among all the rows that the evidence counts. It is never 0 or 1."""
        measured = list(positions(self.measured))
        rows = sum(self.rules[position].votes.decided for position in measured)
        average: Array = (self.counts[measured].sum(0) + 1) / (rows + max(len(self.classes), 2))
        return average

    @cached_property
    def table(self) -> Array:
        """For each rule, the probability of each class among the cases that it decides."""
        sizes = np.array([[rule.votes.decided] for rule in self.rules], float)
        smoothed = self.measured if self.risk and not self.risk.formula else 0
        prior = np.array([[PRIOR_ROWS * (smoothed >> at & 1)] for at in range(len(self.rules))])
        rows = np.maximum(sizes, self.counts.sum(1, keepdims=True)) + prior
        table: Array = (self.counts + prior * self.average) / np.where(rows > 0, rows, 1)
        return table

    @cached_property
    def cut(self) -> float | None:
        """The risk from which the rules conclude its value, if they show that this is not a half."""
        if self.risk is None:
            return None
        risks = self.table[:, self.classes.index(self.risk.value)]
        sides: dict[bool, list[float]] = {True: [], False: []}
        for position in positions(self.measured):
            sides[self.rules[position].value == self.risk.value].append(float(risks[position]))
        lowest_for, highest_against = min(sides[True], default=1.0), max(sides[False], default=0.0)
        if highest_against >= lowest_for or highest_against < 0.5 <= lowest_for:
            return None
        return lowest_for if lowest_for < 0.5 else math.nextafter(highest_against, 1)


def classes_of(kb: KnowledgeBase, name: str) -> tuple[str, ...]:
    """All that the attribute is known to be able to be: its `Values`, then what rules conclude and evidence counts."""
    rules = kb.rules_for[name]
    concluded = [rule.conclusion for rule in rules if isinstance(rule.conclusion, str)]
    counted = [value for rule in rules if isinstance(rule.conclusion, str) for value, _ in rule.votes.others]
    at_risk = [kb.risks[name].value] if name in kb.risks else []
    return tuple(dict.fromkeys([*kb.values.get(name, ()), *concluded, *counted, *at_risk]))

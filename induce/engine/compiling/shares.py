"""How likely each rule is to hold when something that it tests is not known."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from induce.engine.program import NO_VALUE, Attribute, Rule, Subject, Test, accuracy_of, rows_of

Accepted = int
"""The regions that a rule accepts of one attribute, as bits. The two lowest are for a blank and "don't know"."""
_BLANK_BIT, _UNKNOWN_BIT, _FIRST_REGION_BIT = 1, 2, 4
_ANYTHING = -1


class Share(NamedTuple):
    """The chance that a rule's tests of one subject pass."""

    if_blank: float = 1.0
    if_unknown: float = 1.0


Shares = dict[Subject, Share]


class _Regions:
    """Turns tests into bits. Only the regions that an unknown value may lie in count."""

    def __init__(self, attributes: Mapping[str, Attribute]) -> None:
        self._attributes = attributes
        self._possible: dict[str, Accepted] = {}

    def _of_test(self, test: Test) -> Accepted:
        name = test.attribute
        if name not in self._possible:
            self._possible[name] = sum(_FIRST_REGION_BIT << region for region in self._attributes[name].possible)
        bits = sum((_FIRST_REGION_BIT << last + 1) - (_FIRST_REGION_BIT << first) for first, last in test.regions)
        if test.if_no_value:
            bits |= _FIRST_REGION_BIT << NO_VALUE
        bits &= self._possible[name]
        return bits | (_BLANK_BIT if test.if_blank else 0) | (_UNKNOWN_BIT if test.if_unknown else 0)

    def accepted_by(self, rule: Rule) -> dict[str, Accepted]:
        accepted: dict[str, Accepted] = {}
        for test in rule.tests:
            if isinstance(test.subject, str):
                accepted[test.subject] = accepted.get(test.subject, _ANYTHING) & self._of_test(test)
        return accepted


def _branches(group: list[int], name: str, accepted: Sequence[dict[str, Accepted]]) -> dict[Accepted, list[int]]:
    """The rules in the smallest sets that share no region of an attribute, by the regions of each set."""
    branches: dict[Accepted, list[int]] = {}
    for position in group:
        regions = own = accepted[position].get(name, _ANYTHING)
        members = []
        for other in [other for other in branches if other & own or other == own]:
            members += branches.pop(other)
            regions |= other
        branches[regions] = [*members, position]
    return branches


def _split_of(
    group: list[int], accepted: Sequence[dict[str, Accepted]]
) -> tuple[str, dict[Accepted, list[int]]] | None:
    """The attribute at the top of the tree whose leaves these rules are, with its branches."""
    for name in accepted[group[0]]:
        branches = _branches(group, name, accepted)
        if len(branches) > 1:
            return name, branches
    return None


def _tree_shares(leaves: Sequence[Rule], accepted: Sequence[dict[str, Accepted]]) -> dict[int, Shares] | None:
    """Multiply the branches' shares of the rows along the path to each leaf. None if the rules are not a tree."""
    rows = {rule.position: rows_of(rule) for rule in leaves}
    shares: dict[int, Shares] = {position: {} for position in rows}
    groups = [list(rows)]
    while groups:
        group = sorted(groups.pop())
        if len(group) < 2:
            continue
        split = _split_of(group, accepted)
        if split is None:
            return None
        name, branches = split
        all_rows = sum(rows[position] for position in group)
        accepted_somewhere = reduce(or_, branches)
        for regions, branch in branches.items():
            share = sum(rows[position] for position in branch) / all_rows if all_rows else 1 / len(branches)
            # A case goes down every branch by its rows, unless one branch takes it by a `?`.
            of_blanks = float(bool(regions & _BLANK_BIT)) if accepted_somewhere & _BLANK_BIT else share
            of_unknowns = float(bool(regions & _UNKNOWN_BIT)) if accepted_somewhere & _UNKNOWN_BIT else share
            for position in branch:
                so_far = shares[position].get(name, Share())
                shares[position][name] = Share(so_far.if_blank * of_blanks, so_far.if_unknown * of_unknowns)
        groups += branches.values()
    return shares


def _listed_shares(rule: Rule, reaching: float) -> Shares:
    """A listed rule takes its share of the rows that reach it."""
    subjects = dict.fromkeys(test.subject for test in rule.tests)
    share = min(rows_of(rule) / reaching, 1.0) if reaching > 0 else 1.0
    # The evidence does not say which of its tests is the strict one, so they count alike.
    each = share ** (1 / max(len(subjects), 1))
    return dict.fromkeys(subjects, Share(each, each))


def with_shares(rules: Sequence[Rule], attributes: Mapping[str, Attribute]) -> list[Rule]:
    regions = _Regions(attributes)
    accepted = [regions.accepted_by(rule) for rule in rules]
    tree: dict[int, Shares] = {}
    # A learned tree is still one after a rule is added to it by hand.
    for leaves in rules, [rule for rule in rules if rule.evidence]:
        if len(leaves) > 1 and not tree:
            tree = _tree_shares(leaves, accepted) or {}
    found, reaching = [], math.fsum(map(rows_of, rules))
    for rule in rules:
        in_tree = rule.position in tree
        shares = tree[rule.position] if in_tree else _listed_shares(rule, reaching)
        by_test = [shares.get(test.subject, Share()) for test in rule.tests]
        if_blank, if_unknown = tuple(it.if_blank for it in by_test), tuple(it.if_unknown for it in by_test)
        found.append(rule._replace(shares=if_blank, unknown_shares=if_unknown, in_tree=in_tree))
        reaching -= rows_of(rule)
    return found


def with_term_shares(terms: Sequence[Rule], recorded: Mapping[str, float]) -> list[Rule]:
    """Each test's share of the rows is that of a term which has it alone, or else the one recorded under its text."""
    known = dict(recorded)
    for rule in terms:
        if rule.evidence and len(rule.tests) == 1:
            known[rule.tests[0].text] = accuracy_of(rule)
    found = []
    for rule in terms:
        own = [known.get(test.text) for test in rule.tests]
        # The tests of which nothing is known share alike in what the others leave unexplained.
        explained = math.prod(share for share in own if share is not None)
        rest = min(accuracy_of(rule) / explained, 1.0) if explained else 1.0
        each = rest ** (1 / max(own.count(None), 1))
        shares = tuple(each if share is None else share for share in own)
        found.append(rule._replace(shares=shares) if rule.evidence else rule)
    return found

"""Sets of rules, held as integers in which bit i stands for the i-th rule for an attribute.

With rules 1, 2 and 4 of a list in `rules = 0b10110`: `positions(rules)` gives 1, 2 and 4, `first(rules)` is
`0b00010`, `before(rules)` is `0b00001`, and `through_last(rules)` is `0b11111`.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_

RuleSet = int


def only(position: int) -> RuleSet:
    return 1 << position


def union(sets: Iterable[RuleSet]) -> RuleSet:
    return reduce(or_, sets, 0)


def first(rules: RuleSet) -> RuleSet:
    return rules & -rules


def first_position(rules: RuleSet) -> int:
    """-1 for the empty set."""
    return first(rules).bit_length() - 1


def before(rules: RuleSet) -> RuleSet:
    """The rules before the first of these; every rule, if there are none."""
    return first(rules) - 1


def after(position: int) -> RuleSet:
    return ~(only(position + 1) - 1)


def through_last(rules: RuleSet) -> RuleSet:
    return only(rules.bit_length()) - 1


def positions(rules: RuleSet) -> Iterator[int]:
    while rules:
        lowest = rules & -rules
        yield lowest.bit_length() - 1
        rules ^= lowest

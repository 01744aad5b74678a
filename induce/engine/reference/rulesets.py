"""Sets of rules, held as integers in which bit i stands for the rule at position i.

With the rules at 1, 2 and 4 in `rules = 0b10110`: `positions(rules)` gives 1, 2 and 4, `first(rules)` is `0b00010`,
`before(rules)` is `0b00001`, and `through_last(rules)` is `0b11111`. `a & ~b` is those of a that are not in b.
"""

from collections.abc import Iterable, Iterator

RuleSet = int
NO_RULES = 0


def only(position: int) -> RuleSet:
    return 1 << position


def union(sets: Iterable[RuleSet]) -> RuleSet:
    result = NO_RULES
    for rules in sets:
        result |= rules
    return result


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
        yield first_position(rules)
        rules &= ~first(rules)

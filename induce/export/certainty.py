"""What can be known in advance about a list of rules, for targets that cannot try every way to fill in unknowns."""

import itertools
import math

import numpy as np

from induce.infer.deciding.choice import Choice
from induce.infer.rulesets import RuleSet, only

MOST_CASES_TRIED = 20_000
"""Of the different cases of one attribute's rules, to show that unknown values can never settle it."""


def rivals_of(stage: Choice) -> list[RuleSet]:
    """For each rule, the earlier ones that may be undecided when it holds. In a tree there are none."""
    found = []
    for position, rule in enumerate(stage.rules):
        cells: dict[str, np.ndarray] = {}
        for test in rule.conditions:
            if not test.formula and test.attribute not in stage.kb.collected:
                cells[test.attribute] = stage.domains[test.attribute].holds(test) & cells.get(test.attribute, True)
        rivals = only(position) - 1
        for name, true in cells.items():
            always_false = np.bitwise_and.reduce(stage.matcher.tests[name].words[:, np.flatnonzero(true)], axis=1)
            rivals &= ~int.from_bytes(always_false.astype("<u8").tobytes(), "little")
        found.append(rivals)
    return found


def needs_a_rule_to_hold(stage: Choice) -> bool:
    """Whether the engine can never settle it by trying every way to fill in the unknowns."""
    choices = [
        {tests.effect(code): code for code in reversed(range(tests.domain.size))}.values()
        for tests in stage.matcher.tests.values()
    ]
    if math.prod(map(len, choices)) > MOST_CASES_TRIED:
        return False
    verdicts = (stage.verdict(stage.matcher.standing(codes)) for codes in itertools.product(*choices))
    return not any(it.rule < 0 and it.standing.live and len(stage.endings(it)) < 2 for it in verdicts)

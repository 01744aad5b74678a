"""The rules that conclude one attribute, as bit masks: bit i stands for the i-th of them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from induce.infer.old.domain import UNKNOWN, Domain
from induce.kb.model import Condition, Rule


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Outcome(NamedTuple):
    """What the rules conclude. A `value` without a `rule` is a guess."""

    value: str | None
    confidence: float
    rule: Rule | None
    candidates: tuple[Rule, ...]

    @property
    def guessed(self) -> bool:
        return self.value is not None and self.rule is None

    @property
    def possibilities(self) -> list[str]:
        return list(dict.fromkeys(rule.value for rule in self.candidates))


class Standing(NamedTuple):
    """Where the rules stand, given some answers."""

    live: int
    """The first rule that holds, and the rules before it that are not false."""
    holder: int
    """The bit of that first rule, or 0."""
    doubted: int
    """Live rules that can never hold, because something they test is unknown."""
    waiting: int
    """Live rules that test something not yet asked."""


class Tests:
    """What each cell of one attribute does to the rules."""

    def __init__(self, domain: Domain, uses: Sequence[tuple[int, Condition]], rule_count: int) -> None:
        self.tested = self.doubts = 0
        self.words = np.zeros(((rule_count + 63) // 64, domain.size), np.uint64)
        """The rules that each cell makes false, 64 to a word."""
        falsities: dict[Condition, np.ndarray] = {}
        for position, condition in uses:
            if (false := falsities.get(condition)) is None:
                false = falsities[condition] = ~domain.holds(condition)
                false[UNKNOWN] &= condition.mentions_unknown
            self.words[position // 64] |= false * np.uint64(1 << position % 64)
            self.tested |= 1 << position
            self.doubts |= (not condition.mentions_unknown) << position
        self._fails: dict[int, int] = {}

    def fails(self, cell: int) -> int:
        if (mask := self._fails.get(cell)) is None:
            mask = self._fails[cell] = int.from_bytes(self.words[:, cell].astype("<u8").tobytes(), "little")
        return mask


class Stage:
    def __init__(self, attribute: str, rules: Sequence[Rule], domains: Mapping[str, Domain]) -> None:
        self.attribute, self.rules = attribute, rules
        self.everything = (1 << len(rules)) - 1
        self.concluding: dict[str, int] = {}
        self.with_evidence = 0
        uses: dict[str, list[tuple[int, Condition]]] = {}
        for position, rule in enumerate(rules):
            self.concluding[rule.value] = self.concluding.get(rule.value, 0) | 1 << position
            self.with_evidence |= (rule.evidence is not None) << position
            for condition in rule.conditions:
                uses.setdefault(condition.attribute, []).append((position, condition))
        self.tests = {name: Tests(domains[name], used, len(rules)) for name, used in uses.items()}

    def first(self, mask: int) -> Rule:
        return self.rules[(mask & -mask).bit_length() - 1]

    def agreeing(self, mask: int) -> int:
        """The rules that conclude what the first of `mask` does."""
        return self.concluding[self.first(mask).value]

    def standing(self, cells: Mapping[str, int]) -> Standing:
        failed = doubted = waiting = 0
        for name, tests in self.tests.items():
            cell = cells.get(name)
            if cell is None:
                waiting |= tests.tested
            else:
                failed |= tests.fails(cell)
                if cell == UNKNOWN:
                    doubted |= tests.doubts
        live = self.everything & ~failed
        holding = live & ~(doubted | waiting)
        if holder := holding & -holding:
            live &= 2 * holder - 1
        return Standing(live, holder, doubted & live, waiting & live)

    def is_certain(self, live: int, holder: int) -> bool:
        return bool(holder) and not live & ~self.agreeing(holder)

    def is_hopeless(self, standing: Standing) -> bool:
        """Whether some rule stays undecided and no answers can make a conclusion certain."""
        if not (stuck := standing.doubted & ~standing.waiting):
            return False
        hopeful = standing.live & ~standing.doubted
        agreeing = self.agreeing(stuck)
        dissent = stuck & ~agreeing
        return not hopeful & ((stuck & -stuck) - 1 | agreeing & (dissent & -dissent) - 1)

    def outcome(self, live: int, holder: int) -> Outcome:
        candidates = tuple(self.rules[position] for position in bits(live))
        if self.is_certain(live, holder):
            rule = self.first(holder)
            return Outcome(rule.value, rule.votes.right / max(rule.votes.decided, 1), rule, candidates)
        if not live & self.with_evidence:
            return Outcome(None, 0.0, None, candidates)
        votes: dict[str, float] = {}
        for rule in candidates:
            votes[rule.value] = votes.get(rule.value, 0) + rule.votes.right
        winner = max(votes, key=votes.__getitem__)
        return Outcome(winner, votes[winner] / max(sum(rule.votes.decided for rule in candidates), 1), None, candidates)

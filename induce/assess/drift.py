"""What has moved beyond chance since the rules were learned, judged from their evidence and from tallies of new rows.

The evidence is itself a sample, so each test compares two samples. A change must also be large enough to matter, and
the more things are tested, the more each must stand out.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from induce.assess.evidence import Learned, Origin
from induce.assess.rounding import figure
from induce.assess.tallies import Outcomes, Tallies
from induce.engine.compiling.words import condition_words, range_words
from induce.engine.reference.wording import percent
from induce.kb.model import Rule
from induce.tables.association import deviances
from induce.words import listing, quoted

FALSE_ALARMS = 0.01
"""The chance of one among the tests of single rules, and again among the tests of the whole."""
_FEWEST_ROWS = 20
"""To judge a mean by, or anything at all."""
_SLIGHT_SHARE = 0.1
"""A share may move by this part of itself unremarked, however many rows prove that it did."""
_SLIGHT_MEAN = 0.1
"""The same for a mean, in standard deviations. It also covers the rounding of a sum's amounts."""
_LUCK_OF_A_TEST = 1.0
"""A rule was chosen for fitting its rows. Each of its conditions may have won it this many by luck."""
_LUCK_OF_A_RULE = 0.5
"""And the choice of the rule may have moved its errors by this many standard deviations."""
_LEAST_COVERAGE = 0.65
"""What an 80% interval may hold of new rows though nothing has changed."""
_MOST_UNDECIDED = 0.5
"""The share of the rows that may have been left to a guess, where a base does not record it."""


class Drift(NamedTuple):
    kind: str
    """range, blanks, conclusion, class, accuracy, bias, share or amount."""
    attribute: str
    rule: int | None
    then: float | None
    now: float
    message: str


class _Test(NamedTuple):
    chance: float
    """Of so large a difference, if nothing had moved."""
    drift: Drift


class _Part(NamedTuple):
    part: float
    whole: float

    @property
    def share(self) -> float:
        return float(np.clip(self.part / self.whole, 0, 1)) if self.whole > 0 else 0.0


def _tail(deviations: float) -> float:
    return math.erfc(max(deviations, 0) / math.sqrt(2))


def _named(rule: Rule) -> str:
    tests = listing(map(condition_words, rule.conditions), 4) or ("otherwise" if rule.formula is None else rule.value)
    return f"rule {rule.label} ({tests})"


class _Inquiry:
    """The tests for the rules of one attribute."""

    def __init__(self, learned: Learned, name: str, origin: Origin, tallies: Tallies) -> None:
        self.engine, self.kb, self.name, self.origin = learned.engine, learned.engine.kb, name, origin
        self.tallies, self.counts = tallies, tallies.rules[name]
        self.rules = {at: self.kb.rules_for[name][at] for at in origin.usable}
        self.summed, self.inputs = self.kb.is_summed(name), [it for it in self.kb.needs[name] if it in tallies.inputs]
        self.decided = (max if self.summed else sum)(rule.votes.decided for rule in self.rules.values())
        self.total = origin.weight or origin.rows or self.decided
        rows, weight, squares, cubes = tallies.powers
        self.row_now = cubes / squares
        """The weight that counts as one row. It leans to the heavy rows, as they sway a figure most."""
        self.row_then = self.row_now * rows / weight * self.total / (origin.rows or self.total)

    def _share_chance(self, then: _Part, now: _Part, luck: float = 0) -> float:
        """A G test. The old share is first moved toward the new by `luck` rows, and by what would not matter."""
        old, new = then.share, now.share
        sizes = np.array([then.whole / self.row_then, now.whole / self.row_now])
        if not sizes.min() >= 1:
            return 1
        # Half a row on each side is Yates's correction, which small counts need.
        slack = _SLIGHT_SHARE * min(old, 1 - old) + (luck + 1 / 2) / sizes[0] + 1 / 2 / sizes[1]
        shares = np.array([new + math.copysign(max(abs(old - new) - slack, 0), old - new), new])
        counts = np.column_stack([shares * sizes, (1 - shares) * sizes])
        return _tail(math.sqrt(max(deviances(counts).sum(), 0)))

    def _share(self, kind: str, about: str | Rule, then: _Part, now: _Part, words: str, luck: float = 0) -> _Test:
        """`words` lead up to the share."""
        attribute, number = (about, None) if isinstance(about, str) else (about.attribute, about.number)
        rows = "its rows" if kind == "accuracy" and number is not None else "the rows"
        message = f"{words} {percent(now.share)} of {rows}, against {percent(then.share)} in those learned from"
        return _Test(
            self._share_chance(then, now, luck), Drift(kind, attribute, number, then.share, now.share, message)
        )

    def _mean_chance(self, gap: float, spread: float, then: float, now: float, slight: float) -> float:
        """`then` and `now` are the weights of the rows that the two means were taken over."""
        sizes = then / self.row_then, now / self.row_now
        if min(sizes) < _FEWEST_ROWS or not 0 < spread < math.inf:
            return 1
        return _tail((abs(gap) / spread - slight) / math.sqrt(1 / sizes[0] + 1 / sizes[1]))

    def _ranges(self) -> Iterator[_Test]:
        for name in self.inputs:
            blank, below, above = self.tallies.inputs[name]
            if clip := self.kb.clips.get(name):
                now = _Part(below + above, self.tallies.weight - blank)
                words = f"{quoted(name)} lies outside the range that was learned ({range_words(clip)}) in"
                yield self._share("range", name, _Part(0, self.total), now, words, luck=1)

    def _undecided(self) -> Iterator[tuple[Sequence[str], float | None, float]]:
        """Some inputs, and the weight of the rows in which they were not lacking: then, if that is known, and now."""
        if not self.summed and self.origin.whole:
            yield self.inputs, self.decided if self.origin.rows else None, self.counts.known[0]
        for at, rule in self.rules.items() if self.summed else ():
            if rule.conditions:
                yield [name for it in rule.conditions for name in it.names], rule.votes.decided, self.counts.known[at]
            else:
                yield rule.names, None, self.counts.amounts[at, 0]

    def _blanks(self) -> Iterator[_Test]:
        blanks = {name: it for name in self.inputs if (it := self.tallies.inputs[name].blank)}
        for names, then, now in self._undecided():
            old = _Part(_MOST_UNDECIDED * self.total if then is None else self.total - then, self.total)
            new = _Part(self.tallies.weight - now, self.tallies.weight)
            worst = max((name for name in names if name in blanks), key=blanks.__getitem__, default=None)
            if worst and new.share > old.share:
                words = f"blank or unrecognised values, most often of {quoted(worst)}, leave rules undecided in"
                chance, drift = self._share("blanks", worst, old, new, words)
                unrecorded = drift._replace(then=None, message=f"{words} {percent(new.share)} of the rows")
                yield _Test(chance, unrecorded if then is None else drift)

    def _conclusions(self) -> Iterator[_Test]:
        then, now = Counter[str](), Counter[str]()
        for at, rule in self.rules.items():
            if isinstance(rule.conclusion, str):
                then.update({rule.value: rule.votes.decided})
                now.update({rule.value: self.counts.taken[at]})
        for value in self._worth_testing(then):
            words = f"the rules conclude that {self.name} is {value} for"
            luck = sum(self._luck(it, 0) for it in self.rules.values() if it.value == value)
            parts = _Part(then[value], then.total()), _Part(now[value], now.total())
            yield self._share("conclusion", self.name, *parts, words, luck)

    @staticmethod
    def _worth_testing(sizes: Counter[str]) -> list[str]:
        """Of two values, the rarer says it all."""
        return [value for value, _ in sizes.most_common()][len(sizes) <= 2 :]

    def _classes(self) -> Iterator[_Test]:
        then, now, classes = Counter[str](), self.tallies.classes, self.kb.attributes[self.name].values
        for rule in self.rules.values():
            right, decided, others = rule.votes
            implied = {it: decided - right for it in classes if it != rule.value and len(classes) == 2}
            then.update({rule.value: right} | implied | dict(others))
        if math.isclose(then.total(), self.decided, rel_tol=1e-3):
            then.update(dict.fromkeys(now, 0))
            for value in self._worth_testing(then):
                parts = _Part(then[value], then.total()), _Part(now.get(value, 0), sum(now.values()))
                yield self._share("class", self.name, *parts, f"{self.name} is really {value} in")

    def _luck(self, rule: Rule, share_right: float) -> float:
        """By how many rows the evidence may flatter the rule."""
        deviation = math.sqrt(rule.votes.decided / self.row_then * share_right * (1 - share_right))
        return _LUCK_OF_A_TEST * len(rule.conditions) + _LUCK_OF_A_RULE * deviation

    def _accuracy(self, rules: dict[int, Rule], about: str | Rule, words: str) -> _Test:
        then = [_Part(*rule.votes[:2]) for rule in rules.values()]
        outcomes = Outcomes(*self.counts.outcomes[list(rules)].sum(0))
        luck = sum(self._luck(rule, it.share) for rule, it in zip(rules.values(), then, strict=True))
        old, new = _Part(*np.sum(then, 0)), _Part(outcomes.right, outcomes.judged)
        return self._share("accuracy", about, old, new, words, luck)

    def _bias(self, about: str | Rule, then: float, outcomes: Outcomes, where: str, slight: float) -> _Test:
        mean, square = (it / (outcomes.judged or 1) for it in (outcomes.errors, outcomes.squares))
        goal, number = self.engine.goal, None if isinstance(about, str) else about.number
        side = "higher" if mean > 0 else "lower"
        if risk := self.kb.risks.get(goal):
            words = f"the share of {risk.value} is {100 * abs(mean):.1f} points {side} than the rules' risk"
        else:
            words = f"{quoted(goal)} is on average {figure(abs(mean))} {side} than the rules say"
        chance = self._mean_chance(mean, math.sqrt(square), then, outcomes.judged, slight)
        return _Test(chance, Drift("bias", goal, number, 0.0, float(mean), where + words))

    def _number(self) -> Iterator[_Test]:
        outcomes = self.tallies.outcomes
        yield self._bias(self.name, self.total, outcomes, "", _SLIGHT_MEAN)
        now = _Part(outcomes.right, outcomes.judged)
        if self.name in self.kb.intervals and now.share < _LEAST_COVERAGE:
            chance = self._share_chance(_Part(_LEAST_COVERAGE * self.total, self.total), now)
            words = f"the 80% interval holds the true {quoted(self.name)} in only {percent(now.share)} of the rows"
            yield _Test(chance, Drift("accuracy", self.name, None, 0.8, now.share, words))

    @property
    def is_judged(self) -> bool:
        """Whether the right answers are known, and bear on these rules alone."""
        return bool(self.tallies.outcomes.judged) and self.name == self.engine.goal

    def of_the_whole(self) -> Iterator[_Test]:
        yield from self._ranges()
        yield from self._blanks()
        yield from self._conclusions()
        if not (self.is_judged and self.origin.whole):
            return
        is_number = self.kb.attributes[self.name].calculated
        yield from self._number() if is_number else self._classes()
        if not self.summed:
            words = "the 80% intervals hold the truth" if is_number else "the rules are right"
            test = self._accuracy(self.rules, self.name, f"{words} in")
            yield test if test.drift.now < (test.drift.then or 0) else test._replace(chance=1)

    def _amount(self, rule: Rule, then: float, weight: float, total: float, squares: float) -> _Test:
        now = total / weight
        spread = max(rule.votes.figure("spread") or 0, math.sqrt(max(squares / weight - now**2, 0)))
        # The evidence gives the mean to three digits.
        chance = self._mean_chance(
            max(abs(now - then) - abs(then) / 200, 0), spread, rule.votes.right, weight, _SLIGHT_MEAN
        )
        words = f"{_named(rule)} adds {figure(now)} on average, against {figure(then)} in the rows learned from"
        return _Test(chance, Drift("amount", self.name, rule.number, then, now, words))

    def of_each_rule(self) -> Iterator[_Test]:
        counts = self.counts
        for at, rule in self.rules.items():
            right, decided, _ = rule.votes
            if self.summed:
                parts, does = (_Part(right, self.total), _Part(counts.taken[at], self.tallies.weight)), "holds for"
            else:
                taken = counts.taken[self.origin.usable].sum()
                parts, does = (_Part(decided, self.decided), _Part(counts.taken[at], taken)), "decides"
            yield self._share("share", rule, *parts, f"{_named(rule)} {does}", self._luck(rule, 0))
            if (mean := rule.votes.figure("mean")) is not None and self.summed and counts.amounts[at, 0]:
                yield self._amount(rule, mean, *counts.amounts[at].tolist())
            if self.is_judged and not self.summed:
                yield self._accuracy({at: rule}, rule, f"{_named(rule)} is right in")
            is_own_goal = self.is_judged or (self.summed and self.engine.goal in self.kb.risks)
            if is_own_goal and self.origin.whole and rule.formula and rule.conditions:
                outcomes, rows = Outcomes(*counts.outcomes[at]), right if self.summed else decided
                yield self._bias(rule, rows, outcomes, f"where {_named(rule)} holds, ", 2 * _SLIGHT_MEAN)

    def changed_units(self, moved: list[Drift]) -> Iterator[Drift]:
        """A threshold was learned with rows on both sides. Where a rule on it has moved, that may be the cause."""
        numbers = {it.rule for it in moved if it.kind == "share"}
        tested = {name for rule in self.rules.values() if rule.number in numbers for name in rule.names}
        for name in (name for name in self.inputs if name in tested and name not in self.kb.clips):
            blank, below, above = self.tallies.inputs[name]
            if max(below, above) and math.isclose(max(below, above), self.tallies.weight - blank):
                side = "below" if below else "above"
                words = f"every value of {quoted(name)} lies {side} all that the rules compare it with"
                yield Drift("range", name, None, 0.0, 1.0, f"{words}, as if its unit had changed")


def _beyond_chance(tests: list[_Test]) -> list[Drift]:
    return [test.drift for test in tests if test.chance < FALSE_ALARMS / len(tests)]


def drift_in(learned: Learned, tallies: Tallies) -> list[Drift]:
    """Likely causes first, then what they do to the whole, then single rules. The tallies are of `learned.engine`."""
    if tallies.powers[0] < _FEWEST_ROWS:
        return []
    inquiries = [_Inquiry(learned, name, origin, tallies) for name, origin in learned.origins.items()]
    whole = _beyond_chance([test for it in inquiries for test in it.of_the_whole()])
    single = _beyond_chance(sorted((test for it in inquiries for test in it.of_each_rule()), key=lambda it: it.chance))
    causes = [drift for it in inquiries for drift in it.changed_units(single)]
    found: dict[tuple[object, ...], Drift] = {}
    for drift in *causes, *whole, *single:
        found.setdefault((drift.kind, drift.attribute) if drift.kind == "blanks" else drift, drift)
    return list(found.values())

"""Which rules of a list hold, when the first that holds wins."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from induce.infer.domain import FALSE, UNDECIDED, UNKNOWN, Belief, Domain
from induce.infer.facts import IS_TRUE, TRUTH, Facts, Subject, subject_of
from induce.infer.grouping import group_rows
from induce.infer.rulesets import RuleSet, before, first, only, union
from induce.kb.model import Condition, KnowledgeBase, Rule
from induce.parallel import each
from induce.tables.table import Array

MOST_STEPS = 20_000
"""Trying every way to fill in the unknowns can take for ever. After this many, all is taken to be possible."""
_ROWS_AT_ONCE = 1 << 15
"""Few enough for their arrays to stay in the processor's cache."""
_WORD = (1 << 64) - 1


class Doubt(NamedTuple):
    """A subject that is not known, and the live rules that it leaves undecided."""

    subject: Subject
    code: int
    rules: RuleSet
    belief: Belief


class Standing(NamedTuple):
    """Where the rules stand in one case."""

    live: RuleSet
    """The candidates: the first rule that holds, and the rules before it that are not false."""
    holder: RuleSet
    """That first rule, if there is one."""
    doubts: tuple[Doubt, ...] = ()

    @property
    def waiting(self) -> RuleSet:
        """The live rules that test something that has yet to be asked."""
        return union(doubt.rules for doubt in self.doubts if doubt.belief.waits)


def _as_set(words: Array) -> RuleSet:
    return int.from_bytes(words.astype("<u8").tobytes(), "little")


def _as_words(rules: RuleSet, word_count: int) -> Array:
    return np.frombuffer(rules.to_bytes(8 * word_count, "little"), "<u8")


class Tests:
    """What one subject does to the rules."""

    def __init__(self, domain: Domain, testing: Mapping[Condition, RuleSet], word_count: int) -> None:
        self.domain, self.testing = domain, testing
        # The rules that each cell makes false, 64 to a word: by plain tests, and by tests with `?`.
        self._false = np.zeros((2, word_count, domain.size + 1), np.uint64)
        for condition, rules in testing.items():
            words = _as_words(rules, word_count)
            used = words.nonzero()[0]
            self._false[int(condition.mentions_unknown), used, :-1] |= words[used, None] * ~domain.holds(condition)
        self._false[0, :, UNKNOWN] = 0
        self.words: Array = self._false[0] | self._false[1]
        """The rules that each cell makes false. The last column, for any belief, has none."""
        self.tested = union(self.testing.values())
        self.plainly_tested = union(rules for test, rules in self.testing.items() if not test.mentions_unknown)
        self._effects: dict[int, tuple[RuleSet, RuleSet]] = {}
        self._ways: dict[int, tuple[RuleSet, ...]] = {}

    def effect(self, code: int) -> tuple[RuleSet, RuleSet]:
        """The rules that it makes false, and those that it leaves undecided."""
        if code not in self._effects:
            if code < self.domain.size:
                self._effects[code] = _as_set(self.words[:, code]), 0 if code else self.plainly_tested
            else:
                truths = [(self.domain.truth(test, code), rules) for test, rules in self.testing.items()]
                false, undecided = (
                    union(rules for it, rules in truths if it == wanted) for wanted in (FALSE, UNDECIDED)
                )
                self._effects[code] = false, undecided
        return self._effects[code]

    def false_when(self, cell: int, seen: int = UNKNOWN) -> RuleSet:
        return _as_set(self._false[0, :, cell] | self._false[1, :, seen])

    def ways(self, code: int) -> tuple[RuleSet, ...]:
        """The rules that are false, for each way that the subject may turn out."""
        if code not in self._ways:
            self._ways[code] = tuple(dict.fromkeys(map(self.false_when, *self.domain.ways(code))))
        return self._ways[code]


class Matcher:
    def __init__(self, kb: KnowledgeBase, rules: Sequence[Rule], domains: Mapping[str, Domain]) -> None:
        self.size = len(rules)
        self.everything = only(self.size) - 1
        self._word_count = (self.size + 63) // 64
        users: dict[Condition, RuleSet] = {}
        for position, rule in enumerate(rules):
            itself = only(position)
            for test in rule.conditions:
                users[test] = users.get(test, 0) | itself
        testing: dict[Subject, dict[Condition, RuleSet]] = {}
        for test, using in users.items():
            subject = subject_of(kb, test)
            testing.setdefault(subject, {})[test if isinstance(subject, str) else IS_TRUE] = using
        self.tests = {
            subject: Tests(domains[subject] if isinstance(subject, str) else TRUTH, tests, self._word_count)
            for subject, tests in testing.items()
        }

    def standing(self, codes: Sequence[int]) -> Standing:
        """`codes` has one for each subject."""
        failed = undecided = 0
        doubtful = []
        for (subject, tests), code in zip(self.tests.items(), codes, strict=True):
            false, doubted = tests.effect(code)
            failed |= false
            if doubted:
                undecided |= doubted
                doubtful.append((subject, code, doubted, tests.domain.belief(code) or Belief(None)))
        live = self.everything & ~failed
        holder = first(live & ~undecided)
        live &= before(holder) | holder
        return Standing(
            live, holder, tuple(Doubt(a, b, rules & live, c) for a, b, rules, c in doubtful if rules & live)
        )

    def standings(self, facts: Facts) -> tuple[list[Standing], Array]:
        """Each different standing among the cases, and for each case which is its own."""
        codes = [facts.codes(subject) for subject in self.tests]
        if facts.count == 1:
            return [self.standing([int(it[0]) for it in codes])], np.zeros(1, np.intp)
        starts = range(0, max(facts.count, 1), _ROWS_AT_ONCE)
        parts = each(lambda start: self._sift(codes, start, facts.count), starts, facts.count)
        holders, doubtful, undecided = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
        kinds = group_rows(self._distinctions(codes, holders, doubtful, undecided), len(doubtful))
        holders[doubtful] = self.size + 1 + kinds.which
        members, which = group_rows([holders], facts.count)
        sure = [only(it) & self.everything for it in holders[members].tolist() if it <= self.size]
        rows = doubtful[kinds.members]
        cases = zip(*(it[rows].tolist() for it in codes), strict=True)
        return [*(Standing(holder, holder) for holder in sure), *map(self.standing, cases)], which

    def _sift(self, codes: Sequence[Array], start: int, count: int) -> tuple[Array, Array, Array]:
        """For some rows, the first rule that surely holds; and those with undecided rules before it, with the rules."""
        count = min(_ROWS_AT_ONCE, count - start)
        parts = [column[start : start + count].astype(np.intp) for column in codes]
        columns = list(zip(self.tests.values(), parts, strict=True))
        is_open = [tests.domain.is_open(column).any() for tests, column in columns]
        holders, rows = np.full(count, self.size), np.arange(count)
        undecided = np.zeros((count * any(is_open), self._word_count), np.uint64)
        for word in range(self._word_count):
            failed, doubted = np.zeros(len(rows), np.uint64), np.zeros(len(rows), np.uint64)
            for (tests, column), has_doubts in zip(columns, is_open, strict=True):
                if tested := tests.tested >> 64 * word & _WORD:
                    here = column.take(rows, mode="clip") if word else column
                    failed |= tests.words[word].take(here, mode="clip")
                    if has_doubts:
                        doubted |= (here == UNKNOWN) * np.uint64(tests.plainly_tested >> 64 * word & _WORD)
                        doubted |= (here >= tests.domain.size) * np.uint64(tested)
            live = ~failed & np.uint64(self.everything >> 64 * word & _WORD)
            holding = live & ~doubted
            earlier = (holding - np.uint64(1)) & ~holding
            if len(undecided):
                undecided[rows, word] = live & earlier
            done = holding != 0
            holders[rows[done]] = 64 * word + np.bitwise_count(earlier[done]).astype(int)
            if not len(rows := rows[~done]):
                break
        doubtful = np.flatnonzero(undecided.any(1))
        return holders, doubtful + start, undecided[doubtful]

    def _distinctions(self, codes: Sequence[Array], holders: Array, rows: Array, undecided: Array) -> Iterator[Array]:
        """What two of the doubtful rows must share to have the same standing."""
        yield holders[rows]
        yield from undecided.T
        for tests, column in zip(self.tests.values(), codes, strict=True):
            if (is_open := tests.domain.is_open(here := column[rows])).any():
                tested = _as_words(tests.tested, self._word_count)
                yield np.where(is_open & (undecided & tested).any(1), np.maximum(here - tests.domain.size + 1, 0), -1)

    def endings(self, live: RuleSet, doubts: Sequence[Doubt], alike: Mapping[RuleSet, RuleSet]) -> Iterator[RuleSet]:
        """The rules that are first to hold in some way of filling in the unknowns, and 0 if in some way none does.

        `alike` gives for a rule those that end the same way, and only one of them is named.
        """
        unseen, may_fail, steps = live, bool(not live & ~union(doubt.rules for doubt in doubts)), 0
        stack = [(live, tuple(doubts))]
        while stack and (unseen or may_fail):
            rules, open_doubts = stack.pop()
            leading = first(rules)
            if not (rules & unseen or may_fail):
                continue
            doubt = next((doubt for doubt in open_doubts if doubt.rules & leading), None)
            if doubt is None or steps > MOST_STEPS:
                ends = [leading] if doubt is None else [*(it for it in alike if it & rules), 0]
                for end in ends:
                    if end & unseen or (not end and may_fail):
                        unseen, may_fail = unseen & ~alike.get(end, 0), may_fail and bool(end)
                        yield end
                continue
            rest = tuple(other for other in open_doubts if other is not doubt)
            ways = self.tests[doubt.subject].ways(doubt.code)
            steps += len(ways)
            stack += [(left, rest) for left in dict.fromkeys(rules & ~false for false in ways)]

"""Which rules can meet, going only by their tests of single inputs against constants.

In a large base nearly every two rules are kept apart by one such test, and the prover need only hear of the rest.
The bounds and values that the rules name divide an input into cells, and a set of cells or rules is a bit mask.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from induce.kb.model import Attribute, Condition, KnowledgeBase, Op, Rule
from induce.kb.record import learned_from_blanks
from induce.verify.arithmetic import counted
from induce.verify.findings import LEFT_BLANK, Example
from induce.verify.inputs import Input, number_of, rounder_than


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class _Cells:
    """Each point is a cell, as is the stretch before it and after the last. Then come unknown and blank."""

    def __init__(self, attribute: Attribute, source: Input) -> None:
        self._source, (extent,) = source, source.extents
        if source.ordered:
            named = {*attribute.values, *(value for test in attribute.tests for value in test.values)}
            self._numbers = {value: number_of(value, source.kind) or Fraction(0) for value in named}
        else:
            self._numbers = {symbol: Fraction(position) for position, symbol in enumerate(source.symbols)}
        bounds = {test.bound for test in attribute.tests if test.compares and not test.formula}
        self._bounds = {bound: counted(bound, source.kind) for bound in bounds}
        ends = (end for end in (extent.low, extent.high) if end is not None)
        self._points = sorted({*self._numbers.values(), *self._bounds.values(), *ends} or {Fraction(0)}, key=float)
        self._cell_of = {point: 2 * at + 1 for at, point in enumerate(self._points)}
        self._samples: list[Fraction] = []
        for low, high in pairwise([self._points[0] - 2, *self._points, self._points[-1] + 2]):
            self._samples += [Fraction(math.floor(low) + 1) if extent.whole else (low + high) / 2, high]
        self._samples.pop()
        self._unknown = 1 << len(self._samples)
        self._blank = self._unknown << 1
        self._possible = (self._unknown if source.may_be_unknown else 0) | (self._blank if source.may_be_blank else 0)
        for cell, sample in enumerate(self._samples):
            if extent.allows(sample) and (cell % 2 or not extent.whole or self._cell(sample) == cell):
                self._possible |= 1 << cell
        self._passing: dict[Condition, int] = {}

    def _cell(self, number: Fraction) -> int:
        return self._cell_of.get(number) or 2 * bisect_left(self._points, number)

    def passing(self, test: Condition, only_blanks: bool) -> int:
        cells = self._passing_if_hand_written(test)
        return cells & ~self._unknown if only_blanks else cells

    def _passing_if_hand_written(self, test: Condition) -> int:
        if (cells := self._passing.get(test)) is None:
            if test.compares:
                cells = (1 << self._cell_of[self._bounds[test.bound]] + (test.op in (Op.LE, Op.GT))) - 1
            else:
                cells = sum({1 << self._cell_of[self._numbers[it]] for it in test.values if it in self._numbers})
            if test.op in (Op.GT, Op.GE, Op.IS_NOT, Op.KNOWN):
                cells ^= self._unknown - 1
            if test.mentions_unknown and test.op is not Op.KNOWN:
                cells |= self._unknown | self._blank
            cells = self._passing[test] = cells & self._possible
        return cells

    def example(self, cells: int) -> str | float | None:
        """A value in one of the cells: known, above zero and round, as far as they allow."""
        if not (known := cells & (self._unknown - 1)):
            return None if cells & self._unknown else LEFT_BLANK
        if not self._source.ordered:
            return self._source.shown(self._samples[next(bits(known))])
        start = self._cell(Fraction(0)) | 1
        above_zero = known >> start << start & ~(1 << self._cell_of.get(Fraction(0), len(self._samples)))
        sample = self._samples[next(bits(above_zero)) if above_zero else known.bit_length() - 1]
        fitting = (
            near
            for near in rounder_than(sample, self._source.kind)
            if known >> self._cell(near) & 1 and self._source.allows(near)
        )
        return self._source.shown(next(fitting, sample))


class Sieve:
    def __init__(self, kb: KnowledgeBase, inputs: Mapping[str, Input]) -> None:
        self._cells = {
            name: _Cells(kb.attributes[name], source)
            for name, source in inputs.items()
            if name not in kb.rules_for and name not in kb.clips
        }
        self._learned = learned_from_blanks(kb)

    def _takes(self, test: Condition) -> bool:
        return test.formula is None and test.attribute in self._cells

    def _allowed(self, *rules: Rule) -> dict[str, int]:
        allowed: dict[str, int] = {}
        for rule in rules:
            for test in filter(self._takes, rule.conditions):
                cells = self._cells[test.attribute].passing(test, test.mentions_unknown and rule in self._learned)
                allowed[test.attribute] = allowed.get(test.attribute, -1) & cells
        return allowed

    def sees_all_of(self, *rules: Rule) -> bool:
        return all(self._takes(test) for rule in rules for test in rule.conditions)

    def case_for(self, *rules: Rule) -> Example | None:
        """Values that pass all those tests of the rules that it sees, if there are any."""
        allowed = self._allowed(*rules)
        if not all(allowed.values()):
            return None
        return {name: self._cells[name].example(cells) for name, cells in allowed.items()}

    def rivals(self, rules: Sequence[Rule]) -> Iterator[int | None]:
        """For each rule, the earlier ones that it may meet, or None if it cannot hold at all."""
        allowed = [self._allowed(rule) for rule in rules]
        sharing: dict[str, dict[int, int]] = {}
        for position, own in enumerate(allowed):
            for name, cells in own.items():
                by_cells = sharing.setdefault(name, {})
                by_cells[cells] = by_cells.get(cells, 0) | 1 << position
        apart: dict[tuple[str, int], int] = {}
        possible = 0
        for position, own in enumerate(allowed):
            if not all(own.values()):
                yield None
                continue
            rivals = possible
            for name in sorted(own, key=lambda name: len(sharing[name])):
                if not rivals:
                    break
                key = name, own[name]
                # Going through the groups once pays if it spares all the rules of this group a longer walk.
                if key not in apart and len(sharing[name]) < rivals.bit_count() * sharing[name][own[name]].bit_count():
                    apart[key] = sum(others for cells, others in sharing[name].items() if not cells & own[name])
                if key in apart:
                    rivals &= ~apart[key]
                else:
                    rivals &= ~sum(1 << at for at in bits(rivals) if not allowed[at].get(name, -1) & own[name])
            possible |= 1 << position
            yield rivals

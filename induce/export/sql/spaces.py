"""Rules as boxes in the space of all the ways in which a case may turn out.

The engine calls an answer certain if every way of filling in the unknowns leads to it. A query cannot try them, so
reachability.py works out beforehand what it must check, and this is the geometry that it uses.

Each subject is an axis. A point on it is one way in which the subject may turn out: a region, and what a test with `?`
finds there. A row is a box too: one point where it has a value, and many where it has none.
"""

from collections.abc import Iterable
from typing import NamedTuple

from induce.engine.program import FIRST_REGION, NO_VALUE, Attribute, Program, Rule, Stage, Subject, Test
from induce.export.sql.facts import Regions, regions_in, regions_of

Points = int
"""Some points of one axis, as bits: the regions of each band, one band after another."""
Box = dict[Subject, Points]
"""A subject that is left out may be anything."""

KNOWN, BLANK, UNKNOWN, NARROWED = BANDS = range(4)
"""A value; what a blank or a "don't know" may hide; and where a sub-goal may lie whose rules have narrowed it."""

NO, YES = 1 << 1, 1 << 2
"""The regions of a subject that is a test of its own, such as a comparison with a formula."""


class Axis:
    def __init__(self, example: Test, attribute: Attribute | None, is_subgoal: bool = False) -> None:
        """A subject that is a test of its own has no attribute, and is looked up through the `example`."""
        self.example, self.attribute = example, attribute
        if attribute is None:
            self.width = YES.bit_length()
            self.everything = NO | YES
            self.open_states = [self.everything]
            return
        self.width = attribute.region_count
        no_value = 1 << NO_VALUE if is_subgoal else 0
        possible = regions_of(attribute.possible)
        known = regions_in(attribute.admitted) | no_value
        narrowed = regions_in([(FIRST_REGION, self.width - 1)]) | no_value if is_subgoal else 0
        self.everything = self._points([known, possible, possible, narrowed])
        blank = self._points([0, possible, 0, 0])
        # If nothing at all is known, then neither is whether the record is blank.
        self.open_states = [blank, self._points([0, possible, possible, 0])]
        """The points of a row in which the subject is a blank, and in which it is not known."""

    def _points(self, by_band: Iterable[Regions]) -> Points:
        return sum(regions << band * self.width for band, regions in enumerate(by_band))

    def regions(self, points: Points, band: int) -> Regions:
        return points >> band * self.width & (1 << self.width) - 1

    def passing(self, test: Test) -> Points:
        if self.attribute is None:
            return YES
        by_region = regions_in(test.regions) | (1 << NO_VALUE if test.if_no_value else 0)
        outcomes = {None: by_region, True: (1 << self.width) - 1, False: 0}
        unknown = outcomes[test.if_unknown]
        return self._points([by_region, outcomes[test.if_blank], unknown, unknown]) & self.everything


class Space:
    """The rules of one stage, as boxes."""

    def __init__(self, program: Program, stage: Stage) -> None:
        self.axes: dict[Subject, Axis] = {}
        for rule in stage.rules:
            for test in rule.tests:
                if test.subject not in self.axes:
                    attribute = program.attributes[test.subject] if isinstance(test.subject, str) else None
                    self.axes[test.subject] = Axis(test, attribute, test.subject in program.stages)
        self.boxes = [self._box_of(rule) for rule in stage.rules]

    def _box_of(self, rule: Rule) -> Box:
        box: Box = {}
        for test in rule.tests:
            box[test.subject] = self.side(box, test.subject) & self.axes[test.subject].passing(test)
        return box

    def side(self, box: Box, subject: Subject) -> Points:
        return box.get(subject, self.axes[subject].everything)

    def overlap(self, one: Box, other: Box) -> Box | None:
        """None if they have no point in common."""
        shared = dict(one)
        for subject, points in other.items():
            shared[subject] = self.side(one, subject) & points
            if not shared[subject]:
                return None
        return shared

    def contains(self, outer: Box, inner: Box) -> bool:
        return not any(self.side(inner, subject) & ~points for subject, points in outer.items())


class Piece(NamedTuple):
    """A box in all of which one rule is the first to hold, or none does."""

    rule: Rule | None
    box: Box

"""Which rules some way of filling in a row's unknowns can reach, worked out before any row is seen.

There are two ways to say it, and each is short where the other is long.

- The leaves of a tree hardly overlap. So the space is cut into pieces, in each of which one rule is the first to hold,
  or none does. A rule is reached if the row touches one of its pieces.
- The rules of a list overlap, and would leave countless pieces. There a rule is reached unless it is covered: all the
  ways in which it may hold are taken by earlier rules. After `x < 5` and `x >= 5 and y is p`, a row with x blank and
  y = p can reach nothing else. It is enough to find the covers by rules that agree among themselves and not with it,
  as any other cover leaves the row with two conclusions anyway.

Covers can be too many as well. search.py then tries a fixed sample of ways to fill in the unknowns, which can prove a
guess but not a certainty.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from induce.engine.program import Program, Rule, Stage, Subject
from induce.export.sql.spaces import KNOWN, Axis, Box, Piece, Points, Space

PIECES_A_LISTED_RULE, SPARE_PIECES = 3, 30
"""A list is cut into at most so many pieces for each rule, and so many more. Otherwise its covers are shorter."""
SPARE_PIECES_IN_A_CHAIN = 500
"""Only pieces say what a sub-goal may still be, and what follows from that, so there they are worth more."""
PIECES_A_LEAF, MOST_PIECES = 50, 20_000
"""Most leaves are one piece. But what falls through a hole in a branch for blanks cuts the other branches to bits."""
MOST_COVERS_OF_A_RULE = 400
"""By the rules for one conclusion. Covers can be exponentially many, and comparing them takes their number squared."""
MOST_TRIES_FOR_A_RULE = 20_000
"""Of one box with another, while its covers by the rules for one conclusion are sought."""
COVERS_A_RULE, SPARE_COVERS = 30, 2000
"""The most covers in a query: so many for each rule, and so many more. It keeps the text in step with the rules."""


class Rival(NamedTuple):
    """A rule of a list, or with None the failure of them all, and what keeps a row from reaching it."""

    rule: Rule | None
    box: Box
    covers: list[Box]
    """It is not reached if the part of the row that lies in its box lies within one of these."""
    unsettled: list[int]
    """The conclusions whose rules cover it in too many ways to list."""


class _TooMany(Exception):
    """A search for covers has used up what it is allowed."""


def _dividing_test(space: Space, box: Box, rules: Sequence[Rule]) -> tuple[Subject, Points]:
    """The test of the first rule that the longest run of rules lie wholly to one side of: the root of their tree."""
    best, longest = None, -1
    for test in rules[0].tests:
        side = space.side(box, test.subject)
        passing = side & space.axes[test.subject].passing(test)
        if passing == side:
            continue
        run = 0
        for rule in rules:
            own = space.side(space.boxes[rule.position], test.subject) & side
            if own & passing and own & ~passing:
                break
            run += 1
        if run > longest:
            best, longest = (test.subject, passing), run
    assert best is not None
    return best


def _joined(space: Space, one: Box, other: Box) -> Box | None:
    """The two boxes as one, if they differ on one axis only."""
    differing = [subject for subject in {**one, **other} if space.side(one, subject) != space.side(other, subject)]
    if len(differing) != 1:
        return None
    return {**one, differing[0]: space.side(one, differing[0]) | space.side(other, differing[0])}


def _fewer(space: Space, boxes: list[Box]) -> list[Box]:
    """With each joined to the one before it, where it can be."""
    found: list[Box] = []
    for box in boxes:
        found.append(box)
        while len(found) > 1:
            joined = _joined(space, found[-2], found[-1])
            if joined is None:
                break
            found[-2:] = [joined]
    return found


def pieces_of(space: Space, stage: Stage, most: int) -> list[Piece] | None:
    """In the order of their rules, and last the holes that no rule takes. None if there are too many."""
    no_rule = len(stage.rules)
    boxes: list[list[Box]] = [[] for _ in range(no_rule + 1)]
    cuts_left = most
    waiting: list[tuple[Box, list[Rule]]] = [
        ({}, [rule for rule in stage.rules if all(space.boxes[rule.position].values())])
    ]
    while waiting:
        box, rules = waiting.pop()
        if not rules or space.contains(space.boxes[rules[0].position], box):
            boxes[rules[0].position if rules else no_rule].append(box)
            continue
        if cuts_left == 0:
            return None
        cuts_left -= 1
        subject, passing = _dividing_test(space, box, rules)
        for points in space.side(box, subject) & ~passing, passing:
            touching = [rule for rule in rules if space.side(space.boxes[rule.position], subject) & points]
            waiting.append(({**box, subject: points}, touching))
    return [
        Piece(rule, box) for rule, own in zip([*stage.rules, None], boxes, strict=True) for box in _fewer(space, own)
    ]


class _CoverSearch:
    """Finds the largest boxes within some rules taken together, as far as they lie in a target: their prime implicants.

    One subject is taken at a time. Boxes that between them take all that it may be when it is not known make a new
    box, their consensus, which asks on every other axis for what they all ask for.
    """

    def __init__(self, space: Space, target: Box) -> None:
        self.space, self.target = space, target
        self.boxes: list[Box] = []
        """None lies within another. Each leaves out the subjects of which it asks no more than the target does."""
        self.tries = 0

    def _count(self, tries: int) -> None:
        self.tries += tries
        if self.tries > MOST_TRIES_FOR_A_RULE or len(self.boxes) > MOST_COVERS_OF_A_RULE:
            raise _TooMany

    def _lies_within(self, inner: Box, outer: Box) -> bool:
        return all(subject in inner and not inner[subject] & ~points for subject, points in outer.items())

    def add(self, box: Box) -> bool:
        """Whether it adds anything. If so, it is now the last of the boxes."""
        narrower: Box = {}
        for subject, points in box.items():
            wanted = self.space.side(self.target, subject)
            if not points & wanted:
                return False
            if wanted & ~points:
                narrower[subject] = points & wanted
        if any(self._lies_within(narrower, other) for other in self.boxes):
            return False
        self.boxes = [other for other in self.boxes if not self._lies_within(other, narrower)]
        self.boxes.append(narrower)
        return True

    def _consensuses(self, subject: Subject, needed: Points, parts: list[Box], so_far: Box) -> Iterator[Box]:
        """`so_far` is the consensus of the parts already chosen. Each way to take the rest of `needed` gives a box."""
        missing = needed & ~so_far[subject]
        if not missing:
            yield so_far
            return
        self._count(len(parts))
        for part in parts:
            takes_first_missing = part[subject] & missing & -missing
            rest = {other: points for other, points in part.items() if other != subject}
            shared = self.space.overlap(so_far, rest) if takes_first_missing else None
            if shared is not None:
                yield from self._consensuses(
                    subject, needed, parts, shared | {subject: so_far[subject] | part[subject]}
                )

    def combine_over(self, subject: Subject, axis: Axis) -> None:
        for state in axis.open_states:
            needed = state & self.space.side(self.target, subject)
            parts = [box for box in self.boxes if box.get(subject, 0) & needed and needed & ~box[subject]]
            for box in self._consensuses(subject, needed, parts, {subject: 0}) if parts else ():
                self._count(1)
                self.add(box)


def _covers_only_by_holding(space: Space, rule: Rule, target: Box) -> bool:
    """Whether a rule covers the target only in rows where it is true, and so leaves no later rule a candidate."""
    for test in rule.tests:
        axis = space.axes[test.subject]
        for state, outcome in zip(axis.open_states, (test.if_blank, test.if_unknown), strict=False):
            needed = state & space.side(target, test.subject)
            is_true = bool(outcome) and axis.attribute is not None
            if needed and not is_true and not needed & ~space.boxes[rule.position][test.subject]:
                return False
    return True


def _covers(space: Space, target: Box, earlier: Sequence[Rule]) -> list[Box]:
    search = _CoverSearch(space, target)
    needless = []
    for rule in earlier:
        is_new = search.add(space.boxes[rule.position])
        if is_new and _covers_only_by_holding(space, rule, target):
            needless.append(search.boxes[-1])
    for subject, axis in space.axes.items():
        search.combine_over(subject, axis)
    return [box for box in search.boxes if box not in needless]


def rivals_of(space: Space, stage: Stage) -> list[Rival]:
    """Every rule that can hold, and then the failure of them all, unless some rule has no conditions."""
    rivals = []
    earlier: dict[int, list[Rule]] = {}
    overflowed: set[int] = set()
    covers_left = COVERS_A_RULE * len(stage.rules) + SPARE_COVERS
    for rule, box in zip([*stage.rules, None], [*space.boxes, {}], strict=True):
        if not all(box.values()):
            continue
        rival = Rival(rule, box, [], [])
        for conclusion, rules in earlier.items():
            if rule is not None and conclusion == rule.conclusion:
                continue
            # Later rules have all the same rules before them, so it would be a waste of time to try again.
            if conclusion not in overflowed:
                try:
                    covers = _covers(space, box, rules)
                    if len(covers) <= covers_left:
                        rival.covers.extend(covers)
                        covers_left -= len(covers)
                        continue
                except _TooMany:
                    overflowed.add(conclusion)
            rival.unsettled.append(conclusion)
        rivals.append(rival)
        if rule is None or not rule.tests:
            break
        earlier.setdefault(rule.conclusion, []).append(rule)
    return rivals


def _looks_like_a_tree(space: Space) -> bool:
    """Whether no rule can hold together with the next, in a row that has every value."""
    for one, other in pairwise(space.boxes):
        shared = [subject for subject in one if subject in other]
        is_apart = [not space.axes[subject].regions(one[subject] & other[subject], KNOWN) for subject in shared]
        if not any(is_apart):
            return False
    return True


def _most_pieces(program: Program, stage: Stage, space: Space) -> int:
    is_in_a_chain = stage.name not in program.wanted or any(subject in program.stages for subject in space.axes)
    for_a_rule = PIECES_A_LEAF if _looks_like_a_tree(space) else PIECES_A_LISTED_RULE
    return min(for_a_rule * len(stage.rules), MOST_PIECES) + (
        SPARE_PIECES_IN_A_CHAIN if is_in_a_chain else SPARE_PIECES
    )


class Reachability:
    """All of that for one stage. It has `pieces`, or else `rivals`."""

    def __init__(self, program: Program, stage: Stage) -> None:
        self.space = Space(program, stage)
        self.pieces = pieces_of(self.space, stage, _most_pieces(program, stage, self.space))
        self.rivals = rivals_of(self.space, stage) if self.pieces is None else []

    @property
    def unsettled(self) -> list[int]:
        """The conclusions for which the covers are not all there."""
        return sorted({conclusion for rival in self.rivals for conclusion in rival.unsettled})

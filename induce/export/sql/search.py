"""Whether a row's unknown values can lead to two conclusions: what reachability.py found, as SQL."""

import random
from functools import cached_property
from itertools import groupby

from induce.engine.program import Rule, Subject
from induce.export.sql.expressions import FALSE, TRUE, both, case, either, only_if, runs_of
from induce.export.sql.gaps import Gap
from induce.export.sql.reachability import Reachability, Rival
from induce.export.sql.rule_lists import RuleList
from induce.export.sql.spaces import Box, Points

DEEPEST_NESTING = 6
"""Of the conditions that pieces share. SQLite reads only so many open parentheses."""
TRIALS = 62
"""Ways to fill in the unknowns that are tried at once, one in each bit of a positive 64-bit integer."""
EVERY_TRIAL = 2**TRIALS - 1


class Search:
    def __init__(self, rules: RuleList, reachability: Reachability, has_unknowns: str) -> None:
        self.list, self.known, self.rules = rules, rules.known, rules.rules
        self.reachability, self.space, self.has_unknowns = reachability, reachability.space, has_unknowns
        self._touching: dict[tuple[Subject, Points], str] = {}

    def _touches_side(self, subject: Subject, points: Points) -> str:
        if (subject, points) not in self._touching:
            self._touching[subject, points] = self.known.touches(self.space.axes[subject], points)
        return self._touching[subject, points]

    def touches(self, box: Box) -> str:
        """Whether the row may turn out to lie in a box."""
        return both(*(self._touches_side(subject, points) for subject, points in box.items()))

    def touches_any(self, boxes: list[Box], depth: int = 0) -> str:
        """Boxes that were cut from one another begin alike, and what they share is said once."""
        if len(boxes) == 1 or depth == DEEPEST_NESTING or not all(boxes):
            return either(*map(self.touches, boxes))
        by_first_side: dict[tuple[Subject, Points], list[Box]] = {}
        for box in boxes:
            first, *rest = box.items()
            by_first_side.setdefault(first, []).append(dict(rest))
        flags = []
        for (subject, points), rests in by_first_side.items():
            flags.append(both(self._touches_side(subject, points), self.touches_any(rests, depth + 1)))
        return either(*flags)

    @cached_property
    def may_be_live_in_vain(self) -> bool:
        """Whether a rule can be undecided though no value would make it hold, as `x < 1 and x > 2` is."""
        for rule, box in zip(self.rules, self.space.boxes, strict=True):
            for subject, points in box.items():
                if isinstance(subject, int):
                    continue
                tests = [test for test in rule.tests if test.subject == subject]
                if len(tests) > 1 and self.known.facts[subject].is_narrowed != FALSE:
                    return True
                blank, unknown = self.space.axes[subject].open_states
                if not points & blank and all(test.if_blank is not False for test in tests):
                    return True
                if not points & unknown and all(test.if_unknown is not False for test in tests):
                    return True
        return False

    def _may_hold(self, rule: Rule) -> str:
        return self.touches(self.space.boxes[rule.position]) if self.may_be_live_in_vain else self.list.is_live(rule)

    @cached_property
    def leader(self) -> str:
        """In a row with unknowns, the conclusion of the first rule that may hold. If any is certain, it is this."""
        branches = [
            f"WHEN {self._may_hold(rule)} THEN {self.list.key(rule)} -- rule {rule.number}" for rule in self.rules
        ]
        note = "Only where a value is not known: the first conclusion that is still possible."
        return self.list.column("leader for", only_if(self.has_unknowns, case(branches)), note)

    def differs(self, rule: Rule | None) -> str:
        """Whether a rule concludes something else than the leader, as the failure of them all does."""
        return TRUE if rule is None else f"{self.leader} <> {self.list.key(rule)}"

    def _branch(self, rule: Rule | None, condition: str, truth: str) -> str:
        what = "no rule" if rule is None else f"rule {rule.number}"
        return f"WHEN {both(self.differs(rule), condition)} THEN {truth} -- {what}"

    def _is_reached(self, rival: Rival) -> str:
        """Whether a rule of a list is reached, as far as its covers tell."""
        uncovered = []
        for cover in rival.covers:
            # It is enough that the row may pass the rule somewhere outside the cover, on any one axis.
            outside = {subject: self.space.side(rival.box, subject) & ~points for subject, points in cover.items()}
            uncovered.append(either(*(self._touches_side(subject, points) for subject, points in outside.items())))
        may_hold = TRUE if rival.rule is None else self._may_hold(rival.rule)
        return both(f"{self.list.holder} >= {self.list.place(rival.rule)}", may_hold, *uncovered)

    @cached_property
    def _trials(self) -> dict[Subject, list[int]]:
        """For each subject, the point that it takes in each trial if it is not known. Any points will do."""
        chance, trials = random.Random(0), {}
        for subject, axis in self.space.axes.items():
            state = axis.open_states[0]
            trials[subject] = chance.choices(
                [point for point in range(state.bit_length()) if state >> point & 1], k=TRIALS
            )
        return trials

    def _trials_passed(self, rule: Rule) -> str:
        """As bits, the trials in which a rule holds."""
        masks = []
        for test in rule.tests:
            passing = self.space.axes[test.subject].passing(test)
            passed = sum((passing >> point & 1) << trial for trial, point in enumerate(self._trials[test.subject]))
            masks.append(f"CASE WHEN ({self.known.truth(test)}) IS NULL THEN {passed} ELSE {EVERY_TRIAL} END")
        return f"CASE WHEN {self.list.is_live(rule)} THEN {' & '.join(masks) or EVERY_TRIAL} ELSE 0 END"

    def _is_escaped(self, conclusion: int) -> str:
        """Whether no rule for a conclusion holds in some trial. That proves a rival, without any covers."""
        masks = [self._trials_passed(rule) for rule in self.rules if rule.conclusion == conclusion]
        while len(masks) > 1:
            masks = [f"({' | '.join(run)})" for run in runs_of(masks)]
        return f"{masks[0]} <> {EVERY_TRIAL}"

    def _by_pieces(self) -> list[str]:
        branches = []
        for rule, pieces in groupby(self.reachability.pieces or (), key=lambda piece: piece.rule):
            branches.append(self._branch(rule, self.touches_any([piece.box for piece in pieces]), TRUE))
        return branches

    def _by_covers(self) -> list[str]:
        sure, unsure = [], []
        for rival in self.reachability.rivals:
            has_all_covers = both(*(self.differs(self.rules[conclusion]) for conclusion in rival.unsettled))
            is_reached = self._is_reached(rival)
            sure.append(self._branch(rival.rule, both(has_all_covers, is_reached), TRUE))
            if rival.unsettled:
                unsure.append(
                    self._branch(rival.rule, is_reached, self.list.steps.gap(Gap.OVERLAP, self.list.name, "NULL"))
                )
        for conclusion in self.reachability.unsettled:
            is_leader = f"{self.leader} = {self.list.key(self.rules[conclusion])}"
            sure.append(f"WHEN {only_if(is_leader, self._is_escaped(conclusion))} THEN TRUE -- by trials")
        return [*sure, *unsure]

    @cached_property
    def has_rival(self) -> str:
        """Whether the unknowns may lead anywhere but to the leader. NULL if the query cannot tell."""
        return case([*self._by_pieces(), *self._by_covers(), "ELSE FALSE"])

"""Scoring a table a batch at a time, with one set of notices for all of it."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from induce.assess.watching import Watch
from induce.engine.batch.cases import Cases, score_goals
from induce.engine.prepared import Engine
from induce.notices import Found, Notice, merged
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.words import count, quoted


class NoConclusion(Notice):
    """Rows that the rules leave open."""


def _left_open(sheet: Sheet, cases: Cases, names_goal: bool) -> list[Notice]:
    about = f" about {quoted(cases.scores.run.engine.goal)}" * names_goal
    if found := Found.on(sheet.lines[~cases.scores.concluded]):
        return [NoConclusion.about(found, lambda it: f"no conclusion{about} for {count(it.count, 'row')} ({it.where})")]
    return []


class Scoring:
    def __init__(self, engines: Sequence[Engine], options: ReadOptions) -> None:
        self.engines, self.options = engines, options
        self.rows = self.guesses = 0
        self.notices: list[str] = []
        self.left_open: list[str] = []
        self.watch = Watch(engines, options)

    def scored(self, sheets: Iterable[Sheet]) -> Iterator[tuple[Sheet, list[Cases]]]:
        for sheet in sheets:
            goals = score_goals(self.engines, sheet, self.options)
            self.rows += len(sheet)
            self.guesses += int(np.any([cases.scores.guessed for cases in goals], 0).sum())
            # Several goals may each say the same of one column.
            self.notices = merged(self.notices, dict.fromkeys(notice for cases in goals for notice in cases.notices))
            self.left_open = merged(self.left_open, *(_left_open(sheet, cases, len(goals) > 1) for cases in goals))
            self.watch.see(goals, sheet)
            yield sheet, goals

"""Trying a knowledge base on cases whose answers are known."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError
from induce.infer.old.cases import Cases, actual_classes, score_sheet
from induce.infer.old.engine import Engine
from induce.infer.old.scoring import score_stages
from induce.infer.old.stage import Outcome
from induce.tables.sheet import Sheet
from induce.tables.table import Array, Column, ReadOptions
from induce.values import Kind, spell
from induce.verify.findings import Finding, outcome_text
from induce.verify.search import Example
from induce.words import quoted


class Trial(NamedTuple):
    engine: Engine
    sheet: Sheet
    cases: Cases
    actual: Column

    @property
    def judged(self) -> Array:
        """Which rows have a right answer to compare with."""
        return ~self.actual.blanks()

    @property
    def right(self) -> Array:
        right: Array = (self.cases.scores.codes(self.actual.values) == self.actual.data) & self.judged
        return right

    def outcome(self, row: int) -> Outcome:
        return self.cases.scores.outcomes[int(self.cases.scores.which[row])]

    def example(self, row: int) -> Example:
        values = ((column, column.value_at(row)) for column in self.cases.columns.values())
        return {column.name: spell(it, column.kind) if it and column.kind is Kind.DATE else it for column, it in values}


def try_on(engine: Engine, sheet: Sheet, options: ReadOptions) -> Trial:
    trial = Trial(engine, sheet, score_sheet(engine, sheet, options), actual_classes(engine, sheet, options))
    if not trial.judged.any():
        raise InduceError(f"no row gives the right answer for {quoted(engine.goal)}", sheet.source)
    return trial


def wrong_cases(trial: Trial) -> Iterator[Finding]:
    for row in np.flatnonzero(trial.judged & ~trial.right).tolist():
        outcome, line = trial.outcome(row), int(trial.sheet.lines[row])
        place = f"line {line} of {trial.sheet.source}"
        message = f"{place} is {trial.actual.value_at(row)}, but the rules give {outcome_text(outcome)}"
        yield Finding("wrong-case", (outcome.rule.number,) if outcome.rule else (), message, trial.example(row), line)


def unused_rules(trial: Trial) -> Iterator[Finding]:
    for name, scores in score_stages(trial.engine, trial.cases.cells, len(trial.sheet)).items():
        used = {id(scores.outcomes[at].rule) for at in np.unique(scores.which).tolist()}
        for rule in trial.engine.stages[name].rules:
            if id(rule) not in used:
                yield Finding(
                    "unused-rule", (rule.number,), f"rule {rule.number} decides none of the cases", line=rule.line
                )

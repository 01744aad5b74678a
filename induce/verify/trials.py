"""Trying knowledge bases on cases whose answers are known."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from induce.engine.batch.cases import actual_classes, score_sheet
from induce.engine.batch.stages import ChosenRows
from induce.engine.prepared import Engine
from induce.engine.reference.wording import SEPARATOR
from induce.errors import InduceError
from induce.kb.model import KnowledgeBase
from induce.same_value import value_finder
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.tables.table import Array
from induce.values import Kind, spell
from induce.verify.encoding import first_wins
from induce.verify.findings import LEFT_BLANK, Example, Finding, about
from induce.verify.running import outcome_text, where_it_holds
from induce.words import quoted

_MOST_DECIMALS = 12
_SLACK = 1e-12
"""The relative error that the last digits of a result may carry."""


def _last_place(numbers: Array) -> float:
    """The finest decimal place that a column of numbers was written to. A result is right if it rounds to one."""
    given = numbers[~np.isnan(numbers)]
    return 10.0 ** -next((it for it in range(_MOST_DECIMALS) if (given.round(it) == given).all()), _MOST_DECIMALS)


class Trial:
    def __init__(self, engine: Engine, sheet: Sheet, options: ReadOptions) -> None:
        self.engine, self.sheet = engine, sheet
        self.cases = score_sheet(engine, sheet, options)
        self.scores, self.actual = self.cases.scores, actual_classes(engine, sheet, options)
        self.judged: Array = ~self.actual.blanks()
        """Which rows have a right answer to compare with."""
        if not (self.judged.any() or sheet.whole):
            raise InduceError(f"no row gives the right answer for {quoted(engine.goal)}", sheet.source)
        if engine.goal in engine.kb.collected:
            # A blank cell is how a table says that there is nothing to collect.
            self.judged = np.ones(len(sheet), bool)

    @property
    def is_estimate(self) -> bool:
        """Whether the goal is a learned number, which is not expected to be exact."""
        rules = self.engine.kb.rules_for[self.engine.goal]
        return self.scores.numbers is not None and (self.scores.low is not None or any(it.evidence for it in rules))

    @cached_property
    def right(self) -> Array:
        scores, actual = self.scores, self.actual
        right: Array
        if scores.low is not None and scores.high is not None:
            right = (scores.low <= actual.data) & (actual.data <= scores.high)
        elif scores.numbers is not None:
            # Whole numbers must match exactly, or a result of 4.4 would pass for 4.
            place = _last_place(actual.data)
            right = np.abs(scores.numbers - actual.data) <= place / 2 * (place < 1) + _SLACK * np.abs(actual.data)
        elif self.engine.goal in self.engine.kb.collected:
            codes: dict[frozenset[str] | None, int] = {}
            listed = [*map(self._listed, actual.values), frozenset[str]()]
            # No conclusion is not an empty collection, so it matches no cell.
            given = [*map(frozenset, scores.answers), None]
            wanted, found = (np.array([codes.setdefault(it, len(codes)) for it in sets]) for sets in (listed, given))
            right = wanted[actual.data] == found[scores.values]
        else:
            right = scores.codes(actual.values) == actual.data
        return np.asarray(right & self.judged)

    def _listed(self, cell: str) -> frozenset[str]:
        find = value_finder(self.engine.kb.attributes[self.engine.goal].values)
        texts = [cell] if find(cell) else [text.strip() for text in cell.split(SEPARATOR.strip())]
        return frozenset(find(text) or text for text in texts if text)

    @property
    def mean_error(self) -> float | None:
        """For a number, how far the results lie from the right answers, where there are both."""
        if self.scores.numbers is None or self.actual.kind is not Kind.NUMBER:
            return None
        errors = np.abs(self.scores.numbers - self.actual.data)
        return None if np.isnan(errors).all() else float(np.nanmean(errors))

    def _example(self, row: int) -> Example:
        example: Example = {}
        for name, column in self.cases.columns.items():
            value = column.value_at(row)
            if value is not None:
                example[name] = value if column.kind is Kind.NUMBER else spell(value, column.kind)
            elif self.engine.attributes[name].blank_matters and (column.stars is None or not column.stars[row]):
                example[name] = LEFT_BLANK
            else:
                example[name] = None
        return example

    def wrong_cases(self) -> Iterator[Finding]:
        """A learned number is wrong in some rows by design, so it has none."""
        by_one_rule = first_wins(self.engine.kb, self.engine.goal)
        for row in () if self.is_estimate else np.flatnonzero(self.judged & ~self.right).tolist():
            outcome, line, actual = self.scores.outcome(row), int(self.sheet.lines[row]), self.actual.value_at(row)
            answer = "blank" if actual is None else spell(actual, self.actual.kind)
            place = f"line {line} of {self.sheet.source} is {answer}"
            rules = (outcome.rule.number,) if outcome.rule and by_one_rule else ()
            message = f"{place}, but the rules give {outcome_text(outcome, by_one_rule)}"
            yield Finding("wrong-case", rules, message, self._example(row), line)

    def unused_rules(self) -> list[Finding]:
        kb, found = self.engine.kb, dict[str, Finding]()
        for name, result in self.scores.run.results.items():
            rules = kb.rules_for[name]
            if isinstance(result, ChosenRows):
                used = set(np.unique(result.rules).tolist())
                unused, does = [rule for at, rule in enumerate(rules) if at not in used], "decides"
            else:
                unused, does = [rule for rule in rules if not where_it_holds(rule, self.scores).any()], "holds for"
            for rule in unused:
                cause = f"rule {rule.label} {does} none of the cases"
                found.setdefault(cause, about([rule], "unused-rule", cause))
        return list(found.values())


class Changes(NamedTuple):
    """The lines of the cases that new rules fix, break, and get wrong in another way."""

    fixed: list[int]
    broken: list[int]
    changed: list[int]
    notices: list[str]


def _answers(trial: Trial, codes: dict[object, int]) -> Array:
    """Each row's answer as a number that is the same for the same answer in another trial."""
    scores = trial.scores
    if scores.numbers is not None:
        return np.nan_to_num(scores.numbers, nan=np.inf)
    answers = [*(frozenset([it] if isinstance(it, str) else it) for it in scores.answers), None]
    return np.asarray(np.array([codes.setdefault(it, len(codes)) for it in answers])[scores.values])


def changes(old: KnowledgeBase, new: KnowledgeBase, goal: str | None, sheet: Sheet, options: ReadOptions) -> Changes:
    before, after = (Trial(Engine(kb, goal), sheet, options) for kb in (old, new))
    codes: dict[object, int] = {}
    moved = _answers(before, codes) != _answers(after, codes)
    groups = after.right & ~before.right, before.right & ~after.right, moved & ~before.right & ~after.right
    fixed, broken, changed = (sheet.lines[rows].tolist() for rows in groups)
    return Changes(fixed, broken, changed, list(dict.fromkeys(before.cases.notices + after.cases.notices)))

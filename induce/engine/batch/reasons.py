"""A short reason for the result of each of many cases."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from induce.engine.batch.arithmetic import shown
from induce.engine.batch.running import BatchRun
from induce.engine.batch.scores import Scores
from induce.engine.batch.stages import ChosenRows, CollectedRows, SummedRows
from induce.engine.program import Formula, Rule
from induce.engine.reference.arithmetic import failure
from induce.engine.reference.conditions import FALSE, TRUE
from induce.engine.reference.first_match import Verdict
from induce.engine.reference.limits import is_outside_range, refusal_words, stated_number
from induce.engine.reference.rulesets import positions
from induce.engine.reference.wording import SEPARATOR, say
from induce.tables.table import Array
from induce.tables.writing import coded
from induce.words import listing


class Failure(NamedTuple):
    """The rows in which an attribute is unknown, though all that it needs is known."""

    name: str
    reason: str
    rows: Array


def _why_it_fails(run: BatchRun, formula: Formula, row: int) -> str:
    reason = failure(formula.tree, lambda name: float(run.facts.numbers(name)[row]))
    return say(reason or "overflow", formula=formula.text)


def _failed_formulas(run: BatchRun, result: ChosenRows | SummedRows) -> Iterator[Failure]:
    unknown = np.isnan(result.fact.numbers)
    for rule in result.stage.rules if unknown.any() else ():
        if rule.formula is None or not isinstance(rule.formula.tree, tuple):
            continue
        holds = result.rules == rule.position if isinstance(result, ChosenRows) else result.truths(rule) == TRUE
        rows = unknown & holds & np.isnan(run.facts.numbers_by(rule, result.attribute))
        for name in rule.formula.names:
            rows &= ~np.isnan(run.facts[name].numbers)
        if rows.any():
            yield Failure(result.stage.name, _why_it_fails(run, rule.formula, int(rows.argmax())), rows)


def _refusals(result: ChosenRows | SummedRows) -> Iterator[Failure]:
    """Numbers that the rules give, and the attribute's own `Range` or `Values` rule out."""
    attribute = result.attribute
    if attribute.calculated:
        stated = result.stated
        rows = np.isfinite(stated) & np.isnan(result.fact.numbers)
    else:
        assert isinstance(result, ChosenRows)
        stated = result.by_row(lambda it: stated_number(attribute, it.possible[0].value) if it.agreed else np.nan)
        rows = np.isin(stated, [number for number in np.unique(stated).tolist() if is_outside_range(attribute, number)])
    if rows.any():
        yield Failure(attribute.name, refusal_words(attribute, float(stated[rows][0]), say("its number")), rows)


def failures(scores: Scores) -> Iterator[Failure]:
    for result in scores.run.results.values():
        if isinstance(result, CollectedRows) or result.attribute.kind == "text":
            continue
        if result.attribute.calculated:
            yield from _failed_formulas(scores.run, result)
        if result.attribute.range or result.attribute.closed:
            yield from _refusals(result)
    if scores.impossible_risk.any():
        yield Failure(scores.run.engine.goal, say("impossible risk", risk=say("its risk")), scores.impossible_risk)


def _tests(rule: Rule) -> str:
    return " and ".join(test.text for test in rule.tests)


def _grounds(rule: Rule) -> str:
    """A rule's formula, if that names anything, and its conditions."""
    formula = rule.value if rule.formula and rule.formula.names else ""
    return ", as ".join(filter(None, [formula, _tests(rule)]))


def _of_verdict(verdict: Verdict, guessed: bool) -> str:
    if verdict.rule:
        return _grounds(verdict.rule) or "no earlier rule holds"
    labels = [verdict.method.stage.rules[position].label for position in positions(verdict.candidates.rules)]
    if not labels:
        return "no rule holds"
    rules = f"{'rule' if len(labels) == 1 else 'rules'} {listing(labels)}"
    if verdict.agreed:
        return f"{rules}, which agree and leave no other case"
    if guessed:
        return f"a guess from {rules}, as something they test is unknown"
    values = listing([rule.value for rule in verdict.possible], last="or")
    return f"it may be {values} ({rules}), as something they test is unknown"


def _joined(parts: list[pl.Series], separator: str) -> pl.Series:
    frame = pl.DataFrame([part.alias(str(position)) for position, part in enumerate(parts)])
    return frame.select(pl.concat_str(pl.all(), separator=separator, ignore_nulls=True)).to_series()


def _term(summed: SummedRows, rule: Rule) -> pl.Series:
    """A term's part in the sum, and null where it is false: `+35.2 (0.4 * area, a guess)`."""
    truths, amounts, grounds = summed.truths(rule), shown(summed.expected(rule).numbers), _grounds(rule)
    notes = [f" ({grounds})" if grounds else "", f" ({grounds}, a guess)", f"unknown ({grounds})"]
    is_sure = (truths == TRUE) & ~np.isnan(summed.amounts(rule))
    parts = [
        coded("", ["+"], np.where(amounts >= 0, 0, -1)),
        pl.Series(amounts, nan_to_null=True).cast(pl.String).str.strip_suffix(".0"),
        coded("", notes, np.select([is_sure, ~np.isnan(amounts)], [0, 1], 2)),
    ]
    return _joined(parts, "").scatter(np.flatnonzero(truths == FALSE), None)


def _terms(summed: SummedRows) -> pl.Series:
    terms = _joined([_term(summed, rule) for rule in summed.stage.rules], SEPARATOR)
    return f"{summed.stage.name}: " + terms.replace("", "no rule adds to it")


def _members(collected: CollectedRows) -> pl.Series:
    parts = []
    for rule in collected.stage.rules:
        by_truth = [None, f"perhaps {rule.value}: {_tests(rule)}", f"{rule.value}: {_tests(rule) or 'always'}"]
        parts.append(coded("", by_truth, collected.truths(rule)))
    return _joined(parts, SEPARATOR).replace("", "no rule holds")


def because(scores: Scores) -> pl.Series:
    """The deciding rule's conditions; the terms of a sum that is the goal, or that it tests; anything that failed."""
    run, top = scores.run, scores.run.top
    if isinstance(top, ChosenRows):
        texts = [_of_verdict(verdict, guessed) for verdict in top.verdicts for guessed in (False, True)]
        parts = [coded("", texts, 2 * top.which + scores.guessed)]
    else:
        parts = [_terms(top) if isinstance(top, SummedRows) else _members(top)]
    for name in top.stage.needs:
        result = run.results.get(name)
        if isinstance(result, SummedRows) and result is not top:
            parts.append(_terms(result))
    for name, reason, rows in failures(scores):
        parts.append(coded("", [say("failed", name=name, failure=reason)], np.where(rows, 0, -1)))
    return (_joined(parts, SEPARATOR) if len(parts) > 1 else parts[0]).alias("because")

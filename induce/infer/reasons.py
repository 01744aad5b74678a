"""A short reason for the result of each of many cases."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from induce.infer.arithmetic import failure, shown
from induce.infer.deciding.choice import Chosen, Verdict
from induce.infer.deciding.collection import Collected
from induce.infer.deciding.total import Added
from induce.infer.domain import FALSE, TRUE, UNDECIDED
from induce.infer.engine import Run
from induce.infer.outcomes import SEPARATOR, Scores
from induce.infer.rulesets import first_position, positions
from induce.infer.wording import say
from induce.kb.formula import Call, names_in
from induce.kb.model import Rule
from induce.kb.writer import condition_text, formula_text
from induce.tables.table import Array
from induce.tables.writing import coded
from induce.words import listing


def failures(run: Run) -> Iterator[tuple[str, str, Array]]:
    """The attributes that a formula left unknown though it had all it needs, with the reason and the rows."""
    facts = run.facts
    for name, result in run.results.items():
        if isinstance(result, Collected) or not result.stage.domain.attribute.calculated:
            continue
        if not (unknown := np.isnan(result.fact.numbers)).any():
            continue
        for position, rule in enumerate(result.stage.rules):
            if isinstance(formula := rule.formula, Call):
                holds = (
                    result.rules == position if isinstance(result, Chosen) else result.truth(position).grades == TRUE
                )
                rows = unknown & holds & np.isnan(facts.value(formula, name))
                for other in names_in(formula):
                    rows &= ~np.isnan(facts[other].numbers)
                if rows.any():
                    reason = failure(formula, facts.take(np.flatnonzero(rows)[:1], names_in(formula), name).numbers)
                    yield name, say(reason or "overflow", formula=formula_text(formula)), rows


def _tests(rule: Rule) -> str:
    return " and ".join(map(condition_text, rule.conditions))


def _of_verdict(chosen: Chosen, verdict: Verdict, guessed: bool) -> str:
    stage, live = chosen.stage, verdict.standing.live
    if verdict.rule >= 0:
        rule = stage.rules[verdict.rule]
        formula = rule.value if rule.formula and names_in(rule.formula) else ""
        return ", as ".join(filter(None, [formula, _tests(rule)])) or "no earlier rule holds"
    if not live:
        return "no rule holds"
    rules = f"rule{'s' * (live.bit_count() > 1)} {listing(stage.rules[at].label for at in positions(live))}"
    if verdict.agreed:
        return f"{rules}, which agree and leave no other case"
    if guessed:
        return f"a guess from {rules}, as something they test is unknown"
    values = [stage.rules[first_position(rule)].value for rule in stage.endings(verdict) if rule]
    return f"it may be {listing(values, last='or')} ({rules}), as something they test is unknown"


def _joined(parts: list[pl.Series], separator: str) -> pl.Series:
    frame = pl.DataFrame([part.alias(str(position)) for position, part in enumerate(parts)])
    return frame.select(pl.concat_str(pl.all(), separator=separator, ignore_nulls=True)).to_series()


def _terms(added: Added) -> pl.Series:
    """Each term's part in the sum: `price: +120; -8 (age >= 30); +35.2 (0.4 * area, a guess)`."""
    parts = []
    for position, rule in enumerate(added.stage.rules):
        grades, amounts = added.truth(position).grades, shown(added.expected(position)[0])
        is_sure = (grades == TRUE) & ~np.isnan(added.amount(position))
        about = ", as ".join(filter(None, [rule.value if names_in(rule.formula) else "", _tests(rule)]))
        notes = [f" ({about})" if about else "", f" ({about}, a guess)", f"unknown ({about})"]
        numbers = pl.Series(amounts, nan_to_null=True).cast(pl.String).str.strip_suffix(".0")
        signs = coded("", ["+"], np.where(amounts >= 0, 0, -1))
        note = coded("", notes, np.where(is_sure, 0, np.where(np.isnan(amounts), 2, 1)))
        parts.append(_joined([signs, numbers, note], "").scatter(np.flatnonzero(grades == FALSE), None))
    return f"{added.stage.name}: " + _joined(parts, SEPARATOR).replace("", "no rule adds to it")


def _members(collected: Collected) -> pl.Series:
    parts = []
    for rule, truth in zip(collected.stage.rules, collected.truths, strict=True):
        texts = {
            FALSE: None,
            UNDECIDED: f"perhaps {rule.value}: {_tests(rule)}",
            TRUE: f"{rule.value}: {_tests(rule) or 'always'}",
        }
        parts.append(coded("", [texts[grade] for grade in sorted(texts)], truth.grades))
    return _joined(parts, SEPARATOR).replace("", "no rule holds")


def because(scores: Scores) -> pl.Series:
    """The deciding rule's conditions; the terms of a sum that is the goal, or that it tests; any failed formula."""
    run, top = scores.run, scores.run.top
    if isinstance(top, Chosen):
        texts = [_of_verdict(top, verdict, guessed) for verdict in top.verdicts for guessed in (False, True)]
        parts = [coded("", texts, 2 * top.which + scores.guessed)]
    else:
        parts = [_terms(top) if isinstance(top, Added) else _members(top)]
    for name in run.engine.kb.needs[run.engine.goal]:
        if isinstance(result := run.results.get(name), Added) and result is not top:
            parts.append(_terms(result))
    for name, reason, rows in failures(run):
        parts.append(coded("", [say("failed", name=name, failure=reason)], np.where(rows, 0, -1)))
    return (_joined(parts, SEPARATOR) if len(parts) > 1 else parts[0]).alias("because")

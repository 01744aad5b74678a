"""Scoring columns of cases.

The reference engine settles one row of each group that must have the same outcome. Where arithmetic would put every row
in a group of its own, as for a learned number or a scorecard's risk, that arithmetic is done here.
"""

from collections.abc import Mapping

import numpy as np

from induce.engine.batch.arithmetic import clipped, evaluate, shown
from induce.engine.batch.facts import FactTable
from induce.engine.batch.running import BatchRun, run_columns
from induce.engine.batch.scores import Scores, scores_from
from induce.engine.batch.settling import settle, signature
from induce.engine.batch.stages import ChosenRows, CollectedRows, Estimates, SummedRows
from induce.engine.prepared import Engine
from induce.engine.program import Formula
from induce.engine.reference.first_match import FirstMatch
from induce.engine.reference.limits import is_impossible_risk
from induce.engine.reference.outcomes import (
    DEVIATIONS_FOR_80_PERCENT,
    outcome_of_verdict,
    rests_on_verdict,
)
from induce.engine.reference.risks import PROBABILITY, THREE_POINTS
from induce.tables.table import Array, Column


def _by_reference(run: BatchRun, rows: Array) -> Scores:
    return scores_from(run, *settle(run, rows, signature(run)))


def _is_scorecard(run: BatchRun) -> bool:
    """Whether the goal has two classes and a risk formula, and no uncertain sub-goal but at most one sum."""
    stage, goal = run.top.stage, run.reasoner.goal
    if not (stage.risk and stage.risk.formula) or len(stage.classes) != 2 or goal.circular:
        return False
    below = [run.results[name] for name in goal.uncertain]
    return len(below) <= 1 and all(isinstance(it, SummedRows) and it.attribute.kind == "number" for it in below)


def _mean_risks(formula: Formula, facts: FactTable, total: str, deviations: Array, at_means: Array) -> Array:
    """The mean of the risk over what a guessed total may really be."""
    numbers = {name: facts.numbers(name) for name in formula.names}
    means = np.zeros(facts.count)
    for steps, weight in THREE_POINTS:
        moved = {**numbers, total: numbers[total] + steps * deviations}
        risks = evaluate(formula.tree, moved.__getitem__)
        means += weight * np.where(np.isnan(risks), at_means, risks)
    return np.where(np.isnan(at_means), np.nan, clipped(means, PROBABILITY))


def _card_scores(run: BatchRun, top: ChosenRows) -> Scores:
    risk, facts, count = top.stage.risk, run.facts, run.facts.count
    method = run.reasoner.methods[top.stage.name]
    assert risk is not None and risk.formula is not None and isinstance(method, FirstMatch)
    distinctions, deviations = [top.which], {}
    for name in run.reasoner.goal.uncertain:
        summed = run.results[name]
        assert isinstance(summed, SummedRows)
        distinctions.append(summed.unmeasured)
        guesses = summed.estimates.numbers
        is_guessed = np.isnan(summed.fact.numbers) & ~np.isnan(guesses)
        if summed.stage.passes_guesses and is_guessed.any():
            guessed = facts.codings[name].calculated(guesses, guesses)
            facts = facts.changed({name: summed.fact.where(is_guessed, guessed)})
            deviations[name] = np.sqrt(np.where(is_guessed, summed.estimates.variances, 0))
    if facts is not run.facts:
        distinctions.append(ChosenRows(method, facts).which)
    stated = np.broadcast_to(evaluate(risk.formula.tree, facts.numbers), count)
    distinctions += [np.isnan(stated), is_impossible_risk(stated)]
    risks = clipped(stated, PROBABILITY)
    for name in deviations.keys() & risk.formula.names:
        risks = np.where(deviations[name] > 0, _mean_risks(risk.formula, facts, name, deviations[name], risks), risks)

    # All but the risk itself is the same throughout a group.
    scores = scores_from(run, *settle(run, np.arange(count), distinctions))
    assert scores.risk is not None and scores.values is not None
    scores.risk = np.where(np.isnan(scores.risk), np.nan, risks)
    chances = np.where(scores.concluded, scores.risk, np.nan)
    event = scores.classes.index(risk.value)
    scores.confidence = np.where(scores.values == event, chances, 1 - chances)
    scores.distributions = np.column_stack([chances, 1 - chances] if event == 0 else [1 - chances, chances])
    scores.which_distribution = np.arange(count)
    return scores


def _widened(reaches: Array, variances: Array) -> Array:
    with np.errstate(all="ignore"):
        squares = reaches * np.abs(reaches) + DEVIATIONS_FOR_80_PERCENT**2 * variances
        return np.where(np.isfinite(squares), np.copysign(np.sqrt(np.abs(squares)), squares), np.nan)


def _intervals(run: BatchRun, top: ChosenRows | SummedRows, estimates: Estimates) -> tuple[Array, Array]:
    """The 80% intervals, widened by the variance of a guess."""
    numbers, variances = estimates

    def numbers_of(name: str) -> Array:
        return numbers if name == top.stage.name else run.facts.numbers(name)

    if top.stage.interval:
        least, most = (evaluate(formula.tree, numbers_of) for formula in top.stage.interval)
        below, above = numbers - least, most - numbers
    else:
        assert isinstance(top, ChosenRows)
        below = top.by_row(lambda verdict: verdict.reach[0] if verdict.reach else np.nan)
        above = top.by_row(lambda verdict: verdict.reach[1] if verdict.reach else np.nan)
    low, high = numbers - _widened(below, variances), numbers + _widened(above, variances)
    return shown(clipped(low, top.attribute.clip)), shown(clipped(high, top.attribute.clip))


def _rows_with_scenarios(run: BatchRun) -> Array:
    """Where some sub-goal may really be other than the rules say. A sum that is known cannot."""
    found = np.zeros(run.facts.count, bool)
    for name in run.reasoner.goal.uncertain:
        result = run.results[name]
        if isinstance(result, SummedRows):
            found |= np.isnan(result.fact.numbers) | result.unmeasured
        elif result.stage.has_evidence:
            found[:] = True
    return found


def _number_scores(run: BatchRun, top: ChosenRows | SummedRows) -> Scores:
    is_known, is_hard = ~np.isnan(top.fact.numbers), _rows_with_scenarios(run)
    if isinstance(top, SummedRows):
        estimates, confidence = top.estimates, np.asarray(np.nan if top.stage.has_evidence else 1.0)
    else:
        estimates = Estimates(top.fact.numbers, np.zeros(len(is_known)))
        confidence = top.by_row(lambda verdict: verdict.accuracy)
        is_hard |= ~is_known & top.by_row(lambda verdict: len(verdict.weights) > 1, bool)
    scores = Scores(
        run,
        rules=np.where(is_known, top.rules, -1),
        guessed=~is_known & ~np.isnan(estimates.numbers),
        confidence=np.where(is_known, confidence, np.nan),
        is_lower_bound=np.zeros(len(is_known), bool),
        impossible_risk=np.zeros(len(is_known), bool),
        numbers=shown(estimates.numbers),
    )
    if top.stage.interval or any(rule.reach for rule in top.stage.rules):
        scores.low, scores.high = _intervals(run, top, estimates)
    if is_hard.any():
        rows = np.flatnonzero(is_hard)
        settled = _by_reference(run, rows)
        for field in "rules", "guessed", "confidence", "is_lower_bound", "numbers", "low", "high":
            if getattr(scores, field) is not None:
                getattr(scores, field)[rows] = getattr(settled, field)
    return scores


def _scores_of(run: BatchRun) -> Scores:
    top = run.top
    if not isinstance(top, CollectedRows) and top.attribute.calculated:
        return _number_scores(run, top)
    if isinstance(top, ChosenRows) and rests_on_verdict(run.reasoner):
        return scores_from(run, list(map(outcome_of_verdict, top.verdicts)), top.which)
    if isinstance(top, ChosenRows) and _is_scorecard(run):
        return _card_scores(run, top)
    return _by_reference(run, np.arange(run.facts.count))


def score_columns(engine: Engine, columns: Mapping[str, Column], count: int) -> Scores:
    """`risk` is the goal's, or else that of a sub-goal that has one."""
    run = run_columns(engine, columns, count)
    scores = _scores_of(run)
    if engine.reasoner.for_risk is not None:
        below = _scores_of(run._replace(reasoner=engine.reasoner.for_risk))
        scores.risk = below.risk
        scores.is_lower_bound |= below.is_lower_bound
    return scores

"""Saved rules on new rows: how well they do, and how each rule fares beside its evidence."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from induce.assess.drift import Drift, drift_in
from induce.assess.evidence import learned_part
from induce.assess.measures import Measures, Predictions
from induce.assess.pooling import Pool
from induce.assess.recorded import is_learned_from
from induce.assess.tallies import Outcomes, Tallies, summed, tally
from induce.assess.validation import baseline, predictions_of
from induce.assess.watching import learned_tallies, weights_in
from induce.engine.batch.cases import score_sheet
from induce.engine.prepared import Engine
from induce.errors import InduceError
from induce.kb.model import KnowledgeBase, Rule
from induce.notices import Found, Notice, RowsSkipped, merged
from induce.tables.matching import unseen_values
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.tables.table import Array, Column, Table
from induce.values import Kind
from induce.verify.encoding import first_wins
from induce.verify.trials import Trial
from induce.words import Matcher, count, quoted

NOTHING = "(nothing)"
"""The answer of a collected goal for which no rule holds."""


class NotMeasured(Notice):
    """A figure that is lacking, or that leaves some rows out."""


class RuleFigures(NamedTuple):
    """Then is when the evidence was counted. Accuracy, for a number with an interval, is the share inside that."""

    rule: Rule
    rows_then: float | None = None
    share_then: float | None = None
    accuracy_then: float | None = None
    rows_now: float | None = None
    share_now: float | None = None
    accuracy_now: float | None = None


@dataclass(frozen=True)
class Assessment:
    goal: str
    measures: Measures | None
    baseline: Measures | None
    """Of always giving these rows' commonest class, or their mean. Both are None without right answers."""
    rules: list[RuleFigures]
    drift: list[Drift]
    watched: bool
    """Whether there was evidence to seek drift by."""
    learned_from: bool | None
    """Whether these are the very rows that the evidence counts. None if there is none to tell by."""
    notices: list[str]
    columns: dict[str, Column] = field(repr=False)
    """The inputs, as the rules read them. Of a table that came in batches, those of the last."""
    rows: int = 0

    def __getattr__(self, name: str) -> Any:
        """`accuracy`, `auc`, `rmse` and the rest of the measures."""
        return getattr(self.__dict__.get("measures"), name)

    def to_json(self) -> dict[str, Any]:
        facts: dict[str, Any] = {"goal": self.goal}
        if self.measures and self.baseline:
            sized = ("rules", "conditions", "questions")
            facts |= self.baseline.as_baseline() | {
                key: it for key, it in self.measures.to_json().items() if key not in sized
            }
        return facts | {
            "learned_from": self.learned_from,
            "rules": [it._asdict() | {"rule": it.rule.number, "attribute": it.rule.attribute} for it in self.rules],
            "drift": [it._asdict() for it in self.drift],
        }

    def plot(self, path: Any) -> None:
        """Draw calibration and lift, as .png, .svg or .pdf."""
        from induce.assess.pictures import draw

        draw({self.goal: self.measures} if self.measures else {}, path)


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def rule_figures(engine: Engine, tallies: Tallies | None = None) -> list[RuleFigures]:
    """For every rule that the goal rests on, in the order of the file."""
    kb, learned, found = engine.kb, learned_part(engine), {}
    for name in engine.stages:
        rules, is_summed = kb.rules_for[name], kb.is_summed(name)
        decided = sum(it.evidence.decided for it in rules if it.evidence and not it.unmeasured)
        origin = learned.origins.get(name) if learned else None
        every = (origin and (origin.weight or origin.rows)) or max(it.votes.decided for it in rules)
        for at, rule in enumerate(rules):
            then: tuple[float | None, ...] = (None,) * 3
            if rule.evidence and not rule.unmeasured:
                right, rows, _ = rule.evidence
                share = _ratio(rows, decided) if first_wins(kb, name) else None
                then = (right, _ratio(right, every), None) if is_summed else (rows, share, _ratio(right, rows))
            now: tuple[float | None, ...] = ()
            if tallies:
                counts = tallies.rules[name]
                outcomes, is_judged = Outcomes(*counts.outcomes[at]), name == engine.goal and first_wins(kb, name)
                among = counts.known[at] if decided and first_wins(kb, name) else tallies.weight
                accuracy = _ratio(outcomes.right, outcomes.judged) if is_judged else None
                now = float(counts.taken[at]), _ratio(counts.taken[at], among), accuracy
            found[id(rule)] = RuleFigures(rule, *then, *now)
    return [found[id(rule)] for rule in kb.rules if id(rule) in found]


def _answers(trial: Trial, known: tuple[str, ...]) -> tuple[Column, Predictions]:
    """The right answers and the rules' own, with the same codes. The classes begin with those already `known`."""
    scores, actual, kb = trial.scores, trial.actual, trial.engine.kb
    if scores.numbers is not None:
        return actual, predictions_of(scores, ())._replace(right=None if trial.is_estimate else trial.right)
    collected = trial.engine.goal in kb.collected
    wanted = [*actual.values, NOTHING]
    classes = tuple(dict.fromkeys([*known, *(wanted if collected else ()), *scores.texts, *actual.values]))
    codes = {name: code for code, name in enumerate(classes)}
    actual = actual._replace(data=np.array([codes.get(it, -1) for it in wanted])[actual.data], values=classes)
    if not collected:
        return actual, predictions_of(scores, classes)
    # The same values in another order are the same answer.
    given = np.where(scores.concluded, scores.codes(classes), codes[NOTHING])
    return actual, Predictions(np.where(trial.right, actual.data, given))


def _measured(pool: Pool, engine: Engine, source: str) -> tuple[Measures, Measures]:
    (rows, predictions), risk = pool.result(), engine.kb.risks.get(engine.goal)
    actual = Column(engine.goal, Kind.SYMBOL if rows.classes else Kind.NUMBER, rows.actual, rows.classes)
    table, event = Table(source, [], actual, rows.cases, weights=rows.weights), None
    if risk and predictions.probabilities is not None:
        event = rows.classes.index(risk.value)
    elif len(rows.classes) == 2:
        event = int(np.bincount(rows.actual, rows.weights, 2).argmin())
    plain = Measures(rows._replace(error_spread=rows.spread), baseline(table, table).predictions, event)
    return Measures(rows, predictions, event), plain


def _gaps(trial: Trial, predictions: Predictions, kept: Array) -> Iterator[Notice]:
    sheet, scores = trial.sheet, trial.scores
    if found := Found.on(sheet.lines[~trial.judged]):
        effect = "without a right answer count only toward shares"
        yield RowsSkipped.about(found, lambda it: f"{count(it.count, 'row')} {effect} ({it.where})")
    if trial.engine.goal not in trial.engine.kb.collected and scores.classes:
        yield from filter(None, [unseen_values(trial.actual, scores.classes, sheet)])
    chances = predictions.probabilities
    if chances is not None and (found := Found.on(kept[np.isnan(chances).any(1)])):
        cause = "as a rule that was added or changed by hand has no confidence until it is recounted"
        yield NotMeasured.about(
            found, lambda it: f"AUC, log loss and calibration leave out {count(it.count, 'row')}, {cause}"
        )
    if scores.numbers is not None and (found := Found.on(kept[np.isnan(predictions.predicted)])):
        cause = "for which the rules give no number"
        yield NotMeasured.about(found, lambda it: f"the errors leave out {count(it.count, 'row')} {cause}")


def _pooled(trial: Trial, weights: Array, pool: Pool) -> list[Notice]:
    """Add the rows that have a right answer to the pool, and say what that leaves out."""
    actual, predictions = _answers(trial, pool.classes)
    kept = np.flatnonzero(trial.judged & (weights > 0))
    own = Predictions._make(None if it is None else it[kept] for it in predictions)
    pool.add(actual.data[kept], actual.values, own, weights[kept])
    return list(_gaps(trial, own, kept))


def engine_for(kb: KnowledgeBase, goal: str | None, reading: ReadOptions) -> Engine:
    """Among several goals, naming the column of right answers chooses one."""
    named = Matcher(kb.goals).find(reading.class_name) if reading.class_name else None
    return Engine(kb, goal or named)


def assess(engine: Engine, sheets: Iterable[Sheet], reading: ReadOptions, judged: bool = True) -> Assessment:
    """`sheets` are the batches of one table. Unless `judged`, only shares and drift are measured."""
    learned, pool, notices, rows, has_answers = learned_part(engine), Pool(), list[str](), 0, False
    totals: dict[str, Tallies] = {}
    for sheet in sheets:
        rows += len(sheet)
        if not len(sheet):
            notices = merged(notices, sheet.notices)
            continue
        given = weights_in(sheet, reading, learned)
        weights = np.ones(len(sheet)) if given is None else given
        trial = Trial(engine, sheet, reading) if judged else None
        cases = trial.cases if trial else score_sheet(engine, sheet, reading)
        actual, right = (trial.actual, trial.right) if trial else (None, None)
        has_answers |= bool(actual and not actual.blanks().all())
        notices = merged(notices, cases.notices, _pooled(trial, weights, pool) if trial else ())
        new = {"now": tally(cases.scores, cases.columns, weights, actual, right)}
        if learned and learned.engine is not engine:
            new["as learned"] = learned_tallies(learned, cases, weights, actual)
        totals = summed(totals, new)
    if not rows:
        raise InduceError("there are no rows below the header", sheet.source)
    if judged and not has_answers:
        raise InduceError(f"no row gives the right answer for {quoted(engine.goal)}", sheet.source)
    if judged and not pool.rows:
        raise InduceError("every row with a right answer has a weight of 0", sheet.source)
    measures, plain = _measured(pool, engine, sheet.source) if judged else (None, None)
    if learned and learned.is_weighted and given is None:
        column = f" in {quoted(learned.weight_column)}" if learned.weight_column else ""
        notices.append(
            NotMeasured(f"drift was not sought: the rules were learned with weights{column}, and these rows have none")
        )
        learned = None
    drift, learned_from = list[Drift](), None
    if learned:
        as_learned = totals.get("as learned", totals["now"])
        drift, learned_from = drift_in(learned, as_learned), is_learned_from(learned, as_learned)
    figures, watched = rule_figures(engine, totals["now"]), bool(learned)
    return Assessment(engine.goal, measures, plain, figures, drift, watched, learned_from, notices, cases.columns, rows)

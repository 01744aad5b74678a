"""Saved rules on new rows: how well they do, and how each rule fares beside its evidence."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from induce.assess.drift import Drift, drift_in
from induce.assess.evidence import learned_part
from induce.assess.measures import Measures, Predictions, Rows
from induce.assess.recorded import is_learned_from
from induce.assess.tallies import Outcomes, Tallies, tally
from induce.assess.validation import baseline, predictions_of
from induce.assess.watching import learned_tallies, weights_in
from induce.errors import InduceError
from induce.infer.cases import score_sheet
from induce.infer.engine import Engine
from induce.kb.model import KnowledgeBase, Rule
from induce.learn.weights import weights_are_counts
from induce.notices import Notice, RowsSkipped
from induce.tables.matching import unseen_values
from induce.tables.sheet import Sheet
from induce.tables.table import Array, Column, ReadOptions, Table
from induce.verify.encoding import first_wins
from induce.verify.trials import Trial
from induce.words import Matcher, count, on_lines, quoted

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
    """The inputs, as the rules read them."""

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


def _answers(trial: Trial) -> tuple[Column, Predictions]:
    """The right answers and the rules' own, with the same codes."""
    scores, actual, kb = trial.scores, trial.actual, trial.engine.kb
    if scores.numbers is not None:
        return actual, predictions_of(scores, ())._replace(right=None if trial.is_estimate else trial.right)
    collected = trial.engine.goal in kb.collected
    wanted = [*actual.values, NOTHING]
    classes = tuple(dict.fromkeys([*(wanted if collected else ()), *scores.texts, *actual.values]))
    codes = {name: code for code, name in enumerate(classes)}
    actual = actual._replace(data=np.array([codes.get(it, -1) for it in wanted])[actual.data], values=classes)
    if not collected:
        return actual, predictions_of(scores, classes)
    # The same values in another order are the same answer.
    given = np.where(scores.concluded, scores.codes(classes), codes[NOTHING])
    return actual, Predictions(np.where(trial.right, actual.data, given))


def _measured(trial: Trial, weights: Array) -> tuple[Measures, Measures]:
    actual, predictions = _answers(trial)
    kept, risk = np.flatnonzero(trial.judged & (weights > 0)), trial.engine.kb.risks.get(trial.engine.goal)
    if not len(kept):
        raise InduceError("every row with a right answer has a weight of 0", trial.sheet.source)
    table = Table(trial.sheet.source, [], actual, trial.sheet.lines, weights=weights).take(kept)
    rows = Rows(actual.data[kept], actual.values, weights[kept], np.zeros(len(kept), int), np.arange(len(kept)))
    rows = rows._replace(counted=weights_are_counts(table))
    event = None
    if risk and predictions.probabilities is not None:
        event = actual.values.index(risk.value)
    elif len(actual.values) == 2:
        event = int(np.bincount(rows.actual, rows.weights, 2).argmin())
    own = Predictions._make(None if it is None else it[kept] for it in predictions)
    return Measures(rows, own, event), Measures(rows, baseline(table, table).predictions, event)


def _gaps(trial: Trial, measures: Measures) -> list[Notice]:
    sheet, scores, found = trial.sheet, trial.scores, list[Notice]()
    if lines := sheet.lines[~trial.judged].tolist():
        found.append(
            RowsSkipped(
                f"{count(len(lines), 'row')} without a right answer count only toward shares ({on_lines(lines)})"
            )
        )
    if trial.engine.goal not in trial.engine.kb.collected and scores.classes:
        found += filter(None, [unseen_values(trial.actual, scores.classes, sheet)])
    chances = measures.predictions.probabilities
    if chances is not None and (rows := int(np.isnan(chances).any(1).sum())):
        cause = "as a rule that was added or changed by hand has no confidence until it is recounted"
        found.append(NotMeasured(f"AUC, log loss and calibration leave out {count(rows, 'row')}, {cause}"))
    if scores.numbers is not None and (rows := int(np.isnan(measures.predictions.predicted).sum())):
        found.append(NotMeasured(f"the errors leave out {count(rows, 'row')} for which the rules give no number"))
    return found


def engine_for(kb: KnowledgeBase, goal: str | None, reading: ReadOptions) -> Engine:
    """Among several goals, naming the column of right answers chooses one."""
    named = Matcher(kb.goals).find(reading.class_name) if reading.class_name else None
    return Engine(kb, goal or named)


def assess(engine: Engine, sheet: Sheet, reading: ReadOptions, judged: bool = True) -> Assessment:
    """Unless `judged`, the sheet needs no right answers, and only shares and drift are measured."""
    if not len(sheet):
        raise InduceError("there are no rows below the header", sheet.source)
    learned = learned_part(engine)
    given = weights_in(sheet, reading, learned)
    weights = np.ones(len(sheet)) if given is None else given
    trial = Trial(engine, sheet, reading) if judged else None
    cases = trial.cases if trial else score_sheet(engine, sheet, reading)
    actual, right = (trial.actual, trial.right) if trial else (None, None)
    measures, plain = _measured(trial, weights) if trial else (None, None)
    notices = [*cases.notices, *(_gaps(trial, measures) if trial and measures else ())]
    tallies = tally(cases.scores, cases.columns, weights, actual, right)
    if learned and learned.is_weighted and given is None:
        column = f" in {quoted(learned.weight_column)}" if learned.weight_column else ""
        notices.append(
            NotMeasured(f"drift was not sought: the rules were learned with weights{column}, and these rows have none")
        )
        learned = None
    drift, learned_from = list[Drift](), None
    if learned:
        as_learned = tallies if learned.engine is engine else learned_tallies(learned, cases, weights, actual)
        drift, learned_from = drift_in(learned, as_learned), is_learned_from(learned, as_learned)
    figures = rule_figures(engine, tallies)
    return Assessment(engine.goal, measures, plain, figures, drift, bool(learned), learned_from, notices, cases.columns)

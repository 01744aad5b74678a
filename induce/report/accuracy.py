"""The part of the report that says how good the rules are, and on which cases that was measured."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from induce.assess.measures import Measures
from induce.assess.rounding import figure, rows_text, share_text
from induce.assess.text import NAMES, Grid, has_risks, lift_sentence, measured, risk_grid, value_text
from induce.engine.compiling.classes import classes_of
from induce.report.charts import Axis, line_chart, percent_axis, side_by_side
from induce.report.gathering import Gathered
from induce.report.markup import Content, Markup, paragraphs, table, tag
from induce.words import count

_MOST_CLASSES_LISTED = 60
_WARNING = "New cases will not do as well."
_SHARES = np.linspace(0, 1, 101)
_MEANINGS = {
    "accuracy": "How often the conclusion was right.",
    "auc": "How often, of two cases with different outcomes, the rules rank them rightly. Guessing gives 0.5.",
    "log_loss": "The penalty for being sure and wrong. Lower is better.",
    "rmse": "The typical error, with large ones counting for more.",
    "mae": "The average size of the error.",
    "r2": "The share of the variation that is explained. 1 is perfect.",
    "coverage": "How often the truth lay within the stated range. It should be near 80%.",
}


class Standing(NamedTuple):
    """The best figures that there are for a goal."""

    measures: Measures
    baseline: Measures
    where: str
    """On which cases, to follow a figure."""
    caveat: str
    flattering: bool = False
    """Whether they are the rows that were learned from."""
    warning: str = ""
    """What must be said wherever a figure is quoted."""


def standing(found: Gathered, source: str) -> Standing | None:
    assessment = found.assessment
    if found.validation:
        by_hand = " Rules that were added or changed by hand are not in that figure."
        return Standing(
            next(iter(found.validation.methods.values())),
            found.validation.baseline,
            "on unseen cases",
            f"{source} holds the rows that the rules were learned from. So that no case is judged by rules that have "
            f"seen it, rules were learned again in the same way from all but one part of it, and tried on that part, "
            f"for each part in turn ({found.validation.how})."
            + by_hand
            * any(it.rule.unmeasured for it in found.rules),
        )
    flattery = "These figures come from the rows that were learned from, so new cases will not do as well."
    if assessment and assessment.measures and assessment.baseline:
        figures, cases = (assessment.measures, assessment.baseline), count(len(assessment.measures.rows.actual), "case")
        if assessment.learned_from:
            return Standing(*figures, "on the rows that were learned from", flattery, True, _WARNING)
        if assessment.learned_from is None:
            caveat = "Nothing shows whether the rules were made from these cases. If so, new ones will not do as well."
            return Standing(*figures, f"on the {cases} of {source}", caveat, warning=caveat)
        caveat = f"{source} is not the table that was learned from. Its cases are unseen, unless some were in that too."
        return Standing(*figures, f"on the {cases} of {source}", caveat)
    if found.recorded:
        caveat = (
            f"{flattery} Accuracy on unseen cases was not measured, as no table of cases with their outcomes was given."
        )
        return Standing(*found.recorded, "on the rows that were learned from", caveat, True, _WARNING)
    return None


def headline(best: Standing | None) -> str:
    if best is None:
        return "Accuracy on unseen cases was not measured, as no table of cases with their outcomes was given."
    measures, baseline = best.measures, best.baseline
    if "accuracy" in measures.figures:
        words = f"The rules were right {share_text(measures.accuracy)} of the time {best.where}"
        if "accuracy" in baseline.figures:
            words += f"; always giving the commonest answer was right {share_text(baseline.accuracy)} of the time"
        return f"{words}. {lift_sentence(measures)}" if has_risks(measures) else f"{words}."
    if measures.mae is None or baseline.mae is None:
        return f"The rules gave no number {best.where}."
    return (
        f"The rules were off by {figure(measures.mae)} on average {best.where}; "
        f"always giving the mean was off by {figure(baseline.mae)}."
    )


def _measure_table(best: Standing, own_rows: Measures | None) -> Markup:
    """`own_rows` are the measures on the rows that were learned from, where the best are not."""
    columns = {f"The rules, {best.where}": best.measures, "Baseline": best.baseline}
    columns |= {"On the rows that were learned from": own_rows} if own_rows else {}
    rows: list[list[object]] = [["Measure", *columns, "What it is"]]
    for name in measured({"": best.measures}):
        cells: list[Content] = [value_text(name, it.value(name)) for it in columns.values()]
        margin = None if best.flattering else tag("small", f" ±{value_text(name, best.measures.margins[name])}")
        rows.append(
            [
                NAMES[name][0].upper() + NAMES[name][1:],
                tag("span", tag("b", cells[0]), margin),
                *cells[1:],
                _MEANINGS[name],
            ]
        )
    return table(Grid(rows, (0, len(columns) + 1)))


def _class_table(measures: Measures, known: tuple[str, ...]) -> Markup:
    """Only the classes that the rules know: any other is a cell of some case."""
    sizes = measures.confusion.sum(1)
    labels = [at for at, name in enumerate(measures.rows.classes) if name in known and sizes[at]]
    rows = [["Outcome", "Cases", "Found by the rules", "Right when concluded"]]
    for at in sorted(labels, key=lambda at: -sizes[at])[:_MOST_CLASSES_LISTED]:
        shares = map(share_text, (measures.recall(at), measures.precision(at)))
        rows.append([measures.rows.classes[at], rows_text(sizes[at]), *shares])
    if rest := np.delete(sizes, sorted(labels, key=lambda at: -sizes[at])[:_MOST_CLASSES_LISTED]).sum():
        rows.append(["(any other)", rows_text(rest), "-", "-"])
    return table(Grid(rows))


def _risk_parts(measures: Measures, where: str) -> Iterator[Markup]:
    found = measures.found(_SHARES)
    assert measures.event is not None and found is not None
    event, points = measures.rows.classes[measures.event], [band[1:] for band in measures.calibration]
    top = min(1, 1.05 * max(map(max, points)))
    axes = percent_axis(f"stated risk of {event}", top), percent_axis(f"share that was {event}", top)
    calibration = line_chart("Calibration", *axes, points, [(0, 0), (top, top)], dots=True)
    axes = percent_axis("share of cases, highest risk first"), percent_axis(f"share of all {event} found")
    lift = line_chart("Lift", *axes, list(zip(_SHARES, found, strict=True)), [(0, 0), (1, 1)])
    yield tag("h3", f"Calibration and lift, {where}")
    yield paragraphs(
        "A stated risk can be taken at its word where the dots lie on the dashed line. Lift shows how soon the outcome "
        f"is found by starting with the highest risks; the dashed line is a random order. {lift_sentence(measures)}"
    )
    yield side_by_side([calibration, lift])
    yield table(risk_grid(measures))


def _number_parts(measures: Measures, goal: str) -> Iterator[Markup]:
    points = [band[1:] for band in measures.calibration]
    low, high = min(map(min, points)), max(map(max, points))
    axes = Axis(f"{goal} by the rules", low, high), Axis(f"true {goal}", low, high)
    yield paragraphs("Each dot is the mean of a group of cases. On the dashed line the rules are right on average.")
    yield side_by_side([line_chart("Calibration", *axes, points, [(low, low), (high, high)], dots=True)])


def accuracy_parts(found: Gathered, best: Standing | None) -> Iterator[Markup]:
    if best is None:
        yield paragraphs(headline(best))
        return
    kb, goal, measures, assessment = found.engine.kb, found.engine.goal, best.measures, found.assessment
    own_rows = assessment.measures if assessment and assessment.learned_from else found.recorded and found.recorded[0]
    yield tag("p", best.caveat, kind="caution" * best.flattering)
    yield _measure_table(best, None if best.flattering else own_rows)
    plain = "the commonest answer" if measures.rows.classes else "the mean"
    chance = " The figure after ± is how far chance alone may have moved a result, 19 times in 20."
    yield tag("p", f"The baseline always gives {plain}." + chance * (not best.flattering), kind="note")
    if measures.rows.classes and goal not in kb.collected:
        yield _class_table(measures, classes_of(kb, goal))
    if goal in kb.risks and has_risks(measures):
        yield from _risk_parts(measures, best.where)
    elif not measures.rows.classes and "accuracy" not in measures.figures and len(measures.calibration) > 1:
        yield from _number_parts(measures, goal)

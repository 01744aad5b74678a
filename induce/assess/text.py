"""Measures as sentences and tables, which the terminal and the report each lay out in their own way."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from induce.assess.comparing import BASELINE, Evaluation
from induce.assess.measures import TOP_SHARE, Measures
from induce.assess.rounding import figure, rows_text, share_text
from induce.kb.writer import result_text
from induce.words import listing

if TYPE_CHECKING:
    from induce.assess.saved import Assessment

_WIDEST_MATRIX = 30
_LONGEST_RESULT = 48
_FLAT = 1.05
NAMES = {
    "accuracy": "accuracy",
    "auc": "AUC",
    "log_loss": "log loss",
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R²",
    "coverage": "coverage",
}
_SHARES = ("accuracy", "coverage")
_IN_UNITS = ("rmse", "mae")


class Grid(NamedTuple):
    rows: Sequence[Sequence[object]]
    """The first is the heading."""
    left: tuple[int, ...] = (0,)
    """The columns that hold words."""
    title: str = ""


Block = Grid | str


def value_text(name: str, value: float | None) -> str:
    if value is None or name in _SHARES:
        return share_text(value)
    return figure(value) if name in _IN_UNITS else f"{round(value, 3) + 0:.3f}"


def baseline_name(baseline: Measures) -> str:
    return f"{BASELINE if baseline.rows.classes else 'mean'} (baseline)"


def measured(results: Mapping[str, Measures]) -> list[str]:
    return [name for name in NAMES if any(name in it.figures for it in results.values())]


def _summary(results: Mapping[str, Measures], heading: str, sized: bool) -> Grid:
    """The leading measure, the sizes, and then the other measures."""
    names = measured(results)
    sizes = {"rules": ".1f", "conditions": ".1f", "questions": ".2f"} if sized else {}
    rows = [[heading, *map(NAMES.get, names[:1]), *sizes, *map(NAMES.get, names[1:])]]
    for label, it in results.items():
        values = [value_text(name, it.value(name)) for name in names]
        counts = ["-" if getattr(it, size) is None else format(getattr(it, size), form) for size, form in sizes.items()]
        rows.append([label, *values[:1], *counts, *values[1:]])
    return Grid(rows)


def _margins(measures: Measures, whose: str) -> str:
    margins = listing(f"{NAMES[name]} ±{value_text(name, it)}" for name, it in measures.margins.items())
    return f"By chance alone, {whose} figures may be off by: {margins}."


def _differences(evaluation: Evaluation) -> Grid:
    rows = [["difference", "in", "is", "chance gives", ""]]
    for first, second, name, gap, margin, noise in evaluation.differences:
        if second == BASELINE and len(evaluation.methods) > 1 and not noise:
            continue
        better = first if (gap > 0) == (name in ("accuracy", "auc")) else second
        pair, better = (it.replace(BASELINE, "baseline") for it in (f"{first} - {second}", better))
        sizes = ["+" * (gap > 0) + value_text(name, gap), "±" + value_text(name, margin)]
        rows.append([pair, NAMES[name], *sizes, "noise" if noise else f"{better} is better"])
    return Grid(rows, (0, 1, 4))


def class_grid(result: Measures, title: str = "") -> Grid:
    classes, confusion = result.rows.classes, result.confusion
    shown = list(range(len(classes))) if len(classes) <= _WIDEST_MATRIX else []
    undecided = [len(classes)] if confusion[:, -1].any() else []
    rows = [["", "actual class", "precision", "recall", *(f"({at + 1})" for at in shown), *["none"] * len(undecided)]]
    for label, value in enumerate(classes):
        counts = (rows_text(it).replace(",", "") for it in confusion[label, shown + undecided].tolist())
        rows.append(
            [f"({label + 1})", value, share_text(result.precision(label)), share_text(result.recall(label)), *counts]
        )
    return Grid(rows, (0, 1), title)


def risk_grid(result: Measures, title: str = "") -> Grid:
    """Calibration and lift, from the highest risk down."""
    rows = [["rows", "predicted", "actual", "lift", "rows so far", "found so far"]]
    bands = result.calibration
    size, events = sum(it.rows for it in bands), sum(it.rows * it.actual for it in bands)
    taken = found = 0.0
    for band in bands:
        taken, found = taken + band.rows, found + band.rows * band.actual
        shares, so_far = map(share_text, band[1:]), map(share_text, (taken / size, found / events))
        rows.append([rows_text(band.rows), *shares, f"{band.actual * size / events:.1f}", *so_far])
    return Grid(rows, (), title)


def _is_flat(result: Measures) -> bool:
    """Whether the risks differ only as the folds' averages do."""
    return result.calibration[0].predicted < _FLAT * result.calibration[-1].predicted


def has_risks(result: Measures) -> bool:
    return result.lift is not None and len(result.calibration) > 1 and not _is_flat(result)


def lift_sentence(result: Measures) -> str:
    assert result.event is not None and result.lift is not None
    return (
        f"The {TOP_SHARE:.0%} of the rows with the highest risk hold {result.lift * TOP_SHARE:.0%} of those that are "
        f"{result.rows.classes[result.event]}: a lift of {result.lift:.1f}."
    )


def _details(result: Measures, whose: str) -> Iterator[Block]:
    if result.rows.classes:
        yield class_grid(result, f"{whose}: each class, and what its rows were taken for")
    if result.event is not None and has_risks(result):
        yield risk_grid(
            result, f"{whose}: calibration and lift for {result.rows.classes[result.event]}, highest risk first"
        )
        yield lift_sentence(result)


def evaluation_blocks(evaluation: Evaluation) -> Iterator[Block]:
    methods = {name: it for name, it in evaluation.methods.items() if name != BASELINE}
    yield _summary(methods | {baseline_name(evaluation.baseline): evaluation.baseline}, "method", sized=True)
    if methods:
        yield "\n".join(_margins(it, f"{name}'s".replace("s's", "s'")) for name, it in methods.items())
        yield _differences(evaluation)
    for name, it in evaluation.methods.items():
        yield from _details(it, name)


def _rule_grid(assessment: "Assessment") -> Grid:
    figures = ("share_then", "share_now", "accuracy_then", "accuracy_now")
    shown = [name for name in figures if any(getattr(it, name) is not None for it in assessment.rules)]
    moved = {it.rule for it in assessment.drift}
    rows = [["rule", "result", "rows", *(name.replace("accuracy", "right").replace("_", " ") for name in shown), ""]]
    for it in assessment.rules:
        result, shares = result_text(it.rule), (share_text(getattr(it, name)) for name in shown)
        result = result if len(result) <= _LONGEST_RESULT else result[: _LONGEST_RESULT - 3] + "..."
        remark = "by hand" if it.rule.unmeasured else "drift" * (it.rule.number in moved and not it.rule.file)
        rows.append([it.rule.label, result, rows_text(it.rows_now), *shares, remark])
    title = "Each rule; then is on the rows that it was learned from, which flatter it" * ("accuracy_then" in shown)
    return Grid(rows, (1, len(rows[0]) - 1), title)


def drift_verdict(assessment: "Assessment") -> str:
    if assessment.drift:
        return "These have moved by more than chance explains:"
    if not assessment.watched:
        return "Drift can't be measured: the rules have no evidence that these rows can be compared with."
    if assessment.learned_from:
        return "No drift, as these are the rows that the rules were learned from."
    return "No drift: nothing has moved by more than chance explains."


def assessment_blocks(assessment: "Assessment") -> Iterator[Block]:
    measures, baseline = assessment.measures, assessment.baseline
    assert measures and baseline
    yield _summary({"rules": measures, baseline_name(baseline): baseline}, "", sized=False)
    if assessment.learned_from:
        yield "These are the rows that the rules were learned from, so new rows will not do as well."
    elif measures.margins:
        yield _margins(measures, "the rules'")
    yield from _details(measures, "rules")
    yield _rule_grid(assessment)
    yield "\n".join([drift_verdict(assessment), *(f"drift: {it.message}" for it in assessment.drift)])

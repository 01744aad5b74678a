"""Pictures of what a number depends on, and of the risk that a total stands for."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from induce.assess.rounding import figure
from induce.infer.arithmetic import evaluate
from induce.infer.engine import Engine
from induce.infer.scoring import score_columns
from induce.kb.formula import names_in
from induce.kb.model import Attribute, KnowledgeBase
from induce.report.charts import Axis, bar_chart, line_chart, percent_axis
from induce.report.markup import Markup
from induce.tables.table import Array, Column, symbols
from induce.values import Kind, spell

_STEPS = 241
_MOST_CHARTS = 12
_MOST_BARS = 15
_MARGIN = 0.25
"""How far a chart reaches past the outermost thresholds, as a share of the distance between them."""


def _values_to_try(kb: KnowledgeBase, it: Attribute) -> Column | None:
    if it.kind is Kind.SYMBOL:
        return symbols(it.name, it.values) if it.values else None
    if (extent := kb.clips.get(it.name) or it.range) and np.isfinite(extent[:2]).all():
        return Column(it.name, it.kind, np.linspace(extent.low, extent.high, _STEPS))
    if not (bounds := [test.bound for test in it.tests if test.compares and not test.formula]):
        return None
    low, high = min(bounds), max(bounds)
    reach = _MARGIN * (high - low or (abs(low) if it.kind is Kind.NUMBER else 0) or 1)
    return Column(it.name, it.kind, np.linspace(max(low - reach, 0 if low > 0 else -np.inf), high + reach, _STEPS))


def _effects(engine: Engine) -> Iterator[tuple[Column, Array]]:
    """What the rules guess from one answer alone, less what they guess from none."""
    usual = score_columns(engine, {}, 1).numbers
    for name in engine.inputs if usual is not None and np.isfinite(usual).all() else ():
        if column := _values_to_try(engine.kb, engine.kb.attributes[name]):
            with np.errstate(all="ignore"):
                changes = np.asarray(score_columns(engine, {name: column}, len(column.data)).numbers) - usual
            if np.isfinite(changes).all() and np.ptp(changes):
                yield column, changes


def effect_charts(engine: Engine) -> list[Markup]:
    """The strongest first, and all on one scale."""
    effects = sorted(_effects(engine), key=lambda it: -np.ptp(it[1]))[:_MOST_CHARTS]
    every = np.concatenate([[0], *(changes for _, changes in effects)])
    scale, charts = Axis(f"change in {engine.goal}", float(every.min()), float(every.max())), []
    for column, changes in effects:
        if column.ordered:
            across = Axis(column.name, column.data[0], column.data[-1])
            if column.kind is not Kind.NUMBER:
                across = across._replace(spelled=partial(_moment, kind=column.kind), most_ticks=3)
            charts.append(line_chart(column.name, across, scale, list(zip(column.data, changes, strict=True))))
        else:
            strongest = np.sort(np.argsort(-np.abs(changes), kind="stable")[:_MOST_BARS])
            bars = [(column.values[at], float(changes[at])) for at in strongest]
            charts.append(bar_chart(column.name, scale._replace(most_ticks=4), bars))
    return charts


def _moment(value: float, kind: Kind) -> str:
    return spell(round(value / 60) * 60.0, kind).split()[0]


def risks_by_total(kb: KnowledgeBase, goal: str) -> tuple[str, list[tuple[float, float]]] | None:
    """Where a risk follows from one sum of points: its name, and the risk of each whole total that it can reach."""
    formula = kb.risks[goal].formula if goal in kb.risks else None
    if formula is None or len(names := names_in(formula)) != 1 or not kb.is_summed(names[0]):
        return None
    total = Engine(kb, names[0]).run({}, 1).top.fact  # type: ignore[union-attr]
    assert total.low is not None and total.high is not None
    if not 0 < total.high[0] - total.low[0] < _STEPS:
        return None
    totals = np.arange(np.ceil(total.low[0]), total.high[0] + 1 / 2)
    risks = np.clip(evaluate(formula, lambda _: totals), 0, 1)
    return (
        (names[0], list(zip(totals.tolist(), risks.tolist(), strict=True)))
        if np.isfinite(risks).all() and len(totals)
        else None
    )


def risk_chart(total: str, event: str, risks: list[tuple[float, float]]) -> Markup:
    across = Axis(total, risks[0][0], risks[-1][0], figure)
    return line_chart("From the total to the risk", across, percent_axis(f"risk of {event}"), risks)

"""Pictures of what a number depends on, and of the risk that a total stands for."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from induce.assess.rounding import figure
from induce.engine.batch.arithmetic import evaluate
from induce.engine.compiling.formulas import tree_of
from induce.engine.prepared import Engine
from induce.engine.reference.facts import UNKNOWN
from induce.kb.formula import names_in
from induce.kb.model import KnowledgeBase
from induce.learn.sums.effects import Effect, effects
from induce.report.charts import Axis, bar_chart, line_chart, percent_axis
from induce.report.markup import Markup
from induce.tables.table import Column, Table
from induce.values import Kind, spell

FEWEST_CASES = 50
"""With fewer, a picture's axis and its averages come too close to single cases, so made-up ones are used."""
_MOST_TOTALS = 200
_MOST_CHARTS = 12
_MOST_BARS = 15
_TAIL = 0.01


def _without_extremes(column: Column) -> Column:
    """An axis must not end at some one case's value."""
    if not column.ordered or column.blanks().all():
        return column
    return column._replace(data=np.clip(column.data, *np.nanquantile(column.data, [_TAIL, 1 - _TAIL])))


def _has_scale(kb: KnowledgeBase, name: str) -> bool:
    """Whether the rules alone say what values are likely. A formula does not."""
    return name in kb.clips or name in kb.ranges or any(not it.formula for it in kb.attributes[name].tests)


def _chart(effect: Effect, known: Sequence[str], scale: Axis) -> Markup:
    if effect.kind is Kind.SYMBOL:
        # A value that the rules do not name is only a cell of some case.
        bars = {
            str(it) if it in known else "(any other)": mean for it, mean in zip(effect.values, effect.mean, strict=True)
        }
        strongest = sorted(bars, key=lambda name: -abs(bars[name]))[:_MOST_BARS]
        return bar_chart(effect.name, scale._replace(most_ticks=4), [it for it in bars.items() if it[0] in strongest])
    places = list(map(float, effect.values))
    across = Axis(effect.name, places[0], places[-1])
    if effect.kind is not Kind.NUMBER:
        across = across._replace(spelled=partial(_moment, kind=effect.kind), has_round_numbers=False)
    mean, low, high = (list(zip(places, it, strict=True)) for it in (effect.mean, effect.low, effect.high))
    return line_chart(effect.name, across, scale, mean, band=[*low, *high[::-1]])


def effect_charts(engine: Engine, columns: Sequence[Column]) -> list[Markup]:
    """Over the cases in these columns, or without any over made-up ones. The strongest first, and all on one scale."""
    table = Table("", list(map(_without_extremes, columns)), None, np.arange(len(columns[0].data))) if columns else None
    with np.errstate(all="ignore"):
        found = [it for it in effects(engine.kb, table, engine.goal) if np.ptp(it.mean) > 0]
    found = [it for it in found if table or _has_scale(engine.kb, it.name)][:_MOST_CHARTS]
    every = [0, *(change for it in found for change in (*it.mean, *(it.low + it.high) * (it.kind is not Kind.SYMBOL)))]
    scale = Axis(f"change in {engine.goal}", min(every), max(every))
    return [_chart(it, engine.kb.attributes[it.name].values, scale) for it in found]


def _moment(value: float, kind: Kind) -> str:
    return spell(round(value / 60) * 60.0, kind).split()[0]


def risks_by_total(kb: KnowledgeBase, goal: str) -> tuple[str, list[tuple[float, float]]] | None:
    """Where a risk follows from one sum of points: its name, and the risk of each whole total that it can reach."""
    formula = kb.risks[goal].formula if goal in kb.risks else None
    if formula is None or len(names := names_in(formula)) != 1 or not kb.is_summed(names[0]):
        return None
    engine = Engine(kb, names[0])
    total = engine.reasoner.run(dict.fromkeys(engine.inputs, UNKNOWN)).top.fact
    if not 0 < total.high - total.low < _MOST_TOTALS:
        return None
    totals = np.arange(np.ceil(total.low), total.high + 1 / 2)
    risks = np.clip(evaluate(tree_of(formula), lambda _: totals), 0, 1)
    return (
        (names[0], list(zip(totals.tolist(), risks.tolist(), strict=True)))
        if np.isfinite(risks).all() and len(totals)
        else None
    )


def risk_chart(total: str, event: str, risks: list[tuple[float, float]]) -> Markup:
    across = Axis(total, risks[0][0], risks[-1][0], figure)
    return line_chart("From the total to the risk", across, percent_axis(f"risk of {event}"), risks)

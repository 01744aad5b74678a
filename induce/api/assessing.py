"""Measuring methods and saved rules from Python."""

import os
from collections.abc import Sequence
from typing import Any

from induce.api.arguments import PLAIN_READING, table_in, warn, with_target
from induce.api.frames import sheet_of, text_of
from induce.assess.comparing import Evaluation, compare
from induce.assess.saved import Assessment, assess, engine_for
from induce.engine.batch.cases import wanted_columns
from induce.kb.model import KnowledgeBase
from induce.learn.settings import Settings
from induce.neural.trial import OTHER_METHODS
from induce.report import page
from induce.tables.matching import table_like
from induce.tables.options import ReadOptions, listed
from induce.tables.reading import read_sheet
from induce.tables.sheet import Sheet
from induce.tables.stores import Ask, open_store


def labelled_sheet(data: Any, reading: ReadOptions, wanted: Sequence[str]) -> Sheet:
    """Unlike rows to score, these leave out a file's totals and notes."""
    is_path = isinstance(data, str | os.PathLike)
    return read_sheet(os.fspath(data), reading, wanted=wanted) if is_path else sheet_of(data, reading)


def assessed(kb: KnowledgeBase, data: Any, goal: str | None, reading: ReadOptions) -> Assessment:
    engine = engine_for(kb, goal, reading)
    if isinstance(data, str | os.PathLike):
        with open_store(os.fspath(data), reading) as store:
            assessment = assess(engine, store.batches(Ask(True, wanted=engine.inputs)), reading)
    else:
        assessment = assess(engine, [sheet_of(data, reading)], reading)
    warn(assessment.notices)
    return assessment


def reported(kb: KnowledgeBase, data: Any, goal: str | None, title: str | None, reading: ReadOptions) -> str:
    engines = page.engines_to_report(kb, goal, reading)
    sheet = None if data is None else labelled_sheet(data, reading, wanted_columns(engines))
    html, notices = page.report(engines, sheet, reading, title)
    warn(notices)
    return html


def evaluate(
    data: Any,
    target: str | int | None = None,
    *,
    method: str | Sequence[str] | None = None,
    folds: int | None = None,
    test: Any = None,
    weight: str | None = None,
    reading: ReadOptions = PLAIN_READING,
    **learning: Any,
) -> Evaluation:
    """Cross-validate one method or several, as `induce evaluate TABLE` does. It takes the options of `build`."""
    if unknown := [name for name in learning if name not in Settings._fields]:
        raise TypeError(f"evaluate() got an unexpected keyword argument {unknown[0]!r}")
    reading = with_target(reading, target)._replace(weight=weight or reading.weight)
    settings = Settings(**learning)
    settings = settings._replace(
        risk=settings.risk if isinstance(settings.risk, bool | None) else text_of(settings.risk),
        increasing=listed(settings.increasing),
        decreasing=listed(settings.decreasing),
    )
    table, held_out = table_in(data, reading), None
    if test is not None:
        held_out = table_like(table, labelled_sheet(test, reading, [it.name for it in table.attributes]), reading)
    evaluation = compare(table, listed(method or ()), settings, folds, held_out, OTHER_METHODS)
    warn([*table.notices, *(held_out.notices if held_out else ()), *evaluation.notices])
    return evaluation

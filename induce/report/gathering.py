"""All that a report says of one goal, measured but not yet worded."""

from dataclasses import replace
from typing import NamedTuple

from induce.assess.comparing import Evaluation, compare
from induce.assess.measures import Measures
from induce.assess.recorded import measures_from_evidence
from induce.assess.saved import Assessment, RuleFigures, assess, rule_figures
from induce.engine.prepared import Engine
from induce.errors import InduceError
from induce.kb.record import rule_fingerprint
from induce.learn.building import build_model
from induce.learn.record import History, history
from induce.learn.settings import Progress
from induce.notices import Notice
from induce.tables.matching import find_columns
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.tables.table import Table
from induce.tables.typing import table_of
from induce.upkeep.fitting import reading_for
from induce.words import quoted

_MOST_EXAMPLES_MISSED = 200
"""Exact rules miss only examples that clash or hold a `*`. With more misses than this, they came from elsewhere."""


class Gathered(NamedTuple):
    engine: Engine
    history: History | None
    """None if the base does not record that the goal's rules were learned."""
    rules: list[RuleFigures]
    recorded: tuple[Measures, Measures] | None
    """How the rules and the baseline did on the rows that were learned from, going by the evidence."""
    assessment: Assessment | None = None
    table: Table | None = None
    """The sheet as the learner read it, if it is the one that was learned from."""
    validation: Evaluation | None = None
    notices: tuple[str, ...] = ()


def _as_learned(engine: Engine, sheet: Sheet, reading: ReadOptions, past: History) -> Table:
    # Typing a sheet drops rows from it, and other goals need them.
    return table_of(
        replace(sheet, notices=list(sheet.notices)), reading_for(engine.kb, past.reading, reading, sheet.names)
    )


def _gives_these_rules(engine: Engine, table: Table) -> bool:
    """Exact rules carry no evidence by which to know their examples, but the examples give the same rules again."""
    own = set(map(rule_fingerprint, engine.kb.rules_for[engine.goal]))
    for method in "tree", "rules":
        settings = history(engine.kb, engine.goal).settings._replace(method=method, exact=True, risk=False)
        if own == set(map(rule_fingerprint, build_model(table, settings).kb.rules)):
            return True
    return False


def _with_validation(found: Gathered, sheet: Sheet, reading: ReadOptions, progress: Progress) -> Gathered:
    """If the sheet is what was learned from, only learning again from parts of it can say how new rows will fare."""
    engine, assessment = found.engine, found.assessment
    assert assessment and assessment.measures
    past = history(engine.kb, engine.goal)
    if assessment.learned_from is None:
        may_be_exact = len(engine.stages) == 1 and not found.history and assessment.measures.rows.classes
        if not may_be_exact or (1 - assessment.measures.accuracy) * len(sheet) > _MOST_EXAMPLES_MISSED:
            return found
        if not _gives_these_rules(engine, _as_learned(engine, sheet, reading, past)):
            return found
        past = past._replace(settings=past.settings._replace(exact=True))
        found = found._replace(assessment=replace(assessment, learned_from=True))
    elif not assessment.learned_from:
        return found
    table = _as_learned(engine, sheet, reading, past)
    validation = compare(table, [str(past.settings.method)], past.settings, progress=progress)
    return found._replace(table=table, validation=validation)


def has_answers(sheet: Sheet, goal: str, reading: ReadOptions) -> bool:
    return bool(find_columns(sheet, [goal], reading))


def gather(engine: Engine, sheet: Sheet | None, reading: ReadOptions, progress: Progress) -> Gathered:
    kb, goal = engine.kb, engine.goal
    found = Gathered(
        engine, history(kb, goal) if goal in kb.learned else None, rule_figures(engine), measures_from_evidence(engine)
    )
    if sheet is None:
        return found
    assessment = assess(engine, [sheet], reading, judged=bool(reading.class_name) or has_answers(sheet, goal, reading))
    found = found._replace(rules=assessment.rules, assessment=assessment, notices=tuple(assessment.notices))
    if assessment.measures is None:
        cause = f"no column is called {quoted(goal)}, so the report can't say how good the rules are on these cases"
        return found._replace(notices=(*found.notices, Notice(cause)))
    try:
        return _with_validation(found, sheet, reading, progress)
    except InduceError as fault:
        cause = f"the report has no accuracy on unseen rows, as the rules could not be learned again: {fault.message}"
        return found._replace(notices=(*found.notices, Notice(cause)) if assessment.learned_from else found.notices)

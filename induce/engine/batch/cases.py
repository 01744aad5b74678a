"""The rows of a Sheet as answers to an engine's questions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from induce.engine.batch.reasons import failures
from induce.engine.batch.running import BatchRun
from induce.engine.batch.scores import Scores
from induce.engine.batch.scoring import score_columns
from induce.engine.compiling.words import range_words
from induce.engine.prepared import Engine
from induce.engine.program import OTHER
from induce.engine.reference.scenarios import MOST_SCENARIOS
from induce.errors import InduceError, option
from induce.kb.attributes import date_partners
from induce.kb.model import Attribute, KnowledgeBase, Op
from induce.kb.record import missing_cells, missing_codes
from induce.notices import Found, Notice, TakenAsMissing, UnseenValues
from induce.tables.matching import Expected, find_columns, match_columns, unseen_values
from induce.tables.options import ReadOptions
from induce.tables.sheet import Sheet
from induce.tables.table import Array, Column
from induce.values import Kind
from induce.words import quoted


class NoNumber(Notice):
    """An attribute that has no value in some rows, though all that it needs has."""


class LowerBounds(Notice):
    """Rows whose probabilities could only be bounded."""


class Cases(NamedTuple):
    columns: dict[str, Column]
    scores: Scores
    notices: list[str]


def _expected(kb: KnowledgeBase, name: str) -> Expected:
    it = kb.attributes[name]
    bounds = [test.bound for test in it.tests if test.kind is not Kind.SYMBOL]
    codes = missing_codes(kb.learned.values(), name)
    return Expected(it.kind, it.values, it.unit, bounds, it.or_date, codes, may_be_star=True)


def _on_rows(kind: type[Notice], sheet: Sheet, rows: Array, before: str, after: str = "") -> Notice:
    return kind.about(Found.on(sheet.lines[rows]), lambda it: f"{before} on {it.where}{after}")


def _has_the_one_value(it: Attribute, column: Column, sheet: Sheet) -> bool:
    """Where the rules name a single value, others are to be expected, unless no row has that one."""

    def is_in(sample: Sheet) -> bool:
        return (
            it.values[0]
            in match_columns(sample, {it.name: Expected(it.kind, it.values)}, ReadOptions())[0][it.name].values
        )

    if len(it.values) != 1:
        return False
    return it.values[0] in column.values or bool(sheet.whole and sheet.whole.settle(("has", it.name), is_in))


def _column_notices(run: BatchRun, it: Attribute, column: Column, sheet: Sheet) -> Iterator[Notice | None]:
    name = quoted(it.name)
    if column.ordered and it.kind is not Kind.SYMBOL:
        if (it.closed or it.range) and (outside := run.is_open(it.name) & ~column.blanks()).any():
            place = "not among its Values" if it.closed else "outside its Range"
            yield _on_rows(TakenAsMissing, sheet, outside, f"{name} is {place}, and so unknown,")
        if (clip := run.engine.kb.clips.get(it.name)) and (far := clip.is_far_beyond(column.data)).any():
            cause = f"is far beyond the values that the rules were learned from ({range_words(clip)})"
            yield _on_rows(UnseenValues, sheet, far, f"{name} {cause}", "; it counts as the nearer end")
    elif it.values and not column.ordered:
        if OTHER not in run.engine.attributes[it.name].possible:
            yield unseen_values(column, it.values, sheet, TakenAsMissing, "; it is taken as unknown")
        elif not any(test.op is Op.IS_NOT for test in it.tests) and not _has_the_one_value(it, column, sheet):
            yield unseen_values(column, it.values, sheet)


def _result_notices(scores: Scores, sheet: Sheet) -> Iterator[Notice]:
    for name, reason, rows in failures(scores):
        yield _on_rows(NoNumber, sheet, rows, f"{quoted(name)} is unknown", f", because {reason}")
    if scores.is_lower_bound.any():
        what = f"the probabilities for {quoted(scores.run.engine.goal)} are only lower bounds"
        cause = f", where its sub-goals may really be over {MOST_SCENARIOS:,} different things"
        yield _on_rows(LowerBounds, sheet, scores.is_lower_bound, what, cause)


def _refuse_dates_beside_numbers(engine: Engine, columns: Mapping[str, Column], source: str) -> None:
    for pair in date_partners(engine.kb) if any(column.kind is Kind.DATE for column in columns.values()) else ():
        kinds = {columns[name].kind: name for name in pair if name in columns and not columns[name].blanks().all()}
        if len(kinds) > 1:
            cause = f"{quoted(kinds[Kind.DATE])} holds dates and {quoted(kinds[Kind.NUMBER])} numbers"
            raise InduceError(f"{cause}, and the rules take one from the other", source)


def wanted_columns(engines: Sequence[Engine]) -> list[str]:
    return list(dict.fromkeys(name for engine in engines for name in engine.inputs))


def as_learned(options: ReadOptions, kb: KnowledgeBase) -> ReadOptions:
    """The cells that meant "not known" when the rules were learned still do, unless others are named."""
    return options._replace(missing=options.missing or tuple(missing_cells(kb.learned.values())))


def score_goals(engines: Sequence[Engine], sheet: Sheet, options: ReadOptions) -> list[Cases]:
    """The sheet is read once for several goals of one base."""
    kb = engines[0].kb
    expected = {name: _expected(kb, name) for name in wanted_columns(engines)}
    columns, read_notices = match_columns(sheet, expected, as_learned(options, kb), optional=kb.rules_for)
    found = []
    for engine in engines:
        own = {name: columns[name] for name in engine.inputs if name in columns}
        _refuse_dates_beside_numbers(engine, own, sheet.source)
        scores = score_columns(engine, own, len(sheet))
        notices = [it for name in own for it in _column_notices(scores.run, kb.attributes[name], own[name], sheet)]
        notices += _result_notices(scores, sheet)
        found.append(Cases(own, scores, [*sheet.notices, *read_notices, *filter(None, notices)]))
    return found


def score_sheet(engine: Engine, sheet: Sheet, options: ReadOptions) -> Cases:
    return score_goals([engine], sheet, options)[0]


def actual_classes(engine: Engine, sheet: Sheet, options: ReadOptions) -> Column:
    """The sheet's own column for the goal: numbers if the rules calculate it, or else spelled as they spell it."""
    name, goal = options.class_name or engine.goal, engine.kb.attributes[engine.goal]
    if not find_columns(sheet, [name], options):
        cause = f"no column is called {quoted(name)}; name the one with the right answers with {option('class_name')}"
        raise InduceError(cause, sheet.source)
    expected = Expected(goal.kind) if goal.calculated else Expected(Kind.SYMBOL, goal.values)
    return match_columns(sheet, {name: expected}, as_learned(options, engine.kb))[0][name]

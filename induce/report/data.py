"""The part of the report that says what was done to the data.

A notice may quote a cell or name a line, so none is copied. Only its kind is told, and the columns it names.
"""

from collections.abc import Iterator, Sequence

from induce.assess.comparing import KeptTogether
from induce.assess.rounding import share_text
from induce.assess.text import Grid
from induce.engine.batch.cases import NoNumber
from induce.learn.record import MEANING_OPTIONS, History
from induce.learn.suspicions import GivesClassAway, SlipOfAClass
from induce.notices import ColumnsUnused, Layout, Notice, ReadAs, RowsSkipped, TakenAsMissing, UnseenValues
from induce.report.gathering import Gathered
from induce.report.markup import Markup, bullets, paragraphs, table
from induce.tables.sheet import Sheet
from induce.tables.table import Table
from induce.values import Kind
from induce.words import count, listing, quoted

_MOST_COLUMNS_LISTED = 40
_NOTICES: dict[type[Notice], str] = {
    Layout: "The table was picked out from among other sheets, headings or notes",
    RowsSkipped: "Rows that are not cases, or that have no outcome, were left out",
    ColumnsUnused: "Columns that say nothing about new cases were set aside",
    ReadAs: "Cells that could be read in several ways, such as units, dates or spellings, were read in one",
    TakenAsMissing: "Cells without a usable value were taken as unknown",
    UnseenValues: "Some values were unlike any that the rules know",
    NoNumber: "A formula had no value for some cases",
    GivesClassAway: "A column gave the outcome away by itself, and may only be known once the outcome is",
    SlipOfAClass: "A rare outcome looked like a misspelling of another, and was kept apart",
    KeptTogether: "Copies of a row were held out together, so that none vouches for another",
}
_METHODS = {
    "tree": "as a decision tree",
    "rules": "as a list of rules",
    "points": "as a scorecard of points",
    "sum": "as a sum of short terms",
    "best": "by whichever readable method did best in cross-validation",
}
_CHOICES = {
    "max_rules": "There were to be at most {} rules.",
    "max_depth": "There were to be at most {} tests on the way to a conclusion.",
    "balance": "The rules conclude as if every outcome were equally common.",
    "miss_cost": "One missed case was taken to cost as much as {} false alarms.",
    "question_costs": "These were to be used only where they repay their cost: {}.",
    "increasing": "The result was never to fall as these rise: {}.",
    "decreasing": "The result was never to rise as these rise: {}.",
    "ignore": "These columns were left out on purpose: {}.",
    "nominal": "These columns were read as categories: {}.",
    "numeric": "These columns were read as numbers: {}.",
    "weight": "Each row counted for its {}.",
    "missing": "These marks were taken to mean unknown: {}.",
}
_KINDS = {Kind.SYMBOL: "categories", Kind.NUMBER: "numbers", Kind.DATE: "dates", Kind.TIME: "times"}


def origin_sentence(found: Gathered) -> str:
    if past := found.history:
        method = str(past.settings.method)
        rows = f" from {count(past.rows, 'row')}" if past.rows else ""
        edits = sum(it.rule.unmeasured for it in found.rules)
        by_hand = f" Since then, {count(edits, 'rule was', 'rules were')} added or changed by hand." * bool(edits)
        return f"The rules were learned{rows}, {_METHODS.get(method, f'by the method {method}')}.{by_hand}"
    if found.table or any(it.rule.evidence for it in found.rules):
        return "The rules carry no record of how they were made."
    return "The rules were written by hand, or made to reproduce a set of examples, and carry no counts of cases."


def _choices(past: History) -> Iterator[str]:
    for field, words in _CHOICES.items():
        if chosen := getattr(past.reading if field in MEANING_OPTIONS else past.settings, field):
            yield words.format(listing(chosen, len(chosen)) if isinstance(chosen, list | tuple | dict) else chosen)


def _notice_sentences(notices: Sequence[str], names: Sequence[str]) -> Iterator[str]:
    for kind, words in _NOTICES.items():
        if own := "\n".join(it for it in notices if isinstance(it, kind)):
            columns = [name for name in names if quoted(name) in own] if kind not in (Layout, RowsSkipped) else []
            yield f"{words}: {listing(columns, _MOST_COLUMNS_LISTED)}." if columns else f"{words}."


def _column_table(learned: Table, used: Sequence[str]) -> Iterator[Markup]:
    rows = [["Column that the rules use", "Read as", "Blank"]]
    for it in (column for column in learned.attributes if column.name in used):
        rows.append([it.name, _KINDS[it.kind] + f" in {it.unit}" * bool(it.unit), share_text(it.blanks().mean())])
    yield from [table(Grid(rows, (0, 1)))] * (len(rows) > 1)
    if spare := [it.name for it in learned.attributes if it.name not in used and not it.set_aside]:
        yield paragraphs(
            f"These were offered to the learner, and no rule uses them: {listing(spare, _MOST_COLUMNS_LISTED)}."
        )


def data_parts(found: Gathered, sheet: Sheet | None, source: str) -> Iterator[Markup]:
    yield paragraphs(origin_sentence(found))
    if found.history and (choices := list(_choices(found.history))):
        yield bullets(choices)
    if sheet is None:
        yield paragraphs("No table of cases was given for this report.")
        return
    notices = [
        *found.notices,
        *(found.table.notices if found.table else ()),
        *(found.validation.notices if found.validation else ()),
    ]
    done = list(_notice_sentences(notices, sheet.names))
    size = f"{source} has {count(len(sheet), 'row')} and {count(len(sheet.names), 'column')}."
    yield paragraphs(f"{size} {'In reading it:' if done else 'Its cells were used as they stand.'}")
    yield from [bullets(done)] * bool(done)
    yield from _column_table(found.table, found.engine.inputs) if found.table else ()

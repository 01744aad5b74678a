"""One SQL query that adds the column `predicted` to a table. Every figure in it is the reference engine's, or NULL.

The modules follow those of the reference, but what they work out is the text of an expression for each figure:

    reading, facts, conditions, arithmetic       from cells to the truth of a condition
    rule_lists, first_match, weights, sums, ...  one attribute's rules
    spaces, reachability, search                 what stands in for the engine's search over unknown values
    scenarios, outcomes, *_goals, risks          from sub-goals to the results
    expressions, steps, dialects, gaps           the text of the query
"""

from collections.abc import Mapping

from induce.engine.compiling import compile_base
from induce.engine.program import Program
from induce.export.forms import Form, refuse_other_forms
from induce.export.options import ExportOptions
from induce.export.sql.class_goals import ClassGoal
from induce.export.sql.collecting import Collected
from induce.export.sql.collection_goals import CollectionGoal
from induce.export.sql.dialects import dialect_named
from induce.export.sql.expressions import either
from induce.export.sql.first_match import Chosen
from induce.export.sql.gaps import notices_of
from induce.export.sql.number_goals import NumberGoal
from induce.export.sql.outcomes import Outcome
from induce.export.sql.reading import Reader
from induce.export.sql.scenarios import Run
from induce.export.sql.steps import Steps
from induce.kb.model import KnowledgeBase
from induce.kb.record import missing_cells

_ALWAYS = ("risk", "guess")
_EXPLAINED = ("confidence", "rule", "risk", "low", "high", "guess")


def _outcome_of(program: Program, name: str, reader: Reader) -> Outcome:
    """Its risk is the goal's, or else that of a sub-goal which has one."""
    goal = program.goals[name]
    run = Run(program, goal, reader.steps, {needed: reader.fact(needed) for needed in goal.inputs})
    if isinstance(run.top, Collected):
        outcome = CollectionGoal(run, run.top).outcome()
    elif isinstance(run.top, Chosen) and not run.top.attribute.calculated:
        outcome = ClassGoal(run, run.top).outcome()
    else:
        outcome = NumberGoal(run, run.top).outcome()
    if goal.risk_from is None:
        return outcome
    below = _outcome_of(program, goal.risk_from, reader)
    return outcome._replace(risk=below.risk, is_inexact=either(outcome.is_inexact, below.is_inexact))


def _reader_for(kb: KnowledgeBase, program: Program, dialect: str) -> Reader:
    return Reader(program, Steps(dialect_named(dialect)), missing_cells(kb.learned.values()))


def scored_query(kb: KnowledgeBase, dialect: str, source: str, wanted: Mapping[str, str]) -> str:
    """A query for every column of `source` and some results of the base's one goal, to stand in another's FROM.

    `source` is SQL: `dialect_named(dialect).table(name)`, or a query in parentheses. `wanted` gives a field of
    `Outcome` for each new column's name. The caller must see to it that `Dialect.unreadable` finds no column.
    """
    program = compile_base(kb, kb.choose_goal(None))
    refuse_other_forms(program, "sql", set(Form) - {Form.CIRCLE})
    reader = _reader_for(kb, program, dialect)
    outcome = _outcome_of(program, program.wanted[0], reader)
    return reader.steps.query({name: getattr(outcome, field) for name, field in wanted.items()}, source)


def render_with_notices(kb: KnowledgeBase, goal: str | None, options: ExportOptions) -> tuple[str, list[str]]:
    """The query, and a notice for each way in which it may give NULL where `induce predict` has a figure."""
    program = compile_base(kb, goal)
    reader = _reader_for(kb, program, options.dialect)
    dialect = reader.dialect
    # The table that the rules were learned from has a column for each of their attributes.
    taken = set(map(dialect.name_key, kb.attributes))
    figures, predictions, doubts = {}, {}, []
    for name in program.wanted:
        outcome = _outcome_of(program, name, reader)
        suffix = f" {name}" if len(program.wanted) > 1 else ""
        predictions[f"predicted{suffix}"] = outcome.predicted
        doubts.append(outcome.is_inexact)
        for field in _EXPLAINED if options.explain else _ALWAYS:
            prefix = "predicted " if dialect.name_key(field + suffix) in taken else ""
            if getattr(outcome, field) is not None:
                figures[prefix + field + suffix] = getattr(outcome, field)
    table = dialect.table(options.table)
    query = reader.steps.query(figures | predictions, table, dialect.type_checks(table, reader.columns))
    heading = (
        f"-- Rules exported by induce, for {dialect.title}. They stand under Step 2, each with its number.\n"
        "-- guess is true where unknown values leave the conclusion open, and predicted is then the likeliest."
    )
    notices = notices_of(reader.steps.causes_in([*figures.values(), *predictions.values(), *doubts]))
    return f"{heading}\n{query}\n", notices

"""One SQL query that adds the column `predicted` to a table. Every figure in it is the engine's, or NULL."""

from collections.abc import Mapping

from induce.engine.compiling import compile_base
from induce.export.forms import Form, refuse_other_forms
from induce.export.options import ExportOptions
from induce.export.sql.dialects import dialect_named
from induce.export.sql.outcomes import outcome_of
from induce.export.sql.reading import Reader
from induce.export.sql.steps import Steps
from induce.infer.engine import Engine, engines_for
from induce.kb.model import KnowledgeBase

_EXPLAINING = ("confidence", "rule", "risk", "low", "high")


def scored_query(engine: Engine, dialect: str, source: str, wanted: Mapping[str, str]) -> str:
    """A query for every column of `source` and some results, which can stand in another query's FROM.

    `source` is SQL: `dialect_named(dialect).table(name)`, or a query in parentheses. `wanted` gives the result for each
    new column's name: `predicted`, `confidence`, `rule`, or `position`, which is that of the rule among the goal's.
    """
    refuse_other_forms(compile_base(engine.kb, engine.goal), "sql", set(Form) - {Form.CIRCLE})
    steps = Steps(dialect_named(dialect))
    columns = outcome_of(engine, Reader(engine.kb, steps)).columns()
    return steps.query({name: columns[result] for name, result in wanted.items()}, source)


def render(kb: KnowledgeBase, goal: str | None, options: ExportOptions) -> str:
    dialect = dialect_named(options.dialect)
    reader, engines = Reader(kb, Steps(dialect)), engines_for(kb, goal)
    taken, figures, predictions = set(map(dialect.name_key, kb.attributes)), dict[str, str](), {}
    for engine in engines:
        columns, suffix = outcome_of(engine, reader).columns(), f" {engine.goal}" * (len(engines) > 1)
        predictions[f"predicted{suffix}"] = columns["predicted"]
        for result in _EXPLAINING if options.explain else ("risk",):
            # The table that the rules were learned from has a column for each of their attributes.
            name = "predicted " * (dialect.name_key(result + suffix) in taken) + result + suffix
            figures |= {name: columns[result]} if result in columns else {}
    heading = f"-- Rules exported by induce, for {dialect.title}. Where no conclusion is certain, predicted is NULL."
    return f"{heading}\n{reader.steps.query(figures | predictions, dialect.table(options.table))}\n"

"""`induce evaluate`."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from induce.assess.comparing import Evaluation, compare
from induce.assess.text import Block, assessment_blocks, evaluation_blocks
from induce.cli import streams
from induce.cli.learning_options import learning_options
from induce.cli.options import FILE, goal_option, json_option, output_options, table_options
from induce.cli.plotting import plot_option
from induce.files import STANDARD_STREAM
from induce.kb.storage import open_kb
from induce.learn.methods import METHODS
from induce.learn.settings import Settings
from induce.neural.trial import OTHER_METHODS
from induce.tables.formats import BY_EXTENSION
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths, read_sheet, read_table
from induce.tables.stores import Ask, open_store
from induce.words import count, listing, quoted

if TYPE_CHECKING:
    from induce.assess.saved import Assessment


def _lines(blocks: Iterable[Block]) -> Iterator[str]:
    for at, block in enumerate(blocks):
        yield from [""] * bool(at)
        yield from [block] if isinstance(block, str) else filter(None, [block.title, *streams.aligned(*block[:2])])


def _of_methods(
    table: str, methods: tuple[str, ...], settings: Settings, folds: int | None, test: str | None, reading: ReadOptions
) -> Evaluation:
    cases, held_out = read_table(table, reading), None
    streams.warn(*cases.notices)
    if test:
        from induce.tables.matching import table_like

        wanted = [column.name for column in cases.attributes if not column.set_aside]
        held_out = table_like(cases, read_sheet(test, reading, wanted=wanted), reading)
        streams.warn(*held_out.notices)
    with streams.progress_bar("Evaluating") as progress:
        evaluation = compare(cases, methods, settings, folds, held_out, OTHER_METHODS, progress)
    streams.warn(*evaluation.notices)
    streams.say(f"{cases.overview}; {evaluation.how}.")
    return evaluation


def _of_saved_rules(
    kb: str, table: str, goal: str | None, reading: ReadOptions, outputs: list[str | None]
) -> "Assessment":
    from induce.assess.saved import assess, engine_for

    context = click.get_current_context()
    learning = {"methods", "folds", "test", "no_risk", *Settings._fields}
    given = [
        it
        for it in context.command.params
        if context.get_parameter_source(it.name or "") is ParameterSource.COMMANDLINE
    ]
    if flags := ["/".join(it.opts + it.secondary_opts) for it in given if it.name in learning]:
        raise click.UsageError(f"Saved rules are not learned again, so KB cannot go with {listing(flags, last='or')}.")
    if kb == table == STANDARD_STREAM:
        raise click.UsageError("Only one of KB and TABLE can come from standard input.")
    stored = open_kb(kb, reading.encoding)
    streams.claim_outputs(outputs, stored.paths, force=True)
    engine = engine_for(stored.kb, goal, reading)
    with open_store(table, reading, streams.watcher()) as store:
        assessment = assess(engine, store.batches(Ask(True, wanted=engine.inputs), "Evaluating"), reading)
    streams.warn(*assessment.notices)
    streams.say(f"{store.name}: {count(assessment.rows, 'row')}; the rules conclude {quoted(engine.goal)}.")
    return assessment


@click.command()
@click.argument("files", type=FILE, nargs=-1, required=True, metavar="[KB] TABLE")
@click.option(
    "--method",
    "methods",
    type=click.Choice([*METHODS, *OTHER_METHODS], case_sensitive=False),
    multiple=True,
    help="Repeat it to compare methods.  [default: that of build]",
)
@click.option("--folds", type=click.IntRange(2), metavar="N", help="Parts to cross-validate in.  [default: 10]")
@click.option("--test", type=FILE, metavar="FILE", help="Learn from all of TABLE and test on this table.")
@goal_option
@plot_option
@json_option
@learning_options
@table_options
@output_options
def evaluate(
    files: tuple[str, ...],
    methods: tuple[str, ...],
    folds: int | None,
    test: str | None,
    goal: str | None,
    plot: str | None,
    as_json: bool,
    reading: ReadOptions,
    output: str | None,
    force: bool,
    **choices: Any,
) -> None:
    """Measure how well rules do on rows that they have not seen.

    With TABLE alone, rules are learned from it and tried by cross-validation, or on the rows of
    --test. The baseline always gives the commonest class, or the mean. The method net is the
    network of induce net train: it has no rules, and shows what readable ones cost in accuracy.

    With KB, its rules are tried on TABLE as they stand. Each is set beside its evidence, and
    whatever has moved beyond chance since they were learned is listed as drift.

    \b
    Example:
      induce evaluate examples/iris.csv --method tree --method rules
      induce evaluate support.kb next-month.csv
    """
    *kb, table = files
    if len(kb) > 1:
        raise click.UsageError("Give a TABLE, or a KB and a TABLE.")
    if os.path.splitext(table)[1].lower() == ".kb":
        raise click.UsageError(f"Saved rules need a table of cases after them: induce evaluate {table} TABLE")
    if kb and os.path.splitext(kb[0])[1].lower() in BY_EXTENSION.keys() - {".txt"}:
        raise click.UsageError(f"{kb[0]} is a table, not saved rules. To learn from it, put --test before {table}.")
    if goal and not kb:
        raise click.UsageError("--goal is for saved rules; --class chooses the column to learn.")
    streams.claim_outputs([output, plot], [*kb, *input_paths(table), *input_paths(test or table)], force)
    result: Assessment | Evaluation
    if kb:
        result = _of_saved_rules(kb[0], table, goal, reading, [output, plot])
    else:
        result = _of_methods(table, methods, Settings(**choices), folds, test, reading)
    if plot:
        result.plot(plot)
    if as_json:
        streams.write_json(result.to_json(), output)
    else:
        blocks = evaluation_blocks(result) if isinstance(result, Evaluation) else assessment_blocks(result)
        streams.write_lines(_lines(blocks), output)

"""`induce net predict` and `induce net explain`, which put a saved network to a table."""

from typing import TYPE_CHECKING, Any

import click
import numpy as np

from induce.cli import streams
from induce.cli.learning_options import learning_options
from induce.cli.options import FILE, output_options, table_options
from induce.errors import InduceError
from induce.files import STANDARD_STREAM
from induce.learn.settings import Settings
from induce.neural.inputs import read_inputs
from induce.neural.model import Model, load_model
from induce.tables.reading import input_paths, read_sheet
from induce.tables.table import Array, Column, ReadOptions, Roles
from induce.values import Kind
from induce.words import count, on_lines

if TYPE_CHECKING:
    from induce.tables.sheet import Sheet


def _open(
    model: str, table: str, reading: ReadOptions, output: str | None, force: bool
) -> tuple[Model, "Sheet", list[Column]]:
    if model == table == STANDARD_STREAM:
        raise InduceError("only one of MODEL and TABLE can come from standard input")
    streams.claim_outputs([output], [model, *input_paths(table)], force)
    loaded, sheet = load_model(model), read_sheet(table, reading, to_score=True)
    columns, notices = read_inputs(loaded.encoding, sheet, reading)
    streams.warn(*notices)
    return loaded, sheet, columns


def _accuracy(model: Model, sheet: "Sheet", reading: ReadOptions, predicted: Array) -> str:
    """Words for the summary, if the table has the answers."""
    from induce.tables.matching import Expected, match_columns

    name = Roles.of(reading, sheet.names, sheet.source).target or model.class_name
    found, _ = match_columns(sheet, {name: Expected(Kind.SYMBOL, model.classes)}, reading, optional=[name])
    if not found or not (known := ~(actual := found[name]).blanks()).any():
        return ""
    # A perceptron that sets one class against the rest calls them all "not" that class.
    other = 0 if model.classes[0] == f"not {model.classes[-1]}" else -1
    codes = np.array([model.classes.index(value) if value in model.classes else other for value in actual.values])
    right = int((codes[actual.data[known]] == predicted[known]).sum())
    return f"; {right:,} of the {known.sum():,} with a known class are right ({right / known.sum():.1%})"


@click.command(short_help="Score a file of cases with a network.")
@click.argument("model", type=FILE)
@click.argument("table", type=FILE)
@table_options
@output_options
def predict(model: str, table: str, reading: ReadOptions, output: str | None, force: bool) -> None:
    """Score the rows of TABLE with the network in MODEL.

    The result is CSV: the rows as they came, then predicted and confidence. Columns are matched by name.

    \b
    Example:
      induce net predict iris.net examples/iris.csv -o scored.csv
    """
    import polars as pl

    from induce.tables.writing import coded, with_results

    loaded, sheet, columns = _open(model, table, reading, output, force)
    predicted, confidence = loaded.predict(columns)
    accuracy = _accuracy(loaded, sheet, reading, predicted)
    results = [coded("predicted", loaded.classes, predicted), pl.Series("confidence", confidence.round(4))]
    streams.write(with_results(sheet, results), output)
    streams.say(f"Scored {count(len(sheet), 'row')}{accuracy}.")
    if empty := sheet.lines[np.all([column.blanks() for column in columns], 0)].tolist():
        streams.warn(f"every input is blank on {on_lines(empty)}, so the network can only guess")


@click.command(short_help="Find rules that imitate a network.")
@click.argument("model", type=FILE)
@click.argument("table", type=FILE)
@click.option(
    "--method",
    type=click.Choice(["tree", "rules"], case_sensitive=False),
    default="tree",
    show_default=True,
    help="How to learn the rules.",
)
@learning_options
@table_options
@output_options
def explain(model: str, table: str, reading: ReadOptions, output: str | None, force: bool, **choices: Any) -> None:
    """Print a knowledge base that imitates the network in MODEL on the rows of TABLE.

    The rules are learned from the network's answers, so TABLE needs no class. The summary, and a
    comment above the rules, say how often they agree with the network.

    \b
    Example:
      induce net explain iris.net examples/iris.csv -o imitation.kb
    """
    from induce.kb.writer import kb_text
    from induce.neural.imitation import imitate

    loaded, sheet, columns = _open(model, table, reading, output, force)
    if not len(sheet):
        raise InduceError("there are no rows below the header", sheet.source)
    with streams.progress_bar("Learning") as progress:
        found = imitate(loaded, columns, sheet.source, sheet.lines, Settings(**choices), progress)
    streams.warn(*found.rules.warnings)
    verdict = f"Rules and network agree on {found.agreement:.1%} of {count(len(sheet), 'row')}"
    if found.trial:
        verdict += f", and in a trial on {found.trial.accuracy:.1%} of {found.trial.confusion.sum():,} held-out ones"
    streams.write(f"(* These rules imitate a neural network.\n   {verdict}. *)\n\n{kb_text(found.rules.kb)}", output)
    streams.say(f"{count(len(found.rules.kb.rules), 'rule')}. {verdict}.")

"""`induce net predict` and `induce net explain`, which put a saved network to a table."""

from typing import TYPE_CHECKING, Any

import click

from induce.cli import streams
from induce.cli.learning_options import learning_options
from induce.cli.options import FILE, output_options, table_options
from induce.errors import InduceError
from induce.files import STANDARD_STREAM
from induce.learn.settings import Settings
from induce.neural.model import Model
from induce.neural.storage import load_model
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths, read_sheet
from induce.words import count

if TYPE_CHECKING:
    from induce.neural.scoring import Inputs


def _open(model: str, table: str, reading: ReadOptions, output: str | None, force: bool) -> tuple[Model, "Inputs"]:
    from induce.neural.scoring import read_inputs

    if model == table == STANDARD_STREAM:
        raise InduceError("only one of MODEL and TABLE can come from standard input")
    streams.claim_outputs([output], [model, *input_paths(table)], force)
    loaded = load_model(model)
    sheet = read_sheet(table, reading, to_score=True, wanted=loaded.encoding.spans())
    inputs = read_inputs(loaded, sheet, reading)
    streams.warn(*inputs.notices)
    return loaded, inputs


@click.command(short_help="Score a file of cases with a network.")
@click.argument("model", type=FILE)
@click.argument("table", type=FILE)
@table_options
@output_options
def predict(model: str, table: str, reading: ReadOptions, output: str | None, force: bool) -> None:
    """Score the rows of TABLE with the network in MODEL.

    The result is CSV: the rows as they came, then predicted and confidence. For a number, low and
    high take the place of confidence, and are an 80% interval. Columns are matched by name.

    \b
    Example:
      induce net predict iris.net examples/iris.csv -o scored.csv
    """
    from induce.neural.scoring import score

    loaded, inputs = _open(model, table, reading, output, force)
    results, verdict = score(loaded, inputs, reading)
    streams.write_table(inputs.sheet, results, output)
    streams.say(f"Scored {count(len(inputs.sheet), 'row')}{verdict and '; '}{verdict}.")
    streams.warn(*inputs.guesses)


@click.command(short_help="Find rules that imitate a network.")
@click.argument("model", type=FILE)
@click.argument("table", type=FILE)
@click.option(
    "--method",
    type=click.Choice(["tree", "rules", "sum"], case_sensitive=False),
    help="How to learn the rules.  [default: tree, or sum for a number]",
)
@learning_options
@table_options
@output_options
def explain(model: str, table: str, reading: ReadOptions, output: str | None, force: bool, **choices: Any) -> None:
    """Print a knowledge base that imitates the network in MODEL on the rows of TABLE.

    The rules are learned from the network's answers, so TABLE needs no class. The summary, and a
    comment above the rules, say how well they agree with the network.

    \b
    Example:
      induce net explain iris.net examples/iris.csv -o imitation.kb
    """
    from induce.kb.writer import kb_text
    from induce.neural.imitation import imitate

    loaded, inputs = _open(model, table, reading, output, force)
    with streams.progress_bar("Learning") as progress:
        rules, verdict = imitate(loaded, inputs, Settings(**choices), progress)
    streams.warn(*rules.warnings)
    streams.write(f"(* These rules imitate a neural network.\n   {verdict}. *)\n\n{kb_text(rules.kb)}", output)
    streams.say(f"{count(rules.kb.rule_count, 'rule')}. {verdict}.")

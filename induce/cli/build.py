"""`induce build`."""

from itertools import islice
from typing import Any

import click

from induce.cli import streams
from induce.cli.learning_options import learning_options
from induce.cli.options import FILE, output_options, table_options
from induce.cli.plotting import plot_option
from induce.errors import InduceError
from induce.files import STANDARD_STREAM
from induce.kb.writer import kb_text
from induce.learn.building import Model, build_model
from induce.learn.methods import METHODS
from induce.learn.record import recorded
from induce.learn.settings import Settings
from induce.learn.source import Source
from induce.learn.summary import model_tree_lines, summary, tree_text
from induce.learn.suspicions import suspicions
from induce.sources.opening import open_cases
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths
from induce.tables.table import Table
from induce.words import count

_TREE_LINES_SHOWN = 40


def learn(table: Table, settings: Settings, trace: bool = False, source: Source | None = None) -> Model:
    streams.warn(*table.notices, *suspicions(table))
    if trace:
        model = build_model(source or table, settings, trace=streams.show)
        streams.show()
    else:
        with streams.progress_bar("Learning") as progress:
            model = build_model(source or table, settings, progress)
    streams.warn(*model.warnings)
    return model


def _show_tree(model: Model) -> None:
    if model.tree:
        for line in islice(model_tree_lines(model), _TREE_LINES_SHOWN):
            streams.say(line)
        if (hidden := len(model.kb.rules) - _TREE_LINES_SHOWN) > 0:
            streams.say(f"... and {count(hidden, 'more leaf', 'more leaves')}; --tree FILE saves the whole tree")
        streams.say()


def _draw(model: Model, table: Table, path: str) -> None:
    from induce.learn.sums.effects import sum_name
    from induce.learn.sums.picture import draw_effects

    if sum_name(model.kb):
        draw_effects(model.kb, table, path)
    else:
        streams.warn(
            "nothing was drawn: --plot draws a sum, from --method points or a numeric class, and these rules have none"
        )


@click.command()
@click.argument("table", type=FILE, required=False)
@click.option(
    "--method",
    type=click.Choice(list(METHODS), case_sensitive=False),
    help="How to learn.  [default: tree, or sum for a number]",
)
@click.option(
    "--tree",
    "tree_file",
    type=FILE,
    metavar="FILE",
    help="Save the whole tree; - prints it in place of the rules.",
)
@click.option("--trace", is_flag=True, help="Show each step of the learning, on standard error.")
@plot_option
@learning_options
@table_options
@output_options
def build(
    table: str | None,
    tree_file: str | None,
    trace: bool,
    plot: str | None,
    reading: ReadOptions,
    output: str | None,
    force: bool,
    **choices: Any,
) -> None:
    """Learn a tree and rules from TABLE, and print them as a knowledge base.

    The tree and a summary go to standard error, so redirecting the output saves only the rules.
    With no TABLE, on a terminal, it asks for the files as the 1986 program did.

    \b
    Example:
      induce build examples/profit.ex > profit.kb
      induce build examples/support.csv --method rules
    """
    settings = Settings(**choices)
    if tree_file and settings.method not in ("tree", None):
        raise InduceError("--tree needs --method tree; the other methods make a list of rules")
    settings = settings._replace(method="tree") if tree_file else settings
    if table is None:
        if not streams.is_interactive():
            raise click.UsageError("Name a TABLE, or - to read standard input.")
        if output or tree_file or trace or plot:
            raise click.UsageError(
                "-o, --tree, --trace and --plot need a TABLE; without one, the dialogue asks where to write."
            )
        from induce.cli.build_dialogue import run_dialogue

        run_dialogue(reading, settings, force)
        return
    streams.claim_outputs([output, tree_file, plot], input_paths(table), force)
    with open_cases(table, reading, settings, streams.watcher()) as (cases, source):
        model = learn(cases, settings, trace, source)
    if plot:
        _draw(model, cases, plot)
    results = {tree_file: tree_text(model)} if tree_file else {}
    results.setdefault(output or STANDARD_STREAM, kb_text(recorded(model, cases, settings, reading)))
    printed = results.pop(STANDARD_STREAM, "")
    # Files come first, because a closed pipe ends the command.
    for path, text in results.items():
        streams.write(text, path)
    if tree_file != STANDARD_STREAM:
        _show_tree(model)
    streams.write(printed)
    for line in summary(cases, model):
        streams.say(line.message)

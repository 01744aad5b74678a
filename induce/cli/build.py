"""`induce build`."""

from itertools import islice
from typing import Any

import click

from induce.cli import streams
from induce.cli.options import FILE, learning_options, output_options, table_options
from induce.errors import InduceError
from induce.files import STANDARD_STREAM
from induce.kb.writer import kb_text
from induce.learn.building import Model, build_model
from induce.learn.settings import METHODS, Settings
from induce.learn.tree import tree_lines
from induce.tables.reading import input_paths, read_table
from induce.tables.table import ReadOptions, Table
from induce.words import count, listing, quoted

_TREE_LINES_SHOWN = 40


def learn(table: Table, settings: Settings) -> Model:
    streams.warn(*table.notices)
    with streams.progress_bar("Learning") as progress:
        model = build_model(table, settings, progress)
    streams.warn(*model.warnings)
    return model


def summary(table: Table, model: Model, method: str) -> list[str]:
    kb, classes = model.kb, table.classes
    size = f"{count(len(kb.rules), 'rule')} with {count(sum(1 for _ in kb.conditions()), 'condition')}"
    lines = [f"{table.overview}."]
    if method not in ("tree", "rules"):
        lines.append(f"{size}, by --method {method}.")
    elif model.exact:
        lines.append(f"{size}: exact, {model.reason}; --prune aims at new cases instead.")
    else:
        lines.append(f"{size}: pruned, {model.reason}; --exact reproduces every row instead.")
    lines.append(f"The rules get {model.wrong:,} of these rows wrong; induce evaluate measures accuracy on new cases.")
    concluded = {rule.value for rule in kb.rules}
    if missing := [quoted(value) for value in classes.values if value not in concluded]:
        mend = "; --balance gives rare classes more weight" if method in ("tree", "rules") and not model.exact else ""
        lines.append(f"No rule concludes {listing(missing, 30, 'or')}{mend}.")
    return lines


def tree_text(model: Model) -> str:
    lines = tree_lines(model.tree, model.kb.goals[0]) if model.tree else ()
    return "".join(line + "\n" for line in lines)


def _show_tree(model: Model) -> None:
    if model.tree:
        for line in islice(tree_lines(model.tree, model.kb.goals[0]), _TREE_LINES_SHOWN):
            streams.say(line)
        if (hidden := len(model.kb.rules) - _TREE_LINES_SHOWN) > 0:
            streams.say(f"... and {count(hidden, 'more leaf', 'more leaves')}; --tree FILE saves the whole tree")
        streams.say()


@click.command()
@click.argument("table", type=FILE, required=False)
@click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    default="tree",
    show_default=True,
    help="How to learn.",
)
@click.option(
    "--tree",
    "tree_file",
    type=FILE,
    metavar="FILE",
    help="Save the whole tree; - prints it in place of the rules.",
)
@learning_options
@table_options
@output_options
def build(
    table: str | None,
    tree_file: str | None,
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
    if tree_file and settings.method != "tree":
        raise InduceError("--tree needs --method tree; the other methods make a list of rules")
    if table is None:
        if not streams.is_interactive():
            raise click.UsageError("Name a TABLE, or - to read standard input.")
        if output or tree_file:
            raise click.UsageError("-o and --tree need a TABLE; without one, the dialogue asks where to write.")
        from induce.cli.build_dialogue import run_dialogue

        run_dialogue(reading, settings, force)
        return
    streams.claim_outputs([output, tree_file], input_paths(table), force)
    cases = read_table(table, reading)
    model = learn(cases, settings)
    results = {tree_file: tree_text(model)} if tree_file else {}
    results.setdefault(output or STANDARD_STREAM, kb_text(model.kb))
    printed = results.pop(STANDARD_STREAM, "")
    # Files come first, because a closed pipe ends the command.
    for path, text in results.items():
        streams.write(text, path)
    if tree_file != STANDARD_STREAM:
        _show_tree(model)
    streams.write(printed)
    for line in summary(cases, model, settings.method):
        streams.say(line)

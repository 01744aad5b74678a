"""`induce export`."""

import os
from typing import Any

import click

from induce.cli import streams
from induce.cli.options import FILE, goal_option, output_options
from induce.export.options import DIALECTS, ExportOptions
from induce.export.targets import EXTENSIONS, TARGETS, export_text
from induce.kb.storage import find_kb, load_kb
from induce.words import listing

_APPLIES_TO = {
    "table": ("sql",),
    "dialect": ("sql",),
    "title": ("html", "dot", "mermaid"),
    "max_boxes": ("dot", "mermaid"),
}


def _target_for(output: str | None) -> str:
    extension = os.path.splitext(output or "")[1].lower()
    for target, extensions in EXTENSIONS.items():
        if extension in extensions:
            return target
    raise click.UsageError(f"say what to write with --to {listing(TARGETS, len(TARGETS), 'or')}")


@click.command()
@click.argument("kb", type=FILE)
@click.option(
    "--to",
    "target",
    type=click.Choice(TARGETS, case_sensitive=False),
    help="What to write. The extension of -o FILE decides by default.",
)
@goal_option
@click.option("--table", metavar="NAME", help="sql: the table or view to score.  [default: cases]")
@click.option(
    "--dialect",
    type=click.Choice([*DIALECTS, "postgres"], case_sensitive=False),
    metavar="NAME",
    help=f"sql: {listing(DIALECTS, last='or')}.  [default: sqlite]",
)
@click.option("--title", metavar="TEXT", help="html, dot, mermaid: a heading.")
@click.option(
    "--max-boxes",
    type=click.IntRange(3, 5000),
    metavar="N",
    help=f"dot, mermaid: draw the top levels that fit in N boxes.  [default: {ExportOptions().max_boxes}]",
)
@output_options
def export(kb: str, target: str | None, goal: str | None, output: str | None, force: bool, **choices: Any) -> None:
    """Write the rules in KB in a form that works without induce.

    \b
    python        a module with predict(case) and no dependencies
    sql           one query that adds the column predicted to a table
    html          the whole consultation as one offline page
    dot, mermaid  a picture of the flow of questions
    json          the rules as data, which every command reads back
    clips         rules that CLIPS runs

    \b
    Examples:
      induce export examples/car-fault.kb -o car-fault.html
      induce export support.kb --to sql --dialect postgresql --table tickets
    """
    target = target or _target_for(output)
    chosen = {name: value for name, value in choices.items() if value is not None}
    for name in chosen:
        if target not in _APPLIES_TO[name]:
            raise click.UsageError(f"--{name.replace('_', '-')} is for --to {listing(_APPLIES_TO[name], last='or')}")
    if chosen.get("dialect") == "postgres":
        chosen["dialect"] = "postgresql"
    streams.claim_outputs([output], [find_kb(kb)], force)
    streams.write(export_text(load_kb(kb), target, goal, ExportOptions(**chosen)), output)

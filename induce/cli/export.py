"""`induce export`."""

from typing import Any

import click

from induce.cli import streams
from induce.cli.options import FILE, goal_option, output_options
from induce.export.options import DIALECTS, ExportOptions
from induce.export.targets import TARGETS, export_of, options_for, target_for
from induce.kb.storage import open_kb
from induce.words import listing


@click.command()
@click.argument("kb", type=FILE)
@click.option(
    "--to",
    "target",
    type=click.Choice(list(TARGETS), case_sensitive=False),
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
@click.option(
    "--explain", is_flag=True, default=None, help="sql: add confidence and rule, and a number's low and high."
)
@click.option("--title", metavar="TEXT", help="html, dot, mermaid, dmn: a heading.")
@click.option(
    "--max-boxes",
    type=int,
    metavar="N",
    help=f"dot, mermaid: draw the top levels that fit in N boxes.  [default: {ExportOptions().max_boxes}]",
)
@click.option("--encoding", metavar="NAME", help="If KB is not UTF-8, such as cp1252.")
@output_options
def export(
    kb: str, target: str | None, goal: str | None, encoding: str | None, output: str | None, force: bool, **choices: Any
) -> None:
    """Write the rules in KB in a form that works without induce.

    \b
    python        a module with predict(case) and no dependencies
    sql           one query that adds the columns guess and predicted to a table
    html          the whole consultation as one offline page
    dot, mermaid  a picture of the flow of questions
    json          the rules as data, which every command reads back
    clips         rules that CLIPS runs
    dmn           a model for DMN engines and editors
    table         CSV or a workbook to edit, which import reads back

    \b
    Examples:
      induce export examples/car-fault.kb -o car-fault.html
      induce export support.kb --to sql --dialect postgresql --table tickets
    """
    target = target or target_for(output or "")
    if not target:
        raise click.UsageError(f"say what to write with --to {listing(TARGETS, len(TARGETS), 'or')}")
    options, stored = options_for(target, output, **choices), open_kb(kb, encoding)
    streams.claim_outputs([output], stored.paths, force)
    content, notices = export_of(stored.kb, target, goal, options)
    streams.write(content if isinstance(content, str) else [content], output)
    streams.warn(*notices)

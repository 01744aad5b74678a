"""`induce report`."""

import click

from induce.cli import streams
from induce.cli.options import FILE, goal_option, output_options, table_options
from induce.engine.batch.cases import wanted_columns
from induce.files import STANDARD_STREAM
from induce.kb.storage import open_kb
from induce.report import page
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths, read_sheet


@click.command()
@click.argument("kb", type=FILE)
@click.argument("table", type=FILE, required=False)
@goal_option
@click.option("--title", metavar="TEXT", help="The heading of the page.")
@table_options
@output_options
def report(
    kb: str,
    table: str | None,
    goal: str | None,
    title: str | None,
    reading: ReadOptions,
    output: str | None,
    force: bool,
) -> None:
    """Write one offline page about KB, fit to print, for a reader who will never run this tool.

    It shows the rules as sentences and as a picture, how good they are, and what check proves.
    Given the TABLE that was learned from, it cross-validates the same method. Given newer cases,
    it measures the rules on those, and looks for drift. The page holds no individual case.

    \b
    Example:
      induce report support.kb examples/support.csv -o support.html
    """
    if kb == table == STANDARD_STREAM:
        raise click.UsageError("Only one of KB and TABLE can come from standard input.")
    stored = open_kb(kb, reading.encoding)
    streams.claim_outputs([output], [*stored.paths, *(input_paths(table) if table else [])], force)
    engines = page.engines_to_report(stored.kb, goal, reading)
    sheet = read_sheet(table, reading, wanted=wanted_columns(engines)) if table else None
    with streams.progress_bar("Cross-validating") as progress:
        html, notices = page.report(engines, sheet, reading, title, progress)
    streams.warn(*notices)
    streams.write(html, output)

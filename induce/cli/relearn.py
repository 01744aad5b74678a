"""`induce relearn`."""

from functools import partial

import click

from induce.cli import streams
from induce.cli.options import FILE, goal_option, output_options, table_options
from induce.errors import InduceError
from induce.files import STANDARD_STREAM
from induce.kb.storage import open_kb, text_for
from induce.learn.record import history
from induce.sources.opening import open_cases
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths
from induce.upkeep import relearning
from induce.upkeep.fitting import reading_for


@click.command()
@click.argument("kb", type=FILE)
@click.argument("table", type=FILE)
@click.option("--recount", is_flag=True, help="Keep every rule, and only count the evidence again.")
@goal_option
@table_options
@output_options
def relearn(
    kb: str, table: str, recount: bool, goal: str | None, reading: ReadOptions, output: str | None, force: bool
) -> None:
    """Learn the rules in KB again from TABLE, and print the new knowledge base.

    Comments, prompts, advice and the rules that you added or changed all stay as they are. The
    learned rules are replaced only by ones that are really better. What changed, and which cases
    that fixed and broke, goes to standard error.

    \b
    Example:
      induce relearn january.kb february.csv -o february.kb
    """
    if kb == table == STANDARD_STREAM:
        raise InduceError("only one of KB and TABLE can come from standard input")
    stored = open_kb(kb, reading.encoding)
    streams.claim_outputs([output], [*stored.paths, *input_paths(table)], force)
    goal = relearning.goal_to_relearn(stored.kb, goal)
    past = history(stored.kb, goal)
    options_for = partial(reading_for, stored.kb, past.reading, reading)
    with (
        open_cases(table, reading, past.settings, streams.watcher(), options_for) as (cases, source),
        streams.progress_bar("Learning") as progress,
    ):
        result = relearning.relearn(stored, goal, cases, past, recount, progress, source)
    streams.warn(*result.notices)
    place = output if output and output != STANDARD_STREAM else result.stored.paths[0]
    streams.write(text_for(result.stored, place), output)
    for line in result.summary():
        streams.say(line)

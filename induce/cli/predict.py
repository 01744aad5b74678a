"""`induce predict`."""

import os
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack

import click

from induce.cli import streams
from induce.cli.options import FILE, goal_option, output_options, table_options
from induce.engine.batch.cases import wanted_columns
from induce.engine.batch.results import as_people_write, result_columns
from induce.engine.prepared import Engine, engines_for
from induce.errors import InduceError
from induce.files import STANDARD_STREAM
from induce.importing.remarks import remarks_on
from induce.kb.files import find_kb
from induce.kb.storage import open_kb
from induce.sources.scoring import Scoring
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths
from induce.tables.sheet import Sheet
from induce.tables.stores import Ask, open_store
from induce.tables.writing import scored_file
from induce.words import count


def _write(scoring: Scoring, sheets: Iterator[Sheet], explain: bool, probabilities: bool, output: str | None) -> None:
    results = (
        (sheet, list(map(as_people_write, result_columns(goals, explain, probabilities))))
        for sheet, goals in scoring.scored(sheets)
    )
    try:
        streams.write(scored_file(results, output), output)
    finally:
        streams.warn(*scoring.notices)
    guesses = f", {scoring.guesses:,} of them by a guess" * bool(scoring.guesses)
    streams.say(f"Scored {count(scoring.rows, 'row')}{guesses}.")
    streams.warn(*scoring.left_open, *scoring.watch.warnings())


@click.command()
@click.argument("kb", type=FILE)
@click.argument("table", type=FILE)
@goal_option
@click.option("--explain", is_flag=True, help="Add the number of questions a row needs, and the reason for its result.")
@click.option("--probabilities", is_flag=True, help="Add the probability of each class.")
@table_options
@output_options
def predict(
    kb: str,
    table: str,
    goal: str | None,
    explain: bool,
    probabilities: bool,
    reading: ReadOptions,
    output: str | None,
    force: bool,
) -> None:
    """Score the rows of TABLE with the rules in KB.

    The result is CSV: the rows as they came, then predicted, confidence and rule; and risk, or
    low and high, where the rules have them. A guess, made because something that the rules
    need is blank, has no rule.

    \b
    Example:
      induce predict support.kb examples/support.csv -o scored.csv
    """
    if kb == table == STANDARD_STREAM:
        raise InduceError("only one of KB and TABLE can come from standard input")
    streams.claim_outputs([output], [find_kb(kb), *input_paths(table)], force)
    ready: Future[list[Engine]] = Future()

    def wanted() -> Iterator[str]:
        yield from wanted_columns(ready.result())

    with ExitStack() as stack:

        def start_reading() -> Iterator[Sheet]:
            store = stack.enter_context(open_store(table, reading, streams.watcher()))
            return store.batches(Ask(verbatim=True, to_score=True, wanted=wanted()), "Scoring")

        # polars reads the first cases while Python parses the rules. A pipe or a server could keep it waiting.
        early, engines = start_reading() if os.path.isfile(table) else None, []
        try:
            stored = open_kb(kb, reading.encoding)
            engines = engines_for(stored.kb, goal)
        finally:
            ready.set_result(engines)
        streams.claim_outputs([output], stored.paths, force=True)
        streams.warn(*remarks_on(stored))
        _write(Scoring(engines, reading), early or start_reading(), explain, probabilities, output)

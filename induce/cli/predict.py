"""`induce predict`."""

import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import click
import numpy as np

from induce.assess.watching import drift_warnings
from induce.cli import streams
from induce.cli.options import FILE, goal_option, output_options, table_options
from induce.errors import InduceError
from induce.files import STANDARD_STREAM
from induce.importing.remarks import remarks_on
from induce.infer.cases import Cases, score_goals, wanted_columns
from induce.infer.engine import Engine
from induce.infer.results import as_people_write, engines_for, result_columns
from induce.kb.storage import find_kb, open_kb
from induce.tables.reading import input_paths, read_sheet
from induce.tables.sheet import Sheet
from induce.tables.table import ReadOptions
from induce.words import count, on_lines, quoted


def _report(sheet: Sheet, goals: list[Cases]) -> None:
    guesses = int(np.any([cases.scores.guessed for cases in goals], 0).sum())
    streams.say(f"Scored {count(len(sheet), 'row')}{f', {guesses:,} of them by a guess' if guesses else ''}.")
    for cases in goals:
        if lines := sheet.lines[~cases.scores.concluded].tolist():
            about = f" about {quoted(cases.scores.run.engine.goal)}" if len(goals) > 1 else ""
            streams.warn(f"no conclusion{about} for {count(len(lines), 'row')} ({on_lines(lines)})")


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

    # polars reads the cases on other cores while Python parses the rules. A pipe could keep a thread waiting.
    with ThreadPoolExecutor(1) as pool:
        early = pool.submit(read_sheet, table, reading, True, wanted()) if os.path.isfile(table) else None
        engines = []
        try:
            stored = open_kb(kb, reading.encoding)
            engines = engines_for(stored.kb, goal)
        finally:
            ready.set_result(engines)
        sheet = early.result() if early else read_sheet(table, reading, True, wanted())
    streams.claim_outputs([output], stored.paths, force=True)
    streams.warn(*remarks_on(stored))
    goals = score_goals(engines, sheet, reading)
    streams.warn(*dict.fromkeys(notice for cases in goals for notice in cases.notices))
    streams.write_table(sheet, list(map(as_people_write, result_columns(goals, explain, probabilities))), output)
    _report(sheet, goals)
    streams.warn(*drift_warnings(goals, sheet, reading))

"""`induce predict`."""

import os
from concurrent.futures import ThreadPoolExecutor

import click

from induce.cli import streams
from induce.cli.options import FILE, goal_option, output_options, table_options
from induce.errors import InduceError
from induce.files import STANDARD_STREAM
from induce.infer.cases import result_columns, rows_where, score_sheet
from induce.infer.engine import Engine
from induce.kb.storage import find_kb, load_kb
from induce.tables.reading import input_paths, read_sheet
from induce.tables.table import ReadOptions
from induce.tables.writing import with_results
from induce.words import count, on_lines


@click.command()
@click.argument("kb", type=FILE)
@click.argument("table", type=FILE)
@goal_option
@click.option("--explain", is_flag=True, help="Add the number of questions a row needs, and the reason for its result.")
@table_options
@output_options
def predict(
    kb: str,
    table: str,
    goal: str | None,
    explain: bool,
    reading: ReadOptions,
    output: str | None,
    force: bool,
) -> None:
    """Score the rows of TABLE with the rules in KB.

    The result is CSV: the rows as they came, then predicted, confidence and rule. A prediction
    without a rule is a guess, made because something that the rules test is blank.

    \b
    Example:
      induce predict support.kb examples/support.csv -o scored.csv
    """
    if kb == table == STANDARD_STREAM:
        raise InduceError("only one of KB and TABLE can come from standard input")
    streams.claim_outputs([output], [find_kb(kb), *input_paths(table)], force)
    # polars reads the cases on other cores while Python parses the rules. A pipe could keep a thread waiting.
    with ThreadPoolExecutor(1) as pool:
        early = pool.submit(read_sheet, table, reading, to_score=True) if os.path.isfile(table) else None
        engine = Engine(load_kb(kb), goal)
        sheet = early.result() if early else read_sheet(table, reading, to_score=True)
    cases = score_sheet(engine, sheet, reading)
    streams.warn(*cases.notices)
    streams.write(with_results(sheet, result_columns(engine, cases, explain)), output)
    outcomes = cases.scores.outcomes
    guesses = len(rows_where(cases, [outcome.guessed for outcome in outcomes]))
    streams.say(f"Scored {count(len(sheet), 'row')}{f', {guesses:,} of them by a guess' if guesses else ''}.")
    if open_lines := sheet.lines[rows_where(cases, [outcome.value is None for outcome in outcomes])].tolist():
        streams.warn(f"no conclusion for {count(len(open_lines), 'row')} ({on_lines(open_lines)})")

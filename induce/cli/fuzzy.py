"""`induce fuzzy`."""

from collections.abc import Mapping, Sequence

import click
import numpy as np

from induce.cli import streams
from induce.cli.fuzzy_dialogue import ask_for_inputs, parse_answer
from induce.cli.options import FILE, json_option, output_options, table_options
from induce.cli.plotting import plot_option
from induce.errors import InduceError
from induce.files import STANDARD_STREAM
from induce.fuzzy import Controller, load_fcl
from induce.fuzzy.controller import Trace
from induce.fuzzy.explain import explanation_lines, explanation_of, outputs_of, result_lines, scale_text, unfired_text
from induce.fuzzy.picture import draw, layout
from induce.pictures import drawing
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths
from induce.words import count, quoted


def _given_inputs(controller: Controller, given: Sequence[str]) -> dict[str, float]:
    case: dict[str, float] = {}
    for item in given:
        text, sign, answer = item.partition("=")
        if not sign:
            raise InduceError(f"--given takes NAME=VALUE, not {quoted(item)}")
        if (name := controller.input_called(text)) in case:
            raise InduceError(f"--given names {quoted(name)} twice")
        if (value := parse_answer(answer)) is None:
            raise InduceError(f"--given {name} needs a number such as 2.5, not {quoted(answer)}")
        case[name] = value
    return case


def _warn_of_ranges(controller: Controller, case: Mapping[str, float]) -> None:
    for name, value in case.items():
        if (variable := controller.block.inputs[name]).outside(np.array(value)):
            streams.warn(f"{quoted(name)} is {value:g}, outside its RANGE of {scale_text(variable)}")


def _run_table(
    controller: Controller,
    path: str,
    given: Mapping[str, float],
    reading: ReadOptions,
    explain: bool,
    output: str | None,
) -> None:
    # These load polars, which a single case should not wait for.
    from induce.fuzzy.scoring import BATCH_BYTES, TableRun
    from induce.tables.stores import Ask, open_store
    from induce.tables.writing import scored_file

    run = TableRun(controller, given, reading, explain)
    with open_store(path, reading, streams.watcher()) as store:
        sheets = store.batches(Ask(True, True, controller.needed, size=BATCH_BYTES), "Evaluating")
        streams.write(scored_file(run.scored(sheets), output), output)
    streams.say(f"Evaluated {count(run.rows, 'row')}.")
    streams.warn(*run.warnings())


def _run_case(
    controller: Controller, case: Mapping[str, float], explain: bool, as_json: bool, output: str | None
) -> Trace:
    block, trace = controller.block, next(controller.traces(case))
    outputs = outputs_of(trace)
    for name, result in trace.results.items():
        if result.unfired[0]:
            streams.warn(f"no rule fired for {quoted(name)}, so {unfired_text(block.outputs[name])}")
        elif outputs[name] is None:
            streams.warn(f"{quoted(name)} has no value, because an input is unknown or a function is undefined")
    if as_json:
        # No name in FCL holds a space, so the longer key cannot hide an output.
        key = "the explanation" if "explanation" in outputs else "explanation"
        streams.write_json(outputs | ({key: explanation_of(block, trace)} if explain else {}), output)
    else:
        streams.write_lines(explanation_lines(block, case, trace) if explain else result_lines(trace), output)
    return trace


@click.command()
@click.argument("fcl", metavar="FILE.fcl", type=FILE)
@click.argument("table", type=FILE, required=False)
@click.option("--given", multiple=True, metavar="NAME=VALUE", help="An input's value; with a table, for every row.")
@click.option("--explain", is_flag=True, help="Show each term's degree and each rule's strength.")
@click.option("--block", metavar="NAME", help="The function block to run, if the file has several.")
@json_option
@plot_option
@table_options
@output_options
def fuzzy(
    fcl: str,
    table: str | None,
    given: tuple[str, ...],
    explain: bool,
    block: str | None,
    as_json: bool,
    plot: str | None,
    reading: ReadOptions,
    output: str | None,
    force: bool,
) -> None:
    """Run the fuzzy controller in FILE.fcl on one case, or on the rows of TABLE.

    Inputs that are not --given are asked for, unless only a --plot is wanted. With a table, the
    result is CSV: the rows as they came, then a column for each output.

    \b
    Examples:
      induce fuzzy examples/thermostat.fcl --given error=1.5 --given rate=0.2 --explain
      induce fuzzy examples/thermostat.fcl examples/thermostat-readings.csv
      induce fuzzy examples/thermostat.fcl --plot thermostat.png
    """
    if fcl == table == STANDARD_STREAM:
        raise InduceError("only one of FILE.fcl and TABLE can come from standard input")
    if table and as_json:
        raise InduceError("--json is for one case; the result for a table is CSV")
    streams.claim_outputs([output, plot], [fcl, *(input_paths(table) if table else [])], force)
    controller = Controller(load_fcl(fcl, block, reading.encoding))
    rows, columns = layout(controller.block) if plot else (0, 0)
    case, trace = _given_inputs(controller, given), None
    if not table and (not plot or explain or as_json or output):
        case = ask_for_inputs(controller, case)
    _warn_of_ranges(controller, case)
    # Without an output, the degrees of the terms are all that there is to show.
    explain = explain or not controller.block.outputs
    if table:
        _run_table(controller, table, case, reading, explain, output)
    elif case.keys() >= set(controller.needed):
        trace = _run_case(controller, case, explain, as_json, output)
    if plot:
        with drawing(plot, 4.8 * columns, 3.6 * rows) as figure:
            draw(figure, controller, case, trace)
        streams.say(f"Drew {plot}.")
    streams.warn(*controller.notices)
    if trace and None in outputs_of(trace).values():
        click.get_current_context().exit(1)

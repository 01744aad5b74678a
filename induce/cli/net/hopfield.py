"""`induce net hopfield`."""

import shutil
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click
import numpy as np

from induce.cli import streams
from induce.cli.options import FILE, FiniteRange, output_options, seed_option, table_options
from induce.errors import InduceError
from induce.files import STANDARD_STREAM
from induce.neural.hopfield import CAPACITY, Match, match, recall, unstable, weights_for
from induce.tables.reading import input_paths
from induce.tables.table import Array, ReadOptions
from induce.values import spell
from induce.words import count, listing, quoted

if TYPE_CHECKING:
    from induce.neural.patterns import Patterns

_MOST_VERDICTS = 20


def _warnings(stored: "Patterns", weights: Array, rule: str) -> Iterator[str]:
    patterns, units = stored.states.shape
    mend = "; --rule pseudo-inverse holds more patterns, and similar ones" if rule == "hebb" else ""
    if patterns > (capacity := max(1, int(CAPACITY[rule] * units))):
        yield f"{patterns:,} patterns are past the capacity of {units:,} units, which is about {capacity:,}{mend}"
    if lost := [quoted(stored.names[at]) for at in np.flatnonzero(unstable(weights, stored.states))]:
        yield f"the other patterns make {listing(lost)} unstable, and so impossible to recall{mend}"
    first: dict[bytes, str] = {}
    for name, state in zip(stored.names, stored.states, strict=True):
        if (twin := first.setdefault(state.tobytes(), name)) != name:
            yield f"{quoted(name)} has the same units on as {quoted(twin)}, and will be recalled by that name"


def _unit_names(stored: "Patterns") -> list[str]:
    width = stored.width or 1
    return list(stored.columns) or [f"r{at // width + 1}c{at % width + 1}" for at in range(stored.states.shape[1])]


def _weights_csv(stored: "Patterns", weights: Array, rule: str) -> Iterator[bytes]:
    import polars as pl

    from induce.tables.writing import csv_chunks

    names, shown = _unit_names(stored), weights.astype(int) if rule == "hebb" else weights.round(6) + 0.0
    return csv_chunks(["unit", *names], [pl.Series(names), *map(pl.Series, shown)])


def _recalled_csv(stored: "Patterns", probes: "Patterns", states: Array, found: Match) -> Iterator[bytes]:
    import polars as pl

    from induce.tables.sheet import Sheet
    from induce.tables.writing import coded, with_results

    units, levels = _unit_names(stored), [spell(level) for level in stored.levels]
    columns = [coded(str(at), levels, (unit > 0).astype(int)) for at, unit in enumerate(states.T)]
    if any(probes.names):
        units, columns = [probes.name_column, *units], [pl.Series("name", [n or None for n in probes.names]), *columns]
    results = [
        coded("predicted", stored.names, np.where(found.differences == 0, found.nearest, -1)),
        coded("nearest", stored.names, found.nearest),
        pl.Series("differences", found.differences),
    ]
    return with_results(Sheet(probes.source, pl.DataFrame(columns), np.array(probes.lines), units), results)


def _verdict(stored: "Patterns", probes: "Patterns", found: Match, at: int) -> str:
    probe = f"probe {at + 1}" + (f" ({probes.names[at]})" if probes.names[at] else "")
    nearest = stored.names[found.nearest[at]]
    if not found.differences[at]:
        return f"{probe}: recalled {nearest}"
    if found.inverse_of[at] >= 0:
        return f"{probe}: no stored pattern, but the inverse of {stored.names[found.inverse_of[at]]}"
    return f"{probe}: no stored pattern; {count(int(found.differences[at]), 'unit')} away from {nearest}"


def _side_by_side(probe: Array, state: Array, width: int) -> Iterator[str]:
    # Two characters make a cell about square, where the terminal has room.
    wide = 4 * width + 4 <= shutil.get_terminal_size().columns
    marks = {1: "██", -1: "· ", 0: "? "} if wide else {1: "█", -1: "·", 0: "?"}
    for start in range(0, len(probe), width):
        left, right = ("".join(marks[unit] for unit in it[start : start + width]) for it in (probe, state))
        arrow = " -> " if start // width == len(probe) // width // 2 else "    "
        yield (left.ljust(len(marks[1]) * width) + arrow + right).rstrip()


@click.command(short_help="Recall stored patterns from noisy ones.")
@click.argument("patterns", type=FILE)
@click.argument("probes", type=FILE, required=False)
@click.option(
    "--rule",
    type=click.Choice(list(CAPACITY), case_sensitive=False),
    default="hebb",
    show_default=True,
    help="pseudo-inverse suits many or similar patterns.",
)
@click.option("--weights", "wants_weights", is_flag=True, help="Print the weights in place of the recalled patterns.")
@click.option(
    "--threshold", type=FiniteRange(), metavar="X", help="The least grey level that is on.  [default: halfway]"
)
@click.option("--width", type=click.IntRange(1, 4096), metavar="N", help="Draw N units to a line.")
@seed_option
@table_options
@output_options
def hopfield(
    patterns: str,
    probes: str | None,
    rule: str,
    wants_weights: bool,
    threshold: float | None,
    width: int | None,
    seed: int,
    reading: ReadOptions,
    output: str | None,
    force: bool,
) -> None:
    """Store PATTERNS in a Hopfield memory, and let each of PROBES settle to a stable state.

    Each file is a table with a pattern a row (0/1, -1/1 or grey levels), or text with grids of
    # and . between empty lines, each below its name. A terminal shows grids. Otherwise the result
    is CSV: each state reached, and as predicted the name of the stored pattern, if it is one.

    \b
    Example:
      induce net hopfield examples/shapes.txt examples/shapes-noisy.txt
    """
    from induce.neural.patterns import read_probes, read_stored

    if probes is None and not wants_weights:
        raise click.UsageError("Name a file of PROBES, or ask for --weights.")
    if patterns == probes == STANDARD_STREAM:
        raise InduceError("only one of PATTERNS and PROBES can come from standard input")
    streams.claim_outputs([output], [*input_paths(patterns), *input_paths(probes or patterns)], force)
    stored = read_stored(patterns, reading, threshold)
    given = None if probes is None else read_probes(probes, reading, stored, threshold)
    weights, units = weights_for(stored.states, rule), stored.states.shape[1]
    streams.warn(*stored.notices, *(given.notices if given else ()), *_warnings(stored, weights, rule))
    streams.say(f"Stored {count(len(stored.names), 'pattern')} of {units:,} units: {listing(stored.names)}.")
    if wants_weights:
        streams.write(_weights_csv(stored, weights, rule), output)
    if given is None:
        return
    states = recall(weights, given.states, seed)
    found = match(states, stored.states)
    if sys.stdout.isatty() and not (output or wants_weights):
        for at, (probe, state) in enumerate(zip(given.states, states, strict=True)):
            grids = _side_by_side(probe, state, width or stored.width or given.width or min(units, 32))
            streams.write_lines(["", _verdict(stored, given, found, at), *grids])
    else:
        if not wants_weights:
            streams.write(_recalled_csv(stored, given, states, found), output)
        for at in range(len(states) if len(states) <= _MOST_VERDICTS else 0):
            streams.say(_verdict(stored, given, found, at))
    if missed := np.count_nonzero(found.differences):
        mend = "; if the patterns are alike, try --rule pseudo-inverse" if rule == "hebb" else ""
        streams.warn(f"{missed:,} of {count(len(states), 'probe')} reached no stored pattern{mend}")
    else:
        streams.say("Every probe reached a stored pattern.")

"""`induce net hopfield`."""

import shutil
import sys
from collections.abc import Iterator

import click

from induce.cli import streams
from induce.cli.options import FILE, FiniteRange, output_options, seed_option, table_options
from induce.errors import InduceError
from induce.files import STANDARD_STREAM
from induce.neural.hopfield import CAPACITY
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths
from induce.tables.table import Array
from induce.words import count, listing

_MOST_VERDICTS = 20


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
    from induce.neural.memory import Memory, Recollection
    from induce.neural.patterns import read_probes, read_stored

    if probes is None and not wants_weights:
        raise click.UsageError("Name a file of PROBES, or ask for --weights.")
    if patterns == probes == STANDARD_STREAM:
        raise InduceError("only one of PATTERNS and PROBES can come from standard input")
    streams.claim_outputs([output], [*input_paths(patterns), *input_paths(probes or patterns)], force)
    stored = read_stored(patterns, reading, threshold)
    given = None if probes is None else read_probes(probes, reading, stored, threshold)
    memory = Memory(stored, rule)
    units = len(memory.units)
    streams.warn(*stored.notices, *(given.notices if given else ()), *memory.doubts())
    streams.say(f"Stored {count(len(stored.names), 'pattern')} of {units:,} units: {listing(stored.names)}.")
    if wants_weights:
        streams.write_table(memory.weight_sheet(), [], output)
    if given is None:
        return
    recalled = Recollection(memory, given, seed)
    if sys.stdout.isatty() and not (output or wants_weights):
        for at, (probe, state) in enumerate(zip(given.states, recalled.states, strict=True)):
            grids = _side_by_side(probe, state, width or stored.width or given.width or min(units, 32))
            streams.write_lines(["", recalled.verdict(at), *grids])
    else:
        if not wants_weights:
            streams.write_table(recalled.sheet(), recalled.results(), output)
        for at in range(len(given.states) if len(given.states) <= _MOST_VERDICTS else 0):
            streams.say(recalled.verdict(at))
    if doubts := recalled.doubts():
        streams.warn(*doubts)
    else:
        streams.say("Every probe reached a stored pattern.")

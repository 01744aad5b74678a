"""`induce ga run` and `induce ga target`, which search over strings of bits."""

import math
from collections.abc import Callable
from fractions import Fraction

import click

from induce.cli import streams
from induce.cli.ga.search import Run, bit_crossover_options, search_options
from induce.cli.limits import within
from induce.cli.options import FILE
from induce.errors import InduceError
from induce.genetic import target as puzzle
from induce.genetic.bits import LIMITS, BitStrings, bit_text
from induce.genetic.pictures import plot_fitness
from induce.genetic.user_fitness import ALL_RULED_OUT, FileFitness
from induce.limits import ANY_NUMBER
from induce.tables.table import Array
from induce.values import spell


def _json_number(number: float | Fraction) -> float | None:
    """JSON has no infinity."""
    if not math.isfinite(number):
        return None
    return int(number) if number == int(number) else float(number)


@click.command("run")
@click.argument("file", type=FILE, metavar="FITNESS.py")
@click.option("--bits", type=within(LIMITS["bits"]), required=True, metavar="N", help="The length of a chromosome.")
@click.option("--stop-at", type=within(ANY_NUMBER), metavar="F", help="Stop on reaching this fitness.")
@bit_crossover_options
@search_options
def run_file(file: str, bits: int, crossover: str | None, point: int | None, run: Run) -> int:
    """Find the bits that maximise a Python function of your own.

    FITNESS.py is run as a program. It defines fitness(bits), which gets a list of 0s and 1s and
    returns a number; or fitness_batch(population), which gets a numpy array with a row for each
    chromosome and returns a number for each row.

    \b
    Example:
      induce ga run examples/knapsack.py --bits 20
    """
    run.claim_outputs(file)
    search = run.search(BitStrings(bits, FileFitness(file), crossover, point))
    best, fitness = bit_text(search.best), search.best_fitness
    run.report({"bits": best, "fitness": _json_number(fitness)}, [best, f"fitness {spell(fitness)}"])
    if run.plot:
        plot_fitness(run.plot, search)
    if fitness == -math.inf:
        streams.warn(ALL_RULED_OUT)
    return int(fitness == -math.inf)


def _parsed_by(parse: Callable[[str], object]) -> Callable[[str], object]:
    def convert(text: str) -> object:
        try:
            return parse(text)
        except InduceError as fault:
            raise click.BadParameter(f"{fault.cause}.") from None

    return convert


# A negative target would be taken for an option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("number", metavar="N", type=_parsed_by(puzzle.exact_number))
@click.option("--genes", type=within(puzzle.GENES), metavar="N", help="Four bits each.")
@click.option(
    "--decode",
    "given",
    metavar="BITS",
    type=_parsed_by(puzzle.chromosome_of),
    help="Read this chromosome; do not search.",
)
@bit_crossover_options
@search_options
def target(
    number: Fraction, genes: int | None, given: Array | None, crossover: str | None, point: int | None, run: Run
) -> int:
    """Find digits and operators that make N, applied from left to right.

    The exit status is 1 if it only comes near.

    \b
    Example:
      induce ga target 42
      induce ga target 23 --decode 011010100101110001001101001010100001
    """
    run.claim_outputs()
    search = None
    if (best := given) is None:
        search = run.search(puzzle.Expressions(number, genes, crossover, point))
        best = search.best
    elif run.plot:
        raise InduceError("--decode does not search, so there is nothing to --plot")
    expression, value = puzzle.decode(best)
    facts = {
        "expression": expression,
        "value": None if value is None else _json_number(value),
        "bits": bit_text(best),
        "exact": value == number,
    }
    outcome = f"{expression} = {value}" if value is not None else f"{expression or 'The chromosome'} has no value"
    run.report(facts, [outcome, bit_text(best)])
    if search and run.plot:
        plot_fitness(run.plot, search)
    if value != number:
        mend = ". More --generations or --genes, or another --seed, may hit it" if search else ""
        streams.warn(puzzle.shortfall(number, value) + mend)
    return int(value != number)

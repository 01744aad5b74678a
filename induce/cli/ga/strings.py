"""`induce ga run` and `induce ga target`, which search over strings of bits or numbers."""

import math
from collections.abc import Callable
from fractions import Fraction

import click

from induce.cli import streams
from induce.cli.ga.search import Run, crossover_options, search_options
from induce.cli.limits import within
from induce.cli.options import FILE
from induce.errors import InduceError
from induce.genetic import target as puzzle
from induce.genetic.bits import bit_text
from induce.genetic.pictures import plot_fitness
from induce.genetic.reals import Ranges, parse_ranges
from induce.genetic.strings import LIMITS
from induce.genetic.user_fitness import ALL_RULED_OUT, FileFitness, users_problem
from induce.limits import ANY_NUMBER
from induce.tables.table import Array
from induce.values import spell


def _json_number(number: float | Fraction) -> float | None:
    """JSON has no infinity."""
    if not math.isfinite(number):
        return None
    return int(number) if number == int(number) else float(number)


def _parsed_by(parse: Callable[[str], object]) -> Callable[[str], object]:
    def convert(text: str) -> object:
        try:
            return parse(text)
        except InduceError as fault:
            raise click.BadParameter(f"{fault.cause}.") from None

    return convert


@click.command("run")
@click.argument("file", type=FILE, metavar="FITNESS.py")
@click.option("--bits", type=within(LIMITS["bits"]), metavar="N", help="A chromosome is N bits.")
@click.option(
    "--real",
    type=_parsed_by(parse_ranges),
    multiple=True,
    metavar="LOW..HIGH,...",
    help="A chromosome is a number from each range; -5..5x20 is twenty alike.",
)
@click.option("--minimise", "--minimize", is_flag=True, help="Look for the lowest fitness, not the highest.")
@click.option("--stop-at", type=within(ANY_NUMBER), metavar="F", help="Stop on reaching this fitness.")
@crossover_options
@search_options
def run_file(
    file: str, bits: int | None, real: tuple[Ranges, ...], crossover: str | None, point: int | None, run: Run
) -> int:
    """Find the bits or numbers that maximise or minimise a Python function of your own.

    FITNESS.py is run as a program. It defines fitness(chromosome), which gets a list of 0s and 1s,
    or of numbers, and returns a number; or fitness_batch(population), which gets a numpy array with
    a row for each chromosome and returns a number for each row.

    \b
    Example:
      induce ga run examples/knapsack.py --bits 20
      induce ga run examples/cooling.py --real 0..40,40..100,1..60 --minimise
    """
    run.claim_outputs(file)
    ranges = [ends for given in real for ends in given] or None
    search = run.search(users_problem(FileFitness(file), bits, ranges, crossover, point))
    fitness = search.plan.sign * search.best_fitness
    line = ", ".join(map(str, search.best.tolist())) if real else bit_text(search.best)
    best = {"values": search.best.tolist()} if real else {"bits": line}
    run.report({**best, "fitness": _json_number(fitness)}, [line, f"fitness {spell(fitness)}"])
    if run.plot:
        plot_fitness(run.plot, search)
    if ruled_out := search.best_fitness == -math.inf:
        streams.warn(ALL_RULED_OUT)
    return int(ruled_out)


# A negative target would be taken for an option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("number", metavar="N", type=_parsed_by(puzzle.exact_number))
@click.option("--genes", type=within(puzzle.GENES), metavar="N", help="Four bits each.")
@click.option(
    "--decode",
    "given",
    metavar="BITS",
    type=_parsed_by(puzzle.chromosome_of),
    help="Show the value and the fitness of this chromosome; do not search.",
)
@crossover_options
@search_options
def target(
    number: Fraction, genes: int | None, given: Array | None, crossover: str | None, point: int | None, run: Run
) -> int:
    """Find digits and operators that make N, applied from left to right.

    The exit status is 1 if it only comes near.

    \b
    Example:
      induce ga target 2027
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
    fitness = float(puzzle.closeness(number, best[None])[0])
    facts = {
        "expression": expression,
        "value": None if value is None else _json_number(value),
        "bits": bit_text(best),
        "exact": value == number,
        "fitness": _json_number(fitness),
    }
    outcome = f"{expression} = {value}" if value is not None else f"{expression or 'The chromosome'} has no value"
    run.report(facts, [outcome, bit_text(best), *([] if search else [puzzle.fitness_text(number, value)])])
    if search and run.plot:
        plot_fitness(run.plot, search)
    if value != number:
        mend = ". More --generations or --genes, or another --seed, may hit it" if search else ""
        streams.warn(puzzle.shortfall(number, value) + mend)
    return int(value != number)

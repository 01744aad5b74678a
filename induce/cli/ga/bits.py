"""`induce ga run` and `induce ga target`, which search over strings of bits."""

import math
import re
from fractions import Fraction
from functools import partial

import click
import numpy as np

from induce.cli import streams
from induce.cli.ga.plots import plot_fitness
from induce.cli.ga.search import Run, bit_crossover, bit_crossover_options, search_options
from induce.cli.options import FILE, FiniteRange
from induce.errors import InduceError
from induce.genetic import target as puzzle
from induce.genetic.bits import BitStrings, bit_text
from induce.genetic.engine import Plan
from induce.genetic.user_fitness import UserFitness
from induce.tables.table import Array
from induce.values import spell


def _fitness_words(fitness: float) -> str:
    return f"fitness {fitness:.10g}"


def _json_number(number: float | Fraction) -> float | None:
    """JSON has no infinity."""
    if not math.isfinite(number):
        return None
    return int(number) if number == int(number) else float(number)


@click.command("run")
@click.argument("file", type=FILE, metavar="FITNESS.py")
@click.option("--bits", type=click.IntRange(1), required=True, metavar="N", help="The length of a chromosome.")
@click.option("--stop-at", type=FiniteRange(-math.inf), metavar="F", help="Stop on reaching this fitness.")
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
    problem = BitStrings(bits, UserFitness(file), *bit_crossover(crossover, point))
    search, best = run.search(problem, Plan(), _fitness_words)
    fitness = search.best_fitness
    run.report(
        {"bits": bit_text(best), "fitness": _json_number(fitness)}, [bit_text(best), f"fitness {spell(fitness)}"]
    )
    plot_fitness(run.plot, search)
    if fitness == -math.inf:
        streams.warn("every chromosome tried was ruled out; a penalty that grows with the fault guides a search better")
    return int(fitness == -math.inf)


def _exact_number(_: click.Context, __: click.Parameter, text: str) -> Fraction:
    if not re.fullmatch(r"[-+]?[0-9]{1,20}(?:\.[0-9]{1,10}|/[1-9][0-9]{0,9})?", text):
        raise click.BadParameter(f"{text!r} is not a number such as 42, -7, 2.5 or 22/7, with up to 20 digits.")
    return Fraction(text)


def _genes(_: click.Context, __: click.Parameter, text: str | None) -> Array | None:
    if text is None:
        return None
    if not re.fullmatch(f"(?:[01]{{4}}){{1,{puzzle.MAX_GENES}}}", text := "".join(text.split())):
        raise click.BadParameter(f"it must be 0s and 1s, four for each of up to {puzzle.MAX_GENES} genes.")
    return np.array(list(map(int, text)), np.uint8)


# A negative target would be taken for an option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("number", metavar="N", callback=_exact_number)
@click.option("--genes", type=click.IntRange(1, puzzle.MAX_GENES), metavar="N", help="Four bits each.")
@click.option("--decode", "given", metavar="BITS", callback=_genes, help="Read this chromosome; do not search.")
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
        length = puzzle.GENE_BITS * (genes or puzzle.genes_for(number))
        problem = BitStrings(
            length, partial(puzzle.closeness, number), *bit_crossover(crossover, point, puzzle.CROSSOVER)
        )
        search, best = run.search(problem, puzzle.PLAN, _fitness_words)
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
    if search:
        plot_fitness(run.plot, search)
    if value != number:
        miss = "" if value is None else f"; it only comes near, {abs(number - value)} away"
        mend = ". More --generations or --genes, or another --seed, may hit it" if search else ""
        streams.warn(f"this is not exactly {number}{miss}{mend}")
    return int(value != number)

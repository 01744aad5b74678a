"""Digits and operators, applied from left to right, that make a number."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from functools import partial

import numpy as np

from induce.errors import InduceError
from induce.genetic.bits import BitStrings
from induce.genetic.engine import Plan
from induce.limits import check_limits, whole
from induce.tables.table import Array

GENE_BITS = 4
SYMBOLS = "0123456789+-*/"
_PLUS, _MINUS, _TIMES, _OVER = range(10, 14)

MAX_GENES = 500
"""Beyond this, a near miss could be too near for a float to hold its fitness."""

GENES = whole(1, MAX_GENES)


def genes_for(target: Fraction) -> int:
    """Room for the digits and operators that the target needs, and for the many genes that get skipped."""
    return min(MAX_GENES, 24 + 6 * len(str(abs(target.numerator) * target.denominator)))


def genes_of(bits: Array) -> Array:
    genes: Array = bits.reshape(*bits.shape[:-1], -1, GENE_BITS) @ np.array([8, 4, 2, 1], np.uint8)
    return genes


def expressed(genes: Iterable[int]) -> list[int]:
    """The genes that count: a digit and an operator by turns, ending on a digit. All others are skipped."""
    kept = []
    wants_digit = True
    for gene in genes:
        if gene < _PLUS if wants_digit else _PLUS <= gene <= _OVER:
            kept.append(gene)
            wants_digit = not wants_digit
    return kept[:-1] if wants_digit else kept


def _ratio(symbols: list[int]) -> tuple[int, int]:
    """Numerator and denominator, unreduced. The denominator is 0 for no digits, or after a division by zero."""
    above, below = (symbols[0], 1) if symbols else (0, 0)
    for operator, digit in zip(symbols[1::2], symbols[2::2], strict=True):
        if operator == _TIMES:
            above *= digit
        elif operator == _OVER:
            below *= digit
        else:
            above += below * (digit if operator == _PLUS else -digit)
    return above, below


def decode(bits: Array) -> tuple[str, Fraction | None]:
    """A chromosome's expression, and its value if it has one."""
    symbols = expressed(genes_of(bits).tolist())
    above, below = _ratio(symbols)
    return " ".join(SYMBOLS[gene] for gene in symbols), Fraction(above, below) if below else None


def closeness(target: Fraction, population: Array) -> Array:
    """1 / |target - value|: infinite for a hit, and 0 for a chromosome without a value."""
    scores = []
    wanted_above, wanted_below = target.as_integer_ratio()
    for genes in genes_of(population).tolist():
        above, below = _ratio(expressed(genes))
        miss = abs(wanted_above * below - above * wanted_below)
        scores.append(0.0 if not below else below * wanted_below / miss if miss else math.inf)
    return np.array(scores)


def exact_number(text: str) -> Fraction:
    if not re.fullmatch(r"[-+]?[0-9]{1,20}(?:\.[0-9]{1,10}|/[1-9][0-9]{0,9})?", text):
        raise InduceError(f"{text!r} is not a number such as 42, -7, 2.5 or 22/7, with up to 20 digits")
    return Fraction(text)


def chromosome_of(text: str) -> Array:
    if not re.fullmatch(f"(?:[01]{{{GENE_BITS}}}){{1,{MAX_GENES}}}", text := "".join(text.split())):
        raise InduceError(f"a chromosome must be 0s and 1s, four for each of up to {MAX_GENES} genes")
    return np.array(list(map(int, text)), np.uint8)


class Expressions(BitStrings):
    # Near misses are traps here, from which only several changes at once lead out: hence a ring, where each
    # chromosome climbs a hill of its own.
    usual_plan = Plan(population=200, selection="ring", patience=None, generations=1000)
    # It hands on runs of whole genes, which uniform crossover would break up.
    usual_crossover = "two-point"

    def __init__(self, target: Fraction, genes: int | None, crossover: str | None, point: int | None) -> None:
        check_limits({"genes": GENES}, genes=genes)
        super().__init__(GENE_BITS * (genes or genes_for(target)), partial(closeness, target), crossover, point)


def shortfall(target: Fraction, value: Fraction | None) -> str:
    """Words for a value that is not the target."""
    miss = "" if value is None else f"; it only comes near, {abs(target - value)} away"
    return f"this is not exactly {target}{miss}"


def fitness_text(target: Fraction, value: Fraction | None) -> str:
    """The fitness of a value, with its working."""
    if value is None:
        return "fitness 0, as there is no value"
    if value == target:
        return "fitness infinite, as the value is the target"
    working = f"1 / |{target} - {f'({value})' if value < 0 else value}|"
    return f"fitness {float(1 / abs(target - value)):.10g} = {working}"

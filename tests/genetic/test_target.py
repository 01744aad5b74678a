import json
import operator
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from induce.genetic.target import closeness, decode

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def left_to_right(expression):
    first, *rest = expression.split()
    value = Fraction(first)
    for sign, digit in zip(rest[::2], rest[1::2], strict=True):
        value = OPERATORS[sign](value, int(digit))
    return value


def bits(text):
    return np.array(list(map(int, text.replace(" ", ""))), np.uint8)


@pytest.mark.parametrize(
    ("text", "expression", "value"),
    [
        ("011010100101110001001101001010100001", "6 + 5 * 4 / 2 + 1", 23),
        ("1010 0010 0010 1110 1010 1111 1011 0111 1100", "2 + 7", 9),
        ("0001 1101 0011", "1 / 3", Fraction(1, 3)),
        ("0001 1101 0000 1100 0000", "1 / 0 * 0", None),
        ("1111 1010", "", None),
    ],
)
def test_decoding(text, expression, value):
    assert decode(bits(text)) == (expression, value)


@given(st.lists(st.integers(0, 15), min_size=1, max_size=40), st.integers(-9, 9))
def test_fitness_is_one_over_the_miss(genes, target):
    chromosome = bits("".join(f"{gene:04b}" for gene in genes))
    expression, _ = decode(chromosome)
    if not expression or "/ 0" in expression:
        expected = 0
    else:
        expected = float(1 / miss) if (miss := abs(target - left_to_right(expression))) else np.inf
    assert closeness(Fraction(target), chromosome[None]) == [expected]


@pytest.mark.parametrize("target", ["42", "0", "-317", "1009", "2999", "4567", "22/7", "2.5"])
def test_targets_are_hit(induce, target):
    result = json.loads(induce("ga", "target", target, "--json").stdout)
    assert left_to_right(result["expression"]) == Fraction(target)
    assert result["value"] == float(Fraction(target))
    assert decode(bits(result["bits"]))[0] == result["expression"]


def test_a_near_miss_is_called_one(induce):
    result = induce("ga", "target", 83, "--genes", 3, "--generations", 100, status=1)
    assert result.stdout.startswith("9 * 9 = 81\n")
    assert "only comes near, 2 away" in result.stderr


@pytest.mark.parametrize(
    "arguments", [["ten"], ["1/0"], ["1e999999999"], ["3", "--decode", "011"], ["3", "--sed", "1"]]
)
def test_bad_arguments(induce, arguments):
    assert "Error" in induce("ga", "target", *arguments, status=2).stderr


def test_decoding_shows_the_fitness(induce):
    bits = "011010100101110001001101001010100001"
    assert induce("ga", "target", 42, "--decode", bits, status=1).stdout.endswith("0.05263157895 = 1 / |42 - 23|\n")
    assert json.loads(induce("ga", "target", 42, "--decode", bits, "--json", status=1).stdout)["fitness"] == 1 / 19
    assert "fitness infinite" in induce("ga", "target", 23, "--decode", bits).stdout
    assert "fitness 0," in induce("ga", "target", 23, "--decode", "000111010000", status=1).stdout

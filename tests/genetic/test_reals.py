import json

import numpy as np
import pytest

from induce import InduceError, InduceWarning
from induce.api.searches import maximise, minimise
from induce.genetic.reals import parse_ranges

BOWL = "def fitness(x):\n    return 3 + (x[0] - 1.25) ** 2 + (x[1] + 40) ** 2\n"


def test_the_command_finds_the_bottom_of_a_bowl_as_the_api_does(induce, file):
    bowl = file("bowl.py", BOWL)
    found = json.loads(induce("ga", "run", bowl, "--real", "-5..5,-100..1e2", "--minimise", "--json").stdout)
    assert found == {"values": pytest.approx([1.25, -40], abs=1e-5), "fitness": pytest.approx(3)}
    best = minimise(bowl, real=[(-5, 5), (-100, 100)])
    assert best.values == found["values"]
    lowest = [fitness for fitness, _ in best.history.curve]
    assert lowest == sorted(lowest, reverse=True) and lowest[-1] == best.fitness


@pytest.mark.parametrize("selection", ["tournament", "roulette", "ring"])
def test_no_number_leaves_its_range(selection):
    def total(rows):
        assert (rows >= [0, -3, 7]).all() and (rows <= [1, -2, 7]).all()
        return rows.sum(1)

    found = maximise(total, real="0..1, -3..-2, 7..7", batch=True, generations=30, selection=selection)
    assert found.values == [1, -2, 7]


def test_bits_can_be_minimised_and_stop_at_counts_downwards():
    found = minimise(sum, 40, stop_at=5)
    assert found.history.ending == "the goal was reached"
    assert found.fitness == sum(found.values) <= 5 < found.history.curve[-2][0]


def test_a_minimising_trace_shows_the_users_own_figures():
    told = []
    minimise(lambda x: 10 + x[0], real=[(0, 1)], trace=told.append)
    assert "fitness 10." in told[0] and "fitness -" not in "".join(told)


def test_infinity_rules_out_when_minimising():
    with pytest.warns(InduceWarning, match="ruled out"):
        minimise(lambda x: float("inf"), real=[(0, 1)], generations=1)


def test_a_rugged_landscape_and_a_slanting_valley_are_both_searched_well():
    shift = np.linspace(-3, 3, 10)

    def rastrigin(rows):
        return ((rows - shift) ** 2 + 10 - 10 * np.cos(2 * np.pi * (rows - shift))).sum(1)

    def valley(rows):
        return ((rows - shift).cumsum(1) ** 2).sum(1)

    for function in rastrigin, valley:
        assert minimise(function, real="-5..5x10", batch=True, generations=200).fitness < 1e-3


def test_ranges_repeat():
    assert parse_ranges("-1e-3..0.5x2, 0 .. 2") == [(-0.001, 0.5), (-0.001, 0.5), (0, 2)]


@pytest.mark.parametrize("real", ["", "1", "0...5", "a..b", "0..inf", "0..1e999", "5..1", "0..1x0", "0..1x999999"])
def test_a_bad_range_is_refused(induce, file, real):
    assert "Traceback" not in induce("ga", "run", file("bowl.py", BOWL), "--real", real, status=2).stderr


@pytest.mark.parametrize(
    "shape", [{}, {"bits": 3, "real": [(0, 1)]}, {"real": (0, 1)}, {"real": []}, {"real": [(0, float("nan"))]}]
)
def test_a_chromosome_needs_one_clear_shape(shape):
    with pytest.raises(InduceError, match="real"):
        minimise(sum, **shape)

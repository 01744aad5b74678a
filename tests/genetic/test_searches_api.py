import json
from fractions import Fraction

import pandas as pd
import polars as pl
import pytest

from induce import InduceError, InduceWarning
from induce.api.searches import decode_number, find_tour, make_number, maximise, measure_tour, select_attributes


@pytest.mark.parametrize(
    ("call", "command"),
    [
        (lambda: make_number(42, seed=1), "target 42 --seed 1"),
        (lambda: find_tour("examples/capitals.csv"), "tsp examples/capitals.csv"),
        (
            lambda: find_tour(pd.read_csv("examples/deliveries.csv"), closed=False, start="depot", population=10),
            "tsp examples/deliveries.csv --open --start depot --population 10",
        ),
        (
            lambda: select_attributes(pl.read_csv("examples/iris.csv"), generations=2),
            "select examples/iris.csv --generations 2",
        ),
    ],
)
def test_the_api_agrees_with_the_command(induce, folder, call, command):
    found, facts = call(), json.loads(induce("ga", *command.split(), "--json").stdout)
    facts.pop("command", None)
    if "fitness" in facts:
        facts["fitness"] = facts["fitness"] or float("inf")
    assert {name: getattr(found, name) for name in facts} == facts
    found.history.plot("search.svg")
    assert "generation" in (folder / "search.svg").read_text()


def test_a_function_a_batch_function_and_a_file_search_alike(file):
    found = maximise(sum, 30, stop_at=30)
    assert (found.values, found.fitness, found.history.ending) == ([1] * 30, 30, "the goal was reached")
    assert maximise(lambda rows: rows.sum(1), 30, batch=True, stop_at=30).history.curve == found.history.curve
    assert maximise(file("ones.py", "fitness = sum"), 30, stop_at=30).history.curve == found.history.curve


def test_a_function_keeps_its_own_exception():
    with pytest.raises(ZeroDivisionError):
        maximise(lambda bits: 1 / 0, 4)


def test_a_trace_is_the_one_that_the_command_shows(induce, file):
    told = []
    assert maximise(sum, 8, trace=told.append).history.ending.endswith("ran out")
    assert len(told) == 4
    assert "\n".join(told) in induce("ga", "run", file("ones.py", "fitness = sum"), "--bits", 8, "--trace").stderr


def test_numbers_are_exact():
    assert decode_number("011010100101110001001101001010100001") == ("6 + 5 * 4 / 2 + 1", 23)
    assert make_number(0.1).value == Fraction(1, 10)
    with pytest.warns(InduceWarning, match="only comes near"):
        assert not make_number(1000, genes=3, generations=5).exact


@pytest.mark.filterwarnings("ignore::induce.InduceWarning")
def test_a_tour_is_measured_and_an_impossible_one_refused(file):
    square = pl.DataFrame({"x": [0, 3, 3, 0], "y": [0, 0, 4, 4]})
    assert measure_tour(square, file("crossed.tour", "TYPE: TOUR\nTOUR_SECTION\n1 3 2 4 -1\n")) == 18
    assert find_tour(square).length == 14
    with pytest.raises(InduceError, match="found no route"):
        find_tour(file("island.csv", "a,b,c\n0,1,x\n1,0,x\nx,x,0\n"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"population": 1}, "population must be a whole number from 2"),
        ({"mutation_rate": 2}, "from 0 up to 1"),
        ({"population": 4, "elite": 4}, "^elite=4 leaves no room"),
        ({"selection": "ring", "tournament_size": 2}, 'tournament_size=? goes only with selection="tournament"'),
        ({"crossover_point": 9}, "^crossover_point=? must fall inside"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(InduceError, match=words):
        maximise(sum, 8, **options)


def test_a_misspelt_option_is_not_passed_over():
    with pytest.raises(TypeError, match="populaton"):
        maximise(sum, 8, populaton=5)

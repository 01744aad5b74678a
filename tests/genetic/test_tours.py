import itertools
import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from induce.genetic import edge_assembly
from induce.genetic.cities import Cities
from induce.genetic.city_files import read_cities
from induce.genetic.edge_assembly import EdgeAssembly
from induce.genetic.edge_recombination import recombine
from induce.genetic.engine import Search
from induce.genetic.tours import PLANS, Tours
from induce.tables.options import ReadOptions


def random_cities(size, directed, seed, dearest=100):
    costs = np.random.default_rng(seed).integers(dearest, size=(size, size)).astype(float)
    return Cities("random", range(size), (costs if directed else costs + costs.T) * (1 - np.eye(size)))


@given(st.integers(2, 40), st.booleans(), st.sampled_from(["eax", "erx"]), st.integers(1, 50), st.integers(0, 9999))
def test_offspring_are_permutations(size, directed, crossover, dearest, seed):
    problem, rng = Tours(random_cities(size, directed, seed, dearest), crossover=crossover), np.random.default_rng(seed)
    mothers, fathers = rng.permuted(np.tile(np.arange(size), (2, 5, 1)), axis=2)
    children = problem.cross(mothers, fathers, rng)
    if crossover == "eax":
        assert (problem.fitness(children) >= problem.fitness(mothers)).all()
    problem.mutate(children, *np.nonzero(rng.random(children.shape) < 0.5), rng)
    assert (np.sort([*children, *next(problem.founders(3, rng))]) == np.arange(size)).all()


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(("closed", "start"), [(True, None), (True, 1), (False, None), (False, 1)])
@pytest.mark.parametrize("size", [2, 3, 4, 7])
def test_against_brute_force(directed, closed, start, size):
    cities = random_cities(size, directed, size)
    problem = Tours(cities, closed, start)
    search = Search(problem, PLANS["eax"]._replace(population=30))
    route = problem.route(search.run()).order
    shortest = min(
        sum(cities.costs[leg] for leg in itertools.pairwise(order + order[:1] * closed))
        for order in itertools.permutations(range(size))
        if start in (None, order[0])
    )
    assert cities.length(route, closed) == shortest == -search.best_fitness
    assert start in (None, route[0])


def test_edge_recombination_inherits_nearly_every_edge():
    def edges(tour):
        return set(map(frozenset, zip(tour, np.roll(tour, 1), strict=True)))

    rng = np.random.default_rng(0)
    mothers, fathers = rng.permuted(np.tile(np.arange(50), (2, 40, 1)), axis=2)
    families = zip(recombine(mothers, fathers, False, rng), mothers, fathers, strict=True)
    assert np.mean([len(edges(child) - edges(mother) - edges(father)) for child, mother, father in families]) < 2.5


@pytest.mark.parametrize("directed", [False, True])
def test_the_kernels_give_the_same_compiled_or_not(directed):
    tours = np.random.default_rng(0).permuted(np.tile(np.arange(60), (10, 1)), axis=1)
    results = []
    for compiled in False, True:
        assembly = EdgeAssembly(random_cities(60, directed, 0).costs, directed, compiled)
        parents = assembly.shortened(tours)
        results.append(assembly.cross(parents, parents[::-1], np.random.default_rng(1)))
    assert (results[0] == results[1]).all()


def test_a_small_tour_does_not_load_numba(folder):
    command = [sys.executable, "-X", "importtime", "-m", "induce", "ga", "tsp", "examples/capitals.csv"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in imports
    assert "numba" not in imports


@pytest.mark.parametrize(("closed", "optimum"), [(True, 9274.15), (False, 7596.74)])
def test_the_proven_optima_for_ten_seeds(shared, closed, optimum):
    cities = read_cities(str(shared / "ai4r" / "travel_cost.csv"), ReadOptions())
    problem = Tours(cities, closed)
    for seed in range(10):
        assert problem.route(Search(problem, PLANS["eax"]._replace(seed=seed)).run()).length == optimum


@pytest.mark.parametrize(
    ("name", "optimum", "margin"),
    [
        ("gr17.tsp", 2085, 0),
        ("bays29.tsp", 2020, 0),
        ("berlin52.tsp", 7542, 0),
        ("gr96.tsp", 55209, 0),
        ("kroA100.tsp", 21282, 0),
        ("ftv70.atsp", 1950, 0),
        ("kro124p.atsp", 36230, 0),
        ("si175.tsp", 21407, 0.001),
        ("pcb442.tsp", 50778, 0.001),
        ("att532.tsp", 27686, 0.001),
    ],
)
def test_published_optima(induce, shared, name, optimum, margin):
    result = json.loads(induce("ga", "tsp", shared / "tsplib" / name, "--json").stdout)
    assert optimum <= result["length"] <= optimum * (1 + margin)
    assert sorted(result["tour"]) == list(range(1, len(result["tour"]) + 1))


def test_the_classic_algorithm_solves_a_small_problem(induce):
    command = "ga", "tsp", "examples/deliveries.csv", "--json"
    assert json.loads(induce(*command, "--crossover", "erx").stdout) == json.loads(induce(*command).stdout)


def test_the_plot_names_the_cities(induce, folder):
    induce("ga", "tsp", "examples/deliveries.csv", "--plot", "tour.svg")
    assert "harbour" in (folder / "tour.svg").read_text()


def test_the_kernels_compile_where_no_cache_can_be_written(monkeypatch):
    caching = pytest.importorskip("numba.core.caching")
    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [])
    assert all(map(callable, edge_assembly._compiled.__wrapped__()))

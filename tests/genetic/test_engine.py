import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from induce.genetic import selection
from induce.genetic.bits import BitStrings
from induce.genetic.engine import SELECTIONS, Plan, Search


def ones(population):
    return population.sum(1).astype(float)


@pytest.mark.parametrize(
    ("fitness", "shares"),
    [
        ([1, 3], [0.25, 0.75]),
        ([-4, -3, -1], [0, 0.25, 0.75]),
        ([-2, -2], [0.5, 0.5]),
        ([0, 0], [0.5, 0.5]),
        ([-np.inf, 0], [0, 1]),
        ([-np.inf, -np.inf], [0.5, 0.5]),
        ([np.inf, 7], [1, 0]),
        ([-1.7e308, 1.7e308, 1.7e308], [0, 0.5, 0.5]),
    ],
)
def test_the_wheel(fitness, shares):
    assert selection.wheel_shares(np.array(fitness, float)) == pytest.approx(shares)


@given(st.lists(st.floats(allow_nan=False), min_size=1, max_size=8))
def test_the_fitter_never_has_less_of_the_wheel(fitness):
    shares = selection.wheel_shares(np.sort(fitness))
    assert shares.sum() == pytest.approx(1)
    assert (np.diff(shares) >= 0).all()


def test_parents_are_drawn_as_theory_says():
    rng, fitness = np.random.default_rng(0), np.array([1.0, 2, 3, 4])
    spun = np.bincount(selection.roulette(fitness, 10_000, rng).ravel()) / 20_000
    won = np.bincount(selection.tournament(fitness, 10_000, 2, rng).ravel()) / 20_000
    assert spun == pytest.approx([0.1, 0.2, 0.3, 0.4], abs=0.015)
    assert won == pytest.approx(np.array([1, 3, 5, 7]) / 16, abs=0.015)


@pytest.mark.parametrize(
    ("crossover", "point", "children"),
    [
        ("one-point", None, {"0111", "0011", "0001"}),
        ("one-point", 3, {"0001"}),
        ("two-point", None, {"0100", "0110", "0010"}),
        ("uniform", None, {f"{number:04b}" for number in range(16)}),
    ],
)
def test_every_child_that_a_crossover_can_have(crossover, point, children):
    problem, mothers = BitStrings(4, ones, crossover, point), np.zeros((300, 4), np.uint8)
    assert set(map(problem.spell, problem.cross(mothers, mothers + 1, np.random.default_rng(0)))) == children


@pytest.mark.parametrize("rate", [0, 0.2, 1])
def test_rates_are_kept(rate):
    plan = Plan(population=2000, generations=1, crossover_rate=rate, mutation_rate=rate)
    *_, last = Search(BitStrings(20, ones), plan).generations()
    assert last.breeding.mated.mean() == pytest.approx(rate, abs=0.03)
    assert (last.breeding.crossed != last.breeding.mutated).mean() == pytest.approx(rate, abs=0.01)


@pytest.mark.parametrize("method", SELECTIONS)
def test_the_best_is_never_lost_and_fitness_stays_true(method):
    search = Search(BitStrings(30, ones), Plan(population=10, generations=40, selection=method, mutation_rate=0.1))
    assert all((it.fitness == ones(it.population)).all() for it in search.generations())
    best = [best for best, _ in search.curve]
    assert len(best) == 41
    assert best == sorted(best)
    assert best[-1] > best[0]


def test_without_an_elite_the_best_of_any_generation_is_the_result():
    search = Search(BitStrings(30, ones), Plan(population=4, generations=50, elite=0, mutation_rate=0.5))
    assert search.run().sum() == max(search.curve)[0] > search.curve[-1][0]


def test_a_thousand_ones_take_few_generations():
    assert Search(BitStrings(1000, ones), Plan(generations=400, stop_at=1000)).run().all()

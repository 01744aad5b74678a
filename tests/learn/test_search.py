"""The split finder against brute force, and the local searches against their starting points."""

import math
from itertools import product

import numpy as np
import pytest

from induce.learn import tuning
from induce.learn.grid import BLANK_SLOT, FIRST_VALUE, Grid
from induce.learn.objective import Errors, LogLoss, Squares
from induce.learn.pruned.list_search import ListSearch
from induce.learn.pruned.splits import Splitter
from tests.learn.helpers import accuracy, column, learned, table, used


def random_grid(rng, rows, blanks):
    def cells(values):
        return np.where(rng.random(rows) < blanks, None, rng.choice(values, rows)).tolist()

    columns = [column("n", cells([1.0, 2, 3, 5, 8])), column("s", cells(list("abcd"))), column("t", cells(list("xy")))]
    return Grid.exact(columns, rows)


def every_test(grid):
    """For each threshold and each set of values, with the blanks on either side, the rows that pass."""
    for scale, slots in zip(grid.scales, grid.slots, strict=True):
        for blank, *values in product([False, True], repeat=1 + scale.size - FIRST_VALUE):
            if not scale.column.ordered or values in (sorted(values), sorted(values, reverse=True)):
                yield np.where(slots == BLANK_SLOT, blank, np.array([False] * FIRST_VALUE + values)[slots])


def entropy(labels, weights):
    totals = [weights[labels == label].sum() for label in set(labels)]
    return sum(total * math.log(sum(totals) / total) for total in totals)


@pytest.mark.parametrize(("seed", "blanks"), list(product(range(15), [0, 0.2])))
def test_the_split_of_two_classes_is_the_best_there_is(monkeypatch, seed, blanks):
    monkeypatch.setattr(tuning, "CHOICE_PENALTY", 0)
    rng = np.random.default_rng(seed)
    grid, labels, weights = random_grid(rng, 40, blanks), rng.integers(2, size=40), rng.uniform(0.2, 3, 40)

    def gain(yes):
        return entropy(labels, weights) - entropy(labels[yes], weights[yes]) - entropy(labels[~yes], weights[~yes])

    test, claimed = Splitter(grid, Errors(2), 0).by_impurity(
        np.arange(40), labels, weights, np.bincount(labels, weights)
    )
    assert claimed == pytest.approx(gain(grid.answers(test))) == pytest.approx(max(map(gain, every_test(grid))))


@pytest.mark.parametrize("seed", range(10))
def test_the_split_of_a_number_leaves_the_least_squared_error(monkeypatch, seed):
    monkeypatch.setattr(tuning, "CHOICE_PENALTY", 0)
    rng = np.random.default_rng(seed)
    grid, target = random_grid(rng, 30, 0.1), rng.normal(50, 9, 30)
    objective = Squares(target, noise=0.5)
    statistics = objective.statistics(target)

    def gain(yes):
        return 30 * target.var() - sum(len(part) * part.var() for part in (target[yes], target[~yes]) if len(part))

    rows, labels = np.tile(np.arange(30), 2), np.arange(2).repeat(30)
    test, claimed = Splitter(grid, objective, 0).by_impurity(rows, labels, statistics.ravel(), statistics.sum(1))
    assert claimed == pytest.approx(gain(grid.answers(test))) == pytest.approx(max(map(gain, every_test(grid))))


@pytest.mark.parametrize(("seed", "blanks"), list(product(range(15), [0, 0.2])))
def test_the_test_of_greatest_gain_is_the_best_there_is(seed, blanks):
    rng = np.random.default_rng(seed)
    grid, gains = random_grid(rng, 40, blanks), rng.normal(size=40)
    test, claimed = Splitter(grid, Errors(2), 0).by_gain(np.arange(40), gains)
    assert claimed == pytest.approx(gains[grid.answers(test)].sum())
    assert claimed == pytest.approx(max(gains[yes].sum() for yes in every_test(grid)))


@pytest.mark.parametrize("objective", [Errors(2), LogLoss(np.array([9, 1])), Squares(np.array([0.0, 7]), 2)])
def test_a_value_fits_best_and_its_loss_is_what_its_rows_fail_to_earn(objective):
    totals = np.array([300.0, 100])
    value, loss = objective.fit(totals)
    constant = totals.sum() if isinstance(objective, Errors) else 0
    assert loss == pytest.approx(constant - objective.merits(value) @ totals)
    for other in [100.0, 300], [350, 50], [250, 150]:
        assert objective.merits(objective.fit(np.array(other))[0]) @ totals <= objective.merits(value) @ totals


def test_local_search_frees_a_tree_from_its_greedy_first_question(monkeypatch):
    """A decoy agrees with the class four times in five, which is more than any of its true causes does alone."""
    rng = np.random.default_rng(0)
    a, b, c = rng.integers(2, size=(3, 6000))
    classes = np.where(a, b, 1 - c)
    data = table(classes, decoy=classes ^ (rng.random(6000) < 0.2), a=a, b=b, c=c)
    kb = learned(data)
    assert (used(kb), len(kb.rules), accuracy(kb, data)) == ({"a", "b", "c"}, 4, 1)
    monkeypatch.setattr("induce.learn.pruned.tree_search.TreeSearch.improved", lambda self, tree, *rest: tree)
    assert "decoy" in used(learned(data))


def test_local_search_makes_a_list_shorter_than_adding_rules_does(monkeypatch):
    def sizes():
        total = 0
        for seed in range(3):
            rng = np.random.default_rng(seed)
            x = rng.integers(10, size=(6, 6000))
            classes = np.select([(x[0] > 4) & (x[1] > 2), (x[2] > 5) & (x[3] < 7), x[4] > 6, x[5] < 3], [0, 1, 2, 0], 1)
            data = table(classes, **{f"x{at}": cells for at, cells in enumerate(x)})
            kb = learned(data, "rules", seed=seed)
            total += sum(1 for _ in kb.conditions()) + 100 * (accuracy(kb, data) < 1)
        return total

    assert sizes() == 3 * 6
    for move in "_with_rule_reworked", "_with_last_rule_negated", "_with_rule_moved":
        monkeypatch.setattr(ListSearch, move, lambda self, state: state)
    assert sizes() > 3 * 6

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from sklearn.tree import DecisionTreeClassifier

from induce.api.arguments import PLAIN_READING, table_in
from induce.assess.validation import stratified_folds
from induce.genetic import judging
from induce.genetic.judging import Judge


def noisy(rows, noise):
    rng = np.random.default_rng(0)
    numbers, colours = rng.integers(2, 20, (rows, 3)), rng.choice(["red", "green", "blue"], rows)
    truth = (numbers[:, 0] > 9) & (colours != "green") | (numbers[:, 1] > 16)
    frame = pl.DataFrame(numbers, schema=list("abc"), orient="row")
    answers = np.where(truth ^ (rng.random(rows) < noise), "p", "q")
    return table_in(frame.with_columns(colour=colours, answer=answers), PLAIN_READING)


@pytest.mark.parametrize("subset", [(0,), (1,), (0, 1), (0, 1, 2)])
def test_unpruned_trees_do_as_scikit_learns_do(subset):
    def matrix(part):
        return np.column_stack([part.attributes[at].data for at in subset])

    table, right = noisy(1500, 0.1), 0
    for train, test in stratified_folds(table, 5, 0):
        tree = DecisionTreeClassifier(random_state=0).fit(matrix(train), train.classes.data)
        right += (tree.predict(matrix(test)) == test.classes.data).sum()
    # Small nodes have many equally good tests, and the two choose differently among them.
    assert Judge(table, 5, range(1), pruned=False)(subset) == pytest.approx(right / len(table), abs=0.025)


def test_pruned_trees_come_near_to_what_the_noise_allows():
    table = noisy(1500, 0.1)
    judge = Judge(table, 5, range(2), pruned=True)
    assert judge((0, 1, 2, 3)) == pytest.approx(0.9, abs=0.025)
    assert judge(()) == pytest.approx(np.bincount(table.classes.data).max() / len(table))


def test_weights_count_and_grouping_the_attributes_changes_nothing(monkeypatch):
    table = noisy(300, 0.1)
    weighted = replace(table, weights=np.where(table.classes.data == 0, 9.0, 1.0))
    whole = Judge(weighted, 3, range(1), pruned=True)
    assert whole(()) == pytest.approx(weighted.weights[table.classes.data == 0].sum() / weighted.weights.sum())
    expected = whole((0, 1, 2, 3))
    monkeypatch.setattr(judging, "_CELLS_AT_ONCE", 10)
    assert Judge(weighted, 3, range(1), pruned=True)((0, 1, 2, 3)) == pytest.approx(expected)

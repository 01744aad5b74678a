from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from induce.assess.measures import Predictions
from induce.assess.validation import Attempt, evaluate, rule_learner, stratified_folds
from induce.learn.settings import Settings
from tests.learn.helpers import table


def test_folds_hold_each_row_out_once_and_share_each_class_evenly():
    data = table("a" * 50 + "b" * 13 + "c" * 2, x=range(65))
    folds = list(stratified_folds(data, 5, 0))
    assert sorted(line for _, test in folds for line in test.lines) == list(data.lines)
    assert all(sorted([*train.lines, *test.lines]) == list(data.lines) for train, test in folds)
    assert np.ptp([np.bincount(test.classes.data, minlength=3) for _, test in folds], axis=0).max() == 1


def test_the_figures_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    guesses = rng.integers(-1, 3, 200)
    data = table(rng.integers(3, size=200), x=guesses)
    result = evaluate(
        lambda _, test, __: Attempt(Predictions(test.attributes[0].data.astype(int))), stratified_folds(data, 4, 0)
    )
    actual = data.classes.data
    precision, recall, _, _ = metrics.precision_recall_fscore_support(actual, guesses, labels=range(3), average=None)
    assert result.accuracy == pytest.approx(metrics.accuracy_score(actual, guesses))
    assert [result.precision(label) for label in range(3)] == pytest.approx(precision)
    assert [result.recall(label) for label in range(3)] == pytest.approx(recall)
    assert (result.confusion == metrics.confusion_matrix(actual, guesses, labels=[0, 1, 2, -1])[:3]).all()


def test_random_classes_score_by_chance_however_well_they_are_memorised():
    rng = np.random.default_rng(1)
    data = table(rng.integers(2, size=300), x=rng.random(300))
    assert evaluate(rule_learner(data, Settings(exact=True)), stratified_folds(data, 3, 0)).accuracy < 0.6


@pytest.mark.parametrize("method", ["tree", "rules", "prism", "oner", "zeror"])
def test_a_class_may_be_absent_from_a_fold(method):
    data = table("ab" * 30 + "c", x=[0, 1] * 30 + [2])
    result = evaluate(rule_learner(data, Settings(method, effort=0.1)), stratified_folds(data, 2, 0))
    assert (result.confusion.sum(), result.recall(2)) == (61, 0)


def folds_of(data):
    fold = np.zeros(len(data), int)
    for at, (_, test) in enumerate(stratified_folds(replace(data, weights=np.arange(len(data)) + 1), 5, 0)):
        fold[test.weights - 1] = at
    return fold


@pytest.mark.parametrize(("columns", "values"), [(2, 1000), (4, 1000), (5, 10), (20, 2)])
def test_copies_stay_in_one_fold(columns, values):
    rng = np.random.default_rng(columns)
    source = rng.permutation(np.arange(100).repeat(rng.integers(1, 5, 100)))
    cells = {f"x{at}": rng.integers(values, size=100)[source] for at in range(columns)}
    fold = folds_of(table(rng.integers(2, size=100)[source], **cells))
    assert all(len(set(fold[source == case])) == 1 for case in range(100))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("columns", "noise"), [(2, 0.5), (5, 0.5), (16, 0.1)])
def test_rows_that_repeat_by_chance_are_dealt_one_by_one(seed, columns, noise):
    """With little noise the columns hang together, so rows meet far more often than their values suggest."""
    rng = np.random.default_rng(seed)
    party = rng.integers(2, size=300)
    data = table(party, **{f"x{at}": party ^ (rng.random(300) < noise) for at in range(columns)})
    assert (folds_of(data) == data.lined_up(np.random.default_rng(0))[0] % 5).all()


def test_numbers_are_dealt_evenly_from_low_to_high():
    data = table("a" * 100, x=range(100))
    data = replace(data, target=data.attributes[0]._replace(name="y"))
    for _, test in stratified_folds(data, 5, 0):
        assert sorted(test.target.data // 5) == list(range(20))

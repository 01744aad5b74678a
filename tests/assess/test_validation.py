import numpy as np
import pytest
from sklearn import metrics

from induce.assess.validation import Attempt, evaluate, rule_learner, stratified_folds
from induce.learn.settings import Settings
from induce.neural.training import held_out_rows
from induce.tables.reading import read_table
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
    result = evaluate(lambda _, test, __: Attempt(test.attributes[0].data.astype(int)), stratified_folds(data, 4, 0))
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


def test_copies_of_a_weighted_row_are_held_out_together(file):
    rows = "".join(f"{row},{'pq'[row % 2]},{{5}}\n" for row in range(20))
    table = read_table(file("t.arff", f"@relation t\n@attribute x real\n@attribute c {{p,q}}\n@data\n{rows}"))
    for train, test in stratified_folds(table, 4, 0):
        assert len(test) == 25
        assert not set(train.lines) & set(test.lines)
    spared = held_out_rows(table, 0.2, np.random.default_rng(0))
    assert spared.any()
    assert not set(table.lines[spared]) & set(table.lines[~spared])

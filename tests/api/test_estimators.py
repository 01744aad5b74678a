import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from induce import InduceClassifier, InduceRegressor

pytestmark = pytest.mark.filterwarnings("ignore::induce.InduceWarning")


@parametrize_with_checks([InduceClassifier(), InduceRegressor()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_balanced_probabilities_are_still_the_rates():
    rates = {"p": 0.02, "q": 0.09, "r": 0.3}
    frame = pd.DataFrame({"a": [value for value in rates for _ in range(2000)]})
    labels = [row < 2000 * rate for rate in rates.values() for row in range(2000)]
    model = InduceClassifier(balance=True).fit(frame, labels)
    cases = pd.DataFrame({"a": list(rates)})
    assert model.predict_proba(cases)[:, 1] == pytest.approx(list(rates.values()), abs=0.002)
    assert model.predict(cases).tolist() == [False, False, True]


def test_weights_count_rows():
    frame, labels = pd.DataFrame({"a": [*"pq"] * 100}), [0, 0, 1, 1] * 50
    by_row = InduceClassifier().fit(frame, labels, sample_weight=[1, 1, 3, 3] * 50)
    by_class = InduceClassifier(class_weight={0: 1, 1: 3}).fit(frame, labels)
    assert by_row.predict_proba(frame)[0, 1] == by_class.predict_proba(frame)[0, 1] == pytest.approx(0.75, abs=0.005)


def test_a_feature_that_counts_up_is_used_and_blanks_of_any_kind_are_taken():
    frame = pd.DataFrame({"n": range(200), "note": pd.array([pd.NA, "a"] * 100, "string")})
    model = InduceClassifier().fit(frame, frame["n"] > 120)
    assert model.feature_names_in_.tolist() == ["n", "note"] and model.score(frame, frame["n"] > 120) == 1
    assert InduceClassifier().fit(frame.to_numpy(), frame["n"] > 120).score(frame.to_numpy(), frame["n"] > 120) == 1


def test_the_regressor_gives_every_row_a_number_inside_its_interval():
    rng = np.random.default_rng(0)
    cases = rng.uniform(0, 10, (400, 3))
    model = InduceRegressor().fit(cases, 3 * cases[:, 0] + 8 * (cases[:, 1] > 4) + rng.normal(size=400))
    cases[:20, 0] = np.nan
    (low, high), numbers = model.predict_interval(cases).T, model.predict(cases)
    assert ((low <= numbers) & (numbers <= high)).all() and (high - low)[:20].min() > 3 * (high - low)[20:].max()


def test_class_weights_do_not_undo_pruning():
    rng = np.random.default_rng(0)
    cases = rng.integers(100, size=(800, 3))
    labels = rng.random(800) < np.where(cases[:, 0] > 70, 0.45, 0.06)
    assert InduceClassifier(class_weight={True: 5, False: 1}).fit(cases, labels).rules_.kb.rule_count <= 8

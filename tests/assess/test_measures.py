import numpy as np
import pytest
from sklearn import metrics

from induce.assess.comparing import Evaluation
from induce.assess.measures import Measures, Predictions, Rows


def rows_of(actual, classes=(), weights=None, folds=None):
    size = len(actual)
    weights = np.ones(size) if weights is None else weights
    return Rows(actual, tuple(classes), weights, np.zeros(size, int) if folds is None else folds, np.arange(size))


def forecasts(rng, size, classes, levels=12):
    """Few different ones, as rules give, and classes that follow them."""
    chances = rng.dirichlet(np.ones(classes), levels)[rng.integers(levels, size=size)]
    return chances, (rng.random((size, 1)) > chances.cumsum(1)).sum(1)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("classes", [2, 4])
def test_the_measures_of_classes_agree_with_scikit_learn(classes, weighted):
    rng = np.random.default_rng(classes)
    chances, actual = forecasts(rng, 400, classes)
    weights = rng.exponential(size=400) if weighted else None
    predictions = Predictions(chances.argmax(1), chances)
    result = Measures(rows_of(actual, "abcd"[:classes], weights), predictions, 1 if classes == 2 else None)
    ranked = chances[:, 1] if classes == 2 else chances
    assert result.auc == pytest.approx(metrics.roc_auc_score(actual, ranked, sample_weight=weights, multi_class="ovr"))
    assert result.log_loss == pytest.approx(metrics.log_loss(actual, chances, sample_weight=weights))
    assert result.accuracy == pytest.approx(metrics.accuracy_score(actual, chances.argmax(1), sample_weight=weights))
    assert result.confusion[:, :-1] == pytest.approx(
        metrics.confusion_matrix(actual, chances.argmax(1), sample_weight=weights)
    )


@pytest.mark.parametrize("weighted", [False, True])
def test_the_measures_of_numbers_agree_with_scikit_learn(weighted):
    rng = np.random.default_rng(0)
    predicted, noise = rng.normal(size=(2, 300))
    actual, weights = predicted + noise, rng.exponential(size=300) if weighted else None
    result = Measures(rows_of(actual, (), weights), Predictions(predicted, None, predicted - 1, predicted + 1))
    oracles = metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score
    assert [result.rmse, result.mae, result.r2] == pytest.approx(
        [it(actual, predicted, sample_weight=weights) for it in oracles]
    )
    assert result.coverage == pytest.approx(np.average(abs(noise) <= 1, weights=weights))
    assert result.auc is None


def test_the_auc_compares_rows_only_within_a_fold():
    actual, risks = np.array([0, 0, 1, 0, 1, 1]), np.array([0.6, 0.6, 0.6, 0.3, 0.3, 0.3])
    predictions = Predictions(actual, np.column_stack([1 - risks, risks]))
    assert Measures(rows_of(actual, "ny", folds=np.array([0, 0, 0, 1, 1, 1])), predictions, 1).auc == 0.5


def test_calibration_and_lift_can_be_counted_by_hand():
    risks, actual = np.repeat([0.5, 0.1], [20, 80]), np.repeat([1, 0, 1, 0], [12, 8, 4, 76])
    result = Measures(rows_of(actual, "ny"), Predictions(actual, np.column_stack([1 - risks, risks])), 1)
    assert np.array(result.calibration) == pytest.approx(np.array([[20, 0.5, 0.6], [80, 0.1, 0.05]]))
    assert result.lift == pytest.approx(0.6 / 0.16)


def test_a_margin_is_the_spread_of_the_figure_over_samples():
    rng = np.random.default_rng(0)
    chances, actual = forecasts(rng, 100_000, 2)
    numbers, noise = rng.normal(size=(2, 100_000))
    for sample in (
        lambda rows: Measures(rows_of(actual[rows], "ny"), Predictions(chances[rows].argmax(1), chances[rows]), 1),
        lambda rows: Measures(
            rows_of(numbers[rows] + actual[rows]), Predictions(numbers[rows] + 0.3 + noise[rows] / 2)
        ),
    ):
        results = [sample(rows) for rows in np.arange(100_000).reshape(200, -1)]
        for name in results[0].figures:
            spread = np.std([it.value(name) for it in results])
            assert np.mean([it.margins[name] for it in results]) == pytest.approx(1.96 * spread, rel=0.15), name


def test_equal_methods_seldom_differ_and_unequal_ones_do():
    rng = np.random.default_rng(0)

    def is_noise(one, other):
        actual = rng.integers(2, size=500)
        results = [Measures(rows_of(actual, "ny"), Predictions(actual ^ (rng.random(500) > it))) for it in (one, other)]
        return Evaluation({"one": results[0]}, results[1], "", []).differences[0].noise

    assert 0.9 < np.mean([is_noise(0.8, 0.8) for _ in range(300)]) < 0.99
    assert not any(is_noise(0.9, 0.7) for _ in range(20))

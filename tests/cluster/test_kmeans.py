from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples
from threadpoolctl import threadpool_limits

from induce.cluster.agnes import agglomerate
from induce.cluster.bisecting import bisections
from induce.cluster.generating import GAP, planted
from induce.cluster.geometry import inertia, nearest, numbered
from induce.cluster.lloyd import settle
from induce.cluster.methods import Request, by_bisecting, by_cutting, by_k_means
from induce.cluster.silhouette import Silhouettes

METHODS = {
    "kmeans": by_k_means,
    "bisect": by_bisecting,
    "agnes": lambda points, request: by_cutting(points, agglomerate(points, "ward"), request),
}


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1):
        yield


def assert_settled(points, labels):
    centres = np.array([points[labels == cluster].mean(0) for cluster in range(labels.max() + 1)])
    distances = cdist(points, centres)
    assert (distances[np.arange(len(points)), labels] <= distances.min(1) + 1e-9).all()


def assert_no_worse_than_scikit_learn(points, k):
    labels = by_k_means(points, Request(k)).labels
    assert_settled(points, labels)
    assert inertia(points, labels) <= KMeans(k, random_state=0).fit(points).inertia_ * (1 + 1e-9)


@pytest.mark.parametrize(
    ("rows", "columns", "k", "spread"),
    [(200, 2, 5, 4), (1000, 8, 20, 3), (1000, 3, 10, 50), (30_000, 6, 25, 2), (30_000, 8, 12, 4)],
)
def test_inertia_on_generated_tables(rows, columns, k, spread):
    assert_no_worse_than_scikit_learn(planted(rows, columns, k, spread, 1)[0], k)


@pytest.mark.parametrize("name", ["iris", "wine", "glass"])
@pytest.mark.parametrize("k", [3, 8])
def test_inertia_on_public_tables(shared, name, k):
    points = np.genfromtxt(shared / "uci" / f"{name}.csv", delimiter=",", skip_header=1)[:, :-1]
    assert_no_worse_than_scikit_learn((points - points.mean(0)) / points.std(0), k)


@pytest.mark.parametrize("seed", range(8))
def test_a_tiny_table_gets_the_best_partition_of_all(seed):
    points = np.random.default_rng(seed).normal(size=(7, 2))
    every = (np.array([0, *rest]) for rest in product(range(3), repeat=6) if {1, 2} <= set(rest))
    best = min(sum(points[labels == c].var(0).sum() * (labels == c).sum() for c in range(3)) for labels in every)
    assert inertia(points, by_k_means(points, Request(3)).labels) == pytest.approx(best)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("rows", "columns", "k"), [(90, 1, 2), (400, 2, 7), (2500, 5, 14)])
def test_planted_clusters_and_their_number_are_found(method, rows, columns, k):
    points, truth = planted(rows, columns, k, 1.0, k)
    assert (METHODS[method](points, Request()).labels == numbered(truth)).all()


def test_a_small_far_cluster_survives_sampling():
    points = np.vstack([planted(60_000, 2, 3, 1.0, 0)[0], [[900.0, 900], [901, 900]]])
    assert np.bincount(by_k_means(points, Request(4)).labels).tolist() == [20_000, 20_000, 20_000, 2]


@pytest.mark.parametrize("method", ["kmeans", "bisect"])
def test_rare_rows_that_no_sample_holds_still_get_clusters(method):
    points = np.vstack([np.repeat([[-100.0], [100]], 15_000, 0), [[0.0], [0.001], [0.002]]])
    assert np.bincount(METHODS[method](points, Request(5)).labels).tolist() == [15_000, 15_000, 1, 1, 1]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=2, max_size=20), st.data())
def test_no_cluster_is_empty_and_equal_rows_stay_together(rows, data):
    k = data.draw(st.integers(1, len(set(rows))))
    labels = METHODS[data.draw(st.sampled_from(list(METHODS)))](np.array(rows, float), Request(k, restarts=1)).labels
    sizes = np.bincount(labels).tolist()
    assert len(sizes) == k and min(sizes) > 0 and sizes == sorted(sizes, reverse=True)
    assert len(set(zip(rows, labels, strict=True))) == len(set(rows))


def test_skipping_points_changes_nothing(monkeypatch):
    monkeypatch.setattr("induce.cluster.lloyd._OVERSHOOT", 0)
    points = np.random.default_rng(0).normal(size=(3000, 3))
    plain = KMeans(9, init=points[:9], tol=0, max_iter=5000).fit(points)
    assert (settle(points, points[:9]).labels == plain.labels_).all()


def test_centres_that_attract_nothing_are_put_to_use():
    points = np.arange(10.0)[:, None]
    labels = settle(points, np.array([[4.0], [4], [500], [600]])).labels
    assert set(labels) == {0, 1, 2, 3}
    assert_settled(points, labels)


def test_large_offsets_do_not_blur_near_centres():
    points = np.random.default_rng(0).normal(size=(500, 2)) + 1e10
    assert (nearest(points, points[:6])[0] == cdist(points, points[:6]).argmin(1)).all()


def test_each_bisection_splits_one_cluster():
    steps = list(islice(bisections(planted(300, 2, 4, 4.0, 0)[0], np.random.default_rng(0)), 6))
    for k in range(1, 6):
        assert len(set(zip(steps[k - 1], steps[k], strict=True))) == len(set(steps[k])) == k + 1


def test_silhouettes_equal_scikit_learns():
    points, labels = planted(200, 3, 4, 5.0, 0)
    labels[0] = 9
    np.testing.assert_allclose(Silhouettes(points).of(labels), silhouette_samples(points, labels), atol=1e-9)


def test_planted_centres_keep_their_gap():
    centres = np.unique(planted(50, 3, 12, 0.0, 5)[0], axis=0)
    assert np.sort(cdist(centres, centres))[:, 1].min() == pytest.approx(GAP)

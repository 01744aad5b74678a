import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy as scipy

from induce.cluster import ward
from induce.cluster.agnes import LINKAGES, agglomerate
from induce.cluster.dendrogram import dendrogram_lines, lay_out
from induce.cluster.generating import planted
from induce.cluster.geometry import numbered

rng = np.random.default_rng(0)
SHAPES = {
    "two rows": rng.normal(size=(2, 3)),
    "a line": rng.normal(size=(300, 1)),
    "noise": rng.normal(size=(1600, 8)),
    "wide": rng.normal(size=(100, 300)),
    "groups": planted(500, 4, 6, 1.0, 0)[0],
    "growing gaps": 1.1 ** np.arange(200.0)[:, None],
    "tight groups far apart": rng.normal(size=(300, 2)) + rng.integers(0, 3, (300, 1)) * 1e8,
}


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("shape", SHAPES)
def test_heights_and_partitions_equal_scipys(shape, linkage):
    points = SHAPES[shape]
    ours, theirs = agglomerate(points, linkage), scipy.linkage(points, linkage)
    assert scipy.is_valid_linkage(ours.merges)
    np.testing.assert_allclose(ours.merges, theirs, rtol=1e-6 if "far" in shape else 1e-10)
    for k in 1, 2, min(7, len(points)):
        assert (numbered(ours.cut(k)) == numbered(scipy.fcluster(theirs, k, "maxclust") - 1)).all()
    distance = theirs[len(theirs) // 2, 2] * 1.00001
    expected = numbered(scipy.fcluster(theirs, distance, "distance") - 1)
    assert (numbered(ours.cut(ours.clusters_at(distance))) == expected).all()


def test_repeated_rows_weigh_as_many():
    points = SHAPES["groups"][np.random.default_rng(1).integers(0, 60, 400)]
    ours, theirs = agglomerate(points, "ward"), scipy.linkage(points, "ward")
    np.testing.assert_allclose(ours.merges[:, 2], theirs[:, 2], rtol=1e-10)
    assert (numbered(ours.cut(9)) == numbered(scipy.fcluster(theirs, 9, "maxclust") - 1)).all()


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), min_size=2, max_size=14))
def test_among_ties_each_ward_merge_is_still_a_cheapest(rows):
    points = np.array(rows, float)
    groups = {row: [row] for row in range(len(points))}

    def height(one, other):
        gap = points[one].mean(0) - points[other].mean(0)
        return np.sqrt(2 * len(one) * len(other) / (len(one) + len(other)) * gap @ gap)

    for node, (one, other, claimed, size) in enumerate(agglomerate(points, "ward").merges, len(points)):
        assert claimed == pytest.approx(min(height(*pair) for pair in combinations(groups.values(), 2)))
        assert claimed == pytest.approx(height(groups[one], groups[other]))
        groups[node] = groups.pop(one) + groups.pop(other)
        assert size == len(groups[node])


@pytest.mark.parametrize("points", [np.arange(2000.0)[:, None], SHAPES["noise"]], ids=["even", "noise"])
def test_ward_searches_a_few_times_a_row_in_few_rounds(points, monkeypatch):
    asked, search = [], ward._nearest
    monkeypatch.setattr(ward, "_nearest", lambda *given: asked.append(len(given[-1])) or search(*given))
    ward.ward(points)
    assert len(asked) < 80
    assert sum(asked) < 5 * len(points)


def test_ward_keeps_no_table_of_distances():
    points = np.random.default_rng(2).normal(size=(8000, 3))
    tracemalloc.start()
    ward.ward(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * len(points) ** 2 / 2


def test_the_text_dendrogram_is_to_scale():
    tree = agglomerate(np.array([[0.0], [2], [7], [17]]), "single")
    layout = lay_out(tree, numbered(tree.cut(2)), list("abcd"), 10)
    assert dendrogram_lines(tree, layout, 11) == [
        "┬────┬──┬── cluster 1: a",
        "│    │  └── cluster 1: b",
        "│    └───── cluster 1: c",
        "└────────── cluster 2: d",
        "10   5    0 (distance)",
    ]

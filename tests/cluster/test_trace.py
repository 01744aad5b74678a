import re

import numpy as np
import polars as pl
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import KMeans

from induce import InduceError, find_clusters
from induce.cluster.agnes import LINKAGES


def traced(points, k, **options):
    told = []
    frame = pl.DataFrame(points, orient="row", schema=["x", "y"])
    return find_clusters(frame, k, scale=False, trace=told.append, **options), "\n".join(told)


@pytest.mark.parametrize("seed", range(5))
def test_random_rows_start_the_textbooks_rounds(seed):
    points = np.random.default_rng(seed).normal(size=(400, 2))
    found, story = traced(points, 4, init="random", seed=seed)
    rows = [int(row) - 1 for row in re.findall(r"starts at row (\d+)", story)]
    inertias = [float(figure) for figure in re.findall(r"  inertia (\S+)", story)]
    theirs = KMeans(4, init=points[rows], n_init=1, tol=0).fit(points)
    assert len(set(rows)) == 4
    assert inertias == sorted(inertias, reverse=True) and len(inertias) + 1 == theirs.n_iter_
    assert inertias[-1] == pytest.approx(theirs.inertia_, rel=1e-5) == found.summary()["inertia"]


def test_random_rows_are_different_rows():
    found, _ = traced(np.array([[2.5, 3.5]] * 50 + [[4, 5], [9, 2]]), 3, init="random")
    assert found.summary()["inertia"] == 0


@pytest.mark.parametrize("method", LINKAGES)
def test_each_merge_is_the_least_of_the_distances_shown(method):
    points = np.random.default_rng(0).normal(size=(8, 2))
    *steps, _ = re.split(r"Merge \d+: .* at distance (\S+)", traced(points, 3, method="agnes", linkage=method)[1])
    heights = list(map(float, steps[1::2]))
    assert heights == pytest.approx(linkage(points, method)[:, 2], rel=1e-5)
    assert [min(map(float, re.findall(r"\d+\.\d+", table))) for table in steps[::2]] == pytest.approx(heights, rel=1e-3)


@pytest.mark.parametrize("command", ["kmeans", "kmeans -k 4 --init random --restarts 3", "agnes -k 4"])
def test_a_trace_changes_no_result(induce, command):
    plain, shown = (induce("cluster", *command.split(), "examples/customers.csv", *it) for it in ([], ["--trace"]))
    assert shown.stdout == plain.stdout
    assert re.search("^(Round|Merge) 1: ", shown.stderr, re.MULTILINE) and shown.stderr.endswith(plain.stderr[-200:])


def test_a_large_table_is_traced_on_its_sample():
    assert "weighted sample" in traced(np.random.default_rng(0).normal(size=(9000, 2)), 2)[1]


@pytest.mark.parametrize("options", [{"method": "bisect", "trace": print}, {"method": "agnes", "init": "random"}])
def test_options_of_another_method_are_refused(folder, options):
    with pytest.raises(InduceError, match="no meaning"):
        find_clusters("examples/points.csv", **options)

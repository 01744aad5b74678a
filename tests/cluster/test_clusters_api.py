import io
import json

import pandas as pd
import polars as pl
import pytest

from induce import InduceError, InduceWarning
from induce.api.clusters import find_clusters, generate_clusters

CUSTOMERS = "examples/customers.csv"
pytestmark = pytest.mark.filterwarnings("ignore::induce.InduceWarning")


@pytest.mark.parametrize("method", ["kmeans", "bisect", "agnes"])
def test_the_api_agrees_with_the_command(induce, folder, method):
    found = find_clusters(CUSTOMERS, method=method, max_k=6, seed=3)
    command = ["cluster", method, CUSTOMERS, "--max-k", 6, "--seed", 3]
    assert found.summary() == json.loads(induce(*command, "--json", "--rows", "command.csv").stdout)
    found.save("api.csv")
    assert (folder / "api.csv").read_bytes() == (folder / "command.csv").read_bytes()
    assert found.labels.to_list() == pl.read_csv("api.csv")["cluster"].to_list()
    assert induce(*command, "--explain").stdout.endswith(str(found.explain()))


def test_planted_groups_come_back_on_the_index_of_a_pandas_frame(induce):
    table = generate_clusters(90, 3, 3, labels=True, seed=1)
    made = induce("cluster", "generate", "--points", 90, "--columns", 3, "--labels", "--seed", 1).stdout
    assert table.equals(pl.read_csv(io.StringIO(made)))
    frame = pd.DataFrame(table.to_dict(as_series=False), index=range(500, 410, -1))
    labels = find_clusters(frame, target="planted").labels
    assert labels.index.equals(frame.index)
    assert len(set(zip(labels, frame["planted"], strict=True))) == labels.nunique() == 3


def test_merges_and_pictures(folder):
    points = pl.DataFrame({"x": [0.0, 1.5, 10.0, 4.0]})
    found = find_clusters(points, method="agnes", linkage="single", distance=3, scale=False)
    assert found.merges() == [
        (1, "row 1", "row 2", 1.5, 2),
        (2, "row 4", "merge 1", 2.5, 3),
        (3, "row 3", "merge 2", 6, 4),
    ]
    assert "cluster 2: row 3" in found.dendrogram()
    found.plot(folder / "tree.svg")
    with pytest.raises(InduceError, match="force=True"):
        found.plot("tree.svg")
    assert "Dendrogram" in (folder / "tree.svg").read_text()
    with pytest.raises(InduceError, match="only agnes"):
        find_clusters(points, 2).merges()


def test_rules_that_miss_rows_say_so_in_python_terms(folder):
    with pytest.warns(InduceWarning, match="exact=True reproduces every row"):
        find_clusters(CUSTOMERS, 4).explain(max_rules=2)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"k": 0}, "k must be a whole number from 1 up to 1,000, not 0"),
        ({"k": 2.5}, "whole number"),
        ({"k": 999}, "999 asks for more"),
        ({"method": "dbscan"}, "'kmeans', 'bisect' or 'agnes'"),
        ({"linkage": "single"}, 'linkage=? has no meaning for method="kmeans"'),
        ({"method": "agnes", "k": 2, "distance": 1}, "each say where to cut"),
    ],
)
def test_bad_options(folder, options, words):
    with pytest.raises(InduceError, match=words):
        find_clusters(CUSTOMERS, **options)

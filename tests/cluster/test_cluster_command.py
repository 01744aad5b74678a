import csv
import io
import json

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage

from induce.cluster import agnes

CUSTOMERS = "examples/customers.csv"
every_method = pytest.mark.parametrize("method", ["kmeans", "bisect", "agnes"])


def column(text, name="cluster"):
    return [row[name] for row in csv.DictReader(io.StringIO(text))]


@every_method
def test_rows_come_back_as_written_with_the_largest_cluster_first(induce, folder, method):
    result = induce("cluster", method, CUSTOMERS)
    assert [line.rpartition(",")[0] for line in result.stdout.splitlines()] == (folder / CUSTOMERS).read_text().split()
    assert [column(result.stdout).count(number) for number in "1234"] == [45, 35, 25, 15]
    assert "Chose k = 4" in result.stderr and '"customer" (an identifier)' in result.stderr
    assert induce("cluster", method, CUSTOMERS, "-k", 4, "--seed", 9).stdout == result.stdout


def test_scaling_decides_which_column_counts(induce, file):
    table = file("t.csv", "big,small\n100,0\n200,0\n300,0\n400,0\n100,1\n200,1\n300,1\n400,1\n")
    assert column(induce("cluster", "kmeans", table, "-k", 2).stdout) == list("11112222")
    assert column(induce("cluster", "kmeans", table, "-k", 2, "--no-scale").stdout) == list("11221122")


def test_centres_are_in_the_tables_units(induce, file):
    rows = "1,2024-01-01,red\n3,2024-01-03,red\n,2024-01-02,red\n100,2025-06-01,blue\n102,2025-06-03,\n"
    found = json.loads(induce("cluster", "kmeans", file("t.csv", "x,day,hue\n" + rows), "-k", 2, "--json").stdout)
    assert [(it["size"], it["centre"]) for it in found["clusters"]] == [
        (3, {"x": 2, "day": "2024-01-02", "hue": "red"}),
        (2, {"x": 101, "day": "2025-06-02", "hue": "blue"}),
    ]


def test_iris_gives_the_known_optimum(induce):
    result = induce("cluster", "kmeans", "examples/iris.csv", "--class", "class", "-k", 3, "--no-scale", "--json")
    found = json.loads(result.stdout)
    assert [it["size"] for it in found["clusters"]] == [62, 50, 38]
    assert found["inertia"] == pytest.approx(78.9, abs=0.1)
    assert "Iris-setosa 100%" in result.stderr


def test_a_class_is_left_out_only_when_named_and_may_be_blank(induce, file):
    table = file("t.csv", "x,class\n1.5,a\n1.6,\n9.5,a\n9.6,b\n")
    assert 'depend on "class"' in induce("cluster", "kmeans", table).stderr
    assert column(induce("cluster", "kmeans", table, "--class", "class", "-k", 2).stdout) == list("1122")
    assert 'the class "profit" is left out' in induce("cluster", "agnes", "examples/profit.ex").stderr.lower()


@every_method
def test_explained_rules_score_rows_as_their_agreement_says(induce, folder, method):
    options = ["--class", "class", "-k", 5, "--explain", "--max-rules", 5, "--rows", "rows.csv", "-o", "c.kb"]
    result = induce("cluster", method, "examples/iris.csv", *options)
    predicted = column(induce("predict", "c.kb", "examples/iris.csv").stdout, "predicted")
    agreeing = sum(a == b for a, b in zip(predicted, column((folder / "rows.csv").read_text()), strict=True))
    assert agreeing > 120
    assert f"({agreeing} of 150 rows)" in result.stderr
    assert f"({agreeing} of 150 rows)" in (folder / "c.kb").read_text()


def test_exact_rules_agree_everywhere_and_avoid_a_name_in_use(induce):
    earlier = induce("cluster", "kmeans", CUSTOMERS, "-k", 2).stdout
    result = induce("cluster", "kmeans", "-", "-k", 9, "--explain", "--exact", input=earlier)
    assert "100% (120 of 120 rows)" in result.stderr and "new cluster" in result.stdout


@pytest.mark.parametrize("name", agnes.LINKAGES)
def test_listed_merges_have_scipys_heights(induce, file, name):
    points = np.random.default_rng(0).normal(5, [1, 30], (40, 2))
    table = file("t.csv", "a,b\n" + "".join(f"{a},{b}\n" for a, b in points))
    merges = induce("cluster", "agnes", table, "--linkage", name, "--merges", "-").stdout
    expected = linkage((points - points.mean(0)) / points.std(0), name)[:, 2]
    np.testing.assert_allclose(np.array(column(merges, "height"), float), expected, rtol=1e-10)


@pytest.mark.parametrize(("distance", "expected"), [(0, "123"), (1, "112"), (99, "111")])
def test_cutting_by_distance(induce, file, distance, expected):
    table = file("t.csv", "town,x\nAy,0.5\nBee,1.5\nCee,9.5\n")
    options = ["--ignore", "town", "--no-scale", "--linkage", "single", "--distance", distance]
    result = induce("cluster", "agnes", table, *options)
    assert column(result.stdout) == list(expected)
    assert "cluster 1: Ay" in result.stderr


@every_method
@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("x,y\n1,2\n1,2\n3,4\n", ["-k", 3], "2 different rows"),
        ("x,y\n1,2\n1,2\n1,2\n", [], "every row is the same"),
        ("x,y\n1,2\n", ["-k", 1], "only one row"),
        ("x,y\n", [], "no rows"),
        ("x,y\n1,2\n3,4\n", ["--ignore", "x,y"], "no column is left"),
        ("x,y\n1e300,2\n3,4\n", ["--no-scale"], "too large"),
        ("x,y\n1,2\n3,4\n", ["--explain", "--json"], "choose one"),
        ("x,y\n1,2\n3,4\n", ["--explain", "--rows", "-"], "only one result"),
        ("x,y\n1,2\n3,4\n", ["--exact"], "--explain"),
        ("x,y\n1,2\n3,4\n", ["--rows", "t.csv", "--force"], "is an input"),
    ],
)
def test_what_cannot_be_done_is_explained(induce, file, method, content, options, message):
    result = induce("cluster", method, file("t.csv", content), *options, status=2)
    assert message in result.stderr and not result.stdout


@every_method
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("x,same\n1.5,7\n1.6,7\n9.5,7\n9.6,7\n", "1122"),
        ("x,y\n1,2\n3,4\n", "12"),
        ("x\n1.7e308\n1.6e308\n-1.7e308\n-1.6e308\n", "1122"),
        ("hue\nred\nblue\nred\nblue\nred\n", "12121"),
    ],
)
def test_odd_tables_give_sound_results(induce, file, method, content, expected):
    assert column(induce("cluster", method, file("t.csv", content)).stdout) == list(expected)


def test_a_distance_table_that_cannot_fit_is_refused(induce, monkeypatch):
    monkeypatch.setattr(agnes, "memory_for_distances", lambda: 40_000)
    message = induce("cluster", "agnes", CUSTOMERS, "--linkage", "average", status=2).stderr
    assert "room for those of 100" in message and "--linkage ward" in message
    assert len(column(induce("cluster", "agnes", CUSTOMERS, "--linkage", "single").stdout)) == 120
    monkeypatch.setattr(agnes, "MAX_ROWS", 100)
    assert "kmeans" in induce("cluster", "agnes", CUSTOMERS, status=2).stderr


@pytest.mark.parametrize(
    ("method", "ignored", "words"),
    [
        ("kmeans", "customer", "principal component 2"),
        ("bisect", "age,visits,channel", "basket"),
        ("agnes", "age", "rows"),
    ],
)
def test_pictures(induce, folder, method, ignored, words):
    induce("cluster", method, CUSTOMERS, "-k", 4, "--ignore", ignored, "--plot", "p.svg")
    assert words in (folder / "p.svg").read_text()


def test_generated_clusters_are_found_again(induce):
    options = ["cluster", "generate", "--points", 200, "--columns", 3, "--clusters", 5, "--labels"]
    table = induce(*options).stdout
    assert table.startswith("x1,x2,x3,planted\n") and table == induce(*options).stdout
    result = induce("cluster", "-q", "kmeans", "-", "--class", "planted", input=table)
    assert len(set(zip(column(table, "planted"), column(result.stdout), strict=True))) == 5
    assert not result.stderr
    assert "raise --points" in induce("cluster", "generate", "--points", 2, status=2).stderr

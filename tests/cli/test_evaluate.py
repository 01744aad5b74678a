import json

import pytest

TRAIN = "a,b,class\np,u,y\np,v,y\nq,u,n\nq,v,z\n"
TEST = "class,B,a\ny,u,p\nn,v,p\nn,u,q\nnew,v,q\ny,u,unseen\n"


def test_a_test_file_gives_figures_that_can_be_counted_by_hand(induce, file):
    result = json.loads(induce("evaluate", file("train.csv", TRAIN), "--test", file("test.csv", TEST), "--json").stdout)
    assert (result["classes"], result["baseline"]) == (["y", "n", "z", "new"], 0.4)
    assert result["methods"] == [
        {
            "method": "tree",
            "accuracy": 0.4,
            "rules": 3,
            "conditions": 5,
            "questions": 1.4,
            "precision": {"y": 0.5, "n": 1, "z": 0, "new": None},
            "recall": {"y": 0.5, "n": 0.5, "z": None, "new": 0},
            "confusion": [[1, 0, 0, 0], [1, 1, 0, 0], [0, 0, 0, 0], [0, 0, 1, 0]],
            "no_conclusion": [1, 0, 0, 0],
        }
    ]


def test_the_report_sets_methods_beside_the_baseline(induce, file):
    result = induce("evaluate", file("a.csv", TRAIN), "--test", file("b.csv", TEST), "--method=tree", "--method=prism")
    lines = [line.split() for line in result.stdout.splitlines()]
    assert lines[:2] == [
        ["method", "accuracy", "rules", "conditions", "questions"],
        ["tree", "40.0%", "3.0", "5.0", "1.40"],
    ]
    assert (lines[2][0], lines[3][:3]) == ("prism", ["zeror", "(baseline)", "40.0%"])
    assert ["(1)", "y", "50.0%", "50.0%", "1", "0", "0", "0", "1"] in lines


def test_cross_validation_of_iris(induce):
    options = ["evaluate", "examples/iris.csv", "--folds", 5, "--effort", 0.1, "--json"]
    first = induce(*options)
    result = json.loads(first.stdout)
    assert "5-fold" in first.stderr
    assert result["baseline"] == pytest.approx(1 / 3)
    assert 0.9 < result["methods"][0]["accuracy"] < 1
    assert [sum(row) for row in result["methods"][0]["confusion"]] == [50, 50, 50]
    assert induce(*options).stdout == first.stdout


def test_the_controls_apply_to_each_fold(induce):
    result = induce("evaluate", "examples/iris.csv", "--folds", 2, "--max-rules", 2, "--effort", 0.1, "--json")
    assert json.loads(result.stdout)["methods"][0]["rules"] == 2


def test_a_tiny_table_gets_fewer_folds(induce, file):
    assert "4-fold" in induce("evaluate", file("train.csv", TRAIN)).stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--folds 5", "lower --folds"),
        ("--folds 1", "not in the range"),
        ("--folds 2 --test train.csv", "cannot go with --folds"),
        ("--test examples/iris.csv", "no column called"),
    ],
)
def test_bad_usage_names_its_cause(induce, file, options, cause):
    assert cause in induce("evaluate", file("train.csv", TRAIN), *options.split(), status=2).stderr

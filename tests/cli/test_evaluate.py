import json
import re

import numpy as np
import pytest

TRAIN = "a,b,class\np,u,y\np,v,y\nq,u,n\nq,v,z\n"
TEST = "class,B,a\ny,u,p\nn,v,p\nn,u,q\nnew,v,q\ny,u,unseen\n"


def test_a_test_file_gives_figures_that_can_be_counted_by_hand(induce, file):
    result = json.loads(induce("evaluate", file("train.csv", TRAIN), "--test", file("test.csv", TEST), "--json").stdout)
    assert (result["classes"], result["baseline"]) == (["y", "n", "z", "new"], 0.4)
    expected = {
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
    assert {key: result["methods"][0][key] for key in expected} == expected


def test_the_report_sets_methods_beside_the_baseline(induce, file):
    result = induce("evaluate", file("a.csv", TRAIN), "--test", file("b.csv", TEST), "--method=tree", "--method=prism")
    lines = [line.split() for line in result.stdout.splitlines()]
    assert [line[:5] for line in lines[:2]] == [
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
        ("--goal class", "--goal is for saved rules"),
        ("train.csv train.csv", "a KB and a TABLE"),
        ("rules.kb", "need a table of cases"),
        ("train.csv", "put --test before"),
    ],
)
def test_bad_usage_names_its_cause(induce, file, options, cause):
    assert cause in induce("evaluate", file("train.csv", TRAIN), *options.split(), status=2).stderr


def csv(heading, *columns):
    return "\n".join([heading, *(",".join(map(str, row)) for row in zip(*columns, strict=True))]) + "\n"


def test_copies_do_not_vouch_for_each_other(induce, file):
    rng = np.random.default_rng(0)
    columns = [it.repeat(4) for it in (*rng.integers(1000, size=(4, 100)), rng.choice(["p", "q"], 100))]
    result = induce("evaluate", file("dup.csv", csv("a,b,c,d,y", *columns)), "--exact", "--json")
    assert json.loads(result.stdout)["methods"][0]["accuracy"] < 0.65
    assert "300 rows repeat others" in result.stderr


def test_a_table_of_counts_is_judged_as_the_cases_that_it_counts(induce, file):
    rows = "a,b,n,class\np,u,90,y\np,u,10,n\np,v,10,y\np,v,90,n\nq,u,10,y\nq,u,90,n\nq,v,90,y\nq,v,10,n\n"
    result = json.loads(induce("evaluate", file("t.csv", rows), "--weight=n", "--folds=3", "--json").stdout)
    assert result["methods"][0]["accuracy"] == pytest.approx(0.9)
    assert np.sum(result["methods"][0]["confusion"]) == 400


def test_test_rows_count_for_their_weights(induce, file):
    train, test = file("a.csv", "x,w,c\np,1,y\nq,1,n\n"), file("b.csv", "x,w,c\np,3,y\nq,1,y\n")
    result = json.loads(induce("evaluate", train, "--test", test, "--weight=w", "--json").stdout)
    assert result["methods"][0]["accuracy"] == 0.75


def test_suspicions_are_given_once_and_new_classes_are_named(induce, file):
    classes = ["approved", "refused"] * 40 + ["aproved"]
    table = file("t.csv", csv("x,paid,outcome", np.arange(81) % 7, [it[0] for it in classes], classes))
    warnings = induce("evaluate", table, "--method=tree", "--method=oner", "--folds=2", "--effort=0.1").stderr
    assert warnings.count("looks like a slip") == 1
    assert '"new"' in induce("evaluate", file("a.csv", TRAIN), "--test", file("b.csv", TEST)).stderr


def test_a_number_is_set_beside_its_mean(induce, file, folder):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 300).round(2)
    table = file("t.csv", csv("x,y", x, (3 * x + rng.normal(size=300)).round(2)))
    result = induce("evaluate", table, "--folds=3", "--method=sum", "--method=net", "--json", "--plot", "p.png")
    result = json.loads(result.stdout)
    assert result["baseline"] == result["baseline_measures"]["rmse"] == pytest.approx(8.7, abs=0.5)
    for method in result["methods"]:
        assert 0.9 < method["rmse"] < 1.5 and method["mae"] < method["rmse"] and method["r2"] > 0.96
        assert 0.65 < method["coverage"] < 0.95
    assert (folder / "p.png").read_bytes().startswith(b"\x89PNG")


def test_a_risk_has_calibration_and_lift(induce, file, folder):
    rng = np.random.default_rng(0)
    x = rng.integers(10, size=1500)
    table = file("t.csv", csv("x,ill", x, np.where(rng.random(1500) < np.where(x > 7, 0.4, 0.02), "yes", "no")))
    result = induce("evaluate", table, "--folds=3", "--effort=0.1", "--plot", "p.svg").stdout
    assert "calibration and lift for yes" in result
    assert re.search(r"tree - baseline +accuracy .* noise\n.* AUC .* tree is better", result)
    assert "Calibration" in (folder / "p.svg").read_text()


def test_an_option_that_a_method_lacks_is_remarked_on(induce):
    result = induce("evaluate", "examples/iris.csv", "--method=oner", "--max-rules=2", "--folds=2")
    assert "--max-rules does not apply to oner" in result.stderr

import csv
import io
import itertools
import json

import pytest


def rows_of(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.fixture
def iris(induce):
    induce("net", "train", "examples/iris.csv", "--hidden", "16", "-o", "iris.net")
    return "iris.net"


def test_train_then_predict_on_a_dirty_sheet(induce):
    trained = induce("net", "train", "examples/support.csv")
    assert "Held-out accuracy" in trained.stderr
    assert "epoch  1 of" in trained.stderr
    assert trained.stdout == induce("net", "train", "examples/support.csv").stdout
    assert trained.stdout != induce("net", "train", "examples/support.csv", "--seed", 1).stdout
    rows = rows_of(induce("net", "predict", "-", "examples/support.csv", input=trained.stdout))
    assert list(rows[0])[-3:] == ["fix", "predicted", "confidence"]
    assert sum(row["fix"] == row["predicted"] for row in rows) > 270


def test_the_example_shapes_are_named(induce):
    induce("net", "train", "examples/shapes.csv", "-o", "m")
    rows = rows_of(induce("net", "predict", "m", "examples/shapes-noisy.csv"))
    assert [row["predicted"] for row in rows] == ["triangle", "square", "cross"]


def test_columns_match_by_name_and_strange_cells_are_reported(induce, file):
    induce("net", "train", file("t.csv", "hue,x,c\n" + "red,1,y\nred,2,y\nblue,8,n\nblue,9,n\n"), "-o", "m")
    result = induce("net", "predict", "m", file("new.csv", "X,note,Hue\n9,a,teal\n1,b,RED\n1e300,c,blue\n,d,\n"))
    assert [row["predicted"] for row in rows_of(result)][:2] == ["n", "y"]
    assert all(0.5 <= float(row["confidence"]) <= 1 for row in rows_of(result))
    assert '"teal"' in result.stderr
    assert "every input is blank on line 5" in result.stderr
    assert '"hue"' in induce("net", "predict", "m", file("short.csv", "x,c\n1,y\n"), status=2).stderr
    assert induce("net", "predict", "m", file("none.csv", "x,hue\n")).stdout == "x,hue,predicted,confidence\n"


@pytest.mark.parametrize("optimizer", ["adam", "sgd"])
@pytest.mark.parametrize("rate", [100, 1e6, 1e300])
def test_divergence_is_an_error_and_saves_nothing(induce, folder, optimizer, rate):
    options = "--optimizer", optimizer, "--learning-rate", rate
    result = induce("net", "train", "examples/iris.csv", *options, "-o", "m", status=2)
    assert "diverged" in result.stderr
    assert "--learning-rate" in result.stderr
    assert not (folder / "m").exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--hidden", "8,x"], "64,32"),
        (["--hidden", "90000,90000"], "the limit"),
        (["--momentum", "nan"], "finite"),
        (["-o", "examples/iris.csv", "--force"], "is an input"),
    ],
)
def test_bad_options(induce, options, words):
    assert words in induce("net", "train", "examples/iris.csv", *options, status=2).stderr


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 3}, "version 3"),
        ({"format": "other"}, "is not a network"),
        ({"weights": "AAAA"}, "damaged"),
        ({"layers": [4, 10**12, 3]}, "damaged"),
        ({"classes": ["a"]}, "damaged"),
        ({"columns": [{}]}, "damaged"),
        ({"activation": []}, "damaged"),
    ],
)
def test_a_changed_model_is_refused(induce, iris, folder, file, change, words):
    changed = file("changed.net", json.dumps(json.loads((folder / iris).read_text()) | change))
    assert words in induce("net", "predict", changed, "examples/iris.csv", status=2).stderr


def test_a_cut_model_and_swapped_arguments_are_told_apart(induce, iris, folder, file):
    cut = file("cut.net", (folder / iris).read_text()[:300])
    assert "damaged" in induce("net", "predict", cut, "examples/iris.csv", status=2).stderr
    assert "is not a network" in induce("net", "predict", "examples/iris.csv", iris, status=2).stderr


def test_plot(induce, folder):
    induce("net", "train", "examples/iris.csv", "--epochs", 5, "--plot", "loss.svg")
    assert "held-out rows" in (folder / "loss.svg").read_text()


@pytest.mark.parametrize("options", [[], ["--method", "rules"], ["--max-rules", 2], ["--exact"]])
def test_explain_reports_its_true_agreement(induce, iris, options):
    said = induce("net", "explain", iris, "examples/iris.csv", "-o", "i.kb", *options).stderr
    by_rules, by_network = (
        induce("predict", "i.kb", "examples/iris.csv"),
        induce("net", "predict", iris, "examples/iris.csv"),
    )
    same = sum(a["predicted"] == b["predicted"] for a, b in zip(rows_of(by_rules), rows_of(by_network), strict=True))
    assert f"agree on {same / 150:.1%} of 150 rows" in said


def test_evaluate_sets_the_network_beside_rules(induce):
    result = induce("evaluate", "examples/iris.csv", "--method", "net", "--method", "oner", "--folds", 3, "--json")
    net, oner = json.loads(result.stdout)["methods"]
    assert net["accuracy"] > 0.9
    assert net["rules"] is None
    assert oner["rules"] > 1


def printed_weights(result):
    return [float(line.split()[-1]) for line in result.stdout.split("\n\n")[0].splitlines()[1:]]


@pytest.mark.parametrize("seed", range(10))
def test_the_perceptron_learns_the_conjunction(induce, seed):
    result = induce("net", "perceptron", "examples/and4.csv", "--seed", seed, "-o", "m")
    *weights, bias = printed_weights(result)
    for inputs in itertools.product((0, 1), repeat=4):
        assert (sum(itertools.compress(weights, inputs)) + bias > 0) == all(inputs)
    assert "Converged" in result.stderr
    assert all(row["all"] == row["predicted"] for row in rows_of(induce("net", "predict", "m", "examples/and4.csv")))


def test_the_perceptron_says_that_xor_defeats_it(induce):
    assert "did not converge" in induce("net", "perceptron", "examples/xor.csv").stderr


def test_perceptron_weights_are_in_the_units_of_the_table(induce, file):
    weight, bias = printed_weights(induce("net", "perceptron", file("t.csv", "x,c\n900,no\n950,no\n1100,yes\n")))
    assert weight * 950 + bias < 0 < weight * 1100 + bias


def test_the_perceptron_sets_one_class_against_the_rest(induce):
    assert "--positive" in induce("net", "perceptron", "examples/iris.csv", status=2).stderr
    induce("net", "perceptron", "examples/iris.csv", "--positive", "iris-setosa", "-o", "m")
    assert "(100.0%)" in induce("net", "predict", "m", "examples/iris.csv").stderr

import io

import pandas as pd
import polars as pl
import pytest

from induce import InduceError, InduceWarning
from induce.api.networks import load_network, store_patterns, train_network, train_perceptron

IRIS = "examples/iris.csv"


def test_a_network_is_the_one_that_the_command_makes(induce, folder):
    frame = pd.read_csv(IRIS).set_axis(range(1000, 1150))
    network = train_network(frame, "class", hidden=8, seed=2)
    network.save("api.net")
    assert (folder / "api.net").read_text() == induce("net", "train", IRIS, "--hidden", 8, "--seed", 2).stdout
    scored, command = load_network("api.net").predict(frame), induce("net", "predict", "api.net", IRIS).stdout
    assert scored.index.equals(frame.index)
    assert scored.to_dict("list") == pd.read_csv(io.StringIO(command))[["predicted", "confidence"]].to_dict("list")
    rules, explained = network.explain(IRIS, max_rules=3), induce("net", "explain", "api.net", IRIS, "--max-rules", 3)
    assert explained.stdout.endswith(str(rules)) and rules.agreement in explained.stdout
    assert network.kept in network.history
    network.plot("loss.svg")
    assert "held-out rows" in (folder / "loss.svg").read_text()
    with pytest.raises(InduceError, match="force=True"):
        network.save("api.net")


def test_a_number_comes_with_its_interval(folder):
    frame = pl.read_csv(IRIS)
    name = frame.columns[2]
    scored = train_network(frame, name).predict(frame.drop(name))
    assert scored.columns == ["predicted", "low", "high"]
    assert (scored["predicted"] - frame[name]).abs().mean() < 0.3


def test_a_perceptron_gives_weights_that_can_be_checked_by_hand(folder):
    neuron, rows = train_perceptron("examples/and4.csv"), pl.read_csv("examples/and4.csv")
    sums = sum(rows[name] * weight for name, weight in neuron.weights.items()) + neuron.bias
    assert neuron.converged and neuron.positive == "1"
    assert (sums > 0).to_list() == (rows[:, -1] == 1).to_list()
    with pytest.warns(InduceWarning, match="and epochs=? tries for longer"):
        assert not train_perceptron("examples/xor.csv", epochs=5).converged


@pytest.mark.parametrize("read", [str, pl.read_csv, pd.read_csv])
def test_a_memory_recalls_as_the_command_does(induce, read):
    files = "examples/shapes.csv", "examples/shapes-noisy.csv"
    memory, command = store_patterns(read(files[0])), pl.read_csv(io.StringIO(induce("net", "hopfield", *files).stdout))
    assert list(memory.recall(read(files[1]))["nearest"]) == command["nearest"].to_list()
    assert (memory.settle(read(files[1])).to_numpy() == command[memory.units].to_numpy()).all()
    assert (memory.weights == memory.weights.T).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"hidden": (4, 0)}, "hidden must be a whole number from 1"),
        ({"hidden": [2] * 21}, "up to 20 hidden layers"),
        ({"momentum": 1}, "from 0 and below 1"),
        ({"decay": float("nan")}, "finite"),
        ({"activation": "step"}, "'relu'"),
        ({"hidden": (9999, 9999)}, "Lower hidden"),
    ],
)
def test_bad_options(folder, options, words):
    with pytest.raises(InduceError, match=words):
        train_network(IRIS, **options)

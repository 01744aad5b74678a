import re
from ast import literal_eval

import numpy as np
import pytest

from induce import train_perceptron


def test_the_trace_can_be_checked_by_hand(folder):
    told = []
    neuron = train_perceptron("examples/and4.csv", trace=told.append)
    story = "\n".join(told)
    weights = np.array(literal_eval(re.search(r"start as (\(.*\))", story)[1]))
    steps = re.findall(r"row \d+ (\(.*\)): sum (\S+), wanted (\w+) 0: (.*)", story)
    assert len(steps) == 16 * neuron.epochs
    for inputs, total, wanted, outcome in steps:
        inputs, sign = np.array(literal_eval(inputs)), 1 if wanted == "above" else -1
        assert sign == (1 if inputs.all() else -1)
        assert float(total) == pytest.approx(weights @ inputs, abs=1e-9)
        assert (outcome == "right") == (sign * float(total) > 0)
        weights = weights + 0.1 * sign * inputs * (outcome != "right")
    assert weights == pytest.approx([*neuron.weights.values(), neuron.bias])


def test_a_trace_changes_no_result(induce):
    command = ["net", "perceptron", "examples/iris.csv", "--positive", "Iris-setosa"]
    shown = induce(*command, "--trace")
    assert shown.stdout == induce(*command).stdout
    assert "End of epoch 1" in shown.stderr and ": right" not in shown.stderr

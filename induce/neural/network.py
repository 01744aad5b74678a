"""Layers of neurons, and the gradient of their loss by backpropagation.

A network for classes ends in a softmax over two or more neurons. One for a number ends in a single linear neuron.

Signals have a row for each neuron and a column for each case: numpy then sums over the few classes
by adding long rows, which is far quicker than reducing many short ones.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from induce.tables.table import Array

_CELLS_AT_ONCE = 1 << 18
_FAINTEST = -40.0
"""The least exponent in a softmax. Below it lie the subnormal numbers, on which processors crawl."""


class Activation(NamedTuple):
    apply: Callable[[Array], Array]
    """May overwrite its argument."""
    slope: Callable[[Array], Array | float]
    """The derivative, given the output."""
    gain: float
    """The spread of initial weights that keeps signals the same size from layer to layer (Glorot; He)."""


ACTIVATIONS = {
    "relu": Activation(lambda sums: np.maximum(sums, 0, out=sums), lambda output: output > 0, 2**0.5),
    "tanh": Activation(lambda sums: np.tanh(sums, out=sums), lambda output: 1 - output * output, 1.0),
    "sigmoid": Activation(lambda sums: np.tanh(sums / 2) / 2 + 0.5, lambda output: output * (1 - output), 3.0),
    "linear": Activation(lambda sums: sums, lambda output: 1.0, 1.0),
}


def parameter_count(sizes: Sequence[int]) -> int:
    return sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))


def mean_loss(outputs: Array, targets: Array, weights: Array | None = None) -> float:
    """The cross-entropy of classes, or half the squared error of a number. `outputs` has a column for each case."""
    numeric = len(outputs) == 1
    losses = (outputs[0] - targets) ** 2 / 2 if numeric else -np.log(outputs[targets, np.arange(len(targets))])
    return float((losses if weights is None else losses * weights).sum()) / len(targets)


class Network:
    """The weights and biases are views of one flat array, so that an optimiser moves them all at once."""

    def __init__(self, sizes: Sequence[int], activation: str, parameters: Array | None = None) -> None:
        self.sizes, self.activation = tuple(sizes), activation
        self.parameters = np.zeros(parameter_count(sizes), np.float32) if parameters is None else parameters
        self.layers: list[tuple[Array, Array]] = []
        rest = self.parameters
        for inputs, outputs in pairwise(sizes):
            weights, biases, rest = np.split(rest, [inputs * outputs, (inputs + 1) * outputs])
            self.layers.append((weights.reshape(outputs, inputs), biases.reshape(outputs, 1)))

    @classmethod
    def untrained(cls, sizes: Sequence[int], activation: str, rng: "np.random.Generator") -> "Network":
        """Hidden neurons start random, to differ from one another. The outputs start with no opinion."""
        network = cls(sizes, activation)
        for weights, biases in network.layers[:-1]:
            spread = ACTIVATIONS[activation].gain / weights.shape[1] ** 0.5
            weights[:] = rng.normal(0, spread, weights.shape)
            # Without biases, tanh neurons make an odd function, and no gradient leads from that to XOR.
            biases[:] = rng.normal(0, spread / 2, biases.shape)
        return network

    def twin(self) -> "Network":
        return Network(self.sizes, self.activation, self.parameters.copy())

    def signals(self, rows: Array) -> list[Array]:
        """The inputs, the output of each hidden layer, and the network's outputs."""
        signals = [rows.T]
        for depth, (weights, biases) in enumerate(self.layers, 1):
            sums = weights @ signals[-1]
            sums += biases
            if depth < len(self.layers):
                signals.append(ACTIVATIONS[self.activation].apply(sums))
            else:
                signals.append(sums if len(sums) == 1 else _softmax(sums))
        return signals

    def outputs(self, rows: Array) -> Array:
        """Class probabilities or the number, a column for each row, in blocks that fit the processor's cache."""
        step = max(64, _CELLS_AT_ONCE // max(self.sizes))
        return np.hstack([self.signals(rows[at : at + step])[-1] for at in range(0, len(rows) or 1, step)])

    def backpropagate(self, rows: Array, targets: Array, gradient: "Network", weights: Array | None = None) -> float:
        """Give the mean loss on the rows, and write its derivatives over the parameters of `gradient`."""
        *inputs, blame = self.signals(rows)
        loss = mean_loss(blame, targets, weights)
        # Under either loss, the last layer is blamed for its output less the right one.
        if len(blame) == 1:
            blame -= targets
        else:
            blame[targets, np.arange(len(rows))] -= 1
        if weights is not None:
            blame *= weights
        blame /= len(rows)
        ones = np.ones((len(rows), 1), blame.dtype)
        for depth in reversed(range(len(self.layers))):
            by_weights, by_biases = gradient.layers[depth]
            np.matmul(blame, inputs[depth].T, out=by_weights)
            np.matmul(blame, ones, out=by_biases)
            if depth:
                blame = self.layers[depth][0].T @ blame
                blame *= ACTIVATIONS[self.activation].slope(inputs[depth])
        return loss


def _softmax(sums: Array) -> Array:
    sums -= sums.max(0)
    np.exp(np.maximum(sums, _FAINTEST, out=sums), out=sums)
    sums /= sums.sum(0)
    return sums

"""Training and using neural networks from Python, as `induce net` does."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from induce.api.arguments import PLAIN_READING, Path, path_or_sheet, table_in, warn, with_target, writable
from induce.api.frames import like
from induce.api.rules import Rules
from induce.files import replacing
from induce.learn.settings import Settings
from induce.learn.trace import Trace
from induce.limits import ANY_NUMBER, SEED, Limit, check_limits
from induce.neural import memory, perceptron, training
from induce.neural.hopfield import CAPACITY
from induce.neural.imitation import imitate
from induce.neural.model import Model
from induce.neural.patterns import read_probes, read_stored
from induce.neural.pictures import plot_loss
from induce.neural.scoring import Inputs, read_inputs, score
from induce.neural.storage import load_model, model_text
from induce.tables.options import ReadOptions
from induce.tables.reading import read_sheet
from induce.tables.table import Array
from induce.words import count

_USUAL = training.Recipe()
_LIMITS: dict[str, Limit] = {"rule": CAPACITY, "threshold": ANY_NUMBER, "seed": SEED}


class Imitation(Rules):
    """Rules that imitate a network."""

    agreement: str
    """A sentence on how well they do."""


class Network:
    """A network that is ready to score rows."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def __repr__(self) -> str:
        return f"<Network: {'-'.join(map(str, self._model.network.sizes))} for {self._model.class_name}>"

    def save(self, path: Path, *, force: bool = False) -> None:
        """Write the model file that `load_network` and `induce net predict` read."""
        with replacing(writable(path, force), overwrite=force) as file:
            file.write(model_text(self._model).encode())

    def _inputs(self, data: Any, reading: ReadOptions) -> Inputs:
        given = path_or_sheet(data, reading)
        if isinstance(given, str):
            given = read_sheet(given, reading, to_score=True, wanted=self._model.encoding.spans())
        return read_inputs(self._model, given, reading)

    def predict(self, data: Any, *, reading: ReadOptions = PLAIN_READING) -> Any:
        """A frame of `predicted` and `confidence`, or for a number `predicted`, `low` and `high`.

        It is pandas for a pandas frame, and polars for the rest.
        """
        inputs = self._inputs(data, reading)
        warn([*inputs.notices, *inputs.guesses])
        return like(data, score(self._model, inputs, reading).results)

    def explain(self, data: Any, *, reading: ReadOptions = PLAIN_READING, **learning: Any) -> Imitation:
        """Rules learned from the network's answers for these rows, which therefore need no class.

        `learning` is the options of `build`, such as `method` and `max_rules`.
        """
        inputs = self._inputs(data, reading)
        found = imitate(self._model, inputs, Settings(**learning))
        warn([*inputs.notices, *found.rules.warnings])
        rules = Imitation(found.rules.kb)
        rules.agreement = f"{found.verdict}."
        return rules


class TrainedNetwork(Network):
    """A network with the record of its training."""

    def __init__(self, trained: training.Trained) -> None:
        super().__init__(trained.model)
        self._trained = trained
        self.history = trained.history
        """For each epoch, its `loss`, `held_out_loss` and `held_out_fit`."""
        self.kept = trained.kept
        """The epoch whose weights these are."""

    def plot(self, path: Path, *, force: bool = False) -> None:
        """Draw the loss in each epoch."""
        plot_loss(writable(path, force), self._trained)


class Perceptron(Network):
    """One threshold neuron. It fires for the class `positive`."""

    def __init__(self, neuron: perceptron.Perceptron) -> None:
        super().__init__(neuron.model)
        self.positive, self.epochs, self.converged = neuron.model.classes[1], neuron.epochs, not neuron.wrong
        *weights, self.bias = neuron.after.tolist()
        self.weights: dict[str, float] = dict(zip(neuron.model.encoding.labels(), weights, strict=True))
        """In the table's own units."""


def train_network(
    data: Any,
    target: str | int | None = None,
    *,
    hidden: int | Sequence[int] = _USUAL.hidden,
    activation: str = _USUAL.activation,
    optimizer: str = _USUAL.optimizer,
    learning_rate: float | None = None,
    momentum: float = _USUAL.momentum,
    decay: float = _USUAL.decay,
    epochs: int | None = None,
    batch: int | None = None,
    holdout: float | None = None,
    seed: int = 0,
    reading: ReadOptions = PLAIN_READING,
) -> TrainedNetwork:
    """Learn classes or a number from a path or a frame. `hidden` is the size of each hidden layer; () is none."""
    layers = (hidden,) if isinstance(hidden, int) else tuple(hidden)
    recipe = training.Recipe(
        layers, activation, optimizer, learning_rate, momentum, decay, epochs, batch, holdout, seed
    )
    table = table_in(data, with_target(reading, target))
    trained = training.train_network(table, recipe)
    warn([*table.notices, *trained.notices, *trained.doubts])
    return TrainedNetwork(trained)


def train_perceptron(
    data: Any,
    target: str | int | None = None,
    *,
    positive: str | int | None = None,
    learning_rate: float = perceptron.DEFAULT_RATE,
    epochs: int | None = None,
    seed: int = 0,
    trace: Trace = None,
    reading: ReadOptions = PLAIN_READING,
) -> Perceptron:
    """Learn to tell two classes apart, or the class `positive` from the rest. `trace` is told each step."""
    table = table_in(data, with_target(reading, target))
    fires = None if positive is None else str(positive)
    neuron = perceptron.train_perceptron(table, fires, learning_rate, epochs, seed, trace=trace)
    warn([*table.notices, *neuron.notices, *[neuron.failure] * bool(neuron.wrong)])
    return Perceptron(neuron)


def load_network(path: Path) -> Network:
    """Read a model file. Doing so runs no code."""
    return Network(load_model(os.fspath(path)))


class Memory:
    """A Hopfield memory."""

    def __init__(self, held: memory.Memory, threshold: float | None, reading: ReadOptions) -> None:
        self._held, self._threshold, self._reading = held, threshold, reading
        self.names, self.units = held.stored.names, held.units
        self.weights: Array = held.weights
        """With a row and a column for each of `units`."""

    def __repr__(self) -> str:
        return f"<Memory: {count(len(self.names), 'pattern')} of {len(self.units):,} units>"

    def _settle(self, probes: Any, seed: int) -> memory.Recollection:
        check_limits(_LIMITS, seed=seed)
        given = read_probes(path_or_sheet(probes, self._reading), self._reading, self._held.stored, self._threshold)
        recalled = memory.Recollection(self._held, given, seed)
        warn([*given.notices, *recalled.doubts()])
        return recalled

    def recall(self, probes: Any, *, seed: int = 0) -> Any:
        """A frame of `predicted`, the stored pattern that each probe reaches if any, `nearest` and `differences`."""
        return like(probes, self._settle(probes, seed).results())

    def settle(self, probes: Any, *, seed: int = 0) -> Any:
        """A frame of the state that each probe reaches, with off and on written as in the stored patterns."""
        off, on = self._held.stored.levels
        states = self._settle(probes, seed).states.T > 0
        return like(probes, [pl.Series(*unit) for unit in zip(self.units, np.where(states, on, off), strict=True)])


def store_patterns(
    patterns: Any, *, rule: str = "hebb", threshold: float | None = None, reading: ReadOptions = PLAIN_READING
) -> Memory:
    """Remember the patterns in a path or a frame, by the rule "hebb" or "pseudo-inverse"."""
    check_limits(_LIMITS, rule=rule, threshold=threshold)
    held = memory.Memory(read_stored(path_or_sheet(patterns, reading), reading, threshold), rule)
    warn([*held.stored.notices, *held.doubts()])
    return Memory(held, threshold, reading)

"""The two things that a network can learn, classes and a number, behind one face for the training loop."""

import math
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError, option
from induce.neural.inputs import units_of
from induce.neural.model import Band, ClassModel, NumberModel, Span
from induce.neural.network import Network
from induce.tables.features import Encoding
from induce.tables.table import Array, Table
from induce.values import Kind
from induce.words import quoted

MAX_CLASSES = 1000
_INTERVAL = (0.1, 0.9)
_FEWEST_FOR_AN_INTERVAL = 9
"""With fewer errors than this, even the two most extreme enclose less than 80% of new ones."""
_ERRORS_A_BAND = 50
"""That leaves about five beyond each end of the interval."""
_MOST_BANDS = 10
_LUCKY_GAIN = 0.03
"""The share of the mean's error that the best of many epochs can save on pure noise."""


class Fit(NamedTuple):
    """How near a network comes on some rows."""

    measure: str
    """The share of the classes that are right, "accuracy"; or "RMSE", in the units of the number."""
    value: float

    @property
    def figure(self) -> str:
        return f"{self.value:.1%}" if self.measure == "accuracy" else f"{float(f'{self.value:.4g}'):,.10g}"


def _nothing_to_learn(name: str, source: str) -> InduceError:
    cause = f"every row has the same {quoted(name)}, so there is nothing to learn; see {option('class_name')}"
    return InduceError(cause, source)


class Classes:
    loss_name = "cross-entropy"
    fewest_steps = 300
    fitted_loss = 0.002
    """At this loss, chosen examples count as learned."""

    def __init__(self, table: Table) -> None:
        self._table, self._column = table, table.classes
        self.targets, self.outputs = self._column.data, len(self._column.values)
        if self.outputs < 2:
            raise _nothing_to_learn(self._column.name, table.source)
        if self.outputs > MAX_CLASSES:
            cause = f"{quoted(self._column.name)} has {self.outputs:,} classes; the limit is {MAX_CLASSES:,}"
            raise InduceError(f"{cause}. Is {option('class_name')} needed?", table.source)
        self.untrained_loss = math.log(self.outputs)
        totals = np.bincount(self.targets, table.weights)
        self._shares = totals / totals.sum()

    def lined_up(self, rng: "np.random.Generator") -> tuple[Array, Array]:
        """Each row's place in a line from which to spare rows evenly, and which places can be spared."""
        places, classes = self._table.lined_up(rng)
        return places, np.diff(classes, prepend=-1) == 0

    def blind_outputs(self, rows: int) -> Array:
        """The best that can be said without looking at the inputs."""
        return np.broadcast_to(self._shares[:, None], (self.outputs, rows))

    def fit(self, outputs: Array, targets: Array, weights: Array | None) -> Fit:
        return Fit("accuracy", float(np.average(outputs.argmax(0) == targets, weights=weights)))

    def doubts(self, held_out: Fit, spared: Array) -> list[str]:
        if held_out.value > (baseline := self._shares.max()):
            return []
        return [f"the network is no better than always giving the commonest class, which scores {baseline:.1%}"]

    def model(self, encoding: Encoding, network: Network, untainted: Network, spared: Array) -> ClassModel:
        return ClassModel(encoding, self._column.name, self._column.values, network, units_of(self._table, encoding))


class Number:
    loss_name = "half the squared error, in deviations"
    fewest_steps = 1500
    """A curve takes longer to fit than a boundary takes to find."""
    fitted_loss = 1e-6
    outputs = 1
    untrained_loss = 0.5

    def __init__(self, table: Table) -> None:
        assert table.target
        self._table, self._column = table, table.target
        numbers = self._column.data
        if numbers.min() == numbers.max():
            raise _nothing_to_learn(self._column.name, table.source)
        # Shrunk, so that squares neither overflow nor vanish.
        shrunk = numbers / (size := float(np.abs(numbers).max()))
        mean = np.average(shrunk, weights=table.weights)
        deviation = np.average((shrunk - mean) ** 2, weights=table.weights) ** 0.5
        self.targets = ((shrunk - mean) / deviation).astype(np.float32)
        self._mean, self._deviation = float(mean * size), float(deviation * size)

    def lined_up(self, rng: "np.random.Generator") -> tuple[Array, Array]:
        """At random: rows spared evenly from the sorted numbers would never include the hardest, the extremes."""
        cases, case_of = np.unique(self._table.lines, return_inverse=True)
        return rng.permutation(len(cases))[case_of], np.ones(len(cases), bool)

    def blind_outputs(self, rows: int) -> Array:
        return np.zeros((1, rows))

    def fit(self, outputs: Array, targets: Array, weights: Array | None) -> Fit:
        return Fit("RMSE", float(np.average((outputs[0] - targets) ** 2, weights=weights)) ** 0.5 * self._deviation)

    def doubts(self, held_out: Fit, spared: Array) -> list[str]:
        weights = None if self._table.weights is None else self._table.weights[spared]
        baseline = self.fit(self.blind_outputs(1), self.targets[spared], weights)
        if held_out.value < (1 - _LUCKY_GAIN) * baseline.value:
            return []
        return [f"the network is little or no better than always giving the mean, whose RMSE is {baseline.figure}"]

    def model(self, encoding: Encoding, network: Network, untainted: Network, spared: Array) -> NumberModel:
        """The interval comes from the errors of `untainted`, which has not learned from the spared rows."""
        used = encoding.spans()
        ordered = [column for column in self._table.attributes if column.ordered and column.name in used]
        spans = {column.name: Span.of(column) for column in (self._column, *ordered)}
        units = units_of(self._table, encoding)
        model = NumberModel(encoding, self._column.name, untainted, units, self._mean, self._deviation, spans)
        predicted = model.predict(column.take(spared) for column in self._table.attributes).predicted
        return model._replace(network=network, bands=_bands(predicted, self._column.data[spared]))


def _bands(predicted: Array, actual: Array) -> tuple[Band, ...]:
    """Errors are measured apart for small and large estimates, so that the interval widens where they do."""
    if len(predicted) < _FEWEST_FOR_AN_INTERVAL:
        return ()
    bands = []
    for rows in np.array_split(predicted.argsort(), min(_MOST_BANDS, max(1, len(predicted) // _ERRORS_A_BAND))):
        # Weibull's positions are the ones that enclose the stated share of new errors, not just of these.
        low, high = np.quantile(actual[rows] - predicted[rows], _INTERVAL, method="weibull").tolist()
        bands.append(Band(float(np.median(predicted[rows])), max(0.0, -low), max(0.0, high)))
    return tuple(bands)


Goal = Classes | Number


def goal_of(table: Table) -> Goal:
    return Number(table) if table.target and table.target.kind is Kind.NUMBER else Classes(table)

"""A network with all that it needs to read a table and to word its answers."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError, option
from induce.neural.network import Network
from induce.tables.features import Encoding
from induce.tables.table import Array, Column

_REACH = 0.5
"""How far past the range that it learned from, as a share of that range, a network's straight lines are followed."""
_DIGITS = 4
"""Of an estimate, counted from the leading digit of the class's deviation. No network is that accurate."""


def _outputs(network: Network, encoding: Encoding, columns: Iterable[Column]) -> Array:
    with np.errstate(all="ignore"):
        outputs = network.outputs(encoding.matrix(columns))
    if not np.isfinite(outputs).all():
        raise InduceError(
            f"the network's sums overflow on these rows; train it again, with a lower {option('learning_rate')}"
        )
    return outputs


class ClassModel(NamedTuple):
    encoding: Encoding
    class_name: str
    classes: tuple[str, ...]
    network: Network
    units: dict[str, str]
    confidence: float | None = None
    """A perceptron has no probabilities, so it gives the share of its training rows that it got right."""

    def chances(self, columns: Iterable[Column]) -> Array:
        """A row for each class, and a column for each case."""
        return _outputs(self.network, self.encoding, columns).astype(float)

    def predict(self, columns: Iterable[Column]) -> tuple[Array, Array]:
        """For each row, a code into `classes` and the confidence in it."""
        chances = self.chances(columns)
        confidence = chances.max(0) if self.confidence is None else np.full(chances.shape[1], self.confidence)
        return chances.argmax(0), confidence


class Span(NamedTuple):
    """The least and the greatest value of a column in training."""

    low: float
    high: float

    @classmethod
    def of(cls, column: Column) -> "Span":
        return cls(float(np.nanmin(column.data)), float(np.nanmax(column.data)))

    def widened(self) -> "Span":
        reach = _REACH * self.high - _REACH * self.low
        return Span(self.low - reach, self.high + reach)


class Band(NamedTuple):
    """How far the truth lay from the estimates near `centre`, on held-out rows."""

    centre: float
    below: float
    above: float


class Estimates(NamedTuple):
    predicted: Array
    low: Array
    high: Array
    """The ends of an 80% interval. They are NaN if too few rows were held out to measure it."""


class NumberModel(NamedTuple):
    encoding: Encoding
    class_name: str
    network: Network
    units: dict[str, str]
    mean: float
    deviation: float
    """The network gives the number in deviations from the mean."""
    spans: dict[str, Span]
    """Of the class, and of each input that is not text."""
    bands: tuple[Band, ...] = ()

    def within_reach(self, column: Column) -> Column:
        span = self.spans.get(column.name)
        return column._replace(data=column.data.clip(*span.widened())) if span else column

    def _presented(self, numbers: Array) -> Array:
        seen = self.spans[self.class_name]
        low, high = seen.widened()
        # A price or a duration that was never below 0 does not become so.
        numbers = numbers.clip(max(low, 0) if seen.low >= 0 else low, min(high, 0) if seen.high <= 0 else high)
        decimals = _DIGITS - 1 - int(np.floor(np.log10(self.deviation)))
        with np.errstate(all="ignore"):
            rounded = numbers.round(decimals) + 0.0
        return np.where(np.isfinite(rounded), rounded, numbers)

    def predict(self, columns: Iterable[Column]) -> Estimates:
        outputs = _outputs(self.network, self.encoding, map(self.within_reach, columns))
        predicted = self._presented(outputs[0].astype(float) * self.deviation + self.mean)
        centres, below, above = np.array(self.bands or [Band(0, np.nan, np.nan)]).T
        low, high = predicted - np.interp(predicted, centres, below), predicted + np.interp(predicted, centres, above)
        return Estimates(predicted, self._presented(low), self._presented(high))


Model = ClassModel | NumberModel

"""Keeping what measures need of any number of rows, in bounded memory.

Once the rows are many, those that are alike become one row with their weights added and their figures averaged. Rows
are never pooled across right and wrong, so counts and mean errors stay exact. Only the ranking of forecasts coarsens.
"""

import numpy as np
import polars as pl

from induce.assess.measures import Predictions, Rows
from induce.tables.table import Array

MOST_ROWS = 500_000
_FRACTION_BITS = 52
_FIRST_COARSENING = 12
"""Forecasts that agree to this many bits, which is 3 or 4 digits, are the first to be pooled."""


class Pool:
    def __init__(self) -> None:
        self.classes: tuple[str, ...] = ()
        self.rows = 0
        self._parts: list[pl.DataFrame] = []
        self._bits, self._centre = _FRACTION_BITS, 0.0
        self._is_pooled, self._counted = False, True

    def add(self, actual: Array, classes: tuple[str, ...], predictions: Predictions, weights: Array) -> None:
        """The classes must begin with those of the rows before."""
        if not len(actual):
            return
        self._centre = self._centre if self.rows or classes else float(np.median(actual))
        self.classes, self.rows = classes, self.rows + len(actual)
        self._counted &= bool((weights == weights.round()).all())
        chances = () if predictions.probabilities is None else predictions.probabilities.T
        figures = predictions._asdict() | {f"p{label}": it for label, it in enumerate(chances)} | {"actual": actual}
        del figures["probabilities"]
        if not classes:
            figures |= {"error2": (predictions.predicted - actual) ** 2, "actual2": (actual - self._centre) ** 2}
        figures |= {"weight": weights, "weight2": weights**2}
        self._parts.append(pl.DataFrame({name: it.astype(float) for name, it in figures.items() if it is not None}))
        if sum(map(len, self._parts)) > MOST_ROWS:
            self._pool()

    def _frame(self) -> pl.DataFrame:
        """A class that turned up late had no chance in the rows before."""
        return pl.concat(self._parts, how="diagonal").fill_null(0)

    def _keys(self, frame: pl.DataFrame) -> Array:
        actual, predicted = frame["actual"].to_numpy(), frame["predicted"].to_numpy()
        if self.classes:
            exact, rough = [actual, predicted], [it.to_numpy() for it in frame if it.name[1:].isdigit()]
        else:
            ends = [frame[name].to_numpy() for name in ("low", "high") if name in frame]
            exact = [np.nan_to_num(np.sign(end - actual), nan=2) for end in ends]
            exact += [frame["right"].to_numpy()] if "right" in frame else []
            rough = [actual - self._centre, predicted - actual]
        keys = [*exact, *(it.view(np.int64) >> (_FRACTION_BITS - self._bits) for it in rough)]
        return pl.DataFrame({str(at): key for at, key in enumerate(keys)}).hash_rows().to_numpy()

    def _pool(self) -> None:
        frame, weight = self._frame(), pl.col("weight")
        figures = pl.exclude("key", "weight", "weight2")
        # Measured from a member, the mean of equal figures is exactly that figure.
        means = figures.first() + ((figures - figures.first()) * weight).sum() / weight.sum()
        while True:
            groups = frame.with_columns(key=self._keys(frame)).group_by("key", maintain_order=True)
            frame = groups.agg(means, pl.col("weight", "weight2").sum()).drop("key")
            if 2 * len(frame) <= MOST_ROWS or not self._bits:
                break
            self._bits = min(self._bits - 1, _FIRST_COARSENING)
        self._parts, self._is_pooled = [frame], True

    def result(self) -> tuple[Rows, Predictions]:
        figures = {column.name: column.to_numpy() for column in self._frame()}
        actual, predicted, weights = figures["actual"], figures["predicted"], figures["weight"]
        chances = [figures.get(f"p{label}") for label in range(len(self.classes))]
        table = None if not chances or any(it is None for it in chances) else np.column_stack(chances)  # type: ignore[arg-type]
        if self.classes:
            actual, predicted = actual.astype(int), predicted.astype(int)
        rows = Rows(actual, self.classes, weights, np.zeros(len(actual), int), np.arange(len(actual)), self._counted)
        right = figures["right"] > 0 if "right" in figures else None
        predictions = Predictions(predicted, table, figures.get("low"), figures.get("high"), right)
        if self._is_pooled:
            rows = rows._replace(pooled=weights**2 / figures["weight2"])
        if self._is_pooled and not self.classes:
            spread = figures["actual2"] - (actual - self._centre) ** 2
            rows = rows._replace(spread=spread, error_spread=figures["error2"] - (predicted - actual) ** 2)
        return rows, predictions

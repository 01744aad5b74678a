"""scikit-learn estimators that take text columns, blanks and dates as they are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np
import polars as pl

from induce.api.frames import is_pandas, sheet_of, text_of
from induce.api.rules import learn_from, score_data
from induce.engine.batch.scores import Scores
from induce.engine.prepared import Engine
from induce.errors import missing_extra
from induce.learn.settings import Settings
from induce.tables.options import ReadOptions
from induce.tables.table import Array, Column
from induce.tables.typing import table_of
from induce.values import Kind

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils.class_weight import compute_sample_weight
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import (
        check_array,
        check_consistent_length,
        check_is_fitted,
        column_or_1d,
        validate_data,
    )
except ImportError:
    raise missing_extra("An estimator", "sklearn") from None


def _is_frame(cases: Any) -> bool:
    return is_pandas(cases) or isinstance(cases, pl.DataFrame)


def _is_blank(cell: object) -> bool:
    # pandas' NA cannot say whether it equals itself.
    return cell is None or type(cell).__name__ == "NAType" or cell != cell


def _column(name: str, cells: Array) -> pl.Series:
    if cells.dtype.kind in "iufb":
        return pl.Series(name, cells)
    known = [None if _is_blank(cell) else cell for cell in cells.tolist()]
    if all(cell is None or (isinstance(cell, Real) and not isinstance(cell, bool)) for cell in known):
        return pl.Series(name, np.array(known, float))
    return pl.Series(name, [None if cell is None else text_of(cell) for cell in known], pl.String)


def _cells(cases: Any) -> Array:
    """A list may mix text and numbers, which numpy would all make text."""
    cases = cases.toarray() if hasattr(cases, "toarray") else cases
    cases = np.array(cases, object) if isinstance(cases, list) else cases
    return np.asarray(check_array(cases, dtype=None, ensure_all_finite=False))


def _weights(given: Any, count: int) -> Array:
    weights = np.ones(count) if given is None else check_array(given, ensure_2d=False, input_name="sample_weight")
    if weights.shape != (count,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, and there are {count} rows")
    if (weights < 0).any() or not weights.any():
        raise ValueError("no weight may be below zero, and the weights may not all be zero")
    return np.asarray(weights, float)


class _Estimator(BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags

    def _frame(self, cases: Any, is_fitting: bool) -> Any:
        """A frame whose columns have the names that the rules use. One that has them all may have others too."""
        if not is_fitting and _is_frame(cases) and set(self._names) <= set(map(str, cases.columns)):
            return cases
        cells = cases if _is_frame(cases) else _cells(cases)
        validate_data(self, cells, reset=is_fitting, skip_check_array=True)
        if is_fitting and _is_frame(cases):
            return cases
        cells = np.asarray(cells)
        names = [f"x{at}" for at in range(cells.shape[1])] if is_fitting else self._names
        return pl.DataFrame([_column(name, column) for name, column in zip(names, cells.T, strict=True)])

    def _learn(self, X: Any, y: Any, target: Column, weights: Array, settings: Settings) -> None:
        sheet = sheet_of(self._frame(X, is_fitting=True), ReadOptions())
        check_consistent_length(sheet.lines, target.data)
        self._names: list[str] = sheet.names
        # What the caller passes as a number is one, and is never taken for a row number or a code.
        numbers = (name for name, dtype in zip(sheet.names, sheet.cells.dtypes, strict=True) if dtype.is_numeric())
        table = table_of(sheet, ReadOptions(numeric=tuple(numbers)), needs_class=False)
        goal = str(getattr(y, "name", None) or target.name)
        while goal in sheet.names:
            goal += " to predict"
        table = replace(table, target=target._replace(name=goal), weights=None if (weights == 1).all() else weights)
        if not weights.all():
            table = table.take(weights > 0)
        if table.target and not table.target.ordered:
            present = np.bincount(table.target.data, minlength=len(target.values)) > 0
            kept = [value if is_present else None for value, is_present in zip(target.values, present, strict=True)]
            table = replace(table, target=table.target.renamed(kept))
        self.rules_ = learn_from(table, settings)

    def _scores(self, X: Any) -> Scores:
        check_is_fitted(self)
        engine = Engine(self.rules_.kb)
        numbers = tuple(name for name in engine.inputs if engine.kind(name) is Kind.NUMBER)
        return score_data([engine], self._frame(X, is_fitting=False), ReadOptions(numeric=numbers))[0].scores


def _labels(y: Any) -> Array:
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None")
    return np.asarray(check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y"))


class InduceClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """After `fit`, `rules_` holds the rules. A row that they leave open gets the classes' shares of all the rows."""

    def __init__(
        self,
        method: str = "tree",
        exact: bool | None = None,
        max_rules: int | None = None,
        max_depth: int | None = None,
        effort: float = 1.0,
        balance: bool = False,
        seed: int = 0,
        risk: Any = None,
        miss_cost: float | None = None,
        question_costs: Mapping[str, float] | None = None,
        increasing: Sequence[str] = (),
        decreasing: Sequence[str] = (),
        class_weight: Mapping[Any, float] | str | None = None,
    ) -> None:
        self.method, self.exact, self.max_rules, self.max_depth = method, exact, max_rules, max_depth
        self.effort, self.balance, self.seed, self.risk, self.miss_cost = effort, balance, seed, risk, miss_cost
        self.question_costs, self.increasing, self.decreasing = question_costs, increasing, decreasing
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_classification_targets(labels := _labels(y))
        self.classes_, codes = np.unique(labels, return_inverse=True)
        weights = _weights(sample_weight, len(labels)) * compute_sample_weight(self.class_weight, labels)
        self.class_prior_ = np.bincount(codes, weights) / weights.sum()
        choices = self.get_params()
        del choices["class_weight"]
        choices["risk"] = self.risk if self.risk is None or isinstance(self.risk, bool) else text_of(self.risk)
        self._learn(X, y, Column("class", Kind.SYMBOL, codes, self._texts), weights, Settings(**choices))
        return self

    @property
    def _texts(self) -> tuple[str, ...]:
        return tuple(map(text_of, self.classes_))

    def predict_proba(self, X: Any) -> Array:
        scores = self._scores(X)
        place = {value: at for at, value in enumerate(scores.classes)}
        # The last column stands for a class that no row with any weight had.
        table = np.column_stack([scores.probabilities, np.zeros(len(scores.rules))])
        found = table[:, [place.get(text, -1) for text in self._texts]]
        return np.where(scores.concluded[:, None], found, self.class_prior_)

    def predict(self, X: Any) -> Array:
        """What the rules conclude. With `balance` or `miss_cost` that need not be the likeliest class."""
        codes = self._scores(X).codes(self._texts)
        return np.asarray(self.classes_[np.where(codes < 0, self.class_prior_.argmax(), codes)])


class InduceRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """After `fit`, `rules_` holds a sum of short terms or, with `method="tree"`, a tree of constants."""

    def __init__(
        self,
        method: str | None = None,
        max_rules: int | None = None,
        max_depth: int | None = None,
        effort: float = 1.0,
        seed: int = 0,
        question_costs: Mapping[str, float] | None = None,
        increasing: Sequence[str] = (),
        decreasing: Sequence[str] = (),
    ) -> None:
        self.method, self.max_rules, self.max_depth, self.effort, self.seed = method, max_rules, max_depth, effort, seed
        self.question_costs, self.increasing, self.decreasing = question_costs, increasing, decreasing

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        numbers = check_array(_labels(y), ensure_2d=False, dtype=float, input_name="y")
        weights = _weights(sample_weight, len(numbers))
        self._learn(X, y, Column("target", Kind.NUMBER, numbers), weights, Settings(**self.get_params()))
        return self

    def predict(self, X: Any) -> Array:
        return np.asarray(self._scores(X).numbers)

    def predict_interval(self, X: Any) -> Array:
        """For each row, the low and high ends of the 80% interval."""
        scores = self._scores(X)
        return np.column_stack([np.asarray(scores.low), np.asarray(scores.high)])

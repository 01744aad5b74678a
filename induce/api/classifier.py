"""A scikit-learn classifier that takes text columns, blanks and dates as they are."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import polars as pl

from induce.api.frames import is_pandas, sheet_of, text_of
from induce.api.rules import learn_from, score_data
from induce.errors import missing_extra
from induce.infer.engine import Engine
from induce.learn.settings import Settings
from induce.tables.table import Array, Column, ReadOptions
from induce.tables.typing import table_of
from induce.values import Kind

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d
except ImportError:
    raise missing_extra("InduceClassifier", "sklearn") from None


def _frame(cases: Any, names: list[str] | None) -> Any:
    """A frame as it is; an array under the names that the rules were learned with."""
    if is_pandas(cases) or isinstance(cases, pl.DataFrame):
        return cases
    cells = np.asarray(
        cases.toarray() if hasattr(cases, "toarray") else cases, object if isinstance(cases, list) else None
    )
    if cells.ndim != 2 or (names is not None and cells.shape[1] != len(names)):
        raise ValueError(f"expected rows of {len(names) if names else 'some'} values, not the shape {cells.shape}")
    columns = []
    for at, name in enumerate(names or [f"x{at}" for at in range(cells.shape[1])]):
        if cells.dtype.kind in "iufb":
            columns.append(pl.Series(name, cells[:, at]))
        else:
            texts = [None if it is None or it != it else text_of(it) for it in cells[:, at].tolist()]
            columns.append(pl.Series(name, texts, pl.String))
    return pl.DataFrame(columns)


class InduceClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """After `fit`, `rules_` holds the rules. A row that they leave open gets the commonest class."""

    def __init__(
        self,
        method: str = "tree",
        exact: bool | None = None,
        max_rules: int | None = None,
        max_depth: int | None = None,
        effort: float = 1.0,
        balance: bool = False,
        seed: int = 0,
    ) -> None:
        self.method, self.exact, self.max_rules, self.max_depth = method, exact, max_rules, max_depth
        self.effort, self.balance, self.seed = effort, balance, seed

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        labels = column_or_1d(y, warn=True)
        check_classification_targets(labels)
        check_consistent_length(X, labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        self.class_prior_ = np.bincount(codes) / len(codes)
        sheet = sheet_of(_frame(X, None), ReadOptions())
        self._names, self.n_features_in_ = sheet.names, len(sheet.names)
        goal = str(getattr(y, "name", None) or "class")
        while goal in sheet.names:
            goal += " to predict"
        target = Column(goal, Kind.SYMBOL, codes, tuple(map(text_of, self.classes_)))
        table = replace(table_of(sheet, ReadOptions(), needs_class=False), target=target)
        self.rules_ = learn_from(table, Settings(**self.get_params()))
        return self

    def _scores(self, X: Any) -> Any:
        check_is_fitted(self)
        return score_data([Engine(self.rules_.kb)], _frame(X, self._names), ReadOptions())[0].scores

    def predict_proba(self, X: Any) -> Array:
        scores = self._scores(X)
        found = scores.probabilities[:, [scores.classes.index(text_of(it)) for it in self.classes_]]
        return np.where(np.isnan(found), self.class_prior_, found)

    def predict(self, X: Any) -> Array:
        codes = self._scores(X).codes(list(map(text_of, self.classes_)))
        return np.asarray(self.classes_[np.where(codes < 0, self.class_prior_.argmax(), codes)])

"""Several methods on the same held-out rows, and which of their differences are more than noise."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from induce.assess import validation
from induce.assess.copies import is_tabulation
from induce.assess.measures import Measures
from induce.assess.validation import Learner, target_of
from induce.errors import InduceError, option
from induce.learn.building import settled
from induce.learn.methods import METHODS, SHAPING_OPTIONS
from induce.learn.settings import Progress, Settings, unwatched
from induce.learn.suspicions import suspicions
from induce.learn.weights import class_sizes, weights_are_counts, with_counts_written_out
from induce.limits import check_limits, whole
from induce.notices import Notice
from induce.tables.table import Table
from induce.words import count, listing

BASELINE = "zeror"
USUAL_FOLDS = 10
_ROUNDING = 1e-9
_MOST_CASES_WRITTEN_OUT = 100_000
COMPARED = ("accuracy", "auc", "log_loss", "rmse", "mae")
OtherMethods = Mapping[str, Callable[[Settings], Learner]]
"""Those that learn no rules."""


class KeptTogether(Notice):
    """Copies of a row, which no fold parts."""


class Difference(NamedTuple):
    first: str
    second: str
    measure: str
    difference: float
    """The first method's figure less the second's."""
    margin: float
    noise: bool
    """Whether chance alone could well make a difference this large."""


@dataclass(frozen=True)
class Evaluation:
    methods: dict[str, Measures]
    baseline: Measures
    """Of always giving the commonest class, or the mean."""
    how: str
    notices: list[str]

    def __getitem__(self, method: str) -> Measures:
        return self.methods[method]

    def __getattr__(self, name: str) -> Any:
        """`accuracy`, `auc`, `rmse` and the rest of the measures, of the first method."""
        return getattr(next(iter(self.__dict__.get("methods", {}).values()), None), name)

    @property
    def differences(self) -> list[Difference]:
        """Between each two methods, and between each and the baseline. The rows are paired, so shared luck cancels."""
        found = []
        for (first, one), (second, other) in combinations((self.methods | {BASELINE: self.baseline}).items(), 2):
            for name in (name for name in COMPARED if name in one.figures and name in other.figures):
                gap = one.figures[name].value - other.figures[name].value
                margin = one.margin(one.figures[name].pulls - other.figures[name].pulls)
                last_digits = _ROUNDING * abs(one.figures[name].value)
                found.append(Difference(first, second, name, gap, margin, abs(gap) <= max(margin, last_digits)))
        return found

    def to_json(self) -> dict[str, Any]:
        return self.baseline.as_baseline() | {
            "methods": [{"method": method} | it.to_json() for method, it in self.methods.items()],
            "differences": [it._asdict() for it in self.differences],
        }

    def plot(self, path: Any) -> None:
        """Draw calibration and lift, as .png, .svg or .pdf."""
        from induce.assess.pictures import draw

        draw(self.methods, path)


def _own_settings(settings: Settings, method: str) -> Settings:
    """Without the options that the method does not honour."""
    honoured, usual = METHODS[method].options if method in METHODS else (), Settings()
    unset = {field: getattr(usual, field) for field in SHAPING_OPTIONS if field not in honoured}
    return settings._replace(method=method, **unset)


def _unheeded(settings: Settings, methods: Sequence[str]) -> Iterator[Notice]:
    for field in (field for field in SHAPING_OPTIONS if getattr(settings, field)):
        if deaf := [method for method in methods if not getattr(_own_settings(settings, method), field)]:
            yield Notice(f"{option(field)} does not apply to {listing(deaf, last='or')}")


def _event(table: Table, settings: Settings) -> int | None:
    target = target_of(table)
    if isinstance(settings.risk, str):
        return target.values.index(str(settled(table, Settings(risk=settings.risk)).risk))
    return int(class_sizes(table).argmin()) if len(target.values) == 2 else None


def _cases(table: Table) -> tuple[Table, list[Notice]]:
    """The table with one line for each case, which is what is dealt into the folds."""
    if weights_are_counts(table) and is_tabulation(table):
        # To hold out a whole row would be to hold out every case of its kind.
        written_out = with_counts_written_out(table, _MOST_CASES_WRITTEN_OUT)
        return replace(written_out, lines=np.arange(len(written_out))), []
    cases = validation.as_cases(table)
    if not (copies := int((cases.lines != table.lines).sum())):
        return cases, []
    cause = f"{count(copies, 'row')} repeat others in a way that can't be chance"
    return cases, [KeptTogether(f"{cause}; copies were held out together, so that none vouches for another")]


def compare(
    table: Table,
    methods: Sequence[str],
    settings: Settings,
    folds: int | None = None,
    test: Table | None = None,
    others: OtherMethods | None = None,
    progress: Progress = unwatched,
) -> Evaluation:
    """Cross-validate the methods, or the table's default one. With `test`, learn from all the rows and try on that."""
    others = others or {}
    settings.check()
    check_limits({"folds": whole(2)}, folds=folds)
    if test is not None and folds:
        raise InduceError(f"{option('test')} replaces cross-validation, so it cannot go with {option('folds')}")
    for method in methods:
        check_limits({"method": [*METHODS, *others]}, method=method)
    asked = list(dict.fromkeys(methods)) or [str(settled(table, settings).method)]
    learners: dict[str, Learner] = {
        method: others[method](settings)
        if method in others
        else validation.rule_learner(table, _own_settings(settings, method))
        for method in asked
        if method != BASELINE
    }
    cases, notices = _cases(table) if test is None else (table, [])
    parts = 1 if test is not None else folds or max(2, min(USUAL_FOLDS, len(np.unique(cases.lines))))
    event, results = _event(table, settings), dict[str, Measures]()

    def advance(share: float) -> None:
        progress(min(1, (len(results) + share) / max(len(learners), 1)))

    for method, learner in (learners | {BASELINE: validation.baseline}).items():
        splits = validation.dealt(cases, parts, settings.seed) if test is None else [(table, test)]
        results[method] = replace(validation.evaluate(learner, splits, advance, parts), event=event)
    return Evaluation(
        {method: results[method] for method in asked},
        results[BASELINE],
        f"{parts}-fold cross-validation"
        if test is None
        else f"tested on the {count(len(test), 'row')} of {test.source}",
        [*suspicions(table), *_unheeded(settings, asked), *notices],
    )

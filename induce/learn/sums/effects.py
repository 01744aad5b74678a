"""What each attribute does to a sum, found by running the rules. It serves learned and hand-written sums alike."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from induce.engine.batch.scoring import score_columns
from induce.engine.prepared import Engine
from induce.errors import InduceError
from induce.kb.entries import Attribute, Range
from induce.kb.model import KnowledgeBase
from induce.learn.sums import tuning
from induce.tables.table import Array, Column, Table
from induce.values import Kind

_CASES = 200
"""Each curve is the average over this many cases."""
_POINTS = 40
"""A number is tried at this many even steps, and on both sides of each threshold."""
_MARGIN = 0.25
"""Without cases or a range, a number is drawn this far beyond its thresholds, as a share of their span."""
_HAIR = 1e-6
"""How near a threshold is approached, as a share of the range drawn."""
_OTHER = "(any other)"


class Effect(NamedTuple):
    """How far the sum lies from a case's own average as one attribute takes each value, and the rest stay the same."""

    name: str
    kind: Kind
    values: list[float] | list[str]
    mean: list[float]
    low: list[float]
    high: list[float]
    """In 8 cases of 10 the effect lies from `low` to `high`. They part where it depends on another attribute."""
    weight: float
    """The standard deviation of the effect over the cases."""


def sum_name(kb: KnowledgeBase) -> str | None:
    """The sum that is a goal, or else the first."""
    return next((name for name in (*kb.goals, *kb.rules_for) if kb.is_summed(name)), None)


def _bounds(attribute: Attribute) -> list[float]:
    return [test.bound for test in attribute.tests if test.compares and test.formula is None]


def _made_up(kb: KnowledgeBase, attribute: Attribute, rng: np.random.Generator) -> Column:
    """Values spread evenly over all that the rules say the attribute can be."""
    name, kind = attribute.name, attribute.kind
    if kind is Kind.SYMBOL:
        values = attribute.values if attribute.closed else (*attribute.values, _OTHER)
        return Column(name, kind, rng.permutation(_CASES) % len(values), values)
    bounds, declared = _bounds(attribute) or [0], kb.clips.get(name) or attribute.range or Range()
    margin = _MARGIN * (max(bounds) - min(bounds) or abs(bounds[0])) or 1
    low = declared.low if math.isfinite(declared.low) else min(*bounds, declared.high) - margin
    high = declared.high if math.isfinite(declared.high) else max(*bounds, low) + margin
    return Column(name, kind, rng.permutation(np.linspace(low, high, _CASES)))


def _settings(attribute: Attribute, column: Column) -> tuple[Column, list[float] | list[str]]:
    """The values to try, as a column and as a list."""
    if not column.ordered:
        named = {value for test in attribute.tests for value in test.values}
        # Values that no rule names all act alike, and a long list of them would show the cases.
        values = column.values if len(column.values) <= _POINTS // 2 else (*sorted(named), _OTHER)
        values = attribute.values if attribute.closed else values
        return column._replace(data=np.arange(len(values)), values=values), list(values)
    low, high = np.nanmin(column.data), np.nanmax(column.data)
    sides = [bound + side * _HAIR * (high - low) for bound in _bounds(attribute) for side in (-1, 1)]
    numbers = np.unique(np.clip([*np.linspace(low, high, _POINTS), *sides], low, high))
    return column._replace(data=numbers), numbers.tolist()


def _effect(engine: Engine, name: str, whole: Column, cases: Mapping[str, Column]) -> Effect | None:
    count = len(cases[name].data)

    def sums_at(settings: Column) -> Array:
        """A row for each setting, and a column for each case."""
        size = len(settings.data)
        columns = {other: column.take(np.tile(np.arange(count), size)) for other, column in cases.items()}
        columns[name] = settings.take(np.arange(size).repeat(count))
        return np.asarray(score_columns(engine, columns, size * count).numbers).reshape(size, count)

    known = np.flatnonzero(~whole.blanks())
    if not len(known):
        return None
    settings, values = _settings(engine.kb.attributes[name], whole)
    known = known[whole.data[known].argsort(kind="stable")]
    usual = sums_at(whole.take(known[((np.arange(_POINTS) + 0.5) * len(known) / _POINTS).astype(int)]))
    changes = sums_at(settings) - usual.mean(0)
    if not (answered := np.isfinite(changes).all(0)).any():
        return None
    changes, tail = changes[:, answered], (1 - tuning.COVERAGE) / 2
    low, high = np.quantile(changes, [tail, 1 - tail], axis=1).tolist()
    weight = float(usual[:, answered].std(0).mean())
    return Effect(name, whole.kind, values, changes.mean(1).tolist(), low, high, weight)


def effects(kb: KnowledgeBase, table: Table | None = None, goal: str | None = None) -> list[Effect]:
    """The effect of each input on the base's sum or on `goal`, weightiest first, over a table or made-up cases."""
    if (total := goal or sum_name(kb)) is None:
        raise InduceError("these rules add up no sum, so there are no effects to draw")
    engine, rng = Engine(kb, total), np.random.default_rng(0)
    given = {column.name: column for column in table.attributes} if table else {}
    columns = {name: given.get(name) or _made_up(kb, kb.attributes[name], rng) for name in engine.inputs}
    columns = {name: it.as_numbers() if engine.kind(name) is not Kind.SYMBOL else it for name, it in columns.items()}
    rows = rng.choice(len(table), _CASES) if table else np.arange(_CASES)
    cases = {name: column.take(rows) if name in given else column for name, column in columns.items()}
    found = [effect for name, column in columns.items() if (effect := _effect(engine, name, column, cases))]
    return sorted(found, key=lambda effect: -effect.weight)

"""Table columns as one float32 matrix, for the methods that do arithmetic on whole rows.

    encoding, notices = fit_encoding(table)
    matrix = encoding.matrix(table.attributes)

A number or date is one feature. Text is one 0/1 feature for each common value, and one more for all the
rare ones together. A blank, or a value never seen, takes the mean of each of its features.
In a column of ticks, though, a blank is 0.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from induce.errors import InduceError, option
from induce.parallel import each
from induce.tables.table import Array, Column, Table
from induce.values import Kind, Value
from induce.words import count, listing, quoted

MOST_VALUES = 50
MAX_CELLS = 1 << 30
LARGEST = 1e15
"""No feature is further from 0 than this, so sums of squares stay finite in float32."""
_TICKS = {1.0, "1", "x", "y", "yes", "true", "\u2713", "\u2714"}


class Coding(NamedTuple):
    """How one column of the table becomes features."""

    name: str
    kind: Kind
    means: tuple[float, ...]
    """Of each feature, over the rows that were not blank. It is what a blank stands for."""
    offset: float = 0.0
    unit: float = 1.0
    """The feature of a number is (number - offset) / unit."""
    values: tuple[str, ...] = ()
    rare: tuple[str, ...] = ()
    """The values that share one feature."""
    marks_blanks: bool = False
    """Whether a last feature says that the cell was blank."""

    @property
    def width(self) -> int:
        return len(self.means) + self.marks_blanks

    def labels(self) -> list[str]:
        symbols = [f"{self.name} is {value}" for value in (*self.values, *["(other)"] * bool(self.rare))]
        return (symbols or [self.name]) + [f"{self.name} is ?"] * self.marks_blanks

    def fill(self, features: Array, column: Column) -> None:
        """Write the column into `features`, which has a row for each feature."""
        column = column.as_numbers()
        if self.kind is Kind.SYMBOL:
            position = dict.fromkeys(self.rare, len(self.values)) | {v: at for at, v in enumerate(self.values)}
            codes = np.array([*(position.get(value, -1) for value in column.values), -1], np.int32)[column.data]
            unknown = codes < 0
            features[: len(self.means)] = codes == np.arange(len(self.means))[:, None]
        else:
            with np.errstate(over="ignore"):
                # Halves, because the difference of two finite numbers can overflow.
                features[0] = ((column.data / 2 - self.offset / 2) / self.unit * 2).clip(-LARGEST, LARGEST)
            unknown = column.blanks()
        if unknown.any():
            features[: len(self.means), unknown] = np.array(self.means)[:, None]
        if self.marks_blanks:
            features[-1] = column.blanks()


class Encoding(NamedTuple):
    codings: tuple[Coding, ...]

    @property
    def width(self) -> int:
        return sum(coding.width for coding in self.codings)

    def spans(self) -> dict[str, slice]:
        """For each table column in use, its columns of the matrix."""
        spans, start = {}, 0
        for coding in self.codings:
            spans[coding.name] = slice(start, start := start + coding.width)
        return spans

    def labels(self) -> list[str]:
        """A name for each column of the matrix."""
        return [label for coding in self.codings for label in coding.labels()]

    def matrix(self, columns: Iterable[Column]) -> Array:
        """Rows by features, in C order. Columns are found by name and values by spelling, so any table will do."""
        by_name, spans = {column.name: column for column in columns}, self.spans()
        rows = len(by_name[self.codings[0].name].data)
        if rows * self.width > MAX_CELLS:
            size = f"{count(rows, 'row')} of {count(self.width, 'input')}"
            mend = f"use fewer rows, or give columns to {option('ignore')}"
            raise InduceError(f"{size} are over the limit of {MAX_CELLS:,} cells; {mend}")
        features = np.empty((self.width, rows), np.float32)
        each(lambda coding: coding.fill(features[spans[coding.name]], by_name[coding.name]), self.codings, rows)
        return np.ascontiguousarray(features.T)

    def to_json(self) -> list[dict[str, Any]]:
        return [coding._asdict() | {"kind": coding.kind.value} for coding in self.codings]

    @classmethod
    def from_json(cls, items: Sequence[dict[str, Any]]) -> "Encoding":
        """Raises KeyError, TypeError or ValueError for anything that `to_json` cannot have written."""
        codings = tuple(map(_coding_from_json, items))
        if not codings or len({coding.name for coding in codings}) < len(codings):
            raise ValueError("the columns are missing or repeated")
        return cls(codings)


def _coding_from_json(item: dict[str, Any]) -> Coding:
    coding = Coding(
        item["name"],
        Kind(item["kind"]),
        tuple(map(float, item["means"])),
        float(item["offset"]),
        float(item["unit"]),
        tuple(item["values"]),
        tuple(item["rare"]),
        bool(item["marks_blanks"]),
    )
    features = len(coding.values) + bool(coding.rare) if coding.kind is Kind.SYMBOL else 1
    if not (
        all(isinstance(text, str) for text in (coding.name, *coding.values, *coding.rare))
        and len(coding.means) == features > 0
        and all(abs(mean) <= LARGEST for mean in coding.means)
        and math.isfinite(coding.offset)
        and 0 < coding.unit < math.inf
    ):
        raise ValueError("a column's encoding does not hold together")
    return coding


def _filled(column: Column) -> Array:
    return column.data[~blanks] if (blanks := column.blanks()).any() else column.data


def _number_coding(column: Column, scale: bool, centre: bool, source: str) -> Coding:
    numbers = _filled(column)
    low, high = float(numbers.min()), float(numbers.max())
    size = max(-low, high) or 1.0
    if not scale and size > LARGEST / 2:
        raise InduceError(f"{quoted(column.name)} has numbers too large to use without scaling", source)
    shrunk = numbers / size  # So that sums and squares neither overflow nor vanish.
    mean, spread = float(shrunk.mean()) * size, float(shrunk.std()) * size
    offset, unit = mean if centre else 0.0, spread if scale and low < high and spread else 1.0
    return Coding(column.name, column.kind, ((mean - offset) / unit,), offset, unit)


def _symbol_coding(column: Column, most_values: int) -> Coding:
    sizes = np.bincount(column.data + 1, minlength=len(column.values) + 1)[1:]
    present = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    own = len(present) if len(present) <= most_values else most_values - 1
    common, rare = np.sort(present[:own]), np.sort(present[own:])
    shares = np.array([*sizes[common], *[sizes[rare].sum()] * bool(len(rare))]) / sizes.sum()
    values, others = (tuple(column.values[code] for code in codes.tolist()) for codes in (common, rare))
    return Coding(column.name, Kind.SYMBOL, tuple(shares.tolist()), values=values, rare=others)


def _varies(column: Column, mark_blanks: bool) -> bool:
    filled = _filled(column)
    return bool(len(filled) and ((filled != filled[0]).any() or (mark_blanks and len(filled) < len(column.data))))


def tick_of(column: Column) -> Value:
    """The mark in a column whose every cell is that mark or blank, and so says yes or no. None for any other."""
    if (blanks := column.blanks()).all() or not blanks.any() or _varies(column, mark_blanks=False):
        return None
    tick = column.value_at(int(blanks.argmin()))
    return tick if (tick.lower() if isinstance(tick, str) else tick) in _TICKS else None


def fit_encoding(
    table: Table, scale: bool = True, centre: bool = True, mark_blanks: bool = False, most_values: int = MOST_VALUES
) -> tuple[Encoding, list[str]]:
    """An encoding of the attributes that vary and are not set aside, and notices of what it does to them.

    `centre` gives numbers a mean of 0, which changes no distance and spares float32's few digits.
    `scale` gives them a standard deviation of 1. `mark_blanks` adds a feature to each column that has blanks.
    """

    usable = [column.as_numbers() for column in table.attributes if not column.set_aside]
    gappy = {column.name for column in usable if column.blanks().any()}
    varying = each(lambda column: _varies(column, mark_blanks), usable, len(table))
    steady = {column.name for column, varies in zip(usable, varying, strict=True) if not varies}

    def coding_of(column: Column) -> Coding | None:
        if column.name in steady:
            if (tick := tick_of(column)) is None:
                return None
            return Coding(column.name, column.kind, (0.0,), values=(tick,) if isinstance(tick, str) else ())
        if column.ordered:
            return _number_coding(column, scale, centre, table.source)
        return _symbol_coding(column, most_values)

    found = each(coding_of, usable, len(table))
    codings = tuple(it._replace(marks_blanks=mark_blanks and it.name in gappy) for it in found if it)
    if not codings:
        raise InduceError("no column is left to work with: each is ignored, set aside or never varies", table.source)
    notices = []
    if constant := [quoted(column.name) for column, coding in zip(usable, found, strict=True) if not coding]:
        notices.append(f"left out {listing(constant, 4)}, the same in every row that has a value")
    if unticked := [quoted(coding.name) for coding in codings if coding.name in steady]:
        notices.append(f"blanks in {listing(unticked)} count as not ticked")
    if filled := [quoted(coding.name) for coding in codings if coding.name in gappy and coding.name not in steady]:
        notices.append(f"blanks in {listing(filled)} count as the column's average")
    if capped := [quoted(coding.name) for coding in codings if coding.rare]:
        notices.append(f"all but the {most_values - 1} commonest values of {listing(capped)} count as one")
    return Encoding(codings), notices

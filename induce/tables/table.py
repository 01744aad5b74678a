"""The Table that learners see: typed columns, and each row's line in its file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from induce.errors import InduceError, option
from induce.tables.options import ReadOptions, listed
from induce.values import Kind, Value, parse_number
from induce.words import Matcher, count, quoted, suggestion

Array = NDArray[Any]

BLANK = -1
"""The code of a missing symbol. A missing number or date is NaN."""

EXACT_BELOW_ROWS = 50
"""A table this short is taken for examples that someone chose, not for noisy records."""


class Column(NamedTuple):
    name: str
    kind: Kind
    data: Array
    """Floats, or for symbols integer codes into `values`, which are in order of first appearance."""
    values: tuple[str, ...] = ()
    stars: Array | None = None
    """Which rows hold the don't-care `*`. They are blank in `data`."""
    set_aside: str | None = None
    """Why the column says nothing about new cases, such as "an identifier"."""
    unit: str = ""
    """What every number of the column was written with, such as "kg"."""
    was_numbers: bool = False
    """Whether these are the symbols 0 and 1 of a column that held just those two numbers."""
    missing_codes: tuple[float, ...] = ()
    """The numbers, such as -999, that were found to stand for "not known"."""

    @property
    def ordered(self) -> bool:
        return self.kind is not Kind.SYMBOL

    def blanks(self) -> Array:
        blanks: Array = np.isnan(self.data) if self.ordered else self.data == BLANK
        return blanks

    def value_at(self, row: int) -> Value:
        if self.ordered:
            return None if np.isnan(self.data[row]) else float(self.data[row])
        return None if self.data[row] == BLANK else self.values[self.data[row]]

    def as_numbers(self) -> "Column":
        """A column of 0 and 1 for work that does arithmetic. Any other column is given back as it is."""
        if not self.was_numbers:
            return self
        numbers = np.array([*map(parse_number, self.values), None], float)
        return self._replace(kind=Kind.NUMBER, data=numbers[self.data], values=(), was_numbers=False)

    def take(self, rows: Array) -> "Column":
        return self._replace(data=self.data[rows], stars=None if self.stars is None else self.stars[rows])

    def renamed(self, names: Sequence[str | None]) -> "Column":
        """With each value given its new name. Values that share one merge, and None makes blanks."""
        codes: dict[str, int] = {}
        new_code = [BLANK if name is None else codes.setdefault(name, len(codes)) for name in names]
        if new_code == list(range(len(names))):
            return self._replace(values=tuple(codes))
        return self._replace(data=np.array([*new_code, BLANK], np.int32)[self.data], values=tuple(codes))

    def with_numbers_merged(self) -> "Column":
        """With 1 and 1.0 as one value, under its first spelling. 07 and 7 stay two codes, as do 1.1 and 1.10."""
        first: dict[str, str] = {}
        return self.renamed([first.setdefault(without_zero_decimals(value), value) for value in self.values])


def without_zero_decimals(text: str) -> str:
    """A data frame turns 2 into 2.0 as soon as its column has a blank."""
    return whole[1] if (whole := re.fullmatch(r"(-?[0-9]+)\.0*", text)) else text


def symbols(name: str, cells: Sequence[str | None]) -> Column:
    return Column(name, Kind.SYMBOL, np.arange(len(cells), dtype=np.int32)).renamed(cells)


def not_categories(target: Column, source: str) -> InduceError:
    distinct = len(np.unique(target.data[~target.blanks()]))
    values = f"{distinct:,} different {target.kind.value}s in {len(target.data):,} rows"
    return InduceError(
        f"the class {quoted(target.name)} is a continuous measurement ({values}), and this needs categories; "
        f"choose another with {option('class_name')}, group it into ranges, "
        f"or give it to {option('nominal')} to make each value a class",
        source,
    )


class Size(NamedTuple):
    rows: int
    weight: float | None
    """Of all the rows together, if they have weights."""


@dataclass(frozen=True)
class Table:
    source: str
    attributes: list[Column]
    target: Column | None
    lines: Array
    examples: bool = False
    """Whether an expert wrote the rows, in an `.ex` file."""
    class_reason: str = ""
    notices: list[str] = field(default_factory=list)
    weights: Array | None = None
    """How much each row counts, above 0. None means 1 each."""
    sampled_from: Size | None = None
    """The size of the longer table, if these rows are a sample of one."""

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def size(self) -> Size:
        """That of the table which these rows are, or stand for."""
        return self.sampled_from or Size(len(self), None if self.weights is None else float(self.weights.sum()))

    @property
    def classes(self) -> Column:
        """The target, for work that needs it to be categories."""
        if self.target is None:
            raise InduceError(f"this needs a class column; name one with {option('class_name')}", self.source)
        if self.target.ordered:
            raise not_categories(self.target, self.source)
        return self.target

    @property
    def overview(self) -> str:
        which = f"; the class is {quoted(self.target.name)} ({self.class_reason})" if self.target else ""
        return f"{self.source}: {count(self.size.rows, 'row')}{which}"

    def lined_up(self, rng: "np.random.Generator") -> tuple[Array, Array]:
        """Line the cases up class by class, shuffled within each: each row's place, and the class at each place.

        Rows that share a line are copies of one case. They share a place, so that they never vouch for each other.
        """
        _, firsts, case_of = np.unique(self.lines, return_index=True, return_inverse=True)
        classes, shuffled = self.classes.data[firsts], rng.permutation(len(firsts))
        order = shuffled[classes[shuffled].argsort(kind="stable")]
        return order.argsort()[case_of], classes[order]

    def take(self, rows: Array) -> "Table":
        return replace(
            self,
            attributes=[column.take(rows) for column in self.attributes],
            target=self.target and self.target.take(rows),
            lines=self.lines[rows],
            weights=None if self.weights is None else self.weights[rows],
            sampled_from=None,
        )


def named_columns(asked_by: str, wanted: Sequence[str], names: Sequence[str], source: str) -> list[str]:
    """The columns that an option lists. An item may be one name, or several with commas between."""
    matcher = Matcher(names) if wanted else Matcher(())
    found = []
    for item in [wanted] if isinstance(wanted, str) else wanted:
        for text in [item] if matcher.find(item) else listed(item):
            if (name := matcher.find(text)) is None:
                raise InduceError(f"{asked_by}: no column is called {quoted(text)}; {suggestion(text, names)}", source)
            found.append(name)
    return found


class Roles(NamedTuple):
    """What the options say about the columns of one file."""

    target: str | None
    ignored: list[str]
    kinds: dict[str, Kind]
    weight: str | None = None

    @classmethod
    def of(cls, options: ReadOptions, names: Sequence[str], source: str) -> "Roles":
        options.check()
        targets = named_columns(option("class_name"), [options.class_name] if options.class_name else [], names, source)
        ignored = named_columns(option("ignore"), options.ignore, names, source)
        kinds = dict.fromkeys(named_columns(option("nominal"), options.nominal, names, source), Kind.SYMBOL)
        for name in named_columns(option("numeric"), options.numeric, names, source):
            if kinds.setdefault(name, Kind.NUMBER) is Kind.SYMBOL:
                raise InduceError(f"{quoted(name)} cannot be in both {option('nominal')} and {option('numeric')}")
        if len(targets) > 1:
            raise InduceError(f"{option('class_name')} takes one column")
        if targets and targets[0] in ignored:
            raise InduceError(f"{quoted(targets[0])} cannot be both the class and in {option('ignore')}")
        weights = named_columns(option("weight"), [options.weight] if options.weight else [], names, source)
        if len(weights) > 1 or (weights and weights == targets):
            raise InduceError(f"{option('weight')} takes one column, which is not the class")
        return cls(targets[0] if targets else None, ignored + weights, kinds, weights[0] if weights else None)


def checked_weights(weights: Array, lines: Array, source: str, is_whole: bool = True) -> Array:
    if (bad := ~(weights >= 0)).any():
        row = int(bad.argmax())
        found = "missing or not a number" if np.isnan(weights[row]) else "negative"
        raise InduceError(f"this row's weight is {found}; each needs a number of at least 0", source, int(lines[row]))
    if is_whole and not weights.any():
        raise InduceError("every row has a weight of 0", source)
    return weights

"""Putting a query together from columns that refer to each other.

An expression is text. It may hold two marks, which begin with NUL because no name or value can: a line break of the
query's own, and a reference to a column. The same expression is always the same column, and a column that no result
needs is never written.
"""

import re
from collections.abc import Iterable, Mapping
from itertools import chain, count
from typing import NamedTuple

from induce.errors import InduceError
from induce.export.sql.dialects import ROW, SOURCE, Dialect

TRUE, FALSE = "TRUE", "FALSE"
MOST_STEPS = 90
"""Spark gives up analysing a query with many more."""
_BREAK = "\0|"
_REFERENCE = re.compile(r"\0<([0-9]+)>")
_FLAT = 50
"""SQLite limits the depth of an expression, and a run of ORs is as deep as it is long."""


def _joined(word: str, parts: Iterable[str], neutral: str, decisive: str) -> str:
    kept = [part for part in dict.fromkeys(parts) if part != neutral]
    if decisive in kept or len(kept) < 2:
        return decisive if decisive in kept else kept[0] if kept else neutral
    if len(kept) > _FLAT:
        groups = (_joined(word, kept[at : at + _FLAT], neutral, decisive) for at in range(0, len(kept), _FLAT))
        return _joined(word, groups, neutral, decisive)
    return f"({f' {word} '.join(kept)})"


def both(*parts: str) -> str:
    return _joined("AND", parts, TRUE, FALSE)


def either(*parts: str) -> str:
    return _joined("OR", parts, FALSE, TRUE)


def negation(part: str) -> str:
    return {TRUE: FALSE, FALSE: TRUE}.get(part, f"(NOT {part})")


def first_of(*branches: tuple[str, str]) -> str:
    """The value of the first branch whose condition is true, or NULL."""
    text = ""
    for condition, value in branches:
        if condition == TRUE:
            return f"CASE{text} ELSE {value} END" if text else value
        text += f" WHEN {condition} THEN {value}" * (condition != FALSE)
    return f"CASE{text} END" if text else f"CASE WHEN FALSE THEN {branches[0][1]} END"


def only_if(condition: str, value: str) -> str:
    return first_of((condition, value))


def _indented(text: str) -> str:
    return text.replace(_BREAK, _BREAK + "  ")


def lines(parts: Iterable[str], separator: str = "") -> str:
    """Each part on an indented line of its own."""
    return _indented(separator.join(_BREAK + part for part in parts))


def case(branches: Iterable[str], subject: str = "") -> str:
    return f"CASE{subject and ' ' + subject}{lines(branches)}{_BREAK}END"


def _select(columns: Iterable[str], *clauses: str) -> str:
    return "SELECT" + lines(columns, ",") + "".join(_BREAK + clause for clause in clauses if clause)


def _references(expression: str) -> set[int]:
    return set(map(int, _REFERENCE.findall(expression)))


class _Column(NamedTuple):
    label: str
    expression: str
    needs: set[int]
    step: int


class Steps:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._columns: list[_Column] = []
        self._places: dict[str, int] = {}

    def column(self, label: str, expression: str) -> str:
        """A short expression that stands for this one, for use in several places."""
        if expression in (TRUE, FALSE) or _REFERENCE.fullmatch(expression):
            return expression
        if expression not in self._places:
            self._places[expression] = len(self._columns)
            needs = _references(expression)
            step = max((self._columns[at].step + 1 for at in needs), default=0)
            self._columns.append(_Column(label, expression, needs, step))
        return f"\0<{self._places[expression]}>"

    def _last_uses(self, results: Iterable[str]) -> tuple[dict[int, int], int]:
        """For each column that the results need, the last step that reads it; and the number of steps."""
        wanted = set().union(*map(_references, results))
        steps = max((self._columns[at].step + 1 for at in wanted), default=1)
        if steps > MOST_STEPS:
            raise InduceError(
                f"SQL cannot express a chain of sub-goals and formulas that is {steps:,} steps deep; "
                f"the limit is {MOST_STEPS}"
            )
        last = dict.fromkeys(wanted, steps)
        for at, column in reversed(list(enumerate(self._columns))):
            for need in column.needs if at in last else ():
                last[need] = max(last.get(need, 0), column.step)
        return dict(sorted(last.items())), steps

    def _aliases(self, places: Iterable[int]) -> dict[int, str]:
        aliases, taken = {}, {ROW, SOURCE}
        for at in places:
            stem = re.sub("[^A-Za-z0-9]", "_", self._columns[at].label[:40]) or "_"
            alias = next(it for it in chain([stem], (f"{stem}_{n}" for n in count(2))) if it.lower() not in taken)
            taken.add(alias.lower())
            aliases[at] = self.dialect.name(alias)
        return aliases

    def _query(self, results: list[str], source: str, row: str = "") -> str:
        """`row` packs the user's row, if that is to be carried along and given back."""
        last, steps = self._last_uses(results)
        aliases, parts = self._aliases(last), []
        for step in range(steps):
            carried = [ROW] * bool(row) + [aliases[at] for at in last if self._columns[at].step < step < last[at]]
            columns = [", ".join(carried) if step else f"{row} AS {ROW}"] if carried else []
            columns += [
                f"{self._columns[at].expression} AS {aliases[at]}" for at in last if self._columns[at].step == step
            ]
            select = _select(columns or ["1"], f"FROM induce_step_{step - 1}" if step else source, self.dialect.fence)
            parts.append(f"induce_step_{step} AS ({lines([select])}{_BREAK})")
        final = _select([self.dialect.unpacked_row] * bool(row) + results, f"FROM induce_step_{steps - 1}")
        return _REFERENCE.sub(lambda found: aliases[int(found[1])], f"WITH {', '.join(parts)}{_BREAK}{final}")

    def query(self, results: Mapping[str, str], source: str) -> str:
        """Every column of the source, and then the results under their names."""
        dialect, source = self.dialect, f"FROM {source} AS {SOURCE}"
        names = [name if name == "predicted" else dialect.name(name) for name in results]
        if dialect.renames_duplicates:
            # A view would give the table's own column of that name. This makes the name ambiguous, which is an error.
            probe = ", ".join(f"NULL AS {name}" for name in names)
            source += (
                f", (SELECT {probe}) AS induce_new_columns{_BREAK}WHERE {both(*(f'{it} IS NULL' for it in names))}"
            )
        named = zip(names, results.values(), strict=True)
        if dialect.packed_row:
            text = self._query([f"{result} AS {name}" for name, result in named], source, dialect.packed_row)
        else:
            # SQLite has no type for a whole row, so the steps run beside the row instead of carrying it.
            columns = [f"({lines([self._query([result], '')])}{_BREAK}) AS {name}" for name, result in named]
            text = _select([f"{SOURCE}.*", *columns], source)
        return text.replace(_BREAK, "\n")

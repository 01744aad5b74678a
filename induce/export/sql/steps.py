"""Putting a query together from columns that refer to each other.

A column can use only those of earlier SELECTs, so the query is a chain of them. The same expression is always the same
column, and a column that no result needs is never written.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from induce.errors import InduceError
from induce.export.sql.dialects import ROW, SOURCE, UNUSED, Dialect
from induce.export.sql.expressions import BREAK, FALSE, TRUE, both, lines
from induce.export.sql.gaps import Cause, Gap

MOST_STEPS = 91
"""Spark gives up analysing a query with many more SELECTs."""
MOST_COLUMNS = 1600
"""In one SELECT. PostgreSQL allows 1,664, and SQLite 2,000."""
LONGEST_LABEL = 50
"""PostgreSQL keeps 63 bytes of a name, and a number may have to be added."""
CARRIED_ON_A_LINE = 6

# Two marks in an expression, which begin with NUL as BREAK does: a column's place, and the place of a gap's cause.
_REFERENCE = re.compile(r"\0<([0-9]+)>")
_GAP = re.compile(r"\0!([0-9]+)!")

_READING = (
    "-- Step 1. Read the cells. There are no rules here. Each input is NULL unless its value is known, and",
    '-- "is blank" tells an empty cell from a star. "is unread" marks a spelling that only induce itself can read.',
)
_RULES = ("-- Step 2. Apply the rules. A condition on a NULL is undecided.",)
_RESULTS = "-- Step 3. Give the table's own columns, and then the results."


class Column(NamedTuple):
    label: str
    expression: str
    note: str
    """A comment to stand above it."""
    needs: set[int]
    is_reading: bool
    depth: int
    """How many SELECTs come before its own, among those that read or among those that apply the rules."""


def _references(expression: str) -> set[int]:
    return set(map(int, _REFERENCE.findall(expression)))


def _select(columns: Iterable[str], *clauses: str) -> str:
    return "SELECT" + lines(columns, ",") + "".join(BREAK + clause for clause in clauses if clause)


class Steps:
    """The columns that a query may come to need."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.columns: list[Column] = []
        self._places: dict[str, int] = {}
        self._causes: dict[Cause, int] = {}

    def _add(self, label: str, expression: str, note: str, is_reading: bool, after: Sequence[str]) -> str:
        if expression in (TRUE, FALSE) or _REFERENCE.fullmatch(expression):
            return expression
        if expression not in self._places:
            needs = _references(expression)
            earlier = [self.columns[place] for place in needs.union(*map(_references, after))]
            depth = max((column.depth + 1 for column in earlier if column.is_reading == is_reading), default=0)
            self._places[expression] = len(self.columns)
            self.columns.append(Column(label, expression, note, needs, is_reading, depth))
        return f"\0<{self._places[expression]}>"

    def read(self, label: str, expression: str) -> str:
        """A column of the step that reads the cells. The result stands for it in other expressions."""
        return self._add(label, expression, "", True, ())

    def column(self, label: str, expression: str, note: str = "", after: Sequence[str] = ()) -> str:
        """A column of the step that applies the rules. It comes later than those of `after`."""
        return self._add(label, expression, note, False, after)

    def gap(self, gap: Gap, name: str, expression: str) -> str:
        """The same expression, with a mark that `causes_in` finds."""
        if expression == FALSE:
            return FALSE
        return f"\0!{self._causes.setdefault((gap, name), len(self._causes))}!{expression}"

    def needed_by(self, expressions: Iterable[str]) -> dict[int, Column]:
        """The columns that these use, directly or through others, by their places."""
        needed = set[int]().union(*map(_references, expressions))
        for place in reversed(range(len(self.columns))):
            if place in needed:
                needed |= self.columns[place].needs
        return {place: self.columns[place] for place in sorted(needed)}

    def causes_in(self, expressions: Sequence[str]) -> list[Cause]:
        """Why these may be NULL where the engine has a figure."""
        texts = [*expressions, *(column.expression for column in self.needed_by(expressions).values())]
        marked = {int(place) for text in texts for place in _GAP.findall(text)}
        return [cause for cause, place in self._causes.items() if place in marked]

    def query(self, results: Mapping[str, str], source: str, checks: Sequence[str] = ()) -> str:
        """Every column of the source, and then the results under their names. `checks` are true of every row."""
        return _GAP.sub("", _Layout(self, results).text(source, checks)).replace(BREAK, "\n")


class _Layout:
    """The columns that some results need, each in its SELECT and under its own name."""

    def __init__(self, steps: Steps, results: Mapping[str, str]) -> None:
        self.dialect = steps.dialect
        self.results = {self._result_name(name): result for name, result in results.items()}
        wanted = set[int]().union(*map(_references, results.values()))
        self.columns = steps.needed_by(results.values())
        self.aliases = self._aliases()

        self.reading_count = max((column.depth + 1 for column in self.columns.values() if column.is_reading), default=0)
        self.select_of = {
            place: column.depth if column.is_reading else self.reading_count + column.depth
            for place, column in self.columns.items()
        }
        self.count = max(self.select_of.values(), default=0) + 1
        self.last_use = dict.fromkeys(wanted, self.count)
        for place, column in self.columns.items():
            for need in column.needs:
                self.last_use[need] = max(self.last_use.get(need, 0), self.select_of[place])
        if self.count > MOST_STEPS:
            raise InduceError(
                f"SQL cannot express a chain of sub-goals and formulas that is {self.count:,} steps deep; "
                f"the limit is {MOST_STEPS}"
            )

    def _result_name(self, name: str) -> str:
        return name if name == "predicted" else self.dialect.name(name)

    def _aliases(self) -> dict[int, str]:
        aliases, taken = {}, {ROW, SOURCE, *UNUSED}
        for place, column in self.columns.items():
            alias = stem = re.sub("[^A-Za-z0-9 ]", "_", column.label[:LONGEST_LABEL]).strip() or "_"
            copies = 1
            while alias.lower() in taken:
                copies += 1
                alias = f"{stem} {copies}"
            taken.add(alias.lower())
            aliases[place] = self.dialect.name(alias)
        return aliases

    def _name_of(self, select: int) -> str:
        if select < self.reading_count:
            return f"induce_cells_{select + 1}"
        return f"induce_rules_{select - self.reading_count + 1}"

    def _columns_of(self, select: int) -> list[str]:
        carried = [
            self.aliases[place] for place in self.columns if self.select_of[place] < select < self.last_use[place]
        ]
        if self.dialect.packed_row:
            carried.insert(0, ROW if select else f"{self.dialect.packed_row} AS {ROW}")
        new = []
        for place, column in self.columns.items():
            if self.select_of[place] == select:
                note = f"-- {column.note}{BREAK}" if column.note else ""
                new.append(f"{note}{self.dialect.bounded(column.expression)} AS {self.aliases[place]}")
        if len(carried) + len(new) > MOST_COLUMNS:
            raise InduceError(
                f"SQL cannot express rules that need {len(carried) + len(new):,} columns at one time; "
                f"the limit is {MOST_COLUMNS:,}"
            )
        starts = range(0, len(carried), CARRIED_ON_A_LINE)
        return [*(", ".join(carried[start : start + CARRIED_ON_A_LINE]) for start in starts), *new] or ["1"]

    def _chain(self, source: str, final: Sequence[str]) -> str:
        parts = []
        for select in range(self.count):
            heading: tuple[str, ...] = ()
            if select in (0, self.reading_count):
                heading = ("", *(_RULES if select == self.reading_count else _READING))
            origin = f"FROM {self._name_of(select - 1)}" if select else source
            body = lines([_select(self._columns_of(select), origin, self.dialect.fence)])
            parts.append(BREAK.join(["", *heading, f"{self._name_of(select)} AS ({body}{BREAK})"]))
        last = _select(final, f"FROM {self._name_of(self.count - 1)}")
        text = BREAK.join([f"WITH{','.join(parts)}", "", _RESULTS, last])
        return _REFERENCE.sub(lambda found: self.aliases[int(found[1])], text)

    def text(self, source: str, checks: Sequence[str]) -> str:
        tables = [f"{source} AS {SOURCE}"]
        if self.dialect.renames_duplicates:
            # A view would give the table's own column of that name. This makes the name ambiguous, which is an error.
            tables.append(f"(SELECT {', '.join(f'NULL AS {name}' for name in self.results)}) AS induce_new_columns")
            checks = [*checks, *(f"{name} IS NULL" for name in self.results)]
        where = f"WHERE {both(*checks)}" if checks else ""
        if not self.dialect.packed_row:
            return self._beside_the_row(tables, where)
        origin = BREAK.join(filter(None, [f"FROM {', '.join(tables)}", where]))
        return self._chain(origin, [self.dialect.unpacked_row, *self.dialect.sealed(self.results)])

    def _beside_the_row(self, tables: list[str], where: str) -> str:
        """SQLite has no type for a whole row, so the steps run beside each row and hand their results back as JSON."""
        packed, unpacked = [], []
        for place, (name, result) in enumerate(self.results.items()):
            # JSON would keep only 15 digits of a number, where quote keeps them all.
            packed.append(f"CASE WHEN typeof({result}) = 'real' THEN json(quote({result})) ELSE {result} END")
            unpacked.append(f"json_extract(induce_results.value, '$[{place}]') AS {name}")
        chain = self._chain("", [f"json_array(json_array({lines(packed, ',')}{BREAK}))"])
        beside = f"json_each(({lines([chain])}{BREAK})) AS induce_results"
        return _select([f"{SOURCE}.*", *unpacked], f"FROM {', '.join([*tables, beside])}", where)

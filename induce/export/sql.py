"""One SQL query that adds the column `predicted` to a table.

SQL's NULL is the engine's unknown, so a rule is true, false or undecided as it stands. One pass over the rules finds
the first conclusion that is still possible. A second confirms it if a rule for it holds before any rule for another
is possible.
"""

from collections.abc import Iterable
from itertools import chain, count

import numpy as np

from induce.errors import InduceError
from induce.export.options import ExportOptions
from induce.export.sql_dialects import BY_NAME, ROW, SOURCE, Dialect
from induce.export.typed import blanks, passed_on, typed
from induce.infer.old.engine import Engine
from induce.infer.old.stage import Stage
from induce.kb.model import Attribute, Condition, Op, Rule
from induce.values import Kind
from induce.words import quoted, suggestion

MAX_LEVELS = 15
"""Spark gives up analysing a query with many more steps."""
MAX_SUBGOALS = 300
MAX_CONDITIONS = 200

Step = list[str]
"""The columns that one SELECT adds."""


def _rivals_exclude_each_other(engine: Engine, stage: Stage) -> bool:
    """Whether, as in a tree, a rule that holds makes every earlier rule with another conclusion false."""
    for position, rule in enumerate(stage.rules):
        cells: dict[str, np.ndarray] = {}
        for test in rule.conditions:
            cells[test.attribute] = engine.domains[test.attribute].holds(test) & cells.get(test.attribute, True)
        rivals = (1 << position) - 1 & ~stage.concluding[rule.value]
        for name, true in cells.items():
            always_false = np.bitwise_and.reduce(stage.tests[name].words[:, true], axis=1)
            rivals &= ~int.from_bytes(always_false.astype("<u8").tobytes(), "little")
        if rivals:
            return False
    return True


def _levels(engine: Engine) -> list[list[Stage]]:
    """The sub-goals, in groups that need only the groups before."""
    depth: dict[str, int] = {}
    for name, stage in engine.stages.items():
        depth[name] = max((depth[other] + 1 for other in stage.tests if other in depth), default=0)
    if depth[engine.goal] > MAX_LEVELS or len(depth) - 1 > MAX_SUBGOALS:
        raise InduceError(
            f"SQL cannot express {len(depth) - 1:,} sub-goals in a chain {depth[engine.goal]:,} deep; "
            f"the limits are {MAX_SUBGOALS} and {MAX_LEVELS}"
        )
    return [[engine.stages[name] for name in depth if depth[name] == level] for level in range(depth[engine.goal])]


def _indented(text: str) -> str:
    """Indent the query's own lines, which are marked with NUL because a quoted name may hold a line break."""
    return text.replace("\0", "\0  ")


def _case(branches: Iterable[str], subject: str = "") -> str:
    return f"CASE{subject and ' ' + subject}" + _indented("".join(f"\0{branch}" for branch in branches)) + "\0END"


def _select(columns: Iterable[str], *clauses: str) -> str:
    listed = _indented(",".join(f"\0{column}" for column in columns))
    return "SELECT" + listed + "".join(f"\0{clause}" for clause in clauses if clause)


class _Query:
    def __init__(self, engine: Engine, dialect: Dialect) -> None:
        self.engine, self.dialect = engine, dialect
        columns: dict[str, str] = {}
        for name in engine.inputs:
            if (other := columns.setdefault(dialect.name_key(name), name)) != name:
                raise InduceError(f"{dialect.title} cannot tell the columns {quoted(other)} and {quoted(name)} apart")
        self._taken = {ROW}
        self.value = {name: self._alias(name) for name in engine.domains if name != engine.goal}
        self.given = {
            name: self._alias(f"given {name}") if name in engine.stages else self.value[name] for name in engine.inputs
        }
        self.possible = {name: self._alias(f"possible {name}") for name in engine.stages}

    def _alias(self, wanted: str) -> str:
        stem = "".join(letter if letter.isascii() and letter.isalnum() else "_" for letter in wanted[:40]) or "_"
        alias = next(it for it in chain([stem], (f"{stem}_{n}" for n in count(2))) if it.lower() not in self._taken)
        self._taken.add(alias.lower())
        return self.dialect.name(alias)

    def _among(self, attribute: Attribute, texts: Iterable[str], negated: bool = False) -> str:
        literals = [self.dialect.literal(value, attribute.kind) for value in typed(attribute, texts)]
        if len(literals) == 1:
            return f"{'<>' if negated else '='} {literals[0]}"
        return f"{'NOT ' * negated}IN ({', '.join(literals)})"

    def reading(self, name: str) -> str:
        """The user's column, with NULL for whatever is unknown."""
        attribute, dialect = self.engine.kb.attributes[name], self.dialect
        column = f"{SOURCE}.{dialect.name(name)}"
        if attribute.kind is not Kind.SYMBOL:
            value = dialect.readers[attribute.kind].format(column)
        else:
            value = dialect.as_text(column) if name in self.engine.stages else dialect.symbol(column, attribute.values)
        if attribute.closed:
            value = f"CASE WHEN {value} {self._among(attribute, attribute.values)} THEN {value} END"
        elif attribute.kind is Kind.SYMBOL and (texts := blanks(attribute)):
            value = f"CASE WHEN {dialect.as_text(column)} {self._among(attribute, texts, True)} THEN {value} END"
        return f"{value} AS {self.given[name]}"

    def _condition(self, test: Condition) -> str:
        column = self.value[test.attribute]
        if test.op in (Op.UNKNOWN, Op.KNOWN):
            return f"{column} IS {'NOT ' * (test.op is Op.KNOWN)}NULL"
        if test.compares:
            text = f"{column} {test.op.value} {self.dialect.literal(test.bound, test.kind)}"
        else:
            text = (
                f"{column} {self._among(self.engine.kb.attributes[test.attribute], test.values, test.op is Op.IS_NOT)}"
            )
        if test.or_unknown:
            return f"({text} OR {column} IS NULL)"
        if self.engine.kb.askable(test.attribute):
            return text
        # A sub-goal whose rules all fail has no value, which decides the condition.
        possible = self.possible[test.attribute]
        return f"({text} OR {possible} IS NULL)" if test.op is Op.IS_NOT else f"({text} AND {possible} IS NOT NULL)"

    def _first(self, stage: Stage, test: str) -> str:
        """The conclusion of the first rule to pass the test, a template for the rule's truth and its conclusion."""

        def branch(rule: Rule) -> str:
            if len(rule.conditions) > MAX_CONDITIONS:
                raise InduceError(f"SQL cannot express rule {rule.number}: it has over {MAX_CONDITIONS} conditions")
            value = self.dialect.literal(rule.value)
            truth = " AND ".join(map(self._condition, rule.conditions))
            when = test.format(truth=truth, value=value, possible=self.possible[stage.attribute]) if truth else "TRUE"
            return f"WHEN {when} THEN {value} -- rule {rule.number}"

        return _case(map(branch, stage.rules))

    def first_possible(self, stage: Stage) -> str:
        return f"{self._first(stage, 'COALESCE({truth}, TRUE)')} AS {self.possible[stage.attribute]}"

    def _confirmed(self, stage: Stage, value: str) -> str:
        decisive = self._first(stage, "COALESCE({truth}, {possible} <> {value})")
        return f"WHEN {self.possible[stage.attribute]} = {decisive} THEN {value}"

    def subgoal(self, stage: Stage) -> str:
        name, literal = stage.attribute, self.dialect.literal
        value = possible = self.possible[name]
        seen = passed_on(self.engine, name)
        kind = self.engine.domains[name].kind
        if list(seen.values()) != list(stage.concluding):
            branches = [f"WHEN {literal(text)} THEN {literal(it, kind)}" for text, it in seen.items()]
            # Even when it is always NULL the column needs a type.
            typed_null = f"NULLIF({(blank := literal('' if kind is Kind.SYMBOL else 0.0, kind))}, {blank})"
            value = _case(branches, possible) if branches else typed_null
        fallback = [f"WHEN {possible} IS NULL THEN {self.given[name]}"] if name in self.given else []
        return f"{_case([*fallback, self._confirmed(stage, value)])} AS {self.value[name]}"

    def steps(self) -> tuple[list[Step], str]:
        """The steps after reading the columns, and the expression for the prediction."""
        steps, top = [], self.engine.top
        for level in _levels(self.engine):
            steps += [list(map(self.first_possible, level)), list(map(self.subgoal, level))]
        if _rivals_exclude_each_other(self.engine, top):
            return steps, self._first(top, "{truth}")
        return [*steps, [self.first_possible(top)]], _case([self._confirmed(top, self.possible[top.attribute])])


def render(engine: Engine, options: ExportOptions) -> str:
    if (dialect := BY_NAME.get(options.dialect)) is None:
        raise InduceError(f"there is no dialect {quoted(options.dialect)}; {suggestion(options.dialect, BY_NAME)}")
    query = _Query(engine, dialect)
    source = f"FROM {'.'.join(map(dialect.name, options.table.split('.')))} AS {SOURCE}"
    inputs = list(map(query.reading, engine.inputs))
    steps, predicted = query.steps()
    if dialect.packed_row:
        selects = [_select([f"{dialect.packed_row} AS {ROW}", *inputs], source, dialect.fence)]
    else:
        selects = [_select(inputs or ["1"], dialect.fence)]
    selects += [_select(["*", *step], f"FROM induce_step_{at}", dialect.fence) for at, step in enumerate(steps)]
    common = "WITH " + ", ".join(f"induce_step_{at} AS ({_indented(chr(0) + it)}\0)" for at, it in enumerate(selects))
    last = f"FROM induce_step_{len(steps)}"
    if dialect.packed_row:
        text = f"{common}\0{_select([dialect.unpacked_row, f'{predicted} AS predicted'], last)}"
    else:
        # SQLite has no type for a whole row, so the steps run beside the row instead of carrying it.
        text = _select(["*", "(" + _indented(f"\0{common}\0{_select([predicted], last)}") + "\0) AS predicted"], source)
    heading = f"-- Rules exported by induce, for {dialect.title}. Where no conclusion is certain, predicted is NULL.\n"
    return heading + text.replace("\0", "\n") + "\n"

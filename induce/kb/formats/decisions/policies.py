"""What each hit policy makes of a table's rows."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager

from induce.errors import InduceError
from induce.kb.entries import Amount, Condition, Op
from induce.kb.formats.decisions.expressions import NULL, SUBJECT, TRUE, Expression, feel_text, renamed, value_of
from induce.kb.formats.decisions.feel import unsupported
from induce.kb.formats.decisions.logic import Case, Conditions, Logic
from induce.kb.formats.decisions.model import Decision, Model, NotAsWritten, Policy, Row, placed
from induce.kb.formula import Call, Name, Number
from induce.values import Kind
from induce.words import listing, quoted

_ONE = Amount(Number(1.0))


def _in_order(conditions: Conditions, order: str) -> Conditions:
    """An order that no longer fits, as after an edit, is passed over."""
    places = order.split()
    if sorted(places) != sorted(str(at + 1) for at in range(len(conditions))):
        return conditions
    return tuple(conditions[int(place) - 1] for place in places)


class TableReading:
    def __init__(self, decision: Decision, model: Model, logic: Logic) -> None:
        self.decision, self.model, self.logic = decision, model, logic
        self._cells: dict[tuple[int, Expression], Conditions | None] = {}
        self.rows: list[tuple[Row, Conditions]] = []
        """Those that can hold."""
        for row in decision.rows:
            with self._at(row):
                cells = [self._cell(column, test) for column, test in enumerate(row.tests) if test != TRUE]
            if None not in cells:
                self.rows.append((row, _in_order(tuple(test for cell in cells for test in cell or ()), row.order)))
        if decision.policy in (Policy.PRIORITY, Policy.OUTPUT_ORDER):
            if not any(output.priorities for output in decision.outputs):
                self._tell("has no list of output values to rank its rows by, so they count in their own order")
            self.rows.sort(key=lambda it: self._rank(it[0]))

    def _at(self, row: Row) -> AbstractContextManager[None]:
        return placed(self.model.source, row.line, self.decision.name, row.number)

    def _tell(self, words: str) -> None:
        self.model.notices.append(NotAsWritten(f"{quoted(self.decision.name)} {words}"))

    def _cell(self, column: int, test: Expression) -> Conditions | None:
        if (column, test) not in self._cells:
            claim = renamed(test, lambda it: self.logic.named(*self.decision.inputs[column]) if it == SUBJECT else it)
            self._cells[column, test] = self.logic.conditions(claim)
        return self._cells[column, test]

    def _rank(self, row: Row) -> list[int]:
        ranks = []
        for output, result in zip(self.decision.outputs, row.results, strict=True):
            if output.priorities:
                if (value := value_of(result)) is None and result != NULL:
                    with self._at(row):
                        raise unsupported(f"the priority of a calculated result, {quoted(feel_text(result))},")
                ranks.append(output.priorities.index(value) if value in output.priorities else len(output.priorities))
        return ranks

    def _cases(self, column: int) -> list[Case]:
        cases = []
        for row, conditions in self.rows:
            with self._at(row):
                cases += [
                    Case(conditions + it.conditions, it.conclusion, row) for it in self.logic.cases(row.results[column])
                ]
        return cases

    def _default(self, column: int) -> list[Case]:
        default = self.decision.outputs[column].default
        return [] if default == NULL else self.logic.cases(default)

    def _first(self, column: int) -> list[Case]:
        cases, default = self._cases(column), self._default(column)
        if self.decision.policy in (Policy.UNIQUE, Policy.ANY) and not default:
            # No other row can hold, so an empty cell need not keep one from deciding.
            return [it for it in cases if it.row and it.row.results[column] != NULL]
        return cases + default

    def _matches(self, cases: Sequence[Case]) -> str:
        return self.logic.subgoal(f"rows of {self.decision.name}", [it._replace(conclusion=_ONE) for it in cases])

    def _numbers(self, column: int) -> list[Case]:
        cases = []
        for row, conditions in self.rows:
            if row.results[column] != NULL:
                with self._at(row):
                    cases.append(Case(conditions, self.logic.formula(row.results[column]), row))
        return cases

    def _totalled(self, column: int, amounts: list[Case], starts_at_zero: bool) -> list[Case]:
        default = self._default(column)
        if not amounts or any(not it.conditions for it in amounts) or (starts_at_zero and not default):
            return amounts
        total = self.logic.subgoal(f"sum for {self.decision.outputs[column].name}", amounts)
        return [Case((Condition(self._matches(amounts), Op.GE, bound=1, kind=Kind.NUMBER),), Name(total)), *default]

    def _sum(self, column: int) -> list[Case]:
        amounts = [
            it._replace(conclusion=Amount(it.conclusion))
            for it in self._numbers(column)
            if isinstance(it.conclusion, Number | Name | Call)
        ]
        return self._totalled(column, amounts, self.decision.starts_at_zero)

    def _count(self, column: int) -> list[Case]:
        cases = self._constants([column])
        values = dict.fromkeys(str(it.conclusion) for it in cases)
        if len(values) == len(cases):
            return self._totalled(column, [it._replace(conclusion=_ONE) for it in cases], True)
        self._tell("counts different results, so rows that give the same one count once")
        found = self.logic.subgoal(f"results of {self.decision.outputs[column].name}", cases)
        self.logic.note(found, cases, is_list=True)
        return self._totalled(column, [Case((Condition(found, Op.IS, (it,)),), _ONE) for it in values], True)

    def _extreme(self, column: int) -> list[Case]:
        cases, name, policy = self._numbers(column), self.decision.outputs[column].name, self.decision.policy
        if all(isinstance(it.conclusion, Number) for it in cases):
            cases.sort(key=lambda it: getattr(it.conclusion, "value", 0), reverse=policy is Policy.MAX)
            return cases + self._default(column)
        # A row that does not hold offers the result of the first that does, which leaves the extreme as it is.
        first = Case((), Name(self.logic.subgoal(f"first for {name}", cases)))
        offers = tuple(
            Name(self.logic.subgoal(f"offer {at} for {name}", [case, first] if case.conditions else [case]))
            for at, case in enumerate(cases, 1)
        )
        matched = Condition(self._matches(cases), Op.GE, bound=1, kind=Kind.NUMBER)
        return [Case((matched,), Call(policy.words, offers)), *self._default(column)]

    def _joined(self, results: dict[str, Expression], with_names: bool) -> str | None:
        values = []
        for name, result in results.items():
            if result != NULL:
                if (value := value_of(result)) is None:
                    raise unsupported(f"a list with a calculated item, {quoted(feel_text(result))},")
                values.append(f"{name.removeprefix(self.decision.name + '.')}: {value}" if with_names else value)
        return ", ".join(values) if values else None

    def _constants(self, columns: Sequence[int], with_names: bool = False) -> list[Case]:
        cases = []
        for row, conditions in self.rows:
            with self._at(row):
                results = {self.decision.outputs[at].name: row.results[at] for at in columns}
                cases.append(Case(conditions, self._joined(results, with_names), row))
        return [it for it in cases if it.conclusion is not None]

    def _list(self) -> list[Case]:
        outputs = self.decision.outputs
        # Where some cells are empty, a value alone would not show which output it is.
        with_names = len(outputs) > 1 and any(NULL in row.results for row, _ in self.rows)
        cases = self._constants(range(len(outputs)), with_names)
        if (default := self._joined({it.name: it.default for it in outputs}, with_names)) is not None:
            matches = self._matches([Case(conditions, None) for _, conditions in self.rows])
            cases.append(Case((Condition(matches, Op.LT, bound=1, kind=Kind.NUMBER),), default))
        if not self.model.is_export:
            names = listing(quoted(it.name.removeprefix(self.decision.name + ".")) for it in outputs)
            joining = f", and joins {names} into one value" * (len(outputs) > 1)
            self._tell(f"gives a list; as a Collect it holds each value once{joining}")
        return cases

    def attributes(self) -> Iterator[tuple[str, list[Case]]]:
        decision, policy = self.decision, self.decision.policy
        if not decision.outputs:
            raise InduceError("there is no output column")
        if policy.gives_a_list:
            yield decision.name if len(decision.outputs) > 1 else decision.outputs[0].name, self._list()
            return
        ways = {Policy.SUM: self._sum, Policy.COUNT: self._count, Policy.MIN: self._extreme, Policy.MAX: self._extreme}
        for column, output in enumerate(decision.outputs):
            yield output.name, ways.get(policy, self._first)(column)

"""The program's values, formulas and tests in FEEL."""

import math
from collections.abc import Iterator, Mapping

from induce.engine import program as compiled
from induce.engine.program import Attribute, Program, Rule, Stage, Test, point_in
from induce.errors import InduceError
from induce.export.decisions.cells import MARK_ALONE, Cell, compares, has_or_unknown
from induce.kb.attributes import kind_of
from induce.kb.formats.decisions.arithmetic import SAME_FUNCTIONS, safe_from_null
from induce.kb.formats.decisions.expressions import (
    EXACT_DECIMALS,
    NULL,
    SUBJECT,
    Apply,
    Expression,
    Text,
    apply,
    feel_text,
    joined,
)
from induce.kb.formula import Call, Formula, Name, Number, parts, signed_terms
from induce.kb.formula_parser import parse_formula
from induce.kb.writer import formula_text
from induce.values import DAY, Kind, spell
from induce.words import quoted

_IN_FEEL = {ours: theirs for theirs, ours in SAME_FUNCTIONS.items()} | {"^": "**"}
_UNITS = {Kind.DATE: apply("duration", Text("P1D")), Kind.TIME: apply("duration", Text("PT1M"))}
_ENDLESS = ("/", "^", "sqrt", "exp", "ln")
"""Their results may have more digits than FEEL keeps."""
ZERO = Number(0.0)


def typed(formula: compiled.Formula) -> Formula:
    """FEEL must know which constants are dates or times. A formula's text says so, where its tree has only numbers."""
    return parse_formula(formula.text)


def _rules_of(program: Program) -> Iterator[Rule]:
    for stage in program.stages.values():
        yield from stage.rules


def _dates_in(program: Program) -> Iterator[float]:
    """Every date that a rule or a declaration names."""
    for rule in _rules_of(program):
        for formula in filter(None, [rule.formula, *(test.formula for test in rule.tests)]):
            constants = [part for part in parts(typed(formula)) if isinstance(part, Number)]
            yield from (constant.value for constant in constants if constant.kind is Kind.DATE)
    for attribute in program.attributes.values():
        if attribute.kind == "date":
            yield from attribute.points
            if attribute.clip:
                yield from filter(math.isfinite, (attribute.clip.low, attribute.clip.high))


def _values_named(program: Program) -> dict[str, set[str]]:
    """For each attribute, with those that its `Values` leave out."""
    named = {name: set(attribute.values) for name, attribute in program.attributes.items()}
    for stage in program.stages.values():
        for rule in stage.rules:
            named[stage.name].add(rule.value)
            for test in rule.tests:
                named[test.attribute].update(test.values)
    return named


class Feel:
    """`seen` gives the name that stands for an attribute where rules use it."""

    def __init__(self, program: Program, seen: Mapping[str, str]) -> None:
        self.program, self.attributes, self.seen = program, program.attributes, seen
        self.kinds = {name: Kind(own.kind) for name, own in self.attributes.items() if own.kind != "text"}
        self.collected = {name for name, stage in program.stages.items() if stage.method == "collection"}
        self.has_hours = any(date % DAY for date in _dates_in(program))
        self._named = _values_named(program)
        self.inexact: set[str] = set()
        """The attributes that may be a little off, as 1 / 3 * 3 is."""

    def note(self, stage: Stage) -> None:
        """Call it for each stage, after those that it needs."""
        if any(rule.formula and self._is_inexact(typed(rule.formula)) for rule in stage.rules):
            self.inexact.add(stage.name)

    def type_of(self, name: str) -> str:
        kind, named = self.attributes[name].kind, self._named[name]
        if kind != "text":
            return "date and time" if kind == "date" and self.has_hours else kind
        if not named:
            return "Any"
        return "boolean" if named <= {"true", "false"} else "string"

    def number(self, value: float, kind: Kind) -> Expression:
        if kind is Kind.TIME and not 0 <= value < DAY:
            raise InduceError(f"dmn cannot express {spell(value, kind)}, which is no time of day")
        if kind is Kind.DATE and self.has_hours and not value % DAY:
            return apply("date and time", Text(f"{spell(value, kind)}T00:00:00"))
        return Number(value, kind)

    def values(self, name: str, values: tuple[str, ...]) -> list[Expression]:
        attribute = self.attributes[name]
        if name in self.kinds:
            return [self.number(point_in(attribute, attribute.named[value]), self.kinds[name]) for value in values]
        return list(map(Apply, values)) if self.type_of(name) == "boolean" else list(map(Text, values))

    def _is_inexact(self, formula: Formula) -> bool:
        return any(
            it.op in _ENDLESS if isinstance(it, Call) else isinstance(it, Name) and it.name in self.inexact
            for it in parts(formula)
        )

    def _rounded(self, formula: Formula) -> Expression:
        """Where its last digits could tip a comparison."""
        if self._is_inexact(formula) and kind_of(formula, self.kinds) is Kind.NUMBER:
            return apply("decimal", self._formula(formula), Number(EXACT_DECIMALS))
        return self._formula(formula)

    def _with_moments(self, formula: Call, kind: Kind) -> Expression:
        """FEEL takes one date from another to get a duration, and moves a date only by one."""
        terms = [(sign if kind_of(it, self.kinds) is kind else 0, sign, it) for sign, it in signed_terms(formula)]
        later, earlier = ([self._formula(it) for side, _, it in terms if side == wanted] for wanted in (1, -1))
        if formula.op != "+" or (kind is Kind.TIME and len(later) != len(earlier)):
            raise InduceError(f"dmn cannot express {quoted(formula_text(formula))}, as its times go round at midnight")
        spans = zip(later[::-1], earlier, strict=False)
        numbers: list[Expression] = [apply("/", apply("+", a, apply("-", b)), _UNITS[kind]) for a, b in spans]
        if len(later) == len(earlier):
            numbers += [self._formula(it if sign > 0 else Call("-", (it,))) for side, sign, it in terms if not side]
            return joined("+", numbers)
        moves = [apply("*", it, _UNITS[kind]) for it in numbers]
        for side, sign, term in terms:
            move = apply("*", self._formula(term), _UNITS[kind])
            moves += [move if sign > 0 else apply("-", move)] * (not side)
        return apply("+", later[0], *moves)

    def _formula(self, formula: Formula) -> Expression:
        if not isinstance(formula, Call):
            return (
                Name(self.seen[formula.name]) if isinstance(formula, Name) else self.number(formula.value, formula.kind)
            )
        operands = [term for _, term in signed_terms(formula)] if formula.op == "+" else formula.arguments
        kinds = {kind_of(it, self.kinds) for it in operands}
        if (moments := kinds - {Kind.NUMBER}) and (formula.op not in ("min", "max") or len(kinds) > 1):
            return self._with_moments(formula, moments.pop())
        steps = formula.op in ("floor", "ceil", "round")
        arguments = [self._rounded(it) if steps else self._formula(it) for it in formula.arguments]
        arguments += [ZERO] * (formula.op == "round" and len(arguments) == 1)
        return Apply(_IN_FEEL.get(formula.op, formula.op), tuple(arguments))

    def compared(self, formula: Formula) -> Expression:
        """As one side of a comparison."""
        return safe_from_null(self._rounded(formula))

    def result(self, stage: Stage, rule: Rule) -> Expression:
        if rule.formula:
            return safe_from_null(self._formula(typed(rule.formula)))
        return self.values(stage.name, (rule.value,))[0]

    def bound(self, test: Test) -> Expression:
        if test.formula:
            return self.compared(typed(test.formula))
        assert test.bound is not None
        return self.number(test.bound, self.kinds[test.attribute])

    def is_empty(self, name: str, subject: Expression, op: str = "=") -> Expression:
        return apply(op, apply("count", subject), ZERO) if name in self.collected else apply(op, subject, NULL)

    def passes(self, test: Test, subject: Expression) -> Expression:
        """Whatever `or ?` adds is left out. Only a comparison can come to null."""
        if test.op in MARK_ALONE:
            return self.is_empty(test.attribute, subject, "=" if test.op == "is ?" else "!=")
        if compares(test):
            return apply(test.op, subject, self.bound(test))
        op = "list contains" if test.attribute in self.collected else "="
        among = joined("or", (apply(op, subject, value) for value in self.values(test.attribute, test.values)))
        return among if test.op == "is" else apply("not", among)

    def allowed_text(self, attribute: Attribute) -> str:
        """Its `Values`, or else its `Range`; empty if it has neither."""
        if attribute.closed:
            return ", ".join(map(feel_text, self.values(attribute.name, attribute.values)))
        if attribute.range is None:
            return ""
        ends = attribute.range.low, attribute.range.high
        low, high = (feel_text(self.number(end, Kind(attribute.kind))) if math.isfinite(end) else "" for end in ends)
        if low and high:
            return f"[{low}..{high}]"
        return f">= {low}" if low else high and f"<= {high}"

    def _collection_cell_text(self, test: Test) -> str:
        ways = [self.passes(test, SUBJECT)]
        if has_or_unknown(test):
            ways.append(self.is_empty(test.attribute, SUBJECT))
        return feel_text(joined("or", ways))

    def cell_text(self, cell: Cell) -> str:
        if not cell:
            return "-"
        test = cell[0]
        if test.attribute in self.collected:
            return self._collection_cell_text(test)
        values = list(map(feel_text, self.values(test.attribute, test.values)))
        if len(cell) == 2:
            ends = "..".join(feel_text(self.bound(end)) for end in cell)
            text = f"{'[' if test.op == '>=' else '('}{ends}{']' if cell[1].op == '<=' else ')'}"
        elif compares(test):
            text = feel_text(apply(test.op, SUBJECT, self.bound(test))).removeprefix("? ")
        elif test.op == "is not" and has_or_unknown(test):
            # A cell that opens with not(...) can hold nothing else.
            text = " and ".join(f"? != {value}" for value in values)
        else:
            listed = ", ".join(values) or "null"
            text = f"not({listed})" if test.op in ("is not", "is not ?") else listed
        return f"{text}, null" if has_or_unknown(test) else text

"""Values, formulas and conditions in FEEL."""

import math
from collections.abc import Mapping

from induce.errors import InduceError
from induce.export.decisions.grids import Cell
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
from induce.kb.model import Condition, KnowledgeBase, Op, Range, Rule
from induce.kb.writer import formula_text
from induce.values import DAY, Kind, parse_ordered, spell
from induce.words import quoted

_IN_FEEL = {ours: theirs for theirs, ours in SAME_FUNCTIONS.items()} | {"^": "**"}
_UNITS = {Kind.DATE: apply("duration", Text("P1D")), Kind.TIME: apply("duration", Text("PT1M"))}
_ENDLESS = ("/", "^", "sqrt", "exp", "ln")
"""Their results may have more digits than FEEL keeps."""
ZERO = Number(0.0)


def _has_hours(kb: KnowledgeBase) -> bool:
    formulas = [it for rule in kb.rules for it in (rule.formula, *(test.formula for test in rule.conditions)) if it]
    moments = [(it.value, it.kind) for formula in formulas for it in parts(formula) if isinstance(it, Number)]
    moments += [(test.bound, test.kind) for test in kb.conditions()]
    moments += [(end, it.kind) for it in (*kb.ranges.values(), *kb.clips.values()) for end in it[:2]]
    return any(kind is Kind.DATE and math.isfinite(value) and value % DAY for value, kind in moments)


class Feel:
    """`seen` gives the name that stands for an attribute where rules use it."""

    def __init__(self, kb: KnowledgeBase, seen: Mapping[str, str]) -> None:
        self.kb, self.seen = kb, seen
        self.kinds = {name: it.kind for name, it in kb.attributes.items() if it.kind is not Kind.SYMBOL}
        self.has_hours = _has_hours(kb)
        self.inexact: set[str] = set()
        """The attributes that may be a little off, as 1 / 3 * 3 is."""

    def note(self, name: str) -> None:
        """Call it for each concluded attribute, after those that it needs."""
        if any(rule.formula and self._is_inexact(rule.formula) for rule in self.kb.rules_for[name]):
            self.inexact.add(name)

    def type_of(self, name: str) -> str:
        attribute = self.kb.attributes[name]
        if attribute.kind is not Kind.SYMBOL:
            return "date and time" if attribute.kind is Kind.DATE and self.has_hours else attribute.kind.value
        named = {*attribute.values, *(value for test in attribute.tests for value in test.values)}
        named |= {rule.value for rule in self.kb.rules_for.get(name, ())}
        return "Any" if not named else "boolean" if named <= {"true", "false"} else "string"

    def number(self, value: float, kind: Kind) -> Expression:
        if kind is Kind.TIME and not 0 <= value < DAY:
            raise InduceError(f"dmn cannot express {spell(value, kind)}, which is no time of day")
        if kind is Kind.DATE and self.has_hours and not value % DAY:
            return apply("date and time", Text(f"{spell(value, kind)}T00:00:00"))
        return Number(value, kind)

    def values(self, name: str, values: tuple[str, ...]) -> list[Expression]:
        if kind := self.kinds.get(name):
            return [self.number(parse_ordered(value, kind) or 0.0, kind) for value in values]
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

    def result(self, rule: Rule) -> Expression:
        if rule.formula:
            return safe_from_null(self._formula(rule.formula))
        return self.values(rule.attribute, (rule.value,))[0]

    def bound(self, test: Condition) -> Expression:
        return self.compared(test.formula) if test.formula else self.number(test.bound, test.kind)

    def is_empty(self, name: str, subject: Expression, op: str = "=") -> Expression:
        return apply(op, apply("count", subject), ZERO) if name in self.kb.collected else apply(op, subject, NULL)

    def passes(self, test: Condition, subject: Expression) -> Expression:
        """Whatever `or ?` adds is left out. Only a comparison can come to null."""
        if test.op in (Op.UNKNOWN, Op.KNOWN):
            return self.is_empty(test.attribute, subject, "=" if test.op is Op.UNKNOWN else "!=")
        if test.compares:
            return apply(test.op.value, subject, self.bound(test))
        op = "list contains" if test.attribute in self.kb.collected else "="
        among = joined("or", (apply(op, subject, it) for it in self.values(test.attribute, test.values)))
        return among if test.op is Op.IS else apply("not", among)

    def range_text(self, extent: Range) -> str:
        low, high = (feel_text(self.number(it, extent.kind)) if math.isfinite(it) else "" for it in extent[:2])
        return f"[{low}..{high}]" if low and high else f">= {low}" if low else high and f"<= {high}"

    def cell_text(self, cell: Cell) -> str:
        if not cell:
            return "-"
        test, name = cell[0], cell[0].attribute
        if name in self.kb.collected:
            return feel_text(
                joined("or", [self.passes(test, SUBJECT), *[self.is_empty(name, SUBJECT)] * test.or_unknown])
            )
        values = list(map(feel_text, self.values(name, test.values)))
        if len(cell) == 2:
            ends = "..".join(feel_text(self.bound(it)) for it in cell)
            text = f"{'[' if test.op is Op.GE else '('}{ends}{']' if cell[1].op is Op.LE else ')'}"
        elif test.compares:
            text = feel_text(apply(test.op.value, SUBJECT, self.bound(test))).removeprefix("? ")
        elif test.op is Op.IS_NOT and test.or_unknown:
            # A cell that opens with not(...) can hold nothing else.
            text = " and ".join(f"? != {it}" for it in values)
        else:
            listed = ", ".join(values) or "null"
            text = f"not({listed})" if test.op in (Op.IS_NOT, Op.KNOWN) else listed
        return text + ", null" * test.or_unknown

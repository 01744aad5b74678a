"""From expressions to conditions and conclusions.

A rule has only `and`, and the left side of a condition is a name. Whatever does not fit gets a sub-goal of its own,
so one row is one rule, and the rules grow no faster than the model.
"""

import math
from collections.abc import Sequence
from itertools import count, product
from typing import NamedTuple

from induce.kb.entries import Conclusion, Condition, Op
from induce.kb.formats.decisions.arithmetic import formula_of, without_padding
from induce.kb.formats.decisions.expressions import (
    COMPARISONS,
    FALSE,
    LOGICAL,
    NULL,
    TRUE,
    Apply,
    Expression,
    Text,
    apply,
    feel_text,
    is_applied,
    joined,
    names_in,
    parts,
    value_of,
)
from induce.kb.formats.decisions.feel import unsupported
from induce.kb.formats.decisions.model import Model, Row, Variable
from induce.kb.formula import MAX_DEPTH, Formula, Name, Number, depth
from induce.values import DAY, Kind
from induce.words import quoted

Conditions = tuple[Condition, ...]
BOOLEANS = ("true", "false")
_OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_MOST_JOINED_TEXTS = 1000
"""Text is joined by listing every result, a rule for each."""


class Case(NamedTuple):
    """In a list of them, the first that holds gives the result."""

    conditions: Conditions
    conclusion: Conclusion | None
    row: Row | None = None


def listed_values(allowed: Expression) -> tuple[str, ...]:
    """The values, if a test is no more than a list of them."""
    tests = allowed.arguments if isinstance(allowed, Apply) and allowed.op == "or" else (allowed,)
    named = [it.arguments[1] for it in tests if isinstance(it, Apply) and it.op == "="]
    values = [value for it in named if (value := value_of(it)) is not None]
    return tuple(dict.fromkeys(values)) if len(values) + named.count(NULL) == len(tests) else ()


def _pooled(conditions: Sequence[Condition], op: Op) -> list[Condition]:
    """With the values of all such tests of one attribute in the first of them."""
    pooled: dict[object, Condition] = {}
    for test in conditions:
        key = test.attribute if test.op is op and not test.or_unknown else test
        earlier = pooled.get(key, test)
        pooled[key] = earlier._replace(values=tuple(dict.fromkeys(earlier.values + test.values)))
    return list(pooled.values())


def _any_of(ways: list[Conditions]) -> list[Conditions]:
    if () in ways:
        return [()]
    single = _pooled([way[0] for way in ways if len(way) == 1], Op.IS)
    ways = [*((it,) for it in single), *(way for way in ways if len(way) > 1)]
    blank = next((it for it in single if it.op is Op.UNKNOWN), None)
    others = [way for way in ways if way != (blank,)]
    if blank and others and all(it.attribute == blank.attribute and it.op is not Op.KNOWN for it in others[0]):
        return [tuple(it._replace(or_unknown=True) for it in others[0]), *others[1:]]
    return ways


class Logic:
    """It learns of each attribute as it is concluded, so decisions come to it after those that they need."""

    def __init__(self, model: Model) -> None:
        self.variables = dict(model.variables)
        self.subgoals: list[tuple[str, list[Case]]] = []
        """Those that it has made up, until the caller takes them."""
        self.concluded: dict[str, tuple[str, ...]] = {}
        """With the values that each can have."""
        self._taken = {name for it in model.decisions for name in (it.name, *it.names, *(o.name for o in it.outputs))}
        self._names: dict[object, str] = {}
        self._in_minutes: set[str] = set()
        self._is_export = model.is_export
        self._if_given: dict[str, Name] = {}

    def fresh(self, wanted: str) -> str:
        name = next(it for n in count(1) if (it := wanted if n == 1 else f"{wanted} {n}") not in self._taken)
        self._taken.add(name)
        return name

    def note(self, name: str, cases: Sequence[Case], is_list: bool = False) -> None:
        values = tuple(dict.fromkeys(it.conclusion for it in cases if isinstance(it.conclusion, str)))
        known = self.variables.get(name, Variable())
        kind = "list" if is_list else "text" if values else known.type if known.type in ("date", "time") else "number"
        self.variables[name], self.concluded[name] = known._replace(type=kind), values
        formulas = [it.conclusion for it in cases if isinstance(it.conclusion, Formula)]
        if any(map(self._counts_minutes, formulas)):
            self._in_minutes.add(name)

    def subgoal(self, wanted: str, cases: list[Case]) -> str:
        self.note(name := self.fresh(wanted), cases)
        self.subgoals.append((name, cases))
        return name

    def named(self, expression: Expression, label: str = "") -> Name:
        if isinstance(expression := without_padding(expression), Name):
            return expression
        if expression not in self._names:
            wanted = label if label and label not in self._taken else feel_text(expression)
            self._names[expression] = self.subgoal(wanted, self.cases(expression))
        return Name(self._names[expression])

    def type_of(self, expression: Expression) -> str:
        match expression:
            case Name(name):
                return self.variables.get(name, Variable()).type
            case Text():
                return "text"
            case Apply("null"):
                return ""
            case Apply("if", (_, one, other)):
                return self.type_of(one) or self.type_of(other)
            case Apply("+", terms) if any(self.type_of(it) == "text" for it in terms):
                return "text"
        return "boolean" if is_applied(expression, *LOGICAL) else "number"

    def _values(self, name: str) -> tuple[str, ...]:
        variable = self.variables.get(name, Variable())
        return self.concluded.get(name) or (BOOLEANS if variable.type == "boolean" else listed_values(variable.allowed))

    def _counts_minutes(self, expression: Expression) -> bool:
        return any(isinstance(it, Number) and it.kind is Kind.TIME for it in parts(expression)) or any(
            name in self._in_minutes or self.type_of(Name(name)) == "time" for name in names_in(expression)
        )

    def _for_arithmetic(self, name: Name) -> Name:
        """A missing input with a `Range` still bounds a formula, where FEEL gives null. Its copy has no value then."""
        variable = self.variables.get(name.name, Variable())
        has_range = variable.allowed != TRUE and not listed_values(variable.allowed)
        if self._is_export or name.name in self.concluded or not has_range:
            return name
        if name.name not in self._if_given:
            copy = self.fresh(f"given {name.name}")
            self.variables[copy] = Variable(type=variable.type)
            cases = [Case((Condition(name.name, Op.KNOWN),), name)]
            self.note(copy, cases)
            self.subgoals.append((copy, cases))
            self._if_given[name.name] = Name(copy)
        return self._if_given[name.name]

    def formula(self, expression: Expression, beside: Expression = NULL) -> Formula:
        def operand(part: Expression) -> Formula:
            if (kind := self.type_of(part)) in ("text", "boolean", "list"):
                raise unsupported(f"arithmetic or a comparison of size with the {kind} {quoted(feel_text(part))}")
            if part == NULL:
                # A formula has no null, but this is as unknown.
                return self.formula(apply("/", Number(0.0), Number(0.0)))
            return self._for_arithmetic(self.named(part))

        in_minutes = self._counts_minutes(expression) or self._counts_minutes(beside)
        if depth(formula := formula_of(expression, operand, 60 if in_minutes else DAY)) > MAX_DEPTH:
            raise unsupported(f"a formula that is nested over {MAX_DEPTH} deep")
        return formula

    def _equality(self, left: Expression, right: Expression, equal: bool) -> list[Conditions]:
        if right == NULL:
            return [(Condition(self.named(left).name, Op.UNKNOWN if equal else Op.KNOWN),)]
        if right in (TRUE, FALSE) and is_applied(left, *LOGICAL):
            return self.ways(left, equal == (right == TRUE))
        if (value := value_of(right)) is not None:
            return [(Condition(self.named(left).name, Op.IS if equal else Op.IS_NOT, (value,)),)]
        if self.type_of(right) == "list":
            raise unsupported(f"a test against the list {quoted(feel_text(right))}")
        if {"number", "date", "time"} & {self.type_of(left), self.type_of(right)}:
            return self.ways(apply("and", apply(">=", left, right), apply("<=", left, right)), equal)
        one, other = self.named(left).name, self.named(right).name
        if not self._values(one):
            one, other = other, one
        if not self._values(one):
            raise unsupported(f"a comparison of two texts without allowed values, {quoted(other)} and {quoted(one)},")
        op = Op.IS if equal else Op.IS_NOT
        return [(Condition(one, Op.IS, (it,)), Condition(other, op, (it,))) for it in self._values(one)]

    def _comparison(self, op: str, left: Expression, right: Expression) -> list[Conditions]:
        left, right = without_padding(left), without_padding(right)
        if op in ("=", "!=") and not names_in(left, right) and all(it == NULL or value_of(it) for it in (left, right)):
            return [()] if (left == right) == (op == "=") else []
        if not names_in(left) and names_in(right):
            op, left, right = _MIRRORED[op], right, left
        match op, left, right:
            case "=" | "!=", Apply("count", (listed,)), Number(0):
                return self._equality(listed, NULL, op == "=")
            case "=" | "!=", _, _:
                return self._equality(left, right, op == "=")
        if NULL in (left, right):
            return []
        bound, name = self.formula(right, left), self.named(left).name
        if isinstance(bound, Number):
            unit = self.variables.get(name, Variable()).unit
            return [(Condition(name, Op(op), bound=bound.value, kind=bound.kind, unit=unit),)]
        return [(Condition(self._for_arithmetic(Name(name)).name, Op(op), formula=bound),)]

    def ways(self, claim: Expression, truth: bool = True) -> list[Conditions]:
        """Each way for a claim to be true, or to be false. With a null in it, it may be neither."""
        match claim:
            case Apply("true" | "false" | "null"):
                return [()] if claim == (TRUE if truth else FALSE) else []
            case Apply("not", (inner,)):
                return self.ways(inner, not truth)
            case Apply("and" | "or" as op, operands) if (op == "or") == truth:
                return _any_of([way for it in operands for way in self.ways(it, truth)])
            case Apply("and" | "or", operands):
                each = [self.conditions(it, truth) for it in operands]
                return [] if None in each else [tuple(_pooled([it for way in each for it in way or ()], Op.IS_NOT))]
            case Apply(op, (left, right)) if op in COMPARISONS:
                return self._comparison(op if truth else _OPPOSITE[op], left, right)
            case Apply("list contains", (Apply("list", items), item)):
                return self.ways(joined("or", (apply("=", item, it) for it in items)), truth)
            case Apply("list contains", (listed, item)):
                return self._equality(listed, item, truth)
            case Name() | Apply("if"):
                return [(Condition(self.named(claim).name, Op.IS, (BOOLEANS[not truth],)),)]
            case Apply(op) if op[0].isalpha() and op not in ("not", "list", "tests", "interval"):
                raise unsupported(f"the function {quoted(op)}")
        raise unsupported(f"{quoted(feel_text(claim))}, which is neither true nor false, as a test")

    def conditions(self, claim: Expression, truth: bool = True) -> Conditions | None:
        """None if the claim can never have this truth."""
        if len(ways := self.ways(claim, truth)) < 2:
            return ways[0] if ways else None
        if (claim, truth) not in self._names:
            cases = [*(Case(way, "true") for way in ways), Case((), "false")]
            self._names[claim, truth] = self.subgoal(feel_text(claim if truth else apply("not", claim)), cases)
        return (Condition(self._names[claim, truth], Op.IS, ("true",)),)

    def _texts(self, terms: Sequence[Expression]) -> list[Case]:
        choices = [self.cases(it if isinstance(it, Text) else self.named(it)) for it in terms]
        known = [[it for it in cases if isinstance(it.conclusion, str)] for cases in choices]
        if not all(known) or math.prod(map(len, known)) > _MOST_JOINED_TEXTS:
            raise unsupported(f"joining text to a number, or in over {_MOST_JOINED_TEXTS:,} ways,")
        return [
            Case(tuple(test for it in cases for test in it.conditions), "".join(str(it.conclusion) for it in cases))
            for cases in product(*known)
        ]

    def cases(self, expression: Expression) -> list[Case]:
        """One of them always holds, once the inputs are known."""
        match expression := without_padding(expression):
            case Text() | Apply("true" | "false" | "null"):
                return [Case((), value_of(expression))]
            case Apply("if", (claim, one, other)):
                ways = self.ways(claim)
                return [
                    *(Case(way + it.conditions, it.conclusion) for way in ways for it in self.cases(one)),
                    *self.cases(other),
                ]
            case Apply("list"):
                raise unsupported(f"the list {quoted(feel_text(expression))}, as one result,")
            case Apply(op) if op in LOGICAL:
                found = [Case(way, value) for value in BOOLEANS for way in self.ways(expression, value == "true")]
            case Apply("+", terms) if self.type_of(expression) == "text":
                found = self._texts(terms)
            case Name(name) if (kind := self.type_of(expression)) in ("text", "boolean", "list"):
                if kind == "list" or not self._values(name):
                    what = "list" if kind == "list" else "free text"
                    raise unsupported(f"a result made from the {what} {quoted(name)}")
                found = [Case((Condition(name, Op.IS, (value,)),), value) for value in self._values(name)]
            case _:
                return [Case((), self.formula(expression))]
        may_be_null = NULL in parts(expression) or not self.concluded.keys().isdisjoint(names_in(expression))
        return found + [Case((), None)] * may_be_null

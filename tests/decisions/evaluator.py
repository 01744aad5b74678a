"""A small DMN engine for the part of FEEL that exports use, so that the default tests can run their guards.

It follows the standard and shares no code with induce. Under `.ci/kie` the same cases go to Apache KIE.
An expression is read into a function from a scope to a value. Null is None, and numbers are decimals.
"""

import decimal
import json
import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from xml.etree import ElementTree

DECIMAL_128 = decimal.Context(prec=34, Emax=6144, Emin=-6143)
ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
CONSTANTS = {"null": None, "true": True, "false": False}


class Failure(Exception):
    """A function was given null. An engine then gives null for the whole decision."""


def conjunction(truths):
    if any(truth is False for truth in truths):
        return False
    return True if all(truth is True for truth in truths) else None


def negation(truth):
    return not truth if isinstance(truth, bool) else None


def disjunction(truths):
    return negation(conjunction([negation(truth) for truth in truths]))


def compared(op, left, right):
    if op in ORDERINGS:
        return None if left is None or type(left) is not type(right) else ORDERINGS[op](left, right)
    if left is not None and right is not None and type(left) is not type(right):
        return None
    return (left == right) == (op == "=")


def calculated(op, left, right):
    if left is None or right is None:
        return None
    if isinstance(left, time):
        left, right = datetime.combine(date.min, left), datetime.combine(date.min, right)
    if isinstance(right, timedelta) and op == "*":
        return float(left) * right
    if isinstance(right, timedelta) and op == "/":
        return Decimal(left.total_seconds()) / Decimal(right.total_seconds())
    operations = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "**": operator.pow}
    try:
        result = Decimal(1) if op == "**" and right == 0 else operations[op](left, right)
    except ArithmeticError:
        return None
    return None if isinstance(result, Decimal) and not result.is_finite() else result


def rounding(mode):
    return lambda number, places=0: number.scaleb(places).to_integral_value(mode).scaleb(-places)


FUNCTIONS = {
    "min": min,
    "max": max,
    "abs": abs,
    "floor": rounding(decimal.ROUND_FLOOR),
    "ceiling": rounding(decimal.ROUND_CEILING),
    "decimal": rounding(decimal.ROUND_HALF_EVEN),
    "round half up": rounding(decimal.ROUND_HALF_UP),
    "sqrt": Decimal.sqrt,
    "exp": Decimal.exp,
    "log": lambda number: number.ln() if number > 0 else None,
    "count": lambda items: Decimal(len(items)),
    "distinct values": lambda items: list(dict.fromkeys(items)),
    "list contains": operator.contains,
    "not": negation,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "date and time": datetime.fromisoformat,
    "duration": {"P1D": timedelta(days=1), "PT1M": timedelta(minutes=1)}.get,
}


def called(name, arguments):
    needed = {"not": [], "list contains": arguments[:1]}.get(name, arguments)
    if any(argument is None for argument in needed):
        raise Failure
    try:
        return FUNCTIONS[name](*arguments)
    except ArithmeticError:
        return None


def binary(combine, op, left, right):
    return lambda scope: combine(op, left(scope), right(scope))


def item_of(items, selector, scope):
    if isinstance(selector({**scope, "item": None}), Decimal):
        return next(iter(items[int(selector(scope)) - 1 :]), None)
    return [item for item in items if selector({**scope, "item": item}) is True]


class Reader:
    """Recursive descent, from the loosest binding to the tightest."""

    def __init__(self, text, names):
        words = "|".join(map(re.escape, sorted({*names, *FUNCTIONS}, key=len, reverse=True)))
        pattern = rf'"(?:[^"\\]|\\.)*"|(?:{words})(?!\w)|\d+(?:\.\d+)?|\w+|\*\*|\.\.|[<>!]=|\S'
        self.tokens = ["", *reversed(re.findall(pattern, text))]

    def takes(self, *tokens):
        return self.tokens.pop() if self.tokens[-1] in tokens else None

    def expect(self, token):
        assert self.takes(token) is not None, self.tokens[::-1]

    def closed_by(self, token, found):
        self.expect(token)
        return found

    def several(self, read, separator=","):
        found = [read()]
        while self.takes(separator):
            found.append(read())
        return found

    def expression(self):
        if not self.takes("if"):
            return self.joined("or", disjunction, lambda: self.joined("and", conjunction, self.comparison))
        claim = self.closed_by("then", self.expression())
        one = self.closed_by("else", self.expression())
        other = self.expression()
        return lambda scope: one(scope) if claim(scope) is True else other(scope)

    def joined(self, word, combine, read):
        parts = self.several(read, word)
        return parts[0] if len(parts) == 1 else lambda scope: combine([part(scope) for part in parts])

    def comparison(self):
        left = self.arithmetic()
        if self.takes("in"):
            self.expect("(")
            listed = self.closed_by(")", self.several(self.expression))
            return lambda scope: disjunction([compared("=", left(scope), one(scope)) for one in listed])
        op = self.takes("=", "!=", *ORDERINGS)
        return binary(compared, op, left, self.arithmetic()) if op else left

    def arithmetic(self, levels=(("+", "-"), ("*", "/"), ("**",))):
        if not levels:
            return self.signed()
        left = self.arithmetic(levels[1:])
        while op := self.takes(*levels[0]):
            left = binary(calculated, op, left, self.arithmetic(levels[1:]))
        return left

    def signed(self):
        if self.takes("-"):
            return binary(calculated, "*", lambda scope: Decimal(-1), self.signed())
        found = self.atom()
        while self.takes("["):
            found = self.filtered(found, self.closed_by("]", self.expression()))
        return found

    @staticmethod
    def filtered(items, selector):
        return lambda scope: item_of(items(scope), selector, scope)

    def atom(self):
        token = self.tokens.pop()
        if token == "(":
            return self.closed_by(")", self.expression())
        if token == "[":
            items = self.closed_by("]", self.several(self.expression))
            return lambda scope: [item(scope) for item in items]
        if token in FUNCTIONS and self.takes("("):
            arguments = self.closed_by(")", self.several(self.expression))
            return lambda scope: called(token, [argument(scope) for argument in arguments])
        if token[0] == '"' or token[0].isdigit():
            constant = json.loads(token) if token[0] == '"' else Decimal(token)
            return lambda scope: constant
        return lambda scope: CONSTANTS[token] if token in CONSTANTS else scope[token]

    def unary_test(self):
        """One of the alternatives in a cell. The scope has the cell's input as `?`."""
        subject = operator.itemgetter("?")
        if op := self.takes(*ORDERINGS):
            return binary(compared, op, subject, self.arithmetic())
        if ".." in self.tokens:
            above = binary(compared, {"[": ">=", "(": ">"}[self.tokens.pop()], subject, self.arithmetic())
            self.expect("..")
            high = self.arithmetic()
            below = binary(compared, {"]": "<=", ")": "<"}[self.tokens.pop()], subject, high)
            return lambda scope: conjunction([above(scope), below(scope)])
        return self.expression() if "?" in self.tokens else binary(compared, "=", subject, self.expression())

    def cell(self):
        if self.tokens == ["", "-"]:
            return lambda scope: True
        if "?" not in self.tokens and self.takes("not"):
            self.expect("(")
            inner = self.closed_by(")", self.joined(",", disjunction, self.unary_test))
            return lambda scope: negation(inner(scope))
        return self.closed_by("", self.joined(",", disjunction, self.unary_test))


def expression_in(element, names):
    reader = Reader(element.findtext("{*}text"), names)
    return reader.closed_by("", reader.expression())


def table_in(table, names):
    columns = [expression_in(column, names) for column in table.iterfind("{*}input/{*}inputExpression")]
    rows = []
    for rule in table.iterfind("{*}rule"):
        cells = [Reader(cell.findtext("{*}text"), names).cell() for cell in rule.iterfind("{*}inputEntry")]
        rows.append((cells, expression_in(rule.find("{*}outputEntry"), names)))

    def decide(scope):
        scopes = [{**scope, "?": column(scope)} for column in columns]
        hits = [
            result for cells, result in rows if all(cell(own) is True for cell, own in zip(cells, scopes, strict=True))
        ]
        if table.get("hitPolicy") == "FIRST":
            return hits[0](scope) if hits else None
        results = [hit(scope) for hit in hits]
        if table.get("aggregation") == "SUM":
            return sum(results) if results and None not in results else None
        return results

    return decide


class Model:
    def __init__(self, xml):
        root = ElementTree.fromstring(xml)
        self.input_types = {node.get("name"): node[0].get("typeRef") for node in root.iterfind("{*}inputData")}
        bases = {node.get("name"): node.findtext("{*}typeRef") for node in root.iterfind("{*}itemDefinition")}
        self.input_types = {name: bases.get(kind, kind) for name, kind in self.input_types.items()}
        names = {f"#{node.get('id')}": node.get("name") for node in root if node.get("id")}
        self.decisions = []
        for node in root.iterfind("{*}decision"):
            needs = [names[link.get("href")] for link in node.iterfind("{*}informationRequirement/*")]
            table, literal = node.find("{*}decisionTable"), node.find("{*}literalExpression")
            decide = expression_in(literal, needs) if table is None else table_in(table, needs)
            self.decisions.append((node.get("name"), needs, decide))

    def run(self, context):
        """From JSON's values to JSON's values. A decision sees only what it requires."""
        known = {}
        for name, kind in self.input_types.items():
            value = context.get(name)
            if value is not None and kind in ("date", "time", "date and time"):
                value = FUNCTIONS[kind](value)
            known[name] = Decimal(repr(value)) if isinstance(value, float) else value
        with decimal.localcontext(DECIMAL_128):
            for name, needs, decide in self.decisions:
                try:
                    known[name] = decide({need: known[need] for need in needs})
                except Failure:
                    known[name] = None
        return {name: as_json(value) for name, value in known.items()}


def as_json(value):
    if isinstance(value, date | time):
        return value.isoformat()
    return float(value) if isinstance(value, Decimal) else value

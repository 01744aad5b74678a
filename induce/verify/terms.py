"""Logic and exact arithmetic as shared trees, for prover.py to reason about.

Two terms that are built alike are one object, and what is constant is worked out at once. So the parts that two
bases have in common cancel, and a base in which nothing can be unknown pays nothing for unknowns.
"""

import math
import operator
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

Key = TypeVar("Key")
COMPARISONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq}
_depth_of = operator.attrgetter("depth")


class Term:
    """`detail` is the value of a constant, or what tells a variable from all others."""

    __slots__ = ("__weakref__", "arguments", "degree", "depth", "detail", "op")

    def __init__(self, op: str, arguments: tuple["Term", ...], detail: Any) -> None:
        self.op, self.arguments, self.detail = op, arguments, detail
        self.depth: int = 1 + max(map(_depth_of, arguments), default=0)
        self.degree: int = 0 if op == "constant" else 1
        """As of a polynomial, which is what makes a proof slow."""
        if op in ("*", "/"):
            self.degree = sum(it.degree for it in arguments)
        elif op in ("+", "if"):
            self.degree = max(it.degree for it in arguments)


_made: "WeakValueDictionary[Hashable, Term]" = WeakValueDictionary()


def term(op: str, *arguments: Term, detail: Hashable = None) -> Term:
    if (found := _made.get(key := (op, arguments, detail))) is None:
        found = _made[key] = Term(op, arguments, detail)
    return found


TRUE, FALSE = term("and"), term("or")


def exact(number: float | Fraction) -> Fraction:
    """The decimal that was written, which the nearest float only stands for."""
    return Fraction(repr(number)) if isinstance(number, float) else Fraction(number)


def constant(number: float | Fraction) -> Term:
    return term("constant", detail=exact(number))


ZERO, ONE = constant(0), constant(1)


def no(claim: Term) -> Term:
    if claim is TRUE or claim is FALSE:
        return FALSE if claim is TRUE else TRUE
    return claim.arguments[0] if claim.op == "not" else term("not", claim)


def _joined(claims: Iterable[Term], idle: Term, decisive: Term) -> Term:
    kept = dict.fromkeys(claims)
    kept.pop(idle, None)
    if decisive in kept:
        return decisive
    return next(iter(kept)) if len(kept) == 1 else term(idle.op, *kept)


def all_of(*claims: Term) -> Term:
    return _joined(claims, TRUE, FALSE)


def any_of(*claims: Term) -> Term:
    return _joined(claims, FALSE, TRUE)


def implies(claim: Term, consequence: Term) -> Term:
    return any_of(no(claim), consequence)


def choice(claim: Term, then: Term, otherwise: Term) -> Term:
    """Between two numbers, or two claims."""
    if claim is TRUE or then is otherwise:
        return then
    if claim is FALSE:
        return otherwise
    if then is TRUE or then is FALSE:
        return any_of(claim, otherwise) if then is TRUE else all_of(no(claim), otherwise)
    if otherwise is TRUE or otherwise is FALSE:
        return implies(claim, then) if otherwise is TRUE else all_of(claim, then)
    return term("if", claim, then, otherwise)


def unlike(one: Term, other: Term) -> Term:
    return FALSE if one is other else choice(one, no(other), other)


def first_of(options: Sequence[tuple[Term, Mapping[Key, Term]]]) -> Mapping[Key, Term]:
    """The terms of the first option whose claim holds, or else of the last. One that an option lacks is FALSE.

    The options are halved, since a chain as long as the rules takes z3 quadratic time.
    """
    if all(terms == options[0][1] for _, terms in options):
        return options[0][1]
    half = len(options) // 2
    early, late = first_of(options[:half]), first_of(options[half:])
    is_early = any_of(*(claim for claim, _ in options[:half]))
    return {key: choice(is_early, early.get(key, FALSE), late.get(key, FALSE)) for key in {**early, **late}}


def compare(left: Term, op: str, right: Term) -> Term:
    if op in (">", ">="):
        return compare(right, op.replace(">", "<"), left)
    if left is right:
        return FALSE if op == "<" else TRUE
    if left.op == right.op == "constant":
        return TRUE if COMPARISONS[op](left.detail, right.detail) else FALSE
    return no(term("<=", right, left)) if op == "<" else term(op, left, right)


def total(*numbers: Term) -> Term:
    fixed = constant(sum(it.detail for it in numbers if it.op == "constant"))
    rest = [it for it in numbers if it.op != "constant"] + [fixed] * (fixed is not ZERO)
    return term("+", *rest) if len(rest) > 1 else rest[0] if rest else ZERO


def floor(number: Term) -> Term:
    return constant(math.floor(number.detail)) if number.op == "constant" else term("floor", number)


class Extent(NamedTuple):
    """The values that a number may take."""

    low: Fraction | None = None
    high: Fraction | None = None
    whole: bool = False
    only: tuple[Fraction, ...] | None = None

    @property
    def size(self) -> float:
        """At most how many values it has."""
        if self.only is not None:
            return len(self.only)
        return (
            float(self.high - self.low + 1)
            if self.whole and self.low is not None and self.high is not None
            else math.inf
        )

    def allows(self, number: Fraction) -> bool:
        return self.holds(constant(number)) is TRUE

    def holds(self, number: Term) -> Term:
        return all_of(
            TRUE if self.low is None else compare(number, ">=", constant(self.low)),
            TRUE if self.high is None else compare(number, "<=", constant(self.high)),
            compare(floor(number), "=", number) if self.whole else TRUE,
            TRUE if self.only is None else any_of(*(compare(number, "=", constant(it)) for it in self.only)),
        )


def variable(name: Hashable, *extents: Extent) -> Term:
    """A number that lies in one of the extents, if any are given."""
    return term("variable", detail=(name, extents or (Extent(),)))


def flag(name: Hashable) -> Term:
    return term("flag", detail=name)


def parts(
    *roots: Term, known: Container[Term] = (), inside: Callable[[Term], Iterable[Term]] = lambda it: it.arguments
) -> Iterator[Term]:
    """Each term in the roots once, after its own parts. What is `known` is passed over."""
    seen: set[Term] = set()
    stack = [(TRUE, iter(roots))]
    while stack:
        for part in stack[-1][1]:
            if part not in seen and part not in known:
                seen.add(part)
                stack.append((part, iter(inside(part))))
                break
        else:
            finished, _ = stack.pop()
            if stack:
                yield finished

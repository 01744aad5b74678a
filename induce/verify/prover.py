"""Putting terms to z3, within a budget of counted work. No other module speaks to it."""

import math
from collections import deque
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cache, partial
from typing import Any

import z3

from induce.verify.solution import Solution
from induce.verify.terms import (
    ONE,
    ZERO,
    Term,
    all_of,
    any_of,
    choice,
    compare,
    constant,
    implies,
    no,
    parts,
    term,
    total,
    unlike,
)

WORK = 40_000_000
"""In z3's own units, which are the same on every machine. This much takes it about ten seconds."""
_SHARE_OF_ONE_QUESTION = 0.25
"""One hard question must not use up what the others need."""
_WORK_OF_A_TERM = 10
"""What it costs to hand z3 a term, which z3 does not count."""
_MOST_REFINEMENTS = 12
"""A question about exp or ln that this many points of their curves do not settle is seldom settled by more."""
_ERROR_OF_A_CURVE = 1e-14
"""Well above the relative error of math.exp and math.log."""
_CURVES: dict[str, tuple[Callable[[float], float], Callable[[float], float]]] = {
    "exp": (math.exp, math.log),
    "ln": (math.log, math.exp),
}
"""Rising functions that z3 does not know, with their inverses. It is told points on them as it needs them."""
_EXACT_AT = {"exp": 0, "ln": 1}
_UNINTERPRETED = (*_CURVES, "sqrt", "large product")
_DIGITS_OF_A_ROOT = 20
_SOLUTIONS_KEPT = 4
_LONGEST_FACTOR = 2000
"""In bits. A chain of squares doubles this at every step."""
_OF_A_LIST = {"and": z3.Z3_mk_and, "or": z3.Z3_mk_or, "+": z3.Z3_mk_add, "*": z3.Z3_mk_mul}
_OF_ITS_ARGUMENTS = {"not": z3.Z3_mk_not, "if": z3.Z3_mk_ite, "<=": z3.Z3_mk_le, "=": z3.Z3_mk_eq, "/": z3.Z3_mk_div}


class Unproved(Exception):
    """A question could not be answered either way."""


def _is_whole(part: Term) -> bool:
    if part.op == "constant":
        return bool(part.detail.denominator == 1)
    return part.op == "variable" and all(extent.whole for extent in part.detail[1])


def _always_true_of(part: Term) -> Term | None:
    if part.op == "variable":
        extents = (extent._replace(whole=False) if _is_whole(part) else extent for extent in part.detail[1])
        return any_of(*(extent.holds(part) for extent in extents))
    if part.op == "exp":
        return compare(part, ">", ZERO)
    if part.op == "large product":
        return _corner_of(part, Fraction(0), Fraction(0))
    if part.op == "sqrt":
        squared = compare(term("*", part, part), "=", part.arguments[0])
        return all_of(compare(part, ">=", ZERO), implies(compare(part.arguments[0], ">=", ZERO), squared))
    return None


def _height(curve: str, at: Fraction) -> tuple[Fraction, Fraction] | None:
    """Bounds on a curve's value, if floats can give them."""
    with suppress(ValueError, OverflowError):
        height = _CURVES[curve][0](float(at))
        if at == _EXACT_AT[curve]:
            return Fraction(height), Fraction(height)
        # Turning the argument into a float moves the value too.
        error = _ERROR_OF_A_CURVE * (height * (1 + abs(float(at))) if curve == "exp" else 1 + abs(height))
        if error:
            return Fraction(height - error), Fraction(height + error)
    return None


def _corner_of(product: Term, across: Fraction, up: Fraction) -> Term:
    """What the plane that touches a product at one point says about the whole of it."""
    if max(max(abs(it.numerator), it.denominator).bit_length() for it in (across, up)) > _LONGEST_FACTOR:
        raise Unproved
    (left, right), ends = product.arguments, (constant(across), constant(up))
    plane = total(term("*", ends[1], left), term("*", ends[0], right), constant(-across * up))
    on_an_edge = any_of(compare(left, "=", ends[0]), compare(right, "=", ends[1]))
    is_below = unlike(compare(left, ">", ends[0]), compare(right, ">", ends[1]))
    off_the_edges = choice(is_below, compare(product, "<", plane), compare(product, ">", plane))
    return choice(on_an_edge, compare(product, "=", plane), off_the_edges)


def _point_on(curve: Term, at: Fraction) -> Term:
    """What one point says about the whole of a rising curve."""
    if (height := _height(curve.op, at)) is None:
        return all_of()
    argument, (low, high) = curve.arguments[0], map(constant, height)
    return all_of(
        implies(compare(argument, ">=", constant(at)), compare(curve, ">=", low)),
        implies(compare(argument, "<=", constant(at)), compare(curve, "<=", high)),
        implies(compare(argument, ">", constant(at)), compare(curve, ">", low)),
        implies(compare(argument, "<", constant(at)), compare(curve, "<", high)),
    )


class Prover:
    def __init__(self, effort: float = 1.0) -> None:
        self._context = z3.Context()
        self._expressions: dict[Term, Any] = {}
        self._most_at_once = min(int(effort * WORK * _SHARE_OF_ONE_QUESTION), 2**32 - 1)
        self._spare: list[Any] = []
        self._counted = 0
        self._always_true_of = cache(_always_true_of)
        self._recent: deque[tuple[Solution, Container[Term]]] = deque(maxlen=_SOLUTIONS_KEPT)
        self._allowance = self.work_left = effort * WORK

    def renew(self) -> None:
        """Begin another job, with the whole allowance of work."""
        self.work_left = self._allowance

    def spend(self, work: float) -> None:
        if self.work_left < 0:
            raise Unproved
        self.work_left -= work

    @contextmanager
    def within(self, work: float) -> Iterator[None]:
        """Keep all but this much of the work that is left for later."""
        kept = max(self.work_left - work, 0)
        self.work_left -= kept
        try:
            yield
        finally:
            self.work_left = max(self.work_left, 0) + kept

    def _translated(self, part: Term) -> Any:
        context, arguments = self._context, [self._expressions[it] for it in part.arguments]
        if part.op in ("<=", "=") and all(map(_is_whole, part.arguments)):
            # As real numbers they would take z3 a hundred times the work.
            pairs = zip(part.arguments, arguments, strict=True)
            arguments = [
                z3.IntVal(int(it.detail), context) if it.op == "constant" else real.arg(0) for it, real in pairs
            ]
        # The operators of z3's own classes check their arguments, which takes ten times as long as building the term.
        if part.op in _OF_A_LIST and arguments:
            listed = (z3.Ast * len(arguments))(*(it.ast for it in arguments))
            return z3.ExprRef(_OF_A_LIST[part.op](context.ref(), len(arguments), listed), context)
        if part.op in _OF_ITS_ARGUMENTS:
            return z3.ExprRef(_OF_ITS_ARGUMENTS[part.op](context.ref(), *(it.ast for it in arguments)), context)
        if part.op in _UNINTERPRETED:
            return z3.Function(part.op, *[z3.RealSort(context)] * (len(arguments) + 1))(*self._numbers(arguments))
        if part.op == "floor":
            return z3.ToReal(z3.ToInt(*self._numbers(arguments)))
        if part.op == "constant":
            return z3.RealVal(str(part.detail), context)
        name = len(self._expressions)
        if part.op == "variable":
            return z3.ToReal(z3.Int(name, context)) if _is_whole(part) else z3.Real(name, context)
        return z3.Bool(name, context) if part.op == "flag" else z3.BoolVal(part.op == "and", context)

    def _numbers(self, expressions: Sequence[Any]) -> list[Any]:
        return [z3.ArithRef(it.ast, self._context) for it in expressions]

    def _expression(self, of: Term) -> Any:
        for part in parts(of, known=self._expressions):
            self._expressions[part] = self._translated(part)
        return self._expressions[of]

    def _number_in(self, model: Any, of: Term) -> tuple[Fraction, bool]:
        value = model.eval(self._expression(of), model_completion=True)
        is_exact = not isinstance(value, z3.AlgebraicNumRef)
        return Fraction((value if is_exact else value.approx(_DIGITS_OF_A_ROOT)).as_string()), is_exact

    def _truth_in(self, model: Any, of: Term) -> bool:
        return bool(z3.is_true(model.eval(self._expression(of), model_completion=True)))

    def _tell(self, solver: Any, *claims: Term) -> None:
        z3.Z3_solver_assert(self._context.ref(), solver.solver, self._expression(all_of(*claims)).ast)

    def _count_of(self, solver: Any) -> int:
        figures = solver.statistics()
        # It comes near the end of a long list.
        return int(next(it[1] for at in reversed(range(len(figures))) if (it := figures[at])[0] == "rlimit count"))

    def _ask(self, solver: Any, *supposing: Term) -> Solution | None:
        self.spend(0)
        answer = solver.check(*(z3.BoolRef(self._expression(it).ast, self._context) for it in supposing))
        counted = self._count_of(solver)
        # z3 reports its count in 32 bits.
        self.work_left -= (counted - self._counted) % 2**32
        self._counted = counted
        if answer == z3.unknown:
            raise Unproved
        if answer == z3.unsat:
            return None
        model = solver.model()
        return Solution(partial(self._number_in, model), partial(self._truth_in, model))

    def _astray(self, solution: Solution, guessed: Sequence[Term]) -> Term | None:
        """The first function that has a value in this solution which it does not really have."""
        for part in guessed:
            value, arguments = solution.number(part), [solution.number(it) for it in part.arguments]
            if part.op == "large product" and value != math.prod(arguments):
                return part
            if part.op in _CURVES and (part.op != "ln" or arguments[0] > 0):
                height = _height(part.op, arguments[0])
                if height is None or not height[0] <= value <= height[1]:
                    return part
        return None

    def _correct(self, solver: Any, solution: Solution, part: Term) -> list[Term]:
        """Tell the solver the truth near its mistake. The result is the places where it is then sure to be right."""
        here = [solution.number(it) for it in part.arguments]
        if part.op not in _CURVES:
            place = all_of(*(compare(it, "=", constant(at)) for it, at in zip(part.arguments, here, strict=True)))
            self._tell(solver, _corner_of(part, *here))
            return [place]
        with suppress(ValueError, OverflowError):
            here.append(constant(_CURVES[part.op][1](float(solution.number(part)))).detail)
        here += [ONE.detail] * (_height(part.op, here[0]) is None)
        self._tell(solver, *(_point_on(part, at) for at in here))
        return [compare(part.arguments[0], "=", constant(at)) for at in here]

    def _true_solution(self, solver: Any, guessed: Sequence[Term]) -> Solution | None:
        solution, held = self._ask(solver), list[Term]()
        for _ in range(_MOST_REFINEMENTS + len(guessed)):
            if solution is None or (part := self._astray(solution, guessed)) is None:
                return solution
            for place in self._correct(solver, solution, part):
                if solution := self._ask(solver, *held, place):
                    held.append(place)
                    break
            else:
                solution, held = self._ask(solver), []
        raise Unproved

    def solutions(self, *claims: Term, avoiding: list[Term], about: Sequence[Term] = ()) -> Iterator[Solution]:
        """Solutions to the claims for as long as there are any. Add to `avoiding` to be given a different one.

        A solution can be trusted on the terms in the claims, and on those that it is also to be `about`.
        """
        if (question := all_of(*claims)) is any_of():
            return
        inside = dict.fromkeys(parts(question, *about))
        self.spend(len(inside) * _WORK_OF_A_TERM)
        guessed = [it for it in inside if it.op in _UNINTERPRETED]
        solver = self._spare.pop() if self._spare else self._new_solver()
        solver.push()
        self._tell(solver, question, *filter(None, map(self._always_true_of, inside)))
        told = 0
        try:
            while True:
                self._tell(solver, *map(no, avoiding[told:]))
                told = len(avoiding)
                if (solution := self._true_solution(solver, guessed)) is None:
                    return
                self._recent.appendleft((solution, inside))
                yield solution
        finally:
            solver.pop()
            self._spare.append(solver)

    def _new_solver(self) -> Any:
        solver = z3.SimpleSolver(ctx=self._context)
        # z3 would take Ctrl-C to mean only that it should give up the one question.
        solver.set(rlimit=self._most_at_once, ctrl_c=False)
        return solver

    def solution(self, *claims: Term) -> Solution | None:
        question = all_of(*claims)
        # A solution at the top of a chain also answers the questions about each link below, which saves quadratic time.
        for solution, inside in self._recent:
            strangers = (it for it in parts(question, known=inside) if it.op == "variable" or it.op in _UNINTERPRETED)
            if next(strangers, None) is None and solution.holds(question):
                return solution
        return next(self.solutions(*claims, avoiding=[]), None)

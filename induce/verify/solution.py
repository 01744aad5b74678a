"""What terms come to in one solution, and why."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from induce.verify.terms import COMPARISONS, Term, no, parts

_CONNECTIVES = ("and", "or", "not", "if")
_DEEPEST_CALL = 100
"""Claims are worked out by recursion, which a long chain of sub-goals would take past Python's limit."""


class _Truths(dict[Term, bool]):
    def __init__(self, of_comparison: Callable[[Term], bool]) -> None:
        self._of_comparison = of_comparison

    def __missing__(self, claim: Term) -> bool:
        if claim.op == "and":
            truth = all(map(self.__getitem__, claim.arguments))
        elif claim.op == "or":
            truth = any(map(self.__getitem__, claim.arguments))
        elif claim.op == "not":
            truth = not self[claim.arguments[0]]
        elif claim.op == "if":
            truth = self[claim.arguments[1 if self[claim.arguments[0]] else 2]]
        else:
            truth = self._of_comparison(claim)
        self[claim] = truth
        return truth


class Solution:
    """A value for every variable. The prover says what a number comes to, and whether a flag is set."""

    def __init__(self, number_of: Callable[[Term], tuple[Fraction, bool]], truth_of: Callable[[Term], bool]) -> None:
        """`number_of` also says whether its number is exact, which an irrational one is not."""
        self._number_of, self._truth_of = cache(number_of), truth_of
        self._truths = _Truths(self._compare)
        self._reasons: dict[Term, list[Term]] = {}

    def _measure(self, of: Term) -> tuple[Fraction, bool]:
        return (of.detail, True) if of.op == "constant" else self._number_of(of)

    def number(self, of: Term) -> Fraction:
        return self._measure(of)[0]

    def _compare(self, claim: Term) -> bool:
        if claim.op in COMPARISONS:
            (left, left_is_exact), (right, right_is_exact) = map(self._measure, claim.arguments)
            if left_is_exact and right_is_exact:
                return bool(COMPARISONS[claim.op](left, right))
        return self._truth_of(claim)

    def holds(self, claim: Term) -> bool:
        def deep_parts(of: Term) -> tuple[Term, ...]:
            return of.arguments if of.op in _CONNECTIVES and of.depth > _DEEPEST_CALL else ()

        for part in parts(claim, known=self._truths, inside=deep_parts) if claim.depth > _DEEPEST_CALL else ():
            _ = self._truths[part]
        return self._truths[claim]

    def verdict(self, claim: Term) -> Term:
        """The claim or its opposite, whichever holds."""
        return claim if self.holds(claim) else no(claim)

    def reasons(self, claim: Term) -> list[Term]:
        """A few comparisons and flags that hold here, and that make the claim come out as it does here."""
        if claim not in self._reasons:
            self.holds(claim)
            self._reasons[claim] = self._sought_reasons(claim)
        return self._reasons[claim]

    def _sought_reasons(self, root: Term) -> list[Term]:
        cited: dict[bool, set[Term]] = {True: set(), False: set()}
        numbers: set[Term] = set()
        found, waiting = [], [root]

        def is_news(claim: Term) -> bool:
            return numbers.isdisjoint((claim.arguments[0] if claim.op == "not" else claim).arguments)

        while waiting:
            claim = waiting.pop()
            if claim in cited[truth := self._truths[claim]]:
                continue
            cited[truth].add(claim)
            if claim.op not in _CONNECTIVES:
                found.append(claim if truth else no(claim))
                numbers.update(it for it in claim.arguments if it.op != "constant")
            elif claim.op == "if":
                waiting += claim.arguments[1 if self._truths[claim.arguments[0]] else 2], claim.arguments[0]
            elif claim.op == "not" or truth == (claim.op == "and"):
                waiting += reversed(claim.arguments)
            elif cited[truth].isdisjoint(claim.arguments):
                waiting.append(min((it for it in claim.arguments if self.holds(it) == truth), key=is_news))
        return found

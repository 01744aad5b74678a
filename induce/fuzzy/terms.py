"""Reading the definition of a term, in the standard's spelling, jFuzzyLogic's or fuzzylite's."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from lark import Token

from induce.fuzzy.model import Arithmetic, Formula
from induce.fuzzy.shapes import Bell, Curve, Gaussian, Points, Shape, Sigmoid, Singleton
from induce.fuzzy.syntax import Names, Node, fault_at, number, supported
from induce.words import count, listing, quoted

MAX_POINTS = 1000
MAX_LINEAR_INPUTS = 200


def _points(places: Sequence[float], heights: Sequence[float]) -> Points:
    if len(places) > MAX_POINTS:
        raise ValueError(f"it has over {MAX_POINTS:,} points")
    if any(later < earlier for earlier, later in pairwise(places)):
        raise ValueError("its points must run from left to right")
    if not all(0 <= height <= 1 for height in heights):
        raise ValueError("its degrees must be from 0 to 1")
    # A lone point is doubled, because numpy would give its degree even to an unknown input.
    copies = 2 if len(places) == 1 else 1
    return Points(tuple(places) * copies, tuple(heights) * copies)


def _positive(value: float, what: str) -> float:
    if value < 1e-100:
        raise ValueError(f"its {what} must be above 0")
    return value


def _triangle(*places: float) -> Points:
    return _points(places, (0, 1, 0))


def _trapezoid(*places: float) -> Points:
    return _points(places, (0, 1, 1, 0))


def _gaussian(mean: float, deviation: float) -> Gaussian:
    return Gaussian(mean, _positive(deviation, "deviation"))


def _bell(centre: float, width: float, slope: float) -> Bell:
    return Bell(centre, _positive(width, "width"), _positive(slope, "slope"))


def _sigmoid(centre: float, slope: float) -> Sigmoid:
    _positive(abs(slope), "steepness")
    return Sigmoid(centre, slope)


def _curve(start: float, end: float, rises: bool) -> Curve:
    if start >= end:
        raise ValueError("its start must be below its end")
    return Curve(start, end) if rises else Curve(end, start)


_NAMED: dict[str, tuple[str, Callable[..., Shape]]] = {
    "Triangle": ("left peak right", _triangle),
    "TRIAN": ("left peak right", _triangle),
    "Trapezoid": ("left top-left top-right right", _trapezoid),
    "TRAPE": ("left top-left top-right right", _trapezoid),
    "Gaussian": ("mean deviation", _gaussian),
    "GAUSS": ("mean deviation", _gaussian),
    "Bell": ("centre width slope", _bell),
    "GBELL": ("width slope centre", lambda width, slope, centre: _bell(centre, width, slope)),
    "Sigmoid": ("centre slope", _sigmoid),
    "SIGM": ("slope centre", lambda slope, centre: _sigmoid(centre, slope)),
    "SShape": ("start end", lambda start, end: _curve(start, end, rises=True)),
    "ZShape": ("start end", lambda start, end: _curve(start, end, rises=False)),
    "Constant": ("value", Singleton),
}


def _linear(numbers: list[float], inputs: Sequence[str]) -> Formula:
    if len(inputs) > MAX_LINEAR_INPUTS:
        raise ValueError(f"Linear takes at most {MAX_LINEAR_INPUTS} inputs")
    if len(numbers) not in (len(inputs), len(inputs) + 1):
        raise ValueError(f"Linear takes a factor for each input ({listing(inputs)}) and then a constant")
    formula: Formula = numbers[-1] if len(numbers) > len(inputs) else 0.0
    for factor, name in zip(numbers, inputs, strict=False):
        if factor:
            formula = Arithmetic("+", formula, Arithmetic("*", factor, name))
    return formula


def _named(node: Node, inputs: Sequence[str]) -> Shape | Formula:
    word, *arguments = node.children
    kind = supported(word, [*_NAMED, "Linear"], "shape")
    if not all(isinstance(argument, Token) for argument in arguments):
        raise ValueError(f"{kind} takes plain numbers, not points")
    numbers = [number(argument) for argument in arguments]
    if kind == "Linear":
        return _linear(numbers, inputs)
    meanings, make = _NAMED[kind]
    if len(numbers) != len(wanted := meanings.split()):
        raise ValueError(f"{kind} takes {count(len(wanted), 'number')} ({', '.join(wanted)}), not {len(numbers)}")
    return make(*numbers)


def _formula(node: Node | Token, variables: Names, inputs: Sequence[str]) -> Formula:
    if isinstance(node, Token):
        if node.type == "NUMBER":
            return number(node)
        if (name := variables.find(node)) not in inputs:
            raise fault_at(node, f"a FUNCTION of the output {quoted(name)} is not supported; use only inputs")
        return name
    if node.data == "call":
        raise fault_at(node.children[0], f"the function {quoted(node.children[0])} is not supported; use + - * /")
    *left, sign, right = node.children
    first = _formula(left[0], variables, inputs) if left else 0.0
    return Arithmetic(str(sign), first, _formula(right, variables, inputs))


def read_term(term: Node, variables: Names, inputs: Sequence[str]) -> Shape | Formula:
    name, definition = term.children
    try:
        match definition.data:
            case "points":
                places, heights = zip(*(map(number, point.children) for point in definition.children), strict=True)
                return _points(places, heights)
            case "singleton":
                return Singleton(number(definition.children[0]))
            case "function":
                return _formula(definition.children[0], variables, inputs)
            case _:
                return _named(definition, inputs)
    except ValueError as fault:
        raise fault_at(name, f"the term {quoted(name)}: {fault}") from None

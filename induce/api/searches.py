"""Searching with a genetic algorithm from Python, as `induce ga` does."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, TypedDict, Unpack

from induce.api.arguments import PLAIN_READING, Path, path_or_sheet, table_in, warn, with_target, writable
from induce.errors import InduceError, for_python
from induce.genetic import pictures, target, trace
from induce.genetic.attributes import AttributeSets
from induce.genetic.bits import bit_text
from induce.genetic.cities import Cities, Route
from induce.genetic.city_files import read_cities, read_route
from induce.genetic.city_tables import cities_of
from induce.genetic.engine import Problem, Search
from induce.genetic.reals import Ranges
from induce.genetic.tours import Tours
from induce.genetic.user_fitness import ALL_RULED_OUT, FileFitness, UserFitness, users_problem
from induce.limits import SEED, check_limits
from induce.tables.options import ReadOptions


class SearchOptions(TypedDict, total=False):
    """What every search takes. Each kind of problem has its own defaults."""

    population: int
    generations: int
    patience: int
    seconds: float
    stop_at: float
    selection: str
    tournament_size: int
    elite: int
    crossover_rate: float
    mutation_rate: float
    seed: int
    trace: Callable[[str], object]
    """Is told every step of each generation, as `print` would be."""


class History:
    """How a search went."""

    def __init__(self, search: Search, draw: Callable[[str, Search], None]) -> None:
        self._search, self._draw = search, draw
        self.curve = [(search.plan.sign * best, search.plan.sign * mean) for best, mean in search.curve]
        """The best and the mean fitness of each generation."""
        self.ending = for_python(search.ending)

    def plot(self, path: Path, *, force: bool = False) -> None:
        """Draw the curve and, for a tour, the map."""
        self._draw(writable(path, force), self._search)


@dataclass(frozen=True)
class Optimum:
    values: list[float]
    """The best chromosome: its numbers, or its 0s and 1s."""
    fitness: float
    history: History = field(repr=False, compare=False)


@dataclass(frozen=True)
class Expression:
    expression: str
    value: Fraction | None
    """None after a division by zero, or without any digit."""
    bits: str
    exact: bool
    fitness: float
    history: History = field(repr=False, compare=False)


@dataclass(frozen=True)
class Tour:
    tour: list[str | int]
    length: float
    closed: bool
    history: History = field(repr=False, compare=False)


@dataclass(frozen=True)
class Selection:
    keep: list[str]
    ignore: list[str]
    accuracy: float | None
    accuracy_of_all: float | None
    history: History = field(repr=False, compare=False)


def _search(problem: Problem, options: Mapping[str, Any]) -> Search:
    asked = {name: value for name, value in options.items() if name != "trace" and value is not None}
    tell = options.get("trace")
    search = trace.prepare(problem, asked, traced=tell is not None)
    if tell is None:
        search.run()
    else:
        for story in trace.told(search):
            tell(story)
    return search


Fitness = Callable[[Any], Any] | Path


class OptimumOptions(SearchOptions, total=False):
    """What `maximise` and `minimise` take besides."""

    batch: bool
    crossover: str | None
    crossover_point: int | None


def _optimum(fitness: Fitness, bits: int | None, real: Ranges | str | None, options: dict[str, Any]) -> Optimum:
    batch, crossover, point = (options.pop(name, None) for name in ("batch", "crossover", "crossover_point"))
    score = UserFitness(fitness, bool(batch)) if callable(fitness) else FileFitness(os.fspath(fitness))
    search = _search(users_problem(score, bits, real, crossover, point), options)
    warn([ALL_RULED_OUT] * (search.best_fitness == -math.inf))
    return Optimum(search.best.tolist(), search.plan.sign * search.best_fitness, History(search, pictures.plot_fitness))


def maximise(
    fitness: Fitness, bits: int | None = None, *, real: Ranges | str | None = None, **options: Unpack[OptimumOptions]
) -> Optimum:
    """The chromosome for which `fitness` is highest: so many `bits`, or a number from each (low, high) in `real`.

    The function is given a list or, with `batch`, a numpy array with a row for each chromosome.
    A path is run as Python, and must define `fitness` or `fitness_batch`.
    """
    return _optimum(fitness, bits, real, {**options})


def minimise(
    fitness: Fitness, bits: int | None = None, *, real: Ranges | str | None = None, **options: Unpack[OptimumOptions]
) -> Optimum:
    """As `maximise`, but for the lowest fitness."""
    return _optimum(fitness, bits, real, {**options, "minimise": True})


def make_number(
    number: int | float | Fraction | str,
    *,
    genes: int | None = None,
    crossover: str | None = None,
    crossover_point: int | None = None,
    **options: Unpack[SearchOptions],
) -> Expression:
    """Digits and operators that make the number, applied from left to right. A near miss comes with a warning."""
    wanted = target.exact_number(str(number))
    search = _search(target.Expressions(wanted, genes, crossover, crossover_point), options)
    expression, value = target.decode(search.best)
    warn([target.shortfall(wanted, value)] * (value != wanted))
    history = History(search, pictures.plot_fitness)
    return Expression(expression, value, bit_text(search.best), value == wanted, search.best_fitness, history)


def decode_number(bits: str) -> tuple[str, Fraction | None]:
    """The expression that a chromosome of `make_number` spells, and its value."""
    return target.decode(target.chromosome_of(bits))


def _cities(data: Any, reading: ReadOptions) -> Cities:
    given = path_or_sheet(data, reading)
    return read_cities(given, reading) if isinstance(given, str) else cities_of(given, reading)


def _passable(route: Route) -> Route:
    if route.obstacle:
        raise InduceError(route.obstacle, route.cities.source)
    return route


def find_tour(
    data: Any,
    *,
    closed: bool = True,
    start: str | int | None = None,
    crossover: str = "eax",
    reading: ReadOptions = PLAIN_READING,
    **options: Unpack[SearchOptions],
) -> Tour:
    """A short tour of the cities in a cost matrix, a table of coordinates or a TSPLIB file."""
    cities = _cities(data, reading)
    problem = Tours(cities, closed, None if start is None else cities.called(str(start)), crossover)
    warn([*cities.notices, *problem.notices])
    search = _search(problem, options)
    route = _passable(problem.route(search.best))
    return Tour(route.names, route.length, closed, History(search, partial(pictures.plot_tour, found=route)))


def measure_tour(data: Any, tour: Path, *, closed: bool = True, reading: ReadOptions = PLAIN_READING) -> float:
    """The length of the tour in a TSPLIB tour file."""
    cities = _cities(data, reading)
    warn(cities.notices)
    return _passable(read_route(os.fspath(tour), cities, closed, reading.encoding)).length


def select_attributes(
    data: Any,
    target: str | int | None = None,
    *,
    tolerance: float = 1.0,
    folds: int | None = None,
    crossover: str | None = None,
    crossover_point: int | None = None,
    reading: ReadOptions = PLAIN_READING,
    **options: Unpack[SearchOptions],
) -> Selection:
    """The fewest attributes that lose at most `tolerance` percentage points of cross-validated accuracy."""
    check_limits({"seed": SEED}, seed=options.get("seed"))
    table = table_in(data, with_target(reading, target))
    warn(table.notices)
    problem = AttributeSets(table, tolerance, folds, options.get("seed") or 0, crossover, crossover_point)
    search = _search(problem, options)
    return Selection(*problem.choose(), History(search, pictures.plot_choosing))

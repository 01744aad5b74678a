"""The generation loop. A population is an array with one chromosome a row, and higher fitness is better."""

import math
import time
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.random import Generator

from induce.errors import InduceError, option
from induce.genetic import selection
from induce.limits import ANY_NUMBER, SEED, Between, Limit, check_limits, whole
from induce.tables.table import Array

SELECTIONS = ("tournament", "roulette", "ring")
MAX_CELLS = 50_000_000
LIMITS: dict[str, Limit] = {
    "population": whole(2),
    "generations": whole(0),
    "patience": whole(0),
    "seconds": Between(0, low_open=True),
    "stop_at": ANY_NUMBER,
    "selection": SELECTIONS,
    "tournament_size": whole(1, 100),
    "elite": whole(0),
    "crossover_rate": Between(0, 1),
    "mutation_rate": Between(0, 1),
    "seed": SEED,
}
# These are for choosing attributes, whose module loads the learner and so must not be needed to list the options.
TOLERANCE, FOLDS = Between(0, 100), whole(2, 100)


class Plan(NamedTuple):
    """How to search."""

    population: int = 100
    generations: int | None = None
    patience: int | None = 200
    seconds: float | None = None
    stop_at: float | None = None
    selection: str = "tournament"
    tournament_size: int = 3
    elite: int = 2
    crossover_rate: float = 0.9
    mutation_rate: float | None = None
    """The chance for each place in a chromosome. None is one change a child, on average."""
    seed: int = 0
    minimise: bool = False

    @property
    def sign(self) -> int:
        """The search always climbs. A fitness to be minimised is multiplied by this on its way in and out."""
        return -1 if self.minimise else 1

    def amended(self, asked: Mapping[str, Any]) -> "Plan":
        """With the fields that a user has set, and without the defaults that would get in their way."""
        check_limits(LIMITS, **{name: value for name, value in asked.items() if name != "minimise"})
        plan = self._replace(**asked)
        if "elite" not in asked:
            plan = plan._replace(elite=min(plan.elite, plan.population - 1))
        if "generations" in asked and "patience" not in asked:
            plan = plan._replace(patience=None)
        if "seconds" in asked and "generations" not in asked:
            plan = plan._replace(generations=None)
        if "tournament_size" in asked and plan.selection != "tournament":
            raise InduceError(f"{option('tournament_size')} goes only with {option('selection', 'tournament')}")
        return plan


class Problem(Protocol):
    length: int
    usual_plan: Plan

    def founders(self, size: int, rng: Generator) -> Iterator[Array]:
        """The first population, in several batches if it is slow to make."""

    def fitness(self, population: Array) -> Array: ...

    def cross(self, mothers: Array, fathers: Array, rng: Generator) -> Array:
        """One child for each pair."""

    def mutate(self, population: Array, rows: Array, places: Array, rng: Generator) -> None: ...

    def spell(self, chromosome: Array) -> str: ...

    def figure(self, fitness: float) -> str:
        """A fitness as the user thinks of it, such as `length 12`."""


class Breeding(NamedTuple):
    """Each step by which one generation came from the last."""

    elite: Array
    mothers: Array
    fathers: Array
    mated: Array
    crossed: Array
    mutated: Array
    fitness: Array


class Generation(NamedTuple):
    number: int
    population: Array
    fitness: Array
    breeding: Breeding | None = None


def _parents(fitness: Array, pairs: int, plan: Plan, rng: Generator) -> Array:
    if plan.selection == "ring":
        return selection.ring(len(fitness), rng)
    if plan.selection == "roulette":
        return selection.roulette(fitness, pairs, rng)
    return selection.tournament(fitness, pairs, plan.tournament_size, rng)


def _breed(problem: Problem, old: Generation, plan: Plan, rng: Generator) -> Breeding:
    # In a ring nobody gives way to a worse child, so there is no need for an elite.
    elite = (-old.fitness).argsort(kind="stable")[: 0 if plan.selection == "ring" else plan.elite]
    mothers, fathers = _parents(old.fitness, len(old.fitness) - len(elite), plan, rng)
    mated = rng.random(len(mothers)) < plan.crossover_rate
    copies = old.population[mothers]
    crossed = copies.copy()
    if mated.any():
        crossed[mated] = problem.cross(copies[mated], old.population[fathers[mated]], rng)
    mutated = crossed.copy()
    # Drawing only the places that change is far cheaper than a coin for every place.
    rate = 1 / max(problem.length, 2) if plan.mutation_rate is None else plan.mutation_rate
    changes = rng.choice(mutated.size, rng.binomial(mutated.size, rate), replace=False)
    rows, places = np.divmod(changes, problem.length)
    problem.mutate(mutated, rows, places, rng)
    fitness = old.fitness[mothers]
    if (novel := (mutated != copies).any(1)).any():
        fitness[novel] = plan.sign * problem.fitness(mutated[novel])
    return Breeding(elite, mothers, fathers, mated, crossed, mutated, fitness)


def next_generation(problem: Problem, old: Generation, plan: Plan, rng: Generator) -> Generation:
    breeding = _breed(problem, old, plan, rng)
    if plan.selection == "ring":
        population, fitness = old.population.copy(), old.fitness.copy()
        wins = breeding.fitness >= fitness[breeding.mothers]
        population[breeding.mothers[wins]] = breeding.mutated[wins]
        fitness[breeding.mothers[wins]] = breeding.fitness[wins]
    else:
        population = np.concatenate([old.population[breeding.elite], breeding.mutated])
        fitness = np.concatenate([old.fitness[breeding.elite], breeding.fitness])
    return Generation(old.number + 1, population, fitness, breeding)


class Search:
    """One run. It holds the best so far at every moment, so that an interrupted run still has a result."""

    def __init__(self, problem: Problem, plan: Plan) -> None:
        if plan.population * problem.length > MAX_CELLS:
            size = f"{plan.population:,} chromosomes of length {problem.length:,}"
            cause = f"{size} are over the limit of {MAX_CELLS:,} places in all"
            raise InduceError(f"{cause}; lower {option('population')}")
        if plan.elite >= plan.population and plan.selection != "ring":
            elite = option("elite", plan.elite)
            raise InduceError(f"{elite} leaves no room for children in a population of {plan.population}")
        self.problem, self.plan = problem, plan
        self._best: Array | None = None
        self.best_fitness = -math.inf
        self.curve: list[tuple[float, float]] = []
        """The best and the mean fitness of each generation."""
        self.ending = "interrupted"
        self._deadline = math.inf
        self._best_mean = -math.inf
        self._last_gain = 0

    @property
    def begun(self) -> bool:
        """Whether any chromosome has been scored, so that there is a best."""
        return self._best is not None

    @property
    def best(self) -> Array:
        assert self._best is not None
        return self._best

    def figure(self, fitness: float) -> str:
        return self.problem.figure(self.plan.sign * fitness)

    def _keep_best(self, population: Array, fitness: Array) -> bool:
        top = int(fitness.argmax())
        if gained := self._best is None or fitness[top] > self.best_fitness:
            self._best, self.best_fitness = population[top].copy(), float(fitness[top])
        return bool(gained)

    def _found(self, rng: Generator) -> Generation:
        batches, scores = [], []
        for batch in self.problem.founders(self.plan.population, rng):
            batches.append(batch)
            scores.append(self.plan.sign * self.problem.fitness(batch))
            self._keep_best(batch, scores[-1])
            if time.monotonic() >= self._deadline:
                break
        return Generation(0, np.concatenate(batches), np.concatenate(scores))

    def _record(self, generation: Generation) -> None:
        finite = generation.fitness[np.isfinite(generation.fitness)]
        mean = float((np.sort(finite) / len(finite)).sum()) if len(finite) else math.nan
        self.curve.append((float(generation.fitness.max()), mean))
        # A ring's best can stand still for long while the others catch up; elsewhere the mean is mostly noise.
        catching_up = self.plan.selection == "ring" and mean > self._best_mean
        if self._keep_best(generation.population, generation.fitness) or catching_up:
            self._best_mean, self._last_gain = mean, generation.number

    def _reason_to_stop(self, number: int) -> str | None:
        plan = self.plan
        if self.best_fitness >= (math.inf if plan.stop_at is None else plan.sign * plan.stop_at):
            return "the goal was reached"
        if time.monotonic() >= self._deadline:
            return f"{option('seconds')} ran out"
        if plan.generations is not None and number >= plan.generations:
            return f"{option('generations')} ran out"
        if plan.patience and number - self._last_gain >= plan.patience:
            return f"the last {plan.patience:,} brought no gain"
        return None

    def generations(self) -> Iterator[Generation]:
        rng = np.random.default_rng(self.plan.seed)
        self._deadline = time.monotonic() + (self.plan.seconds or math.inf)
        generation = self._found(rng)
        while True:
            self._record(generation)
            yield generation
            if ending := self._reason_to_stop(generation.number):
                self.ending = ending
                return
            generation = next_generation(self.problem, generation, self.plan, rng)

    def run(self) -> Array:
        for _ in self.generations():
            pass
        return self.best

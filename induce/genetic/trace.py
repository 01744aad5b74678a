"""A generation told step by step, for following a small search by eye."""

from collections.abc import Iterator, Mapping
from typing import Any

from induce.errors import InduceError, option
from induce.genetic.engine import Breeding, Generation, Problem, Search
from induce.genetic.selection import wheel_shares
from induce.tables.table import Array

MOST_CHROMOSOMES = 50
MOST_LENGTH = 200

_SMALL_PLAN = {"population": 6, "generations": 3, "elite": 1}


def _child_lines(search: Search, old: Generation, steps: Breeding, child: int) -> Iterator[str]:
    def line(label: str, chromosome: Array, note: str) -> str:
        return f"    {label:10}{search.problem.spell(chromosome)}  {note}"

    mother, father = steps.mothers[child], steps.fathers[child]
    yield line("selection", old.population[mother], f"mother #{mother + 1}")
    if steps.mated[child]:
        yield line("", old.population[father], f"father #{father + 1}")
    yield line("crossover", steps.crossed[child], "crossed" if steps.mated[child] else "none, so a copy")
    places = ", ".join(map(str, (steps.crossed[child] != steps.mutated[child]).nonzero()[0] + 1))
    yield line(
        "mutation",
        steps.mutated[child],
        f"{f'at {places}' if places else 'none'}; {search.figure(steps.fitness[child])}",
    )


def _lines(search: Search, old: Generation | None, new: Generation) -> Iterator[str]:
    plan = search.plan
    yield f"Generation {new.number}"
    if old and (steps := new.breeding):
        for number, kept in enumerate(steps.elite, 1):
            yield f"  #{number} is the old #{kept + 1}, kept as elite"
        for child, mother in enumerate(steps.mothers):
            if plan.selection == "ring":
                wins = steps.fitness[child] >= old.fitness[mother]
                yield f"  #{mother + 1} {'gives way to' if wins else 'is fitter than'} her child"
            else:
                yield f"  #{len(steps.elite) + child + 1} is bred by {plan.selection}"
            yield from _child_lines(search, old, steps, child)
    for row, share in enumerate(wheel_shares(new.fitness)):
        wheel = f", {share:.0%} of the wheel" if plan.selection == "roulette" else ""
        yield f"  #{row + 1:<11}{search.problem.spell(new.population[row])}  {search.figure(new.fitness[row])}{wheel}"
    yield ""


def prepare(problem: Problem, asked: Mapping[str, Any], traced: bool) -> Search:
    """The search that was asked for. One that is to be traced is by default short enough to read."""
    plan = problem.usual_plan.amended({**_SMALL_PLAN, **asked} if traced else asked)
    if traced and (plan.population > MOST_CHROMOSOMES or problem.length > MOST_LENGTH):
        raise InduceError(
            f"{option('trace')} takes a {option('population')} of up to {MOST_CHROMOSOMES}, "
            f"and chromosomes of up to {MOST_LENGTH} bits, numbers or cities"
        )
    return Search(problem, plan)


def told(search: Search) -> Iterator[str]:
    """Run the search, and give the story of each generation."""
    old = None
    for new in search.generations():
        yield "\n".join(_lines(search, old, new))
        old = new

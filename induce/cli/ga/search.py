"""What the `induce ga` commands share: the search's options, its progress and its ending."""

import sys
import time
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from induce.cli import streams
from induce.cli.options import Command, FiniteRange, json_option, output_options, seed_option, together
from induce.cli.plotting import plot_option
from induce.errors import InduceError
from induce.genetic import trace
from induce.genetic.bits import CROSSOVERS
from induce.genetic.engine import SELECTIONS, Plan, Problem, Search
from induce.tables.table import Array
from induce.words import count

_TRACED: dict[str, Any] = {"population": 6, "generations": 3, "elite": 1}
_SECONDS_BETWEEN_UPDATES = 0.1
_CHANCE = FiniteRange(0, 1)

_search_options = together(
    click.option("--population", type=click.IntRange(2), metavar="N", help="Chromosomes in a generation."),
    click.option("--generations", type=click.IntRange(0), metavar="N", help="Stop after N generations."),
    click.option("--patience", type=click.IntRange(0), metavar="N", help="Stop after N without a gain; 0 is never."),
    click.option("--seconds", type=FiniteRange(0, min_open=True), metavar="S", help="Search for at most S seconds."),
    click.option(
        "--selection",
        type=click.Choice(SELECTIONS, case_sensitive=False),
        help="In a ring everyone breeds, and gives way only to a child that is no worse.",
    ),
    click.option("--tournament-size", type=click.IntRange(1, 100), metavar="N", help="Rivals in a tournament."),
    click.option("--elite", type=click.IntRange(0), metavar="N", help="The best N pass on unchanged."),
    click.option("--crossover-rate", type=_CHANCE, metavar="P", help="The chance that a pair is crossed."),
    click.option("--mutation-rate", type=_CHANCE, metavar="P", help="The chance that each bit or city changes."),
    seed_option,
    click.option("--trace", "traced", is_flag=True, help="Show every step, by default for 6 chromosomes."),
    plot_option,
    json_option,
    output_options,
)
bit_crossover_options = together(
    click.option("--crossover", type=click.Choice(CROSSOVERS, case_sensitive=False), help="How parents mix."),
    click.option(
        "--crossover-point", "point", type=click.IntRange(1), metavar="N", help="Always cross after the Nth bit."
    ),
)


def bit_crossover(crossover: str | None, point: int | None, usual: str = "uniform") -> tuple[str, int | None]:
    return crossover or ("one-point" if point else usual), point


class Run:
    """The options that every search takes, and the running of one under them."""

    def __init__(self, arguments: dict[str, Any]) -> None:
        self._asked = {name: value for name in Plan._fields if (value := arguments.pop(name, None)) is not None}
        self._traced: bool = arguments.pop("traced")
        self._force: bool = arguments.pop("force")
        self.as_json: bool = arguments.pop("as_json")
        self.output: str | None = arguments.pop("output")
        self.plot: str | None = arguments.pop("plot")
        self.seed: int = self._asked["seed"]
        self.interrupted = False

    def claim_outputs(self, *inputs: str | None) -> None:
        streams.claim_outputs([self.output, self.plot], inputs, self._force)

    def _plan(self, usual: Plan, length: int) -> Plan:
        asked = (_TRACED if self._traced else {}) | self._asked
        plan = usual._replace(**asked)
        if "elite" not in asked:
            plan = plan._replace(elite=min(plan.elite, plan.population - 1))
        if "generations" in asked and "patience" not in asked:
            plan = plan._replace(patience=None)
        if "seconds" in asked and "generations" not in asked:
            plan = plan._replace(generations=None)
        if "tournament_size" in asked and plan.selection != "tournament":
            raise InduceError("--tournament-size goes only with --selection tournament")
        if self._traced and (plan.population > trace.MOST_CHROMOSOMES or length > trace.MOST_LENGTH):
            raise InduceError(
                f"--trace takes a --population of up to {trace.MOST_CHROMOSOMES}, "
                f"and chromosomes of up to {trace.MOST_LENGTH} bits or cities"
            )
        return plan

    def _follow(self, search: Search, figure: trace.Figure) -> None:
        live = sys.stderr.isatty() and not streams.is_quiet() and not self._traced
        updated, old, width = time.monotonic(), None, 0
        try:
            for new in search.generations():
                if self._traced:
                    streams.show("\n".join(trace.trace_lines(search.problem, search.plan, old, new, figure)))
                    old = new
                elif live and time.monotonic() - updated > _SECONDS_BETWEEN_UPDATES:
                    status = f"Generation {new.number:,}: {figure(search.best_fitness)}. Ctrl-C takes this."
                    updated, width = time.monotonic(), max(width, len(status))
                    click.echo(f"\r{status:{width}}", nl=False, err=True)
        finally:
            if width:
                # Two more columns, for the ^C that a terminal echoes.
                click.echo(f"\r{'':{width + 2}}\r", nl=False, err=True)

    def search(self, problem: Problem, usual: Plan, figure: trace.Figure) -> tuple[Search, Array]:
        """The finished search and its best chromosome. Ctrl-C finishes it too."""
        search = Search(problem, self._plan(usual, problem.length))
        try:
            self._follow(search, figure)
        except KeyboardInterrupt:
            if search.best is None:
                raise
            self.interrupted = True
        assert search.best is not None
        done = count(max(len(search.curve) - 1, 0), "generation")
        if self.interrupted:
            streams.show(f"Interrupted after {done}; this is the best so far.")
        else:
            streams.say(f"Stopped after {done} of {search.plan.population:,} chromosomes: {search.ending}.")
        return search, search.best

    def report(self, facts: dict[str, Any], lines: list[str]) -> None:
        if self.as_json:
            streams.write_json(facts, self.output)
        else:
            streams.write_lines(lines, self.output)


def search_options(command: Callable[..., int | None]) -> Command:
    """Add the options of a search, which the command receives as `run: Run`. It may return an exit status."""

    @wraps(command)
    def gathered(**arguments: Any) -> None:
        run = Run(arguments)
        status = command(run=run, **arguments)
        click.get_current_context().exit(130 if run.interrupted else status or 0)

    return _search_options(gathered)

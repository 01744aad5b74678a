"""What the `induce ga` commands share: the search's options, its progress and its ending."""

import sys
import time
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from induce.cli import streams
from induce.cli.limits import within
from induce.cli.options import Command, json_option, output_options, seed_option, together
from induce.cli.plotting import plot_option
from induce.genetic import trace
from induce.genetic.engine import LIMITS, Plan, Problem, Search
from induce.genetic.strings import LIMITS as STRING_LIMITS
from induce.words import count

_SECONDS_BETWEEN_UPDATES = 0.1

_search_options = together(
    click.option("--population", type=within(LIMITS["population"]), metavar="N", help="Chromosomes in a generation."),
    click.option("--generations", type=within(LIMITS["generations"]), metavar="N", help="Stop after N generations."),
    click.option(
        "--patience", type=within(LIMITS["patience"]), metavar="N", help="Stop after N without a gain; 0 is never."
    ),
    click.option("--seconds", type=within(LIMITS["seconds"]), metavar="S", help="Search for at most S seconds."),
    click.option(
        "--selection",
        type=within(LIMITS["selection"]),
        help="In a ring everyone breeds, and gives way only to a child that is no worse.",
    ),
    click.option(
        "--tournament-size", type=within(LIMITS["tournament_size"]), metavar="N", help="Rivals in a tournament."
    ),
    click.option("--elite", type=within(LIMITS["elite"]), metavar="N", help="The best N pass on unchanged."),
    click.option(
        "--crossover-rate",
        type=within(LIMITS["crossover_rate"]),
        metavar="P",
        help="The chance that a pair is crossed.",
    ),
    click.option(
        "--mutation-rate",
        type=within(LIMITS["mutation_rate"]),
        metavar="P",
        help="The chance that each bit, number or city changes.",
    ),
    seed_option,
    click.option("--trace", "traced", is_flag=True, help="Show every step, by default for 6 chromosomes."),
    plot_option,
    json_option,
    output_options,
)
crossover_options = together(
    click.option("--crossover", type=within(STRING_LIMITS["crossover"]), help="How parents mix."),
    click.option(
        "--crossover-point",
        "point",
        type=within(STRING_LIMITS["crossover_point"]),
        metavar="N",
        help="Always cross after the Nth place.",
    ),
)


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

    def _follow(self, search: Search) -> None:
        live = sys.stderr.isatty() and not streams.is_quiet()
        updated, width = time.monotonic(), 0
        try:
            for new in search.generations():
                if live and time.monotonic() - updated > _SECONDS_BETWEEN_UPDATES:
                    best = search.figure(search.best_fitness)
                    status = f"Generation {new.number:,}: {best}. Ctrl-C takes this."
                    updated, width = time.monotonic(), max(width, len(status))
                    click.echo(f"\r{status:{width}}", nl=False, err=True)
        finally:
            if width:
                # Two more columns, for the ^C that a terminal echoes.
                click.echo(f"\r{'':{width + 2}}\r", nl=False, err=True)

    def search(self, problem: Problem) -> Search:
        """The finished search. Ctrl-C finishes it too."""
        search = trace.prepare(problem, self._asked, self._traced)
        try:
            if self._traced:
                for story in trace.told(search):
                    streams.show(story)
            else:
                self._follow(search)
        except KeyboardInterrupt:
            if not search.begun:
                raise
            self.interrupted = True
        done = count(max(len(search.curve) - 1, 0), "generation")
        if self.interrupted:
            streams.show(f"Interrupted after {done}; this is the best so far.")
        else:
            streams.say(f"Stopped after {done} of {search.plan.population:,} chromosomes: {search.ending}.")
        return search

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

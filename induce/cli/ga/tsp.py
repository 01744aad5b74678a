"""`induce ga tsp`."""

import click
import numpy as np

from induce.cli import streams
from induce.cli.ga.plots import plot_tour
from induce.cli.ga.search import Run, search_options
from induce.cli.options import FILE, table_options
from induce.errors import InduceError, missing_extra
from induce.files import decode, read_bytes, source_name
from induce.genetic.cities import Cities
from induce.tables.reading import input_paths, open_source, sheet_from
from induce.tables.table import Array, ReadOptions
from induce.words import Matcher, listing, quoted, suggestion


def read_cities(path: str, reading: ReadOptions) -> Cities:
    from induce.genetic import tsplib

    source = open_source(path, reading)
    if not reading.format and tsplib.is_tsplib(path, source.content):
        return tsplib.read_problem(decode(source.content, source.name, reading.encoding), source.name)
    from induce.genetic.city_tables import cities_of

    return cities_of(sheet_from(source, reading, verbatim=True), reading)


def _city_called(text: str, cities: Cities) -> int:
    names = list(map(str, cities.names))
    if (name := Matcher(names).find(text)) is None:
        raise InduceError(f"--start: no city is called {quoted(text)}; {suggestion(text, names)}", cities.source)
    return names.index(name)


def _headline(cities: Cities, route: Array, closed: bool) -> str:
    length = f"{cities.length(route, closed):.10g}{cities.unit}"
    return f"{'Closed tour' if closed else 'Open path'} of {len(route):,} cities, length {length}"


def _report(run: Run, cities: Cities, route: Array, closed: bool) -> int:
    names = [cities.names[city] for city in route]
    if len(gaps := np.flatnonzero(np.isinf(cities.legs(route, closed)))):
        legs = listing(f"from {names[at]} to {names[(at + 1) % len(names)]}" for at in gaps)
        streams.warn(f"found no route that keeps to the legs with a cost; the best needs to go {legs}")
        return 1
    length = cities.length(route, closed)
    facts = {"tour": names, "length": int(length) if length.is_integer() else length, "closed": closed}
    run.report(facts, [_headline(cities, route, closed), *map(str, names)])
    return 0


@click.command()
@click.argument("file", type=FILE)
@click.option("--open", "is_open", is_flag=True, help="A path that does not return to its start.")
@click.option("--start", metavar="CITY", help="Begin here.")
@click.option(
    "--crossover",
    type=click.Choice(["eax", "erx"], case_sensitive=False),
    default="eax",
    show_default=True,
    help="Edge assembly with local search, or classic edge recombination.",
)
@click.option("--measure", type=FILE, metavar="TOUR", help="Measure this TSPLIB tour; do not search.")
@search_options
@table_options
def tsp(
    file: str, is_open: bool, start: str | None, crossover: str, measure: str | None, reading: ReadOptions, run: Run
) -> int:
    """Find a short tour that visits every city once.

    FILE is a matrix of costs with the names in its header, a table with columns x and y or latitude
    and longitude, or a TSPLIB problem.

    \b
    Example:
      induce ga tsp examples/capitals.csv
      induce ga tsp examples/deliveries.csv --open --start depot
    """
    from induce.genetic import edge_assembly, tours, tsplib

    if measure and (start or run.plot):
        raise InduceError("--measure does not search, so it cannot go with --start or --plot")
    run.claim_outputs(*input_paths(file), measure)
    cities, closed = read_cities(file, reading), not is_open
    streams.warn(*cities.notices)
    if measure:
        name = source_name(measure)
        text = decode(read_bytes(measure), name, reading.encoding)
        return _report(run, cities, tsplib.read_tour(text, name, len(cities.names)), closed)
    if crossover == "eax" and len(cities.names) > edge_assembly.PLAIN_UP_TO and not edge_assembly.can_compile():
        streams.warn(str(missing_extra("searching this many cities at full speed", "tsp")))
    problem = tours.Tours(cities, closed, None if start is None else _city_called(start, cities), crossover)
    search, best = run.search(problem, tours.PLANS[crossover], lambda fitness: f"length {0 - fitness:.10g}")
    route = problem.route(best)
    status = _report(run, cities, route, closed)
    if run.plot:
        plot_tour(run.plot, search, cities, route, closed, _headline(cities, route, closed))
    return status

"""`induce ga tsp`."""

import click

from induce.cli import streams
from induce.cli.ga.search import Run, search_options
from induce.cli.options import FILE, table_options
from induce.errors import InduceError
from induce.genetic.cities import Route
from induce.genetic.pictures import plot_tour
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths


def _report(run: Run, route: Route) -> int:
    if route.obstacle:
        streams.warn(route.obstacle)
        return 1
    length = int(route.length) if route.length.is_integer() else route.length
    run.report(
        {"tour": route.names, "length": length, "closed": route.closed}, [route.headline, *map(str, route.names)]
    )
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
    from induce.genetic.city_files import read_cities, read_route
    from induce.genetic.tours import Tours

    if measure and (start or run.plot):
        raise InduceError("--measure does not search, so it cannot go with --start or --plot")
    run.claim_outputs(*input_paths(file), measure)
    cities, closed = read_cities(file, reading), not is_open
    streams.warn(*cities.notices)
    if measure:
        return _report(run, read_route(measure, cities, closed, reading.encoding))
    problem = Tours(cities, closed, None if start is None else cities.called(start), crossover)
    streams.warn(*problem.notices)
    search = run.search(problem)
    status = _report(run, route := problem.route(search.best))
    if run.plot:
        plot_tour(run.plot, search, route)
    return status

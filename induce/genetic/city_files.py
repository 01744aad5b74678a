"""Opening a file of cities, whichever form it has, and a file with a tour of them."""

from induce.files import decode, read_bytes, source_name
from induce.genetic import tsplib
from induce.genetic.cities import Cities, Route
from induce.tables.options import ReadOptions
from induce.tables.reading import open_source, sheet_from


def read_cities(path: str, reading: ReadOptions) -> Cities:
    source = open_source(path, reading)
    if not reading.format and tsplib.is_tsplib(path, source.content):
        return tsplib.read_problem(decode(source.content, source.name, reading.encoding), source.name)
    # Only a table needs polars.
    from induce.genetic.city_tables import cities_of

    return cities_of(sheet_from(source, reading, verbatim=True), reading)


def read_route(path: str, cities: Cities, closed: bool, encoding: str | None) -> Route:
    name = source_name(path)
    return Route(cities, tsplib.read_tour(decode(read_bytes(path), name, encoding), name, len(cities.names)), closed)

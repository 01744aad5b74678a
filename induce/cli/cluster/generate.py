"""`induce cluster generate`."""

import click
import numpy as np

from induce.cli import streams
from induce.cli.options import FiniteRange, output_options, seed_option
from induce.cluster.generating import planted
from induce.cluster.methods import MAX_CLUSTERS
from induce.errors import InduceError
from induce.words import count

_MAX_GENERATED_CELLS = 200_000_000


@click.command(context_settings={"show_default": True})
@click.option("--points", "--rows", type=click.IntRange(1), metavar="N", default=300, help="How many rows.")
@click.option("--columns", type=click.IntRange(1, 1000), metavar="N", default=2, help="How many coordinates.")
@click.option("-k", "--clusters", type=click.IntRange(1, MAX_CLUSTERS), metavar="N", default=3, help="How many groups.")
@click.option(
    "--spread",
    type=FiniteRange(0, 1e6),
    metavar="X",
    default=1.0,
    help="The standard deviation round a centre. The nearest two centres are 10 apart.",
)
@click.option("--labels", is_flag=True, help="Add a column, planted, that names each row's group.")
@seed_option
@output_options
def generate(
    points: int, columns: int, clusters: int, spread: float, labels: bool, seed: int, output: str | None, force: bool
) -> None:
    """Write a test table with clusters planted in it.

    \b
    Example:
      induce cluster generate --points 1000 --columns 4 --clusters 5 -o blobs.csv
    """
    import polars as pl

    from induce.tables.writing import csv_chunks

    if clusters > points:
        raise InduceError(f"{count(points, 'point')} cannot make {clusters:,} clusters; raise --points")
    if points * columns > _MAX_GENERATED_CELLS:
        raise InduceError(f"--points times --columns may be at most {_MAX_GENERATED_CELLS:,}")
    streams.claim_outputs([output], [], force)
    places, groups = planted(points, columns, clusters, spread, seed)
    decimals = 4 + int(np.clip(-np.log10(spread or 1), 0, 12))
    cells = [pl.Series(f"x{at + 1}", places[:, at].round(decimals) + 0.0) for at in range(columns)]
    cells += [pl.Series("planted", groups + 1)] * labels
    streams.write(csv_chunks([column.name for column in cells], cells), output)

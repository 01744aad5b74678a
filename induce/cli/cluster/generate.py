"""`induce cluster generate`."""

import click

from induce.cli import streams
from induce.cli.limits import within
from induce.cli.options import output_options, seed_option
from induce.cluster.generating import LIMITS, planted_columns


@click.command(context_settings={"show_default": True})
@click.option("--points", "--rows", type=within(LIMITS["points"]), metavar="N", default=300, help="How many rows.")
@click.option("--columns", type=within(LIMITS["columns"]), metavar="N", default=2, help="How many coordinates.")
@click.option("-k", "--clusters", type=within(LIMITS["k"]), metavar="N", default=3, help="How many groups.")
@click.option(
    "--spread",
    type=within(LIMITS["spread"]),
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

    from induce.tables.frames import sheet_of_frame

    streams.claim_outputs([output], [], force)
    cells = pl.DataFrame(planted_columns(points, columns, clusters, spread, labels, seed))
    streams.write_table(sheet_of_frame(cells, "the generated table"), [], output)

"""The inertia, over scaled columns, of a table with a cluster column."""

import sys

import polars as pl

coordinates = pl.exclude("cluster")
scaled = pl.read_csv(sys.argv[1]).with_columns(coordinates / coordinates.std(ddof=0))
print(sum(scaled.select((coordinates - coordinates.mean().over("cluster")).pow(2).sum()).row(0)))

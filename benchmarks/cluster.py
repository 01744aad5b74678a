"""k-means and Ward's linkage beside their peers, from CSV to CSV. faiss joins in if faiss-cpu is installed."""

import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import polars as pl
from timing import INDUCE, PEERS, PYTHON, compare, run_once

QUICK = "--quick" in sys.argv
RUNS = 1 if QUICK else 3


def inertia(result):
    """Over scaled columns, of a table with a cluster column."""
    coordinates = pl.exclude("cluster")
    scaled = pl.read_csv(result).with_columns(coordinates / coordinates.std(ddof=0))
    return sum(scaled.select((coordinates - coordinates.mean().over("cluster")).pow(2).sum()).row(0))


def race(title, folder, shape, method, peers):
    rows, columns, k, spread = map(str, shape)
    table = folder / "table.csv"
    run_once(
        [INDUCE, "cluster", "generate", "--points", rows, "--columns", columns, "-k", k, "--spread", spread], table
    )
    results = {name: folder / f"{at}.csv" for at, name in enumerate(["induce", *peers])}
    commands = {"induce": [INDUCE, "cluster", method, table, "-k", k, "-o", results["induce"], "--force"]}
    commands |= {
        name: [PYTHON, PEERS / "cluster_peer.py", peer, table, k, results[name]] for name, peer in peers.items()
    }
    compare(f"{title}, {int(rows):,} x {columns}, k = {k}", commands, RUNS)
    for name, result in results.items():
        print(f"  inertia of {name:23}{inertia(result):14,.1f}")


with tempfile.TemporaryDirectory() as temporary:
    peers = {"polars + scikit-learn": "sklearn"} | ({"polars + faiss": "faiss"} if find_spec("faiss") else {})
    race("k-means", Path(temporary), (5000 if QUICK else 1_000_000, 16, 32, 2), "kmeans", peers)
    race("Ward", Path(temporary), (500 if QUICK else 20_000, 16, 32, 2), "agnes", {"polars + scipy": "scipy"})

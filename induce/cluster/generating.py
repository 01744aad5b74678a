"""Test tables with clusters planted in them."""

import numpy as np

from induce.cluster.geometry import squares
from induce.cluster.methods import MAX_CLUSTERS
from induce.errors import InduceError, option
from induce.limits import SEED, Between, Limit, check_limits, whole
from induce.tables.table import Array
from induce.words import count

GAP = 10.0
"""The distance between the two nearest centres."""
_CANDIDATES = 10
_MAX_CELLS = 200_000_000
LIMITS: dict[str, Limit] = {
    "points": whole(1),
    "columns": whole(1, 1000),
    "k": whole(1, MAX_CLUSTERS),
    "spread": Between(0, 1e6),
    "seed": SEED,
}


def _centres(clusters: int, columns: int, rng: np.random.Generator) -> Array:
    """Scattered but never crowded: each is the one of a few random places that is farthest from those before."""
    centres, least = rng.uniform(-1, 1, (clusters, columns)), np.inf
    for made in range(1, clusters):
        places = rng.uniform(-1, 1, (_CANDIDATES, columns))
        room = squares(places[:, None] - centres[:made]).min(1)
        centres[made], least = places[room.argmax()], min(least, room.max())
    spaced: Array = centres * (GAP / np.sqrt(least))
    return spaced


def planted(points: int, columns: int, clusters: int, spread: float, seed: int) -> tuple[Array, Array]:
    """Points in random order, with normal noise of deviation `spread`, and the cluster that each came from."""
    rng = np.random.default_rng(seed)
    centres = _centres(clusters, columns, rng)
    labels = rng.permutation(points) % clusters
    return centres[labels] + rng.normal(0, spread, (points, columns)), labels


def planted_columns(points: int, columns: int, k: int, spread: float, labels: bool, seed: int) -> dict[str, Array]:
    """Columns `x1`, `x2`... with enough decimals to show the spread, and with `labels` the column `planted`."""
    check_limits(LIMITS, points=points, columns=columns, k=k, spread=spread, seed=seed)
    if k > points:
        raise InduceError(f"{count(points, 'point')} cannot make {k:,} clusters; raise {option('points')}")
    if points * columns > _MAX_CELLS:
        raise InduceError(f"{option('points')} times {option('columns')} may be at most {_MAX_CELLS:,}")
    places, groups = planted(points, columns, k, spread, seed)
    decimals = 4 + int(np.clip(-np.log10(spread or 1), 0, 12))
    cells = {f"x{at + 1}": places[:, at].round(decimals) + 0.0 for at in range(columns)}
    return cells | {"planted": groups + 1} if labels else cells

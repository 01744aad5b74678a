"""Test tables with clusters planted in them."""

import numpy as np

from induce.cluster.geometry import squares
from induce.tables.table import Array

GAP = 10.0
"""The distance between the two nearest centres."""
_CANDIDATES = 10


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

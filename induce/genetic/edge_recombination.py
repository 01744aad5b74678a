"""Edge recombination crossover (Whitley, Starkweather and Fuquay, 1989), for all the pairs at once."""

import numpy as np
from numpy.random import Generator

from induce.tables.table import Array


def _edge_map(mothers: Array, fathers: Array, directed: bool) -> Array:
    """By pair and city, the cities that it leads to in either parent. A repeat becomes the city past the last."""
    pairs, size = mothers.shape
    ways = [(parents, shift) for parents in (mothers, fathers) for shift in ((-1,) if directed else (-1, 1))]
    edges = np.full((pairs, size + 1, len(ways)), size, np.int32)
    for slot, (parents, shift) in enumerate(ways):
        edges[np.arange(pairs)[:, None], parents, slot] = np.roll(parents, shift, 1)
    edges.sort(2)
    edges[:, :, 1:][edges[:, :, 1:] == edges[:, :, :-1]] = size
    return edges


def recombine(mothers: Array, fathers: Array, directed: bool, rng: Generator) -> Array:
    """Go to the neighbour that has the fewest neighbours left, or at a dead end to any city not yet seen."""
    pairs, size = mothers.shape
    edges, rows = _edge_map(mothers, fathers, directed), np.arange(pairs)
    free = np.ones((pairs, size + 1), bool)
    free[:, size] = False
    children = np.empty_like(mothers)
    city = children[:, 0] = mothers[:, 0]
    for step in range(1, size):
        free[rows, city] = False
        choices = edges[rows, city]
        onward = free[rows[:, None, None], edges[rows[:, None], choices]].sum(2)
        ranks = np.where(free[rows[:, None], choices], onward + rng.random(choices.shape), np.inf)
        city = choices[rows, ranks.argmin(1)]
        if (stuck := ~free[rows, city]).any():
            city[stuck] = np.where(free[stuck], rng.random((stuck.sum(), size + 1)), -1).argmax(1)
        children[:, step] = city
    return children

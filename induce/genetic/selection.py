"""Choosing parents. Every function gives row numbers in the population."""

import numpy as np
from numpy.random import Generator

from induce.tables.table import Array


def wheel_shares(fitness: Array) -> Array:
    """Each one's share of the roulette wheel: its fitness, counted from the worst if any is negative."""
    finite = np.isfinite(fitness)
    weights = np.zeros(len(fitness))
    if fitness.max() < np.inf and finite.any():
        # Scaled first, so that neither the shift nor the sum can overflow.
        scaled = fitness[finite] / (np.abs(fitness[finite]).max() or 1)
        weights[finite] = scaled - min(scaled.min(), 0)
    if not weights.any():
        weights[fitness == fitness.max()] = 1
    shares: Array = weights / weights.sum()
    return shares


def roulette(fitness: Array, pairs: int, rng: Generator) -> Array:
    return rng.choice(len(fitness), (2, pairs), p=wheel_shares(fitness))


def tournament(fitness: Array, pairs: int, size: int, rng: Generator) -> Array:
    winners = rng.integers(len(fitness), size=(2, pairs))
    for _ in range(size - 1):
        rivals = rng.integers(len(fitness), size=(2, pairs))
        winners = np.where(fitness[rivals] > fitness[winners], rivals, winners)
    return winners


def ring(population: int, rng: Generator) -> Array:
    """Everyone is a mother once, and the father is her neighbour in a shuffled circle."""
    circle = rng.permutation(population)
    return np.stack([circle, np.roll(circle, -1)])

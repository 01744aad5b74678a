"""Hopfield's memory (1982). A pattern is a row of units, each 1 or -1; in a probe, 0 is unknown."""

from typing import NamedTuple

import numpy as np

from induce.tables.table import Array

MAX_UNITS = 4096
CAPACITY = {"hebb": 0.138, "pseudo-inverse": 0.5}
"""The patterns for each unit past which each rule stops mending noise, even between unrelated patterns."""

_TIE = 1e-9


class Match(NamedTuple):
    """For each state, the stored pattern that is most like it."""

    nearest: Array
    differences: Array
    """In how many units."""
    inverse_of: Array
    """The stored pattern with every unit flipped, which is as stable as the pattern itself; or -1."""


def weights_for(patterns: Array, rule: str = "hebb") -> Array:
    """Hebb's weight counts the patterns in which two units agree, less those in which they differ.

    The pseudo-inverse rule (Personnaz, Guyon and Dreyfus, 1985) discounts what the patterns have in common.
    """
    weights: Array = (patterns.T if rule == "hebb" else np.linalg.pinv(patterns, rcond=1e-10)) @ patterns
    np.fill_diagonal(weights, 0)
    return weights


def unstable(weights: Array, patterns: Array) -> Array:
    """Which patterns the memory would change, and so can never recall."""
    changed: Array = (patterns @ weights * patterns < -_TIE).any(1)
    return changed


def recall(weights: Array, probes: Array, seed: int = 0) -> Array:
    """Turn one unit at a time to the sign of its weighted input, until none changes.

    Every change lowers the energy, because the weights are symmetric with a zero diagonal, so this ends.
    All the probes follow one order of units, so none depends on its neighbours in the file.
    """
    rng = np.random.default_rng(seed)
    states = probes.astype(float)
    moving = np.arange(len(states))
    while len(moving):
        current = states[moving]
        for unit in rng.permutation(len(weights)):
            field = current @ weights[unit]
            current[:, unit] = np.where(np.where(np.abs(field) > _TIE, field, current[:, unit]) > 0, 1, -1)
        changed = (current != states[moving]).any(1)
        states[moving] = current
        moving = moving[changed]
    return states


def match(states: Array, patterns: Array) -> Match:
    overlaps, units = states @ patterns.T, patterns.shape[1]
    inverse_of = np.where(overlaps.min(1) == -units, overlaps.argmin(1), -1)
    return Match(overlaps.argmax(1), ((units - overlaps.max(1)) / 2).astype(int), inverse_of)

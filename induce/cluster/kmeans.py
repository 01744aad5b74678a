"""k-means: search for good centres on a weighted sample, then let all the points settle round them."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from induce.cluster.geometry import distinct, errors, inertia, nearest, squares, totals
from induce.cluster.lloyd import MOST_ROUNDS, Partition, settle
from induce.cluster.trace import Narrator
from induce.learn.settings import Progress, unwatched
from induce.tables.table import Array

_SAMPLE_ROWS = 4000
_SAMPLE_ROWS_A_CLUSTER = 100
_TRIAL_ROUNDS = 30
_BREATH = 5
_LEAST_GAIN = 2e-4
_SECOND_SAMPLE = 8
_UNSTEADY = 0.02
"""If a larger sample moves this share of its points, the clusters overlap too much for the first to place them."""
_RESTART_CELLS = 300_000
"""Restarts times points times clusters. The larger the problem, the less one start differs from another."""


class _Trial(NamedTuple):
    cost: float
    found: Partition
    seeds: Array


def _remoteness(points: Array) -> Array:
    middle = points[:: len(points) // _SAMPLE_ROWS + 1].mean(0, keepdims=True)
    return errors(points, middle, np.zeros(len(points), np.intp))


def _coreset(points: Array, remoteness: Array, size: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """A weighted sample that favours outlying points, so that a small far cluster is not missed.

    This is the lightweight coreset of Bachem, Lucic and Krause.
    """
    if len(points) <= 2 * size:
        return points, np.ones(len(points))
    chance = np.minimum(1, size / 2 * (1 / len(points) + remoteness / (remoteness.sum() or 1)))
    rows = np.flatnonzero(rng.random(len(points)) < chance)
    return points[rows], 1 / chance[rows]


def _draw(odds: Array, times: int, rng: np.random.Generator) -> Array:
    running = odds.cumsum()
    rows: Array = running.searchsorted(rng.random(times) * running[-1], "right").clip(0, len(odds) - 1)
    return rows


def _seeds(points: Array, weights: Array, k: int, rng: np.random.Generator) -> Array:
    """Greedy k-means++: each centre is the best of a few points drawn far from those before it."""
    lengths, rows = squares(points), [_draw(weights, 1, rng)[0]]
    misfit = squares(points - points[rows[0]])
    for _ in range(1, k):
        tried = _draw(misfit * weights, 2 + int(2 * math.log(k)), rng)
        after = (lengths[tried, None] + lengths - 2 * points[tried] @ points.T).clip(0, misfit)
        best = (after @ weights).argmin()
        misfit = after[best]
        rows.append(tried[best])
    return points[rows]


def _try(points: Array, weights: Array, centres: Array) -> _Trial:
    found = settle(points, centres, weights, _TRIAL_ROUNDS)
    return _Trial(float(errors(points, found.centres, found.labels) @ weights), found, centres)


def _with_more(points: Array, weights: Array, found: Partition, more: int, rng: np.random.Generator) -> Array:
    """The centres, and a new one in each of the clusters that fit worst."""
    misfit = errors(points, found.centres, found.labels) * weights
    worst = np.argsort(-np.bincount(found.labels, misfit), kind="stable")[:more]
    rows = [_draw(misfit * (found.labels == cluster), 1, rng)[0] for cluster in worst]
    return np.vstack([found.centres, points[rows]])


def _with_fewer(points: Array, weights: Array, centres: Array, fewer: int) -> Array:
    """Without the centres that would be least missed. Of two that stand in for each other, one stays."""
    labels, first, second = nearest(points, centres)
    missed = np.bincount(labels, (second - first) * weights, len(centres))
    kept = np.ones(len(centres), bool)
    for _ in range(fewer):
        gone = np.where(kept, missed, np.inf).argmin()
        kept[gone] = False
        missed[np.where(kept, squares(centres - centres[gone]), np.inf).argmin()] = np.finfo(float).max
    return centres[kept]


def _breathe(points: Array, weights: Array, best: _Trial, rng: np.random.Generator) -> _Trial:
    """Fritzke's breathing k-means, which moves centres across gaps that Lloyd's algorithm cannot."""
    k = len(best.found.centres)
    breath = min(_BREATH, k, len(points) - k)
    while breath and best.cost:
        grown = settle(points, _with_more(points, weights, best.found, breath, rng), weights, _TRIAL_ROUNDS // 3)
        trial = _try(points, weights, _with_fewer(points, weights, grown.centres, breath))
        breath -= trial.cost > best.cost * (1 - _LEAST_GAIN)
        best = min(best, trial, key=lambda it: it.cost)
    return best


def _polish(points: Array, found: Partition) -> Partition:
    """Hartigan's step: move a point to a farther centre when the shift of the two means makes that pay."""
    labels, centres = found.labels.copy(), found.centres.copy()
    sizes, lengths, everyone = np.bincount(labels), squares(points), np.arange(len(points))
    for _ in range(_TRIAL_ROUNDS):
        apart = lengths[:, None] + squares(centres) - 2 * points @ centres.T
        saved = apart[everyone, labels] * (sizes / np.maximum(sizes - 1, 1) * (sizes > 1))[labels]
        apart[everyone, labels] = np.inf
        moved = False
        for row in np.flatnonzero((apart * (sizes / (sizes + 1))).min(1) < saved):
            point, old = points[row], labels[row]
            exact = squares(centres - point)
            costs = exact * sizes / (sizes + 1)
            costs[old] = np.inf
            new = costs.argmin()
            if sizes[old] > 1 and costs[new] < exact[old] * sizes[old] / (sizes[old] - 1) * (1 - 1e-9):
                labels[row], moved = new, True
                for cluster, sign in (old, -1), (new, 1):
                    sizes[cluster] += sign
                    centres[cluster] += sign * (point - centres[cluster]) / sizes[cluster]
        if not moved:
            break
    return settle(points, totals(points, labels, len(sizes)) / sizes[:, None])


def _best_start(
    attempt: Callable[[], _Trial], restarts: int, progress: Progress = unwatched, narrator: Narrator | None = None
) -> _Trial:
    best = None
    for done in range(1, restarts + 1):
        trial = attempt()
        if best is None or trial.cost < best.cost:
            best = trial
        if narrator and restarts > 1:
            narrator.step(f"Start {done}{' (the best so far)' * (best is trial)}", trial.cost)
        progress(done / restarts)
    assert best is not None
    return best


def _seeded(points: Array, weights: Array, k: int, rng: np.random.Generator) -> _Trial:
    return _try(points, weights, _seeds(points, weights, k, rng))


def two_means(points: Array, rng: np.random.Generator, restarts: int) -> Partition:
    """A true split settles in a few rounds. Through a shapeless cloud, the boundary would creep on for no gain."""
    sample, weights = _coreset(points, _remoteness(points), _SAMPLE_ROWS, rng)
    best = _best_start(partial(_seeded, sample, weights, 2, rng), restarts)
    return settle(points, best.found.centres, rounds=_TRIAL_ROUNDS)


def from_random_rows(
    points: Array,
    k: int,
    rng: np.random.Generator,
    restarts: int | None = None,
    progress: Progress = unwatched,
    narrator: Narrator | None = None,
) -> Partition:
    """The textbook's k-means: Lloyd's algorithm from `k` different rows, with nothing to mend a poor start."""
    different = np.sort(distinct(points)[0])

    def attempt() -> _Trial:
        seeds = points[np.sort(rng.choice(different, k, replace=False))]
        found = settle(points, seeds, hurry=False)
        return _Trial(inertia(points, found.labels), found, seeds)

    best = _best_start(attempt, restarts or 1, progress, narrator)
    if narrator:
        narrator.rounds(points, None, best.seeds, MOST_ROUNDS, hurry=False)
    return best.found


def k_means(
    points: Array,
    k: int,
    rng: np.random.Generator,
    restarts: int | None = None,
    progress: Progress = unwatched,
    narrator: Narrator | None = None,
) -> Partition:
    """There must be at least `k` different points."""
    size, remoteness = max(_SAMPLE_ROWS, _SAMPLE_ROWS_A_CLUSTER * k), _remoteness(points)
    sample, weights = _coreset(points, remoteness, size, rng)
    restarts = restarts or min(max(_RESTART_CELLS // (len(sample) * k), 2), 10)
    start = _best_start(partial(_seeded, sample, weights, k, rng), restarts, lambda it: progress(it / 2), narrator)
    best = _breathe(sample, weights, start, rng)
    if narrator:
        narrator.rounds(sample, weights, start.seeds, _TRIAL_ROUNDS, hurry=True)
        narrator.step("After trying centres elsewhere, in the clusters that fit worst", best.cost)
    progress(0.6)
    if sample is not points:
        sample, weights = _coreset(points, remoteness, _SECOND_SAMPLE * size, rng)
        before = nearest(sample, best.found.centres)[0]
        best = _try(sample, weights, best.found.centres)
        if (best.found.labels != before).mean() > _UNSTEADY:
            best = _breathe(sample, weights, best, rng)
    progress(0.8)
    found = settle(points, best.found.centres)
    if sample is points:
        found = _polish(points, found)
    if narrator:
        narrator.step("After a last look at every row", inertia(points, found.labels))
    return found

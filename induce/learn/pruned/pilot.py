"""A quick first tree, to learn how much of the target can be explained before the prices are set."""

import numpy as np

from induce.learn import tuning
from induce.learn.objective import Squares
from induce.learn.pruned.sample import Sample
from induce.learn.pruned.tree_builder import GROW, Path, TreeBuilder, leaf_rows
from induce.learn.settings import Settings


def with_brevity_for_signal(sample: Sample) -> Sample:
    """Size is charged against the loss that can be explained, so that a weak signal still gets its few groups."""
    builder = TreeBuilder(sample._replace(dearness=[1] * len(sample.dearness)), Settings(max_depth=tuning.PILOT_DEPTH))
    rows = builder.rows
    if not sample.taught:
        rows = rows[:: 1 + len(rows) // tuning.PILOT_ROWS]
    pilot = builder.fit(GROW, rows, Path(), 0)
    explained = 1 - pilot.loss / pilot.as_leaf.loss if pilot.as_leaf else 0
    share = max(explained, tuning.LEAST_EXPLAINED)
    return sample._replace(prices=sample.prices._replace(brevity=sample.prices.brevity * share))


def with_noise_measured(sample: Sample) -> Sample:
    """Squared error is counted in units of the variance that a tree cannot explain.

    The sample starts by taking all of it for noise, and each pilot lowers that, so that none of them overfits.
    """
    target, whole = sample.target, float(sample.target.var()) or 1.0
    for _ in range(tuning.NOISE_PILOTS):
        pilot = TreeBuilder(sample._replace(dearness=[1] * len(sample.dearness)), Settings()).first_tree()
        groups = leaf_rows(pilot, sample.real, np.arange(len(target)))
        squares = sum(len(rows) * float(target[rows].var()) for _, rows in groups if len(rows))
        noise = squares / max(1, len(target) - tuning.FREEDOMS_OF_A_LEAF * pilot.leaves)
        sample = sample._replace(objective=Squares(target, min(max(noise, tuning.LEAST_NOISE * whole), whole)))
    return sample

"""Rules that tell the clusters apart."""

from dataclasses import replace

import numpy as np

from induce.errors import InduceError
from induce.learn.building import MAX_PRUNED_CLASSES, Model, build_model
from induce.learn.settings import Progress, Settings, unwatched
from induce.tables.table import Array, Column, Table
from induce.values import Kind
from induce.words import fold


def explain(table: Table, labels: Array, settings: Settings, progress: Progress = unwatched) -> Model:
    """Learn to conclude `cluster`, numbered from 1, from the table's attributes."""
    if (k := int(labels.max()) + 1) > MAX_PRUNED_CLASSES:
        raise InduceError(f"--explain describes up to {MAX_PRUNED_CLASSES:,} clusters, and there are {k:,}")
    goal, taken = "cluster", {fold(column.name) for column in table.attributes}
    while goal in taken:
        goal = f"new {goal}"
    clusters = Column(goal, Kind.SYMBOL, labels.astype(np.int32), tuple(str(number + 1) for number in range(k)))
    return build_model(replace(table, target=clusters), settings, progress)

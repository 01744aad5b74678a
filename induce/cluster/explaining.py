"""Rules that tell the clusters apart."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError, option
from induce.learn.building import MAX_PRUNED_CLASSES, Model, build_model
from induce.learn.settings import Progress, Settings, unwatched
from induce.tables.table import Array, Column, Table
from induce.values import Kind
from induce.words import count, fold, listing


class Explanation(NamedTuple):
    model: Model
    rows: int
    k: int

    @property
    def agreement(self) -> str:
        model, right = self.model, self.rows - round(self.model.wrong)
        # Rounded down, so that 100% means every row.
        share = f"{right * 1000 // self.rows / 10:g}%"
        mend = f"; {option('exact', True)} reproduces every row" if model.wrong and not model.exact else ""
        rules = count(len(model.kb.rules), "rule")
        return f"Agreement of the {rules} with the clusters: {share} ({right:,} of {self.rows:,} rows){mend}."

    @property
    def omissions(self) -> list[str]:
        concluded = {rule.value for rule in self.model.kb.rules}
        missing = [number for number in range(1, self.k + 1) if str(number) not in concluded]
        return [f"No rule concludes cluster {listing(missing, last='or')}."] if missing else []


def explain(table: Table, labels: Array, settings: Settings, progress: Progress = unwatched) -> Explanation:
    """Learn to conclude `cluster`, numbered from 1, from the table's attributes."""
    if (k := int(labels.max()) + 1) > MAX_PRUNED_CLASSES:
        raise InduceError(f"{option('explain')} describes up to {MAX_PRUNED_CLASSES:,} clusters, and there are {k:,}")
    goal, taken = "cluster", {fold(column.name) for column in table.attributes}
    while goal in taken:
        goal = f"new {goal}"
    clusters = Column(goal, Kind.SYMBOL, labels.astype(np.int32), tuple(str(number + 1) for number in range(k)))
    # However small a cluster is, the aim is to agree with it, not to estimate its probability.
    model = build_model(replace(table, target=clusters), settings._replace(risk=False), progress)
    return Explanation(model, len(labels), k)

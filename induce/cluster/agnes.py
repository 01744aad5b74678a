"""AGNES: start with every row alone, and keep merging the two nearest clusters."""

import math
import os
from typing import NamedTuple

import numpy as np

from induce.cluster.linkages import by_chain, single
from induce.cluster.ward import ward
from induce.errors import InduceError, option
from induce.learn.settings import Progress, unwatched
from induce.tables.table import Array

LINKAGES = ("ward", "average", "complete", "single")
MAX_ROWS = 200_000


class Merge(NamedTuple):
    """As users see it. Each side is a row or an earlier merge, counted from 1."""

    merge: int
    left: str
    right: str
    height: float
    size: int


class Hierarchy(NamedTuple):
    merges: Array
    """Lowest first: two nodes, the height and the size. Rows are nodes 0 to n - 1, and merge i makes node n + i."""

    @property
    def rows(self) -> int:
        return len(self.merges) + 1

    def children(self, node: int) -> tuple[int, int]:
        """The larger first."""
        one, other = map(int, self.merges[node - self.rows, :2])
        return (one, other) if self.size(one) >= self.size(other) else (other, one)

    def height(self, node: int) -> float:
        return float(self.merges[node - self.rows, 2]) if node >= self.rows else 0.0

    def size(self, node: int) -> int:
        return int(self.merges[node - self.rows, 3]) if node >= self.rows else 1

    def clusters_at(self, distance: float) -> int:
        """How many are left after all the merges up to this height."""
        return self.rows - int(self.merges[:, 2].searchsorted(distance, "right"))

    def tops(self, k: int) -> Array:
        """For each row, the node that holds it when `k` clusters are left."""
        made = self.rows - k
        above = np.arange(self.rows + made)
        above[self.merges[:made, :2].astype(np.intp)] = above[self.rows :, None].copy()
        for _ in range(made.bit_length()):
            above = above[above]
        return above[: self.rows]

    def cut(self, k: int) -> Array:
        return np.unique(self.tops(k), return_inverse=True)[1]

    def listed(self) -> list[Merge]:
        def name(node: float) -> str:
            return f"row {int(node) + 1}" if node < self.rows else f"merge {int(node) - self.rows + 1}"

        return [
            Merge(number, name(min(one, other)), name(max(one, other)), height, int(size))
            for number, (one, other, height, size) in enumerate(self.merges.tolist(), 1)
        ]


def memory_for_distances() -> int:
    """Half of the machine's memory, in bytes."""
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2 if hasattr(os, "sysconf") else 4 << 30


def check_size(rows: int, linkage: str) -> None:
    if rows > MAX_ROWS:
        raise InduceError(
            f"agnes compares every pair of rows and takes up to {MAX_ROWS:,}, not {rows:,}; "
            "the methods kmeans and bisect have no such limit"
        )
    needed, memory = 4 * rows * (rows - 1), memory_for_distances()
    if linkage in ("average", "complete") and needed > memory:
        raise InduceError(
            f"{linkage} linkage needs {needed / 1e9:.1f} GB for the distances between {rows:,} rows, and "
            f"this machine has room for those of {math.isqrt(memory // 4):,}; "
            f"{option('linkage', 'ward')}, {option('linkage', 'single')} and the method kmeans keep no such table"
        )


def agglomerate(points: Array, linkage: str, progress: Progress = unwatched) -> Hierarchy:
    check_size(len(points), linkage)
    if linkage == "ward":
        return Hierarchy(ward(points, progress))
    return Hierarchy(single(points, progress) if linkage == "single" else by_chain(points, linkage, progress))

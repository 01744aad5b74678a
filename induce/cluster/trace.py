"""The working of k-means and AGNES, told so that a small table can be followed by hand."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from induce.cluster.agnes import Hierarchy
from induce.cluster.geometry import errors, nearest, squares
from induce.cluster.lloyd import Partition, settle
from induce.tables.table import Array
from induce.words import count, listing

if TYPE_CHECKING:
    # It loads polars, which listing the command's options should not wait for.
    from induce.cluster.points import Space

# Longer tables than these could not be checked by hand, and would bury the steps.
MOST_ROWS_SHOWN = 30
MOST_CLUSTERS_SHOWN = 10


def _figures(numbers: Iterable[float]) -> str:
    return "".join(f" {number:9.4g}" for number in numbers)


def _headings(names: Iterable[str]) -> str:
    return "".join(f" {name:>9}" for name in names)


def _rows_text(rows: Sequence[int]) -> str:
    return f"row{'s' * (len(rows) > 1)} {listing((row + 1 for row in rows), MOST_CLUSTERS_SHOWN)}"


def _linkage_distance(one: Array, other: Array, linkage: str) -> float:
    """Straight from the definition, as a reader would work it out."""
    if linkage == "ward":
        return float(np.sqrt(2 / (1 / len(one) + 1 / len(other)) * squares(one.mean(0) - other.mean(0))))
    pairs = np.sqrt(squares(one[:, None] - other))
    return float(pairs.min() if linkage == "single" else pairs.max() if linkage == "complete" else pairs.mean())


class Narrator:
    """Is shown each step, and tells it a line at a time."""

    def __init__(self, space: "Space", tell: Callable[[str], object]) -> None:
        self._space, self._tell = space, tell
        self._offsets, self._units = np.zeros(space.encoding.width), np.ones(space.encoding.width)
        for coding, span in zip(space.encoding.codings, space.encoding.spans().values(), strict=True):
            self._offsets[span.start], self._units[span.start] = coding.offset, coding.unit
        if space.scaled:
            tell("Distances are measured after each column of numbers is scaled to a standard deviation of 1.")

    def _place(self, point: Array) -> str:
        """In the table's own units."""
        return f"({', '.join(f'{number:.5g}' for number in point * self._units + self._offsets)})"

    def step(self, what: str, inertia: float) -> None:
        self._tell(f"{what}: inertia {inertia:.6g}")

    def _assignments(self, points: Array, centres: Array, labels: Array) -> None:
        if len(points) <= MOST_ROWS_SHOWN and len(centres) <= MOST_CLUSTERS_SHOWN:
            self._tell(f"  {'distance to':11}{_headings(f'c{at + 1}' for at in range(len(centres)))}  joins")
            for row, point in enumerate(points):
                self._tell(f"  row {row + 1:<7}{_figures(np.sqrt(squares(centres - point)))}  c{labels[row] + 1}")

    def rounds(self, points: Array, weights: Array | None, seeds: Array, most: int, hurry: bool) -> None:
        """Lloyd's algorithm from these seeds. It is run again here, as only afterwards is a start known to be best."""
        whole = points is self._space.points
        self._tell(f"A centre is written as ({', '.join(self._space.encoding.labels())}).")
        if not whole:
            self._tell(f"These rounds use a weighted sample of {count(len(points), 'row')}.")
        for at, seed in enumerate(seeds):
            row = int((points == seed).all(1).argmax())
            self._tell(f"c{at + 1} starts at {f'row {row + 1}, ' * whole}{self._place(seed)}")
        done, last = 0, Partition(np.full(len(points), -1), seeds)

        def watch(centres: Array, new: Partition) -> None:
            nonlocal done, last
            done, moved = done + 1, int((new.labels != last.labels).sum())
            change = f"cluster changed for {count(moved, 'row')}" if done > 1 else "each row joins its nearest centre"
            past = "" if np.allclose(centres, last.centres) else " (to settle sooner, centres went past their means)"
            self._tell(f"Round {done}: {change}{past}")
            self._assignments(points, centres, new.labels)
            for at, size in enumerate(np.bincount(new.labels).tolist()):
                self._tell(f"  c{at + 1} moves to the mean of {count(size, 'row')}, {self._place(new.centres[at])}")
            inertia = np.sum(errors(points, new.centres, new.labels) * (1 if weights is None else weights))
            self._tell(f"  inertia {inertia:.6g}")
            last = Partition(new.labels.copy(), new.centres.copy())

        settle(points, seeds, weights, most, hurry=hurry, watch=watch)
        if (nearest(points, last.centres)[0] == last.labels).all():
            self._tell(f"Round {done + 1}: no row changes cluster, so the centres have settled")
            self._assignments(points, last.centres, last.labels)

    def _distances(self, members: dict[int, list[int]], linkage: str) -> None:
        groups, points = sorted(members.values()), self._space.points
        names = [",".join(str(row + 1) for row in rows) for rows in groups]
        width = max(9, *map(len, names))
        self._tell("  " + "".join(f" {name:>{width}}" for name in ["rows", *names[:-1]]))
        for at in range(1, len(groups)):
            gaps = (_linkage_distance(points[groups[at]], points[other], linkage) for other in groups[:at])
            self._tell(f"   {names[at]:>{width}}" + "".join(f" {gap:{width}.4g}" for gap in gaps))

    def merges(self, hierarchy: Hierarchy, linkage: str, k: int) -> None:
        rows = hierarchy.rows
        members = {row: [row] for row in range(rows)}
        self._tell(f"Each of the {rows:,} rows starts as a cluster, and the nearest two by {linkage} linkage merge.")
        for made, merge in enumerate(hierarchy.listed(), rows):
            if len(members) == k:
                self._tell(f"The tree is cut here, with {count(k, 'cluster')} left.")
            if rows <= MOST_CLUSTERS_SHOWN:
                self._distances(members, linkage)
            one, other = (members.pop(node) for node in sorted(hierarchy.children(made)))
            named = rows <= MOST_ROWS_SHOWN
            # In a long table the sides are named as merges, so there is no need to keep their rows.
            members[made] = sorted(one + other) if named else []
            sides = map(_rows_text, sorted([one, other])) if named else (merge.left, merge.right)
            self._tell(f"Merge {merge.merge}: {' with '.join(sides)}, at distance {merge.height:.6g}")

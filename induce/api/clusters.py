"""Finding groups of similar rows from Python, as `induce cluster` does."""

from typing import Any

import polars as pl

from induce.api.arguments import PLAIN_READING, Path, path_or_sheet, warn, with_target, writable
from induce.api.frames import like
from induce.api.rules import Rules
from induce.cluster.agnes import Merge
from induce.cluster.explaining import explain
from induce.cluster.generating import planted_columns
from induce.cluster.grouping import Grouping, group
from induce.cluster.methods import DEFAULT_MAX_K, LIMITS, Request
from induce.cluster.points import space_of
from induce.errors import InduceError, option
from induce.files import replacing
from induce.learn.settings import Settings
from induce.learn.trace import Trace
from induce.limits import check_limits
from induce.notices import Notice
from induce.tables.options import ReadOptions
from induce.tables.reading import read_sheet
from induce.tables.writing import scored_file
from induce.words import count

_TAKEN_BY = {
    "init": ("kmeans",),
    "restarts": ("kmeans", "bisect"),
    "refine": ("bisect",),
    "linkage": ("agnes",),
    "distance": ("agnes",),
}


class Clusters:
    """The groups in a table. They are numbered from 1, largest first."""

    def __init__(self, grouping: Grouping, labels: Any) -> None:
        self._grouping = grouping
        self.k = grouping.found.k
        self.labels = labels
        """Each row's cluster: a pandas series with the same index for a pandas frame, and otherwise a polars one."""

    def __repr__(self) -> str:
        return f"<Clusters: {self.k:,} in {count(len(self.labels), 'row')}, by {self._grouping.request.title}>"

    def summary(self) -> dict[str, Any]:
        """`k`, `inertia`, `silhouette`, `clusters` and `tried`, as in the command's JSON."""
        return self._grouping.facts()

    def merges(self) -> list[Merge]:
        """The merges that agnes made, lowest first."""
        return self._grouping.hierarchy.listed()

    def dendrogram(self) -> str:
        """The top of the tree that agnes made, drawn in text."""
        return "\n".join(self._grouping.dendrogram())

    def explain(self, *, exact: bool | None = None, max_rules: int | None = None) -> Rules:
        """Rules that conclude the cluster, and so can place new rows. A warning says if they miss any of these."""
        settings = Settings(exact=exact, max_rules=max_rules, seed=self._grouping.request.seed)
        found = explain(self._grouping.space.table, self._grouping.found.labels, settings)
        warn([*found.model.warnings, *[Notice(found.agreement)] * bool(found.model.wrong), *found.omissions])
        return Rules(found.model.kb)

    def save(self, path: Path, *, force: bool = False) -> None:
        """Write the rows as they came, and then `cluster`, in the format that the extension names."""
        with replacing(path := writable(path, force), overwrite=force) as file:
            file.writelines(scored_file([(self._grouping.sheet, [self._grouping.column])], path))

    def plot(self, path: Path, *, force: bool = False) -> None:
        """Draw the dendrogram for agnes, and otherwise a scatter."""
        self._grouping.draw(writable(path, force))


def find_clusters(
    data: Any,
    k: int | None = None,
    *,
    method: str = "kmeans",
    target: str | int | None = None,
    max_k: int = DEFAULT_MAX_K,
    scale: bool = True,
    init: str = "k-means++",
    restarts: int | None = None,
    refine: bool = True,
    linkage: str = "ward",
    distance: float | None = None,
    seed: int = 0,
    trace: Trace = None,
    reading: ReadOptions = PLAIN_READING,
) -> Clusters:
    """Group the rows of a path or a frame by "kmeans", "bisect" or "agnes". Without `k`, the silhouette chooses.

    `target` names a class, which is left out of the distances. `trace`, such as `print`, is told each step.
    """
    request = Request(k, max_k, seed, restarts, method, refine, linkage, distance, init)
    check_limits(LIMITS, **{name: getattr(request, name) for name in LIMITS})
    for name, methods in _TAKEN_BY.items():
        if method not in methods and getattr(request, name) != getattr(Request(), name):
            raise InduceError(f"{option(name)} has no meaning for {option('method', method)}")
    if trace and method == "bisect":
        raise InduceError(f"{option('trace')} has no meaning for {option('method', method)}")
    reading = with_target(reading, target)
    given = path_or_sheet(data, reading)
    sheet = read_sheet(given, reading) if isinstance(given, str) else given
    request.check(len(sheet))
    space = space_of(sheet, reading, scale)
    warn(space.table.notices)
    grouping = group(sheet, space, request, trace=trace)
    return Clusters(grouping, like(data, [grouping.column])["cluster"])


def generate_clusters(
    points: int = 300, columns: int = 2, k: int = 3, *, spread: float = 1.0, labels: bool = False, seed: int = 0
) -> pl.DataFrame:
    """A test table with `k` groups planted in it. With `labels`, a last column `planted` names each row's group."""
    return pl.DataFrame(planted_columns(points, columns, k, spread, labels, seed))

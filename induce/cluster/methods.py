"""The three methods behind one face, so that k is checked and chosen in one way."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from induce.cluster.agnes import LINKAGES, Hierarchy, agglomerate, check_size
from induce.cluster.bisecting import bisections, refined
from induce.cluster.geometry import count_distinct, numbered, sample_rows
from induce.cluster.kmeans import from_random_rows, k_means
from induce.cluster.silhouette import SAMPLE_ROWS, best_k, score_each_k
from induce.cluster.trace import Narrator
from induce.errors import InduceError, option
from induce.learn.settings import Progress, unwatched
from induce.limits import SEED, Between, Limit, whole
from induce.tables.table import Array
from induce.words import count

MAX_CLUSTERS = 1000
DEFAULT_MAX_K = 50
INITS = {"k-means++": k_means, "random": from_random_rows}
LIMITS: dict[str, Limit] = {
    "k": whole(1, MAX_CLUSTERS),
    "max_k": whole(2, MAX_CLUSTERS),
    "seed": SEED,
    "restarts": whole(1, 1000),
    "method": ("kmeans", "bisect", "agnes"),
    "linkage": LINKAGES,
    "distance": Between(0),
    "init": tuple(INITS),
}


class Request(NamedTuple):
    k: int | None = None
    """None has it chosen, from 2 to `max_k`."""
    max_k: int = DEFAULT_MAX_K
    seed: int = 0
    restarts: int | None = None
    method: str = "kmeans"
    refine: bool = True
    """Whether the rows settle after bisecting."""
    linkage: str = "ward"
    distance: float | None = None
    """The height at which to cut the hierarchy, in place of `k`."""
    init: str = "k-means++"

    @property
    def title(self) -> str:
        return {"kmeans": "k-means", "bisect": "bisecting k-means", "agnes": f"{self.linkage} linkage"}[self.method]

    def check(self, rows: int) -> None:
        """Refuse what cannot be done, before the rows are worked on."""
        if self.k and self.distance is not None:
            raise InduceError(f"{option('k')} and {option('distance')} each say where to cut; choose one")
        if self.method == "agnes":
            check_size(rows, self.linkage)


class Clustering(NamedTuple):
    labels: Array
    """From 0, largest cluster first."""
    judged: Array
    """The rows that silhouettes are measured on."""
    scores: dict[int, float]
    """The silhouette of each k that was tried, if k was chosen."""
    hierarchy: Hierarchy | None = None

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1


def check_k(points: Array, k: int | None) -> None:
    if k and (different := count_distinct(points, k)) < k:
        raise InduceError(
            f"{option('k', k)} asks for more clusters than the {count(different, 'different row')} can make; "
            f"give {option('k', different)} or less"
        )


def _cluster(
    points: Array,
    request: Request,
    trials: Callable[[Array], Iterator[Array]],
    final: Callable[[int], Array],
    progress: Progress = unwatched,
) -> Clustering:
    """`trials` groups the given rows into 2, 3, 4... clusters, and `final` groups all the rows into k."""
    check_k(points, request.k)
    judged = sample_rows(len(points), SAMPLE_ROWS, np.random.default_rng(request.seed))
    if request.k:
        return Clustering(numbered(final(request.k)), judged, {})
    most = count_distinct(points[judged], min(request.max_k, len(judged) - 1))

    def groupings() -> Iterator[tuple[int, Array]]:
        for k, labels in zip(range(2, most + 1), trials(judged), strict=False):
            progress(k / most)
            yield k, labels

    scores = score_each_k(points[judged], groupings())
    return Clustering(numbered(final(best_k(scores) if scores else count_distinct(points, 2))), judged, scores)


def by_k_means(
    points: Array, request: Request, progress: Progress = unwatched, narrator: Narrator | None = None
) -> Clustering:
    search = INITS[request.init]

    def chance(k: int) -> np.random.Generator:
        return np.random.default_rng([request.seed, k])

    def trials(rows: Array) -> Iterator[Array]:
        # A whole table gets the full search, so that the score shown for a k is the one that asking for it gives.
        restarts = request.restarts if len(rows) == len(points) else 1
        return (search(points[rows], k, chance(k), restarts).labels for k in range(2, len(rows)))

    def final(k: int) -> Array:
        return search(points, k, chance(k), request.restarts, progress, narrator).labels

    return _cluster(points, request, trials, final, progress)


def by_bisecting(points: Array, request: Request, progress: Progress = unwatched) -> Clustering:
    def steps(rows: Array) -> Iterator[Array]:
        return bisections(rows, np.random.default_rng(request.seed), request.restarts)

    def finished(rows: Array, labels: Array) -> Array:
        return refined(rows, labels) if request.refine else labels

    def trials(rows: Array) -> Iterator[Array]:
        return (finished(points[rows], labels) for labels in islice(steps(points[rows]), 1, None))

    def final(k: int) -> Array:
        splitting = steps(points)
        for made in range(k):
            labels = next(splitting)
            progress(made / k)
        return finished(points, labels)

    return _cluster(points, request, trials, final, progress)


def by_cutting(points: Array, hierarchy: Hierarchy, request: Request) -> Clustering:
    return _cluster(points, request, lambda rows: (hierarchy.cut(k)[rows] for k in range(2, len(rows))), hierarchy.cut)


def by_merging(
    points: Array, request: Request, progress: Progress = unwatched, narrator: Narrator | None = None
) -> Clustering:
    check_k(points, request.k)
    hierarchy = agglomerate(points, request.linkage, progress)
    if request.distance is not None:
        request = request._replace(k=hierarchy.clusters_at(request.distance))
    found = by_cutting(points, hierarchy, request)._replace(hierarchy=hierarchy)
    if narrator:
        narrator.merges(hierarchy, request.linkage, found.k)
    return found


def by_request(points: Array, request: Request, progress: Progress, narrator: Narrator | None) -> Clustering:
    if request.method == "bisect":
        return by_bisecting(points, request, progress)
    return (by_k_means if request.method == "kmeans" else by_merging)(points, request, progress, narrator)

"""The summary of `induce cluster`, in words."""

from collections.abc import Iterator

from induce.cli import streams
from induce.cluster.grouping import Grouping
from induce.cluster.methods import Clustering
from induce.cluster.points import Space
from induce.cluster.silhouette import WEAK
from induce.cluster.summary import Summary, Typical
from induce.tables.table import Column
from induce.values import DAY, Kind, spell
from induce.words import count, listing, quoted

_CLUSTERS_SHOWN = 40
_COLUMNS_SHOWN = 30
_SIDE_BY_SIDE = 8
_BAR = 30


def _columns_used(space: Space) -> str:
    table = space.table
    numbers = sum(column.ordered for column in table.attributes)
    parts = [f"{count(numbers, 'numeric column')}, {'scaled' if space.scaled else 'not scaled'}"] * bool(numbers)
    if texts := [quoted(column.name) for column in table.attributes if not column.ordered]:
        parts.append(f"text in {listing(texts)}, as a 0/1 feature for each value")
    if table.target:
        parts.append(f"the class {quoted(table.target.name)} is left out")
    return f"{table.source}: {count(len(table), 'row')}; {'; '.join(parts)}."


def _choice(clustering: Clustering, max_k: int) -> Iterator[str]:
    k = clustering.k
    rows = [
        (tried, f"{score:.3f}", "#" * round(_BAR * score) + " chosen" * (tried == k))
        for tried, score in clustering.scores.items()
    ]
    yield from ("", *streams.aligned([("k", "silhouette", ""), *rows], left=[2]))
    limit = "; it is the most that was tried, and --max-k allows more" if k == max_k else ""
    yield f"Chose k = {k} for its silhouette, which says how well rows fit their cluster{limit}. -k sets another."


def _cell(column: Column, typical: Typical) -> str:
    value = typical.value
    if isinstance(value, str):
        return f"{value if len(value) <= 20 else value[:17] + '...'} {typical.share:.0%}"
    if value is None:
        return "?"
    if column.kind is Kind.TIME:
        return spell(round(value), Kind.TIME)
    if column.kind is Kind.DATE:
        unit = 1 if column.data[0] % DAY else DAY
        return spell(round(value / unit) * unit, Kind.DATE)
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.4g}" if abs(value) < 1e3 else f"{value:.5g}"


def _centres(space: Space, summary: Summary) -> Iterator[str]:
    table, k = space.table, len(summary.sizes)
    rows = [
        ["cluster", *map(str, range(1, k + 1))],
        ["rows", *(f"{size:,}" for size in summary.sizes)],
        ["silhouette", *("-" if width is None else f"{width:.2f}" for width in summary.silhouettes)],
    ]
    described = [(column, summary.centres[column.name]) for column in table.attributes[:_COLUMNS_SHOWN]]
    if table.target and summary.classes:
        described.append((table.target, summary.classes))
    rows += [[column.name, *(_cell(column, it) for it in centre[:_CLUSTERS_SHOWN])] for column, centre in described]
    for start in range(1, min(k, _CLUSTERS_SHOWN) + 1, _SIDE_BY_SIDE):
        yield from ("", *streams.aligned([[row[0], *row[start : start + _SIDE_BY_SIDE]] for row in rows]))
    if k > _CLUSTERS_SHOWN or len(table.attributes) > _COLUMNS_SHOWN:
        yield "... and more; --json gives every cluster and column"


def report_lines(grouping: Grouping) -> Iterator[str]:
    space, clustering, summary, request = grouping.space, grouping.found, grouping.summary, grouping.request
    yield _columns_used(space)
    if clustering.scores:
        yield from _choice(clustering, request.max_k)
    yield from _centres(space, summary)
    figures = f"inertia {summary.inertia:,.7g}"
    if summary.silhouette is not None:
        sampled = len(clustering.judged) < len(space.table)
        figures += f", silhouette {summary.silhouette:.3f}" + f" on {len(clustering.judged):,} sampled rows" * sampled
    yield from ("", f"{count(clustering.k, 'cluster')} by {request.title}: {figures}.")
    if summary.silhouette is not None and summary.silhouette <= WEAK:
        yield f"A silhouette of {WEAK} or less means that the rows show little natural grouping of this kind."

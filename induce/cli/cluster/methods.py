"""`induce cluster kmeans`, `bisect` and `agnes`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from induce.cli import streams
from induce.cli.options import FILE, FiniteRange, output_options, seed_option, table_options, together
from induce.cli.plotting import plot_option
from induce.cluster.agnes import LINKAGES, Hierarchy, agglomerate, check_size
from induce.cluster.dendrogram import dendrogram_lines, lay_out
from induce.cluster.methods import (
    DEFAULT_MAX_K,
    MAX_CLUSTERS,
    Clustering,
    Request,
    by_bisecting,
    by_cutting,
    by_k_means,
    check_k,
)
from induce.errors import InduceError
from induce.files import STANDARD_STREAM
from induce.learn.settings import Settings
from induce.tables.reading import input_paths, read_sheet
from induce.tables.table import Array, ReadOptions
from induce.words import printable

if TYPE_CHECKING:
    from induce.cluster.points import Space
    from induce.tables.sheet import Sheet

_TEXT_LEAVES = 24
_TEXT_WIDTH = 48
_PICTURE_LEAVES = 60

_shared_options = together(
    click.argument("table", type=FILE),
    click.option(
        "-k", type=click.IntRange(1, MAX_CLUSTERS), metavar="N", help="How many clusters. Left out, it is chosen."
    ),
    click.option(
        "--max-k",
        type=click.IntRange(2, MAX_CLUSTERS),
        metavar="N",
        default=DEFAULT_MAX_K,
        show_default=True,
        help="The most clusters to try when choosing.",
    ),
    click.option("--no-scale", is_flag=True, help="Use numbers as they are, not in standard deviations."),
    click.option("--explain", is_flag=True, help="Give rules that describe the clusters, as a .kb, not the rows."),
    click.option("--exact", is_flag=True, help="With --explain: rules that agree with every row."),
    click.option("--max-rules", type=click.IntRange(1), metavar="N", help="With --explain: at most N rules."),
    click.option("--json", "as_json", is_flag=True, help="Give the summary as JSON, not the rows."),
    click.option("--rows", "rows_file", type=FILE, metavar="FILE", help="Save the rows too, with --explain or --json."),
    plot_option,
    seed_option,
    table_options,
    output_options,
)
_restarts_option = click.option(
    "--restarts",
    type=click.IntRange(1, 1000),
    metavar="N",
    help="Keep the best of N starts. The size decides by default.",
)


@dataclass
class _Job:
    """The options that the methods share, and the steps before and after the clustering itself."""

    table: str
    k: int | None
    max_k: int
    no_scale: bool
    explain: bool
    exact: bool
    max_rules: int | None
    as_json: bool
    rows_file: str | None
    plot: str | None
    seed: int
    reading: ReadOptions
    output: str | None
    force: bool
    restarts: int | None = None
    merges_file: str | None = None

    @property
    def request(self) -> Request:
        return Request(self.k, self.max_k, self.seed, self.restarts)

    def read(self) -> Sheet:
        if self.explain and self.as_json:
            raise InduceError("--explain and --json each take the place of the rows; choose one")
        if (self.exact or self.max_rules) and not self.explain:
            raise InduceError("--exact and --max-rules shape the rules of --explain; add it")
        if self.exact and self.max_rules:
            raise InduceError("--exact takes as many rules as it needs, so cannot go with --max-rules")
        others = [self.rows_file, self.merges_file]
        main = self.output or (STANDARD_STREAM if self.explain or self.as_json else None)
        if [main, *others].count(STANDARD_STREAM) > 1:
            raise InduceError("only one result can go to standard output; name a file for the other")
        streams.claim_outputs([self.output, self.plot, *others], input_paths(self.table), self.force)
        return read_sheet(self.table, self.reading)

    def space(self, sheet: Sheet) -> Space:
        from induce.cluster.points import space_of

        space = space_of(sheet, self.reading, not self.no_scale)
        streams.warn(*space.table.notices)
        return space

    def _rules(self, space: Space, found: Clustering) -> list[str]:
        from induce.cli.cluster.report import agreement_lines
        from induce.cluster.explaining import explain
        from induce.kb.writer import kb_text

        settings = Settings(exact=self.exact or None, max_rules=self.max_rules, seed=self.seed)
        with streams.progress_bar("Learning rules") as progress:
            model = explain(space.table, found.labels, settings, progress)
        streams.warn(*model.warnings)
        agreement = list(agreement_lines(model, len(found.labels), found.k))
        streams.write(f"(* {agreement[0]} *)\n\n{kb_text(model.kb)}", self.output)
        return agreement

    def deliver(self, sheet: Sheet, space: Space, found: Clustering, method: str) -> None:
        from induce.cli.cluster.report import report_json, report_lines
        from induce.cluster.summary import summarise

        agreement = self._rules(space, found) if self.explain else []
        if self.rows_file:
            streams.write(_labelled_rows(sheet, found.labels), self.rows_file)
        displaced = not self.output and STANDARD_STREAM in (self.rows_file, self.merges_file)
        if not (self.explain or self.as_json or displaced):
            streams.write(_labelled_rows(sheet, found.labels), self.output)
        if self.as_json or not streams.is_quiet():
            summary = summarise(space, found)
            if self.as_json:
                streams.write_json(report_json(space, found, summary), self.output)
            streams.say("\n".join([*report_lines(space, found, summary, method, self.max_k), *agreement]))

    def deliver_with_scatter(self, sheet: Sheet, space: Space, found: Clustering, method: str) -> None:
        if self.plot:
            from induce.cli.cluster.plots import draw_scatter

            draw_scatter(self.plot, space, found.labels, method)
        self.deliver(sheet, space, found, method)


def _labelled_rows(sheet: Sheet, labels: Array) -> Iterator[bytes]:
    import polars as pl

    from induce.tables.writing import with_results

    return with_results(sheet, [pl.Series("cluster", labels + 1)])


def _merges_csv(hierarchy: Hierarchy) -> str:
    def name(node: int) -> str:
        return f"row {node + 1}" if node < hierarchy.rows else f"merge {node - hierarchy.rows + 1}"

    lines = (
        f"{number},{name(int(min(one, other)))},{name(int(max(one, other)))},{height!r},{int(size)}\n"
        for number, (one, other, height, size) in enumerate(hierarchy.merges.tolist(), 1)
    )
    return "merge,left,right,height,size\n" + "".join(lines)


def _row_names(sheet: Sheet, space: Space) -> list[str]:
    """The cells of the first unused column that tells the rows apart, or else the rows' numbers."""
    numbers = [f"row {row + 1}" for row in range(len(sheet))]
    for name in sorted(set(sheet.names) - set(space.encoding.spans()), key=sheet.names.index):
        if (cells := sheet.cells[name]).n_unique() == len(sheet) and not cells.null_count():
            return [printable(" ".join(str(cell).split())[:30]) for cell in cells.to_list()]
    return numbers


@click.command()
@_restarts_option
@_shared_options
def kmeans(**options: Any) -> None:
    """Group the rows of TABLE round k centres.

    \b
    Example:
      induce cluster kmeans examples/iris.csv --class class -k 3 --plot iris.png
    """
    job = _Job(**options)
    space = job.space(sheet := job.read())
    with streams.progress_bar("Clustering") as progress:
        found = by_k_means(space.points, job.request, progress)
    job.deliver_with_scatter(sheet, space, found, "k-means")


@click.command()
@_restarts_option
@click.option("--no-refine", is_flag=True, help="Keep the splits as made, though a row may be nearer another centre.")
@_shared_options
def bisect(no_refine: bool, **options: Any) -> None:
    """Split the rows of TABLE in two, again and again.

    \b
    Example:
      induce cluster bisect examples/customers.csv -k 4
    """
    job = _Job(**options)
    space = job.space(sheet := job.read())
    with streams.progress_bar("Clustering") as progress:
        found = by_bisecting(space.points, job.request, not no_refine, progress)
    job.deliver_with_scatter(sheet, space, found, "bisecting k-means")


@click.command()
@click.option(
    "--linkage",
    type=click.Choice(LINKAGES, case_sensitive=False),
    default="ward",
    show_default=True,
    help="How the distance between two clusters is measured.",
)
@click.option(
    "--distance", type=FiniteRange(0), metavar="D", help="Make every merge up to this height, in place of -k."
)
@click.option(
    "--merges", "merges_file", type=FILE, metavar="FILE", help="Save the merges; - prints them in place of the rows."
)
@_shared_options
def agnes(linkage: str, distance: float | None, **options: Any) -> None:
    """Merge the nearest rows of TABLE into a tree, and cut it.

    \b
    Example:
      induce cluster agnes examples/customers.csv --linkage average -k 4
      induce cluster agnes examples/customers.csv --merges -
    """
    job = _Job(**options)
    if job.k and distance is not None:
        raise InduceError("-k and --distance each say where to cut; choose one")
    check_size(len(sheet := job.read()), linkage)
    space = job.space(sheet)
    check_k(space.points, job.k)
    with streams.progress_bar("Merging") as progress:
        hierarchy = agglomerate(space.points, linkage, progress)
    if distance is not None:
        job.k = hierarchy.clusters_at(distance)
    found, method = by_cutting(space.points, hierarchy, job.request), f"{linkage} linkage"
    names = _row_names(sheet, space)
    if job.plot:
        from induce.cli.cluster.plots import draw_dendrogram

        draw_dendrogram(job.plot, hierarchy, lay_out(hierarchy, found.labels, names, _PICTURE_LEAVES), method)
    if job.merges_file:
        streams.write(_merges_csv(hierarchy), job.merges_file)
    job.deliver(sheet, space, found, method)
    layout = lay_out(hierarchy, found.labels, names, _TEXT_LEAVES)
    streams.say("\n".join(["", *dendrogram_lines(hierarchy, layout, _TEXT_WIDTH)]))

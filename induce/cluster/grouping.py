"""A table with its clusters, and all that can be told about them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from induce.cluster.agnes import Hierarchy, Merge
from induce.cluster.dendrogram import Layout, dendrogram_lines, lay_out
from induce.cluster.methods import Clustering, Request, by_request
from induce.cluster.pictures import draw_dendrogram, draw_scatter
from induce.cluster.points import Space
from induce.cluster.summary import Summary, Typical, summarise
from induce.cluster.trace import Narrator
from induce.errors import InduceError
from induce.learn.settings import Progress, unwatched
from induce.learn.trace import Trace
from induce.tables.sheet import Sheet, sheet_of_rows
from induce.tables.table import Column
from induce.values import Kind, spell
from induce.words import printable

# A dendrogram in text must fit a terminal, and one in a picture must keep its labels legible.
_TEXT_LEAVES = 24
_TEXT_WIDTH = 48
_PICTURE_LEAVES = 60


def _plain(column: Column, typical: Typical) -> object:
    dated = column.kind in (Kind.DATE, Kind.TIME) and typical.value is not None
    return spell(typical.value, column.kind) if dated else typical.value


def _row_names(sheet: Sheet, space: Space) -> list[str]:
    """The cells of the first unused column that tells the rows apart, or else the rows' numbers."""
    numbers = [f"row {row + 1}" for row in range(len(sheet))]
    for name in sorted(set(sheet.names) - set(space.encoding.spans()), key=sheet.names.index):
        if (cells := sheet.cells[name]).n_unique() == len(sheet) and not cells.null_count():
            return [printable(" ".join(str(cell).split())[:30]) for cell in cells.to_list()]
    return numbers


@dataclass(frozen=True)
class Grouping:
    sheet: Sheet
    space: Space
    request: Request
    found: Clustering

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.space, self.found)

    @property
    def column(self) -> pl.Series:
        return pl.Series("cluster", self.found.labels + 1)

    @property
    def hierarchy(self) -> Hierarchy:
        if self.found.hierarchy is None:
            raise InduceError(f"{self.request.title} makes no tree of merges; only agnes does")
        return self.found.hierarchy

    def facts(self) -> dict[str, Any]:
        """The summary as plain data."""
        summary, columns = self.summary, self.space.table.attributes
        clusters = [
            {
                "cluster": at + 1,
                "size": size,
                "silhouette": summary.silhouettes[at],
                "centre": {column.name: _plain(column, summary.centres[column.name][at]) for column in columns},
            }
            for at, size in enumerate(summary.sizes)
        ]
        return {
            "k": self.found.k,
            "inertia": summary.inertia,
            "silhouette": summary.silhouette,
            "clusters": clusters,
            "tried": [{"k": k, "silhouette": score} for k, score in self.found.scores.items()],
        }

    def merge_sheet(self) -> Sheet:
        rows = [list(map(str, merge)) for merge in self.hierarchy.listed()]
        return sheet_of_rows(self.sheet.source, Merge._fields, rows, range(len(rows)))

    def _layout(self, most_leaves: int) -> Layout:
        return lay_out(self.hierarchy, self.found.labels, _row_names(self.sheet, self.space), most_leaves)

    def dendrogram(self) -> list[str]:
        return dendrogram_lines(self.hierarchy, self._layout(_TEXT_LEAVES), _TEXT_WIDTH)

    def draw(self, path: str) -> None:
        if self.found.hierarchy:
            draw_dendrogram(path, self.hierarchy, self._layout(_PICTURE_LEAVES), self.request.title)
        else:
            draw_scatter(path, self.space, self.found.labels, self.request.title)


def group(
    sheet: Sheet, space: Space, request: Request, progress: Progress = unwatched, trace: Trace = None
) -> Grouping:
    narrator = Narrator(space, trace) if trace else None
    return Grouping(sheet, space, request, by_request(space.points, request, progress, narrator))

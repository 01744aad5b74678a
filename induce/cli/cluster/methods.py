"""`induce cluster kmeans`, `bisect` and `agnes`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from induce.cli import streams
from induce.cli.limits import within
from induce.cli.options import FILE, output_options, seed_option, table_options, together
from induce.cli.plotting import plot_option
from induce.cluster.methods import DEFAULT_MAX_K, LIMITS, Request
from induce.errors import InduceError, for_command
from induce.files import STANDARD_STREAM
from induce.learn.settings import Settings
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths, read_sheet

if TYPE_CHECKING:
    from induce.cluster.grouping import Grouping

_shared_options = together(
    click.argument("table", type=FILE),
    click.option("-k", type=within(LIMITS["k"]), metavar="N", help="How many clusters. Left out, it is chosen."),
    click.option(
        "--max-k",
        type=within(LIMITS["max_k"]),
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
_trace_option = click.option("--trace", is_flag=True, help="Show each step, on standard error.")
_restarts_option = click.option(
    "--restarts",
    type=within(LIMITS["restarts"]),
    metavar="N",
    help="Keep the best of N starts. The size decides by default.",
)


@dataclass
class _Job:
    """The options that the methods share, and the steps before and after the clustering itself."""

    table: str
    request: Request
    no_scale: bool
    explain: bool
    exact: bool
    max_rules: int | None
    as_json: bool
    rows_file: str | None
    plot: str | None
    reading: ReadOptions
    output: str | None
    force: bool
    merges_file: str | None = None
    trace: bool = False

    def claim_outputs(self) -> None:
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

    def find(self) -> "Grouping":
        from induce.cluster.grouping import group
        from induce.cluster.points import space_of

        sheet = read_sheet(self.table, self.reading)
        self.request.check(len(sheet))
        space = space_of(sheet, self.reading, not self.no_scale)
        streams.warn(*space.table.notices)
        if self.trace:
            return group(sheet, space, self.request, trace=streams.show)
        with streams.progress_bar("Clustering") as progress:
            return group(sheet, space, self.request, progress)

    def _write_rules(self, grouping: "Grouping") -> list[str]:
        """What to say about them is given back."""
        from induce.cluster.explaining import explain
        from induce.kb.writer import kb_text

        settings = Settings(exact=self.exact or None, max_rules=self.max_rules, seed=self.request.seed)
        with streams.progress_bar("Learning rules") as progress:
            found = explain(grouping.space.table, grouping.found.labels, settings, progress)
        streams.warn(*found.model.warnings)
        streams.write(f"(* {for_command(found.agreement)} *)\n\n{kb_text(found.model.kb)}", self.output)
        return [found.agreement, *found.omissions]

    def deliver(self, grouping: "Grouping") -> None:
        from induce.cli.cluster.report import report_lines

        if self.plot:
            grouping.draw(self.plot)
        if self.merges_file:
            streams.write_table(grouping.merge_sheet(), [], self.merges_file)
        agreement = self._write_rules(grouping) if self.explain else []
        if self.rows_file:
            streams.write_table(grouping.sheet, [grouping.column], self.rows_file)
        displaced = not self.output and STANDARD_STREAM in (self.rows_file, self.merges_file)
        if self.as_json:
            streams.write_json(grouping.facts(), self.output)
        elif not (self.explain or displaced):
            streams.write_table(grouping.sheet, [grouping.column], self.output)
        if not streams.is_quiet():
            tree = ["", *grouping.dendrogram()] if grouping.found.hierarchy else []
            streams.say("\n".join([*report_lines(grouping), *agreement, *tree]))


def _run(**options: Any) -> None:
    request = Request(**{name: options.pop(name) for name in Request._fields if name in options})
    job = _Job(request=request, **options)
    job.claim_outputs()
    job.deliver(job.find())


@click.command()
@click.option(
    "--init",
    type=within(LIMITS["init"]),
    default=Request().init,
    show_default=True,
    help="How to start; random is the textbook's k-means, from k random rows.",
)
@_restarts_option
@_trace_option
@_shared_options
def kmeans(**options: Any) -> None:
    """Group the rows of TABLE round k centres.

    \b
    Example:
      induce cluster kmeans examples/iris.csv --class class -k 3 --plot iris.png
      induce cluster kmeans examples/points.csv -k 2 --init random --seed 8 --no-scale --trace
    """
    _run(method="kmeans", **options)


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
    _run(method="bisect", refine=not no_refine, **options)


@click.command()
@click.option(
    "--linkage",
    type=within(LIMITS["linkage"]),
    default="ward",
    show_default=True,
    help="How the distance between two clusters is measured.",
)
@click.option(
    "--distance",
    type=within(LIMITS["distance"]),
    metavar="D",
    help="Make every merge up to this height, in place of -k.",
)
@click.option(
    "--merges", "merges_file", type=FILE, metavar="FILE", help="Save the merges; - prints them in place of the rows."
)
@_trace_option
@_shared_options
def agnes(**options: Any) -> None:
    """Merge the nearest rows of TABLE into a tree, and cut it.

    \b
    Example:
      induce cluster agnes examples/customers.csv --linkage average -k 4
      induce cluster agnes examples/customers.csv --merges -
    """
    _run(method="agnes", **options)

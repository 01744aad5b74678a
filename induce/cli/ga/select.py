"""`induce ga select`."""

import shlex

import click

from induce.cli import streams
from induce.cli.ga.search import Run, crossover_options, search_options
from induce.cli.limits import within
from induce.cli.options import FILE, table_options
from induce.errors import for_command, option
from induce.files import STANDARD_STREAM
from induce.genetic.engine import FOLDS, TOLERANCE
from induce.genetic.pictures import plot_choosing
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths, read_table
from induce.words import count


def _build_command(path: str, reading: ReadOptions, dropped: list[str]) -> str:
    """The command that reads the table in the same way, but without the dropped attributes."""
    # A name with a comma in it needs an --ignore to itself.
    lists = [",".join(name for name in dropped if "," not in name), *(name for name in dropped if "," in name)]
    words = ["induce", "build", f"./{path}" if path.startswith("-") and path != "-" else path]
    for field, value in reading._replace(ignore=(*reading.ignore, *lists))._asdict().items():
        for item in value if isinstance(value, tuple) else [value]:
            if item not in (None, ""):
                words += [for_command(option(field)), str(item)]
    return shlex.join(words)


@click.command()
@click.argument("table", type=FILE)
@click.option(
    "--tolerance",
    type=within(TOLERANCE),
    default=1.0,
    show_default=True,
    metavar="X",
    help="Percentage points of accuracy that may be lost.",
)
@click.option("--folds", type=within(FOLDS), metavar="N", help="Parts to cross-validate in.  [default: 5]")
@crossover_options
@search_options
@table_options
def select(
    table: str,
    tolerance: float,
    folds: int | None,
    crossover: str | None,
    point: int | None,
    reading: ReadOptions,
    run: Run,
) -> None:
    """Find the fewest attributes of TABLE that keep cross-validated accuracy.

    It prints them, and then the induce build command that uses only them.

    \b
    Example:
      induce ga select examples/iris.csv
      induce ga select examples/iris.csv | sh > iris.kb
    """
    from induce.genetic.attributes import AttributeSets

    run.claim_outputs(*input_paths(table))
    cases = read_table(table, reading)
    streams.warn(*cases.notices)
    streams.say(f"{cases.overview}.")
    problem = AttributeSets(cases, tolerance, folds, run.seed, crossover, point)
    search = run.search(problem)
    choice = problem.untried(search.best)
    try:
        if not run.interrupted:
            with streams.progress_bar("Trying the best") as progress:
                choice = problem.choose(progress)
            streams.say(
                f"Kept {len(choice.keep):,} of {count(len(cases.attributes), 'attribute')}: {choice.accuracy:.1%} "
                f"accurate in {problem.folds}-fold cross-validation, against {choice.accuracy_of_all:.1%} with all. "
                "These are the figures of quick trees; induce evaluate gives those of the rules."
            )
    except KeyboardInterrupt:
        run.interrupted = True
        streams.show("Interrupted; this is the search's best, without its final trial.")
    command = _build_command(table, reading._replace(class_name=problem.class_name), choice.ignore)
    if table == STANDARD_STREAM:
        streams.warn("in the command, put the table's file name in place of -")
    # The two lines are a shell script, in which a line break would end the comment.
    kept = ", ".join(choice.keep).replace("\n", " ") or "nothing, as no attribute beats the commonest class"
    run.report(choice._asdict() | {"command": command}, [f"# Keep: {kept}", command])
    if run.plot:
        plot_choosing(run.plot, search)

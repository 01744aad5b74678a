"""`induce ga select`."""

import shlex

import click

from induce.cli import streams
from induce.cli.ga.plots import plot_fitness
from induce.cli.ga.search import Run, bit_crossover, bit_crossover_options, search_options
from induce.cli.options import FILE, FiniteRange, table_options
from induce.files import STANDARD_STREAM
from induce.tables.reading import input_paths, read_table
from induce.tables.table import ReadOptions
from induce.words import count, quoted


def _build_command(path: str, reading: ReadOptions, dropped: list[str]) -> str:
    """The command that reads the table in the same way, but without the dropped attributes."""
    # A name with a comma in it needs an --ignore to itself.
    lists = [",".join(name for name in dropped if "," not in name), *(name for name in dropped if "," in name)]
    words = ["induce", "build", f"./{path}" if path.startswith("-") and path != "-" else path]
    for field, value in reading._replace(ignore=(*reading.ignore, *lists))._asdict().items():
        for item in filter(None, value if isinstance(value, tuple) else [value]):
            words += [f"--{field.removesuffix('_name')}", item]
    return shlex.join(words)


@click.command()
@click.argument("table", type=FILE)
@click.option(
    "--tolerance",
    type=FiniteRange(0, 100),
    default=1.0,
    show_default=True,
    metavar="X",
    help="Percentage points of accuracy that may be lost.",
)
@click.option("--folds", type=click.IntRange(2, 100), metavar="N", help="Parts to cross-validate in.  [default: 5]")
@bit_crossover_options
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
    from induce.genetic import attributes

    run.claim_outputs(*input_paths(table))
    cases = read_table(table, reading)
    streams.warn(*cases.notices)
    goal = cases.classes.name
    streams.say(f"{cases.source}: {count(len(cases), 'row')}; the class is {quoted(goal)} ({cases.class_reason}).")
    problem = attributes.AttributeSets(cases, folds, run.seed, *bit_crossover(crossover, point))
    search, best = run.search(problem, attributes.PLAN, lambda fitness: f"fitness {fitness:.4f}")
    kept, accuracy, accuracy_of_all = problem.names_of(best.nonzero()[0].tolist()), None, None
    try:
        if not run.interrupted:
            with streams.progress_bar("Trying the best") as progress:
                kept, accuracy, accuracy_of_all = problem.choose(tolerance / 100, progress)
            streams.say(
                f"Kept {len(kept):,} of {count(len(cases.attributes), 'attribute')}: {accuracy:.1%} accurate in "
                f"{problem.folds}-fold cross-validation, against {accuracy_of_all:.1%} with all."
            )
    except KeyboardInterrupt:
        run.interrupted = True
        streams.show("Interrupted; this is the search's best, without its final trial.")
    dropped = [column.name for column in cases.attributes if column.name not in kept]
    command = _build_command(table, reading._replace(class_name=goal), dropped)
    if table == STANDARD_STREAM:
        streams.warn("in the command, put the table's file name in place of -")
    facts = {"keep": kept, "ignore": dropped, "accuracy": accuracy, "accuracy_of_all": accuracy_of_all}
    # The two lines are a shell script, in which a line break would end the comment.
    comment = f"# Keep: {', '.join(kept) or 'nothing, as no attribute beats the commonest class'}".replace("\n", " ")
    run.report(facts | {"command": command}, [comment, command])
    plot_fitness(run.plot, search, "accuracy, less a price for each attribute")

"""The options that say how to learn, for every command that learns rules."""

from functools import wraps
from typing import Any

import click

from induce.cli.options import Command, FiniteRange, seed_option, together


def _costs(context: click.Context, parameter: click.Parameter, items: tuple[str, ...]) -> dict[str, float]:
    costs = {}
    for item in items:
        name, _, cost = item.rpartition("=")
        if not name:
            raise click.BadParameter(f"{item} is not of the form NAME=N.")
        costs[name] = FiniteRange(0).convert(cost, parameter, context)
    return costs


_options = together(
    click.option(
        "--exact/--prune", default=None, help="Reproduce every row, or aim at new cases. The table decides by default."
    ),
    click.option("--max-rules", type=click.IntRange(1), metavar="N", help="At most N rules."),
    click.option(
        "--max-depth", type=click.IntRange(1), metavar="N", help="At most N tests on the way to a conclusion."
    ),
    click.option("--risk", metavar="CLASS", help="Estimate this class's probability. The default for a rare outcome."),
    click.option("--no-risk", is_flag=True, help="Aim only at the right class, even for a rare outcome."),
    click.option(
        "--miss-cost",
        type=FiniteRange(0, min_open=True),
        metavar="N",
        help="One missed case costs as much as N false alarms.",
    ),
    click.option("--balance", is_flag=True, help="Conclude as if every class were equally common."),
    click.option(
        "--question-cost",
        "question_costs",
        multiple=True,
        callback=_costs,
        metavar="NAME=N",
        help="What a column costs to find out; others cost 1. Repeat it for more.",
    ),
    click.option("--increasing", multiple=True, metavar="A,B", help="A sum never falls as these columns rise."),
    click.option("--decreasing", multiple=True, metavar="A,B", help="A sum never rises as these columns rise."),
    click.option("--effort", type=FiniteRange(0.01, 1000), metavar="X", default=1.0, help="Search X times as long."),
    seed_option,
)


def learning_options(command: Command) -> Command:
    """Add the options, which the command receives under the names of the fields of `Settings`."""

    @wraps(command)
    def gathered(risk: str | None, no_risk: bool, **arguments: Any) -> Any:
        if no_risk and risk is not None:
            raise click.UsageError("--risk cannot go with --no-risk.")
        return command(risk=False if no_risk else risk, **arguments)

    return _options(gathered)

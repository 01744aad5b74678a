"""Options that mean the same in every command."""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from induce.cli.main import quiet_option
from induce.tables.formats import FORMATS
from induce.tables.options import ReadOptions

Command = Callable[..., Any]
FILE = click.Path(allow_dash=True, readable=False)


class FiniteRange(click.FloatRange):
    """click's own range lets NaN through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


output_options = together(
    click.option("-o", "--output", type=FILE, metavar="FILE", help="Write the result here, not to standard output."),
    click.option("--force", is_flag=True, help="Replace an output file that exists."),
    quiet_option,
)
json_option = click.option("--json", "as_json", is_flag=True, help="Give the result as JSON.")
goal_option = click.option("--goal", metavar="ATTR", help="The attribute to conclude, if there are several.")
proof_effort_option = click.option(
    "--effort", type=FiniteRange(0.01, 1000), metavar="X", default=1.0, help="Search X times as long before giving up."
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0),
    metavar="N",
    default=0,
    show_default=True,
    help="Fixes the random choices.",
)

_table_options = together(
    click.option("--class", "class_name", metavar="NAME", help="The column to conclude."),
    click.option("--ignore", multiple=True, metavar="A,B", help="Columns to leave out."),
    click.option("--nominal", multiple=True, metavar="A,B", help="Columns to read as symbols."),
    click.option("--numeric", multiple=True, metavar="A,B", help="Columns to read as numbers."),
    click.option("--weight", metavar="COLUMN", help="The column that says how much each row counts."),
    click.option("--missing", multiple=True, metavar="A,B", help='Cells that mean "not known".'),
    click.option("--header-rows", type=click.IntRange(0), metavar="N", help="The number of header rows; 0 for none."),
    click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="If the file's name does not show it.",
    ),
    click.option("--encoding", metavar="NAME", help="If the text is not UTF-8, such as cp1252."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook, by name or number."),
    click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, if 1,234 is ambiguous."),
    click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="Day or month first, if 03/04/2024 is ambiguous."),
    click.option("--table", "table_name", metavar="NAME", help="The table or view, if TABLE is a database's address."),
    click.option("--query", metavar="SQL", help="A SELECT statement, in place of --table."),
)


def table_options(command: Command) -> Command:
    """Add the options for reading a table, which the command receives as `reading: ReadOptions`."""

    @wraps(command)
    def gathered(**arguments: Any) -> Any:
        # To a command, `table` is its argument TABLE.
        given = {name: arguments.pop("table_name" if name == "table" else name) for name in ReadOptions._fields}
        reading = ReadOptions(**given)
        return command(reading=reading, **arguments)

    return _table_options(gathered)

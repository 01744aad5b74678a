"""`--plot FILE`, for every command that draws."""

import click

from induce.cli.options import FILE
from induce.errors import InduceError
from induce.pictures import check_can_draw, picture_format


def _drawable(_: click.Context, __: click.Parameter, path: str | None) -> str | None:
    if path:
        try:
            picture_format(path)
        except InduceError as fault:
            raise click.BadParameter(f"{fault.cause}.") from None
        check_can_draw("--plot")
    return path


plot_option = click.option(
    "--plot", type=FILE, metavar="FILE", callback=_drawable, help="Draw a picture, as .png, .svg or .pdf."
)

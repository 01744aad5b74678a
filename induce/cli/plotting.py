"""`--plot FILE`, for every command that draws."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

import click

from induce.cli import streams
from induce.cli.options import FILE
from induce.errors import missing_extra

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Left to itself matplotlib stamps a file with the time, and the same input must give the same bytes.
_UNDATED = {"png": None, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def _picture_format(path: str) -> str:
    return os.path.splitext(path)[1][1:].lower()


def _drawable(_: click.Context, __: click.Parameter, path: str | None) -> str | None:
    if path and _picture_format(path) not in _UNDATED:
        raise click.BadParameter("the name must end in .png, .svg or .pdf.")
    if path and not find_spec("matplotlib"):
        raise missing_extra("--plot", "plot")
    return path


plot_option = click.option(
    "--plot", type=FILE, metavar="FILE", callback=_drawable, help="Draw a picture, as .png, .svg or .pdf."
)


@contextmanager
def drawing(path: str, width: float = 9, height: float = 5) -> Iterator["Figure"]:
    """A figure to draw on, which is then saved whole. A `$` in users' text stays a dollar sign."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context({"text.parse_math": False, "svg.hashsalt": "induce"}):
        figure = Figure((width, height), dpi=110, layout="constrained")
        yield figure
        form, picture = _picture_format(path), io.BytesIO()
        figure.savefig(picture, format=form, metadata=_UNDATED[form])
    streams.write([picture.getvalue()], path)

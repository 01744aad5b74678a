"""Drawing a picture into a file. matplotlib is an extra, and is loaded only here."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from induce.errors import InduceError, missing_extra
from induce.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Left to itself matplotlib stamps a file with the time, and the same input must give the same bytes.
_UNDATED = {"png": None, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def picture_format(path: str) -> str:
    if (form := os.path.splitext(path)[1][1:].lower()) not in _UNDATED:
        raise InduceError("the name must end in .png, .svg or .pdf", path)
    return form


def check_can_draw(purpose: str = "drawing") -> None:
    if not find_spec("matplotlib"):
        raise missing_extra(purpose, "plot")


@contextmanager
def drawing(path: str, width: float = 9, height: float = 5) -> Iterator["Figure"]:
    """A figure to draw on, which is then saved whole. A `$` in users' text stays a dollar sign."""
    form = picture_format(path)
    check_can_draw()
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context({"text.parse_math": False, "svg.hashsalt": "induce"}):
        figure = Figure((width, height), dpi=110, layout="constrained")
        yield figure
        with replacing(path) as file:
            figure.savefig(file, format=form, metadata=_UNDATED[form])

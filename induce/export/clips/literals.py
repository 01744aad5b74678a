"""Texts, numbers, dates and truths as CLIPS writes them."""

import math
from collections.abc import Iterable
from datetime import timedelta

from induce.engine.program import Attribute, point_in
from induce.errors import InduceError
from induce.export.spellings import as_listed
from induce.values import EPOCH
from induce.words import quoted

NIL = "nil"

# What a `known` fact can hold in place of a value. facts.clp explains them.
BLANK, UNKNOWN, UNSURE, NONE = "blank", "unknown", "unsure", "none"


def string(text: str) -> str:
    if "\0" in text or "\b" in text:
        raise InduceError(f"CLIPS cannot express text with a NUL or a backspace: {quoted(text)}")
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def number(value: float, kind: str = "number") -> str:
    """A date becomes the number YYYYMMDDhhmmss, which is in the same order and is easy to make from its text."""
    if not math.isfinite(value):
        return NIL
    if kind == "date":
        moment = EPOCH + timedelta(seconds=value)
        return "".join(filter(str.isdigit, moment.isoformat(" ", "seconds")))
    # Adding 0.0 turns -0.0, which CLIPS tells from 0.0, into that.
    return repr(float(value) + 0.0)


def truth(flag: bool) -> str:
    return "TRUE" if flag else "FALSE"


def multifield(items: Iterable[str]) -> str:
    return f"(create$ {' '.join(items)})"


def values_of(attribute: Attribute, texts: Iterable[str]) -> list[str]:
    """Values that rules name, as a `known` fact holds them."""
    if attribute.kind == "text":
        return [string(text) for text in as_listed(attribute, texts)]
    return [number(point_in(attribute, attribute.named[text]), attribute.kind) for text in texts]

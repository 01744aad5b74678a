"""Data as Python source that people can read."""

import json
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from induce.words import printable

WIDTH = 120
_INDENT = 4


class Source(str):
    """Text that is written as it is."""


class _Container(NamedTuple):
    opening: str
    items: list[tuple[str, Any]]
    """Each with what stands before it: a key, the name of a field, or nothing."""
    closing: str


def _is_record(value: Any) -> bool:
    return hasattr(value, "_fields")


def _container(value: Any) -> _Container:
    if isinstance(value, Mapping):
        return _Container("{", [(f"{literal(key)}: ", item) for key, item in value.items()], "}")
    if isinstance(value, list):
        return _Container("[", [("", item) for item in value], "]")
    if not _is_record(value):
        return _Container("(", [("", item) for item in value], ",)" if len(value) == 1 else ")")
    defaults = value._field_defaults
    fields = [
        (f"{name}=", item) for name, item in value._asdict().items() if name not in defaults or item != defaults[name]
    ]
    return _Container(f"{type(value).__name__}(", fields, ")")


def _on_one_line(value: Any) -> str:
    if isinstance(value, str):
        return value if isinstance(value, Source) else printable(json.dumps(value, ensure_ascii=False))
    if isinstance(value, float) and math.isinf(value):
        return "math.inf" if value > 0 else "-math.inf"
    if value is None or isinstance(value, int | float):
        return repr(value)
    opening, items, closing = _container(value)
    return opening + ", ".join(label + _on_one_line(item) for label, item in items) + closing


def literal(value: Any, indent: int = 0, room: int = WIDTH) -> str:
    """On one line if that fits in `room`. If not, records and tables get a line each, and smaller items share lines."""
    line = _on_one_line(value)
    if len(line) <= room or not isinstance(value, tuple | list | Mapping) or not value:
        return line
    opening, items, closing = _container(value)
    inner = indent + _INDENT
    width = WIDTH - inner - 1
    share_lines = _is_record(value) or not any(isinstance(item, Mapping) or _is_record(item) for _, item in items)
    lines: list[str] = []
    for label, item in items:
        text = label + literal(item, inner, width - len(label)) + ","
        if share_lines and lines and len(lines[-1] + text) < width and "\n" not in lines[-1] + text:
            lines[-1] += " " + text
        else:
            lines.append(text)
    return opening + "".join(f"\n{' ' * inner}{line}" for line in lines) + f"\n{' ' * indent}{closing[-1]}"

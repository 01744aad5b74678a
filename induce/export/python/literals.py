"""Data as Python source that people can read."""

import json
import math
from collections.abc import Mapping
from typing import Any

from induce.values import spell
from induce.words import printable

WIDTH = 120


class Source(str):
    """Text that is written as it is."""


def _parts(value: Any) -> tuple[str, list[tuple[str, Any]], str]:
    """A container's opening, its items with what stands before each, and its closing."""
    if isinstance(value, Mapping):
        return "{", [(f"{literal(key, 0, math.inf)}: ", item) for key, item in value.items()], "}"
    if hasattr(value, "_fields"):
        defaults = value._field_defaults
        fields = [
            (name, item) for name, item in value._asdict().items() if name not in defaults or item != defaults[name]
        ]
        return (
            f"{type(value).__name__}(",
            [(f"{name}=" * bool(at), item) for at, (name, item) in enumerate(fields)],
            ")",
        )
    opening, closing = "[]" if isinstance(value, list) else "()"
    return opening, [("", item) for item in value], closing


def literal(value: Any, indent: int = 0, room: float = WIDTH) -> str:
    """On one line if that fits in `room`, and otherwise with as many of its items on each line as fit there."""
    if isinstance(value, str):
        return value if isinstance(value, Source) else printable(json.dumps(value, ensure_ascii=False))
    if isinstance(value, float):
        return f"{'-' * (value < 0)}math.inf" if math.isinf(value) else spell(value)
    if value is None or isinstance(value, int | range):
        return repr(value)
    opening, items, closing = _parts(value)
    flat = [label + literal(item, 0, math.inf) for label, item in items]
    if len(line := opening + ", ".join(flat) + "," * (opening == "(" and len(flat) == 1) + closing) <= room:
        return line
    indent += 4
    width, lines = WIDTH - indent - 1, [""]
    is_packed = not any(isinstance(item, list | Mapping) or hasattr(item, "_fields") for _, item in items)
    for (label, item), text in zip(items, flat, strict=True):
        text = text if len(text) <= width else label + literal(item, indent, width - len(label))
        if lines[-1] and not (
            (is_packed or "=" in label) and len(lines[-1] + text) < width and "\n" not in lines[-1] + text
        ):
            lines.append("")
        lines[-1] += f"{' ' * bool(lines[-1])}{text},"
    return opening + "".join(f"\n{' ' * indent}{line}" for line in lines) + f"\n{' ' * (indent - 4)}{closing}"

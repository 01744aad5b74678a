"""Records such as a Program, as the JSON that `deserialised` in serialising.js reads.

A tuple is an array. Every object has one key, which says what it is:

    {"Limits": {"low": 0}}      a record, with its fields in camelCase, less those that are at their defaults
    {"dict": [["a", 2]]}        a dict. Its keys are users' names, and as keys of an object `__proto__` would be lost.
    {"float": "-Infinity"}      a number that JSON lacks
    {"#": 3}                    a Test or a tuple of floats, by its place under "shared". Many rules have the same.

The whole is `{"defaults": {"Limits": {"low": ..., ...}}, "shared": [...], "value": ...}`.
"""

import json
import math
from collections.abc import Mapping
from typing import Any

from induce.engine.program import Test


def camel_case(name: str) -> str:
    """`if_no_value` becomes `ifNoValue`. A leading underscore stays."""
    bare = name.lstrip("_")
    first, *others = bare.split("_")
    return name.removesuffix(bare) + first + "".join(word.capitalize() for word in others)


def _number(number: float) -> object:
    if not math.isfinite(number):
        return {"float": json.dumps(number)}
    # JavaScript has one kind of number, and "2" is shorter than "2.0".
    return int(number) if str(number).endswith(".0") else number


def _is_shared(value: object) -> bool:
    if type(value) is tuple and value:
        return all(isinstance(item, float) for item in value)
    return isinstance(value, Test)


class _Writer:
    """Turns values into what `json` can write, and notes the defaults and the shared parts that it meets."""

    def __init__(self) -> None:
        self.defaults: dict[str, dict[str, object]] = {}
        self.shared: list[object] = []
        self._places: dict[object, int] = {}

    def _fields(self, fields: Mapping[str, object]) -> dict[str, object]:
        return {camel_case(field): self.written(value) for field, value in fields.items()}

    def _record(self, record: Any) -> object:
        type_name, defaults = type(record).__name__, record._field_defaults
        if type_name not in self.defaults:
            self.defaults[type_name] = self._fields(defaults)
        stated = {}
        for field, value in record._asdict().items():
            if field not in defaults or value != defaults[field]:
                stated[field] = value
        return {type_name: self._fields(stated)}

    def _in_full(self, value: object) -> object:
        if hasattr(value, "_fields"):
            return self._record(value)
        if isinstance(value, tuple | list):
            return [self.written(item) for item in value]
        if isinstance(value, Mapping):
            return {"dict": [self.written(entry) for entry in value.items()]}
        if isinstance(value, float):
            return _number(value)
        return value

    def written(self, value: object) -> object:
        if not _is_shared(value):
            return self._in_full(value)
        if value not in self._places:
            self.shared.append(self._in_full(value))
            self._places[value] = len(self.shared) - 1
        return {"#": self._places[value]}


def serialised(value: object) -> str:
    """The JSON for named tuples, tuples, dicts, texts and numbers. It is safe within a script element."""
    writer = _Writer()
    written = writer.written(value)
    whole = {"defaults": writer.defaults, "shared": writer.shared, "value": written}
    # Without a literal "<", nothing in the data can end its element.
    return json.dumps(whole, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")

"""An expert-system shell that learns short, readable rules from a table of cases.

The API is loaded on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from induce.api.classifier import InduceClassifier as InduceClassifier
    from induce.api.rules import InduceWarning as InduceWarning
    from induce.api.rules import Rules as Rules
    from induce.api.rules import build as build
    from induce.api.rules import load as load
    from induce.api.rules import parse as parse
    from induce.errors import InduceError as InduceError
    from induce.infer.consultation import Consultation as Consultation
    from induce.tables.table import ReadOptions as ReadOptions

_HOMES = {
    "Consultation": "infer.consultation",
    "InduceClassifier": "api.classifier",
    "InduceError": "errors",
    "ReadOptions": "tables.table",
    **dict.fromkeys(("InduceWarning", "Rules", "build", "load", "parse"), "api.rules"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'induce' has no attribute {name!r}")
    return getattr(import_module(f"induce.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)

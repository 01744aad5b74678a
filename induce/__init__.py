"""An expert-system shell that learns short, readable rules from a table of cases.

The API is loaded on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from induce.api.arguments import InduceWarning as InduceWarning
    from induce.api.assessing import evaluate as evaluate
    from induce.api.clusters import Clusters as Clusters
    from induce.api.clusters import find_clusters as find_clusters
    from induce.api.clusters import generate_clusters as generate_clusters
    from induce.api.estimators import InduceClassifier as InduceClassifier
    from induce.api.estimators import InduceRegressor as InduceRegressor
    from induce.api.networks import Memory as Memory
    from induce.api.networks import Network as Network
    from induce.api.networks import load_network as load_network
    from induce.api.networks import store_patterns as store_patterns
    from induce.api.networks import train_network as train_network
    from induce.api.networks import train_perceptron as train_perceptron
    from induce.api.rules import Rules as Rules
    from induce.api.rules import build as build
    from induce.api.rules import describe as describe
    from induce.api.rules import import_rules as import_rules
    from induce.api.rules import load as load
    from induce.api.rules import parse as parse
    from induce.api.searches import decode_number as decode_number
    from induce.api.searches import find_tour as find_tour
    from induce.api.searches import make_number as make_number
    from induce.api.searches import maximise as maximise
    from induce.api.searches import measure_tour as measure_tour
    from induce.api.searches import minimise as minimise
    from induce.api.searches import select_attributes as select_attributes
    from induce.engine.consultation import Consultation as Consultation
    from induce.errors import InduceError as InduceError
    from induce.tables.options import ReadOptions as ReadOptions

_NAMES = {
    "api.arguments": "InduceWarning",
    "api.assessing": "evaluate",
    "api.estimators": "InduceClassifier InduceRegressor",
    "api.clusters": "Clusters find_clusters generate_clusters",
    "api.networks": "Memory Network load_network store_patterns train_network train_perceptron",
    "api.rules": "Rules build describe import_rules load parse",
    "api.searches": "decode_number find_tour make_number maximise measure_tour minimise select_attributes",
    "errors": "InduceError",
    "engine.consultation": "Consultation",
    "tables.options": "ReadOptions",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'induce' has no attribute {name!r}")
    return getattr(import_module(f"induce.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)

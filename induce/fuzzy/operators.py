"""The operators and hedges on degrees, under their FCL names. Each keeps NaN, which is an unknown degree."""

from collections.abc import Callable

import numpy as np

from induce.tables.table import Array

Operator = Callable[[Array, Array], Array]

OPERATORS: dict[str, Operator] = {
    "MIN": np.minimum,
    "MAX": np.maximum,
    "PROD": np.multiply,
    "ASUM": lambda a, b: a + b - a * b,
    "BDIF": lambda a, b: np.maximum(a + b - 1, 0),
    "BSUM": lambda a, b: np.minimum(a + b, 1),
    "EPROD": lambda a, b: a * b / (2 - (a + b - a * b)),
    "ESUM": lambda a, b: (a + b) / (1 + a * b),
    "SUM": np.add,
    # This sum is normalised by one factor for the whole output, which no defuzzifier can see.
    "NSUM": np.add,
}
OPERATORS["PROBOR"] = OPERATORS["ASUM"]
OR_OF = {"MIN": "MAX", "PROD": "ASUM", "BDIF": "BSUM", "EPROD": "ESUM"}
"""De Morgan's laws pair each AND with an OR, so a rule block need name only one."""
AND_OF = {either: both for both, either in OR_OF.items()} | {"PROBOR": "PROD"}
ACTIVATIONS = ("MIN", "PROD", "EPROD")
ACCUMULATIONS = ("MAX", "BSUM", "NSUM", "SUM", "ASUM", "PROBOR", "ESUM")
UNBOUNDED = ("NSUM", "SUM")
"""These accumulations can pass 1, so what they give must be normalised before a premise takes it as a degree."""

HEDGES: dict[str, Callable[[Array], Array]] = {
    "not": lambda degree: 1 - degree,
    "very": np.square,
    "somewhat": np.sqrt,
    "extremely": lambda degree: np.where(degree <= 0.5, 2 * degree**2, 1 - 2 * (1 - degree) ** 2),
}

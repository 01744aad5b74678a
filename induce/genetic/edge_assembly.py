"""Edge assembly crossover and local search on arrays of tours: the kernels, compiled or not, and their data."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from inspect import isfunction
from typing import Any

import numpy as np
from numpy.random import Generator

from induce.genetic import kernels
from induce.tables.table import Array

PLAIN_UP_TO = 120
"""Up to this many cities, the search is done in about the time it takes to load or compile the kernels."""
_NEAR = 50

Kernel = Callable[..., None]


def can_compile() -> bool:
    return find_spec("numba") is not None


@cache
def _compiled() -> tuple[Kernel, Kernel]:
    import numba
    from numba.extending import register_jitable

    # The kernels allocate nothing, so counting references to their arrays would only slow them.
    options: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
    for name, helper in vars(kernels).items():
        if name.startswith("_") and isfunction(helper):
            register_jitable(**options)(helper)

    def compiled(cache: bool) -> tuple[Kernel, Kernel]:
        compiler = numba.njit(cache=cache, **options)
        return compiler(kernels.shorten), compiler(kernels.assemble)

    try:
        return compiled(cache=True)
    except RuntimeError:
        # numba can write neither beside the package nor in the user's cache, so each run must compile.
        return compiled(cache=False)


def _nearest_cities(costs: Array, width: int) -> Array:
    near = np.empty((len(costs), width), np.int32)
    for city, row in enumerate(costs):
        # Ties go to the cities that follow this one, so that equal costs do not send everyone to the first few.
        others = np.roll(row, -city)[1:]
        close = np.flatnonzero(others <= np.partition(others, width - 1)[width - 1])
        near[city] = (close[others[close].argsort(kind="stable")[:width]] + city + 1) % len(costs)
    return near


class EdgeAssembly:
    def __init__(self, costs: Array, directed: bool, compiled: bool) -> None:
        size, self._compiled = len(costs), compiled
        width = min(_NEAR, size - 1)
        near = self._cells(_nearest_cities(costs, width).ravel())
        dust = 1e-14 * float(max(costs.max(), -costs.min()))
        self._roads = kernels.Roads(size, directed, self._cells(costs.ravel()), near, width, dust)
        self._bench = kernels.Bench(*(self._cells(np.zeros(6 * size, np.int32)) for _ in kernels.Bench._fields))
        self._usage = self._cells(np.zeros(size * size, np.int32))
        chosen: tuple[Kernel, Kernel] = _compiled() if compiled else (kernels.shorten, kernels.assemble)
        self._shorten, self._assemble = chosen
        # Compiling happens at the first call, and must not be charged to the search's seconds.
        nobody = np.empty((0, size), np.int32)
        self.cross(self.shortened(nobody), nobody, np.random.default_rng(0))

    def _cells(self, array: Array) -> kernels.Cells:
        """The interpreter indexes a list several times faster than an array."""
        return np.ascontiguousarray(array) if self._compiled else array.tolist()

    def shortened(self, tours: Array) -> Array:
        cells = self._cells(tours.astype(np.int32))
        self._shorten(self._roads, self._bench, cells)
        return np.asarray(cells, np.int32).reshape(tours.shape)

    def cross(self, mothers: Array, fathers: Array, rng: Generator) -> Array:
        shares = np.arange(1, len(mothers) + 2) / (len(mothers) + 1)
        surprise = self._cells(np.diff(-shares * np.log(shares), prepend=0))
        cells, seed = self._cells(mothers.astype(np.int32)), int(rng.integers(1, 2**31 - 1))
        self._assemble(self._roads, self._bench, cells, self._cells(fathers), self._usage, surprise, seed)
        return np.asarray(cells, np.int32).reshape(mothers.shape)

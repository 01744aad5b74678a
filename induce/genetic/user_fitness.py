"""A user's own fitness function, given as it is or in a Python file."""

import math
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from types import ModuleType
from typing import Any

import numpy as np

from induce.errors import InduceError, option
from induce.files import STANDARD_STREAM, read_bytes, source_name
from induce.genetic.bits import BitStrings, bit_text
from induce.genetic.reals import Ranges, RealStrings
from induce.tables.table import Array
from induce.words import quoted

_MAX_BYTES = 16 << 20
ALL_RULED_OUT = "every chromosome tried was ruled out; a penalty that grows with the fault guides a search better"


def _as_number(score: Any) -> float:
    """NaN for whatever is not one real number."""
    if isinstance(score, tuple) and len(score) == 1:
        score = score[0]  # The habit of DEAP's users.
    try:
        return math.nan if isinstance(score, str | bytes) else float(score)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _is_real(genes: Array) -> bool:
    return genes.dtype.kind == "f"


def _as_list(chromosome: Array) -> list[Any]:
    # Python's integers cannot overflow, and by way of bytes is the quickest way to a list of them.
    return list(chromosome.data if _is_real(chromosome) else chromosome.tobytes())


def _shown(chromosome: Array) -> str:
    return quoted(", ".join(map(str, _as_list(chromosome))) if _is_real(chromosome) else bit_text(chromosome))


class UserFitness:
    """Calls the function with each chromosome as a list or, `in_batches`, with the population as an array."""

    source: str | None = None
    _scoring: Array | None = None

    def __init__(self, function: Callable[[Any], Any], in_batches: bool) -> None:
        self._function, self._in_batches = function, in_batches

    def _their_code(self, what: str) -> AbstractContextManager[None]:
        """A program that passes a function wants its exceptions as they are."""
        return nullcontext()

    def _one_by_one(self, population: Array) -> list[Any]:
        scores = []
        with self._their_code("your fitness function"):
            for self._scoring in population:
                scores.append(self._function(_as_list(self._scoring)))
        return scores

    def _all_at_once(self, population: Array) -> list[Any]:
        with self._their_code("your fitness_batch function"):
            result = self._function(population.astype(float if _is_real(population) else np.int64))
            scores = list(result) if np.iterable(result) else [result]
        if len(scores) != len(population):
            cause = f"your fitness_batch function must give one number a row, but gave {len(scores):,}"
            raise InduceError(f"{cause} for {len(population):,} rows", self.source)
        return scores

    def __call__(self, population: Array) -> Array:
        scores = self._all_at_once(population) if self._in_batches else self._one_by_one(population)
        numbers = np.array([_as_number(score) for score in scores])
        if np.isnan(numbers).any():
            row = int(np.isnan(numbers).argmax())
            given = f"{scores[row]!r:.60} for {_shown(population[row])}"
            raise InduceError(f"your fitness function returned {given}; it must return one number", self.source)
        return numbers


class FileFitness(UserFitness):
    """A file's `fitness_batch`, or else its `fitness`. Its faults are reported as the user's."""

    def __init__(self, path: str) -> None:
        self.source = source = source_name(path)
        content = read_bytes(path, _MAX_BYTES)
        module = sys.modules["induce_fitness"] = ModuleType("induce_fitness")
        if path != STANDARD_STREAM:
            # As under `python FILE`, it can import the files beside it.
            module.__file__ = os.path.abspath(path)
            sys.path.append(os.path.dirname(module.__file__))
        with self._their_code("your file"):
            exec(compile(content, source, "exec"), vars(module))
        batch = getattr(module, "fitness_batch", None)
        if not callable(function := batch or getattr(module, "fitness", None)):
            raise InduceError("defines no function fitness(chromosome) or fitness_batch(population)", source)
        super().__init__(function, in_batches=bool(batch))

    @contextmanager
    def _their_code(self, what: str) -> Iterator[None]:
        try:
            # Their prints must not end up in the result.
            with redirect_stdout(sys.stderr):
                yield
        except (Exception, SystemExit) as fault:
            raise self._blame(fault, what) from None

    def _blame(self, fault: BaseException, what: str) -> InduceError:
        import traceback

        if isinstance(fault, SyntaxError) and fault.filename == self.source:
            cause, excerpt = f"{what} is not valid Python: {fault.msg}", (fault.text or "").rstrip() or None
            return InduceError(cause, self.source, fault.lineno, fault.offset, excerpt)
        frames = [frame for frame in traceback.extract_tb(fault.__traceback__) if frame.filename == self.source]
        cause = f"{what} raised {type(fault).__name__}: {fault}".removesuffix(": ")
        if frames and frames[-1].line:
            cause += f"\n    {frames[-1].line}"
        if self._scoring is not None:
            items = "numbers" if _is_real(self._scoring) else "0s and 1s"
            cause += f"\nIt was given {_shown(self._scoring)}, as a list of {items}."
        return InduceError(cause, self.source, frames[-1].lineno if frames else None)


def users_problem(
    score: UserFitness, bits: int | None, real: Ranges | str | None, crossover: str | None, point: int | None
) -> BitStrings | RealStrings:
    if bits is not None and real is None:
        return BitStrings(bits, score, crossover, point)
    if real is not None and bits is None:
        return RealStrings(real, score, crossover, point)
    raise InduceError(f"say what a chromosome is with either {option('bits')} or {option('real')}")

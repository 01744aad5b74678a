"""Running array work on all the cores. numpy and polars release the interpreter lock while they compute."""

import os
from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORTH_THREADS = 20_000


def each(work: Callable[[Item], Result], items: Iterable[Item], rows: int) -> list[Result]:
    """`work` on each item, in order. Threads only pay when an item has many `rows`."""
    if rows < _WORTH_THREADS:
        return [work(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return list(pool.map(work, items))

"""What a user can ask of a learner."""

from collections.abc import Callable
from typing import NamedTuple

METHODS = ("tree", "rules", "prism", "oner", "zeror")

Progress = Callable[[float], None]
"""Told the share of the work done, from 0 to 1."""


def unwatched(share: float) -> None:
    """The progress of work that nobody is watching."""


class Settings(NamedTuple):
    method: str = "tree"
    exact: bool | None = None
    """None lets the table decide."""
    max_rules: int | None = None
    max_depth: int | None = None
    effort: float = 1.0
    balance: bool = False
    seed: int = 0

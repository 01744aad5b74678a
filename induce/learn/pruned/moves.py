"""Choosing the next move of a local search."""

from collections.abc import Mapping


def choose_move(shares: Mapping[str, float], draw: float) -> str:
    """The move whose stretch of 0 to 1 the draw falls in."""
    *others, last = shares
    for name in others:
        if (draw := draw - shares[name]) < 0:
            return name
    return last

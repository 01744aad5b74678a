"""The library's limits as types of option."""

import click

from induce.cli.options import FiniteRange
from induce.limits import Between, Limit


def within(limit: Limit) -> "click.IntRange | FiniteRange | click.Choice[str]":
    if not isinstance(limit, Between):
        return click.Choice(list(limit), case_sensitive=False)
    if limit.whole:
        return click.IntRange(int(limit.low), None if limit.high is None else int(limit.high))
    return FiniteRange(limit.low, limit.high, limit.low_open, limit.high_open)

"""Where a query may give NULL though the engine has an answer, apart from cells that it cannot read."""

from collections.abc import Iterable
from enum import Enum

from induce.words import listing, quoted

MOST_SCENARIOS = 100
"""Each is a copy of the later rules. With more, the query gives neither guesses nor confidence."""


class Gap(Enum):
    """Each value completes the notice, with the names of the attributes that are the cause."""

    RANGE = "a formula uses {}, of which only a range is known"
    OPEN_NUMBER = "unknown values leave open which rule gives the number for {}"
    BANDS = "unknown values do not settle {}, which several terms of a sum test"
    OVERLAP = "values are not known, and the rules for {} overlap in too many ways"
    SCENARIOS = (
        f"the sub-goals of {{}} have evidence, and may really be over {MOST_SCENARIOS} different things together"
    )
    GUESSES_IN_RISK = "a Risk formula takes too many guessed numbers: {}"


Cause = tuple[Gap, str]
"""A gap, and the attribute that brings it about."""


def notices_of(causes: Iterable[Cause]) -> list[str]:
    names: dict[Gap, list[str]] = {}
    for gap, name in causes:
        names.setdefault(gap, []).append(quoted(name))
    causes_in_words = [gap.value.format(listing(own, last="or")) for gap, own in names.items()]
    return [f"the query may give NULL, though induce predict has an answer, where {words}" for words in causes_in_words]

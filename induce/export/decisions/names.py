"""Names that FEEL can read."""

import re
from collections.abc import Collection
from itertools import count

from induce.kb.formats.decisions.feel import KEYWORDS

_FIT = re.compile(r"[^\W\d][\w?]*(?:[ ./'-]\w[\w?]*)*")
_HARMLESS_WITHIN = {"in", "for", "and", "or"}
"""Inside a declared name, as in "years in service", these are taken for part of it."""


def _is_fit(name: str, others: Collection[str]) -> bool:
    if not _FIT.fullmatch(name):
        return False
    words = re.findall(r"\w+", name)
    if words[0] in KEYWORDS or words[-1] in KEYWORDS or any(it in KEYWORDS for it in set(words) - _HARMLESS_WITHIN):
        return False
    # With a and b declared too, a-b and `a and b` could be read in two ways.
    return not any(name[: it.start()] in others for it in re.finditer(r"[-/.]| (?:in|and|or) ", name))


class Names:
    """An attribute keeps its name if it can."""

    def __init__(self, attributes: Collection[str], functions: Collection[str]) -> None:
        kept = [name for name in attributes if _is_fit(name, attributes) and name not in functions]
        self._taken = {*kept, *functions}
        self.of = dict(zip(kept, kept, strict=True))
        self.of |= {name: self.fresh(name) for name in attributes if name not in self.of}

    def fresh(self, wanted: str) -> str:
        stem = " ".join(wanted.split())
        if not _is_fit(stem, self._taken):
            stem = "_".join(re.findall(r"\w+", wanted))
            stem = stem if _is_fit(stem, ()) else f"_{stem}"
        name = next(it for n in count(1) if (it := stem if n == 1 else f"{stem}_{n}") not in self._taken)
        self._taken.add(name)
        return name

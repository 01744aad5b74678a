"""The ways to learn. Adding a row here adds the method to the command and the API."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from induce.learn.model import Job, Model

PRUNING_OPTIONS = ("max_rules", "max_depth", "balance", "risk", "miss_cost", "question_costs")
DIRECTION_OPTIONS = ("increasing", "decreasing")
SHAPING_OPTIONS = PRUNING_OPTIONS + DIRECTION_OPTIONS
"""The fields of `Settings` that only some methods honour. All but the costs of questions imply pruning."""


class Method(NamedTuple):
    """Learners are named and not imported, so that a command loads only the one that it runs."""

    pruned: str | None
    """The function that learns for new cases, as `module:function`."""
    exact: str | None = None
    """The function that reproduces the examples."""
    options: tuple[str, ...] = ()
    """Those of SHAPING_OPTIONS that it honours."""
    classes: bool = True
    """Whether it can conclude a class."""
    numbers: bool = False
    """Whether it can conclude a number."""

    def learner(self, exact: bool) -> "Callable[[Job], Model]":
        name = (self.exact or self.pruned) if exact else (self.pruned or self.exact)
        found: Callable[[Job], Model] = resolve_name(f"induce.learn.{name}")
        return found


METHODS = {
    "tree": Method("pruned.learners:tree", "classic.learners:tree", PRUNING_OPTIONS, numbers=True),
    "rules": Method("pruned.learners:rule_list", "classic.learners:rule_list", PRUNING_OPTIONS),
    "points": Method(
        "sums.points:learn_points",
        options=("max_rules", "balance", "risk", "miss_cost", "question_costs", *DIRECTION_OPTIONS),
    ),
    "sum": Method(
        "sums.numbers:learn_number",
        options=("max_rules", "question_costs", *DIRECTION_OPTIONS),
        classes=False,
        numbers=True,
    ),
    "best": Method("best:best", options=SHAPING_OPTIONS),
    "prism": Method(None, "classic.learners:prism_rules"),
    "oner": Method("classic.learners:one_rule"),
    "zeror": Method("classic.learners:no_rule"),
}
DEFAULT_METHOD = "tree"
DEFAULT_FOR_NUMBERS = "sum"

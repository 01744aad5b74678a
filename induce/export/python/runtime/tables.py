"""An exported module has its own rules in the place of these."""

from induce.export.python.runtime.parts import Attribute, Goal, Stage

GOALS: list[str] = []
INPUTS: dict[str, str] = {}
STAGES: dict[str, Stage] = {}
ATTRIBUTES: dict[str, Attribute] = {}
PLANS: dict[str, Goal] = {}
ADVICE: dict[tuple[str, str], str] = {}

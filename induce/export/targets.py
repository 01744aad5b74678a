"""The choice of target. A new one is a row in `TARGETS`."""

import os
from collections.abc import Collection
from importlib import import_module
from typing import Any, NamedTuple

from induce.engine.compiling import compile_base
from induce.errors import InduceError, option
from induce.export.forms import Form, refuse_other_forms
from induce.export.options import FEWEST_BOXES, MOST_BOXES, ExportOptions
from induce.kb.model import KnowledgeBase
from induce.words import listing, quoted, suggestion

EVERY_FORM = frozenset(Form)
_ALL_BUT_CIRCLES = EVERY_FORM - {Form.CIRCLE}
_DRAWN = EVERY_FORM - {Form.SUMMED_GOAL, Form.COLLECT}


class Target(NamedTuple):
    module: str
    """Within this package. It has `render(kb, goal, options)`, which returns text or bytes. None is every goal."""
    extensions: tuple[str, ...]
    forms: Collection[Form] = EVERY_FORM
    """What it can express. A base that needs anything else is refused before `render` is called."""
    options: tuple[str, ...] = ()
    """The fields of ExportOptions that it reads."""
    has_notices: bool = False
    """Whether the module has `render_with_notices` instead, which returns the fields of an Export."""


TARGETS = {
    "python": Target("python", (".py",), _ALL_BUT_CIRCLES),
    "sql": Target("sql", (".sql",), _ALL_BUT_CIRCLES, ("table", "dialect", "explain"), has_notices=True),
    "html": Target("page", (".html", ".htm"), _ALL_BUT_CIRCLES, ("title",)),
    "json": Target("json", (".json",)),
    "dot": Target("pictures.dot", (".dot", ".gv"), _DRAWN, ("title", "max_boxes")),
    "mermaid": Target("pictures.mermaid", (".mmd", ".mermaid"), _DRAWN, ("title", "max_boxes")),
    "clips": Target("clips", (".clp",), (Form.NUMBER, Form.RANGE, Form.RISK, Form.TIME)),
    "dmn": Target("decisions.dmn", (".dmn",), _ALL_BUT_CIRCLES, ("title",)),
    "table": Target("decisions.table", (".csv", ".xlsx")),
}


def target_for(path: str) -> str | None:
    """The target that a file's extension names."""
    extension = os.path.splitext(path)[1].lower()
    return next((name for name, target in TARGETS.items() if extension in target.extensions), None)


def _target(name: str) -> Target:
    if name not in TARGETS:
        raise InduceError(f"there is no export called {quoted(name)}; {suggestion(name, TARGETS)}")
    return TARGETS[name]


def options_for(target: str, path: str | os.PathLike[str] | None = None, **choices: Any) -> ExportOptions:
    """None leaves an option at its default. One that the target would ignore is an error."""
    chosen = {name: value for name, value in choices.items() if value is not None}
    for name in chosen.keys() - _target(target).options:
        takers = [other for other in TARGETS if name in TARGETS[other].options]
        if not takers:
            raise InduceError(f"no export takes {option(name)}; {suggestion(name, ExportOptions._fields)}")
        raise InduceError(f"{option(name)} is for {listing(takers, last='or')}, not for {target}")
    if not FEWEST_BOXES <= chosen.get("max_boxes", FEWEST_BOXES) <= MOST_BOXES:
        raise InduceError(f"{option('max_boxes')} must be from {FEWEST_BOXES} to {MOST_BOXES:,}")
    return ExportOptions(**chosen, extension=os.path.splitext(path or "")[1].lower())


class Export(NamedTuple):
    content: str | bytes
    notices: list[str]
    """Where it may give less than the engine does, for this base."""


def export_of(kb: KnowledgeBase, target: str, goal: str | None = None, options: ExportOptions | None = None) -> Export:
    chosen = _target(target)
    goal = None if goal is None else kb.choose_goal(goal)
    if chosen.forms != EVERY_FORM:
        refuse_other_forms(compile_base(kb, goal), target, chosen.forms)
    module = import_module(f"induce.export.{chosen.module}")
    if chosen.has_notices:
        return Export(*module.render_with_notices(kb, goal, options or ExportOptions()))
    return Export(module.render(kb, goal, options or ExportOptions()), [])

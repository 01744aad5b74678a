"""The choice of target."""

from dataclasses import replace
from importlib import import_module

from induce.errors import InduceError
from induce.export.options import ExportOptions
from induce.infer.old.engine import Engine
from induce.kb.formats.json import kb_json
from induce.kb.model import KnowledgeBase
from induce.words import listing, quoted, suggestion

EXTENSIONS = {
    "python": (".py",),
    "sql": (".sql",),
    "html": (".html", ".htm"),
    "json": (".json",),
    "dot": (".dot", ".gv"),
    "mermaid": (".mmd", ".mermaid"),
    "clips": (".clp",),
}
TARGETS = tuple(EXTENSIONS)
_PICTURES = ("dot", "mermaid")


def _refuse_circles(engine: Engine, target: str) -> None:
    if not engine.circular:
        return
    place = {name: position for position, name in enumerate(engine.stages)}
    closing = [
        rule.number
        for name, stage in engine.stages.items()
        for rule in stage.rules
        if any(place.get(test.attribute, -1) >= place[name] for test in rule.conditions)
    ]
    raise InduceError(
        f"{target} cannot express rules in a circle: working out {listing(map(quoted, sorted(engine.circular)))} "
        f"leads back to it in rule {listing(closing)}; induce check shows the whole circle"
    )


def export_text(kb: KnowledgeBase, target: str, goal: str | None = None, options: ExportOptions | None = None) -> str:
    if target not in TARGETS:
        raise InduceError(f"there is no export called {quoted(target)}; {suggestion(target, TARGETS)}")
    if target == "json":
        return kb_json(kb if goal is None else replace(kb, declared_goals=(kb.choose_goal(goal),)))
    if target == "html":
        from induce.export import page

        for name in kb.goals if goal is None else [goal]:
            _refuse_circles(Engine(kb, name), target)
        return page.render(kb, goal, options or ExportOptions())
    engine = Engine(kb, goal)
    if target not in _PICTURES:
        _refuse_circles(engine, target)
    text: str = import_module(f"induce.export.{target}").render(engine, options or ExportOptions())
    return text

"""The whole base as data."""

from dataclasses import replace

from induce.export.options import ExportOptions
from induce.kb.formats.json import kb_json
from induce.kb.model import KnowledgeBase


def render(kb: KnowledgeBase, goal: str | None, options: ExportOptions) -> str:
    return kb_json(kb if goal is None else replace(kb, declared_goals=(goal,)))

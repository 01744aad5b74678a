"""The whole consultation as one page. docs/page.md says how its parts fit together."""

import base64
import hashlib
from collections.abc import Mapping
from html import escape
from importlib.resources import files
from string import Template
from typing import NamedTuple

from induce.engine.compiling import compile_base
from induce.engine.program import Program
from induce.export.javascript import engine_script, joined
from induce.export.javascript.serialising import serialised
from induce.export.options import ExportOptions
from induce.export.page.questions import Question, questions_for
from induce.kb.model import KnowledgeBase
from induce.words import listing

VIEW = ("answers", "trail", "elements", "typing", "question", "report", "result", "record", "keys", "screen")
"""The files of view/, in the order in which they follow the engine in the page's script."""


class PageData(NamedTuple):
    program: Program
    questions: Mapping[str, Question]


def _asset(path: str) -> str:
    return files(__name__).joinpath(path).read_text("utf-8")


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def render(kb: KnowledgeBase, goal: str | None, options: ExportOptions) -> str:
    """Without a goal, the page pursues each of the base's in turn. The rules must not go round in a circle."""
    program = compile_base(kb, goal)
    data = serialised(PageData(program, questions_for(kb, program.wanted)))
    style = _asset("page.css")
    script = joined([engine_script(), *(_asset(f"view/{name}.js") for name in VIEW)])
    allowed = f"style-src '{_digest(style)}'; script-src '{_digest(script)}'"
    return Template(_asset("page.html")).substitute(
        title=escape(options.title or f"Find the {listing(program.wanted)}"),
        data=data,
        edition=_digest(data),
        style=style,
        script=script,
        policy=f"default-src 'none'; base-uri 'none'; form-action 'none'; {allowed}",
    )

"""The whole consultation as one page. docs/page.md says how its parts fit together."""

import base64
import hashlib
import json
from html import escape
from importlib.resources import files
from string import Template

from induce.export.options import ExportOptions
from induce.export.page.data import base_data
from induce.infer.engine import engines_for
from induce.kb.model import KnowledgeBase
from induce.words import listing

SCRIPTS = {
    "engine": "sets base arithmetic domain facts matching choice total collection run outcomes asking consultation",
    "words": "wording knowledge explanations verdicts",
    "view": "trail elements typing question result record keys screen",
}
"""The files of each folder, in the order in which they are joined into one script."""


def _asset(path: str) -> str:
    return files(__name__).joinpath(path).read_text("utf-8")


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def render(kb: KnowledgeBase, goal: str | None, options: ExportOptions) -> str:
    """Without a goal, the page pursues each of the base's in turn. The rules must not go round in a circle."""
    engines = engines_for(kb, goal)
    # Without a literal "<" nothing in the data can end its element.
    data = json.dumps(base_data(engines), separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    parts = (_asset(f"{folder}/{name}.js") for folder, names in SCRIPTS.items() for name in names.split())
    style, script = _asset("page.css"), "\n".join(parts)
    allowed = f"style-src '{_digest(style)}'; script-src '{_digest(script)}'"
    return Template(_asset("page.html")).substitute(
        title=escape(options.title or f"Find the {listing(engine.goal for engine in engines)}"),
        data=data,
        edition=_digest(data),
        style=style,
        script=script,
        policy=f"default-src 'none'; base-uri 'none'; form-action 'none'; {allowed}",
    )

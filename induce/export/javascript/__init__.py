"""The reference engine in JavaScript, file for file. docs/page.md says how the two correspond.

The files share one scope, as the Python export's copy of the reference does. They use neither a browser nor any one
base: `new Reasoner(deserialised(json), goal)` takes what `serialised` writes of a Program.
"""

import re
from collections.abc import Iterable
from importlib import import_module
from importlib.resources import files

from induce.engine import program
from induce.export.javascript.serialising import serialised
from induce.values import DAY

PORTED_MODULES = (
    "rulesets",
    "arithmetic",
    "ranges",
    "facts",
    "conditions",
    "wording",
    "limits",
    "estimates",
    "matching",
    "prospects",
    "first_match",
    "sums",
    "collecting",
    "inference",
    "risks",
    "scenarios",
    "outcomes",
    "asking",
    "session",
    "knowledge",
    "summary",
    "explanations",
)
"""Those of induce/engine/reference/, each after those that it imports."""

_DEFINITION = re.compile(r"^const (\w+) =", re.MULTILINE)
_COMMENT_LINE = re.compile(r"//|/\*\*|\* |\*/$")


def source_of(name: str) -> str:
    return files(__name__).joinpath(f"{name}.js").read_text("utf-8")


def joined(sources: Iterable[str]) -> str:
    """One script, without the indentation and the lines of comment, which would be a quarter of a small page."""
    lines = (line.strip() for source in sources for line in source.splitlines())
    return "\n".join(line for line in lines if line and not _COMMENT_LINE.match(line))


def _constants(ported: str) -> str:
    """Declares those of the reference's constants that the ported code uses and leaves to Python."""
    modules = [program, *(import_module(f"induce.engine.reference.{name}") for name in PORTED_MODULES)]
    wanted = set(re.findall(r"\w+", ported)) - set(_DEFINITION.findall(ported))
    constants: dict[str, object] = {"DAY": DAY}
    for module in modules:
        for name, value in vars(module).items():
            if name.isupper() and name in wanted:
                constants[name] = value
    return f"const [{', '.join(constants)}] = deserialised({serialised(tuple(constants.values()))});"


def engine_script() -> str:
    """The whole engine, to be followed in the same script by the code that uses it."""
    ported = joined(map(source_of, ["program", *PORTED_MODULES]))
    return joined([source_of("python"), source_of("serialising"), _constants(ported), ported])

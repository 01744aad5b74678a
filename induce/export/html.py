"""The whole consultation as one page. It is given the cells where each condition holds, so it never compares values."""

import base64
import hashlib
import json
import re
from html import escape
from importlib.resources import files
from string import Template

import numpy as np

from induce.export.options import ExportOptions
from induce.infer.old.domain import OTHER
from induce.infer.old.engine import Engine
from induce.kb.model import Condition, Rule
from induce.kb.writer import condition_text
from induce.values import DAY, Kind, parse_ordered


def _asset(name: str) -> str:
    return files("induce.export").joinpath(name).read_text("utf-8")


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _question(engine: Engine, name: str) -> dict[str, object]:
    domain = engine.domains[name]
    attribute = domain.attribute
    # A question mark after a space would sometimes wrap onto a line of its own.
    question: dict[str, object] = {"name": name, "prompt": re.sub(r" \?$", "?", engine.kb.prompt(name))}
    if domain.ordered and not attribute.closed:
        timed = domain.kind is Kind.DATE and bool((domain.points % DAY).any())
        return question | {"input": "datetime-local" if timed else domain.kind.value, "points": domain.points.tolist()}
    choices = [
        {"text": text, "cell": domain.cell(parse_ordered(text, domain.kind) if domain.ordered else text)}
        for text in attribute.values
    ]
    if not attribute.closed and domain.invites_other:
        choices.append({"text": "Something else" if choices else "I know it", "cell": OTHER})
    return question | {"choices": choices, "offerOther": not attribute.closed and not domain.invites_other}


def _condition(engine: Engine, test: Condition) -> dict[str, object]:
    true = engine.domains[test.attribute].holds(test)
    return {
        "attribute": test.attribute,
        "text": condition_text(test),
        "flips": np.flatnonzero(np.diff(true, prepend=False)).tolist(),
        "mentionsUnknown": test.mentions_unknown,
    }


def _data(engine: Engine) -> dict[str, object]:
    tests = dict.fromkeys(test for stage in engine.stages.values() for rule in stage.rules for test in rule.conditions)
    place = {test: at for at, test in enumerate(tests)}

    def rule_form(rule: Rule) -> dict[str, object]:
        return {
            "number": rule.number,
            "conditions": [place[test] for test in rule.conditions],
            "value": rule.value,
            "cell": engine.domains[rule.attribute].cell(rule.value),
            "evidence": rule.evidence and rule.evidence._asdict(),
        }

    return {
        "questions": [_question(engine, name) for name in engine.inputs],
        "conditions": [_condition(engine, test) for test in tests],
        "stages": [{"name": name, "rules": list(map(rule_form, it.rules))} for name, it in engine.stages.items()],
        "advice": [{"name": name, "value": value, "text": text} for (name, value), text in engine.kb.advice.items()],
    }


def render(engine: Engine, options: ExportOptions) -> str:
    style, script = _asset("page.css"), _asset("page_engine.js") + "\n" + _asset("page_view.js")
    return Template(_asset("page.html")).substitute(
        title=escape(options.title or f"Find the {engine.goal}"),
        # Without a literal "<" nothing in the data can end its element.
        data=json.dumps(_data(engine), separators=(",", ":")).replace("<", "\\u003c"),
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'",
    )

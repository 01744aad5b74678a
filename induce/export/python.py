"""A Python module that needs only the standard library."""

import json
from collections.abc import Iterable, Iterator
from datetime import timedelta
from importlib.resources import files

from induce.export.options import ExportOptions
from induce.export.typed import passed_on, typed
from induce.infer.old.engine import Engine
from induce.kb.model import Attribute, Condition, Rule
from induce.values import EPOCH, Kind, spell
from induce.words import printable

_DOCSTRING = '''"""Rules exported by induce. Call predict(case) or explain(case) with a dict keyed like INPUTS.

The first rule that holds wins. Where an unknown value leaves earlier rules undecided and they disagree,
the result is a guess from their evidence or, if they have none, there is no conclusion.
"""
'''


def _literal(value: str | float, kind: Kind = Kind.SYMBOL) -> str:
    if isinstance(value, str):
        return printable(json.dumps(value, ensure_ascii=False))
    if kind is Kind.DATE:
        return repr(EPOCH + timedelta(seconds=value)).removeprefix("datetime.").replace(", 0, 0)", ")")
    return spell(value)


def _list(attribute: Attribute, texts: Iterable[str]) -> str:
    return f"[{', '.join(_literal(value, attribute.kind) for value in typed(attribute, texts))}]"


def _condition(attribute: Attribute, condition: Condition) -> str:
    parts = [_literal(attribute.name), _literal(condition.op.value + " or ?" * condition.or_unknown)]
    if condition.compares:
        parts.append(_literal(condition.bound, condition.kind))
    elif condition.values:
        parts.append(_list(attribute, condition.values))
    return f"({', '.join(parts)})"


def _rule(engine: Engine, rule: Rule) -> Iterator[str]:
    tests = [_condition(engine.kb.attributes[test.attribute], test) for test in rule.conditions]
    ending = f"then={_literal(rule.value)}" + (f", evidence={tuple(rule.evidence)}" if rule.evidence else "")
    if len(line := f"Rule({rule.number}, when=[{', '.join(tests)}], {ending}),") <= 110:
        yield line
    else:
        yield f"Rule({rule.number}, when=["
        yield from (f"    {test}," for test in tests)
        yield f"], {ending}),"


def _table(comment: str, declaration: str, entries: dict[str, str]) -> str:
    lines = "".join(f"\n    {_literal(key)}: {value}," for key, value in entries.items())
    return f"# {comment}\n{declaration} = {{{lines}{chr(10) * bool(lines)}}}\n"


def render(engine: Engine, options: ExportOptions) -> str:
    inputs = [engine.kb.attributes[name] for name in engine.inputs]
    rules = {
        name: "[" + "".join(f"\n        {line}" for rule in stage.rules for line in _rule(engine, rule)) + "\n    ]"
        for name, stage in engine.stages.items()
    }

    def conclusions(name: str) -> str:
        kind = engine.domains[name].kind
        pairs = (f"{_literal(text)}: {_literal(value, kind)}" for text, value in passed_on(engine, name).items())
        return f"{{{', '.join(pairs)}}}"

    tables = [
        f"GOAL = {_literal(engine.goal)}\n",
        _table(
            "What a case may give. One that rules conclude is used only if they all fail.",
            "INPUTS: dict[str, str]",
            {it.name: _literal(it.kind.value) for it in inputs},
        ),
        _table("The rules for each attribute, sub-goals first.", "RULES: dict[str, list[Rule]]", rules),
        _table(
            "All that these inputs can be. Any other value is unknown.",
            "VALUES: dict[str, list[Any]]",
            {it.name: _list(it, it.values) for it in inputs if it.closed},
        ),
        _table(
            "The values that the rules name for the other text inputs.",
            "NAMED: dict[str, list[str]]",
            {it.name: _list(it, it.values) for it in inputs if not it.closed and it.kind is Kind.SYMBOL},
        ),
        _table(
            "What later rules see for each conclusion about a sub-goal.",
            "PASSED_ON: dict[str, dict[str, Any]]",
            {name: conclusions(name) for name in engine.stages if name != engine.goal},
        ),
        _table(
            "What to do about each conclusion.",
            "ADVICE: dict[str, str]",
            {value: _literal(text) for (name, value), text in engine.kb.advice.items() if name == engine.goal},
        ),
    ]
    runtime = files("induce.export").joinpath("python_runtime.py").read_text("utf-8").partition("\n")[2]
    head, tail = runtime.partition("# <rules>\n")[0], runtime.partition("# </rules>\n")[2]
    return _DOCSTRING + head + "\n".join(tables) + tail

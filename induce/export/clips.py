"""Rules for CLIPS. Each becomes a defrule that proposes a candidate unless it is false; `decide` weighs them."""

from collections.abc import Iterable
from datetime import timedelta

from induce.errors import InduceError
from induce.export.clips_runtime import RUNTIME
from induce.export.options import ExportOptions
from induce.export.typed import blanks, passed_on, typed
from induce.infer.old.engine import Engine
from induce.kb.model import Attribute, Condition, Op, Rule
from induce.values import EPOCH, Kind
from induce.words import quoted


def _literal(value: str | float, kind: Kind = Kind.SYMBOL) -> str:
    if isinstance(value, str):
        if "\0" in value or "\b" in value:
            raise InduceError(f"CLIPS cannot express text with a NUL or a backspace: {quoted(value)}")
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if kind is Kind.DATE:
        return "".join(filter(str.isdigit, (EPOCH + timedelta(seconds=value)).isoformat(" ", "seconds")))
    return repr(value + 0.0)


def _literals(attribute: Attribute, texts: Iterable[str]) -> list[str]:
    return [_literal(value, attribute.kind) for value in typed(attribute, texts)]


def _not_false(attribute: Attribute, test: Condition, variable: str) -> str:
    """A constraint that admits each value for which the condition is true or undecided."""
    if test.op in (Op.UNKNOWN, Op.KNOWN):
        return "unknown|none" if test.op is Op.UNKNOWN else "~unknown&~none"
    values = _literals(attribute, test.values)
    if test.op is Op.IS_NOT:
        return "&".join(f"~{value}" for value in values)
    if test.compares:
        values = [f":(and (numberp {variable}) ({test.op.value} {variable} {_literal(test.bound, test.kind)}))"]
    return "|".join([*values, "unknown", *["none"] * test.or_unknown])


def _rule(engine: Engine, rule: Rule, name: str, position: int, seen: str) -> str:
    patterns, needed = [], []
    for at, test in enumerate(rule.conditions, 1):
        constraint = _not_false(engine.kb.attributes[test.attribute], test, f"?v{at}")
        patterns.append(f"\n  (known {_literal(test.attribute)} ?v{at}&{constraint})")
        needed += [f" ?v{at}"] * (not test.mentions_unknown)
    proposal = f"{_literal(rule.attribute)} {_literal(rule.value)} {rule.number} {position} {seen}{''.join(needed)}"
    return f"(defrule {name}{''.join(patterns)}\n  =>\n  (propose {proposal}))"


def _reading(attribute: Attribute) -> str:
    value = f"(given-{attribute.kind.value} {_literal(attribute.name)})"
    if attribute.closed:
        return f"(only {value} {' '.join(_literals(attribute, attribute.values))})"
    if attribute.kind is Kind.SYMBOL:
        return f"(except {' '.join([value, *_literals(attribute, blanks(attribute))])})"
    return value


def render(engine: Engine, options: ExportOptions) -> str:
    kb = engine.kb
    parts = [RUNTIME.rstrip()]
    for at, name in enumerate((name for name in engine.inputs if name not in engine.stages), 1):
        parts.append(f"(defrule read-{at}\n  =>\n  (assert (known {_literal(name)} {_reading(kb.attributes[name])})))")
    uses: dict[int, int] = {}
    for order, (name, stage) in enumerate(engine.stages.items(), 1):
        seen = {text: _literal(value, engine.domains[name].kind) for text, value in passed_on(engine, name).items()}
        for position, rule in enumerate(stage.rules, 1):
            # Numbers are only labels, and a second defrule of the same name would replace the first.
            uses[rule.number] = use = uses.get(rule.number, 0) + 1
            title = f"rule-{rule.number}" + f"-{use}" * (use > 1)
            parts.append(_rule(engine, rule, title, position, seen.get(rule.value, "unknown")))
        fallback = _reading(kb.attributes[name]) if name in engine.inputs else "none"
        parts.append(
            f"(defrule decide-{order}\n  (declare (salience -{order}))\n  =>\n"
            f"  (decide {_literal(name)} {'TRUE' if stage is engine.top else 'FALSE'} {fallback}))"
        )
    return "\n\n".join(parts) + "\n"

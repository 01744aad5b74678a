"""Rules for CLIPS. Each becomes a defrule that proposes a candidate unless it is false; `decide` weighs them."""

import math
from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from importlib.resources import files

import numpy as np

from induce.errors import InduceError
from induce.export.cells import NO_NUMBER_WORDS, as_listed, blanks, number_cores, possible_codes, spellings_of
from induce.export.certainty import needs_a_rule_to_hold
from induce.export.options import ExportOptions
from induce.infer.deciding.choice import Choice
from induce.infer.domain import UNKNOWN, Domain
from induce.infer.engine import Engine, engines_for
from induce.kb.formula import Number
from induce.kb.model import Condition, KnowledgeBase, Op
from induce.values import EPOCH, Kind, spell
from induce.words import quoted


def _literal(value: str | float, kind: Kind = Kind.SYMBOL) -> str:
    if isinstance(value, str):
        if "\0" in value or "\b" in value:
            raise InduceError(f"CLIPS cannot express text with a NUL or a backspace: {quoted(value)}")
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if not math.isfinite(value):
        return "nil"
    if kind is Kind.DATE:
        return "".join(filter(str.isdigit, (EPOCH + timedelta(seconds=value)).isoformat(" ", "seconds")))
    return repr(float(value) + 0.0)


def _truth(flag: bool) -> str:
    return "TRUE" if flag else "FALSE"


def _values(domain: Domain, texts: Iterable[str]) -> list[str]:
    if domain.ordered:
        return [_literal(domain.number(text), domain.kind) for text in texts]
    return list(map(_literal, as_listed(domain, texts)))


def _not_false(domain: Domain, test: Condition, variable: str) -> str:
    """A constraint that admits each value for which the condition is true or undecided."""
    if test.op in (Op.UNKNOWN, Op.KNOWN):
        return "&unknown|unsure|none" if test.op is Op.UNKNOWN else "&~unknown&~none"
    values = _values(domain, test.values)
    if test.op is Op.IS_NOT:
        return "".join(f"&~{value}" for value in values)
    if test.compares:
        values = [f":(and (numberp {variable}) ({test.op.value} {variable} {_literal(test.bound, test.kind)}))"]
    return "&" + "|".join([*values, "unknown", "unsure", *["none"] * test.or_unknown])


def _figures(engine: Engine, stage: Choice, position: int) -> dict[str, float]:
    """The confidence and the risk where the rule alone decides. Evidence further down the chain would change them."""
    rule, chances = stage.rules[position], stage.chances
    if stage is not engine.top or engine.uncertain - {stage.name} or rule.unmeasured:
        return {}
    if stage.calculated:
        return {} if rule.votes.others else {"confidence": rule.votes.right / (rule.votes.decided or 1)}
    wanted = {"confidence": rule.value} | ({"risk": chances.risk.value} if chances.risk else {})
    return {slot: chances.table[position, chances.classes.index(value)] for slot, value in wanted.items()}


def _conclusion(stage: Choice, position: int) -> tuple[str, str]:
    """A rule's value as it is given, and as other rules see it."""
    domain, text = stage.domain, stage.rules[position].value
    if not stage.calculated:
        return _literal(text), "unknown" if domain.cell(text) == UNKNOWN else _values(domain, [text])[0]
    formula = stage.formula(position)
    assert isinstance(formula, Number)
    if domain.number_cells(np.array([formula.value]), calculated=True)[0] == UNKNOWN:
        raise InduceError(f"CLIPS cannot express rule {stage.rules[position].label}: its number is not a possible one")
    given = formula.value if domain.kind is Kind.NUMBER else spell(formula.value, domain.kind)
    return _literal(given), _literal(formula.value, domain.kind)


def _rule(engine: Engine, stage: Choice, position: int, title: str) -> str:
    rule, patterns, decided = stage.rules[position], [], ["TRUE"]
    for at, test in enumerate(rule.conditions, 1):
        patterns.append(
            f"\n  (known {_literal(test.attribute)} ?v{at}{_not_false(stage.domains[test.attribute], test, f'?v{at}')})"
        )
        decided.append(f"(neq ?v{at} unsure{'' if test.mentions_unknown else ' unknown'})")
    value, seen = _conclusion(stage, position)
    slots = {
        "attribute": _literal(stage.name),
        "value": value,
        "seen-as": seen,
        "rule": rule.number,
        "position": position,
    }
    slots |= {slot: _literal(figure) for slot, figure in _figures(engine, stage, position).items()}
    holds = f"(and {' '.join(decided[1:])})" if len(decided) > 2 else decided[-1]
    candidate = " ".join(f"({slot} {it})" for slot, it in slots.items())
    return f"(defrule {title}{''.join(patterns)}\n  =>\n  (assert (candidate {candidate}\n    (holds {holds}))))"


def _reading(kb: KnowledgeBase, domain: Domain) -> str:
    it, name = domain.attribute, _literal(domain.attribute.name)
    if not domain.ordered:
        spellings = {key: _literal(value) for key, value in spellings_of(it.values).items()}
        spellings = spellings if it.values else dict.fromkeys(NO_NUMBER_WORDS, "unsure")
        lists = [map(_literal, it.values), map(_literal, spellings), spellings.values()]
        lists += [map(_literal, number_cores(it.values)), map(_literal, blanks(it))]
        return (
            f"(given-text {name} {_truth(it.closed)}" + "".join(f"\n    (create$ {' '.join(it)})" for it in lists) + ")"
        )
    value = f"(given-{it.kind.value} {' '.join([name, *map(_literal, possible_codes(kb, it))])})"
    if it.range:
        ends = " ".join(_literal(end, it.kind) for end in it.range[:2])
        value = f"(within {value} {ends} {_truth(it.range.whole)})"
    return f"(only {value} {' '.join(_values(domain, it.values))})" if it.closed else value


def render(kb: KnowledgeBase, goal: str | None, options: ExportOptions) -> str:
    engines = engines_for(kb, goal)
    goals = {engine.goal: engine for engine in engines}
    inputs = {name: engine.domains[name] for engine in engines for name in engine.inputs}
    stages = {name: goals.get(name, engine) for engine in engines for name in engine.stages}
    if both := [name for name in goals if name in inputs]:
        raise InduceError(f"CLIPS cannot express {quoted(both[0])} as a goal and a question at once; choose one goal")
    parts = [files(__name__).joinpath("runtime.clp").read_text("utf-8").rstrip()]
    for at, name in enumerate((name for name in inputs if name not in stages), 1):
        parts.append(f"(defrule read-{at}\n  =>\n  (learn {_literal(name)} {_reading(kb, inputs[name])}))")
    uses: Counter[int] = Counter()
    for order, (name, engine) in enumerate(stages.items(), 1):
        stage = engine.stages[name]
        assert isinstance(stage, Choice)
        for position, rule in enumerate(stage.rules):
            # Numbers are only labels, and a second defrule of the same name would replace the first.
            uses[rule.number] += 1
            parts.append(
                _rule(
                    engine, stage, position, f"rule-{rule.number}" + f"-{uses[rule.number]}" * (uses[rule.number] > 1)
                )
            )
        if_open = (
            "unknown" if not (stage.passes_guesses or stage.calculated) and needs_a_rule_to_hold(stage) else "unsure"
        )
        arguments = [
            _literal(name),
            _truth(name in goals),
            _reading(kb, inputs[name]) if name in inputs else "none",
            if_open,
        ]
        arguments += map(_literal, kb.needs[name])
        parts.append(
            f"(defrule decide-{order}\n  (declare (salience -{order}))\n  =>\n  (decide {' '.join(arguments)}))"
        )
    return "\n\n".join(parts) + "\n"

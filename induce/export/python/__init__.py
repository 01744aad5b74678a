"""A Python module that needs only the standard library: the rules as tables, and then a copy of runtime/."""

from collections.abc import Sequence
from typing import Any

from induce.export.cells import as_listed, possible_codes
from induce.export.options import ExportOptions
from induce.export.python.bundling import bundle
from induce.export.python.literals import Source, literal
from induce.export.python.runtime import parts
from induce.infer.deciding import Stage
from induce.infer.deciding.choice import Choice
from induce.infer.deciding.collection import Collection
from induce.infer.deciding.total import Total
from induce.infer.domain import NO_VALUE, OTHER, Domain
from induce.infer.engine import Engine, engines_for
from induce.infer.facts import subject_of
from induce.kb.attributes import date_partners
from induce.kb.formula import Formula, Name, Number
from induce.kb.model import Condition, KnowledgeBase, Range
from induce.values import Kind, spell

_RUNTIME = "induce.export.python.runtime"
_DOCSTRING = '''"""Rules exported by induce. Call predict(case) or explain(case) with a dict keyed like INPUTS.

The rules are in STAGES. Where an unknown value leaves them undecided, the result is a guess from their evidence or,
if they have none, there is no conclusion. A value that cannot be read with certainty is a ValueError.
"""'''


def _formula(formula: Formula) -> parts.Formula:
    if isinstance(formula, Name):
        return formula.name
    if isinstance(formula, Number):
        return (
            formula.value if formula.kind is Kind.NUMBER else (formula.kind.value, spell(formula.value, formula.kind))
        )
    return (formula.op, *map(_formula, formula.arguments))


def _test(stage: Stage, test: Condition) -> parts.Test:
    head, domain = (test.attribute, test.op.value + " or ?" * test.or_unknown), stage.domains[test.attribute]
    if test.formula:
        return (*head, "=", _formula(test.formula))
    if test.compares:
        return (*head, test.bound if test.kind is Kind.NUMBER else spell(test.bound, test.kind))
    is_as_written = domain.ordered or test.attribute in stage.kb.collected
    return (*head, test.values if is_as_written else tuple(as_listed(domain, test.values))) if test.values else head


def _rule(stage: Stage, position: int) -> parts.Rule:
    rule = stage.rules[position]
    then = rule.value if rule.formula is None else _formula(rule.formula)
    if rule.formula is None and isinstance(stage, Choice) and stage.calculated:
        then = ("as written", then)
    written = parts.Rule(
        rule.number, [_test(stage, test) for test in rule.conditions], then, unmeasured=rule.unmeasured
    )
    if rule.evidence and not rule.unmeasured:
        figures = {} if isinstance(stage, Collection) else dict(rule.evidence.others)
        if isinstance(stage, Choice) and stage.calculated:
            figures = figures if len(figures) == 2 and isinstance(stage.formula(position), Number) else {}
        elif isinstance(stage, Choice):
            chances = zip(stage.chances.classes, stage.chances.table[position].tolist(), strict=True)
            figures = {value: chance for value, chance in chances if chance}
        written = written._replace(evidence=rule.evidence[:2], figures=figures)
    if isinstance(stage, Total):
        return written._replace(limits=stage.limits[position])
    if isinstance(stage, Choice) and stage.chances.measured:
        by_rule, in_tree = stage.chances.shares
        shares = tuple(float(by_rule[position].get(subject_of(stage.kb, test), 1)) for test in rule.conditions)
        written = written._replace(shares=shares, in_tree=bool(in_tree >> position & 1))
    return written


def _stage(engine: Engine, stage: Stage) -> parts.Stage:
    kb, name = engine.kb, stage.name
    written = parts.Stage(
        "sum",
        [_rule(stage, position) for position in range(len(stage.rules))],
        needs=tuple(other for other in kb.needs[name] if other in kb.rules_for),
        uncertain=name in engine.uncertain,
        passes_guesses=stage.passes_guesses,
        interval=(_formula(ends.low), _formula(ends.high)) if (ends := kb.intervals.get(name)) else None,
    )
    if isinstance(stage, Collection):
        return written._replace(method="collect", classes=tuple(stage.giving), tested=tuple(stage.tested))
    if not isinstance(stage, Choice):
        return written
    if stage.calculated:
        return written._replace(method="first formula")
    if risk := stage.chances.risk:
        written = written._replace(risk=(risk.value, risk.formula and _formula(risk.formula)), cut=stage.chances.cut)
    return written._replace(method="first rule", classes=stage.chances.classes)


def _cells(domain: Domain) -> Sequence[Any]:
    special = {NO_VALUE: Source("NO_VALUE")} | ({} if domain.ordered else {OTHER: Source("OTHER")})
    own: Sequence[Any] = range(domain.size) if domain.ordered else (None, *domain.attribute.values)
    cells = tuple(special.get(cell) or own[cell - OTHER] for cell in domain.completions)
    return range(len(cells)) if cells == tuple(range(len(cells))) else cells


def _attribute(kb: KnowledgeBase, domain: Domain, partners: list[tuple[str, ...]]) -> parts.Attribute:
    it = domain.attribute
    written = parts.Attribute(it.kind.value, it.values, it.closed, cells=_cells(domain))
    if not domain.ordered:
        return written
    return written._replace(
        points=tuple(domain.points.tolist()),
        gaps=tuple(sorted(cell - OTHER for cell in domain.gaps)),
        range=domain.range[:2],
        whole=domain.range.whole,
        clip=kb.clips.get(it.name, Range())[:2],
        unit=it.unit,
        partners=tuple(dict.fromkeys(name for pair in partners if it.name in pair for name in pair)),
        codes=tuple(possible_codes(kb, it)) if kb.askable(it.name) else (),
    )


def _tables(kb: KnowledgeBase, engines: list[Engine]) -> dict[str, tuple[str, Any]]:
    """Each with its comment."""
    goals, partners = [engine.goal for engine in engines], date_partners(kb)
    stages = {name: (engine, stage) for engine in engines for name, stage in engine.stages.items()}
    domains = {name: domain for engine in engines for name, domain in engine.domains.items()}
    plans = {
        it.goal: parts.Goal(tuple(it.stages), it.for_risk_below.goal if it.for_risk_below else None)
        for engine in engines
        for it in (engine.for_risk_below, engine)
        if it
    }
    return {
        "GOALS": ("What can be concluded.", goals),
        "INPUTS": (
            "What a case may give. One that rules conclude is used only if they all fail.",
            {name: domains[name].kind.value for engine in engines for name in engine.inputs},
        ),
        "STAGES": (
            "The rules for each attribute, sub-goals first.",
            {name: _stage(*it) for name, it in stages.items()},
        ),
        "ATTRIBUTES": (
            "What each attribute can be.",
            {name: _attribute(kb, it, partners) for name, it in domains.items()},
        ),
        "PLANS": ("The order in which each goal is worked out.", plans),
        "ADVICE": ("What to do about each conclusion.", {key: it for key, it in kb.advice.items() if key[0] in goals}),
    }


def render(kb: KnowledgeBase, goal: str | None, options: ExportOptions) -> str:
    tables = _tables(kb, engines_for(kb, goal))
    imports, sources = bundle([(f"{_RUNTIME}.outcomes", "predict")])
    del sources[f"{_RUNTIME}.tables"]
    head = sources.pop(f"{_RUNTIME}.parts")
    rules = "\n\n".join(f"# {comment}\n{name} = {literal(table)}" for name, (comment, table) in tables.items())
    return "\n\n\n".join([f"{_DOCSTRING}\n\n{imports}", head, rules, *sources.values()]) + "\n"

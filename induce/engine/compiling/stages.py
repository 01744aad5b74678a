"""Compiling the rules for one attribute."""

from induce.engine.compiling.classes import ClassTable, is_measured
from induce.engine.compiling.conditions import TestTable
from induce.engine.compiling.formulas import compile_formula
from induce.engine.compiling.goals import has_evidence
from induce.engine.compiling.shares import with_shares, with_term_shares
from induce.engine.compiling.words import evidence_words, result_words
from induce.engine.program import Attribute, Evidence, Risk, Rule, Stage, point_in, seconds_a_unit
from induce.kb import entries
from induce.kb.formula import Number
from induce.kb.model import KnowledgeBase
from induce.kb.record import SHARES, WIDENING, figures_for_sum
from induce.values import Kind


def _constant(rule: entries.Rule, attribute: Attribute) -> float | None:
    formula = rule.formula
    if isinstance(formula, Number):
        return formula.value * seconds_a_unit(attribute) if formula.kind is Kind.NUMBER else formula.value
    if formula is None and attribute.calculated:
        return point_in(attribute, attribute.named[rule.value])
    return None


def _plain_rules(written: list[entries.Rule], attribute: Attribute, tests: TestTable) -> list[Rule]:
    """The rules with what every kind of stage needs of them."""
    conclusions: dict[entries.Conclusion, int] = {}
    evidences: dict[entries.Evidence, int] = {}
    rules = []
    for position, rule in enumerate(written):
        votes = rule.votes
        rules.append(
            Rule(
                position,
                rule.number,
                tests.tests_of(rule),
                rule.value,
                formula=None if rule.formula is None else compile_formula(rule.formula),
                constant=_constant(rule, attribute),
                conclusion=conclusions.setdefault(rule.conclusion, position),
                evidence=Evidence(votes.right, votes.decided, evidence_words(rule)) if is_measured(rule) else None,
                unmeasured=rule.unmeasured,
                same_evidence=evidences.setdefault(votes, position),
                label=rule.label,
                words=result_words(rule),
            )
        )
    return rules


def _with_reach(rule: Rule, written: entries.Rule) -> Rule:
    low, high = written.votes.figure("low"), written.votes.figure("high")
    if low is None or high is None or rule.constant is None:
        return rule
    return rule._replace(reach=(rule.constant - low, high - rule.constant))


def _risk(table: ClassTable) -> Risk | None:
    if table.risk is None:
        return None
    event, formula = table.risk
    average = table.average[event] if table.measured else None
    if formula is not None:
        return Risk(event, compile_formula(formula), average=average)
    return Risk(event, cut=table.cut(event), average=average)


def _as_first_match(stage: Stage, kb: KnowledgeBase, tests: TestTable) -> Stage:
    pairs = zip(stage.rules, kb.rules_for[stage.name], strict=True)
    if tests.attributes[stage.name].calculated:
        rules = [_with_reach(rule, written) for rule, written in pairs]
    else:
        table = ClassTable(kb, stage.name)
        rules = [rule._replace(probabilities=table.probabilities(written)) for rule, written in pairs]
        stage = stage._replace(classes=table.classes, risk=_risk(table))
    if any(rule.evidence for rule in rules):
        rules = with_shares(rules, tests.attributes)
    return stage._replace(rules=tuple(rules))


def _as_sum(stage: Stage, kb: KnowledgeBase) -> Stage:
    rules, bands = [], dict[str, list[int]]()
    for rule, written in zip(stage.rules, kb.rules_for[stage.name], strict=True):
        mean, spread = written.votes.figure("mean"), written.votes.figure("spread")
        rules.append(rule._replace(mean=mean, spread=spread or 0.0))
        subjects = [*{test.subject for test in rule.tests}]
        if rule.constant is not None and len(subjects) == 1 and isinstance(subjects[0], str):
            bands.setdefault(subjects[0], []).append(rule.position)
    return stage._replace(
        method="sum",
        rules=tuple(with_term_shares(rules, figures_for_sum(kb, stage.name, SHARES))),
        bands={name: tuple(members) for name, members in bands.items()},
        widening=figures_for_sum(kb, stage.name, WIDENING),
    )


def _as_collection(stage: Stage, kb: KnowledgeBase) -> Stage:
    classes = tuple(dict.fromkeys(rule.value for rule in stage.rules))
    named = {value for test in kb.attributes[stage.name].tests for value in test.values}
    # A test with `?` asks about every value.
    tested = tuple(value for value in classes if value in named or not stage.passes_guesses)
    return stage._replace(method="collection", classes=classes, tested=tested)


def compile_stage(kb: KnowledgeBase, attribute: Attribute, tests: TestTable) -> Stage:
    name = attribute.name
    interval = kb.intervals.get(name)
    stage = Stage(
        name,
        "first match",
        tuple(_plain_rules(kb.rules_for[name], attribute, tests)),
        needs=kb.needs[name],
        has_evidence=has_evidence(kb, name),
        passes_guesses=not any(test.mentions_unknown for test in kb.attributes[name].tests),
        interval=None if interval is None else (compile_formula(interval.low), compile_formula(interval.high)),
        advice={value: text for (about, value), text in kb.advice.items() if about == name},
    )
    if name in kb.collected:
        return _as_collection(stage, kb)
    if kb.is_summed(name):
        return _as_sum(stage, kb)
    return _as_first_match(stage, kb, tests)

"""The part of the report that shows the rules: as a picture, as sentences with their figures, and as effects."""

from collections.abc import Iterator, Sequence

from induce.assess.rounding import rows_text, share_text
from induce.assess.saved import RuleFigures
from induce.assess.text import Grid
from induce.engine.compiling.words import range_words, result_words
from induce.engine.prepared import Engine
from induce.engine.reference.wording import percent, say
from induce.kb.formula import Number
from induce.kb.model import KnowledgeBase, Rule
from induce.kb.writer import formula_text
from induce.report.charts import side_by_side
from induce.report.effects import FEWEST_CASES, effect_charts, risk_chart, risks_by_total
from induce.report.gathering import Gathered
from induce.report.markup import Markup, bullets, joined, paragraphs, table, tag
from induce.report.outline import MOST_RULES_DRAWN, in_words, outline
from induce.values import Kind, spell
from induce.words import listing

_TOTALS_IN_A_ROW = 13
_MOST_INPUTS_TRIED = 100
"""For their effects. The work grows with the square of their number."""


def sentence(rule: Rule, kb: KnowledgeBase) -> Markup:
    is_value = isinstance(rule.conclusion, str)
    result = (
        say("value", name=rule.attribute, value=rule.value)
        if is_value or isinstance(rule.conclusion, Number)
        else f"it {result_words(rule)}"
    )
    if rule.conditions:
        opening = f"If {in_words(rule.conditions)}, then "
    else:
        is_last_resort = len(kb.rules_for[rule.attribute]) > 1 and not kb.is_summed(rule.attribute)
        opening = "Otherwise, " if is_last_resort and rule.attribute not in kb.collected else "In every case, "
    ends = [rule.votes.figure(end) for end in ("low", "high") if not is_value]
    interval = f" {say('interval', low=spell(ends[0]), high=spell(ends[1]))}" if ends and None not in ends else ""
    by_hand = tag("small", " Added or changed by hand, and not counted since.") if rule.unmeasured else None
    return joined([opening, tag("b", result), ".", interval, by_hand])


def _how_to_read(kb: KnowledgeBase, name: str) -> str:
    if kb.is_summed(name):
        return "The total starts at 0, and every rule that holds adds to it."
    if name in kb.collected:
        return "Every rule that holds contributes its answer."
    return "Read from the top: the first rule that holds decides." * (len(kb.rules_for[name]) > 1)


def _risks(engine: Engine, name: str) -> list[str]:
    rules, risk = engine.stages[name].rules, engine.stages[name].risk
    if not risk or risk.formula:
        return []
    return ["-" if rule.unmeasured else percent(rule.probabilities.get(risk.value, 0.0)) for rule in rules]


def _have_ranges(rules: Sequence[RuleFigures]) -> bool:
    return any(it.rule.formula and it.rule.votes.figure("low") is not None for it in rules)


def _rule_table(engine: Engine, rules: Sequence[RuleFigures], now: str) -> Markup:
    """`now` names the new cases, if there are any."""
    name, then = rules[0].rule.attribute, "Learned from"
    right = "in range" if _have_ranges(rules) else "right"

    def cases(rows: float | None, share: float | None) -> str:
        return "-" if rows is None else joined([rows_text(rows), tag("small", f" ({share_text(share)})")])

    columns = {
        ("", "risk"): _risks(engine, name),
        (then, "cases"): [cases(it.rows_then, it.share_then) for it in rules],
        (then, right): [share_text(it.accuracy_then) for it in rules],
    }
    if now:
        columns[now + " ", "cases"] = [cases(it.rows_now, it.share_now) for it in rules]
        columns[now + " ", right] = [share_text(it.accuracy_now) for it in rules]
    columns = {heading: cells for heading, cells in columns.items() if set(cells) - {"-"}}
    headings = [joined([tag("small", which), what.capitalize()]) for which, what in columns]
    rows = zip(
        (it.rule.label for it in rules), (sentence(it.rule, engine.kb) for it in rules), *columns.values(), strict=True
    )
    return table(Grid([["Rule", "In words", *headings], *rows], (0, 1)))


def _risk_of_totals(kb: KnowledgeBase, name: str) -> Iterator[Markup]:
    if not (risk := kb.risks.get(name)) or not risk.formula:
        return
    yield paragraphs(say("risk", name=name, value=risk.value, risk=formula_text(risk.formula), comparison=""))
    if found := risks_by_total(kb, name):
        total, risks = found
        yield side_by_side([risk_chart(total, risk.value, risks)])
        for start in range(0, len(risks), _TOTALS_IN_A_ROW):
            totals, chances = zip(*risks[start : start + _TOTALS_IN_A_ROW], strict=True)
            yield table(Grid([[total, *map(spell, totals)], ["risk", *map(percent, chances)]]))


def _safeguards(engine: Engine, name: str) -> Iterator[Markup]:
    kb = engine.kb
    if interval := kb.intervals.get(name):
        yield paragraphs(
            f"The true {name} will differ from this estimate. "
            + say("interval", low=formula_text(interval.low), high=formula_text(interval.high))
        )
    if clips := [f"{it} {range_words(kb.clips[it])}" for it in (name, *kb.needs[name]) if it in kb.clips]:
        yield paragraphs(f"A number beyond these ranges counts as the nearer end: {listing(clips, len(clips))}.")
    if advice := [(value, words) for (about, value), words in kb.advice.items() if about == name]:
        yield paragraphs("The advice that goes with each conclusion:")
        yield bullets([tag("b", f"{value}: "), words] for value, words in advice)


def _rows_without_a_rule(found: Gathered, rules: Sequence[RuleFigures]) -> float:
    counts = [it.rows_then for it in rules]
    if found.history is None or found.history.weight or None in counts or found.engine.kb.is_summed(found.engine.goal):
        return 0
    return max((found.history.rows or 0) - sum(filter(None, counts)), 0)


def rule_parts(found: Gathered, source: str) -> Iterator[Markup]:
    engine, assessment = found.engine, found.assessment
    is_new = assessment is not None and not (assessment.learned_from and assessment.watched)
    is_new |= assessment is not None and any(it.rule.unmeasured for it in found.rules)
    counted = f"the cases in {source}" if is_new else "the rows that were learned from"
    for name in (name for name in engine.kb.rules_for if name in engine.stages):
        rules = [it for it in found.rules if it.rule.attribute == name]
        if len(rules) == 1 and name != engine.goal and not rules[0].rule.conditions:
            yield paragraphs([f"Rule {rules[0].rule.label}. ", sentence(rules[0].rule, engine.kb)])
            yield from _safeguards(engine, name)
            continue
        yield from [tag("h3", f"The rules for {name}")] * (len(engine.stages) > 1)
        notes = [_how_to_read(engine.kb, name)]
        if any((it.share_now if is_new else it.share_then) is not None for it in rules):
            notes.append(f"A bar is a rule's share of {counted}.")
        if any((it.accuracy_now if is_new else it.accuracy_then) is not None for it in rules):
            notes.append(
                f"The orange part is those that {'lay outside its range' if _have_ranges(rules) else 'it got wrong'}."
            )
        notes += [f"The picture shows the first {MOST_RULES_DRAWN} rules."] * (len(rules) > MOST_RULES_DRAWN)
        if len(rules) > 1:
            yield paragraphs(" ".join(notes))
            yield outline(rules, is_new)
        yield _rule_table(engine, rules, source * is_new)
        if any(it.accuracy_then is not None for it in rules):
            yield tag(
                "p",
                "Figures from the rows that were learned from flatter a rule, most of all one with few cases.",
                kind="note",
            )
        if name == engine.goal and (left := _rows_without_a_rule(found, rules)):
            cause = "had a blank that left the rules undecided, and are in no rule's figures"
            yield tag("p", f"{rows_text(left)} of the rows that were learned from {cause}.", kind="note")
        yield from _risk_of_totals(engine.kb, name)
        yield from _safeguards(engine, name)


def effect_parts(found: Gathered, source: str) -> Iterator[Markup]:
    engine, assessment = found.engine, found.assessment
    goal = engine.kb.attributes[engine.goal]
    columns = list(assessment.columns.values()) if assessment and not assessment.drift else []
    columns = [it for it in columns if len(it.data) >= FEWEST_CASES]
    can_be_drawn = goal.calculated and goal.kind is Kind.NUMBER and len(engine.inputs) <= _MOST_INPUTS_TRIED
    if can_be_drawn and (charts := effect_charts(engine, columns)):
        cases = f"the cases of {source}" if columns else "made-up cases that are spread evenly over the answers"
        yield paragraphs(
            f"Each picture shows how {engine.goal} moves when one answer changes and the rest stay the same, on "
            f"average over {cases}. Shading shows how far that depends on the other answers. The pictures share one "
            "scale, strongest first. They describe the rules, and prove no cause."
        )
        yield side_by_side(charts)

"""From conditions to the regions in which they hold."""

from collections.abc import Container, Mapping

from induce.engine.compiling.attributes import region_of_point, spans_of
from induce.engine.compiling.formulas import compile_formula
from induce.engine.compiling.words import condition_words
from induce.engine.program import FIRST_REGION, Attribute, Spans, Test
from induce.kb.model import Condition, KnowledgeBase, Op, Rule
from induce.kb.writer import condition_text


def _outside(spans: Spans, region_count: int) -> Spans:
    gaps, start = [], FIRST_REGION
    for first, last in (*spans, (region_count, region_count)):
        if start < first:
            gaps.append((start, first - 1))
        start = last + 1
    return tuple(gaps)


def regions_where(condition: Condition, attribute: Attribute) -> Spans:
    """Where a condition without a formula holds."""
    if condition.compares:
        point, last = region_of_point(attribute.points, condition.bound), attribute.region_count - 1
        sides = {
            Op.LT: (FIRST_REGION, point - 1),
            Op.LE: (FIRST_REGION, point),
            Op.GE: (point, last),
            Op.GT: (point + 1, last),
        }
        return (sides[condition.op],)
    named = spans_of(attribute.named[value] for value in condition.values if value in attribute.named)
    return _outside(named, attribute.region_count) if condition.op in (Op.IS_NOT, Op.KNOWN) else named


class TestTable:
    """Compiles each different condition of a base once."""

    def __init__(self, kb: KnowledgeBase, attributes: Mapping[str, Attribute], learned: Container[Rule]) -> None:
        """`learned` has the rules whose `?` speaks only of blanks."""
        self.kb, self.attributes, self._learned = kb, attributes, learned
        self._tests: dict[tuple[Condition, bool], Test] = {}

    def tests_of(self, rule: Rule) -> tuple[Test, ...]:
        tests = []
        for condition in rule.conditions:
            key = condition, condition.mentions_unknown and rule in self._learned
            if key not in self._tests:
                self._tests[key] = self._compiled(*key)
            tests.append(self._tests[key])
        return tuple(tests)

    def _compiled(self, condition: Condition, is_learned: bool) -> Test:
        key = len(self._tests)
        name = condition.attribute
        by_regions = condition.formula is None and name not in self.kb.collected
        if_blank = condition.op is not Op.KNOWN if condition.mentions_unknown else None
        return Test(
            key,
            name,
            condition.op.value,
            subject=name if by_regions else key,
            names=tuple(dict.fromkeys(condition.names)),
            regions=regions_where(condition, self.attributes[name]) if by_regions else (),
            if_no_value=condition.op is Op.IS_NOT if if_blank is None else if_blank,
            if_blank=if_blank,
            if_unknown=None if is_learned else if_blank,
            values=condition.values,
            bound=condition.bound if condition.compares and condition.formula is None else None,
            formula=None if condition.formula is None else compile_formula(condition.formula),
            text=condition_text(condition),
            words=condition_words(condition, is_learned, name in self.kb.collected),
        )

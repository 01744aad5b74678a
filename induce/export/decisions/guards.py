"""When a table must not be believed.

DMN passes over a row whose input is null and lets a later one decide, where the engine would not. FEEL's `and`, `or`
and `not` treat null just as the engine treats unknown, so an expression beside each table can tell when that happens.
"""

import math
from collections.abc import Mapping

from induce.export.decisions.feel import Feel
from induce.kb.formats.decisions.expressions import FALSE, NULL, TRUE, Apply, Expression, apply, feel_text, joined
from induce.kb.formula import Name, Number
from induce.kb.model import Condition, Op, Rule


class Guards:
    def __init__(self, feel: Feel, given: Mapping[str, str]) -> None:
        self.kb, self.feel, self.given = feel.kb, feel, given
        self.doubts: dict[str, Expression] = {}
        """For a sub-goal, when its null may be a value that DMN failed to find. Any other null is unknown."""

    def is_plain(self, name: str) -> bool:
        """Whether it is a formula over inputs, and so is null just when the engine does not know it."""
        rule, *others = self.kb.rules_for[name]
        is_formula = rule.formula is not None and not (others or rule.conditions or self.kb.is_summed(name))
        return is_formula and not self.kb.askable(name) and self.doubts.keys().isdisjoint(rule.names)

    def _truth(self, test: Condition) -> Expression:
        name = test.attribute
        subject = self.feel.compared(Name(name))
        passes, is_empty = self.feel.passes(test, subject), self.feel.is_empty(name, Name(self.feel.seen[name]))
        if test.or_unknown:
            passes = apply("or", is_empty, passes)
        if name in self.doubts:
            if test.compares and not test.or_unknown:
                passes = apply("and", apply("not", is_empty), passes)
            return apply("if", self.doubts[name], NULL, passes)
        needs_a_value = test.op in (Op.IS, Op.IS_NOT) and not test.or_unknown
        return apply("if", is_empty, NULL, passes) if needs_a_value else passes

    def _holds(self, rule: Rule) -> Expression:
        """True, false or null. A rule that holds but has no result is null too."""
        truths = list(map(self._truth, rule.conditions))
        if rule.formula and not isinstance(rule.formula, Number):
            truths.append(apply("or", apply("!=", self.feel.result(rule), NULL), NULL))
        return joined("and", truths)

    def is_outside(self, name: str, subject: Expression) -> list[Expression]:
        """The engine takes what `Values` or `Range` rules out for unknown. Not every DMN engine checks types."""
        within: list[Expression] = []
        if name in self.kb.values:
            within.append(Apply("in", (subject, *self.feel.values(name, self.kb.values[name]))))
        if extent := self.kb.ranges.get(name):
            ends = ((op, end) for op, end in zip((">=", "<="), extent[:2], strict=True) if math.isfinite(end))
            within += [apply(op, subject, self.feel.number(end, extent.kind)) for op, end in ends]
            within += [apply("=", subject, apply("floor", subject))] * extent.whole
        passes = apply("=", joined("and", within), TRUE)
        return [apply("if", apply("=", subject, NULL), FALSE, apply("not", passes))] if within else []

    def undecided(self, name: str, result: Expression) -> str:
        """FEEL for whether the table's `result` must be withheld; empty if never."""
        kb, rules = self.kb, self.kb.rules_for[name]
        inputs = dict.fromkeys(it for rule in rules for it in rule.names if it in self.given)
        outside = [claim for it in inputs for claim in self.is_outside(it, Name(self.given[it]))]
        may_stray = kb.attributes[name].calculated or any(it.value not in kb.attributes[name].values for it in rules)
        outside += (
            self.is_outside(name, result) if (may_stray or name in kb.ranges) and name not in kb.collected else []
        )
        claims = [f"({feel_text(it)})" for it in outside]
        truths = ",\n  ".join(feel_text(self._holds(rule)) for rule in rules)
        if name in kb.collected or kb.is_summed(name):
            claims.append(f"list contains([\n  {truths}\n], null)")
        elif not self.is_plain(name):
            claims.append(f"[\n  {truths},\n  true\n][item != false][1] = null")
        return "\nor ".join(claims)

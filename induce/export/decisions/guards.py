"""When a table must not be believed.

DMN passes over a row whose input is null and lets a later one decide, where the engine would not. FEEL's `and`, `or`
and `not` treat null just as the engine treats unknown, so an expression beside each table can tell when that happens.
An input that is null is a blank.
"""

import math
from collections.abc import Mapping

from induce.engine.program import Formula, Program, Rule, Stage, Test, names_of
from induce.errors import InduceError
from induce.export.decisions.cells import compares, has_or_unknown
from induce.export.decisions.feel import ZERO, Feel, typed
from induce.export.forms import is_logistic
from induce.kb.formats.decisions.expressions import FALSE, NULL, TRUE, Apply, Expression, apply, feel_text, joined
from induce.kb.formula import Name, Number
from induce.values import Kind
from induce.words import quoted


def named_by_rules(stage: Stage) -> list[str]:
    return list(dict.fromkeys(name for rule in stage.rules for name in names_of(rule)))


def risk_to_check(stage: Stage) -> Formula | None:
    """Its `Risk` formula, if that might give no probability. There is then no conclusion."""
    formula = stage.risk.formula if stage.risk else None
    return None if formula is None or is_logistic(formula) else formula


def _may_be_mistaken(program: Program, names: tuple[str, ...]) -> bool:
    """Whether any of these rests on a rule with evidence, and so may really be something else. A known sum cannot."""
    waiting, seen = list(names), set(names)
    while waiting:
        stage = program.stages.get(waiting.pop())
        if stage is None:
            continue
        if stage.has_evidence and stage.method != "sum":
            return True
        waiting += [name for name in stage.needs if name not in seen]
        seen.update(stage.needs)
    return False


class Guards:
    def __init__(self, feel: Feel, given: Mapping[str, str]) -> None:
        self.program, self.attributes, self.feel, self.given = feel.program, feel.attributes, feel, given
        self.doubts: dict[str, Expression] = {}
        """For a sub-goal, when its null may be a value that DMN failed to find. Any other null is unknown."""
        self._bounded = {name for name, attribute in self.attributes.items() if attribute.while_unknown}
        """The inputs with a `Range`, and plain formulas over them, whose number that `Range` may settle."""

    def is_plain(self, stage: Stage) -> bool:
        """Whether it is a formula over inputs, and so is null just when one of them is, or the formula fails."""
        rule, *others = stage.rules
        if rule.formula is None or others or rule.tests or stage.method == "sum":
            return False
        return not self.attributes[stage.name].askable and self.doubts.keys().isdisjoint(rule.formula.names)

    def note(self, stage: Stage) -> None:
        """Call it for each stage, after those that it needs."""
        if self.is_plain(stage) and not self._bounded.isdisjoint(named_by_rules(stage)):
            self._bounded.add(stage.name)

    def _says_nothing_of_null(self, test: Test) -> bool:
        """Whether a test is undecided for null, given that nothing is in doubt about its attribute."""
        if test.if_blank is None:
            return not compares(test)
        # A formula without a value is no blank for a learned `?`, and one that a Range settles is not unknown at all.
        is_formula = test.attribute in self.program.stages
        return is_formula and (test.if_unknown is None or test.attribute in self._bounded)

    def _truth(self, test: Test) -> Expression:
        name = test.attribute
        subject = self.feel.compared(Name(name))
        passes, is_empty = self.feel.passes(test, subject), self.feel.is_empty(name, Name(self.feel.seen[name]))
        if has_or_unknown(test):
            passes = apply("or", is_empty, passes)
        if name in self.doubts:
            if compares(test) and not has_or_unknown(test):
                passes = apply("and", apply("not", is_empty), passes)
            return apply("if", self.doubts[name], NULL, passes)
        return apply("if", is_empty, NULL, passes) if self._says_nothing_of_null(test) else passes

    def _holds(self, stage: Stage, rule: Rule) -> Expression:
        """True, false or null. A rule that holds but has no result is null too."""
        truths = list(map(self._truth, rule.tests))
        if rule.formula and rule.constant is None:
            truths.append(apply("or", apply("!=", self.feel.result(stage, rule), NULL), NULL))
        return joined("and", truths)

    def is_outside(self, name: str, subject: Expression, is_answer: bool = True) -> list[Expression]:
        """The engine takes what an attribute cannot be for unknown. Not every DMN engine checks types."""
        attribute = self.attributes[name]
        within: list[Expression] = []
        if attribute.closed or (attribute.yes_or_no and is_answer and self.feel.type_of(name) != "boolean"):
            within.append(Apply("in", (subject, *self.feel.values(name, attribute.values))))
        if attribute.range:
            for op, end in (">=", attribute.range.low), ("<=", attribute.range.high):
                if math.isfinite(end):
                    within.append(apply(op, subject, self.feel.number(end, Kind(attribute.kind))))
            # A calculated number need not be whole.
            if attribute.range.whole and (is_answer or not attribute.calculated):
                within.append(apply("=", subject, apply("floor", subject)))
        passes = apply("=", joined("and", within), TRUE)
        return [apply("if", apply("=", subject, NULL), FALSE, apply("not", passes))] if within else []

    def _is_risk_impossible(self, stage: Stage, formula: Formula) -> Expression:
        if _may_be_mistaken(self.program, formula.names):
            cause = "it rests on a sub-goal with evidence, and might then leave 0 to 1"
            raise InduceError(f"dmn cannot express the Risk of {quoted(stage.name)}: {cause}")
        risk = self.feel.compared(typed(formula))
        # The engine may know or guess a sub-goal that is null here.
        if_null = FALSE if self.program.stages.keys().isdisjoint(formula.names) else TRUE
        is_beyond = apply("or", apply("<", risk, ZERO), apply(">", risk, Number(1.0)))
        return apply("if", apply("=", risk, NULL), if_null, is_beyond)

    def _refusals(self, stage: Stage, result: Expression) -> list[Expression]:
        """That an input, the result or the risk is something that it cannot be."""
        attribute, claims = self.attributes[stage.name], []
        for name in named_by_rules(stage):
            if name in self.given:
                claims += self.is_outside(name, Name(self.given[name]))
        may_stray = attribute.calculated or any(rule.value not in attribute.values for rule in stage.rules)
        if (may_stray or attribute.range) and stage.method != "collection":
            claims += self.is_outside(stage.name, result, is_answer=False)
        if risk := risk_to_check(stage):
            claims.append(self._is_risk_impossible(stage, risk))
        return claims

    def undecided(self, stage: Stage, result: Expression) -> str:
        """FEEL for whether the table's `result` must be withheld; empty if never."""
        claims = [f"({feel_text(claim)})" for claim in self._refusals(stage, result)]
        truths = ",\n  ".join(feel_text(self._holds(stage, rule)) for rule in stage.rules)
        if stage.method != "first match":
            claims.append(f"list contains([\n  {truths}\n], null)")
        elif not self.is_plain(stage):
            claims.append(f"[\n  {truths},\n  true\n][item != false][1] = null")
        return "\nor ".join(claims)

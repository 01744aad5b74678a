"""What is known of each attribute in one consultation, in words."""

import math

import numpy as np

from induce.infer.arithmetic import failure, shown
from induce.infer.consultation import Consultation
from induce.infer.deciding.choice import Chosen
from induce.infer.deciding.collection import Collected
from induce.infer.domain import FALSE, NO_VALUE, TRUE, UNKNOWN
from induce.infer.engine import Run
from induce.infer.rulesets import first_position
from induce.infer.wording import condition_words, range_words, say
from induce.kb.formula import Formula
from induce.kb.model import Condition, Range, Rule
from induce.kb.writer import formula_text
from induce.values import Kind, spell
from induce.words import listing


def number_words(number: float, kind: Kind = Kind.NUMBER) -> str:
    return spell(float(shown(np.asarray(number))), kind)


class Knowledge:
    def __init__(self, session: Consultation, run: Run) -> None:
        self.session, self.kb, self.run, self.facts = session, session.kb, run, run.facts

    def grade(self, *tests: Condition) -> int:
        return int(self.facts.all_of(tests).grades[0])

    def is_concluded(self, name: str) -> bool:
        """Whether its rules have a say in it, and not an answer."""
        result = self.run.results.get(name)
        return result is not None and (not isinstance(result, Chosen) or bool(result.verdict().standing.live))

    def rule(self, name: str) -> Rule | None:
        """The one rule that gives the attribute its value."""
        result = self.run.results.get(name)
        return result.stage.rules[at] if isinstance(result, Chosen) and (at := result.verdict().rule) >= 0 else None

    def failure(self, formula: Formula | None) -> str | None:
        reason = formula and failure(formula, self.facts.numbers)
        return say(reason, formula=formula_text(formula)) if reason and formula else None

    def filled(self, formula: Formula) -> str:
        """The formula with numbers in place of its names."""

        def number(name: str) -> str:
            if name in self.session.answers and self.kb.attributes[name].or_date:
                return self.session.answer_text(name)
            value = float(self.facts[name].numbers[0])
            text = "?" if math.isnan(value) else number_words(value, self.kb.attributes[name].kind)
            return f"({text})" if value < 0 and self.kb.attributes[name].kind is Kind.NUMBER else text

        return formula_text(formula, number)

    def _of_answer(self, name: str) -> str:
        answers = self.session.answers
        if name not in answers:
            return say("not asked" if self.kb.askable(name) else "no value", name=name)
        if (value := answers[name]) is None:
            return say("unknown", name=name)
        text, fact, clip = self.session.answer_text(name), self.facts[name], self.kb.clips.get(name)
        if fact.codes[0] == UNKNOWN:
            return say("said outside", name=name, value=text)
        if clip and isinstance(value, float) and not clip.holds(value):
            return say("clipped", name=name, value=text, end=number_words(fact.numbers[0], clip.kind))
        return say("said", name=name, value=text)

    def _of_number(self, name: str) -> str:
        result, kind = self.run.results[name], self.kb.attributes[name].kind
        assert not isinstance(result, Collected) and result.fact.low is not None and result.fact.high is not None
        low, high = float(result.fact.low[0]), float(result.fact.high[0])
        if low == high:
            rule = self.rule(name)
            return say(
                "by rule" if rule else "value", name=name, value=number_words(low, kind), rule=rule and rule.label
            )
        rules = (rule for rule in result.stage.rules if self.grade(*rule.conditions) == TRUE)
        own = self.rule(name)
        formulas = [own.formula] if own else [rule.formula for rule in rules]
        if reason := next(filter(None, map(self.failure, formulas)), None):
            return say("failed", name=name, failure=reason)
        ends = (float(shown(np.asarray(end))) for end in (low, high))
        extent = range_words(Range(next(ends), next(ends), kind=kind))
        return say("value", name=name, value=extent) if extent else say("unknown", name=name)

    def of(self, name: str) -> str:
        """What is known about an attribute, and from where."""
        if not self.is_concluded(name):
            return self._of_answer(name)
        result = self.run.results[name]
        if isinstance(result, Collected):
            grades = {value: truth.grades[0] for value, truth in result.members.items()}
            if held := [value for value, grade in grades.items() if grade == TRUE]:
                return say("value", name=name, value=listing(held))
            possible = [value for value, grade in grades.items() if grade != FALSE]
            return say("may be" if possible else "no value", name=name, values=listing(possible, last="or"))
        if not isinstance(result, Chosen) or result.stage.calculated:
            return self._of_number(name)
        if rule := self.rule(name):
            return say("by rule", name=name, value=rule.value, rule=rule.label)
        values = [result.stage.rules[first_position(it)].value for it in result.stage.endings(result.verdict()) if it]
        if not values or result.fact.codes[0] == NO_VALUE:
            return say("no value", name=name)
        key = "value" if result.verdict().agreed else "may be"
        return say(key, name=name, value=values[0], values=listing(values, last="or"))

    def behind(self, test: Condition) -> str:
        """The facts that a condition turns on."""
        return "; ".join(map(self.of, dict.fromkeys(test.names)))

    def test(self, test: Condition) -> str:
        words, fact = condition_words(test), self.behind(test)
        return fact if fact.endswith(words) else say("test", test=words, fact=fact)

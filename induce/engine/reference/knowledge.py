"""What is known of each attribute in one consultation, in words."""

import math

from induce.engine.program import NO_VALUE, Formula, Rule, Test
from induce.engine.reference.arithmetic import failure
from induce.engine.reference.collecting import Collected
from induce.engine.reference.conditions import NO, TRUE, YES, truth_of_all
from induce.engine.reference.facts import BLANK, is_open
from induce.engine.reference.first_match import Chosen
from induce.engine.reference.inference import Run
from induce.engine.reference.limits import is_outside_range, refusal_words
from induce.engine.reference.session import Session
from induce.engine.reference.sums import Summed
from induce.engine.reference.wording import extent_words, number_words, say
from induce.words import listing


class Knowledge:
    """Words for the facts of one of a session's runs."""

    def __init__(self, session: Session, run: Run) -> None:
        self.session, self.run, self.facts = session, run, run.facts
        self.attributes = session.program.attributes

    def truth(self, *tests: Test) -> int:
        return truth_of_all(tests, self.facts)

    def is_known_number(self, name: str) -> bool:
        return not math.isnan(self.facts[name].number)

    def is_concluded(self, name: str) -> bool:
        """Whether its rules have a say in it, and not an answer."""
        result = self.run.results.get(name)
        if isinstance(result, Chosen):
            return bool(result.verdict.candidates.rules)
        return result is not None

    def rule(self, name: str) -> Rule | None:
        """The one rule that gives the attribute its value."""
        result = self.run.results.get(name)
        return result.verdict.rule if isinstance(result, Chosen) else None

    def failure(self, formula: Formula | None) -> str | None:
        """Why a formula has no value though all that it names has."""
        if formula is None:
            return None
        reason = failure(formula.tree, self.facts.number)
        return say(reason, formula=formula.text) if reason else None

    def refusal(self, name: str) -> str | None:
        """Why the number that the rules give an attribute cannot stand."""
        result = self.run.results.get(name)
        if result is None or isinstance(result, Collected):
            return None
        if math.isnan(result.stated) or not is_open(result.fact.state):
            return None
        attribute = result.attribute
        if not attribute.calculated and not is_outside_range(attribute, result.stated):
            return None
        return refusal_words(attribute, result.stated, number_words(result.stated, attribute.kind))

    def _in_formula(self, name: str) -> str:
        attribute, number = self.attributes[name], self.facts[name].number
        if attribute.or_date and name in self.session.replies:
            return self.session.replies[name].text or "?"
        if math.isnan(number):
            return "?"
        text = number_words(number, attribute.kind)
        return f"({text})" if number < 0 and attribute.kind == "number" else text

    def filled(self, formula: Formula) -> str:
        """A formula with numbers in place of its names."""
        return "".join(self._in_formula(piece) if place % 2 else piece for place, piece in enumerate(formula.pieces))

    def _of_reply(self, name: str) -> str:
        attribute, fact, reply = self.attributes[name], self.facts[name], self.session.replies.get(name)
        if reply is None:
            return say("not asked" if attribute.askable else "no value", name=name)
        if reply.text is None:
            is_blank = attribute.blank_matters and reply.fact.state == BLANK.state
            return say("blank" if is_blank else "unknown", name=name)
        if is_open(fact.state):
            return say("said outside", name=name, value=reply.text)
        if reply.is_clipped:
            return say("clipped", name=name, value=reply.text, end=number_words(fact.number, attribute.kind))
        return say("said", name=name, value=reply.text)

    def _of_number(self, result: Chosen | Summed) -> str:
        name, kind, fact = result.stage.name, result.attribute.kind, result.fact
        rule = self.rule(name)
        if fact.low == fact.high:
            value = number_words(fact.low, kind)
            return (
                say("by rule", name=name, value=value, rule=rule.label)
                if rule
                else say("value", name=name, value=value)
            )
        holding = [rule] if rule else [other for other in result.stage.rules if self.truth(*other.tests) == TRUE]
        for other in holding:
            if reason := self.failure(other.formula):
                return say("failed", name=name, failure=reason)
        extent = extent_words(fact.low, fact.high, kind)
        return say("value", name=name, value=extent) if extent else say("unknown", name=name)

    def _of_collection(self, collected: Collected) -> str:
        name = collected.stage.name
        held = [value for value, state in collected.members.items() if state == YES]
        possible = [value for value, state in collected.members.items() if state != NO]
        if held:
            return say("value", name=name, value=listing(held))
        if possible:
            return say("may be", name=name, values=listing(possible, last="or"))
        return say("no value", name=name)

    def _of_class(self, chosen: Chosen) -> str:
        name, verdict = chosen.stage.name, chosen.verdict
        if verdict.rule:
            return say("by rule", name=name, value=verdict.rule.value, rule=verdict.rule.label)
        values = [rule.value for rule in verdict.possible]
        if not values or chosen.fact.state == NO_VALUE:
            return say("no value", name=name)
        if verdict.agreed:
            return say("value", name=name, value=values[0])
        return say("may be", name=name, values=listing(values, last="or"))

    def of(self, name: str) -> str:
        """What is known about an attribute, and from where."""
        if not self.is_concluded(name):
            return self._of_reply(name)
        result = self.run.results[name]
        if isinstance(result, Collected):
            return self._of_collection(result)
        if refusal := self.refusal(name):
            return say("failed", name=name, failure=refusal)
        if isinstance(result, Summed) or result.attribute.calculated:
            return self._of_number(result)
        return self._of_class(result)

    def behind(self, test: Test) -> str:
        """The facts that a condition turns on."""
        return "; ".join(map(self.of, test.names))

    def with_facts(self, test: Test) -> str:
        """A condition with those facts, or the facts alone if they say it already."""
        facts = self.behind(test)
        return facts if facts.endswith(test.words) else say("test", test=test.words, fact=facts)

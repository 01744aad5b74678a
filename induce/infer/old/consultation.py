"""A consultation: the answers so far, and what follows from them."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from induce.errors import InduceError
from induce.infer.old.domain import OTHER, UNKNOWN
from induce.infer.old.engine import Engine, State
from induce.infer.old.questions import next_question
from induce.infer.old.stage import Outcome
from induce.kb.model import KnowledgeBase, Op, Rule
from induce.values import Kind, Value, parse_ordered, spell
from induce.words import Matcher, listing, quoted, suggestion

Answer = str | float | date | None


class Prompt(NamedTuple):
    attribute: str
    text: str
    kind: Kind
    choices: tuple[str, ...]
    """The values on the menu; none for a number or date that can be anything."""
    allows_other: bool
    """Whether a value that is not among the choices can lead anywhere."""
    trying: tuple[Rule, ...]
    """The goal stack: a rule for the goal first, and last the rule that tests the attribute."""


class Consultation:
    """Take `question`, give its answer to `answer`, and when no question is left read `outcome`."""

    def __init__(self, kb: KnowledgeBase, goal: str | None = None, given: Mapping[str, Answer] | None = None) -> None:
        self.kb, self.engine = kb, Engine(kb, goal)
        self.answers: dict[str, Value] = {}
        self.asked: list[str] = []
        """The attributes answered in reply to a question, in order."""
        self.notices: list[str] = []
        for name, value in (given or {}).items():
            self.give(name, value)

    @property
    def goal(self) -> str:
        return self.engine.goal

    def pursue(self, goal: str) -> None:
        """Turn to another goal, keeping the answers."""
        if goal != self.goal:
            self.engine = Engine(self.kb, goal)

    @property
    def state(self) -> State:
        domains = self.engine.domains
        return self.engine.state({name: domains[name].cell(it) for name, it in self.answers.items() if name in domains})

    @property
    def outcome(self) -> Outcome:
        return self.engine.outcome(self.state)

    @property
    def advice(self) -> str | None:
        value = self.outcome.value
        return None if value is None else self.kb.advice.get((self.goal, value))

    @property
    def question(self) -> Prompt | None:
        question = next_question(self.engine, self.state)
        return question and self.prompt(question.attribute)._replace(trying=question.trying)

    def prompt(self, name: str) -> Prompt:
        attribute = self.kb.attributes[name]
        choices = attribute.values if attribute.closed or attribute.kind is Kind.SYMBOL else ()
        return Prompt(name, self.kb.prompt(name), attribute.kind, choices, self._allows_other(name), ())

    def _allows_other(self, name: str) -> bool:
        domain = self.engine.domains.get(name)
        if domain is None or domain.ordered or domain.attribute.closed:
            return False
        others = {other: cell for other, cell in self.state.cells.items() if other in self.engine.inputs}
        return domain.invites_other or bool(self.engine.state(others | {name: OTHER}).standings[self.goal].live)

    def attribute_named(self, text: str) -> str:
        names = [name for name, it in self.kb.attributes.items() if it.tests and self.kb.askable(name)]
        if (name := Matcher(names).find(text)) is not None:
            return name
        if Matcher(self.kb.rules_for).find(text):
            raise InduceError(f"{quoted(text)} is concluded by the rules, so it cannot be given")
        raise InduceError(f"the rules ask nothing called {quoted(text)}; {suggestion(text, names)}")

    def _read(self, name: str, answer: Answer) -> Value:
        attribute = self.kb.attributes[name]
        # pandas' NA cannot say whether it equals itself.
        if answer is None or type(answer).__name__ == "NAType" or answer != answer:
            return None
        text = spell(answer) if isinstance(answer, float) else str(answer)
        if attribute.kind is Kind.SYMBOL:
            return Matcher(attribute.values).find(text) or text
        if (number := parse_ordered(text.strip(), attribute.kind)) is None:
            example = "2024-03-31" if attribute.kind is Kind.DATE else "12 or 2.5"
            raise InduceError(
                f"{quoted(text)} is not a {attribute.kind.value}; {quoted(name)} needs one such as {example}"
            )
        return number

    def give(self, attribute: str, answer: Answer) -> None:
        """Supply or change a value without being asked. None is unknown."""
        name = self.attribute_named(attribute)
        value = self.answers[name] = self._read(name, answer)
        it = self.kb.attributes[name]
        if value is None or not it.values:
            return
        outside = value not in (it.values if isinstance(value, str) else [parse_ordered(v, it.kind) for v in it.values])
        expected = it.kind is not Kind.SYMBOL or any(test.op is Op.IS_NOT for test in it.tests)
        if outside and (it.closed or not expected):
            known = (
                f"the known values of {quoted(name)} are {listing(it.values, 12)}, not {quoted(spell(value, it.kind))}"
            )
            self.notices.append(known + ("; it is taken as unknown" if it.closed else ""))

    def answer(self, answer: Answer) -> None:
        if (question := self.question) is None:
            raise InduceError("there is no question left to answer")
        self.give(question.attribute, answer)
        self.asked.append(question.attribute)

    def back(self) -> str | None:
        """Take back the last answer, and say which attribute it was for."""
        if not self.asked:
            return None
        del self.answers[name := self.asked.pop()]
        return name

    def possibilities(self) -> list[str]:
        """What the goal may still be. An unknown sub-goal can only be what its own remaining rules conclude."""
        state, engine = self.state, self.engine
        options: dict[str, list[int]] = {}
        for name, stage in engine.stages.items():
            values = []
            for rule in engine.outcome(state, name).candidates:
                tests = (it for it in rule.conditions if it.attribute in options and not it.mentions_unknown)
                if all(engine.domains[it.attribute].holds(it)[options[it.attribute]].any() for it in tests):
                    values.append(rule.value)
            if state.standings[name].holder and stage is not engine.top:
                options[name] = [engine.domains[name].cell(value) for value in values]
        return list(dict.fromkeys(values)) or self.outcome.possibilities

    def unknowns(self) -> list[str]:
        """The attributes whose being unknown keeps the result open."""
        state, engine = self.state, self.engine
        found: dict[str, None] = {}
        goals = [self.goal]
        for goal in goals:
            for test in (test for rule in engine.outcome(state, goal).candidates for test in rule.conditions):
                name = test.attribute
                if state.cells.get(name) == UNKNOWN and not test.mentions_unknown:
                    if name not in engine.stages or not state.standings[name].live:
                        found[name] = None
                    elif name not in goals:
                        goals.append(name)
        return list(found)

"""A consultation: the answers so far, and what follows from them."""

from collections.abc import Mapping, Sequence
from datetime import date, time
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError
from induce.infer.asking import Step, next_question
from induce.infer.deciding.choice import Chosen
from induce.infer.deciding.collection import Collected
from induce.infer.domain import FALSE, OTHER, UNDECIDED
from induce.infer.engine import Engine, Run
from induce.infer.facts import Fact
from induce.infer.outcomes import Outcome
from induce.infer.prompts import Prompt, is_zero_or_one
from induce.infer.rulesets import first_position, positions
from induce.infer.scoring import run_so_far, score
from induce.kb.attributes import date_partners
from induce.kb.formula import names_in
from induce.kb.model import KnowledgeBase, Op, Rule
from induce.notices import Notice, TakenAsMissing, UnseenValues
from induce.same_value import same_value
from induce.tables.table import Column
from induce.values import Kind, Value, parse_ordered, spell
from induce.words import Matcher, listing, quoted, suggestion

Answer = str | float | date | time | None


class Moment(NamedTuple):
    """All that follows from one set of answers for one goal."""

    key: object
    facts: dict[str, Fact]
    run: Run
    path: list[Step]


class Consultation:
    """Take `question`, give its answer to `answer`, and when no question is left read `outcome`."""

    def __init__(
        self,
        kb: KnowledgeBase,
        goal: str | None = None,
        given: Mapping[str, Answer] | None = None,
        menus: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """`menus` has further values to offer, such as those of the table that the rules were learned from."""
        self.kb, self.engine, self._menus = kb, Engine(kb, goal), menus or {}
        self.answers: dict[str, Value] = {}
        self.asked: list[str] = []
        """The attributes answered in reply to a question, in order."""
        self.notices: list[Notice] = []
        self._kinds: dict[str, Kind] = {}
        self._engines = {self.engine.goal: self.engine}
        self._moment: Moment | None = None
        for name, value in (given or {}).items():
            self.give(name, value)

    @property
    def goal(self) -> str:
        return self.engine.goal

    def pursue(self, goal: str) -> None:
        """Turn to another goal, keeping the answers."""
        goal = self.kb.choose_goal(goal)
        self.engine = self._engines[goal] = self._engines.get(goal) or Engine(self.kb, goal)

    def _fact(self, name: str) -> Fact:
        if (value := self.answers.get(name)) is None:
            return self.engine.answer(name, None, 1)
        column = Column(name, Kind.SYMBOL, np.zeros(1, np.int32), (value,)) if isinstance(value, str) else None
        return self.engine.answer(name, column or Column(name, self._kinds[name], np.array([value])), 1)

    def _run(self, facts: Mapping[str, Fact], *also_asked: str) -> Run:
        asked = {name: np.array([name in self.answers or name in also_asked]) for name in self.engine.inputs}
        return run_so_far(self.engine, facts, asked, 1)

    @property
    def _now(self) -> Moment:
        key = (self.goal, *self.answers.items())
        if self._moment is None or self._moment.key != key:
            facts = {name: self._fact(name) for name in self.engine.inputs}
            self._moment = Moment(key, facts, run := self._run(facts), next_question(run))
        return self._moment

    @property
    def run(self) -> Run:
        """Where the rules stand, with the questions that were not asked still open."""
        return self._now.run

    @property
    def final_run(self) -> Run:
        """The same with those questions unknown, as blank cells are."""
        return self.engine.run(self._now.facts, 1)

    @property
    def outcome(self) -> Outcome:
        """What scoring gives for a row that has just these answers."""
        return score(self.engine, self._now.facts, 1).outcome(0)

    @property
    def advice(self) -> str | None:
        value = self.outcome.value
        values = value if isinstance(value, tuple) else () if value is None else (spell(value),)
        return "\n\n".join(filter(None, (self.kb.advice.get((self.goal, it)) for it in values))) or None

    @property
    def question(self) -> Prompt | None:
        path = self._now.path
        return self.prompt(path[-1].name)._replace(trying=tuple(path)) if path else None

    def prompt(self, name: str) -> Prompt:
        it = self.kb.attributes[name]
        choices = it.values if it.closed or it.kind is Kind.SYMBOL else ()
        if it.kind is Kind.SYMBOL and not it.closed:
            choices = tuple(dict.fromkeys([*choices, *self._menus.get(name, ())]))
        choices = ("yes", "no") if is_zero_or_one(choices) else choices
        # Of two that are subtracted, the second must be what the first was.
        partners = [other for pair in self._partners(name) for other in pair if other != name]
        kind = next((self._kinds[other] for other in partners if self.answers.get(other) is not None), None)
        or_date, other = it.or_date and kind is None, self._allows_other(name)
        return Prompt(name, self.kb.prompt(name), kind or it.kind, choices, other, it.range, it.unit, or_date)

    def _partners(self, name: str) -> list[tuple[str, ...]]:
        return [pair for pair in date_partners(self.kb) if name in pair] if self.kb.attributes[name].or_date else []

    def _allows_other(self, name: str) -> bool:
        domain = self.engine.domains.get(name)
        if domain is None or domain.ordered or domain.attribute.closed or domain.is_yes_or_no:
            return False
        if domain.invites_other:
            return not is_zero_or_one(self._menus.get(name, ()))
        top = self._run(self._now.facts | {name: Fact(np.array([OTHER]))}, name).top
        return not isinstance(top, Chosen) or bool(top.verdict().standing.live)

    def attribute_named(self, text: str) -> str:
        names = [name for name in self.kb.attributes if name in self.kb.needed and self.kb.askable(name)]
        if (name := Matcher(names).find(text)) is not None:
            return name
        if Matcher(self.kb.rules_for).find(text):
            raise InduceError(f"{quoted(text)} is concluded by the rules, so it cannot be given")
        raise InduceError(f"the rules ask nothing called {quoted(text)}; {suggestion(text, names)}")

    def answer_text(self, name: str) -> str:
        return spell(self.answers[name], self._kinds.get(name, Kind.NUMBER))

    def _read(self, name: str, answer: Answer) -> Value:
        attribute = self.kb.attributes[name]
        # pandas' NA cannot say whether it equals itself.
        if answer is None or type(answer).__name__ == "NAType" or answer != answer:
            return None
        text = spell(answer) if isinstance(answer, float) else str(answer)
        if attribute.kind is Kind.SYMBOL:
            return Matcher(attribute.values).find(text) or same_value(text, attribute.values) or text
        if is_zero_or_one(attribute.values):
            text = same_value(text, attribute.values) or text
        number, self._kinds[name] = self.prompt(name).read_number(text)
        return number

    def _notice(self, name: str, value: str | float) -> Notice | None:
        it, text = self.kb.attributes[name], quoted(self.answer_text(name))
        if isinstance(value, float) and (cause := self.prompt(name).range_fault(value)):
            return TakenAsMissing(f"{cause}; it is taken as unknown")
        if (clip := self.kb.clips.get(name)) and isinstance(value, float) and clip.is_far_beyond(value):
            return UnseenValues(f"{quoted(name)} is {text}, far beyond what the rules were learned from")
        known = it.values if isinstance(value, str) else [parse_ordered(v, it.kind) for v in it.values]
        expected = it.kind is not Kind.SYMBOL or any(test.op is Op.IS_NOT for test in it.tests)
        if not it.values or value in known or (not it.closed and (expected or value in self._menus.get(name, ()))):
            return None
        cause = f"the known values of {quoted(name)} are {listing(it.values, 12)}, not {text}"
        return TakenAsMissing(f"{cause}; it is taken as unknown") if it.closed else UnseenValues(cause)

    def give(self, attribute: str, answer: Answer) -> None:
        """Supply or change a value without being asked. None is unknown."""
        name = self.attribute_named(attribute)
        value = self.answers[name] = self._read(name, answer)
        if value is not None and (notice := self._notice(name, value)):
            self.notices.append(notice)

    def answer(self, answer: Answer) -> None:
        """Answer the question. A number outside its `Range` is refused, so that it can be asked again."""
        if (question := self.question) is None:
            raise InduceError("there is no question left to answer")
        value = self._read(question.attribute, answer)
        if isinstance(value, float) and (cause := question.range_fault(value)):
            raise InduceError(cause)
        self.give(question.attribute, answer)
        self.asked.append(question.attribute)

    def back(self) -> str | None:
        """Take back the last answer, and say which attribute it was for."""
        if not self.asked:
            return None
        del self.answers[name := self.asked.pop()]
        return name

    def why(self) -> list[str]:
        """What the present question is for."""
        from induce.infer.explanations import why

        return list(map(str, why(self, question))) if (question := self.question) else []

    def how(self) -> list[str]:
        from induce.infer.explanations import how

        return list(map(str, how(self)))

    def why_not(self, value: str) -> list[str]:
        from induce.infer.explanations import why_not

        return list(map(str, why_not(self, value)))

    def possibilities(self) -> list[str]:
        """What the goal may still be."""
        top = self.run.top
        if isinstance(top, Collected):
            return [value for value, truth in top.members.items() if truth.grades[0] != FALSE]
        if not isinstance(top, Chosen) or top.stage.calculated:
            return []
        return [top.stage.rules[first_position(rule)].value for rule in top.stage.endings(top.verdict()) if rule]

    def open_rules(self, name: str) -> list[Rule]:
        """The rules for an attribute that bear on it, and are undecided or have an unknown formula."""
        result = self.run.results[name]
        if isinstance(result, Chosen):
            return [result.stage.rules[position] for position in positions(result.verdict().standing.live)]
        grades = (self.run.facts.all_of(rule.conditions).grades[0] for rule in result.stage.rules)
        return [rule for rule, grade in zip(result.stage.rules, grades, strict=True) if grade != FALSE]

    def unknowns(self) -> list[str]:
        """The answers whose being unknown keeps the result open."""
        facts, found, goals = self.run.facts, dict[str, None](), [self.goal]
        for goal in goals:
            rules = self.open_rules(goal)
            tests = [it for rule in rules for it in rule.conditions if facts.truth(it).grades[0] == UNDECIDED]
            formulas = [
                *(rule.formula for rule in rules),
                self.kb.risks[goal].formula if goal in self.kb.risks else None,
            ]
            for name in dict.fromkeys([*(name for test in tests for name in test.names), *names_in(*formulas)]):
                if name not in self.kb.collected and not self.engine.domains[name].is_open(facts[name].codes)[0]:
                    continue
                if name in self.engine.stages and self.open_rules(name):
                    goals += [name] * (name not in goals)
                elif name in self.answers:
                    found[name] = None
        return list(found)

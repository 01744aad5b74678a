"""A consultation as its users hold it: it reads their answers, and puts them to the reference engine."""

from collections.abc import Mapping, Sequence
from datetime import date, time
from typing import Any

from induce.engine.prepared import NO_OUTCOME, Engine, Outcome
from induce.engine.program import OTHER
from induce.engine.prompts import Prompt, is_zero_or_one
from induce.engine.reference import explanations
from induce.engine.reference.facts import BLANK, UNKNOWN, Fact, answered_fact
from induce.engine.reference.first_match import Chosen
from induce.engine.reference.outcomes import advice_for
from induce.engine.reference.session import Reply, Session
from induce.engine.reference.summary import summary
from induce.errors import InduceError
from induce.kb.attributes import date_partners, takes_no_other
from induce.kb.model import KnowledgeBase, Op
from induce.notices import Notice, TakenAsMissing, UnseenValues
from induce.same_value import same_value
from induce.values import DAY, Kind, Value, parse_ordered, spell
from induce.words import Matcher, fold, listing, quoted, suggestion

Answer = str | float | date | time | None
BLANK_ANSWER = ""
"""Says that the record has no value. None says "don't know"."""

_EXACT_WHOLE_NUMBERS = 2**53
"""A float holds every whole number below this."""
_MOST_VALUES_LISTED = 12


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
        """That of each number which was given, since some may be dates instead."""
        self._engines = {self.engine.goal: self.engine}
        self._latest: tuple[object, Session] | None = None
        for name, value in (given or {}).items():
            self.give(name, value)

    @property
    def goal(self) -> str:
        return self.engine.goal

    def pursue(self, goal: str) -> None:
        """Turn to another goal, keeping the answers."""
        goal = self.kb.choose_goal(goal)
        if goal not in self._engines:
            self._engines[goal] = Engine(self.kb, goal)
        self.engine = self._engines[goal]

    def _is_blank(self, name: str, value: Value) -> bool:
        return value == BLANK_ANSWER and value not in self.kb.attributes[name].values

    def _reply(self, name: str) -> Reply:
        attribute, value = self.engine.attributes[name], self.answers[name]
        if value is None:
            return Reply(UNKNOWN)
        if self._is_blank(name, value):
            return Reply(BLANK)
        if isinstance(value, str):
            return Reply(answered_fact(attribute, value), value)
        is_date_for_number = attribute.or_date and self._kinds[name] is Kind.DATE
        fact = answered_fact(attribute, value / DAY if is_date_for_number else value)
        is_clipped = attribute.clip is not None and not attribute.clip.low <= value <= attribute.clip.high
        return Reply(fact, self.answer_text(name), is_clipped)

    @property
    def session(self) -> Session:
        """All that follows from the present answers for the present goal."""
        key = (self.goal, *self.answers.items())
        if self._latest is None or self._latest[0] != key:
            replies = {name: self._reply(name) for name in self.engine.inputs if name in self.answers}
            self._latest = key, Session(self.engine.reasoner, replies)
        return self._latest[1]

    @property
    def outcome(self) -> Outcome:
        """What scoring gives for a row that has just these answers."""
        return self.engine.published(self.session.outcome)

    @property
    def advice(self) -> str | None:
        return "\n\n".join(advice_for(self.engine.reasoner, self.session.outcome)) or None

    @property
    def question(self) -> Prompt | None:
        path = self.session.path
        return self.prompt(path[-1].name) if path else None

    def _kind_of_partners(self, name: str) -> Kind | None:
        """Of two that are subtracted, the second must be what the first was: a date or a number."""
        if not self.kb.attributes[name].or_date:
            return None
        partners = [other for pair in date_partners(self.kb) if name in pair for other in pair if other != name]
        return next((self._kinds[other] for other in partners if isinstance(self.answers.get(other), float)), None)

    def _choices(self, name: str) -> tuple[str, ...]:
        attribute = self.kb.attributes[name]
        if attribute.closed:
            choices = attribute.values
        elif attribute.kind is Kind.SYMBOL:
            choices = tuple(dict.fromkeys([*attribute.values, *self._menus.get(name, ())]))
        else:
            choices = ()
        return ("yes", "no") if is_zero_or_one(choices) else choices

    def _allows_other(self, name: str) -> bool:
        attribute = self.engine.attributes.get(name)
        if attribute is None or attribute.kind != "text" or OTHER not in attribute.possible:
            return False
        if attribute.invites_other:
            return not is_zero_or_one(self._menus.get(name, ()))
        top = Session(self.engine.reasoner, {**self.session.replies, name: Reply(Fact(OTHER))}).run.top
        return not isinstance(top, Chosen) or bool(top.verdict.candidates.rules)

    def _bare_prompt(self, name: str) -> Prompt:
        """The prompt without its menu, which is all that reading a number needs."""
        attribute, settled_kind = self.kb.attributes[name], self._kind_of_partners(name)
        return Prompt(
            name,
            self.kb.prompt(name),
            settled_kind or attribute.kind,
            choices=(),
            allows_other=False,
            range=attribute.range,
            unit=attribute.unit,
            or_date=attribute.or_date and settled_kind is None,
        )

    def prompt(self, name: str) -> Prompt:
        allows_blank = name in self.engine.attributes and self.engine.attributes[name].blank_matters
        choices, allows_other = self._choices(name), self._allows_other(name)
        return self._bare_prompt(name)._replace(choices=choices, allows_other=allows_other, allows_blank=allows_blank)

    def attribute_named(self, text: str) -> str:
        if text in self.kb.needed and self.kb.askable(text):
            return text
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
        if answer is None:
            return None
        # These are a frame's empty cells. pandas' NA cannot say whether it equals itself.
        if type(answer).__name__ == "NAType" or answer != answer or answer == BLANK_ANSWER:
            return BLANK_ANSWER
        text = spell(answer) if isinstance(answer, float) else str(answer)
        if attribute.kind is Kind.SYMBOL:
            return Matcher(attribute.values).find(text) or same_value(text, attribute.values) or text
        if is_zero_or_one(attribute.values):
            text = same_value(text, attribute.values) or text
        number, self._kinds[name] = self._bare_prompt(name).read_number(text)
        return number

    def _notice(self, name: str, value: str | float) -> Notice | None:
        attribute, text = self.kb.attributes[name], quoted(self.answer_text(name))
        if isinstance(value, float):
            if cause := self._bare_prompt(name).range_fault(value):
                return TakenAsMissing(f"{cause}; it is taken as unknown")
            if name in self.kb.clips and self.kb.clips[name].is_far_beyond(value):
                return UnseenValues(f"{quoted(name)} is {text}, far beyond what the rules were learned from")
            is_named = any(parse_ordered(named, attribute.kind) == value for named in attribute.values)
        else:
            is_named = value in attribute.values
        if is_named or not attribute.values:
            return None
        cause = f"the known values of {quoted(name)} are {listing(attribute.values, _MOST_VALUES_LISTED)}, not {text}"
        if takes_no_other(attribute):
            return TakenAsMissing(f"{cause}; it is taken as unknown")
        others_are_expected = attribute.kind is not Kind.SYMBOL or any(test.op is Op.IS_NOT for test in attribute.tests)
        return None if others_are_expected or value in self._menus.get(name, ()) else UnseenValues(cause)

    def give(self, attribute: str, answer: Answer) -> None:
        """Supply or change a value without being asked. None is "don't know", and "" a blank."""
        name = self.attribute_named(attribute)
        value = self.answers[name] = self._read(name, answer)
        if value is not None and not self._is_blank(name, value) and (notice := self._notice(name, value)):
            self.notices.append(notice)

    def answer(self, answer: Answer) -> None:
        """Answer the question. A number outside its `Range` is refused, so that it can be asked again."""
        if not self.session.path:
            raise InduceError("there is no question left to answer")
        name = self.session.path[-1].name
        value = self._read(name, answer)
        if isinstance(value, float) and (cause := self._bare_prompt(name).range_fault(value)):
            raise InduceError(cause)
        self.give(name, answer)
        self.asked.append(name)

    def back(self) -> str | None:
        """Take back the last answer, and say which attribute it was for."""
        if not self.asked:
            return None
        name = self.asked.pop()
        del self.answers[name]
        return name

    def possibilities(self) -> list[str]:
        """What the goal may still be."""
        return self.session.possibilities()

    def unknowns(self) -> list[str]:
        """The answers whose being unknown keeps the result open."""
        return self.session.unknowns()

    def why(self) -> list[str]:
        """What the present question is for."""
        return list(map(str, explanations.why(self.session)))

    def how(self) -> list[str]:
        return list(map(str, explanations.how(self.session)))

    def conclusion_named(self, text: str) -> tuple[str, str] | None:
        """`text` is a value of the goal or of a sub-goal, alone or as `ATTRIBUTE is VALUE`."""
        conclusions: dict[str, tuple[str, str]] = {}
        for name, stage in self.engine.stages.items():
            for rule in () if stage.method == "sum" else stage.rules:
                conclusions[rule.value] = conclusions[f"{name} is {rule.value}"] = (name, rule.value)
        found = Matcher(conclusions).find(text)
        if found is not None:
            return conclusions[found]
        own = [words for words, (name, value) in conclusions.items() if name == self.goal and words == value]
        begun = [value for value in own if fold(value).startswith(fold(text))]
        return conclusions[begun[0]] if len(begun) == 1 else None

    def why_not(self, value: str) -> list[str]:
        conclusion = self.conclusion_named(value)
        if conclusion is None:
            own = dict.fromkeys(rule.value for rule in self.engine.top.rules if not rule.formula)
            return [f"No rule concludes {quoted(value)}; {suggestion(value, own)}"]
        return list(map(str, explanations.why_not(self.session, *conclusion)))

    def verdict(self) -> list[str]:
        """The result in words, and then any advice. The first line is the conclusion alone."""
        lines, advice = summary(self.session), self.advice
        return [*lines, "", advice] if advice else lines

    def result_facts(self, abandoned: bool = False) -> dict[str, Any]:
        """The result as JSON has it. A consultation that was abandoned concludes nothing."""
        outcome = NO_OUTCOME if abandoned else self.outcome
        value: object = outcome.value
        if isinstance(value, tuple):
            value = list(value)
        elif isinstance(value, float) and value.is_integer() and abs(value) < _EXACT_WHOLE_NUMBERS:
            value = int(value)
        is_settled = outcome.value is not None and not outcome.guessed and not isinstance(value, list)
        facts = {
            "goal": self.goal,
            "value": value,
            "confidence": outcome.confidence,
            "rule": outcome.rule and outcome.rule.number,
            "asked": list(self.asked),
            "guess": outcome.guessed,
            "possibilities": self.possibilities(),
            "unknown": [] if is_settled else self.unknowns(),
            "advice": None if abandoned else self.advice,
            "probabilities": outcome.probabilities,
        }
        if self.goal in self.kb.risks:
            facts["risk"] = None
        if outcome.is_lower_bound:
            facts["lower_bound"] = True
        figures = {"risk": outcome.risk, "low": outcome.low, "high": outcome.high}
        return facts | {key: figure for key, figure in figures.items() if figure is not None}

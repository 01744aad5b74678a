"""The questions that a consultation asks, as boxes and arrows for the picture targets."""

import math
from collections import deque
from collections.abc import Hashable
from dataclasses import replace
from typing import Literal, NamedTuple

from induce.engine.compiling.attributes import examples_of
from induce.engine.prepared import Engine
from induce.engine.program import OTHER
from induce.engine.reference.facts import BLANK, Fact, State
from induce.engine.reference.first_match import Chosen
from induce.engine.reference.matching import Candidates
from induce.engine.reference.outcomes import Outcome
from induce.engine.reference.rulesets import positions
from induce.engine.reference.session import Reply, Session
from induce.engine.reference.wording import percent
from induce.export.pictures.labels import answers_text, basis_text, calculation_text, wrapped
from induce.kb.formula import Number
from induce.kb.model import Condition, KnowledgeBase, Op, Rule, default_prompt
from induce.kb.writer import condition_text
from induce.words import count

_CLASS_COLOURS = (
    ("#cfe8f7", "#0072b2"),
    ("#fde3c2", "#d55e00"),
    ("#cdeee2", "#00875f"),
    ("#f5dbe9", "#b0508a"),
    ("#faf5bf", "#998a00"),
    ("#e0daf7", "#5e48b8"),
    ("#f9d2d0", "#b8322b"),
    ("#e2efc6", "#5c8214"),
    ("#e9dccf", "#80552b"),
    ("#c9f0f2", "#10838c"),
)


class Box(NamedTuple):
    kind: Literal["question", "calculation", "conclusion", "dead end", "cut"]
    lines: list[str]
    fill: str = "#ffffff"
    border: str = "#5b6675"


class Arrow(NamedTuple):
    start: int
    end: int
    lines: list[str]


class Flow(NamedTuple):
    boxes: list[Box]
    arrows: list[Arrow]
    note: str | None


class _State(NamedTuple):
    answers: dict[str, State]
    candidates: dict[str, Candidates]
    question: str | None
    ending: Box | None


def _as_question(test: Condition) -> Condition:
    """A comparison with a formula becomes a question of yes or no, which it shares with its opposite."""
    if test.formula is None:
        return test
    asked = test._replace(op={Op.GE: Op.LT, Op.GT: Op.LE}.get(test.op, test.op), or_unknown=False)
    answer = "yes" if asked.op is test.op else "no"
    return Condition(condition_text(asked), Op.IS, (answer,), or_unknown=test.or_unknown)


def _without_arithmetic(kb: KnowledgeBase, goal: str) -> KnowledgeBase:
    """A calculated sub-goal becomes a question, and a formula for the goal its text. What is left has few cases."""
    numbers = {name for name, it in kb.attributes.items() if it.calculated}

    def as_text(rule: Rule) -> Rule:
        return rule._replace(conclusion=rule.value, evidence=rule.evidence and rule.evidence._replace(others=()))

    kept = (rule for rule in kb.rules if rule.attribute not in numbers - {goal})
    rules = (rule._replace(conditions=tuple(map(_as_question, rule.conditions))) for rule in kept)
    return replace(
        kb,
        rules=tuple(as_text(rule) if rule.attribute in numbers else rule for rule in rules),
        values={name: it for name, it in kb.values.items() if name not in numbers & {goal}},
        ranges={name: it for name, it in kb.ranges.items() if name != goal},
        risks={name: it for name, it in kb.risks.items() if not it.formula},
        clips={},
        intervals={},
    )


def _shade(share: float) -> tuple[str, str]:
    """From the palest blue for the least number to a middling one for the greatest, on which text stays legible."""
    channels = zip(bytes.fromhex("f0f7fc"), bytes.fromhex("7fb9e0"), strict=True)
    return "#" + bytes(round(pale + share * (deep - pale)) for pale, deep in channels).hex(), _CLASS_COLOURS[0][1]


class _Consultations:
    def __init__(self, kb: KnowledgeBase, goal: str) -> None:
        self.kb, self.goal, self.engine = kb, goal, Engine(_without_arithmetic(kb, goal), goal)
        self._values = list(dict.fromkeys(rule.value for rule in kb.rules_for[goal]))
        self._numbers = {it.value: it.formula.value for it in kb.rules_for[goal] if isinstance(it.formula, Number)}

    def state(self, answers: dict[str, State]) -> _State:
        session = Session(self.engine.reasoner, {name: Reply(Fact(state)) for name, state in answers.items()})
        results = session.run.results
        candidates = {name: it.verdict.candidates for name, it in results.items() if isinstance(it, Chosen)}
        if session.path:
            return _State(answers, candidates, session.path[-1].name, ending=None)
        return _State(answers, candidates, question=None, ending=self._ending(session.outcome))

    def _colours(self, value: str) -> tuple[str, str]:
        if value not in self._numbers:
            return _CLASS_COLOURS[self._values.index(value) % len(_CLASS_COLOURS) if value in self._values else -1]
        low, high = min(self._numbers.values()), max(self._numbers.values())
        return _shade((self._numbers[value] / 2 - low / 2) / (high / 2 - low / 2 or 1))

    def _ending(self, outcome: Outcome) -> Box:
        is_number = self.kb.attributes[self.goal].calculated
        if not isinstance(outcome.value, str) or (is_number and outcome.guessed):
            return Box("dead end", ["a guess" if outcome.guessed else "no conclusion"], "#f1f2f4", "#9aa3af")
        if outcome.rule:
            basis = basis_text(self.kb.rules_for[self.goal][outcome.rule.position])
        elif outcome.guessed:
            basis = ["a guess" if math.isnan(outcome.confidence) else f"a guess, {percent(outcome.confidence)}"]
        else:
            basis = ["whatever the other answers"]
        if not math.isnan(outcome.risk):
            risk = self.kb.risks[self.engine.plan.risk_from or self.goal]
            basis = [*wrapped(f"risk of {risk.value}: {percent(outcome.risk)}"), *basis]
        conclusion = wrapped(f"{self.goal} {'=' if is_number else 'is'} {outcome.value}")
        return Box("conclusion", [*conclusion, *basis], *self._colours(outcome.value))

    def future(self, state: _State) -> Hashable:
        """All that decides what is asked and concluded from here on. Paths that agree on it share a box."""
        if state.ending:
            return tuple(state.ending.lines)
        needed, parts = {self.goal}, []
        has_risk = any(name in self.engine.kb.risks for name in state.candidates)
        for name, candidates in reversed(state.candidates.items()):
            if name in needed or (has_risk and name in self.engine.plan.uncertain):
                needed.update(str(unknown.subject) for unknown in candidates.unknowns if unknown.partial.askable)
                parts.append((name, candidates))
        return tuple(parts)

    def question(self, name: str) -> Box:
        if name in self.kb.rules_for and self.kb.attributes[name].calculated:
            return Box("calculation", calculation_text(self.kb, name), "#f6f7f9")
        prompt = self.kb.prompt(name)
        return Box("question", wrapped(f"{name}?" if prompt == default_prompt(name) else prompt))

    def answers_to_draw(self, state: _State, name: str) -> list[State]:
        """A blank gets an arrow only where a rule that is still in play speaks of it."""
        attribute = self.engine.attributes[name]
        answers: list[State] = [*sorted(examples_of(attribute))]
        if attribute.kind == "text" and OTHER in answers:
            answers.remove(OTHER)
            answers += [OTHER] if attribute.invites_other else []
        for goal, candidates in state.candidates.items():
            for position in positions(candidates.rules):
                tests = self.engine.stages[goal].rules[position].tests
                if any(test.attribute == name and test.if_blank is not None for test in tests):
                    return [*answers, BLANK.state]
        return answers


def flow_of(kb: KnowledgeBase, goal: str | None, max_boxes: int) -> Flow:
    """The flow from the first question down, level by level, for as long as it fits in `max_boxes`."""
    paths = _Consultations(kb, kb.choose_goal(goal))
    boxes: list[Box] = []
    arrows: list[Arrow] = []
    places: dict[Hashable, int] = {}
    queue: deque[tuple[int, str, _State]] = deque()

    def place(future: Hashable, state: _State) -> int:
        if future not in places:
            places[future] = len(boxes)
            if state.question is not None:
                queue.append((len(boxes), state.question, state))
            boxes.append(state.ending or paths.question(state.question or ""))
        return places[future]

    start = paths.state({})
    place(paths.future(start), start)
    while queue:
        at, name, state = queue.popleft()
        branches: dict[Hashable, tuple[_State, list[State]]] = {}
        for answer in paths.answers_to_draw(state, name) if len(boxes) < max_boxes else ():
            after = paths.state(state.answers | {name: answer})
            branches.setdefault(paths.future(after), (after, []))[1].append(answer)
        fits = len(boxes) + len(branches.keys() - places.keys()) <= max_boxes
        if at and not (branches and fits):
            remaining = f"... {count(state.candidates[paths.goal].rules.bit_count(), 'rule')} in play"
            boxes[at] = boxes[at]._replace(kind="cut", lines=[*boxes[at].lines, remaining])
            continue
        # The first question is always opened, if only in part.
        shown = list(branches.items())[: None if fits else max_boxes - 2]
        for future, (after, answers) in shown:
            arrows.append(Arrow(at, place(future, after), answers_text(paths.engine.attributes[name], answers)))
        if not fits:
            arrows.append(Arrow(at, len(boxes), ["other answers"]))
            boxes.append(Box("cut", [f"... {count(len(branches) - len(shown), 'more branch', 'more branches')}"]))
    rules = sum(len(stage.rules) for stage in paths.engine.stages.values())
    note = f"Only the top levels of {count(rules, 'rule')}: dashed boxes go on. --max-boxes draws more."
    return Flow(boxes, arrows, note if any(box.kind == "cut" for box in boxes) else None)

"""The questions that a consultation asks, as boxes and arrows for the picture targets."""

import textwrap
from collections import deque
from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from induce.infer.old.domain import OTHER, UNKNOWN, Domain
from induce.infer.old.engine import Engine, State
from induce.infer.old.questions import next_question
from induce.kb.model import default_prompt
from induce.values import spell
from induce.words import count, listing, printable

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
    kind: Literal["question", "conclusion", "dead end", "cut"]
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


def wrapped(text: str, width: int = 26) -> list[str]:
    return textwrap.wrap(printable(text), width, max_lines=6, placeholder=" ...", break_on_hyphens=False) or ['""']


def _range_text(domain: Domain, first: int, last: int) -> str:
    """The cells from `first` to `last`. A cell at an odd distance from OTHER is a bound; the rest lie between."""
    (low, from_bound), (high, to_bound) = divmod(first - OTHER, 2), divmod(last - OTHER, 2)

    def point(at: int) -> str:
        return spell(float(domain.points[at]), domain.kind)

    if first == last and from_bound:
        return point(low)
    lower = [f"≥ {point(low)}"] if from_bound else [f"> {point(low - 1)}"] if low else []
    upper = [f"≤ {point(high)}"] if to_bound else [f"< {point(high)}"] if high < len(domain.points) else []
    return " and ".join(lower + upper) or "any value"


def _answers_text(domain: Domain, cells: Sequence[int], examples: dict[int, str | float]) -> list[str]:
    known = sorted(set(cells) - {UNKNOWN})
    if domain.ordered and not domain.attribute.closed:
        inside = set(known)
        runs = [list(run) for chosen, run in groupby(sorted(examples), inside.__contains__) if chosen]
        parts = [_range_text(domain, run[0], run[-1]) for run in runs]
    elif len(known) == len(examples) > 1:
        parts = ["any value"]
    elif OTHER in known:
        parts = ["anything else"]
    else:
        parts = [spell(examples[cell], domain.kind) for cell in known]
    return wrapped(listing(parts + ["unknown"] * (UNKNOWN in cells), last="or"), 22)


def _future(engine: Engine, state: State) -> Hashable:
    """All that decides what is asked and concluded from here on. Paths that agree on it share a box."""
    if engine.is_settled(state):
        outcome = engine.outcome(state)
        return outcome.rule or (outcome.value, outcome.confidence)
    needed, parts = {engine.goal}, []
    for name, stage in reversed(engine.stages.items()):
        if name in needed:
            standing = state.standings[name]
            tested = [other for other, tests in stage.tests.items() if tests.tested & standing.waiting]
            pending = tuple(other for other in tested if other not in state.cells)
            needed.update(pending)
            parts.append((name, standing, pending))
    return tuple(parts)


def _ending(engine: Engine, state: State) -> Box:
    outcome = engine.outcome(state)
    if outcome.value is None:
        return Box("dead end", ["no conclusion"], "#f1f2f4", "#9aa3af")
    basis = f"a guess, {outcome.confidence:.0%}"
    if rule := outcome.rule:
        basis = f"rule {rule.number}"
        basis += f": {rule.evidence.right:,} of {rule.evidence.decided:,}" if rule.evidence else ""
    colours = _CLASS_COLOURS[list(engine.top.concluding).index(outcome.value) % len(_CLASS_COLOURS)]
    return Box("conclusion", [*wrapped(f"{engine.goal} is {outcome.value}"), basis], *colours)


def _cells_to_draw(engine: Engine, state: State, name: str, examples: dict[int, str | float]) -> list[int]:
    """Unknown gets an arrow only where a rule that is still in play speaks of it."""
    domain = engine.domains[name]
    cells = sorted(examples) if domain.ordered else list(examples)
    spoken_of = any(
        name in stage.tests and state.standings[goal].live & stage.tests[name].tested & ~stage.tests[name].doubts
        for goal, stage in engine.stages.items()
    )
    offered = [cell for cell in cells if cell != OTHER or domain.ordered or domain.invites_other]
    return offered + [UNKNOWN] * spoken_of


def flow_of(engine: Engine, max_boxes: int) -> Flow:
    """The flow from the first question down, level by level, for as long as it fits in `max_boxes`."""
    boxes: list[Box] = []
    arrows: list[Arrow] = []
    places: dict[Hashable, int] = {}
    queue: deque[tuple[int, str, dict[str, int], State]] = deque()

    def place(future: Hashable, answers: dict[str, int], state: State) -> int:
        if future not in places:
            places[future] = len(boxes)
            if question := next_question(engine, state):
                name = question.attribute
                queue.append((len(boxes), name, answers, state))
                prompt = engine.kb.prompt(name)
                boxes.append(Box("question", wrapped(f"{name}?" if prompt == default_prompt(name) else prompt)))
            else:
                boxes.append(_ending(engine, state))
        return places[future]

    start = engine.state({})
    place(_future(engine, start), {}, start)
    while queue:
        at, name, answers, state = queue.popleft()
        domain = engine.domains[name]
        examples = domain.examples
        branches: dict[Hashable, tuple[State, list[int]]] = {}
        for cell in _cells_to_draw(engine, state, name, examples) if len(boxes) < max_boxes else ():
            after = engine.state(answers | {name: cell})
            branches.setdefault(_future(engine, after), (after, []))[1].append(cell)
        fits = len(boxes) + len(branches.keys() - places.keys()) <= max_boxes
        if at and not (branches and fits):
            remaining = f"... {count(state.standings[engine.goal].live.bit_count(), 'rule')} in play"
            boxes[at] = boxes[at]._replace(kind="cut", lines=[*boxes[at].lines, remaining])
            continue
        # The first question is always opened, if only in part.
        shown = list(branches.items())[: None if fits else max_boxes - 2]
        for future, (after, cells) in shown:
            end = place(future, answers | {name: cells[0]}, after)
            arrows.append(Arrow(at, end, _answers_text(domain, cells, examples)))
        if not fits:
            arrows.append(Arrow(at, len(boxes), ["other answers"]))
            boxes.append(Box("cut", [f"... {count(len(branches) - len(shown), 'more branch', 'more branches')}"]))
    rules = sum(len(stage.rules) for stage in engine.stages.values())
    note = f"Only the top levels of {count(rules, 'rule')}: dashed boxes go on. --max-boxes draws more."
    return Flow(boxes, arrows, note if any(box.kind == "cut" for box in boxes) else None)

"""Running the rules on many cases at once."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from induce.infer.old.domain import NO_VALUE, UNKNOWN
from induce.infer.old.engine import Engine
from induce.infer.old.questions import next_question
from induce.infer.old.stage import Outcome, Stage
from induce.parallel import each
from induce.tables.table import Array, Column

_ROWS_AT_ONCE = 1 << 15
_WORD = (1 << 64) - 1


class Scores(NamedTuple):
    outcomes: list[Outcome]
    """Each different outcome, once."""
    which: Array
    """For each row, the position of its outcome."""

    def codes(self, values: tuple[str, ...]) -> Array:
        """Each row's conclusion as a position in `values`, or -1."""
        code: dict[str | None, int] = {value: position for position, value in enumerate(values)}
        found: Array = np.array([code.get(outcome.value, -1) for outcome in self.outcomes])[self.which]
        return found


def _match(stage: Stage, cells: Mapping[str, Array], count: int) -> tuple[Array, Array, Array]:
    """Each row's first rule that holds; and the rows with undecided rules before it, with those as words."""
    holder = np.full(count, len(stage.rules))
    words = (len(stage.rules) + 63) // 64
    undecided = None
    unknown = {name for name in stage.tests if not cells[name].all()}
    rows = np.arange(count)
    for word in range(words):
        failed, doubted = np.zeros(len(rows), np.uint64), np.zeros(len(rows), np.uint64)
        for name, tests in stage.tests.items():
            if tests.tested >> 64 * word & _WORD:
                here = cells[name].take(rows, mode="clip") if word else cells[name]
                failed |= tests.words[word].take(here, mode="clip")
                if name in unknown:
                    doubted[here == UNKNOWN] |= np.uint64(tests.doubts >> 64 * word & _WORD)
        live = ~failed & np.uint64(stage.everything >> 64 * word & _WORD)
        holding = live & ~doubted
        before_holder = (holding - np.uint64(1)) & ~holding
        if unknown and (doubts := live & before_holder).any():
            undecided = np.zeros((count, words), np.uint64) if undecided is None else undecided
            undecided[rows, word] = doubts
        done = holding != 0
        holder[rows[done]] = 64 * word + np.bitwise_count(before_holder[done]).astype(int)
        if not len(rows := rows[~done]):
            break
    if undecided is None:
        return holder, np.arange(0), np.zeros((0, words), np.uint64)
    doubtful = np.flatnonzero(undecided.any(1))
    return holder, doubtful, undecided[doubtful]


def _score_stage(stage: Stage, cells: Mapping[str, Array], count: int) -> Scores:
    def match_part(start: int) -> tuple[Array, Array, Array]:
        part = {name: cells[name][start : start + _ROWS_AT_ONCE].astype(np.intp) for name in stage.tests}
        holder, doubtful, words = _match(stage, part, min(_ROWS_AT_ONCE, count - start))
        return holder, doubtful + start, words

    parts = each(match_part, range(0, max(count, 1), _ROWS_AT_ONCE), count)
    index, doubtful, words = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    holders = [1 << position for position in range(len(stage.rules))] + [0]
    outcomes = [stage.outcome(holder, holder) for holder in holders]
    if len(doubtful):
        keys = np.column_stack([index[doubtful].astype(np.uint64), words]).astype("<u8")
        distinct, inverse = np.unique(keys.view(f"V{8 * keys.shape[1]}").ravel(), return_inverse=True)
        index[doubtful] = len(outcomes) + inverse
        for key in distinct.tolist():
            holder = holders[int.from_bytes(key[:8], "little")]
            outcomes.append(stage.outcome(int.from_bytes(key[8:], "little") | holder, holder))
    return Scores(outcomes, index)


def cells_of(engine: Engine, columns: Mapping[str, Column], count: int) -> dict[str, Array]:
    """Each input's cell in each row. An input without a column is unknown."""

    def cells(name: str) -> Array:
        return engine.domains[name].cells(columns[name]) if name in columns else np.zeros(count, np.int32)

    return dict(zip(engine.inputs, each(cells, engine.inputs, count), strict=True))


def score_stages(engine: Engine, answers: Mapping[str, Array], count: int) -> dict[str, Scores]:
    """The outcomes of the goal and of each sub-goal."""
    found = {}
    cells = dict(answers) | {name: np.full(count, UNKNOWN) for name in engine.circular}
    for name, stage in engine.stages.items():
        scores = found[name] = _score_stage(stage, cells, count)
        if stage is not engine.top:
            domain = engine.domains[name]
            derived = [
                domain.cell(outcome.value) if outcome.rule else UNKNOWN if outcome.candidates else NO_VALUE
                for outcome in scores.outcomes
            ]
            cells[name] = np.array(derived)[scores.which]
            if name in answers:
                cells[name] = np.where(cells[name] == NO_VALUE, answers[name], cells[name])
    return found


def score(engine: Engine, answers: Mapping[str, Array], count: int) -> Scores:
    return score_stages(engine, answers, count)[engine.goal]


def score_columns(engine: Engine, columns: Mapping[str, Column], count: int) -> Scores:
    return score(engine, cells_of(engine, columns, count), count)


def count_questions(engine: Engine, answers: Mapping[str, Array], count: int) -> Array:
    """How many questions a consultation would ask for each row. Rows go together while their answers do."""
    asked = np.zeros(count, int)
    level: list[tuple[dict[str, int], list[Array]]] = [({}, [np.arange(count)])] if count else []
    states = [engine.state({})]
    while level:
        following: dict[object, tuple[dict[str, int], list[Array]]] = {}
        following_states = []
        for (known, parts), state in zip(level, states, strict=False):
            rows = np.concatenate(parts)
            if (question := next_question(engine, state)) is None:
                asked[rows] = len(known)
                continue
            cells = answers[question.attribute][rows]
            order = cells.argsort(kind="stable")
            starts = np.flatnonzero(np.diff(cells[order])) + 1
            for part in np.split(order, starts):
                more = known | {question.attribute: int(cells[part[0]])}
                after = engine.state(more)
                unknown = frozenset(name for name, cell in more.items() if cell == UNKNOWN)
                fallbacks = tuple(more.get(name) for name in engine.stages)
                key = (frozenset(more), unknown, fallbacks, *after.standings.values())
                if key not in following:
                    following[key] = (more, [])
                    following_states.append(after)
                following[key][1].append(rows[part])
        level, states = list(following.values()), following_states
    return asked

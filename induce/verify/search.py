"""Searching every case there can be, a cell at a time, within a budget of counted steps."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from induce.infer.old.domain import OTHER, UNKNOWN, Domain
from induce.infer.old.engine import Engine, State
from induce.kb.writer import name_text, value_text
from induce.values import Kind, spell

Answers = dict[str, int]
Example = dict[str, str | float | None]
Step = bool | str
"""What a search makes of some answers: True, found; False, a dead end; or the attribute to try next."""


class OutOfSteps(Exception):
    """The search was given up before it could prove anything."""


class Budget:
    def __init__(self, steps: float) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfSteps


class Space:
    """The cases that some engines with the same domains can be given."""

    def __init__(self, engines: Sequence[Engine], domains: Mapping[str, Domain], whole: str | None = None) -> None:
        """For the attribute `whole`, rules count even when an earlier one holds."""
        self.engines, self.domains, self._whole = engines, domains, whole
        self._step_cost = sum(
            (2 + len(stage.tests)) * (1 + len(stage.rules) // 4000)
            for engine in engines
            for stage in engine.stages.values()
        )

    def cells(self, unnamed: bool, unknown: bool | None) -> dict[str, list[int]]:
        """The cells to try.

        `unnamed` includes symbols that no rule names even where the rules expect none. `unknown` says whether a
        value may be unknown; None means only where a rule tests for that.
        """
        cells = {}
        for name, domain in self.domains.items():
            other = unnamed or domain.ordered or domain.invites_other
            tested = any(test.mentions_unknown for test in domain.attribute.tests)
            cells[name] = [cell for cell in self.domains[name].examples if other or cell != OTHER]
            cells[name] += [UNKNOWN] * (tested if unknown is None else unknown)
        return cells

    def states(self, answers: Answers) -> list[State]:
        if len(self.engines) == 1:
            return [self.engines[0].state(answers)]
        # One base's `Values` may lack a value that the other's has.
        return [
            engine.state(
                {name: engine.domains[name].admitted(cell) for name, cell in answers.items() if name in engine.domains}
            )
            for engine in self.engines
        ]

    def _different(self, name: str, cells: list[int], states: Sequence[State]) -> list[int]:
        """One cell for each different effect on the rules that are still live."""
        stages = [
            (stage.tests[name], stage.everything if goal == self._whole else state.standings[goal].live)
            for engine, state in zip(self.engines, states, strict=True)
            for goal, stage in engine.stages.items()
            if name in stage.tests
        ]
        domains = [engine.domains[name] for engine in self.engines if name in engine.domains]
        effects: dict[tuple[int, ...], int] = {}
        for cell in cells:
            unknown = (not domain.admitted(cell) for domain in domains)
            effects.setdefault((*unknown, *(tests.fails(cell) & live for tests, live in stages)), cell)
        return list(effects.values())

    def find(
        self,
        step: Callable[[Sequence[State]], Step],
        cells: Mapping[str, list[int]],
        budget: Budget,
        start: Answers | None = None,
    ) -> Iterator[Answers]:
        """Each set of answers at which `step` says True, depth first."""
        stack = [start or {}]
        while stack:
            answers = stack.pop()
            budget.spend(self._step_cost)
            states = self.states(answers)
            if (name := step(states)) is True:
                yield answers
            elif isinstance(name, str):
                budget.spend(len(cells[name]))
                stack += [answers | {name: cell} for cell in reversed(self._different(name, cells[name], states))]

    def example(self, answers: Answers) -> Example:
        example: Example = {}
        for name, cell in answers.items():
            value, kind = self.domains[name].examples.get(cell), self.domains[name].kind
            if isinstance(value, float):
                value = (
                    spell(value, kind)
                    if kind is Kind.DATE
                    else int(value)
                    if value.is_integer() and abs(value) < 1e15
                    else value
                )
            example[name] = value
        return example

    def completed(self, answers: Answers, cells: Mapping[str, list[int]]) -> Answers:
        """With some value for each input that does not matter, so that the case can be run as it stands."""
        inputs = dict.fromkeys(name for engine in self.engines for name in engine.inputs)
        return {name: answers[name] if name in answers else cells[name][0] for name in inputs}


def waiting_on(engine: Engine, state: State, goal: str, rules: int) -> str:
    """An input that the first of these waiting rules needs, through its sub-goals if need be."""
    while True:
        place = engine.place[goal]
        rule = engine.stages[goal].first(rules)
        goal = next(
            it.attribute
            for it in rule.conditions
            if it.attribute not in state.cells and engine.place.get(it.attribute, -1) < place
        )
        if goal not in engine.stages or not (standing := state.standings[goal]).live:
            return goal
        rules = standing.waiting


def case_text(example: Example) -> str:
    parts = [
        f"{name_text(name)} is {value_text(value) if isinstance(value, str) else spell(value)}"
        for name, value in example.items()
    ]
    return " and ".join(parts) or "nothing is given"

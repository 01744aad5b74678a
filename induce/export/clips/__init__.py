"""The program as rules for CLIPS.

The `.clp` files here open every export. Then each input has a defrule that reads it, each rule one that proposes it as
a candidate, and each concluded attribute one that decides among its candidates.
"""

from collections import Counter
from importlib.resources import files

from induce.engine.compiling import compile_base
from induce.engine.program import Program, Stage
from induce.errors import InduceError
from induce.export.clips.inputs import reading_of
from induce.export.clips.literals import NONE, string, truth
from induce.export.clips.rules import defrule
from induce.export.options import ExportOptions
from induce.kb.model import KnowledgeBase
from induce.words import quoted

_RUNTIME = ("facts.clp", "reading.clp", "deciding.clp")


def _inputs_of(program: Program) -> list[str]:
    inputs = dict.fromkeys(name for goal in program.wanted for name in program.goals[goal].inputs)
    for goal in program.wanted:
        if goal in inputs:
            raise InduceError(f"CLIPS cannot express {quoted(goal)} as a goal and a question at once; choose one goal")
    return list(inputs)


def _reading_rule(place: int, program: Program, name: str) -> str:
    return f"(defrule read-{place}\n  =>\n  (learn {string(name)} {reading_of(program.attributes[name])}))"


def _deciding_rule(place: int, program: Program, stage: Stage, is_asked: bool) -> str:
    """Its salience makes it wait for every candidate, and for the stages before it."""
    if_all_fail = reading_of(program.attributes[stage.name]) if is_asked else NONE
    arguments = [string(stage.name), truth(stage.name in program.wanted), if_all_fail, *map(string, stage.needs)]
    return f"(defrule decide-{place}\n  (declare (salience -{place}))\n  =>\n  (decide {' '.join(arguments)}))"


def program_text(program: Program) -> str:
    parts = [files(__name__).joinpath(name).read_text("utf-8").rstrip() for name in _RUNTIME]
    inputs = _inputs_of(program)
    never_concluded = [name for name in inputs if name not in program.stages]
    for place, name in enumerate(never_concluded, 1):
        parts.append(_reading_rule(place, program, name))
    uses: Counter[int] = Counter()
    for place, stage in enumerate(program.stages.values(), 1):
        for rule in stage.rules:
            # Numbers are only labels, and a second defrule of the same name would replace the first.
            uses[rule.number] += 1
            suffix = f"-{uses[rule.number]}" if uses[rule.number] > 1 else ""
            parts.append(defrule(f"rule-{rule.number}{suffix}", program, stage, rule))
        parts.append(_deciding_rule(place, program, stage, stage.name in inputs))
    return "\n\n".join(parts) + "\n"


def render(kb: KnowledgeBase, goal: str | None, options: ExportOptions) -> str:
    return program_text(compile_base(kb, goal))

"""A Python module that needs only the standard library: the program as tables, and a copy of the reference engine."""

from induce.engine.compiling import compile_base
from induce.engine.program import Attribute, Formula, Program, Rule, Stage, Test
from induce.export.options import ExportOptions
from induce.export.python.bundling import bundle
from induce.export.python.literals import Source, literal
from induce.export.spellings import possible_codes
from induce.kb.model import KnowledgeBase

_RECORDS = "induce.engine.program"
_CALLS = "induce.export.python.calls"
_DOCSTRING = '''"""Rules exported by induce. Call predict(case) or explain(case) with a dict keyed like INPUTS.

The rules are in STAGES, after the records that they are made of. Below them is induce's own engine. Where an unknown
value leaves the rules undecided, the result is a guess from their evidence or, if they have none, there is no
conclusion. A value that cannot be read with certainty is a ValueError.
"""'''
_ENDING = """PROGRAM = Program(tuple(GOALS), PLANS, STAGES, ATTRIBUTES)
_CALLS = Calls(PROGRAM)
predict, explain = _CALLS.predict, _CALLS.explain"""


def _bare_formula(formula: Formula | None) -> Formula | None:
    """The module explains nothing in words, so it needs none."""
    return formula and Formula(formula.tree, formula.names)


class _Tables:
    """The parts of a program as they are written out. A rule names its tests by their text."""

    def __init__(self) -> None:
        self.tests: dict[str, Test] = {}
        self._names: dict[int, str] = {}

    def _mention(self, test: Test) -> Source:
        if test.key not in self._names:
            # A learned `?` and a hand-written one are written alike.
            name = f"{test.text} ({test.key})" if test.text in self.tests else test.text
            self._names[test.key] = name
            self.tests[name] = test._replace(formula=_bare_formula(test.formula), text="", words="")
        return Source(f"TESTS[{literal(self._names[test.key])}]")

    def _rule(self, rule: Rule) -> Rule:
        return rule._replace(
            tests=tuple(map(self._mention, rule.tests)),  # type: ignore[arg-type]
            formula=_bare_formula(rule.formula),
            evidence=rule.evidence and rule.evidence._replace(words=None),
            same_evidence=0,
            label="",
            words="",
        )

    def stage(self, stage: Stage) -> Stage:
        return stage._replace(rules=tuple(map(self._rule, stage.rules)))


def _with_codes(attribute: Attribute) -> Attribute:
    return attribute._replace(missing_codes=tuple(possible_codes(attribute))) if attribute.askable else attribute


def _tables(program: Program) -> list[str]:
    tables = _Tables()
    stages = {name: tables.stage(stage) for name, stage in program.stages.items()}
    inputs = {name: program.attributes[name].kind for goal in program.wanted for name in program.goals[goal].inputs}
    attributes = {name: _with_codes(attribute) for name, attribute in program.attributes.items()}
    described = [
        ("What can be concluded.", "GOALS", list(program.wanted)),
        ("What a case may give. One that rules conclude is used only if they all fail.", "INPUTS", inputs),
        ("Each condition, with the regions of its attribute in which it holds.", "TESTS", tables.tests),
        ("The rules for each attribute, sub-goals first.", "STAGES", stages),
        ("What each attribute can be. A number among its missing_codes is refused.", "ATTRIBUTES", attributes),
        ("The order in which each goal is worked out.", "PLANS", program.goals),
    ]
    return [f"# {comment}\n{name} = {literal(table)}" for comment, name, table in described]


def render(kb: KnowledgeBase, goal: str | None, options: ExportOptions) -> str:
    imports, sources = bundle([(_CALLS, "Calls")])
    records = sources.pop(_RECORDS)
    tables = "\n\n".join(_tables(compile_base(kb, goal)))
    return "\n\n\n".join([f"{_DOCSTRING}\n\n{imports}", records, tables, *sources.values(), _ENDING]) + "\n"

"""A rule as a defrule, which proposes it as a candidate unless it is false.

(defrule rule-7
  (known "age" ?v1&"old"|blank|unknown|unsure)
  =>
  (assert (candidate (attribute "profit") (rule 7) (position 0) (conclusion 0) (value "down") (seen-as "down")
    (either-way FALSE) (holds (neq ?v1 blank unknown unsure)))))
"""

from collections.abc import Mapping

from induce.engine.program import NO_VALUE, Attribute, Program, Rule, Stage, Test, is_among
from induce.export.clips.conclusions import conclusion_of, figures_of
from induce.export.clips.literals import BLANK, NONE, UNKNOWN, UNSURE, number, string, truth, values_of


def _without_a_value(test: Test, result: bool | None) -> list[str]:
    """The symbols for which a test is true, false or, for None, undecided."""
    results = {BLANK: test.if_blank, UNKNOWN: test.if_unknown, UNSURE: None, NONE: test.if_no_value}
    return [symbol for symbol in results if results[symbol] is result]


def _not_false(test: Test, attribute: Attribute, variable: str) -> str:
    """A constraint that admits all for which the test is true or undecided."""
    values = values_of(attribute, test.values)
    if test.op in ("is not", "is not ?"):
        return "".join(f"&~{failing}" for failing in [*values, *_without_a_value(test, False)])
    if test.bound is not None:
        values = [f":(and (numberp {variable}) ({test.op} {variable} {number(test.bound, attribute.kind)}))"]
    return "&" + "|".join([*values, *_without_a_value(test, None), *_without_a_value(test, True)])


def _passes_in(test: Test, region: int) -> bool:
    return test.if_no_value if region == NO_VALUE else is_among(region, test.regions)


def _can_go_either_way(rule: Rule, attributes: Mapping[str, Attribute]) -> bool:
    """Whether each attribute that can leave it undecided has values that pass its tests, and values that do not."""
    tests_of: dict[str, list[Test]] = {}
    for test in rule.tests:
        if test.if_blank is None:
            tests_of.setdefault(test.attribute, []).append(test)
        elif test.if_unknown is None:
            # A learned `?` turns on whether there is a blank, which no region says.
            return False
    for name, tests in tests_of.items():
        results = {all(_passes_in(test, region) for test in tests) for region in attributes[name].possible}
        if results != {True, False}:
            return False
    return True


def _slots(program: Program, stage: Stage, rule: Rule) -> dict[str, str]:
    conclusion = conclusion_of(rule, program.attributes[stage.name])
    slots = {
        "attribute": string(stage.name),
        "rule": str(rule.number),
        "position": str(rule.position),
        "conclusion": str(rule.conclusion),
        "value": conclusion.value,
        "seen-as": conclusion.seen_as,
    }
    # Evidence further down the chain would change the figures.
    if stage.name in program.wanted and not program.goals[stage.name].uncertain:
        slots |= figures_of(rule, stage)
    # Only a `?` asks whether a sub-goal is open.
    is_asked_about = not stage.passes_guesses
    slots["either-way"] = truth(is_asked_about and _can_go_either_way(rule, program.attributes))
    return slots


def _all_of(claims: list[str]) -> str:
    if len(claims) > 1:
        return f"(and {' '.join(claims)})"
    return claims[0] if claims else truth(True)


def defrule(title: str, program: Program, stage: Stage, rule: Rule) -> str:
    lines, decided = [f"(defrule {title}"], []
    for place, test in enumerate(rule.tests, 1):
        variable = f"?v{place}"
        constraint = _not_false(test, program.attributes[test.attribute], variable)
        lines.append(f"  (known {string(test.attribute)} {variable}{constraint})")
        decided.append(f"(neq {variable} {' '.join(_without_a_value(test, None))})")
    slots = " ".join(f"({slot} {content})" for slot, content in _slots(program, stage, rule).items())
    return "\n".join([*lines, "  =>", f"  (assert (candidate {slots}", f"    (holds {_all_of(decided)}))))"])

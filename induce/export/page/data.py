"""All that the page's script is told: the base as the engine has prepared it, the phrases, and the constants."""

from induce.export.page.forms import Form, attribute_form, condition_form, form, question_form
from induce.export.page.stages import stage_form
from induce.infer import arithmetic, asking, explanations, facts, matching, outcomes, verdicts, worlds
from induce.infer.consultation import Consultation
from induce.infer.domain import UNKNOWN
from induce.infer.engine import Engine
from induce.infer.facts import IS_TRUE, TRUTH, subject_of
from induce.infer.wording import PHRASES
from induce.kb.attributes import date_partners
from induce.kb.model import Condition, Op

_TUNING = {
    arithmetic: "RELATIVE_SLACK ABSOLUTE_SLACK MOST_RELATIVE_SLACK CANCELLED SIGNIFICANT_DIGITS",
    asking: "RULES_WEIGHED ENDING LATER_CONDITION LEAST_COST",
    explanations: "MOST_RULES_SHOWN",
    facts: "FIRST_DATE LAST_DATE",
    matching: "MOST_STEPS",
    outcomes: "SEPARATOR DEVIATIONS_FOR_80_PERCENT TIE_DECIMALS",
    verdicts: "NEAR_AVERAGE DIGITS_OF_INTERVAL",
    worlds: "MOST_WORLDS",
}


def _goal_form(engine: Engine) -> Form:
    kb, goal = engine.kb, engine.goal
    return form(
        name=goal,
        order=list(engine.stages),
        inputs=engine.inputs,
        uncertainBelow=[name for name in engine.stages if name in engine.uncertain and name != goal],
        sumsShown=[name for name in kb.needs[goal] if kb.is_summed(name) and name not in (goal, *kb.goals)],
        riskBelow=engine.for_risk_below and _goal_form(engine.for_risk_below),
    )


def _questions(engines: list[Engine]) -> list[Form]:
    kb, questions = engines[0].kb, dict[str, Form]()
    pairs = date_partners(kb)
    for engine in engines:
        session = Consultation(kb, engine.goal)
        for name in (name for name in engine.inputs if name not in questions):
            partners = [other for pair in pairs if name in pair for other in pair if other != name]
            questions[name] = question_form(session.prompt(name), engine.domains[name], partners)
    return list(questions.values())


def base_data(engines: list[Engine]) -> Form:
    """Only what these engines' goals need goes into the page."""
    kb, places = engines[0].kb, dict[Condition, int]()
    domains = {name: domain for engine in engines for name, domain in engine.domains.items()}
    stages = {name: stage for engine in engines for name, stage in engine.stages.items()}
    stage_forms = [stage_form(it, lambda test: places.setdefault(test, len(places))) for it in stages.values()]
    return form(
        goals=list(map(_goal_form, engines)),
        questions=_questions(engines),
        attributes=[attribute_form(kb, domain) for domain in domains.values()],
        stages=stage_forms,
        tests=[condition_form(it, None if subject_of(kb, it) is it else domains[it.attribute]) for it in places],
        advice=[form(name=name, value=value, text=text) for (name, value), text in kb.advice.items() if name in stages],
        hasCosts=bool(kb.costs),
        truth=form(
            cells=[TRUTH.cell("false"), UNKNOWN, TRUTH.cell("true")],
            completions=TRUTH.completions,
            test=condition_form(IS_TRUE, TRUTH),
        ),
        isUnknown=condition_form(Condition("", Op.UNKNOWN), TRUTH),
        phrases=PHRASES,
        tuning={name: getattr(module, name) for module, names in _TUNING.items() for name in names.split()},
    )

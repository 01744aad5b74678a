"""The DMN export against the reference engine: in the tests' own evaluator, and under `.ci/kie` in Apache KIE."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest

from induce.engine.prepared import Engine
from induce.engine.reference.arithmetic import evaluate, failure
from induce.engine.reference.conditions import UNDECIDED, truth_of_all
from induce.engine.reference.facts import is_open
from induce.engine.reference.outcomes import conclude
from induce.errors import InduceError
from induce.export.decisions.names import Names
from induce.kb.parser import parse_kb
from induce.values import DAY, EPOCH, Kind, parse_ordered
from tests.conformance.bases import BASES, written
from tests.conformance.samples import DONT_KNOW, Gap, answers_of, hold_to_reference, sample
from tests.decisions import test_kie
from tests.decisions.evaluator import Model
from tests.export.runners import exported
from tests.verify.small_worlds import as_if_learned, text_of

REFUSED = {"time": "go round at midnight", "summed-times": "adds no times"}
VALUE = ("predicted",)


def has_something_open(own, place):
    """An input or a sub-goal that is not known, or a rule that a formula without a value leaves undecided."""
    run = own.runs[place]
    facts = [*run.facts.given.values(), *run.facts.known.values()]
    if any(is_open(fact.state) and not fact.members for fact in facts):
        return True
    rules = [rule for stage in own.engine.stages.values() for rule in stage.rules]
    return any(truth_of_all(rule.tests, run.facts) == UNDECIDED for rule in rules)


def first_rule_holds_on_inputs(own, place):
    """The plain case that DMN must answer, whatever else is null."""
    run = own.runs[place]
    if len(run.results) > 1 or run.top.stage.method != "first match" or run.top.verdict.rule is None:
        return False
    is_refused = any(value is not None and is_open(run.facts[name].state) for name, value in own.cases[place].items())
    is_alone = run.top.verdict.candidates.rules.bit_count() == 1
    return is_alone and not is_refused and not any(own.engine.attributes[name].range for name in run.facts.given)


def reasons_past_an_unknown(own, place):
    return has_something_open(own, place) and not first_rule_holds_on_inputs(own, place)


GAPS = [
    Gap("a guess", VALUE, lambda own, place: own.outcomes[place].guessed, "support-tree"),
    Gap("an answer that holds whatever an unknown or refused value is", VALUE, reasons_past_an_unknown, "either-way"),
]


def as_input(value, kind):
    """As JSON. NotImplemented for a value that the input's type does not have."""
    if value is None:
        return None
    if kind == "boolean":
        return {"true": True, "false": False}.get(value, NotImplemented)
    if kind not in ("date", "time", "date and time"):
        return value
    moment = EPOCH + timedelta(seconds=value)
    if kind == "date":
        return NotImplemented if value % DAY else moment.date().isoformat()
    if kind == "time":
        return moment.time().isoformat() if 0 <= value < DAY else NotImplemented
    return moment.replace(tzinfo=None).isoformat()


def context_of(case, kb, model):
    """None for a case that DMN cannot be given. Its null is a blank, and it has nothing for "don't know"."""
    names, context = Names(kb.attributes, ()).of, {}
    for name, value in case.items():
        own = f"{names[name]} as given" if name in kb.rules_for else names[name]
        context[own] = NotImplemented if value == DONT_KNOW else as_input(value, model.input_types[own])
    return None if NotImplemented in context.values() else context


def leaves_floats(tree, number_of):
    """Whether some part of a formula is too large for a float, or too small to tell from 0."""
    if not isinstance(tree, tuple):
        return False
    if failure(tree, number_of) == "overflow" or (tree[0] == "exp" and evaluate(tree, number_of) == 0):
        return True
    return any(leaves_floats(part, number_of) for part in tree[1:])


def is_beyond_the_engines_numbers(own, place):
    """FEEL's decimals tell apart what agrees to 12 digits, and hold what a float cannot."""
    rules = [rule for stage in own.engine.stages.values() for rule in stage.rules]
    if any(rule.formula and leaves_floats(rule.formula.tree, own.runs[place].facts.number) for rule in rules):
        return True
    numbers = [value for value in own.cases[place].values() if isinstance(value, float)]
    calculates = any(rule.formulas for rule in own.kb.rules)
    return calculates and any(float(f"{number:.12g}") != number for number in numbers)


def as_predicted(result, expected, kind):
    """A result in the reference's spelling. Its list is in the order of the rules, and not the best first."""
    if isinstance(result, list):
        is_the_same = isinstance(expected, tuple) and sorted(result) == sorted(expected)
        return "; ".join(expected if is_the_same else result)
    if isinstance(result, bool):
        return str(result).lower()
    if result is None or kind is Kind.SYMBOL or not isinstance(expected, str):
        return result
    number = parse_ordered(result, kind) if isinstance(result, str) else result
    return expected if number == parse_ordered(expected, kind) else result


@pytest.fixture(params=["evaluator", pytest.param("kie", marks=pytest.mark.kie)])
def engine_for(request):
    """From the text of a model to a function that runs it."""
    if request.param == "kie":
        return lambda xml: partial(test_kie.run, xml)
    return lambda xml: Model(xml).run


@pytest.mark.parametrize("base", BASES)
def test_it_gives_the_references_answer(base, engine_for):
    own = sample(base)
    if base in REFUSED:
        with pytest.raises(InduceError, match=REFUSED[base]):
            exported(own.kb, "dmn", own.engine.goal)
        return
    xml, goal = exported(own.kb, "dmn", own.engine.goal), own.engine.goal
    model, run = Model(xml), engine_for(xml)
    contexts = [context_of(case, own.kb, model) for case in own.cases]
    usable = [place for place, context in enumerate(contexts) if context is not None]
    kept = [place for place in usable if not is_beyond_the_engines_numbers(own, place)]
    assert kept
    rows = []
    for place in kept:
        result = run(contexts[place]).get(Names(own.kb.attributes, ()).of[goal])
        rows.append({"predicted": as_predicted(result, own.outcomes[place].value, own.kind(goal))})
    fields = {field: [getattr(own, field)[place] for place in kept] for field in ("cases", "runs", "outcomes")}
    hold_to_reference(own._replace(**fields), rows, GAPS)


ASKS = "If s is ? | then g is ask", "Otherwise g is go"
LEARNED_MARK = as_if_learned(["If s is ?\nthen g is rare", "Otherwise g is usual"])
BAD = "If x >= 1 | then g is yes", "Otherwise g is no"
CHANGES = {
    "a Range settles a formula": (written("Let s = max(x, 10)", "Range x | 0 to 4", *ASKS), {"x": None}, None),
    "no Range does": (written("Let s = max(x, 10)", *ASKS), {"x": None}, "ask"),
    "a calculated fraction": (written("Let s = x / 2", "Range s | 0 to 9, whole", *ASKS), {"x": 1.0}, "go"),
    "a failed formula is no blank": (parse_kb(text_of(["Let s = 1 / x", *LEARNED_MARK])), {"x": 0.0}, None),
    "null is a blank": (parse_kb(text_of(LEARNED_MARK)), {"s": None}, "rare"),
    "beside yes and no": (written("If a is yes | then g is go", "Otherwise g is stop"), {"a": "yse"}, None),
    "an empty collection": (written("Collect g", "If x > 6 | then g is high"), {"x": 1.0}, []),
    "an open collection": (written("Collect s", "If x > 6 | then s is high", *ASKS), {"x": None}, None),
    "a risk over one": (written(*BAD, "Risk g is yes = y / 2"), {"x": 1.0, "y": 3.0}, None),
    "a risk of one": (written(*BAD, "Risk g is yes = y / 2"), {"x": 1.0, "y": 2.0}, "yes"),
    "a risk that is not known": (written(*BAD, "Risk g is yes = y / 2"), {"x": 1.0, "y": None}, "yes"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_guards_know_what_null_means(change, engine_for):
    kb, case, expected = CHANGES[change]
    assert engine_for(exported(kb, "dmn"))(case).get("g") == expected
    engine = Engine(kb, "g")
    value = conclude(engine.reasoner, answers_of(engine, case)).value
    assert expected is None or value == (tuple(expected) if isinstance(expected, list) else expected)


def test_a_risk_that_a_mistaken_subgoal_could_spoil_is_refused():
    kb = written("If x > 1 | then s is 1 [8 of 10, 5 2]", "Otherwise s is 5 [3 of 3]", *BAD, "Risk g is yes = s / 2")
    with pytest.raises(InduceError, match='the Risk of "g"'):
        exported(replace(kb, declared_goals=("g",)), "dmn")

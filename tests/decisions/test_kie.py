"""Apache KIE runs the exported models. .ci/kie starts it."""

import json
import os
import random
import urllib.request

import pytest

import induce as api
from induce.engine.consultation import Consultation
from induce.export.decisions.names import Names
from induce.values import Kind, spell
from tests.decisions.models import decide, imported, random_model
from tests.decisions.test_trips import CALENDAR
from tests.oracle import Unknown, conclude, random_case, random_text

pytestmark = pytest.mark.kie
BASES = int(os.environ.get("INDUCE_TEST_KIE_BASES", 150))


def post(path, body, kind):
    request = urllib.request.Request(os.environ["INDUCE_TEST_KIE"] + path, body.encode(), {"Content-Type": kind})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return json.load(reply)


def errors(model):
    return [it["message"] for it in post("/jitdmn/validate", model, "application/xml") if it["severity"] == "ERROR"]


def run(model, context):
    return post("/jitdmn", json.dumps({"model": model, "context": context}), "application/json")


def agree(theirs, ours):
    if isinstance(theirs, list):
        return ours is not None and sorted(theirs) == sorted(ours)
    if isinstance(theirs, bool):
        return str(theirs).lower() == ours
    return theirs == (pytest.approx(ours, abs=1e-9) if isinstance(ours, float) else ours)


@pytest.mark.parametrize("seed", range(BASES))
def test_random_bases(seed):
    rng = random.Random(seed)
    rules = api.parse(random_text(rng, evidence=seed % 3 == 0, blanks=seed % 2 == 0))
    model = rules.export("dmn")
    assert errors(model) == []
    for unknown in [0] * 6 + [0.3] * 6:
        case = {name: value for name, value in random_case(rng, unknown).items() if name in rules.kb.attributes}
        theirs, ours = run(model, case).get("g"), Consultation(rules.kb, "g", case).outcome
        if theirs is not None:
            assert agree(theirs, ours.value) and not ours.guessed, case
        elif not unknown and ours.value is not None:
            # Only a formula over a sub-goal without a value puts an unknown into a complete case.
            with pytest.raises(Unknown):
                conclude(rules.kb, dict.fromkeys("abxy") | case)


def some_case(kb, rng):
    def value(name, attribute):
        if attribute.kind is Kind.SYMBOL:
            return rng.choice(attribute.values or ["x"])
        bounds = [it.bound for it in attribute.tests if it.compares and not it.formula]
        bounds += [end for it in (attribute.range, kb.clips.get(name)) if it for end in it[:2] if abs(end) < 1e99]
        step = {Kind.DATE: 86400, Kind.TIME: 60}.get(attribute.kind, 1)
        number = rng.choice(bounds or [1_704_067_200 if step > 60 else 2]) + step * rng.choice([0, 0, 1, -1, 5, 40])
        number = min(max(number, attribute.range.low), attribute.range.high) if attribute.range else number
        return number if step == 1 else spell(number, attribute.kind)

    return {name: value(name, it) for name, it in kb.attributes.items() if name not in kb.rules_for}


def as_feel(value, kind):
    if kind is Kind.TIME:
        return f"{value:0>5}:00"
    return {"true": True, "false": False}.get(value, value)


@pytest.mark.filterwarnings("ignore::induce.InduceWarning")
def test_examples_and_learned_rules(folder, shared):
    bases = [api.load(path) for path in sorted(folder.glob("examples/*.kb"))] + [api.parse(CALENDAR)]
    bases += [api.build("examples/support.csv", method=method) for method in ("tree", "rules")]
    bases += [
        api.build(next(shared.glob("risk/*.csv")), method="points"),
        api.build(next(shared.glob("numbers/*.csv"))),
    ]
    rng = random.Random(0)
    for rules in bases:
        model, kb, answered = rules.export("dmn"), rules.kb, 0
        assert errors(model) == []
        names = Names(kb.attributes, ()).of
        for _ in range(12):
            case = some_case(kb, rng)
            results = run(model, {names[name]: as_feel(it, kb.attributes[name].kind) for name, it in case.items()})
            for goal in kb.goals:
                theirs, ours = results.get(names[goal]), Consultation(kb, goal, case).outcome.value
                assert agree(theirs, ours) or (theirs is None and any(map(kb.askable, kb.rules_for))), (goal, case)
                answered += theirs is not None
        assert answered, kb.goals


@pytest.mark.filterwarnings("ignore::induce.InduceWarning")
def test_imported_models_agree_on_other_cases_than_the_kit_has(shared):
    rng = random.Random(0)
    for path in sorted(shared.glob("dmn/tck/*/*.dmn")):
        if "lending" in path.name or "arithmetic" in path.name:
            continue
        kb = api.load(path).kb
        for case in (some_case(kb, rng) for _ in range(15)):
            results = run(path.read_text(), {name: as_feel(it, None) for name, it in case.items()})
            for goal in kb.goals:
                decision, _, output = goal.partition(".")
                theirs, ours = results[decision], Consultation(kb, goal, case).outcome.value
                if goal in kb.collected:
                    items = theirs if isinstance(theirs, list) else [theirs] * (theirs is not None)
                    theirs = [sorted(it.values()) if isinstance(it, dict) else [it] for it in items]
                    theirs = [it for at, it in enumerate(theirs) if it not in theirs[:at]]
                    assert theirs == [sorted(it.split(", ")) for it in ours or ()], (path.name, case)
                else:
                    assert agree(theirs[output] if output and theirs else theirs, ours), (path.name, case)


@pytest.mark.parametrize("seed", range(BASES))
def test_random_tables_import_to_what_kie_decides(seed):
    kb = imported(model := random_model(rng := random.Random(seed)))
    for _ in range(8):
        case = {"x": rng.randint(0, 4), "y": rng.randint(0, 2), "s": rng.choice("abc")}
        case |= {name: rng.random() < 0.4 for name in "pq"}
        theirs, ours = run(model, case)["d"], decide(kb, **case)
        if "d" in kb.collected:
            assert list(dict.fromkeys([theirs] if isinstance(theirs, str) else theirs or ())) == list(ours or ()), case
        else:
            assert agree(theirs, ours), case

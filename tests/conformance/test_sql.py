"""The exported query against the reference engine. INDUCE_TEST_SEEDS sets the number of random bases."""

import math
import random
from functools import cache

import pytest

from induce.engine.reference.facts import is_open
from induce.engine.reference.first_match import Chosen
from induce.engine.reference.scenarios import Scenario, _facts_before, _split
from induce.export.options import ExportOptions
from induce.export.sql import reachability
from induce.export.sql.gaps import MOST_SCENARIOS
from induce.export.targets import export_of
from induce.values import Kind
from tests.conformance import bases
from tests.conformance.samples import DONT_KNOW, Gap, every_base, hold_to_reference, sample
from tests.export.runners import as_text, native

SQL_TYPES = {Kind.NUMBER: "DOUBLE PRECISION", Kind.DATE: "TIMESTAMP"}
EVERY_COLUMN = ("predicted", "guess", "rule", "confidence", "risk", "low", "high")


def stage_results(own, place):
    """What each stage makes of a case: as the rules state it, and in each scenario."""
    run = own.runs[place]
    results, scenarios = list(run.results.values()), [Scenario(1.0, {})]
    for name in *run.reasoner.goal.uncertain, own.engine.goal:
        method = run.reasoner.methods[name]
        results += [method.work_out(_facts_before(run, method.stage, scenario)) for scenario in scenarios]
        scenarios = [
            part for scenario in scenarios[:MOST_SCENARIOS] for part in _split(run, method.stage, scenario, set())
        ]
    return results


def has_range_in_a_formula(own, place):
    for result in stage_results(own, place):
        facts = result.facts
        for rule in result.stage.rules:
            for formula in filter(None, [rule.formula, *(test.formula for test in rule.tests)]):
                lacks_a_number = any(math.isnan(facts.number(name)) for name in formula.names)
                if lacks_a_number and not any(math.isnan(facts.ends(name)[0]) for name in formula.names):
                    return True
    return False


def has_number_by_open_rules(own, place):
    for result in stage_results(own, place):
        if isinstance(result, Chosen) and result.attribute.calculated:
            is_unsettled = result.verdict.candidates.rules and not result.verdict.agreed
            has_formulas = any(rule.constant is None for rule in result.stage.rules)
            if is_unsettled and (has_formulas or result.stage.name != own.engine.goal):
                return True
    return False


def has_open_subgoal_in_bands(own, place):
    for result in stage_results(own, place):
        for name in result.stage.bands:
            state = result.facts[name].state
            if is_open(state) and state.regions is not None:
                return True
    return False


def has_many_scenarios(own, place):
    stages = [own.engine.stages[name] for name in own.engine.plan.uncertain]
    ways = [
        2 ** len(stage.tested) if stage.tested else len(stage.classes) + 1 for stage in stages if stage.has_evidence
    ]
    return math.prod(ways) > MOST_SCENARIOS


def has_too_many_covers(own, place):
    """Only where the engine has to search, or where a sub-goal is left open."""
    for result in stage_results(own, place):
        if isinstance(result, Chosen) and result.verdict.candidates.unknowns and result.verdict.rule is None:
            return True
    return False


GAPS = {
    "only a range": Gap("a range carried through a formula", EVERY_COLUMN, has_range_in_a_formula, "benefit"),
    "leave open which": Gap("a number whose rule is open", EVERY_COLUMN, has_number_by_open_rules, "text-and-formula"),
    "terms of a sum": Gap("terms that test an open sub-goal", EVERY_COLUMN, has_open_subgoal_in_bands, "open-bands"),
    "overlap": Gap("rules that overlap in too many ways", EVERY_COLUMN, has_too_many_covers, "tangled-list"),
    "different things": Gap(
        "too many scenarios",
        ("predicted", "guess", "confidence", "risk", "low", "high"),
        has_many_scenarios,
        "twenty-findings",
    ),
}
"""By some words of the notice that `export` must give before the query may use the gap."""


def scored(database, own, as_stored=False):
    """A column is of its own type if `as_stored`, unless some case has a star in it."""
    cases = own.cases
    if as_stored:
        cases = [case for case in cases if DONT_KNOW not in case.values()]
    types = {name: SQL_TYPES.get(own.kind(name), "TEXT") if as_stored else "TEXT" for name in own.engine.inputs}

    def cell(name, value):
        if value == DONT_KNOW:
            return value
        return as_text(value, own.kind(name)) if types[name] == "TEXT" else native(value, own.kind(name))

    rows = database.score(own.kb, types, [tuple(cell(name, case[name]) for name in types) for case in cases])
    return [{column.removeprefix("predicted "): figure for column, figure in row.items()} for row in rows]


def notices_for(own, explain=True):
    return export_of(own.kb, "sql", options=ExportOptions(explain=explain)).notices


def gaps_for(own):
    notices = notices_for(own)
    gaps = [gap for words, gap in GAPS.items() if any(words in notice for notice in notices)]
    assert all(gap in gaps for gap in GAPS.values() if gap.shown_by == own.name)
    return gaps


@every_base
def test_the_query_gives_what_the_reference_does(database, base):
    own = sample(base)
    assert not (base in bases.LEARNED and notices_for(own))
    rows = scored(database, own)
    assert {"predicted", "guess", "rule", "confidence"} <= set(rows[0])
    for column in "risk", "low", "high":
        assert column in rows[0] or all(getattr(outcome, column) is None for outcome in own.outcomes)
    hold_to_reference(own, rows, gaps_for(own))
    if any(
        row["predicted"] is None and outcome.value is not None for row, outcome in zip(rows, own.outcomes, strict=True)
    ):
        assert notices_for(own, explain=False)


@pytest.mark.parametrize("base", ["thresholds", "generated-0", "generated-1", "points-blanks", "number-sum", "days"])
def test_columns_of_their_own_types(database, base):
    own = sample(base)
    kept = [place for place, case in enumerate(own.cases) if DONT_KNOW not in case.values()]
    without_stars = own._replace(
        **{field: [getattr(own, field)[place] for place in kept] for field in ("cases", "runs", "outcomes")}
    )
    hold_to_reference(without_stars, scored(database, without_stars, as_stored=True), gaps_for(own))


def overlapping_list(seed, rules=25, classes="aabc"):
    """Rules that overlap as a learned list's do, over so few attributes that unknown values often settle nothing."""
    chance = random.Random(seed)

    def condition(name):
        blank = " or ?" if chance.random() < 0.15 else ""
        if name in "xyz":
            return f"{name} {chance.choice(['<', '>='])} {chance.randint(1, 3)}{blank}"
        return f"{name} {chance.choice(['is', 'is not'])} {chance.choice('pqr')}{blank}"

    entries = []
    for _ in range(rules):
        conditions = " | and ".join(map(condition, chance.sample("xyzuvw", chance.randint(2, 3))))
        entries.append(f"If {conditions} | then g is {chance.choice(classes)} [{chance.randint(5, 9)} of 10]")
    ending = ["Otherwise g is a [6 of 10]"] if seed % 2 else []
    return bases.written(*entries, *ending, *(f"Values {name} | p, q, r" for name in "uv"))


def tangled_list():
    """All the rules for one class and then all for the other, which between them cover most ways to answer."""
    chance, entries = random.Random(0), []
    for value in "a" * 60 + "b" * 5:
        conditions = [f"x{place} is {chance.choice(['yes', 'no'])}" for place in chance.sample(range(16), 4)]
        entries.append(f"If {' | and '.join(conditions)} | then g is {value} [9 of 10]")
    return bases.written(*entries)


def wide_tree(depth=9, classes=26):
    """A leaf for each way to answer so many questions."""
    chance, entries = random.Random(depth), []
    for leaf in range(2**depth):
        conditions = [f"x{level} {'>=' if leaf >> (depth - 1 - level) & 1 else '<'} 1" for level in range(depth)]
        right, wrong = chance.sample(range(classes), 2)
        evidence = f"[{chance.randint(6, 9)} of 10, c{wrong} 1]"
        entries.append(f"If {' | and '.join(conditions)} | then g is c{right} {evidence}")
    return bases.written(*entries)


OWN_BASES = {
    **{f"list-{seed}": lambda seed=seed: overlapping_list(seed) for seed in range(bases.SEEDS // 4)},
    "wide-tree": wide_tree,
    "tangled-list": tangled_list,
    "open-bands": lambda: bases.written(
        "If x < 1 | then s is p",
        "Otherwise s is q",
        "If s is p | then add 1 to g",
        "If s is q | then add 1 to g",
    ),
}


@cache
def own_sample(name):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(bases.BASES, name, OWN_BASES[name])
        return sample(name)


@pytest.mark.parametrize("base", OWN_BASES)
def test_bases_that_are_hard_for_sql(database, base):
    own = own_sample(base)
    assert bool(notices_for(own)) == (base in ("tangled-list", "open-bands"))
    hold_to_reference(own, scored(database, own), gaps_for(own))


@pytest.mark.parametrize("base", [name for name in bases.LEARNED if "tree" in name or "rules" in name])
def test_covers_say_what_pieces_do(database, base, monkeypatch):
    monkeypatch.setattr(reachability, "pieces_of", lambda space, stage, most: None)
    hold_to_reference(sample(base), scored(database, sample(base)))

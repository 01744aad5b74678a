"""What a base makes of some cases, written down in a form that any version can be held to.

`version_2/answers.jsonl` is what this module wrote when it was run with version 2.0 (99cf979) on the path:

    python -m tests.promises.recording > tests/promises/version_2/answers.jsonl
"""

import json
import random
import sys
import warnings
import zlib

import induce
from induce.kb.storage import stored_in
from induce.values import DAY, Kind, spell

CASES_FOR_A_BASE = 8
SHARES_UNKNOWN = (0, 0, 0.2, 0.5)


def rules_in(text):
    return induce.Rules(stored_in(text.encode(), "recorded.kb"))


def _rounded(figure):
    return float(f"{figure:.7g}") if isinstance(figure, float) else figure


def outcome_figures(outcome):
    """Value, confidence, rule, whether it is a guess, risk, and the ends of the interval."""
    value = list(outcome.value) if isinstance(outcome.value, tuple) else outcome.value
    rule = outcome.rule and outcome.rule.number
    figures = [value, outcome.confidence, rule, outcome.guessed, outcome.risk, outcome.low, outcome.high]
    return [_rounded(figure) for figure in figures]


def consultation_of(rules, case):
    """The questions, the outcome, and every line of `why` and `how`."""
    session, lines = rules.consult(goal=rules.kb.goals[-1]), []
    while question := session.question:
        lines += session.why()
        session.give(question.attribute, case.get(question.attribute))
        session.asked.append(question.attribute)
    lines += [*session.how(), *session.possibilities(), *session.unknowns()]
    return session.asked, outcome_figures(session.outcome), lines


def results_of(rules, case):
    with warnings.catch_warnings(action="ignore"):
        scored = outcome_figures(rules.consult(case, goal=rules.kb.goals[-1]).outcome)
        asked, consulted, lines = consultation_of(rules, case)
    said = f"{zlib.crc32(chr(10).join(lines).encode()):08x}"
    return {"case": case, "scored": scored, "asked": asked, "consulted": consulted, "said": said}


def _values_to_try(attribute):
    if attribute.kind is Kind.SYMBOL:
        return [*attribute.values, *attribute.values, "never seen"]
    bounds = [test.bound for test in attribute.tests if test.kind is not Kind.SYMBOL]
    if attribute.kind is Kind.NUMBER:
        return [*attribute.values, *(bound + step for bound in bounds for step in (-0.5, 0, 1)), 0, 1, 2, 3, 2.5, 700]
    step = DAY if attribute.kind is Kind.DATE else 600
    return [spell(bound + away, attribute.kind) for bound in bounds or [20 * step] for away in (-step, 0, step)]


def random_cases(kb, rng, count):
    inputs = [name for name in kb.attributes if name in kb.needed and kb.askable(name)]
    for at in range(count):
        unknown = SHARES_UNKNOWN[at % len(SHARES_UNKNOWN)]
        values = {name: rng.choice(_values_to_try(kb.attributes[name])) for name in inputs}
        yield {name: None if rng.random() < unknown else value for name, value in values.items()}


def _bases(seeds):
    from tests.conformance import bases as suite
    from tests.export.page import bases

    yield from (bases.example(name) for name in ("benefit", "car-fault", "curb-65", "loans", "wine"))
    yield from (bases.learned(*arguments) for arguments in bases.LEARNED.values())
    for seed in range(seeds):
        yield bases.random_page_base(random.Random(seed))
        yield suite.generated(seed) if seed % 3 == 0 else suite.in_every_form(seed)


def main(seeds=40):
    from induce.kb.writer import kb_text

    for number, kb in enumerate(_bases(int(seeds))):
        rules = rules_in(text := kb_text(kb))
        cases = random_cases(rules.kb, random.Random(number), CASES_FOR_A_BASE)
        print(json.dumps({"base": text, "results": [results_of(rules, case) for case in cases]}))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The engine gives what version 2.0 gave, but for the changes of behaviour that the changelog lists."""

import json
from pathlib import Path

import pytest

from induce.kb.attributes import is_yes_or_no
from induce.kb.record import learned_from_blanks
from tests.promises.recording import results_of, rules_in

RECORDED = [json.loads(line) for line in (Path(__file__).parent / "version_2/answers.jsonl").read_text().splitlines()]


def _is_changed_for_every_case(kb, case):
    """A result outside its Range, an empty collection, or another word beside yes and no may be involved."""
    has_ranged_result = any(name in kb.rules_for for name in kb.ranges)
    has_third_word = any(is_yes_or_no(kb.attributes[name].values) and case[name] == "never seen" for name in case)
    return has_ranged_result or has_third_word


def _is_changed_for_unknowns(kb):
    """A Range in a formula, a guessed sum, a learned `?` or a collection's `?` may be involved."""
    in_formulas = {name for rule in kb.rules for name in rule.names if rule.formulas}
    is_guessed = any(kb.is_summed(rule.attribute) and rule.evidence for rule in kb.rules)
    asks_if_empty = any(test.mentions_unknown for name in kb.collected for test in kb.attributes[name].tests)
    return bool(in_formulas & kb.ranges.keys() or is_guessed or asks_if_empty or learned_from_blanks(kb))


def _compared():
    """Each recorded result with today's, and whether all of it should be the same."""
    for recorded in RECORDED:
        rules = rules_in(recorded["base"])
        for then in recorded["results"]:
            if not _is_changed_for_every_case(rules.kb, then["case"]):
                yield rules.kb, then, results_of(rules, then["case"])


@pytest.fixture(scope="module")
def compared():
    return list(_compared())


def _is_empty_collection(result):
    return result["scored"][0] == []


def test_questions_results_and_explanations_that_no_change_touches(compared):
    pairs = [(then, now) for kb, then, now in compared if not _is_changed_for_unknowns(kb)]
    pairs = [(then, now) for then, now in pairs if not _is_empty_collection(now)]
    assert len(pairs) > 200
    assert [now for _, now in pairs] == [then for then, _ in pairs]


def test_a_case_without_unknowns_has_the_same_result(compared):
    pairs = [(then, now) for _, then, now in compared if None not in then["case"].values() and then["scored"][0]]
    pairs = [(then["scored"], now["scored"]) for then, now in pairs if not then["scored"][3]]
    assert len(pairs) > 200
    assert [now[0] for _, now in pairs] == [then[0] for then, _ in pairs]


def test_an_empty_collection_had_no_conclusion(compared):
    before = [then["scored"][0] for _, then, now in compared if _is_empty_collection(now)]
    assert before and set(before) == {None}

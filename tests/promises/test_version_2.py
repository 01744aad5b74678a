"""The engine gives what version 2.0 gave."""

import json
from pathlib import Path

import pytest

from tests.promises.recording import results_of, rules_in

RECORDED = [json.loads(line) for line in (Path(__file__).parent / "version_2/answers.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("number", range(len(RECORDED)))
def test_the_recorded_answers(number):
    rules = rules_in(RECORDED[number]["base"])
    for then in RECORDED[number]["results"]:
        assert results_of(rules, then["case"]) == then

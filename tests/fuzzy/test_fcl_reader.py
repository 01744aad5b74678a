import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from induce.errors import InduceError
from induce.fuzzy import Controller, parse_fcl

THERMOSTAT = (Path(__file__).parents[2] / "examples" / "thermostat.fcl").read_text()


@pytest.mark.parametrize(
    ("output", "name"),
    [
        ("TERM low := Ramp 0 1;", '"Ramp" is not supported'),
        ("TERM low := SINGLETONS (1, 0.5) (2, 1);", '"SINGLETONS" is not supported'),
        ("TERM low := Triangle 0 1 2 0.5;", "takes 3 numbers"),
        ("TERM low := Triangle 0 1.2.3;", "expected"),
        ("TERM low := Triangle -inf 1 2;", '"-inf" is not supported'),
        ("TERM low := TRIAN 0 2 1;", "left to right"),
        ("TERM low := (0, 0) (1, 2);", "from 0 to 1"),
        ("TERM low := GAUSS 1 0;", "deviation must be above 0"),
        ("TERM low := SShape 0 1; METHOD : COGS;", "Tsukamoto"),
        ("TERM low := TRIAN 0 1 2; TERM high := 3;", "beside singletons"),
        ("TERM low := TRIAN 0 1 2; RANGE := (5 .. 6);", "no area"),
        ("TERM low := 1; TERM LOW := 2;", "already"),
        ("TERM low := 1; METHOD : COGSS;", '"COGSS" is not supported'),
        ("TERM low := 1; LOCK : RANGE | PREVIOUS;", '"LOCK" is not supported'),
        ("TERM low := 1; DEFAULT := 1; DEFAULT := 2;", "twice"),
        ("TERM low := FUNCTION sin(a);", '"sin" is not supported'),
        ("TERM low := FUNCTION a ^ 2;", r"\^\) are not supported"),
        ("TERM low := Linear 1 2;", "a factor for each input"),
        ("TERM low := 1; (* open", "never closed"),
    ],
)
def test_an_output_is_refused_by_name_and_line(fcl, output, name):
    with pytest.raises(InduceError, match=name) as fault:
        parse_fcl(fcl(output=output), "t.fcl")
    assert str(fault.value).startswith("t.fcl, line 7")


@pytest.mark.parametrize(
    ("rules", "name"),
    [
        ("AND : HPROD;", '"HPROD" is not supported'),
        ("ACCU : DMAX;", '"DMAX" is not supported'),
        ("RULE 1 : IF a IS seldom on THEN y IS low;", '"seldom" is not supported'),
        ("RULE 1 : IF a IS any THEN y IS low;", '"any" is not supported'),
        ("RULE 1 : IF a IS on THEN y IS NOT low;", "in a conclusion"),
        ("RULE 1 : IF a IS on THEN y IS low WITH b;", "variable as a weight"),
        ("RULE 1 : IF a IS on THEN y IS low WITH 2;", "from 0 to 1"),
        ("RULE 1 : IF a IS on THEN y IS lo;", 'did you mean "low"'),
        ("RULE 1 : IF a IS on THEN b IS on;", "is an input"),
        ("RULE 1 : IF y IS low THEN y IS high;", "before any rule concludes"),
        ("RULE 1 : IF a on THEN y IS low;", 'expected "IS", but found "on"'),
        pytest.param(f"RULE 1 : IF {'NOT ' * 5000} a IS on THEN y IS low;", "nested", id="deep"),
    ],
)
def test_a_rule_block_is_refused_by_name_and_line(fcl, rules, name):
    with pytest.raises(InduceError, match=name) as fault:
        parse_fcl(fcl(rules))
    assert fault.value.line == 10


def test_two_accumulations_for_one_output_are_refused(fcl):
    with pytest.raises(InduceError, match="BSUM here but MAX on line 7"):
        parse_fcl(fcl("ACCU : BSUM; RULE 1 : IF a IS on THEN y IS low;", "TERM low := 1; ACCU : MAX;"))


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(") (", "), ("),
        lambda text: text.replace("(*", "/*").replace("*)", "*/"),
        lambda text: text.replace("IF error IS N", "if ERROR is n"),
        lambda text: re.sub(r"(THEN .*);", r"\1", text).replace("RULEBLOCK control", "RULEBLOCK"),
        lambda text: text.replace("-100 .. 100", "-100..100"),
    ],
)
def test_other_spellings_mean_the_same(respell):
    assert respell(THERMOSTAT) != THERMOSTAT
    assert parse_fcl(respell(THERMOSTAT)) == parse_fcl(THERMOSTAT)


def test_an_upright_edge_belongs_to_its_term(fcl):
    terms = parse_fcl(fcl(output="TERM low := TRAPE 0 0 1 1;")).outputs["y"].terms
    assert terms["low"].degree(np.array([-0.1, 0, 1, 1.1])).tolist() == [0, 1, 1, 0]


def test_one_of_several_blocks_must_be_chosen(fcl):
    with pytest.raises(InduceError, match="block="):
        parse_fcl(fcl() + THERMOSTAT)
    assert parse_fcl(fcl() + THERMOSTAT, block="Thermostat").name == "thermostat"


WORDS = THERMOSTAT.split(" ")


@given(st.integers(0, len(WORDS) - 1), st.sampled_from([*WORDS, "1e99", "nan", "\0"]))
def test_a_damaged_file_runs_or_is_refused(position, word):
    try:
        controller = Controller(parse_fcl(" ".join([*WORDS[:position], word, *WORDS[position + 1 :]])))
    except InduceError as fault:
        assert fault.line
    else:
        assert controller(error=1, rate=0).keys() == {"power"}

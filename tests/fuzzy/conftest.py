import pytest

from induce.fuzzy import Controller, parse_fcl

# Each input's value is its own degree of "on", so a test states its premises directly.
_TEXT = """FUNCTION_BLOCK test
VAR_INPUT a, b, c, d : REAL; END_VAR
VAR_OUTPUT y : REAL; END_VAR
FUZZIFY a TERM on := (0, 0) (1, 1); END_FUZZIFY FUZZIFY b TERM on := (0, 0) (1, 1); END_FUZZIFY
FUZZIFY c TERM on := (0, 0) (1, 1); END_FUZZIFY FUZZIFY d TERM on := (0, 0) (1, 1); END_FUZZIFY
DEFUZZIFY y
{output}
END_DEFUZZIFY
RULEBLOCK rules
{rules}
END_RULEBLOCK
END_FUNCTION_BLOCK
"""


@pytest.fixture
def fcl():
    """FCL text with the inputs a to d, whose output y is described on line 7 and whose rules are on line 10."""

    def text(rules="RULE 1 : IF a IS on THEN y IS low;", output="TERM low := TRIAN 0 2 4; TERM high := TRIAN 6 8 10;"):
        return _TEXT.format(output=output, rules=rules)

    return text


@pytest.fixture
def controller(fcl):
    return lambda *parts, **named: Controller(parse_fcl(fcl(*parts, **named)))

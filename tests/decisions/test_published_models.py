"""The models of the DMN Technology Compatibility Kit, and examples from Camunda and Apache KIE."""

from xml.etree import ElementTree

import pytest

from induce.engine.consultation import Consultation
from induce.errors import InduceError
from induce.kb.parser import parse_kb
from induce.kb.storage import open_kb


def plain(node):
    """A node of a test case as a value, a list or a dict."""
    if (items := node.find("{*}list")) is not None:
        return [plain(item) for item in items]
    if components := node.findall("{*}component"):
        return {it.get("name"): plain(it) for it in components}
    return node.find("{*}value").text


def flat(name, value):
    if isinstance(value, dict):
        return {path: it for part, inner in value.items() for path, it in flat(f"{name}.{part}", inner).items()}
    return {name: value}


def test_the_kit_gets_its_expected_results(shared):
    judged = 0
    for model in sorted((shared / "dmn/tck").glob("*/*.dmn")):
        if model.stem == "0004-lending":
            continue
        stored = open_kb(str(model))
        cases = ElementTree.parse(model.with_name(f"{model.stem}-test-01.xml")).findall("{*}testCase")
        for kb, case in ((kb, case) for kb in (stored.kb, parse_kb(stored.text)) for case in cases):
            given = {k: v for it in case.findall("{*}inputNode") for k, v in flat(it.get("name"), plain(it)).items()}
            given = {name: value for name, value in given.items() if name in kb.attributes}
            for result in case.findall("{*}resultNode"):
                for goal, expected in flat(result.get("name"), plain(result.find("{*}expected"))).items():
                    value = Consultation(kb, goal, given).outcome.value
                    if isinstance(expected, list):
                        items = (", ".join(it.values()) if isinstance(it, dict) else it for it in expected)
                        assert list(value) == list(dict.fromkeys(items)), (model.stem, given)
                    else:
                        assert value == (expected if isinstance(value, str) else pytest.approx(float(expected)))
                    judged += 1
    assert judged > 80


REFUSED = {
    "0004-lending": "line 519: the boxed function",
    "kie-Prequalification": 'boxed function .* "payment"',
    "camunda-consultantAssignment": 'line 287: in "Decide project priority", a script in javascript',
    "camunda-scoreEmployee": "a script .* in .employee.region == claim.region",
    "kie-loan-application-age-limit": 'in row 1 of "Approvement", a comparison of two texts',
}


def test_every_example_imports_or_is_refused_for_a_named_feature(shared):
    imported = 0
    for model in [*(shared / "dmn/real").glob("*.dmn"), *(shared / "dmn/tck").glob("*lending/*.dmn")]:
        if model.stem in REFUSED:
            with pytest.raises(InduceError, match=REFUSED[model.stem]):
                open_kb(str(model))
        else:
            stored = open_kb(str(model))
            unplaced = [
                [it._replace(line=None, origin=None) for it in kb.rules] for kb in (stored.kb, parse_kb(stored.text))
            ]
            assert unplaced[0] == unplaced[1]
            imported += 1
    assert imported == 11


@pytest.mark.parametrize(
    ("name", "goal", "given", "expected"),
    [
        ("camunda-dish-decision", "Dish", {"season": "Spring", "guestCount": 12}, "Stew"),
        (
            "camunda-dinnerDecisions",
            "Beverages",
            {"season": "Fall", "guestCount": 9, "guestsWithChildren": "true"},
            ("Guiness", "Apple Juice", "Water"),
        ),
        (
            "camunda-DetermineAccess",
            "Determine benefits.freeDrinks",
            {"bookingInfo.hotelCreditCard": "true", "bookingInfo.clubMembership": "Bronze"},
            1,
        ),
        (
            "camunda-fraudRating",
            "Determine Fraud Rating",
            {"paymentRejected": "true", "numberOfPayouts": 6, "historyOfFraud": "true", "claimAmount": 2000},
            -50 - 50 - 20 - 40 - 10,
        ),
        (
            "kie-TrafficViolation",
            "Should the driver be suspended?",
            {
                "Violation.Type": "speed",
                "Violation.Actual Speed": 130,
                "Violation.Speed Limit": 100,
                "Driver.Points": 13,
            },
            "Yes",
        ),
        ("kie-vacationDays", "compute Payroll.vacationDays", {"employee.address.country": "IT"}, 20),
    ],
)
def test_examples_give_what_their_tables_say(shared, name, goal, given, expected):
    kb = open_kb(str(shared / f"dmn/real/{name}.dmn")).kb
    assert Consultation(kb, goal, given).outcome.value == expected

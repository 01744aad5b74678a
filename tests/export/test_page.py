"""The page as a person uses it."""

from induce.kb.parser import parse_kb
from tests.export.suite import AWKWARD_VALUES, sample

FIRE = """
If smoke is yes
and heat >= 60
then alarm is fire
.
Otherwise alarm is quiet
.
Values smoke
yes, no
.
Prompt smoke
Is there smoke?
.
Advice alarm is fire
Leave the building.
.
"""


def test_a_whole_consultation_by_keyboard(open_page):
    page = open_page(parse_kb(FIRE))
    press = page.keyboard.press
    assert page.inner_text("h2") == "Is there smoke?"
    press("w")
    assert "Rule 1: alarm is fire" in page.inner_text("#why-panel")
    press("ArrowDown")
    press("Enter")
    press("Enter")
    assert "Give a number" in page.inner_text("#problem")
    page.keyboard.type("60\n")
    assert page.inner_text("h2") == "alarm is fire"
    assert page.inner_text(".advice") == "Leave the building."
    assert not page.is_visible("#how-panel")
    press("h")
    assert page.locator("#how-panel li.true").all_inner_texts() == ["smoke is yes", "heat >= 60"]

    press("b")
    press("d")
    assert page.inner_text("h2") == "No conclusion"
    assert page.locator("#possibilities li").all_inner_texts() == ["fire", "quiet"]
    press("ArrowDown")
    press("Enter")
    page.keyboard.type("59.9\n")
    assert page.inner_text("h2") == "alarm is quiet"
    press("s")
    press("2")
    assert page.inner_text("h2") == "alarm is quiet"
    assert page.locator("#answers li").count() == 1


def test_awkward_text_stays_text_and_fits_a_phone(open_page):
    page = open_page(sample("awkward").kb)
    page.set_viewport_size({"width": 340, "height": 640})
    assert page.inner_text("h2") == AWKWARD_VALUES[0]
    page.fill("[type=search]", "<IMG")
    page.keyboard.press("Enter")
    page.keyboard.press("1")
    assert page.inner_text("#value") == AWKWARD_VALUES[2]
    assert page.inner_text(".advice") == f"Advice: {AWKWARD_VALUES[2]}"
    assert page.evaluate("[document.images.length, document.documentElement.scrollWidth]") == [0, 340]

"""The page as a person uses it."""

import datetime
import re
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest

from induce.engine.consultation import Consultation
from tests.conformance.bases import BASES
from tests.export.page.bases import AWKWARD_VALUES, BY_HAND, awkward, example, written

FIRE = written(
    "If smoke is yes | and heat >= 60 | then alarm is fire",
    "Otherwise alarm is quiet",
    "Values smoke | yes, no",
    "Prompt smoke | Is there smoke?",
    "Advice alarm is fire | Leave the building.",
)
THREE_QUESTIONS = written("If a is yes | and b is yes | and c is yes | then g is all", "Otherwise g is some")
SIGNAL = written("If signal < 40 | then fix is move closer", "Otherwise fix is restart")


def asking(page):
    return page.get_attribute("#card", "data-asking")


def answers(page):
    return page.locator("#answers li b").all_inner_texts()


def reply(page, *texts):
    """By the keyboard: a key for a menu, and text and Enter for a field."""
    for text in texts:
        page.keyboard.type(text + "\n" * page.locator("input").count())


def test_a_whole_consultation_by_keyboard(open_page):
    page = open_page(FIRE)
    press = page.keyboard.press
    assert page.inner_text("#heading") == "Is there smoke?"
    press("w")
    assert "I am trying rule 1, which concludes alarm is fire." in page.inner_text("#why-panel")
    press("ArrowDown")
    press("Enter")
    press("Enter")
    assert page.inner_text("#problem") == "Give a number."
    reply(page, "60")
    assert page.inner_text("#heading") == "alarm is fire"
    assert page.inner_text(".advice") == "Leave the building."
    assert not page.is_visible("#how-panel")
    press("h")
    assert "heat is at least 60 (you said heat is 60)" in page.inner_text("#how-panel")

    for key in "b", "Escape", "d":
        press(key)
    assert page.inner_text("#heading") == "No conclusion."
    assert page.locator("#possibilities li").all_inner_texts() == ["fire", "quiet"]
    press("ArrowDown")
    press("Enter")
    reply(page, "59.9")
    assert page.inner_text("#heading") == "alarm is quiet"
    reply(page, "s", "2")
    assert answers(page) == ["no"]


def test_single_keys_can_be_turned_off(open_page):
    page = open_page(THREE_QUESTIONS)
    page.click("#keys")
    page.reload()
    reply(page, "1d")
    assert answers(page) == []
    page.click("#keys")
    reply(page, "1")
    assert answers(page) == ["yes"]


EVERYWHERE = {"37,5": "37.5", "37.5": "37.5", "0,125": "0.125", "1,234.5": "1234.5", "1.234,5": "1234.5", ",5": "0.5"}
EVERYWHERE |= {"1 234": "1234", "1.234.567": "1234567", "\N{MINUS SIGN}3": "-3", "1e3": "1000", "1234,567": "1234.567"}
NOWHERE = ["30 days", "bad", "1,2,3", "12,34.5", "3 5", "0x10", "1e999", "-", ".", "", "5%"]


@pytest.mark.parametrize(("locale", "decimal", "doubtful"), [("en-GB", "1.234", "1,234"), ("de-DE", "1,234", "1.234")])
def test_a_number_is_read_as_it_was_meant_or_refused(open_page, locale, decimal, doubtful):
    page = open_page(SIGNAL, locale=locale)
    for typed, meant in (EVERYWHERE | {decimal: "1.234"}).items():
        reply(page, typed)
        assert answers(page) == [meant]
        assert page.inner_text("#value") == ("move closer" if float(meant) < 40 else "restart")
        reply(page, "b")
    for typed in *NOWHERE, doubtful:
        page.fill("input", typed)
        page.keyboard.press("Enter")
        assert answers(page) == [], typed
    assert page.inner_text("#problem") == f"{doubtful} can be read in two ways. Type 1234 or {decimal}."


def test_an_earlier_number_is_offered_as_this_browser_writes_it(open_page):
    page = open_page(SIGNAL, locale="de-DE")
    reply(page, "1,234")
    page.click("#answers button")
    reply(page, "")
    assert answers(page) == ["1.234"]
    assert page.is_visible("#value")


def test_text_in_a_field_is_never_a_shortcut(open_page):
    page = open_page(FIRE)
    reply(page, "1", "30 days", " bad swnh")
    assert (asking(page), answers(page), page.input_value("input")) == ("heat", ["yes"], "30 days bad swnh")


def test_a_field_keeps_to_its_range_and_unit(open_page):
    page = open_page(written("If load > 70 kg | then c is heavy", "Range load | 1 to 2000, whole"))
    assert page.inner_text("#hint").lower() == "a whole number, in kg, from 1 to 2000"
    for typed in "0", "2001", "2.5", "80 lb":
        page.fill("input", typed)
        page.keyboard.press("Enter")
        assert page.inner_text("#problem") == "Give a whole number, in kg, from 1 to 2000."
    page.fill("input", "1,500 KG")
    page.keyboard.press("Enter")
    assert answers(page) == ["1500 kg"]


def test_a_phone_can_give_a_negative_number(open_page):
    page = open_page(SIGNAL, phone=True)
    page.keyboard.type("50")
    page.tap("#sign")
    page.tap("[type=submit]")
    assert answers(page) == ["-50"]


@pytest.mark.parametrize("phone", [True, False])
def test_a_double_tap_gives_one_answer(open_page, phone):
    page = open_page(THREE_QUESTIONS, phone=phone)
    # With the clock stopped, the second tap is a quick one however busy the machine is.
    page.evaluate("() => { window.timers = []; window.setTimeout = timer => timers.push(timer); }")
    box = page.locator(".choices button").first.bounding_box()
    tap = page.touchscreen.tap if phone else page.mouse.click
    for _ in range(2):
        tap(box["x"] + 80, box["y"] + 20)
    assert (answers(page), page.evaluate("document.activeElement.id")) == (["yes"], "heading")
    page.evaluate("timers.forEach(timer => timer())")
    tap(box["x"] + 80, box["y"] + 20)
    assert answers(page) == ["yes", "yes"]


def test_a_digit_on_a_menu_of_numbers_is_that_number(open_page):
    rules = "If stars is 4 | and size is 12 | then c is good", "Values stars | 0, 1, 2, 3, 4, 5"
    page = open_page(written(*rules, "Values size | 1, 2, 12"))
    reply(page, "4", "3", "1")
    assert answers(page) == ["4"]


def test_a_year_needs_its_century(open_page):
    page = open_page(written("If born < 2000-01-01 | then c is older"), locale="en-GB")
    page.keyboard.type("010224\n")
    assert (page.inner_text("#problem"), answers(page)) == ("Give all four digits of the year.", [])
    page.fill("input", "1924-02-01")
    page.keyboard.press("Enter")
    assert page.inner_text("#value") == "older"


def test_a_date_that_does_not_exist_is_refused(open_page):
    page = open_page(written("Let days = end - start"))
    reply(page, "2023-02-30")
    assert answers(page) == []
    page.fill("input", "2024-03-01")
    page.keyboard.press("Enter")
    assert page.get_attribute("input", "type") == "date"


def travel(page, steps, to):
    page.evaluate(f"history.go({steps})")
    page.wait_for_selector(f"#card[data-asking={to}]")


def test_answers_outlast_a_reload_and_back_goes_back_one_question(open_page):
    page = open_page(THREE_QUESTIONS)
    reply(page, "1", "1", "1")
    page.reload()
    assert page.inner_text("#value") == "all"
    travel(page, -1, "c")
    travel(page, -1, "b")
    travel(page, 1, "c")
    reply(page, "1", "b")
    page.reload()
    assert asking(page) == "c"
    travel(page, -1, "b")
    reply(page, "s")
    assert (asking(page), answers(page)) == ("a", [])
    travel(page, -1, "b")
    page.click("#answers button")
    assert asking(page) == "a"
    travel(page, -1, "b")


def test_back_from_the_first_question_leaves_the_page(open_page):
    before = open_page(FIRE).url
    page = open_page(THREE_QUESTIONS)
    reply(page, "1", "1", "b", "b")
    page.evaluate("history.back()")
    page.wait_for_url(before)
    assert asking(page) == "smoke"


def test_answers_last_no_longer_than_the_tab(chromium, exported):
    with chromium.new_context(offline=True) as context:
        address, page = exported(FIRE), context.new_page()
        page.goto(address)
        reply(page, "1", "70")
        assert page.evaluate("[localStorage.length, sessionStorage.length, document.cookie]") == [0, 0, ""]
        assert page.url == address
        page.close()
        (page := context.new_page()).goto(address)
        assert (asking(page), answers(page)) == ("smoke", [])


def test_answers_to_other_rules_are_dropped(open_page, exported):
    page = open_page(FIRE)
    reply(page, "1")
    old, new = (Path(unquote(urlparse(it).path)) for it in (page.url, exported(THREE_QUESTIONS)))
    old.write_bytes(new.read_bytes())
    page.reload()
    assert (asking(page), answers(page)) == ("a", [])


def test_only_what_is_still_possible_is_listed(open_page):
    page = open_page(example("car-fault"))
    for choice in "clicks", "dim":
        page.click(f"[value={choice}]")
    reply(page, "d")
    listed = page.locator("#possibilities li").all_inner_texts()
    assert listed == ["jump start", "clean the terminals", "call a mechanic"]


def test_a_conclusion_from_unknowns_says_so_and_is_not_rounded_to_certainty(open_page):
    rule = "If spots is not large or ? | and leaves is ? | then disease is blight [999 of 1000]"
    page = open_page(written(rule, "Otherwise disease is none [5 of 5]"))
    reply(page, "d", "d")
    assert page.inner_text(".caution") == "This was reached without knowing spots or leaves."
    assert "Confidence 99.9%" in page.inner_text("#card") and "100%" not in page.inner_text("#card")
    assert page.locator(".stage.certain").count() == 0
    assert page.locator("#settle button").count() == 2


def test_not_recorded_is_another_answer_than_dont_know(open_page):
    kb = BASES["points-blanks"]()
    name = next(name for name, known in Consultation(kb).engine.attributes.items() if known.blank_matters)
    page = open_page(kb)
    while page.locator("#unknown").count():
        page.keyboard.press("Escape")
        page.keyboard.press("r" if asking(page) == name else "d")
    page.reload()
    assert answers(page).count("Not recorded") == 1
    assert f"{name} is blank" in page.text_content("#how-panel")
    page.locator("#answers button", has_text="Not recorded").click()
    page.keyboard.press("Escape")
    page.keyboard.press("d")
    assert "Not recorded" not in answers(page)
    assert f"{name} is unknown" in page.text_content("#how-panel")


@pytest.mark.parametrize(
    ("values", "offered"), [(("yes", "no"), ["Don't know"]), (("red", "blue"), ["None of these", "Don't know"])]
)
def test_only_answers_that_mean_something_are_offered(open_page, values, offered):
    page = open_page(written(*(f"If a is {value} | then c is {value}" for value in values)))
    assert page.locator(".others span").all_inner_texts() == offered


def test_an_empty_collection_is_a_conclusion(open_page):
    page = open_page(written("Collect alert", "If inr > 4 | then alert is high inr"))
    reply(page, "2")
    assert page.inner_text("#heading") == "There is no alert."
    assert page.text_content(".stage.certain") == "Conclusion"


def test_a_record_has_the_date_answers_result_and_reasons(open_page):
    page = open_page(FIRE, permissions=["clipboard-read", "clipboard-write"])
    days = {datetime.date.today().isoformat()}
    reply(page, "1", "70")
    page.click("#copy")
    page.wait_for_selector("#kept:has-text('Copied')")
    copied = page.evaluate("navigator.clipboard.readText()")
    with page.expect_download() as download:
        page.click("#save")
    page.evaluate("() => { window.print = () => dispatchEvent(new Event('beforeprint')); }")
    page.click("#print")
    page.emulate_media(media="print")
    printed = page.inner_text("body")
    days.add(datetime.date.today().isoformat())
    for record in copied, download.value.path().read_text("utf-8"), printed:
        assert re.search(r"\d{4}-\d\d-\d\d", record)[0] in days
        assert all(it in record for it in ("alarm is fire", "Leave the building.", "you said heat is 70"))
    assert "Is there smoke? yes" in copied and "Start again" not in printed


def test_copy_works_without_a_clipboard_interface(open_page):
    page = open_page(FIRE, permissions=["clipboard-read"])
    reply(page, "2")
    page.evaluate("window.own = navigator.clipboard; delete Navigator.prototype.clipboard")
    page.click("#copy")
    assert "alarm is quiet" in page.evaluate("own.readText()")


def test_a_long_list_is_filtered_as_people_expect(open_page):
    places = ["Guinea-Bissau", "Guinea", "Côte d'Ivoire", *(f"place {at}" for at in range(27))]
    page = open_page(written("If country is Guinea | then c is yes", f"Values country | {', '.join(places)}"))
    for typed, chosen in ("guinea", "Guinea"), ("cote", "Côte d'Ivoire"), ("PLACE 1", "place 1"):
        reply(page, typed)
        assert answers(page) == [chosen]
        reply(page, "b")
    reply(page, "gui")
    assert (answers(page), page.inner_text("#matches")) == ([], "2 of 30 shown")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert answers(page) == ["Guinea-Bissau"]


def test_addresses_in_advice_are_links(open_page):
    advice = "See https://example.org/a?b=1&c=2, (www.example.org) or ask help@example.org. javascript:alert(1)"
    page = open_page(written("Otherwise c is n", f"Advice c is n | {advice}"))
    links = page.eval_on_selector_all(".advice a", "links => links.map(it => it.href)")
    assert links == ["https://example.org/a?b=1&c=2", "https://www.example.org/", "mailto:help@example.org"]
    assert page.inner_text(".advice") == advice


def test_awkward_text_stays_text_and_fits_a_phone(open_page):
    page = open_page(awkward(), phone=True)
    assert page.inner_text("#heading") == AWKWARD_VALUES[0]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    reply(page, "<IMG", "n")
    page.tap("#how")
    assert page.inner_text("#value") == AWKWARD_VALUES[2]
    assert page.inner_text(".advice") == f"Advice: {AWKWARD_VALUES[2]}"
    assert page.evaluate("[document.images.length, window.broken, document.documentElement.scrollWidth]") == [
        0,
        None,
        360,
    ]


def test_points_have_a_running_total(open_page):
    rules = "If a is yes | then add 2 to score", "If b is yes | then add 3 to score"
    page = open_page(written(*rules))
    reply(page, "1")
    assert page.text_content(".total") == "score so far: 2 (the total will be from 2 to 5)"


def test_a_risk_stands_beside_the_average(open_page):
    page = open_page(BY_HAND["a cut of its own"]())
    reply(page, "1", "3")
    assert page.locator(".figure .gauge").all_text_contents() == ["This case30%", "Average24%"]


def test_a_number_has_its_interval_and_names_an_answer_beyond_its_data(open_page):
    page = open_page(
        written("Add 2 * area to price", "Clip area | 20 to 300", "Interval price | price - 5 to price + 9")
    )
    reply(page, "900")
    assert page.locator(".ends span").all_inner_texts() == ["595", "609"]
    assert page.text_content(".caution") == "you said area is 900, which counts as 300"


def test_every_goal_is_pursued_unless_one_is_chosen(open_page):
    kb = written("If a is yes | then g is one", "If b is yes | then h is two")
    reply(page := open_page(kb), "1", "1")
    assert page.locator(".result h2").all_inner_texts() == ["g is one", "h is two"]
    reply(page := open_page(kb, goal="h"), "1")
    assert page.locator(".result h2").all_inner_texts() == ["h is two"]

"""The same page in Firefox, whose language here uses a decimal comma."""

import random

from marionette_driver import Wait
from marionette_driver.keys import Keys

from tests.export.page.bases import BY_HAND, example, random_page_base, written
from tests.export.page.consulting import assert_the_page_agrees

ROUTER = written(
    "If light is yes | and wifi is yes | and signal < 40 | then fix is move closer", "Otherwise fix is wait"
)


def find(firefox, selector):
    return firefox.find_element("css selector", selector)


def answers(firefox):
    return [it.text for it in firefox.find_elements("css selector", "#answers li b")]


def press(firefox, keys):
    firefox.actions.sequence("key", "keyboard").send_keys(keys).perform()


def test_it_agrees_with_the_command(firefox, exported):
    def evaluate(script, argument):
        return firefox.execute_script(f"return ({script})(arguments[0])", [argument], sandbox=None)

    bases = {name: example(name) for name in ("benefit", "loan-policy", "wine")}
    bases |= {name: BY_HAND[name]() for name in ("dates and times", "failing formulas")}
    bases |= {f"seed {seed}": random_page_base(random.Random(seed)) for seed in range(100, 105)}
    for name, kb in bases.items():
        firefox.navigate(exported(kb))
        assert_the_page_agrees(evaluate, kb, name)


def test_numbers_keys_reload_and_back(firefox, exported):
    firefox.navigate(exported(ROUTER))
    press(firefox, "11" + "30 days" + Keys.ENTER)
    assert (answers(firefox), find(firefox, "#problem").text) == (["yes", "yes"], "Give a number.")
    press(firefox, f"{Keys.BACK_SPACE * 7}37,125{Keys.ENTER}")
    firefox.refresh()
    assert (answers(firefox), find(firefox, "#value").text) == (["yes", "yes", "37.125"], "move closer")
    firefox.go_back()
    Wait(firefox).until(lambda _: len(answers(firefox)) == 2)
    assert find(firefox, "#card").get_attribute("data-asking") == "signal"


def test_a_double_tap_gives_one_answer(firefox, exported):
    firefox.navigate(exported(ROUTER))
    firefox.execute_script("window.setTimeout = () => {}", sandbox=None)
    finger = firefox.actions.sequence("pointer", "finger", {"pointerType": "touch"})
    finger.pointer_move(0, 0, origin=find(firefox, ".choices button")).click().click().perform()
    Wait(firefox).until(lambda _: answers(firefox))
    assert answers(firefox) == ["yes"]

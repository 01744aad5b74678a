import os
import shutil

import pytest

from induce.export import targets
from induce.kb.parser import parse_kb

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


def _browser_path(*names):
    if (path := next(filter(None, map(shutil.which, names)), None)) is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{names[0]} is not on PATH")
    return path


@pytest.fixture
def exported(tmp_path_factory):
    """Writes the page of a base, or of its text, and gives its address."""

    def write(kb, **choices):
        path = tmp_path_factory.mktemp("page") / "page.html"
        path.write_text(
            targets.export_of(parse_kb(kb) if isinstance(kb, str) else kb, "html", **choices).content, "utf-8"
        )
        return path.as_uri()

    return write


@pytest.fixture(scope="module")
def chromium():
    path = _browser_path("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # The tests answer faster than Chromium lets a page add to its history.
        flags = ["--disable-gpu", "--disable-quic", "--disable-ipc-flooding-protection"]
        browser = playwright.chromium.launch(executable_path=path, args=flags)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def tabs(chromium):
    """One tab for each set of settings, as a new one is slow to start."""
    return {}


@pytest.fixture
def open_page(chromium, tabs, exported):
    """Opens a base's page from a file. Any script error, or request for anything else, fails the test."""
    faults, addresses, used = [], [], set()
    listeners = {
        "pageerror": lambda error: faults.append(error.stack),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.url in addresses or faults.append(request.url),
    }

    def start(kb, phone=False, goal=None, **settings):
        settings |= PHONE if phone else {}
        if (tab := tabs.get(key := repr(settings))) is None:
            tab = tabs[key] = chromium.new_page(offline=True, **settings)
            tab.set_default_timeout(15_000)
        if tab not in used:
            used.add(tab)
            for event, listener in listeners.items():
                tab.on(event, listener)
        addresses.append(exported(kb, goal=goal))
        tab.goto(addresses[-1])
        assert not faults
        return tab

    yield start
    for tab in used:
        for event, listener in listeners.items():
            tab.remove_listener(event, listener)
    assert not faults


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Firefox, set to German, and driven by its own Marionette since Playwright needs a build of its own."""
    path, folder = _browser_path("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")
    from marionette_driver.marionette import Marionette

    prefs = {"intl.accept_languages": "de-DE", "dom.w3c_touch_events.enabled": 1}
    browser = Marionette(bin=path, headless=True, port=0, prefs=prefs, workspace=str(folder), gecko_log=str(folder))
    browser.start_session()
    yield browser
    browser.quit(in_app=False)
    browser.cleanup()

import re
from html.parser import HTMLParser

import numpy as np
import pytest

import induce as api

HOSTILE = "<script>alert(1)</script>&\"'"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.pieces = [], set(), []
        self.feed(html)
        self.text = " ".join("".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.pieces += [data] * (self.tags[-1:] != ["style"])


@pytest.fixture
def loans(file):
    def write(name, seed, unit=1, number=False, more=""):
        rng = np.random.default_rng(seed)
        months, home = rng.integers(3, 61, 600), rng.choice(["own", "rent"], 600)
        strain = (months > 24) * (home == "rent")
        outcome = np.where(rng.random(600) < 0.04 + 0.5 * strain, "yes", "no")
        outcome = (300 * strain + 7 * months + rng.normal(0, 40, 600)).round() if number else outcome
        rows = (
            f"Person{at}x,{m * unit},{h},{o}\n" for at, (m, h, o) in enumerate(zip(months, home, outcome, strict=True))
        )
        return file(name, "name,months,home,outcome\n" + "".join(rows) + more)

    return write


@pytest.fixture
def report(induce):
    return lambda *arguments: Page(induce("report", *arguments).stdout)


@pytest.mark.parametrize(
    ("method", "number", "wanted"),
    [
        ("tree", False, ["as a decision tree", "Calibration and lift, on unseen cases"]),
        ("rules", False, ["as a list of rules", "Otherwise, outcome is"]),
        ("points", False, ["From the total to the risk", "to points"]),
        ("sum", True, ["change in outcome", "always giving the mean"]),
        ("tree", True, ["change in outcome", "In 8 cases of 10"]),
    ],
)
def test_the_table_learned_from_is_cross_validated(induce, loans, report, method, number, wanted):
    induce("build", loans("old.csv", 0, number=number), "--method", method, "--effort=0.05", "-o", "a.kb")
    page = report("a.kb", "old.csv")
    for words in *wanted, "on unseen cases", "10-fold", "from 600 rows", "months is", "Every rule can hold":
        assert words in page.text
    assert (
        "svg" in page.tags and not {"script", "link", "img"} & set(page.tags) and not {"href", "src"} & page.attributes
    )


def test_without_a_table_it_says_where_the_figures_come_from(induce, loans, report):
    induce("build", loans("old.csv", 0), "--effort=0.05", "-o", "a.kb")
    accuracy = api.load("a.kb").evaluate("old.csv").accuracy
    text = report("a.kb").text
    assert f"right {accuracy:.1%} of the time on the rows that were learned from" in text
    assert "Accuracy on unseen cases was not measured" in text


def test_new_cases_are_measured_and_show_drift(induce, loans, report):
    induce("build", loans("old.csv", 0), "--effort=0.05", "-o", "a.kb")
    assert "No drift" in report("a.kb", loans("new.csv", 1)).text
    text = report("a.kb", loans("days.csv", 1, unit=30)).text
    assert "on the 600 cases of days.csv" in text and "as if its unit had changed" in text


def test_it_holds_no_case_and_no_folder(induce, loans, folder):
    more = "Ann,ask Secret Smith,own,no\nBob,7,Secret Lane,no\nCy,9,own,\n"
    induce("build", loans("old.csv", 0, more=more.replace("Secret Lane", "own")), "--effort=0.05", "-o", "a.kb")
    for table in "old.csv", loans("new.csv", 1, more=more + "Di,9,own,Secret Jones\n"):
        result = induce("report", folder / "a.kb", folder / table)
        assert "Secret" in result.stderr and "taken as unknown: months" in result.stdout
        assert ("10-fold" in result.stdout) == (table == "old.csv")
        assert not re.search(rf"Secret|Person|\bline 6|{re.escape(str(folder))}", result.stdout)


def test_a_scorecard_knows_its_own_rows_though_some_are_blank(induce, loans, report):
    table = loans("old.csv", 0, more="".join(f"Blank{at}x,,rent,{('yes', 'no')[at % 2]}\n" for at in range(90)))
    induce("build", table, "--method=points", "--effort=0.05", "-o", "a.kb")
    assert "10-fold" in report("a.kb", table).text


def test_examples_are_known_by_their_rules(induce, report):
    induce("build", "examples/profit.ex", "-o", "profit.kb")
    assert "holds the rows that the rules were learned from" in report("profit.kb", "examples/profit.ex").text


def test_users_text_stays_text(file, report):
    quoted = '"' + HOSTILE.replace('"', '\\"') + '"'
    rules = f"If {quoted} is {quoted}\nthen c is {quoted}\n.\nOtherwise c is b\n.\nAdvice c is b\n{HOSTILE}\n.\n"
    page = report(file("a.kb", rules), "--title", HOSTILE)
    assert "script" not in page.tags and f"If {HOSTILE} is {HOSTILE}, then c is {HOSTILE}." in page.text


def test_a_gap_is_shown_and_not_claimed_proved(file, report):
    text = report(file("a.kb", "If x > 5\nthen c is a\n.\nIf x > 7\nthen c is b\n.\n")).text
    assert "found 2 faults" in text and "the rules reach a conclusion" not in text and "Every rule can hold" not in text


def test_every_example_base_has_a_report(folder):
    for path in (folder / "examples").glob("*.kb"):
        rules = api.load(path)
        page = Page(rules.report(path=f"{path.stem}.html"))
        assert page.tags.count("b") >= rules.kb.rule_count, path
        with pytest.raises(api.InduceError, match="already exists"):
            rules.report(path=f"{path.stem}.html")

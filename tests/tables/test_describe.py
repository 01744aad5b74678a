import json
import math
import random

import pytest


def test_the_facts(induce, file):
    content = "id,sky,x,c\nk1,sun,1,y\nk2,sun,1,y\nk3,rain,,n\nk4,rain,5,n\nk5,rain,5,y\n"
    facts = json.loads(induce("describe", file("t.csv", content), "--json").stdout)
    assert (facts["rows"], facts["class"], facts["classes"]) == (5, "c", {"y": 3, "n": 2})
    assert (facts["duplicates"], facts["contradictions"]) == ([3], [[5, 6]])
    assert [(it["type"], it["distinct"], it["blanks"], it["values"]) for it in facts["columns"][1:]] == [
        ("text", 2, 0, "rain and sun"),
        ("number", 2, 1, "1 to 5"),
    ]
    report = induce("describe", "t.csv").stdout
    assert "set aside: an identifier" in report and "60.0%" in report and "lines 5 and 6 give" in report


@pytest.mark.parametrize("seed", range(5))
def test_gain_agrees_with_scikit_learn(seed, induce, file):
    from sklearn.metrics import mutual_info_score

    rng = random.Random(seed)
    words, numbers, classes = (rng.choices(values, k=40) for values in (["p", "q", ""], [1, 2, 4, 8, ""], "xyz"))
    file("t.csv", "w,n,c\n" + "".join(f"{w},{n},{c}\n" for w, n, c in zip(words, numbers, classes, strict=True)))
    cuts = [[-1 if number == "" else int(number <= cut) for number in numbers] for cut in (1, 2, 4)]
    nats = [mutual_info_score(words, classes), max(mutual_info_score(cut, classes) for cut in cuts)]
    gains = [it["gain"] for it in json.loads(induce("describe", "t.csv", "--json").stdout)["columns"]]
    assert gains == pytest.approx([value / math.log(2) for value in nats])


def test_a_table_without_a_usable_class_is_still_described(induce, file):
    run = induce("describe", file("t.csv", "class,target\ny,1.5\nn,2.5\n"))
    assert "--class" in run.stderr
    assert "1.5 to 2.5" in run.stdout


def test_a_class_of_numbers_is_described_by_its_range(induce, file):
    run = induce("describe", file("t.csv", "a,mass\n" + "".join(f"p,{row}.5 kg\n" for row in range(30))))
    assert "a number from 0.5 to 29.5 kg" in run.stdout


def test_a_star_is_not_a_blank(induce, file):
    facts = json.loads(induce("describe", file("t.ex", "c,a\ny,*\ny,?\ny,p\n"), "--json").stdout)
    assert (facts["columns"][0]["blanks"], facts["contradictions"]) == (1, [])


def test_a_star_contradicts_the_rows_it_covers(induce, file):
    file("t.ex", "c,a,b\ny,*,u\nn,p,u\nn,p,v\ny,q,u\nz,r,*\n")
    assert json.loads(induce("describe", "t.ex", "--json").stdout)["contradictions"] == [[2, 3, 6]]

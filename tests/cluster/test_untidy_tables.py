import json

import pytest


def clustered(induce, text, *options):
    return induce("cluster", "kmeans", "-", "-k", 2, *options, input=text).stdout


def test_a_spacer_row_is_no_point(induce):
    rows = ["x,note,phone\n", "1,,\n", "2,,\n", "8,,\n", "9,,\n"]
    assert clustered(induce, "".join([*rows[:3], ",,\n", *rows[3:]])) == clustered(induce, "".join(rows))


def test_one_column_of_decimal_commas(induce):
    summary = json.loads(clustered(induce, "weight\n1,5\n2,5\n7,5\n8,25\n9\n", "--json"))
    assert [it["centre"]["weight"] for it in summary["clusters"]] == [8.25, 2]


@pytest.mark.parametrize("tick", ["x", "1", "Yes"])
def test_ticks_and_blanks_say_yes_and_no(induce, tick):
    text = "bread,milk,beer\n" + f"{tick},{tick},\n" * 3 + f"{tick},,\n" + f",,{tick}\n" * 3
    assert [line[-1] for line in clustered(induce, text).splitlines()[1:]] == list("1111222")
    summary = induce("cluster", "kmeans", "-", "-k", 2, input=text).stderr
    assert [line.split() for line in summary.splitlines() if line.startswith("milk")] == [
        ["milk", tick, "75%", tick, "0%"]
    ]


def test_a_constant_with_gaps_is_no_tick(induce):
    text = "x,land\n1,UK\n2,\n8,UK\n9,\n"
    assert 'left out "land"' in induce("cluster", "kmeans", "-", "-k", 2, input=text).stderr

"""ARFF and C4.5, and the parsers of all three hand-written formats on arbitrary text."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from induce.errors import InduceError
from induce.tables.reading import read_table

HEAD = "@relation r\n@attribute x numeric\n@attribute 'the hue' {red,'?','a\\'b c'}\n@attribute c {y,n}\n@data\n"
NAMES = "y, n.\nx: continuous.\nhue: red, a\\,b, 2.5.\n"


def test_arff_rows(read, cells):
    table = read(HEAD + "1 'a\\'b c'\ty % note\n?,'?',n\n{2 n}\n{0 4, 1 ?} {2.5}\n", "t.arff")
    assert cells(table) == {
        "x": [1, None, 0, 4],
        "the hue": ["a'b c", "?", "red", None],
        "c": ["y", "n", "n", "y"],
    }
    assert table.weights.tolist() == [1, 1, 1, 2.5]


def test_declared_numbers_are_never_reread(read, cells):
    content = "@relation r\n@attribute x real\n@attribute s string\n@attribute c {y}\n@data\n1.234,'1,5',y\n"
    assert cells(read(content, "t.arff", decimal="comma"))["x"] == [1.234]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (HEAD + "1,red\n", "line 6: this row has 2 values"),
        (HEAD + "1,blue,y\n", 'line 6: "blue" is not among'),
        (HEAD + "one,red,y\n", 'line 6: "one" is not a number'),
        (HEAD + "1,'red,y\n", "line 6, column 3: this quote is never closed"),
        (HEAD + "{3 y}\n", 'line 6: "3" is not a position'),
        ("@relation r\n@attribute bag relational\n", 'line 2: "bag" is a relational'),
        ("@relation r\n@attribute x real\n", "no @data"),
    ],
)
def test_arff_faults(content, words, refusal):
    assert words in refusal(content, "t.arff")


def test_c45_rows(read, file, cells):
    file("t.names", "| orders\n" + NAMES + "skip: ignore.\n")
    table = read("2.5, a\\,b, k, y.|395\n\n?, 2.5, k, n\n", "t.data")
    assert cells(table) == {"x": [2.5, None], "hue": ["a,b", "2.5"], "class": ["y", "n"]}
    assert '"skip"' in table.notices[0]


def test_c50_extensions(read, file, cells):
    file("t.names", "c.\nref: label.\nc: y, n.\nsize: [ordered] low, high.\nx: continuous.\ndouble := x * 2.\n")
    table = read("k1, y, low, 1\nk2, n, high, N/A\n", "t.data")
    assert cells(table) == {"size": ["low", "high"], "x": [1, None], "c": ["y", "n"]}
    assert '"double"' in table.notices[1]


@pytest.mark.parametrize(
    ("names", "data", "words"),
    [
        (NAMES, "1,red,y\n1,y\n", "t.data, line 2: this row has 2 values"),
        (NAMES, "1,blue,y\n", 't.data, line 1: "blue" is not among'),
        ("Title: Digits\nThey were written by hand.\n", "1,y\n", "prose"),
        ("c.\nx: continuous.\n", "1\n", 'the target "c"'),
    ],
)
def test_c45_faults(names, data, words, file, refusal):
    file("t.names", names)
    assert words in refusal(data, "t.data")


def pieces(*words):
    return st.lists(st.sampled_from([*words, ",", ",", " ", "\n", "\n", "\r", "?", "1", "y", "red"]), max_size=14).map(
        "".join
    )


def check_result_or_located_error(name):
    try:
        table = read_table(name)
    except InduceError as fault:
        assert fault.source
        assert fault.line or any(words in fault.cause for words in ("no ", "empty", "prose", "both called", "every"))
    else:
        assert len(table.classes.data) == len(table) > 0


fuzz = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@fuzz
@given(st.sampled_from(["", "c,x:number\n"]), pieces("(*", "*)", "*", "(", ":number", "\x1a", "\x85", "\t"))
def test_any_ex_text(file, head, text):
    check_result_or_located_error(file("t.ex", head + text))


@fuzz
@given(
    st.sampled_from(["", "@attribute x ", HEAD]),
    pieces("{", "}", "'", '"', "\\", "%", "0 ", "{0}", "date ", "yy", "real", "\n@data\n", "\n@attribute ", "1,red,y"),
)
def test_any_arff_text(file, head, text):
    check_result_or_located_error(file("t.arff", head + text))


@fuzz
@given(
    st.sampled_from(["", "y,n.\nx:", "x.\nx:", NAMES]),
    pieces(":", ":=", ".", "|", "\\", "continuous", "date", "ignore", "class", "attributes excluded:"),
    pieces(".", "|", "\\", "1,red,y"),
)
def test_any_c45_text(file, head, names, data):
    file("t.names", head + names)
    check_result_or_located_error(file("t.data", data))


@pytest.mark.parametrize("name", ["t.ex", "t.arff", "t.names", "t.data", "t.csv", "piped"])
@pytest.mark.parametrize("piece", [" ", "(*", "(**)", ": ", "'", '"', "\\", "%", "1", "1 ", "-"])
def test_long_runs_end(name, piece, file):
    """At this length, a pattern that is quadratic in the line would hold the suite up for minutes."""
    file("t.names", NAMES)
    file("t.data", "1,red,y\n")
    run = piece * (150_000 // len(piece))
    rows = 2
    with suppress(InduceError):
        rows = len(read_table(file(name, f"c,a{run}x\ny,1{run}x\nn,'-1{run}x\n")))
    assert rows <= 2


def test_c45_labels_and_weights_are_not_learned_but_come_out_with_the_scores(induce, file):
    file("t.names", "y.\nid: label.\ncase weight: continuous.\na: x, z.\ny: p, q.\n")
    file("t.data", "c1,1,x,p\nc2,5,z,q\n")
    assert read_table("t.names").weights.tolist() == [1, 5]
    rules = induce("build", "t.names").stdout
    assert "If   a is x" in rules
    assert induce("predict", file("t.kb", rules), "t.data").stdout.splitlines()[1].startswith("c1,1,x,p,p,")


@pytest.mark.parametrize(
    ("names", "words"),
    [("p, q.\nb: continous.\n", 'did you mean "continuous"'), ("y.\nb: continuous.\ny := b > 1.\n", "is a formula")],
)
def test_c45_faults_name_their_cause(induce, file, names, words):
    file("t.data", "1,p\n")
    assert words in induce("build", file("t.names", names), status=2).stderr

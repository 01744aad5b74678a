import csv
import io
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from induce.errors import InduceError
from induce.tables.formats import delimited
from induce.tables.options import ReadOptions


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no header and no row"),
        ("a,c\n", "no rows below the header"),
        ("a,b,c\n1,2,y\n1,2\n3,4,\n", "line 3: this row has 2 cells"),
        ("a,b,c\n1,2,y\n1,2\n,\n3,4,n\n", "line 3: this row has 2 cells"),
        ("a,c\n1,y\n1,5,n\n2,y\n", "line 3: this row has 3 cells"),
        ('a,c\n"two\nlines",y\n"open,n\nq,y\n', "line 4: a quote"),
        ("5.1,3.5,setosa\n4.9,3.0,setosa\n", "add a header"),
        ("6,148,0.6,1\n1,85,0.3,0\n", "add a header"),
        ("p,x,p\ne,x,p\np,b,n\n", "add a header"),
        (b"a,c\np,y\ncaf\xe9,n\n", "line 3: this is not UTF-8"),
        ("a,c\np,y\n".encode("utf-16-le"), "--encoding utf-16-le"),
    ],
)
def test_refusals(content, words, refusal):
    assert words in refusal(content)


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("Exported by,Ann\n\nsky,play\nsun,no\nsun,no\nrain,yes\n", ["sky", "play"]),
        ("sky,play\n\nsun,no\n\nrain,yes\n\nrain,yes\n", ["sky", "play"]),
        ("sky,wind,play\n\nsun,weak,no\nrain,high,yes\nrain,high,yes\n", ["sky", "wind", "play"]),
        (",Weather,Weather,\nday,sky,wind,play\nmo,sun,3,no\ntu,sun,7,yes\n", ["day", "sky", "wind", "play"]),
        ("land,2020,2021\nfr,5,1\nde,7,0\n", ["land", "2020", "2021"]),
        ("0,1,2\n5,3,1\n7,4,0\n", ["0", "1", "2"]),
        ("Height, m;Weight, kg\n1,55;50,5\n1,62;50,5\n", ["Height, m", "Weight, kg"]),
    ],
)
def test_finding_the_header(content, names, read, cells):
    assert list(cells(read(content))) == names


def test_a_doubtful_header_gets_a_notice_and_costs_no_row(read):
    table = read("smoker,cancer\nsmoker,cancer\nsmoker,well\nother,cancer\n")
    assert len(table) == 3
    assert "looks like a row of values" in table.notices[0]


def test_lines_are_counted_through_cells_of_several_lines(read):
    assert read('a,c\n"p\nq",y\n3" nail,n\n').lines.tolist() == [2, 4]


@pytest.mark.parametrize("name", ["*", "^a.*$", "^", "cell", "0"])
@pytest.mark.parametrize("values", [["p", "=q"], ["1,5", "2"], ["2024-01-02", "2024-03-04"]])
@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_a_name_is_never_a_pattern(name, values, form, induce, file):
    import pandas as pd

    frame = pd.DataFrame({name: values, "ab": ["k", "k"], "c": ["y", "n"]})
    file("t", frame.to_parquet() if form == "parquet" else frame.to_csv(index=False).replace("\n", ",\n"))
    scored = induce("predict", file("t.kb", induce("build", "t").stdout), "t").stdout
    assert [row["predicted"] for row in csv.DictReader(io.StringIO(scored))] == ["y", "n"]


def _outcome(content):
    try:
        sheet = delimited.read_delimited(content, "t", ReadOptions(), verbatim=True)
    except InduceError as fault:
        return str(fault)
    return [[cell or "" for cell in row] for row in sheet.cells.rows()], sheet.lines.tolist(), sheet.notices


_CELL = st.sampled_from(
    ["p", "", " ", '"p"', '""', '"p,q"', '"p\nq"', '"p""q"', 'p"', '"p"q', '"p" ', ' "p"', '"', "#"]
)
_ROW = st.lists(_CELL, min_size=3, max_size=3) | st.lists(_CELL, max_size=4)


@given(st.lists(_ROW, max_size=4), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_polars_and_the_standard_library_split_alike(rows, end, final):
    content = (end.join(["a,b,c", "x,y,z", *map(",".join, rows)]) + end * final).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_splits_alike", lambda *_: False)
        expected = _outcome(content)
    assert _outcome(content) == expected


LARGE = "x,n,w,c\n" + "".join(f"{row % 997 / 4},{row % 13},word {row % 5},{'yn'[row % 2]}\n" for row in range(70_000))


def test_a_clean_large_file_is_parsed_once_and_pays_for_no_mending(read, monkeypatch):
    parses, read_csv = [], delimited.pl.read_csv
    monkeypatch.setattr(delimited.pl, "read_csv", lambda *given, **named: parses.append(1) or read_csv(*given, **named))
    monkeypatch.delattr(delimited, "_all_records")
    monkeypatch.delattr("induce.tables.typing.cells.read_numbers")
    table = read(LARGE)
    assert (len(parses), len(table), table.notices) == (1, 70_000, [])


def test_dirt_late_in_a_large_file(read):
    table = read(LARGE + '#N/A,3,word 1,y\n"1,200.5",007,word 2,n\n')
    assert table.attributes[0].data[-1] == 1200.5
    assert table.attributes[1].values[-1] == "007"
    assert '"#N/A" on line 70002' in table.notices[1]


def test_an_ex_file_does_not_load_polars(folder):
    code = "import sys; from induce.tables.reading import read_table as r; r('examples/profit'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "lark" in loaded and "polars" not in loaded

import numpy as np
import polars as pl
import pytest

from induce.errors import InduceError
from induce.notices import merged
from induce.tables.options import ReadOptions
from induce.tables.reading import read_sheet
from induce.tables.stores import Ask, open_store

OPTIONS = ReadOptions()


def read_batches(path, options, size):
    with open_store(path, options) as store:
        return list(store.batches(Ask(verbatim=True, to_score=True, size=size)))


def rows(pattern, total=60):
    return "".join(pattern.format(row) for row in range(total))


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + rows("{0},{0}.5\n"),
        "\ufeffx;y\r\n" + rows("{0};{0},5\r\n").rstrip(),
        "Readings\n\nx,y,z\n" + rows("{0},1,2\n") + "\n1,2,3\n",
        "x,note\n" + rows('{0},"one\n""two"",\nthree"\n'),
        "x,note\n" + rows('{0},3" nail\n{0},"a\nb"\n'),
        "x,y,\n1,2,aside\n" + rows("{0},1,\n"),
        "x,y\n" + rows("{0},1\n") + "x,y\n" + rows("{0},2\n"),
    ],
    ids=["plain", "european", "title", "quoted lines", "inches", "unnamed column", "header again"],
)
def test_batches_add_up_to_the_whole_sheet(file, text):
    whole = read_sheet(file("t.csv", text))
    batches = list(read_batches("t.csv", OPTIONS, size=70))
    assert len(batches) > 3
    assert pl.concat(sheet.cells for sheet in batches).fill_null("").equals(whole.cells.fill_null(""))
    assert np.concatenate([sheet.lines for sheet in batches]).tolist() == whole.lines.tolist()
    assert merged(*(sheet.notices for sheet in batches)) == whole.notices


def test_a_fault_in_a_late_batch_names_its_line_in_the_file(file):
    file("t.csv", "x,y\n" + rows("{0},1\n") + "1,2,3\n" + rows("{0},1\n"))
    with pytest.raises(InduceError, match="line 62: this row has 3 cells"):
        list(read_batches("t.csv", OPTIONS, size=70))


def test_what_cannot_be_cut_comes_whole(file):
    file("wide.csv", ("x,y\n" + rows("{0},1\n")).encode("utf-16"))
    file("unnamed", "c,x:number\n" + rows("y,{0}\n"))
    assert [len(sheet) for sheet in read_batches("wide.csv", ReadOptions(encoding="utf-16"), size=70)] == [60]
    assert [sheet.names for sheet in read_batches("unnamed", OPTIONS, size=70)] == [["c", "x"]]

import re

import pytest

from induce.errors import InduceError
from induce.tables.reading import read_table
from induce.values import Kind

REFUSED = {
    "SimpleTimeSeries": "relational",
    "cpu.with.vendor": "continuous",
    "airline": "continuous",
    "wine": "continuous",
}
DECLARED = {"numeric": Kind.NUMBER, "real": Kind.NUMBER, "integer": Kind.NUMBER, "date": Kind.DATE}


def test_the_support_sheet(folder):
    table = read_table("examples/support.csv")
    columns = {column.name: column for column in table.attributes}
    assert [name for name in columns if columns[name].set_aside] == ["ticket"]
    assert columns["age months"].kind is Kind.NUMBER
    assert "None" in columns["error code"].values and "NA" in columns["region"].values
    assert sorted(columns["connection"].values) == ["ethernet", "usb", "wifi"]
    stray, identifier, spelling = table.notices
    assert '"about 30" on line 19' in stray and '"ticket"' in identifier and "wifi/WiFi" in spelling


def test_the_example_is_the_untouched_sheet(folder, shared, cells):
    assert cells(read_table(str(shared / "support/cases.csv"))) == cells(read_table("examples/support.csv"))


def test_every_arff_file_has_its_declared_rows_and_types(shared):
    paths = sorted((shared / "arff").glob("*.arff"))
    assert len(paths) > 20
    for path in paths:
        if path.stem in REFUSED:
            with pytest.raises(InduceError, match=REFUSED[path.stem]):
                len(read_table(str(path)).classes)
        else:
            assert len(read_table(str(path)))
        if path.stem != "SimpleTimeSeries":
            head, data = re.split(r"(?im)^@data.*", path.read_text(encoding="utf-8"))
            types = re.findall(r"""(?im)^@attribute\s+(?:'[^']*'|"[^"]*"|[^\s{]+)\s*(\w+|\{)""", head)
            table = read_table(str(path), needs_class=False)
            assert len(table) == len(re.findall(r"(?m)^[ \t]*[^%\s]", data)), path
            assert [c.as_numbers().kind for c in table.attributes] == [
                DECLARED.get(t.lower(), Kind.SYMBOL) for t in types
            ], path


@pytest.mark.parametrize("name", ["iris", "labor", "vote", "credit-g", "glass"])
def test_arff_values_agree_with_scipy(name, shared, cells):
    from scipy.io import arff

    path = str(shared / "arff" / f"{name}.arff")
    expected, _ = arff.loadarff(path)
    found = cells(read_table(path))
    for column, values in zip(expected.dtype.names, found.values(), strict=True):
        theirs = [cell.decode() if isinstance(cell, bytes) else cell for cell in expected[column].tolist()]
        assert values == [None if cell == "?" or cell != cell else cell for cell in theirs]


def test_the_c45_files(shared):
    for name in "iris.names", "iris.data":
        table = read_table(str(shared / "c45" / name))
        assert (len(table), len(table.classes.values)) == (150, 3)
        assert [column.kind for column in table.attributes] == [Kind.NUMBER] * 4
    with pytest.raises(InduceError, match="prose"):
        read_table(str(shared / "c45/optdigits.names"))

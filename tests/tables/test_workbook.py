import openpyxl
import pytest

from induce.errors import InduceError
from induce.tables.options import ReadOptions
from induce.tables.reading import read_table


@pytest.fixture
def book(folder):
    """Saves t.xlsx with these sheets, and reads it."""

    def read(sheets, merged=(), hidden=(), **options):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            sheet.sheet_state = "hidden" if name in hidden else "visible"
            for row in rows:
                sheet.append(row)
            for cells in merged:
                sheet.merge_cells(cells)
        workbook.save("t.xlsx")
        return read_table("t.xlsx", ReadOptions(**options))

    return read


def test_true_numbers_are_never_reread(book, cells):
    assert cells(book({"A": [["x", "c"], [1.234, "y"], ["1,5", "n"], ["2,5", "y"]]}))["x"] == [1.234, 1.5, 2.5]


def test_an_error_cell_is_reported_by_line(book, cells):
    table = book({"A": [["x", "c"], [1, "y"], ["#N/A", "n"], [3, "y"]]})
    assert cells(table)["x"] == [1, None, 3]
    assert '"#N/A" on line 3' in table.notices[0]


def test_a_merged_cell_holds_for_all_its_rows(book, cells):
    table = book({"A": [["a", "c"], ["p", "y"], [None, "n"], ["q", "y"]]}, merged=["A2:A3"])
    assert cells(table)["a"] == ["p", "p", "q"]


def test_choosing_a_sheet(book):
    sheets = {name: [["a", name], ["p", "y"], ["q", "n"]] for name in ("Old", "This year", "Next")}
    table = book(sheets, hidden=["Old"])
    assert table.classes.name == "This year" and "sheet=" in table.notices[0]
    assert book(sheets, sheet="next").classes.name == book(sheets, sheet="3").classes.name == "Next"
    with pytest.raises(InduceError, match='did you mean "Next"'):
        book(sheets, sheet="Nxt")


def test_damaged_files_are_refused(book, folder, refusal):
    book({"A": [["a", "c"], ["p", "y"]]})
    assert "damaged" in refusal((folder / "t.xlsx").read_bytes()[:-300], "t.xlsx")
    assert "cannot be read as Parquet" in refusal("a,c\np,y\n", "t.parquet")

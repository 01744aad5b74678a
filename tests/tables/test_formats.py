"""Every format is opened, and a file that is not what it seems is read or refused for its true cause."""

import bz2
import gzip
import io
import lzma
import zipfile
from datetime import time, timedelta

import openpyxl
import polars as pl
import pytest
import xlwt

from induce.errors import InduceError
from induce.tables.formats import delimited, recognising
from induce.tables.options import ReadOptions
from induce.tables.reading import read_sheet, read_table

pytestmark = pytest.mark.usefixtures("faults")

SHOWN = "share,zip,mass,c\n45.5%,02134,34 kg,y\n7%,94110,2.5 kg,n\n7%,02134,3 kg,y\n"
STORED = [[0.455, 2134, 34, "y"], [0.07, 94110, 2.5, "n"], [0.07, 2134, 3, "y"]]
CODES = ["0%", "00000", '0 "kg"', "General"]
NAMES = ["share", "zip", "mass", "c"]


def xlsx(rows=STORED, codes=CODES, names=NAMES):
    book, out = openpyxl.Workbook(), io.BytesIO()
    # Away from the corner, so that places must be counted right.
    for line, row in enumerate([names, *rows], 3):
        for column, (cell, code) in enumerate(zip(row, codes, strict=True), 2):
            book.active.cell(line, column, cell).number_format = code
    book.save(out)
    return out.getvalue()


def xls():
    book, out = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("S")
    for line, row in enumerate([NAMES, *STORED], 2):
        for column, (cell, code) in enumerate(zip(row, CODES, strict=True), 1):
            sheet.write(line, column, cell, xlwt.easyxf(num_format_str=code))
    book.save(out)
    return out.getvalue()


def zipped(**members):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def ods():
    def cell(value, text):
        kind = "string" if isinstance(value, str) else "percentage" if "%" in text else "float"
        stored = "" if kind == "string" else f' office:value="{value}"'
        return f'<table:table-cell office:value-type="{kind}"{stored}><text:p>{text}</text:p></table:table-cell>'

    margin = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = [f'<table:table-row table:number-rows-repeated="2">{margin}</table:table-row>'] + [
        f"<table:table-row>{margin}{''.join(map(cell, row, line.split(',')))}</table:table-row>"
        for row, line in zip([NAMES, *STORED], SHOWN.splitlines(), strict=True)
    ]
    with zipfile.ZipFile("plain.ods") as plain:
        members = {name: plain.read(name).decode() for name in plain.namelist()}
    head, tail = members["content.xml"].split("<table:table-row>", 1)[0], "</table:table>"
    members["content.xml"] = head + "".join(rows) + tail + members["content.xml"].split(tail)[1]
    return zipped(**members)


FORMS = {
    "t.xlsx": xlsx,
    "t.xlsm": xlsx,
    "t.xls": xls,
    "t.ods": ods,
    "workbook.csv": xlsx,
    "t.csv.gz": lambda: gzip.compress(SHOWN.encode()),
    "t.csv.bz2": lambda: bz2.compress(SHOWN.encode()),
    "t.csv.xz": lambda: lzma.compress(SHOWN.encode()),
    "t.zip": lambda: zipped(**{"t.csv": SHOWN}),
    "t.tab": lambda: SHOWN.replace(",", "\t"),
    "t.txt": lambda: SHOWN.replace(",", "|"),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_format_reads_as_the_csv_that_it_shows(name, read, cells):
    assert cells(read(FORMS[name](), name)) == cells(read(SHOWN))


def test_times_in_a_workbook(read, cells):
    rows = [[time(17), timedelta(hours=26, minutes=15), time(0, 5, 30), 21340001, "y"]] * 2
    book = xlsx(rows, ["h:mm AM/PM", "[h]:mm", "mm:ss", "00000\\-0000", "General"], [*"abdzc"])
    assert cells(read(book, "t.xlsx")) == cells(read("a,b,d,z,c\n" + "17:00,26:15,05:30,02134-0001,y\n" * 2))


@pytest.mark.parametrize(("name", "shown"), [("pct", ".0%"), ("zip", "05")])
def test_a_workbook_scores_as_its_csv(name, shown, scored, file):
    (heading, _), *rows = openpyxl.load_workbook(f"{name}.xlsx").active.values
    saved = file("saved.csv", "\n".join([heading, *(format(row[0], shown) for row in rows)]))
    assert scored(f"{name}.csv", f"{name}.xlsx") == scored(f"{name}.csv", saved)


def test_rules_learned_from_stored_fractions_are_not_misapplied():
    from induce.tables.matching import Expected, match_columns
    from induce.values import Kind

    expected = {"usage": Expected(Kind.NUMBER, bounds=[0.6])}
    with pytest.raises(InduceError, match="build it again"):
        match_columns(read_sheet("pct.xlsx"), expected, ReadOptions())
    assert match_columns(read_sheet("pct.xlsx"), expected, ReadOptions(numeric="usage"))[0]["usage"].data[0] == 8


def test_the_first_sheet_that_has_the_columns_is_scored():
    book = openpyxl.Workbook()
    for name, rows in (
        ("Notes", [["by", "Ann"]] * 3),
        ("New", [["usage"], [70]]),
        ("Old", [["usage", "c"]] + [[5, "y"]] * 99),
    ):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("t.xlsx")
    assert len(read_sheet("t.xlsx", to_score=True, wanted=["Usage"])) == 1
    assert len(read_table("t.xlsx")) == 99


def test_a_stray_cell_far_out_is_refused_before_it_is_loaded():
    with pytest.raises(InduceError, match="row 1,048,576 and column 46; delete"):
        read_table("stray.xlsx")


@pytest.mark.parametrize(
    ("name", "clean"),
    [
        ("plain.ods", "colour,class\nred,a\ngreen,b\nred,a\n"),
        ("duplicate-names.csv", "x,x (2),x_1,y\nu,p,k,a\nu,q,k,b\nv,p,k,a\n"),
        ("arff_nan.arff", "x,c\n1,a\n,b\n2,b\n"),
        ("arff_nbsp.arff", "x,c\nu\xa0v,a\nw,b\n"),
        ("single-quotes.csv", 'town,size,y\nOld Mill,s,a\n"Bath, North",s,b\nLeeds,l,b\n'),
    ],
)
def test_ordinary_files(name, clean, read, cells):
    assert cells(read_table(name)) == cells(read(clean))


def test_one_table_in_several_guises(cells, faults, read):
    clean = cells(read("len,kind,size\n" + faults("no-header.data")))
    for name in "gzip.csv.gz", "space-separated.txt", "xls-is-tsv.xls":
        assert cells(read_table(name)) == clean
    with pytest.raises(InduceError, match=r"prose.*header_rows=0"):
        read_table("plants.data")
    for name in "plants.data", "plants.names", "no-header.data":
        assert list(cells(read_table(name, ReadOptions(header_rows=0))).values()) == list(clean.values())


@pytest.mark.parametrize("separator", "\t ,")
def test_the_row_names_of_r(separator, faults, read, cells):
    found = cells(read(faults("r-write-table-tab.tsv").replace("\t", separator), "t.txt"))
    assert list(found) == ["column 1", "len", "kind", "size"] and found["len"][:2] == [2.1, 3]


@pytest.mark.parametrize("content", ["full name\nAnn Lee\nBo Yu\n", "body mass\n34 kg\n35 kg\n", "x\n'80s\n'90s\n"])
def test_one_column_stays_whole(content, file):
    assert read_sheet(file("t.txt", content)).cells.to_series().to_list() == content.splitlines()[1:]


def test_parquet_oddities(cells, read):
    assert cells(read_table("list_column.parquet"))["tags"] == ["a"] * 4
    table = read_table("infinity.parquet")
    assert table.attributes[0].blanks().sum() == 5 and "missing" in table.notices[0]
    pl.DataFrame({"at": [time(17)], "took": [timedelta(hours=26)], "c": ["y"]}).write_parquet("t.parquet")
    assert cells(read_table("t.parquet")) == cells(read("at,took,c\n17:00,26:00,y\n"))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("xls-is-html.xls", "HTML"), ("stat-files.dta", "Stata"), ("stat-files.sav", "SPSS"), ("stat-files.xpt", "SAS")],
)
def test_foreign_files_are_named(name, cause, induce):
    message = induce("build", name, status=2).stderr
    assert cause in message and "as CSV" in message and "--encoding" not in message


def test_archives_that_cannot_be_read(refusal, monkeypatch):
    assert "holds 2 files" in refusal(zipped(a=SHOWN, b=SHOWN), "t.zip")
    assert "cut short" in refusal(gzip.compress(SHOWN.encode())[:-9], "t.gz")
    monkeypatch.setattr(recognising, "MAX_UNPACKED_BYTES", 10)
    assert "over the limit" in refusal(gzip.compress(SHOWN.encode()), "t.gz")


def test_no_command_takes_a_knowledge_base_for_a_table(induce):
    assert "this is a knowledge base" in induce("cluster", "kmeans", "pct-from-workbook.kb", status=2).stderr


def test_a_cell_of_two_lines_keeps_to_the_fast_reader(read, monkeypatch):
    monkeypatch.delattr(delimited, "_all_records")
    assert read('"the\nname",c\np,y\n"two\nlines",n\nq,y\n').lines.tolist() == [3, 4, 6]


def test_options_are_checked(refusal):
    assert "--dates must be dmy or mdy" in refusal("a,c\np,y\n", dates="ymd")

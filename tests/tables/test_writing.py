"""Results in the format asked for, and nothing lost or left behind."""

import csv
import io
import os
import signal
import subprocess
import sys

import click
import openpyxl
import polars as pl
import pytest

from induce.cli import streams
from induce.errors import InduceError, for_command, option
from induce.files import decode
from induce.notices import Notice
from induce.tables.reading import read_sheet
from induce.tables.writing import scored_file

ROWS = "zip,n,note\n02134,1.5,=1+1\n10001,2,{=A1}\n"


@pytest.fixture
def save(file):
    def write(name, content=ROWS):
        sheet = read_sheet(file("in.csv", content))
        return file(name, b"".join(scored_file([(sheet, [pl.Series("predicted", ["y"] * len(sheet))])], name)))

    return write


def test_a_workbook_keeps_text_as_text(save):
    rows = list(openpyxl.load_workbook(save("out.XLSX")).active.iter_rows(min_row=2))
    assert [[cell.value for cell in row] for row in rows] == [["02134", 1.5, "=1+1", "y"], ["10001", 2, "{=A1}", "y"]]
    assert all(row[2].data_type == "s" for row in rows)


def test_parquet_and_tabs(save, folder):
    assert pl.read_parquet(save("out.parquet")).row(0) == ("02134", 1.5, "=1+1", "y")
    assert (folder / save("out.tsv")).read_text().splitlines()[1] == "02134\t1.5\t'=1+1\ty"
    with pytest.raises(InduceError, match="is not written"):
        save("out.ods")


def test_fuzzy_control_writes_a_workbook(induce):
    arguments = "fuzzy", "examples/thermostat.fcl", "examples/thermostat-readings.csv"
    induce(*arguments, "-o", "out.xlsx")
    assert openpyxl.load_workbook("out.xlsx").active.max_row == len(induce(*arguments).stdout.splitlines())


def test_every_opening_of_a_formula_is_guarded(save, faults):
    notes = [row["note"] for row in csv.DictReader(io.StringIO(faults(save("out.csv", faults("formula_cells.csv")))))]
    assert notes == ["'\uff1d1+1", "'\n=1+1", "a;=1+1", "'=1+1"]
    assert faults(save("out.csv", 'a,b\nx,"\nSUM(1)"\n')).count("'") == 1


def test_a_file_that_appears_meanwhile_is_kept(folder, file):
    with click.Context(click.Command("any")):
        streams.claim_outputs(["out"], [], force=False)
        file("out", "theirs")
        with pytest.raises(InduceError, match="appeared"):
            streams.write("ours", "out")
    assert (folder / "out").read_text() == "theirs" and sorted(os.listdir()) == ["examples", "out"]


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_draft(name, folder):
    code = (
        f"import signal; from induce.files import replacing\nsignal.signal(signal.{name}, signal.SIG_DFL)\n"
        f"with replacing('out') as file: signal.raise_signal(signal.{name})"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == -getattr(signal, name)
    assert os.listdir() == ["examples"]


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("build examples/profit.ex >&-", 2, "error: the output"),
        ("build examples/profit.ex -o out.kb >&-", 0, ""),
        ("build examples/profit.ex 2>&-", 0, "then profit is"),
        ("build examples/profit.ex 2>/dev/full", 0, "then profit is"),
        ("build - <&-", 2, "no header"),
        ("--help >/dev/full", 2, "No space"),
    ],
)
def test_closed_and_full_streams(command, status, words, folder):
    run = subprocess.run(f'"{sys.executable}" -m induce {command}', shell=True, capture_output=True, text=True)
    assert run.returncode == status and words in run.stdout + run.stderr and "Traceback" not in run.stderr


def test_one_encoding_serves_the_files_that_need_it():
    assert decode("é".encode("utf-16"), "a", "utf-16") == decode("é".encode(), "b", "utf-16") == "é"
    with pytest.raises(InduceError, match='encoding="utf-16"'):
        decode("é".encode("utf-16"), "a")


def test_an_option_is_worded_for_each_caller():
    text = f"try {option('header_rows', 0)}, {option('dates', 'dmy')} or {option('k', 3)}"
    assert str(Notice(text)) == str(InduceError(text)) == 'try header_rows=0, dates="dmy" or k=3'
    assert for_command(Notice(text).message) == "try --header-rows 0, --dates dmy or -k 3"

import gzip
import io
import os
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

import induce as api
from induce.learn.settings import Settings
from induce.sources.opening import open_cases
from induce.tables.formats import delimited
from induce.tables.options import ReadOptions
from induce.tables.reading import read_table

pytestmark = pytest.mark.filterwarnings("ignore::induce.InduceWarning")
CLASSES = ReadOptions(ignore=("limit",))


def saved(frame, form):
    if form == "t.csv.gz":
        with gzip.open(form, "wb") as file:
            file.write(frame.write_csv().encode())
    elif form == "by-region":
        frame.write_parquet(form, partition_by="region")
        open("by-region/_SUCCESS", "w").close()
    elif form == "part-*.csv":
        for number, part in enumerate(frame.iter_slices(500)):
            part.select(part.columns[:: -1 if number % 2 else 1]).write_csv(f"part-{number}.csv")
    else:
        (frame.write_csv if form == "t.csv" else frame.write_parquet)(form)
    return form


@pytest.mark.parametrize("form", ["t.csv", "t.csv.gz", "t.parquet", "by-region", "part-*.csv"])
def test_evidence_counts_every_row_of_sorted_files(form, folder, loans, has_exact_evidence):
    rules = api.build(saved(loans, form), reading=CLASSES)
    has_exact_evidence(rules, loans)
    assert "6000" in rules.kb.learned["verdict"]
    assert "abroad" in rules.kb.values["region"]
    assert (rules.predict(loans)["predicted"] == loans["verdict"]).mean() > 0.91


@pytest.mark.parametrize("method", ["rules", "oner"])
def test_other_methods_count_every_row(method, folder, loans, has_exact_evidence):
    has_exact_evidence(api.build(saved(loans, "t.csv"), method=method, reading=CLASSES), loans)


def test_a_tree_of_numbers_and_weights_are_counted_over_every_row(folder, loans, has_exact_evidence):
    frame = loans.drop("verdict").with_columns(w=pl.col("age") % 4 * 0.5)
    has_exact_evidence(api.build(saved(frame, "t.csv"), "limit", method="tree", weight="w"), frame, "w")


def test_a_rare_class_is_sampled_whole_and_the_weights_restore_the_balance(folder, loans):
    with open_cases(saved(loans, "t.csv"), CLASSES, Settings()) as (table, _):
        classes = table.classes
    sizes = dict(loans["verdict"].value_counts().rows())
    assert len(table) < 1300 and (classes.data == classes.values.index("fraud")).sum() == sizes["fraud"]
    assert np.bincount(classes.data, table.weights) == pytest.approx([sizes[it] for it in classes.values])


def test_the_seed_fixes_the_sample(folder, loans):
    assert str(api.build(saved(loans, "t.csv"), reading=CLASSES)) == str(api.build("t.csv", reading=CLASSES))


def untidy():
    """What settles each column lies in few rows, far from the first."""
    rng, rows = np.random.default_rng(1), 6000
    days = [date(2000 + row // 500, 1 + row % 12, 1 + row % 11) + timedelta(20 * (row == 5100)) for row in range(rows)]
    columns = {
        "id": list(map(str, rng.permutation(rows))),
        "day": [day.strftime("%m/%d/%Y") for day in days],
        "price": [f"1,{100 + row % 800}" for row in range(rows)],
        "level": [str(it) for it in rng.integers(0, 3000, rows) / 2],
        "zip": [str(it) for it in rng.integers(1000, 3000, rows)],
        "link": rng.choice(["WiFi", "wifi", "cable"], rows, p=[0.5, 0.1, 0.4]).tolist(),
        "flag": list(map(str, rng.integers(0, 2, rows))),
    }
    columns["class"] = ["early" if day.month < 7 else "late" for day in days]
    odd = {"price": {5000: "2,5"}, "level": {3000: "-999", 4000: "about 30", 5900: "n/a"}, "zip": {4500: "0815"}}
    for name, cells in (odd | {"link": {3333: "NULL"}, "flag": {5555: "2"}, "class": {10: "", 5800: ""}}).items():
        for row, cell in cells.items():
            columns[name][row] = cell
    return pl.DataFrame(columns).write_csv(separator=";", quote_style="never")


def test_types_and_notices_are_those_of_the_whole_table(file):
    whole = read_table(file("t.csv", "Loans of 2024\n" + untidy() + "\nSource: the ledger\n"))
    with open_cases("t.csv", ReadOptions(), Settings()) as (table, source):
        batches = list(source.batches([it.name for it in table.attributes]))
    assert len(table) < len(whole) == table.size.rows and len(batches) > 3
    assert sorted(table.notices) == sorted(whole.notices)
    for position, column in enumerate(whole.attributes):
        assert (table.attributes[position].kind, table.attributes[position].set_aside) == (
            column.kind,
            column.set_aside,
        )
        cells = [batch.attributes[position].value_at(row) for batch in batches for row in range(len(batch))]
        assert cells == [column.value_at(row) for row in range(len(whole))]


def test_the_class_is_found_though_the_first_rows_lack_it(folder, loans):
    frame = pl.concat([loans.with_columns(verdict=pl.lit(None, pl.String)), loans])
    with open_cases(saved(frame, "t.csv"), CLASSES, Settings()) as (table, _):
        assert (table.classes.name, table.size.rows) == ("verdict", len(loans))
    assert "skipped 6,000 rows without a class (lines 2, 3, 4, 5 and 5,996 more)" in table.notices


def test_a_grand_total_is_not_learned_from(file):
    text = "shop,sales\n" + "".join(f"s{row % 7},{row}.5\n" for row in range(9000)) + "Total,40500000\n"
    with open_cases(file("t.csv", text), ReadOptions(), Settings()) as (table, _):
        assert table.size.rows == 9000 and table.target.data.max() == 8999.5


def test_scoring_in_batches_gives_the_same_rows_and_the_same_warnings(induce, file, in_one_piece):
    tests = "day < 2005-03-04\nand price > 1.5\nand level > 100\nand link is cable"
    file("t.kb", f"If {tests}\nthen x is yes\n.\nIf link is WiFi\nthen x is no\n.\n")
    file("t.csv", text := untidy().replace(";cable;0;late", ";fibre;0;late"))
    whole, cut = in_one_piece(induce, "predict", "t.kb", "t.csv"), induce("predict", "t.kb", "t.csv")
    assert cut.stdout == whole.stdout == induce("predict", "t.kb", "-", input=text).stdout
    assert sorted(cut.stderr.splitlines()) == sorted(whole.stderr.splitlines())
    assert "fibre" in cut.stderr and "-999" in cut.stderr and "no conclusion" in cut.stderr


def test_a_late_fault_leaves_no_output(induce, file, loans):
    file("t.kb", "If age > 30\nthen x is yes\n.\n")
    file("t.csv", loans.write_csv() + "1,2,3,4,5,6,7\n")
    assert "line 6002: this row has 7 cells" in induce("predict", "t.kb", "t.csv", "-o", "out.csv", status=2).stderr
    assert sorted(os.listdir()) == ["examples", "t.csv", "t.kb"]


def test_a_parquet_result_has_the_types_of_all_its_rows(induce, file):
    file("t.kb", "If x > 30\nthen y is yes\n.\n")
    file("t.csv", "x,code,late\n" + "".join(f"{row},{row},\n" for row in range(9000)) + "0.5,007,3\n")
    induce("predict", "t.kb", "t.csv", "-o", "out.parquet")
    result = pl.read_parquet("out.parquet")
    assert result.dtypes[:3] == [pl.Float64, pl.String, pl.Int64] and result.row(-1)[:3] == (0.5, "007", 3)


def test_the_api_scores_a_folder_in_order(folder, loans):
    rules = api.build(loans, reading=CLASSES)
    assert rules.predict(saved(loans, "part-*.csv")).equals(rules.predict(loans))


def test_a_pipe_is_counted_in_full(induce, loans, has_exact_evidence):
    has_exact_evidence(api.parse(induce("build", "-", "--ignore", "limit", input=loans.write_csv()).stdout), loans)


def test_faults_in_a_folder_name_the_file(induce, file, folder):
    assert "no file matches" in induce("build", "*.csv", status=2).stderr
    (folder / "parts").mkdir()
    assert "without any CSV or Parquet" in induce("build", "parts", status=2).stderr
    file("parts/1.csv", "a,b\nx,y\nz,w\n")
    file("parts/2.csv", "a,c\nx,y\n")
    assert 'parts/2.csv: has "c" and lacks "b", unlike parts/1.csv' in induce("build", "parts", status=2).stderr
    file("parts/2.csv", "a,b\nx,y\nx,y\nx,y,z\nx,y\n")
    assert "parts/2.csv, line 4: this row has 3 cells" in induce("build", "parts", status=2).stderr
    assert "is an input" in induce("build", "parts", "-o", "parts/1.csv", "--force", status=2).stderr


def test_other_commands_take_a_folder_too(induce, loans):
    result = induce("cluster", "kmeans", saved(loans.drop_nulls().head(900), "part-*.csv"), "-k", 2)
    assert len(pl.read_csv(io.StringIO(result.stdout))) == 900


@pytest.mark.parametrize("cell", ["-5", "-", "a-b", "-5x", "-1.2.3", "=1+1", " @a", "-.5", "+3", "\tx", "-2-3", ""])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_lines_that_are_copied_come_out_as_cells_that_are_written(cell, ending, induce, file, monkeypatch):
    file("t.kb", "If x > 1\nthen y is yes\n.\n")
    file("t.csv", ending.join(["a,x,b", "k,-1.5,k", f"{cell},2,k", f"k,3,{cell}", ""]))
    written = induce("predict", "t.kb", "t.csv").stdout_bytes
    monkeypatch.setattr(delimited, "_LARGE_BYTES", 0)
    assert induce("predict", "t.kb", "t.csv").stdout_bytes == written

import pytest

RULES = "If dose > 2.5\nand  seen >= 2024-03-01\nthen result is high\n.\nOtherwise result is low\n."


def test_a_case_is_added_after_a_yes_and_its_contradictions_are_named(induce, folder):
    before = (folder / "examples/profit.ex").read_text()
    refused = induce("consult", "examples/profit.ex", input="old\nshould be up\nno\n")
    assert "lines 6, 9 and 15" in refused.stderr and (folder / "examples/profit.ex").read_text() == before
    induce("consult", "examples/profit.ex", input="old\nshould be UP\nyes\n")
    assert (folder / "examples/profit.ex").read_text() == before + "up, old, ?, ?\n"


@pytest.mark.parametrize(
    ("content", "added"),
    [
        ("id,Dose,seen,result\n1,1.5,2024-01-20,low", "\n,3.5,2024-04-02,medium\n"),
        ("dose;seen;result\r\n1,5;20/01/2024;low\r\n2,25;21/01/2024;low\r\n", "3,5;02/04/2024;medium\r\n"),
    ],
)
def test_the_case_is_written_as_the_file_writes_its_own(induce, file, folder, content, added):
    arguments = file("r.kb", RULES), "--examples", file("cases.csv", content)
    induce("consult", *arguments, input="3.5\n2024-04-02\nshould be medium\ny\n")
    assert (folder / "cases.csv").read_bytes().decode() == content + added


@pytest.mark.parametrize(
    ("name", "rows"),
    [("new.csv", "dose,seen,result\n1,,high\n"), ("new.ex", "result, dose:number, seen\nhigh, 1, ?\n")],
)
def test_a_file_of_examples_is_begun_if_there_is_none(induce, file, folder, name, rows):
    induce("consult", file("r.kb", RULES), "--examples", name, input="1\nshould be high\nyes\n")
    assert (folder / name).read_text() == rows


def test_what_cannot_be_added_leaves_the_file_alone(induce, file, folder):
    assert "--examples FILE" in induce("consult", file("r.kb", RULES), input="1\nshould be high\n").stderr
    before = (folder / "examples/profit.ex").read_text()
    assert "would not read back" in induce("consult", "examples/profit.ex", input="old\nshould be a, b\n").stderr
    assert (folder / "examples/profit.ex").read_text() == before


def test_a_value_that_looks_like_a_formula_stays_text(induce, file, folder):
    induce("consult", file("r.kb", RULES), "--examples", "new.csv", input="1\nshould be =A1+1\nyes\n")
    assert "'=A1+1" in (folder / "new.csv").read_text()

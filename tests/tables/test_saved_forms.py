"""One table, saved in every way that people save it, must give the rules and predictions of the clean file."""

import csv
import io
import random
import unicodedata
from datetime import date, timedelta

import openpyxl
import pandas as pd
import pytest

NAMES = ["city", "placed", "amount", "share", "code", "issue", "résultat"]
CITY, PLACED, AMOUNT, SHARE, CODE, ISSUE, CLASS = range(7)


def order(rng):
    city = rng.choice(["Zürich", "São Paulo", "NA"])
    placed = date(2024, 1, 1) + timedelta(rng.randrange(300))
    amount, share = rng.randrange(1000, 400_000) / 100, rng.randrange(100)
    code, issue = rng.choice(["007", "012", "7"]), rng.choice(["None", "late"])
    high = {"Zürich": placed > date(2024, 6, 1), "São Paulo": amount > 1900, "NA": share > 50}[city]
    result = "held" if code == "007" else "fine" if not high else "révisé" if issue == "None" else "lost"
    return [city, placed, amount, share, code, issue, result]


_rng = random.Random(1)
ROWS = [order(_rng) for _ in range(150)]


def saved(rows=ROWS, names=NAMES, delimiter=",", lineterminator="\n", **dialect):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator=lineterminator, **dialect).writerows([names, *rows])
    return out.getvalue()


def respelled(column, spelling, only=None):
    return [
        [spelling(cell) if at == column and only in (None, number) else cell for at, cell in enumerate(row)]
        for number, row in enumerate(ROWS)
    ]


def grouped(thousands, decimal):
    return lambda number: f"{number:,.2f}".translate({ord(","): thousands, ord("."): decimal})


def full_width(number):
    return "".join(chr(ord(sign) + 0xFEE0) for sign in str(number))


def dated(pattern):
    return saved(respelled(PLACED, lambda day: day.strftime(pattern)))


def with_line(line, at=6):
    lines = CLEAN.splitlines(keepends=True)
    return "".join([*lines[:at], line + "\n", *lines[at:]])


def workbook(rows, notes=()):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for note in notes:
        book.active.append(note)
    sheet = book.create_sheet("Orders") if notes else book.active
    for row in rows:
        sheet.append(row)
    book.save(out)
    return out.getvalue()


CLEAN = saved()
ARFF = (
    "% Orders\n@RELATION orders\n@attribute city {Zürich,'São Paulo',NA}\n@attribute placed date yyyy-MM-dd\n"
    "@attribute amount real\n@attribute share integer\n@attribute code {007,012,7}\n@attribute issue string\n"
    "@attribute résultat {fine,held,lost,révisé}\n@data\n"
) + saved(respelled(CITY, "'{}'".format)).partition("\n")[2]
C45_NAMES = (
    "résultat. | the target\ncity: Zürich, São Paulo,\n NA.\nplaced: date.\namount: continuous.\nshare: continuous.\n"
    "code: 007, 012, 7.\nissue: discrete 5.\nrésultat: fine, held, lost, révisé.\n"
)

# Each form, and the words of the one notice that it earns.
TEXT_FORMS = {
    "semicolons": (saved(delimiter=";"), None),
    "tabs": (saved(delimiter="\t"), None),
    "byte-order mark": ("\ufeff" + CLEAN, None),
    "Windows lines": (saved(lineterminator="\r\n"), None),
    "old Mac lines": (saved(lineterminator="\r"), None),
    "DOS end of file": (CLEAN.rstrip() + "\x1a", None),
    "all quoted": (saved(quoting=csv.QUOTE_ALL), None),
    "spaces before quotes": (saved(quoting=csv.QUOTE_ALL).replace('","', '", "'), None),
    "spaces round values": (CLEAN.replace(",", " , "), None),
    "decomposed accents": (unicodedata.normalize("NFD", CLEAN), None),
    "some decomposed accents": (CLEAN.replace("ü", "u\u0308", 3), None),
    "an empty last column": (CLEAN.replace("\n", ",\n"), None),
    "a named empty last column": (saved([[*row, ""] for row in ROWS], [*NAMES, "notes"]), "no values"),
    "empty rows at the end": (CLEAN + ",,,,,,\n\n  \n", None),
    "a blank row": (with_line(""), "1 empty row (line 7)"),
    "a row of separators": (with_line(",,,,,,"), "1 empty row (line 7)"),
    "doubled returns": (saved(lineterminator="\r\r\n"), "empty rows"),
    "a title": ("Orders\n\n" + CLEAN, "line 1 above the header"),
    "a padded title": ("Orders,,,,,,\n,,,,,,\n" + CLEAN, "line 1 above the header"),
    "export notes": ("Exported by,Ann\nOn,2024-11-02\n" + CLEAN, "lines 1 and 2 above the header"),
    "a separator line": ("sep=;\n" + saved(delimiter=";"), "above the header"),
    "a footnote": (CLEAN + "\nSource: the ledger\n", "line 153 below the table"),
    "the header again": (with_line(",".join(NAMES).upper()), "header again (line 7)"),
    "decimal commas": (saved(respelled(AMOUNT, grouped("", ",")), delimiter=";"), "decimal commas"),
    "quoted decimal commas": (saved(respelled(AMOUNT, grouped("", ","))), "decimal commas"),
    "thousands commas": (saved(respelled(AMOUNT, grouped(",", "."))), "thousands"),
    "thousands points": (saved(respelled(AMOUNT, grouped(".", ",")), delimiter=";"), "decimal commas"),
    "thousands spaces": (saved(respelled(AMOUNT, grouped("\u202f", ",")), delimiter=";"), "decimal commas"),
    "thousands apostrophes": (saved(respelled(AMOUNT, grouped("'", "."))), "thousands"),
    "full-width digits": (saved(respelled(AMOUNT, full_width)), "read the numbers"),
    "per cent": (saved(respelled(SHARE, "{}%".format)), "signs"),
    "dollars": (saved(respelled(AMOUNT, "${:,.2f}".format)), "signs"),
    "euros": (saved(respelled(AMOUNT, lambda n: grouped(".", ",")(n) + "\xa0€"), delimiter=";"), "decimal commas"),
    "day first": (dated("%d/%m/%Y"), "day first"),
    "month first": (dated("%m/%d/%y"), "month first"),
    "dotted dates": (dated("%d.%m.%Y"), "day first"),
    "month names": (dated("%b %d, %Y"), None),
    "dates with times": (dated("%Y-%m-%dT00:00:00"), None),
    "a value in capitals": (saved(respelled(CITY, str.swapcase, only=40)), "merged spellings"),
    "a class in capitals": (saved(respelled(CLASS, str.upper, only=40)), "merged spellings"),
    "an identifier": (saved([[f"T{n}", *row] for n, row in enumerate(ROWS)], ["ref", *NAMES]), "an identifier"),
    "row numbers": (saved([[n, *row] for n, row in enumerate(ROWS)], ["", *NAMES]), "a row number"),
    "free text": (saved([[f"rang {n} times today", *r] for n, r in enumerate(ROWS)], ["note", *NAMES]), "free text"),
}
OTHER_FORMS = {
    "t.xlsx": lambda: workbook([NAMES, *ROWS]),
    "titled.xlsx": lambda: workbook([["Orders"], [], *([None, *row] for row in [NAMES, *ROWS])]),
    "second.xlsx": lambda: workbook([NAMES, *ROWS], notes=[["Exported by", "Ann"], ["On", "Monday"]]),
    "typed.xlsx": lambda: workbook([NAMES, *respelled(AMOUNT, grouped(".", ","), only=3)]),
    "t.parquet": lambda: pd.DataFrame(ROWS, columns=NAMES).to_parquet(),
    "indexed.parquet": lambda: pd.DataFrame(ROWS, [n * n for n in range(len(ROWS))], NAMES).to_parquet(),
    "t.arff": lambda: ARFF,
    "T.TSV": lambda: saved(delimiter="\t"),
}


def results(run):
    return [row[-3:] for row in csv.reader(io.StringIO(run.stdout))]


def notices(run):
    return [line for line in run.stderr.splitlines() if line.startswith("warning") and "leading zeros" not in line]


@pytest.fixture
def same_as_clean(induce, file):
    """Checks `build` and `predict` on a table against the clean file, and gives back the notices of `build`."""

    def check(*arguments, input=None, clean=CLEAN):
        rules = induce("build", file("clean.csv", clean), "--exact").stdout
        assert all(f" {name} " in rules for name in NAMES)
        built = induce("build", *arguments, "--exact", input=input)
        assert built.stdout == rules
        expected = results(induce("predict", file("clean.kb", rules), "clean.csv"))
        assert [row[0] for row in expected[1:]] == [row[CLASS] for row in ROWS]
        assert results(induce("predict", "clean.kb", *arguments, input=input)) == expected
        return notices(built)

    return check


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_text_as_people_save_it(form, file, same_as_clean):
    content, words = TEXT_FORMS[form]
    found = same_as_clean(file("t.csv", content))
    assert [str(words) in notice for notice in found] == ([True] if words else []), found


@pytest.mark.parametrize("name", OTHER_FORMS)
def test_other_formats(name, file, same_as_clean):
    same_as_clean(file(name, OTHER_FORMS[name]()))


@pytest.mark.parametrize("name", OTHER_FORMS)
def test_a_piped_table_is_known_by_its_content(name, same_as_clean):
    same_as_clean("-", input=OTHER_FORMS[name]())


@pytest.mark.parametrize(("names", "data"), [("t.names", "t.data"), ("T.NAMES", "T.DATA")])
def test_c45(names, data, file, same_as_clean):
    file(names, C45_NAMES)
    file(data, dated("%Y/%m/%d").partition("\n")[2].replace("\n", ".\r\n"))
    assert same_as_clean(names) == same_as_clean(data) == []


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "mac-roman"])
def test_another_encoding_must_be_named(encoding, induce, file, same_as_clean):
    assert "--encoding" in induce("build", file("t.csv", CLEAN.encode(encoding)), status=2).stderr
    same_as_clean("t.csv", "--encoding", encoding)


@pytest.mark.parametrize("stray", ["about 30", "#N/A", "#DIV/0!", "NA", "None", "inf"])
def test_a_stray_cell_is_a_blank(stray, induce, file, same_as_clean):
    blank, dirty = (saved(respelled(AMOUNT, lambda _, cell=cell: cell, only=4)) for cell in ("", stray))
    (notice,) = same_as_clean(file("t.csv", dirty), clean=blank)
    assert f'"{stray}" on line 6' in notice
    assert notice in induce("predict", "clean.kb", "t.csv").stderr


def test_rows_without_a_class_are_skipped_by_build_and_scored_by_predict(induce, file):
    rules = induce("build", file("clean.csv", CLEAN)).stdout
    built = induce("build", file("t.csv", saved([*ROWS, [*ROWS[0][:-1], ""], [*ROWS[1][:-1], "?"]])))
    assert built.stdout == rules
    assert "skipped 2 rows without a class (lines 152 and 153)" in built.stderr
    scored = results(induce("predict", file("t.kb", rules), "t.csv"))
    assert scored[-2:] == scored[1:3]


def test_dates_appear_as_dates_in_rules(induce, file):
    assert "placed < 2024-0" in induce("build", file("t.csv", dated("%d/%m/%Y")), "--exact").stdout


def test_predict_matches_names_in_any_order_case_and_spacing(induce, file):
    file("t.kb", induce("build", file("clean.csv", CLEAN), "--exact").stdout)
    names = ["extra", *(f" {name.upper()} " for name in reversed(NAMES))]
    file("t.csv", saved([["x", *reversed(row)] for row in respelled(CITY, str.lower)], names))
    assert results(induce("predict", "t.kb", "t.csv")) == results(induce("predict", "t.kb", "clean.csv"))


EXAMPLES = "(* Orders,\n   by city *)\n" + saved(
    [[row[CLASS], row[CITY], row[AMOUNT], row[CODE]] for row in ROWS[:30]], ["résultat", "city", "sum:number", "code"]
)
TYPED_ON = {
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "DOS": lambda text: text.replace(",", ",\t").replace("\n", "\r\n") + "\x1a",
    "macOS": lambda text: unicodedata.normalize("NFD", text).rstrip(),
    "classic Mac OS": lambda text: text.replace("\n", "\r"),
}


@pytest.mark.parametrize("system", TYPED_ON)
def test_ex_and_kb_files_from_other_systems(system, induce, file):
    rules = induce("build", file("clean.ex", EXAMPLES)).stdout
    expected = induce("predict", file("clean.kb", rules), "clean.ex").stdout
    assert induce("build", file("t.ex", TYPED_ON[system](EXAMPLES))).stdout == rules
    assert induce("predict", "clean.kb", "t.ex").stdout == expected
    assert induce("predict", file("t.kb", TYPED_ON[system](rules)), "clean.ex").stdout == expected


@pytest.mark.parametrize(("separator", "ending"), [(",", "\n"), ("\t", "\r\n"), (";", "\r")])
@pytest.mark.parametrize(
    ("lines", "scored"),
    [
        (["a,b,c", "p,,x", ",,", "", ",q,y", ",,"], ["p,,x", ",,", ",q,y"]),
        (["a,b,c", ",,", "p,,x", ",q,y"], [",,", "p,,x", ",q,y"]),
        (["a,b,c", "p,q,x", ",,", "q,q,y"], ["p,q,x", "q,q,y"]),
        (["a,b,,", "p,q,,", ",,,", "q,q,,"], ["p,q", "q,q"]),
        (["a", "p", '""', "", "q"], ["p", "", "", "q"]),
    ],
)
def test_a_row_of_separators_is_a_case_where_blanks_are_usual(lines, scored, separator, ending, induce, file):
    rules = file("t.kb", "If a is p\nthen class is yes\n.\nOtherwise class is no\n.\n")
    run = induce("predict", rules, file("t.csv", ending.join(lines).replace(",", separator) + ending))
    assert [",".join(row[:-3]) for row in csv.reader(io.StringIO(run.stdout))][1:] == scored


def test_ignoring_a_column_that_the_rules_need(induce, file):
    rules = file("t.kb", "If a is p\nthen class is yes\n.\n")
    run = induce("predict", rules, file("t.csv", "a,b\np,q\n"), "--ignore", "a", status=2)
    assert 'the model needs "a", which --ignore names' in run.stderr

"""Units, limits, times, short years, yes and no, and codes for missing."""

import re
from datetime import date, datetime

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from induce.errors import InduceError
from induce.notices import TakenAsMissing, UnseenValues
from induce.same_value import same_value
from induce.tables.matching import Expected, match_columns, table_like
from induce.tables.options import ReadOptions
from induce.tables.reading import read_sheet, read_table
from induce.tables.typing.dates import read_dates
from induce.values import Kind, parse_time, roundest_between, seconds_of, spell

pytestmark = pytest.mark.usefixtures("faults")


def sheet(values):
    return "x,c\n" + "".join(f'"{value}",{"yn"[row % 2]}\n' for row, value in enumerate(values))


@pytest.fixture
def column(read):
    return lambda values, **options: read(sheet(values), **options).attributes[0]


@pytest.fixture
def matched(file):
    def match(values, expected, **options):
        found, _ = match_columns(read_sheet(file("new.csv", sheet(values))), {"x": expected}, ReadOptions(**options))
        return [found["x"].value_at(row) for row in range(len(values))]

    return match


@pytest.mark.parametrize(
    ("name", "dirt", "clean"),
    [
        ("kg.csv", " kg", ""),
        ("apostrophe-minus.csv", "'", ""),
        ("dr-cr.csv", r"([0-9.]+) DR| CR", lambda found: f"-{found[1]}" if found[1] else ""),
        ("dob.csv", r"(..)/(..)/(..)", r"19\3-\2-\1"),
        ("sentinel.csv", "-999", ""),
        ("null-class.csv", "NULL", ""),
    ],
)
def test_a_file_reads_as_its_clean_form(name, dirt, clean, faults, read, cells):
    table = read_table(name)
    assert cells(table) == cells(read(re.sub(dirt, clean, faults(name))))
    assert table.notices and not any(column.set_aside for column in table.attributes)


@pytest.mark.parametrize(
    ("values", "numbers", "unit"),
    [
        (["1 day", "2 days", "14 Days"], [1, 2, 14], "day"),
        (["1,200.5 km", "3km", "7"], [1200.5, 3, 7], "km"),
        (["36,6 °C", "-4 °C"], [36.6, -4], "°C"),
        (["3 rooms", "4 rooms"], [3, 4], "rooms"),
        (["5 mg/dL", "7 mg/dl", ">=9 mg/dL"], [5, 7, 9], "mg/dL"),
        (["1", "2", "3", "4", "5", "6 lb"], [1, 2, 3, 4, 5, None], ""),
        (["900 sq ft", "1e3 sq. ft."], [900, 1000], "sq-ft"),
        (["3 x", "4 x"], [3, 4], ""),
        (["1", "2", "10+"], [1, 2, 10], ""),
    ],
)
def test_a_shared_unit(values, numbers, unit, column):
    found = column(values)
    assert ([found.value_at(row) for row in range(len(values))], found.unit) == (numbers, unit)


@pytest.mark.parametrize("values", [["70 kg", "154 lb", "80 kg"], ["900", "1.2k", "3k"], ["5 CR", "7 CR", "9"]])
def test_mixed_units_are_refused(values, refusal):
    assert "mixes units" in refusal(sheet(values))


@pytest.mark.parametrize(
    "values",
    [
        ["<30", "[30-50)", ">=50"],
        ["<=50K", ">50K", "<=50K"],
        ["0", "1-5", ">5"],
        ["12A", "14C", "12A"],
        ["1st", "2nd", "3rd"],
        ["6 months", "1 year"] * 4,
    ],
)
def test_bands_and_labels_stay_text(values, column):
    assert set(column(values).values) == set(values)


def test_the_unit_of_a_model(matched, scored):
    assert scored("kg.csv", "kg-new.csv") == ["freight", "post", "freight", "post"]
    assert matched(["70 KG", "71"], Expected(Kind.NUMBER, unit="kg")) == [70, 71]
    with pytest.raises(InduceError, match=r'line 3: "x" has "154 lb", but the model.s numbers are in kg'):
        matched(["70", "154 lb"], Expected(Kind.NUMBER, unit="kg"))


def test_a_limit_lies_just_beyond_its_number(column, scored, file):
    below, _, _, above = column(["<0.5", "3", "4", "> 100"]).data
    assert 0.499999 < below < 0.5 and 100 < above < 100.000001
    assert scored("lab.csv", file("new.csv", "lead\n>100\n<0.5\n")) == ["unsafe", "safe"]


def test_times(column, induce):
    assert column(["5 PM", "12 am"]).data.tolist() == [61200, 0]
    assert column(["1:23.5", "1:24"]).data.tolist() == [83.5, 84]
    assert column(["17:00", "5:30 pm", "26:15", "0:00:05"]).data.tolist() == [61200, 63000, 94500, 5]
    assert column(["1h 30m", "45m", "PT2H", "1 day, 0:00:01", "17h30"]).data.tolist() == [
        5400,
        2700,
        7200,
        86401,
        63000,
    ]
    assert re.search(r"arrived [<>]=? 1[67]:[0-9]{2}", induce("build", "time-of-day.csv").stdout)
    assert re.search(r"took [<>]=? [0-9]:[0-9]{2}", induce("build", "durations.xlsx").stdout)
    assert spell(roundest_between(60_900, 61_500, Kind.TIME), Kind.TIME) == "17:00"


@given(st.integers(-(10**9), 10**9))
def test_a_time_reads_back(milliseconds):
    assert parse_time(spell(milliseconds / 1000, Kind.TIME)) == milliseconds / 1000


@given(
    st.datetimes(datetime(1000, 1, 1)),
    st.sampled_from(["%d/%m/%Y %H:%M:%S", "%Y-%m-%dT%H:%M:%S.%fZ", "%d %b %Y, %I:%M:%S %p"]),
)
def test_timestamps_agree_with_the_standard_library(moment, pattern):
    assert read_dates(pl.Series([moment.strftime(pattern)])).dmy[0] == seconds_of(moment)


def test_the_edges_of_what_can_be_held(column):
    assert np.isnan(column(["9999-12-31 23:00-05:00", *(f"2024-01-0{day}" for day in range(1, 9))]).data[0])
    assert np.isfinite(column([">1.7976931348623157e308", "1", "2"]).data).all()


def test_a_zone_is_taken_to_utc(column):
    found = column(["2024-03-01 00:30:00+01:00", "2024-03-01T10:00-0530"]).data
    assert [spell(it, Kind.DATE) for it in found] == ["2024-02-29 23:30:00", "2024-03-01 15:30:00"]


def test_day_numbers_where_dates_are_expected(matched):
    assert matched([45292, 45292.5], Expected(Kind.DATE)) == [
        seconds_of(datetime(2024, 1, 1, hour)) for hour in (0, 12)
    ]
    assert matched([2024], Expected(Kind.DATE)) == [None]


def test_two_digit_years(read, matched, scored):
    def years(offsets):
        table = read(sheet(f"25/06/{(date.today().year + offset) % 100:02}" for offset in offsets))
        assert "two-digit years" in table.notices[0]
        return [int(spell(it, Kind.DATE)[:4]) - date.today().year for it in table.attributes[0].data]

    for offsets in range(-95, -18), range(-30, 4), range(1, 6):
        assert years(offsets) == list(offsets)
    (born,) = matched([f"25/06/{(date.today().year + 3) % 100:02}"], Expected(Kind.DATE, bounds=[0.0]))
    assert born < 0
    assert scored("dob.csv", "dob-new.csv") == ["senior", "senior", "adult"]


@pytest.mark.parametrize(
    ("text", "values", "meant"),
    [
        ("1", ["TRUE", "FALSE"], "TRUE"),
        ("No", ["0", "1"], "0"),
        ("true", ["yes", "no", "maybe"], "yes"),
        ("1", ["yes", "no", "maybe"], None),
        ("yes", ["1", "2", "3"], None),
        ("2.0", ["2", "3"], "2"),
        ("2134", ["02134", "02139"], "02134"),
        ("7", ["007", "07"], None),
        ("1.10", ["1.1"], None),
    ],
)
def test_the_same_value(text, values, meant):
    assert same_value(text, values) == meant


def test_yes_and_no(scored, induce, file, matched, column):
    assert scored("bool-as-digits.csv", "bool-as-digits-new.csv") == ["gold", "none"]
    assert scored("zip.csv", file("new.csv", "zip\n2134\n")) == ["east"]
    assert re.search(r"x is [01]", induce("build", file("t.csv", sheet([1, 0, 1, 0]))).stdout)
    assert column([1, 0, "", 1.0]).as_numbers().data == pytest.approx([1, 0, np.nan, 1], nan_ok=True)
    assert column([1, 0], numeric=("x",)).kind is Kind.NUMBER
    assert len(column(["TRUE", "0", "1", "FALSE", "TRUE", "FALSE"]).values) == 2
    assert matched(["TRUE", "no", "1", ""], Expected(Kind.NUMBER)) == [1, 0, 1, None]


def test_test_classes_are_matched_or_named(file):
    model = read_table("class-bool-vs-digit.csv")
    held_out = table_like(model, read_sheet("class-bool-vs-digit-test.csv"), ReadOptions())
    assert held_out.classes.data.tolist() == model.classes.data.tolist()
    (notice,) = table_like(model, read_sheet(file("t.csv", "x,y\n1,perhaps\n")), ReadOptions()).notices
    assert isinstance(notice, UnseenValues) and "perhaps" in notice


@pytest.mark.parametrize(
    ("odd", "rest", "missing"),
    [
        ([-999], range(20, 60), True),
        ([-99, -999], range(20, 60), True),
        ([9999, 9999], range(20, 60), True),
        ([-1, -1], range(20, 60), True),
        ([-1, -1], range(40), False),
        ([999], range(20, 60), False),
        ([999, 999], range(100, 900, 20), False),
        ([-99], range(-90, 60, 3), False),
    ],
)
def test_codes_for_missing(odd, rest, missing, read):
    table = read(sheet([*odd, *rest, *rest]))
    assert table.attributes[0].blanks().sum() == len(odd) * missing
    assert any(isinstance(notice, TakenAsMissing) for notice in table.notices) == missing
    assert not read(sheet([*odd, *rest]), numeric=("x",)).attributes[0].blanks().any()


def test_codes_for_missing_when_scoring(matched):
    assert matched([-999], Expected(Kind.NUMBER, bounds=[35])) == [None]
    assert matched([999, -99], Expected(Kind.NUMBER, bounds=[-80, 35])) == [999, -99]
    assert matched(["NULL", "p"], Expected(Kind.SYMBOL, ["p"])) == [None, "p"]
    assert matched(["NULL"], Expected(Kind.SYMBOL, ["NULL"])) == ["NULL"]


def test_naming_the_missing(read, cells):
    content = "n,w,c\n77,none,y\n1.5,p,NA\n77.0,q,n\n2,p,y\n"
    assert 'missing="NA"' in read(content).notices[0]
    assert cells(read(content, missing=("77,none", "NA"))) == {
        "n": [None, None, 2],
        "w": [None, "q", "p"],
        "c": [*"yny"],
    }
    assert cells(read("c,a\ny,dunno\nn,p\n", "t.ex", missing="dunno"))["a"] == [None, "p"]


def test_weights(read, refusal, cells):
    table = read("a,c,w\np,y,2.5\nq,n,0\nq,,1\nq,n,4\n", weight="w")
    assert (cells(table), table.weights.tolist()) == ({"a": ["p", "q"], "c": ["y", "n"]}, [2.5, 4])
    assert table.take(np.array([1])).weights.tolist() == [4]
    assert "line 3: this row's weight is negative" in refusal("a,c,w\np,y,1\nq,n,-1\n", weight="w")
    assert "line 2: this row's weight" in refusal("a,c,w\np,y,lots\nq,n,1\n", weight="w")


def test_a_class_of_numbers(read):
    assert read("a,c\np,1\nq,2\n", numeric=("c",)).target.data.tolist() == [1, 2]
    assert read("a,c\n" + "".join(f'p,"${row},000.50"\n' for row in range(1, 30))).target.data[0] == 1000.5

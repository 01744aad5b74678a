import pytest

from induce.values import Kind, spell


def sheet(values, separator=",", classes="yn", name="x"):
    return f"{name}{separator}c\n" + "".join(
        f'"{value}"{separator}{classes[row % len(classes)]}\n' for row, value in enumerate(values)
    )


def with_classes(values):
    return "a,c\n" + "".join(f'{"pq"[row % 2]},"{value}"\n' for row, value in enumerate(values))


@pytest.mark.parametrize(
    ("values", "separator", "numbers"),
    [
        (["1.234", "2.500"], ",", [1.234, 2.5]),
        (["1.234", "2.500"], "\t", [1.234, 2.5]),
        (["1,234", "12"], ",", [1234, 12]),
        (["1.234", "1.234.567"], ";", [1234, 1234567]),
        (["1.234", "0.5"], ";", [1.234, 0.5]),
        (["1,234", "0,5"], ";", [1.234, 0.5]),
        (["1,23,456", "7"], ",", [123456, 7]),
        (["($1,200.50)", "-$3", "$-4", "5-", "\u22126"], ",", [-1200.5, -3, -4, -5, -6]),
        (["1e3", "+2", ".5", "3."], ",", [1000, 2, 0.5, 3]),
        (["1.5", "2.5", "07"], ",", [1.5, 2.5, 7]),
        (["NA", "NA", "1"], ",", [None, None, 1]),
        (["1", "2", "3", "about 4"], ",", [1, 2, 3, None]),
    ],
)
def test_numbers(values, separator, numbers, read, cells):
    assert cells(read(sheet(values, separator)))["x"] == numbers


@pytest.mark.parametrize(
    ("values", "separator"),
    [
        (["1.234", "12"], ";"),
        (["1,234", "12"], "\t"),
        (["1.234", "2.345", "1.234.567"], ","),
        (["1.234", "2.345", "1,5"], ","),
    ],
)
def test_an_ambiguous_number_is_not_guessed(values, separator, read, refusal, cells):
    message = refusal(content := sheet(values, separator))
    assert "line 2" in message and "--decimal" in message
    assert {cells(read(content, decimal=mark))["x"][0] for mark in ("point", "comma")} == {1.234, 1234}


@pytest.mark.parametrize("separator", ";\t")
def test_another_column_settles_the_decimal_mark(separator, read, cells):
    assert cells(read("a;b;c\n1.234;0,5;y\n12;1,25;n\n".replace(";", separator)))["a"] == [1234, 12]


@pytest.mark.parametrize(("values", "words"), [(["5%", "0.5"], "only some"), (["$5", "6 EUR"], "different currencies")])
def test_mixed_units_get_a_notice(values, words, read):
    assert words in read(sheet(values)).notices[0]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (["007", "12", "007"], "leading zeros"),
        (["12345678901234567", "12345678901234568", "12345678901234567"], "every digit"),
        (["1", "2", "tall"], "words among the numbers"),
        (["2", "3", "4", "5", "6more"] * 2, "words among the numbers"),
        (["2", "3", "4", "5", "6more"] * 20, None),
        (["#1", "#2", "#1", "4"], None),
        (["NA", "None", "EU", "NA"], None),
        (["1.2.10", "1.3.11", "1.2.10"], None),
    ],
)
def test_columns_that_stay_text(values, words, read, cells):
    table = read(sheet(values))
    assert cells(table)["x"] == values
    assert [words in notice for notice in table.notices] == ([True] if words else [])


def test_options_overrule_the_types(read, cells):
    table = read("a,b,d,c\n007,1,p,y\n12,2,q,n\n", numeric=("A",), nominal=("b",), ignore=("d",))
    assert cells(table) == {"a": [7, 12], "b": ["1", "2"], "c": ["y", "n"]}


def test_day_and_month_are_not_guessed(read, refusal):
    content = sheet(["03/04/2024", "05/06/2024"])
    assert "line 2" in refusal(content) and "--dates" in refusal(content)
    for order, first in ("dmy", "2024-04-03"), ("mdy", "2024-03-04"):
        assert spell(read(content, dates=order).attributes[0].data[0], Kind.DATE) == first
    assert "some dates day first and some month first" in refusal(sheet(["13/04/2024", "05/16/2024"]))


@pytest.mark.parametrize("repeats", [1, 30])
def test_spellings_that_predict_different_classes_stay_apart(repeats, read):
    table = read(sheet(["AA", "Aa", "aa"] * repeats, classes="xxz"))
    assert table.attributes[0].values == ("AA", "Aa", "aa")
    assert "kept spellings apart" in table.notices[0]


@pytest.mark.parametrize("repeats", [1, 30])
def test_other_spellings_merge_into_the_commonest(repeats, read):
    assert read(sheet(["WiFi", "usb", "wifi", "usb", "wifi", "usb"] * repeats)).attributes[0].values == ("wifi", "usb")


@pytest.mark.parametrize("twin", ["fine.", "\uff46\uff49\uff4e\uff45", "fine\u200b", "fine\x00"])
def test_look_alikes_are_pointed_out(twin, read):
    assert "look alike" in read(with_classes(["fine", "bad", twin])).notices[0]


def test_an_identifier_is_a_last_resort(induce, file):
    assert " id " not in induce("build", file("t.csv", "id,wet,c\nk1,t,y\nk2,t,y\nk3,f,n\nk4,f,n\n")).stdout
    assert " id is k2" in induce("build", file("t.csv", "id,wet,c\nk1,t,y\nk2,t,n\nk3,f,n\nk4,f,n\n")).stdout


@pytest.mark.parametrize("spelling", ["{}.5", "${},000.50", "{} %", "19{}-01-02"])
def test_a_measurement_is_refused_as_the_class(spelling, read, refusal):
    content = with_classes(map(spelling.format, range(10, 50)))
    assert "continuous measurement" in refusal(content)
    assert len(read(content, nominal=("c",)).classes.values) == 40


def test_numbers_as_classes(read, cells):
    table = read(with_classes(["1", "0", "1.0", "NA", "01", "#N/A"]))
    assert cells(table)["c"] == ["1", "0", "1", "01"]
    assert table.notices[-1] == "skipped 2 rows without a class (lines 5 and 7)"
    assert read(with_classes(["NA", "EU", "#REF!"])).classes.values == ("NA", "EU")


def test_choosing_the_class(read, refusal):
    assert read("LABEL,x\ny,1.5\nn,2.5\n").classes.name == "LABEL"
    assert "--class" in refusal("class,target\ny,1\nn,2\n")
    assert "--class" in refusal("label,x,ok\na,1,y\nb,2,n\na,3,y\nb,4,n\n")
    assert 'did you mean "colour"' in refusal("colour,c\nred,y\n", class_name="color")
    assert 'is always "checked"' in read("a,c,remarks\np,y,checked\nq,n,checked\n").notices[0]
    assert "is empty" in refusal("a,class\np,\nq,\n")


def test_classes_that_differ_only_in_case_stay_in_a_small_table(read, cells):
    found = cells(read("mum,dad,child\nAA,AA,AA\nAA,aa,Aa\naa,AA,Aa\naa,aa,aa\n"))
    assert (found["mum"], found["child"]) == (["AA", "AA", "aa", "aa"], ["AA", "Aa", "Aa", "aa"])


def test_a_knowledge_base_is_no_table(refusal):
    assert "this is a knowledge base" in refusal("If a is x\nthen c is y\n.\n", "t.kb")

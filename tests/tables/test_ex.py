import pytest

from induce.tables.reading import read_table


def test_the_syntax(read, cells):
    table = read(
        "(* one,\n two *)\n\n c , the size : NUMBER, pet (* kind *)\n"
        "y, 5, dog and cat\n(* between *)\ny, 5.0, Do(* in, side *)g\nn, -2e-3, ?\nn, , *\nn, .5,",
        "t.ex",
    )
    assert cells(table) == {
        "the size": [5, 5, -0.002, None, 0.5],
        "pet": ["dog and cat", "Dog", None, None, None],
        "c": ["y", "y", "n", "n", "n"],
    }
    assert table.attributes[1].stars.tolist() == [False, False, False, True, False]
    assert table.lines.tolist() == [5, 7, 8, 9, 10]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (
            "c,a,b\ny,p\n",
            'line 2, column 4: this row has 2 values but the header has 3 names; nothing is given for "b"',
        ),
        ("c,a\ny,p,q\n", "line 2, column 5: this row has 3 values"),
        ("c,a,a:number\n", 'line 1, column 5: the name "a" is used twice'),
        ("c,x:number\ny, tall\n", 'line 2, column 4: "tall" is not a number'),
        ("c,x:number\ny,1e999\n", "line 2, column 3"),
        ("c,a\ny,p (* oops\nn,q\n", "line 2, column 5: this comment is never closed"),
        ("c\ta\ny\tp\n", "line 1, column 2: names and values are separated by commas"),
        ("(* nothing *)", "no row of names"),
        ("c,a\n", "no examples"),
    ],
)
def test_faults_are_located(content, words, refusal):
    message = refusal(content, "t.ex")
    assert message.startswith("t.ex") and words in message


@pytest.mark.parametrize(
    ("content", "values", "words"),
    [
        ("c,x\ny,1.5\nn,2.5\n", ("1.5", "2.5"), "x:number"),
        ("c,x\ny,1\nn,2\ny,007\n", ("1", "2", "007"), "x:number"),
        ("c,x\ny,Dog\ny,dog\n", ("Dog", "dog"), "letter case"),
        ("c,x\ny,NA\nn,None\n?,NA\n", ("NA", "None"), "1 row without a class (line 4)"),
    ],
)
def test_warnings_change_nothing(content, values, words, read):
    table = read(content, "t.ex")
    assert table.attributes[0].values == values
    assert words in table.notices[0]


def test_a_number_class_has_one_spelling(read):
    assert read("c:number,a\n5,p\n5.0,q\n", "t.ex").classes.values == ("5",)


@pytest.mark.parametrize("name", ["sample.ex", "SAMPLE.EX"])
def test_the_default_extension(name, file):
    file(name, "c,a\ny,p\n")
    assert read_table("sample").classes.name == "c"


@pytest.mark.parametrize("text", ["(* x *)\nc,a\ny,1\nn,2\n", "c,a:number\ny,1\nn,2\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_piped_examples_are_recognised(text, encoding, induce):
    assert "then c is y" in induce("build", "-", "--encoding", encoding, input=text.encode(encoding)).stdout


def test_an_apostrophe_is_part_of_its_value(induce, file):
    file("t.kb", induce("build", file("t.ex", "c,a\ny,'=p\nn,=p\n")).stdout)
    assert [line.split(",")[2] for line in induce("predict", "t.kb", "t.ex").stdout.splitlines()[1:]] == ["y", "n"]

import json
import subprocess
import sys

import pytest

from induce import InduceError, InduceWarning, load
from induce.export.targets import TARGETS
from induce.kb.parser import parse_kb
from tests.export.runners import python_module

CAR = "examples/car-fault.kb"
CIRCLE = "1\nIf b is y\nthen a is y\n.\n2\nIf a is y\nthen b is y\n.\n"


@pytest.mark.parametrize("target", TARGETS)
def test_the_extension_chooses_the_target(induce, folder, target):
    name = "out" + TARGETS[target].extensions[0]
    induce("export", CAR, "-o", name)
    assert (folder / name).read_text("utf-8") == induce("export", CAR, "--to", target).stdout
    assert "--force" in induce("export", CAR, "-o", name, status=2).stderr


def test_the_module_needs_only_the_standard_library(induce):
    induce("export", CAR, "-o", "car.py")
    code = "import car; print(car.predict({'turning the key': 'starts'}), car.predict({}))"
    assert subprocess.check_output([sys.executable, "-S", "-c", code], text=True) == "drive on None\n"


def test_options_that_do_not_apply_are_refused(induce):
    assert "--to python" in induce("export", CAR, status=2).stderr
    assert "--dialect is for sql" in induce("export", CAR, "--to", "dot", "--dialect", "spark", status=2).stderr


def test_table_and_goal(induce):
    query = induce("export", CAR, "--to", "sql", "--table", 'my.ca"rs', "--goal", "battery").stdout
    assert 'FROM "my"."ca""rs"' in query
    assert "jump leads" not in query


@pytest.mark.parametrize("target", ["python", "sql", "html", "clips"])
def test_circles_are_refused_by_name(induce, file, target):
    message = induce("export", file("circle.kb", CIRCLE), "--to", target, status=2).stderr
    assert 'circle: working out "a" leads back to it in rule 2' in message


@pytest.mark.parametrize(
    ("rules", "options", "cause"),
    [
        ("If Age is p\nand age is q", ["--to", "sql"], 'cannot tell the columns "Age" and "age" apart'),
        ('If a is "p\\u0000"', ["--to", "sql"], "NUL"),
        ('If a is "p\\b"', ["--to", "clips"], "backspace"),
        ("If a < 2 * b", ["--to", "clips"], "cannot express a formula: rule 1 has one"),
        ("Add 1 to s\n.\nIf s > 1", ["--to", "clips"], 'cannot express a sum: rule 1 adds to "s"'),
        ("Collect c\n.\nIf a is p", ["--to", "mermaid"], 'cannot express Collect: it is given for "c"'),
        ("If ${x} is p", ["--to", "sql", "--dialect", "spark"], "contains ${"),
        (
            "".join(f"If s{n} is y\nthen s{n + 1} is y\n.\n" for n in range(100)) + "If s100 is y",
            ["--to", "sql"],
            "deep",
        ),
    ],
)
def test_what_a_target_cannot_express(induce, file, rules, options, cause):
    assert cause in induce("export", file("k.kb", rules + "\nthen c is y\n.\n"), *options, status=2).stderr


@pytest.mark.parametrize("target", TARGETS)
def test_an_export_holds_what_was_included(induce, file, target):
    file("part.kb", "If warmth is high\nthen season is summer\n.\n")
    file("main.kb", 'Include "part.kb"\n.\nIf season is summer\nthen wear is shorts\n.\n')
    assert "warmth" in induce("export", "main.kb", "--to", target).stdout
    assert "is an input" in induce("export", "main.kb", "--to", target, "-o", "part.kb", "--force", status=2).stderr


def test_sql_says_where_it_may_give_less_than_predict(induce):
    assert 'a formula uses "earnings"' in induce("export", "examples/benefit.kb", "--to", "sql").stderr
    with pytest.warns(InduceWarning, match="may give NULL"):
        load("examples/benefit.kb").export("sql")
    for name in CAR, "examples/loans.kb", "examples/curb-65.kb":
        assert not induce("export", name, "--to", "sql", "--explain").stderr


def test_encoding(induce, file):
    file("old.kb", "If a is Zoë\nthen c is y\n.\n".encode("cp1252"))
    assert "Zoë" in induce("export", "old.kb", "--to", "json", "--encoding", "cp1252").stdout


def test_the_api_writes_what_the_command_does(induce, folder):
    rules, options = load(CAR), ["--to", "sql", "--dialect", "postgres", "--explain"]
    assert rules.export("sql", "car.sql", dialect="postgres", explain=True) == induce("export", CAR, *options).stdout
    assert "AS predicted" in (folder / "car.sql").read_text("utf-8")
    for arguments, choices, cause in [
        (["sql", "car.sql"], {}, "force=True"),
        (["sql", CAR], {"force": True}, "holds these rules"),
        (["pyton"], {}, 'did you mean "python"'),
        (["python"], {"dialect": "spark"}, "dialect.* is for sql"),
        (["sql"], {"dialet": "spark"}, 'did you mean "dialect"'),
        (["dot"], {"max_boxes": 1}, "from 3"),
    ]:
        with pytest.raises(InduceError, match=cause):
            rules.export(*arguments, **choices)


def test_a_result_unpacks_as_four_fields_and_goals_can_be_chosen():
    module = python_module(
        parse_kb("If x > 1\nthen size is big [3 of 4]\nand cost = 2 * x\n.\nAdvice size is big\nLift.\n.\n")
    )
    assert module["predict"]({"x": 3}) == {"size": "big", "cost": 6}
    value, confidence, rule, advice = result = module["explain"]({"x": 3}, "size")
    assert (value, confidence, rule, advice, result.probabilities) == ("big", 0.75, 1, "Lift.", {"big": 0.75})
    with pytest.raises(ValueError, match="not among the goals"):
        module["predict"]({}, "colour")


def test_json_is_read_wherever_a_kb_is(induce, file):
    induce("build", "examples/profit.ex", "-o", "profit.kb")
    file("profit.json", "\ufeff\r\n" + induce("export", "profit.kb", "--to", "json").stdout)
    scored = [induce("predict", name, "examples/profit.ex").stdout for name in ("profit.kb", "profit.json")]
    assert scored[0] == scored[1]


def document(*conditions, **more):
    rule = {"if": conditions, "then": {"attribute": "c", "value": "y"}}
    return json.dumps({"format": "induce-kb", "version": 1, "rules": [rule]} | more)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"format": ', "line 2"),
        ('{"a": 1}', "not a knowledge base"),
        pytest.param('{"a":' + "[" * 100_000, "nested too deeply", id="deep"),
        (document(version=3), '"version": 1'),
        (document(rules=[]), "no rules"),
        (document(rules=[3]), "rules[0] must be an object"),
        (document(goals=["d"]), 'no rule concludes "d"'),
        (document({"attribute": "a", "op": "=", "values": ["p"]}), "rules[0].if[0].op must be one of"),
        (document({"attribute": "a", "op": "is", "value": "p"}), 'did you mean "values"'),
        (document({"attribute": "a", "op": "is", "values": [1]}), "values[0] must be a string"),
        (document({"attribute": "a", "op": "<"}), 'lacks "bound"'),
        (document({"attribute": "a", "op": "<", "bound": float("nan")}), "must be a number"),
        (document({"attribute": "a", "op": "<", "bound": 1}, values={"a": ["p"]}), "compared as a number"),
    ],
)
def test_bad_json_names_the_place(induce, file, text, cause):
    message = induce("export", file("bad.json", text), "--to", "python", status=2).stderr
    assert "bad.json" in message
    assert cause in message

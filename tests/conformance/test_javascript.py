"""The JavaScript port, run in Node, against the reference engine. It has no gaps."""

import ast
import json
import math
import os
import re
import shutil
import subprocess
from importlib.resources import files

import pytest

from induce.engine.reference import explanations
from induce.engine.reference.outcomes import Outcome
from induce.engine.reference.session import Reply, Session
from induce.engine.reference.summary import summary
from induce.export.javascript import PORTED_MODULES, engine_script, source_of
from induce.export.javascript.serialising import camel_case, serialised
from induce.values import Kind, spell
from induce.words import listing
from tests.conformance.samples import DONT_KNOW, answers_of, columns_of, every_base, hold_to_reference, sample

# Each line of input is a function and its arguments, and each line of output is what that gives.
SERVER = """
import {createInterface} from "node:readline";

function factFor(attribute, value) {
  if (value === null) return BLANK;
  return value === "*" ? UNKNOWN : answeredFact(attribute, value);
}

for await (const line of createInterface({input: process.stdin})) {
  const [source, data] = JSON.parse(line);
  try {
    console.log(JSON.stringify({result: eval(source)(...deserialised(data))}));
  } catch (error) {
    console.log(JSON.stringify({error: error.stack}));
  }
}
"""

OUTCOMES = """(program, cases) => {
  const reasoner = new Reasoner(program, program.wanted[0]);
  return cases.map(values => {
    const answers = new Map([...values].map(([name, value]) => [name, factFor(program.attributes.get(name), value)]));
    const outcome = conclude(reasoner, answers);
    return {...outcome, rule: outcome.rule && outcome.rule.position, probabilities: [...outcome.probabilities]};
  });
}"""

CONSULTATIONS = """(program, cases) => {
  const reasoner = new Reasoner(program, program.wanted[0]), goal = program.stages.get(program.wanted[0]);
  return cases.map(values => {
    const replies = new Map(), said = [];
    let session = new Session(reasoner, replies);
    while (session.path.length) {
      const name = session.path.at(-1).name, value = values.get(name), attribute = program.attributes.get(name);
      said.push(name, ...why(session));
      const text = value === null || value === "*" ? null : spell(value, attribute.kind);
      session = new Session(reasoner, replies.set(name, new Reply(factFor(attribute, value), text)));
    }
    const objections = goal.method === "sum" ? [] : whyNot(session, goal.name, goal.rules[0].value);
    return [...said, ...summary(session), ...how(session), ...objections].map(String);
  });
}"""


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """Calls a JavaScript function in the engine's scope. One process serves all the tests, as it is slow to start."""
    if shutil.which("node") is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("node is not on PATH")
    script = tmp_path_factory.mktemp("javascript") / "engine.mjs"
    script.write_text(engine_script() + SERVER, "utf-8")

    def call(function, *arguments):
        print(f"[{json.dumps(function)},{serialised(arguments)}]", file=process.stdin, flush=True)
        answer = json.loads(process.stdout.readline(), parse_int=float)
        assert "error" not in answer, answer["error"]
        return answer["result"]

    with subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        yield call


def _outcome(engine, found):
    """JSON has null for NaN."""
    figures = {name: math.nan if found[name] is None else found[name] for name in ("confidence", "risk", "low", "high")}
    return Outcome(
        tuple(found["value"]) if isinstance(found["value"], list) else found["value"],
        rule=None if found["rule"] is None else engine.top.rules[int(found["rule"])],
        guessed=found["guessed"],
        probabilities=dict(found["probabilities"]),
        is_lower_bound=found["isLowerBound"],
        **figures,
    )


@every_base
def test_outcomes(node, base):
    own = sample(base)
    found = node(OUTCOMES, own.engine.program, own.cases)
    outcomes = [own.engine.published(_outcome(own.engine, outcome)) for outcome in found]
    hold_to_reference(own, list(map(columns_of, outcomes)))
    assert [outcome.is_lower_bound for outcome in outcomes] == [outcome.is_lower_bound for outcome in own.outcomes]


def _consultation(engine, case):
    """All that the reference says, when its questions are answered from a case."""
    facts, said, session = answers_of(engine, case), [], Session(engine.reasoner, {})
    while session.path:
        name = session.path[-1].name
        said += [name, *explanations.why(session)]
        text = None if case[name] in (None, DONT_KNOW) else spell(case[name], engine.kind(name))
        session = Session(engine.reasoner, {**session.replies, name: Reply(facts[name], text)})
    said += [*summary(session), *explanations.how(session)]
    if engine.top.method != "sum":
        said += explanations.why_not(session, engine.goal, engine.top.rules[0].value)
    return list(map(str, said))


@every_base
def test_questions_and_sentences(node, base):
    own = sample(base)
    cases = own.cases[20:77:4]
    for case, found in zip(cases, node(CONSULTATIONS, own.engine.program, cases), strict=True):
        assert found == _consultation(own.engine, case), case


def _functions_in(python):
    """The names of the functions, classes and methods, in order."""
    names = []
    for node in ast.parse(python).body:
        if isinstance(node, ast.FunctionDef):
            names.append(camel_case(node.name))
        elif isinstance(node, ast.ClassDef):
            methods = [method.name for method in node.body if isinstance(method, ast.FunctionDef)]
            names += [node.name, *(camel_case(method) for method in methods if not method.startswith("__"))]
    return names


def test_every_module_of_the_reference_is_ported_function_for_function():
    paths = [path for path in files("induce.engine.reference").iterdir() if re.fullmatch(r"[a-z]\w*\.py", path.name)]
    assert sorted(PORTED_MODULES) == sorted(path.name.removesuffix(".py") for path in paths)
    for path in paths:
        expected = _functions_in(path.read_text("utf-8"))
        definition = r"^(?:function\*? |class )(\w+)|^  (?:get |\*)?(\w+)\(.*\) \{$"
        found = re.finditer(definition, source_of(path.name.removesuffix(".py")), re.MULTILINE)
        ported = [match[1] or match[2] for match in found]
        assert [name for name in ported if name in expected] == expected, path.name


def test_the_engine_needs_neither_a_browser_nor_node():
    assert not re.search(r"\b(document|window|navigator|globalThis|process|require)\b", engine_script())


def test_awkward_names_and_numbers_outlast_serialising(node):
    entries = {"__proto__": math.inf, "</script>": -math.inf, "#": 1e22, "dict": 2.0, "float": math.nan}
    found = node("map => [...map].map(([name, number]) => `${name} ${number}`)", entries)
    assert found == ["__proto__ Infinity", "</script> -Infinity", "# 1e+22", "dict 2", "float NaN"]
    assert "<" not in serialised(entries)


NUMBERS = [0.0, -0.0, 0.5, 1.5, 2.5, -2.5, 0.125, 0.375, -0.625, 2.675, 1e-4, 9e-5, 1.5e-7, 59.5, 3605.25, 86_399.0]


@pytest.mark.parametrize(
    ("javascript", "python"),
    [
        ("roundHalfEven(number)", round),
        ("roundTo(number, 2)", lambda number: round(number, 2)),
        ("withDecimals(Math.abs(number), 0)", lambda number: f"{abs(number):.0f}"),
        ("modulo(number, 2)", lambda number: number % 2),
        ("spell(number)", spell),
        ("spell(number * 1e15)", lambda number: spell(number * 1e15)),
        ("spell(number, 'time')", lambda number: spell(number, Kind.TIME)),
        ("spell(number * -5e5, 'date')", lambda number: spell(number * -5e5, Kind.DATE)),
        ("listing(Array(Math.trunc(Math.abs(number))).fill('a'))", lambda number: listing(["a"] * int(abs(number)))),
    ],
)
def test_what_is_taken_from_python(node, javascript, python):
    assert node(f"numbers => numbers.map(number => {javascript})", NUMBERS) == list(map(python, NUMBERS))

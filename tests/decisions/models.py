"""Small DMN models, written as rows of cells."""

from xml.sax.saxutils import escape, quoteattr

from induce.engine.consultation import Consultation
from induce.kb.parser import parse_kb
from induce.kb.storage import stored_in

DMN = "https://www.omg.org/spec/DMN/20230324/MODEL/"


def text(tag, words):
    return f"<{tag}><text>{escape(words)}</text></{tag}>" if words is not None else ""


def table(policy, inputs, rows, values=None, default=None):
    """A row is its cells with | between them, and the last is the output."""
    policy, _, aggregation = policy.partition("/")
    columns = "".join(f"<input>{text('inputExpression', it)}</input>" for it in inputs)
    columns += f"<output>{text('outputValues', values)}{text('defaultOutputEntry', default)}</output>"
    rules = "".join(
        f"\n<rule>{''.join(text('inputEntry', it) for it in cells[:-1])}{text('outputEntry', cells[-1])}</rule>"
        for cells in (row.split("|") for row in rows)
    )
    marks = f'hitPolicy="{policy}"' + f' aggregation="{aggregation}"' * bool(aggregation)
    return f"<decisionTable {marks}>{columns}{rules}</decisionTable>"


def model(logic, inputs=None, extra=""):
    """One decision, called d. `logic` is a table, or FEEL."""
    inputs = list((inputs or {"x": "number", "y": "number", "s": "string", "p": "boolean", "q": "boolean"}).items())
    data = "".join(
        f'<inputData id="i{at}" name={quoteattr(name)}><variable name={quoteattr(name)} typeRef="{kind}"/></inputData>'
        for at, (name, kind) in enumerate(inputs)
    )
    needs = "".join(
        f'<informationRequirement><requiredInput href="#i{at}"/></informationRequirement>' for at in range(len(inputs))
    )
    logic = logic if logic.startswith("<") else text("literalExpression", logic)
    decision = f'<decision id="d" name="d"><variable name="d"/>{needs}{logic}</decision>'
    return f'<definitions xmlns="{DMN}" name="m" namespace="urn:m">{extra}{data}{decision}</definitions>'


def imported(xml):
    """By way of the text, as a user gets it."""
    return parse_kb(stored_in(xml.encode(), "m.dmn").text)


def decide(kb, **case):
    return Consultation(kb, "d", {name: it for name, it in case.items() if name in kb.attributes}).outcome.value


def random_model(rng):
    policy = rng.choice(["FIRST", "PRIORITY", "COLLECT", "RULE ORDER", "OUTPUT ORDER"] + ["COLLECT/"] * 4)
    policy += rng.choice(["SUM", "MIN", "MAX", "COUNT"]) * policy.endswith("/")
    numbers = ["-", "-", "< 2", ">= 3", "[1..3)", "]1..3]", "0, > 3", "<2, <3", "not(1, 2)", "not([1..2])", "> y", "2"]
    cells = [numbers, [*numbers, "? > 1 and ? != 3"], ["-", '"a"', '"a", "b"', 'not("a")'], ["-", "-", "true", "false"]]
    ranked = policy in ("PRIORITY", "OUTPUT ORDER")
    results = ['"k"', '"m"', '"n"'] + ["null", 'if x > 1 then "k" else "n"'] * (policy == "FIRST")
    if "/" in policy:
        results = ["1", "5", "-2"] + ["x * 2", "y - 1"] * ("COUNT" not in policy)
    rows = ["|".join(map(rng.choice, [*cells, results])) for _ in range(rng.randint(1, 5))]
    rows.append(f"-|-|-|true|{results[0]}")
    default = results[1] if rng.random() < 0.3 else None
    return model(table(policy, ["x", "x + y", "s", "p or q"], rows, '"n", "k", "m"' if ranked else None, default))

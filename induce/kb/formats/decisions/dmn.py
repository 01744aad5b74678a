"""Reading a DMN model, of any version from 1.1 to 1.5."""

from collections import ChainMap
from collections.abc import Iterator, Mapping

from induce.errors import InduceError
from induce.kb.formats.decisions.cells import unquoted
from induce.kb.formats.decisions.dmn_types import Type, Types, name_of
from induce.kb.formats.decisions.expressions import NULL, SUBJECT, TRUE, Apply, Expression, Text, apply, renamed
from induce.kb.formats.decisions.feel import FeelReader, unsupported
from induce.kb.formats.decisions.logic import listed_values
from induce.kb.formats.decisions.model import (
    EVIDENCE,
    NAMESPACE,
    ORDER,
    Decision,
    Input,
    Model,
    NotAsWritten,
    Output,
    Policy,
    Row,
    Variable,
    placed,
)
from induce.kb.formats.decisions.xml import Element, parse_xml
from induce.kb.formula import Name, Number
from induce.values import spell
from induce.words import count, quoted

Scope = Mapping[str, Expression]
"""What each name stands for."""

_READ = ("decisionTable", "literalExpression", "context")
_REFUSED = {
    "invocation": "a boxed invocation of a function",
    "functionDefinition": "a boxed function",
    "relation": "a boxed relation",
    "list": "a boxed list",
    "conditional": "a boxed conditional",
    "filter": "a boxed filter",
    **{loop: f"a boxed {loop} loop" for loop in ("for", "every", "some")},
}
_CAMUNDA_INPUT = "http://camunda.org/schema/1.0/dmn inputVariable"
_PLACEHOLDER = "// Your annotations here"


def _ours(element: Element, name: str) -> str:
    return element.get(f"{NAMESPACE} {name}")


def _title(element: Element) -> str:
    """An export says what a name was before it was made fit for FEEL."""
    return unquoted(_ours(element, "name")) or name_of(element) or element.get("id")


def _rule_number(element: Element) -> int | None:
    label = _ours(element, "number")
    return int(label) if label.isdecimal() and len(label) < 16 else None


def _described(element: Element) -> str:
    return "\n".join(filter(None, (element.text_at(tag) for tag in ("description", "question"))))


def _as_value(result: Expression) -> Expression:
    """For an export of classes that look like numbers."""
    return Text(spell(result.value, result.kind)) if isinstance(result, Number) else result


def _policy(table: Element) -> Policy:
    name = (table.get("hitPolicy") or "UNIQUE").upper()
    name = (name == "COLLECT" and table.get("aggregation").upper()) or name.replace(" ", "_")
    if name not in Policy.__members__:
        raise InduceError(f"there is no hit policy called {quoted(name)}")
    return Policy[name]


class _Reader:
    def __init__(self, root: Element, source: str) -> None:
        self.root, self.types = root, Types(root)
        self.model = Model(source, is_export=bool(_ours(root, "export")))
        holders = ("decision", "inputData", "variable", "itemComponent", "output")
        self.feel = FeelReader(name_of(it) for it in root.descendants() if it.tag in holders)
        self.declared: dict[str, Type] = {}
        self.inputs: set[str] = set()
        self.copies: dict[str, str] = {}
        """The entries of contexts that only repeat something else."""

    def _declare(self, name: str, kind: Type) -> None:
        """Several tables may each say something of one input. It may be whatever any of them allows."""
        known = self.model.variables.get(name, Variable())
        allowed = self.feel.test(kind.allowed)
        if TRUE not in (allowed, known.allowed) and allowed != known.allowed:
            tests = (
                it.arguments if isinstance(it, Apply) and it.op == "or" else (it,) for it in (known.allowed, allowed)
            )
            allowed = apply("or", *(test for group in tests for test in group))
        self.model.variables[name] = known._replace(
            type=known.type or ("text" if kind.base == "structure" else kind.base),
            allowed=known.allowed if allowed == TRUE else allowed,
            whole=known.whole or kind.whole,
        )

    def _type_at(self, path: str) -> Type:
        head, steps = _split(path, self.declared)
        kind = self.declared.get(head, Type())
        for step in steps:
            if (kind.is_list and kind.components) or (inner := self.types.component(kind, step)) is None:
                raise unsupported(f"the property {quoted(step)} in {quoted(path)}")
            kind = inner
        return kind

    def _meaning(self, written: Name, scope: Scope) -> Expression:
        head, steps = _split(written.name, scope)
        found = scope.get(head, Name(head))
        if found == SUBJECT and steps:
            raise unsupported(f"the property {quoted(written.name)}")
        if not isinstance(found, Name) or found == SUBJECT:
            return found
        head, steps = _split(".".join([found.name, *steps]), self.copies)
        path = ".".join([self.copies.get(head, head), *steps])
        if path not in self.model.variables:
            kind = self._type_at(path)
            if _split(path, self.declared)[0] in self.inputs and (kind.is_list or kind.base == "duration"):
                raise unsupported(f"the input {quoted(path)}, which is a {'list' if kind.is_list else 'duration'},")
            self._declare(path, kind)
        return Name(path)

    def _cell(self, cell: Element | None, scope: Scope, is_test: bool = False) -> Expression:
        if not cell or not (text := cell.text_at("text")):
            return TRUE if is_test else NULL
        language = cell.get("expressionLanguage") or self.root.get("expressionLanguage") or "feel"
        if "feel" not in language.lower():
            raise unsupported(f"a script in {language}, {quoted(text)},")
        parsed = self.feel.test(text) if is_test else NULL if text == "-" else self.feel.expression(text)
        return renamed(parsed, lambda name: self._meaning(name, scope))

    def _input(self, column: Element, scope: Scope) -> Input:
        cell, label = column.first("inputExpression"), " ".join(column.get("label").split())
        expression = self._cell(cell, scope)
        if cell and isinstance(expression, Name):
            kind = self.types.named(cell.get("typeRef"))
            self._declare(expression.name, kind._replace(allowed=column.text_at("inputValues", "text") or kind.allowed))
            if not self.model.is_export and not (known := self.model.variables[expression.name]).label:
                self.model.variables[expression.name] = known._replace(label=label)
        return Input(expression, label)

    def _output(self, column: Element, name: str, scope: Scope) -> Output:
        try:
            declared = self._type_at(name)
        except InduceError:
            declared = Type()
        kind = self.types.named(column.get("typeRef"))
        allowed = column.text_at("outputValues", "text") or kind.allowed or declared.allowed
        self._declare(name, Type(kind.base or declared.base, allowed))
        default = self._cell(column.first("defaultOutputEntry"), scope)
        return Output(name, listed_values(self.feel.test(allowed)), default)

    def _row(
        self, number: int, rule: Element, scopes: list[Scope], scope: Scope, width: int, headings: list[str]
    ) -> Row:
        tests, results = rule.all("inputEntry"), rule.all("outputEntry")
        if (len(tests), len(results)) != (len(scopes), width):
            raise InduceError(f"there are {count(len(tests + results), 'cell')} for {len(scopes) + width} columns")
        texts = (it.text_at("text") for it in rule.all("annotationEntry"))
        notes = list(zip([*headings, *[""] * len(rule.children)], texts, strict=False))
        ours = {name: text for name, text in notes if name in (EVIDENCE, ORDER) and self.model.is_export}
        comments = [rule.text_at("description"), *(it for name, it in notes if name not in ours and it != _PLACEHOLDER)]
        return Row(
            number,
            rule.line,
            tuple(self._cell(cell, own, is_test=True) for cell, own in zip(tests, scopes, strict=True)),
            tuple(self._cell(cell, scope) for cell in results),
            "\n".join(comments),
            ours.get(EVIDENCE, ""),
            ours.get(ORDER, ""),
            _rule_number(rule),
        )

    def _table(self, table: Element, name: str, scope: Scope) -> Decision:
        columns = table.all("output")
        names = [f"{name}.{name_of(it) or it.get('label') or at}" for at, it in enumerate(columns, 1)]
        outputs = tuple(
            self._output(it, own if len(names) > 1 else name, scope) for it, own in zip(columns, names, strict=True)
        )
        inputs = tuple(self._input(it, scope) for it in table.all("input"))
        scopes: list[Scope] = [
            ChainMap({it.get(_CAMUNDA_INPUT) or "cellInput": SUBJECT, "?": SUBJECT}, dict(scope))
            for it in table.all("input")
        ]
        headings = [name_of(it) for it in table.all("annotation")]
        rows = []
        for number, rule in enumerate(table.all("rule"), 1):
            with placed(self.model.source, rule.line, name, number):
                rows.append(self._row(number, rule, scopes, scope, len(outputs), headings))
        padding = {at for at, it in enumerate(table.all("input")) if _ours(it, "generated")}
        rows = [
            row._replace(tests=tuple(TRUE if at in padding else it for at, it in enumerate(row.tests))) for row in rows
        ]
        if _ours(table, "values"):
            rows = [row._replace(results=tuple(map(_as_value, row.results))) for row in rows]
        policy = _policy(table)
        return Decision(name, table.line, outputs, tuple(rows), inputs, policy, _described(table), self.model.is_export)

    def _context(self, context: Element, name: str, scope: Scope) -> Iterator[Decision]:
        inner = dict(scope)
        for entry in context.all("contextEntry"):
            if not (variable := entry.first("variable")):
                yield from self._decisions(entry, name, inner)
                continue
            self.declared[own := f"{name}.{name_of(variable)}"] = self.types.of(entry)
            copied = self._cell(entry.first("literalExpression"), inner)
            if isinstance(copied, Name) and self._type_at(copied.name).base in ("structure", "text"):
                self.copies[own] = copied.name
                words = f"{quoted(own)} only repeats {quoted(copied.name)}, so it goes by that name"
                self.model.notices.append(NotAsWritten(words))
            else:
                yield from self._decisions(entry, own, inner)
            inner[name_of(variable)] = Name(own)

    def _decisions(self, holder: Element, name: str, scope: Scope) -> Iterator[Decision]:
        logic = holder.first(*_READ, *_REFUSED)
        with placed(self.model.source, (logic or holder).line, name):
            if logic is None:
                raise unsupported("a decision without a table or an expression")
            if logic.tag in _REFUSED:
                raise unsupported(_REFUSED[logic.tag])
            if logic.tag == "context":
                found = list(self._context(logic, name, scope))
            elif logic.tag == "decisionTable":
                found = [self._table(logic, name, scope)]
            else:
                result = self._cell(logic, scope)
                items = result.arguments if isinstance(result, Apply) and result.op == "list" else ()
                rows = tuple(
                    Row(None, logic.line, (), (it,), rule_number=_rule_number(logic)) for it in items or [result]
                )
                policy = Policy.COLLECT if items else Policy.FIRST
                found = [Decision(name, logic.line, (self._output(logic, name, scope),), rows, policy=policy)]
        if found and (described := _described(holder)):
            found[0] = found[0]._replace(comment=f"{described}\n{found[0].comment}")
        yield from found

    def _scope(self, decision: Element, everything: dict[str, Expression], by_id: Mapping[str, Element]) -> Scope:
        """Camunda refers to a decision that is required by its id, its variable or the names of its outputs."""
        aliases: dict[str, Expression] = {}
        for link in (it for need in decision.all("informationRequirement") for it in need.all("requiredDecision")):
            if not (required := by_id.get(link.get("href").rpartition("#")[2])):
                raise unsupported(f"the decision {quoted(link.get('href'))}, which is not in this file,")
            outputs = [name_of(it) for table in required.all("decisionTable") for it in table.all("output")]
            own = [required.get("id"), *map(name_of, required.all("variable")), *outputs * (len(outputs) == 1)]
            aliases |= {it: Name(f"{_title(required)}.{it}") for it in outputs if len(outputs) > 1}
            aliases |= dict.fromkeys(own, Name(_title(required)))
        return ChainMap(everything, aliases)

    def _refuse_what_is_beyond(self) -> None:
        for element in self.root.all("businessKnowledgeModel", "import"):
            what = "the imported model" if element.tag == "import" else "the boxed function (business knowledge model)"
            with placed(self.model.source, element.line):
                raise unsupported(f"{what} {quoted(_title(element))}")

    def read(self) -> Model:
        root, model = self.root, self.model
        self._refuse_what_is_beyond()
        # Camunda's inputs are only pictures, which have no variable.
        inputs = [it for it in root.all("inputData") if it.first("variable")]
        holders = inputs + root.all("decision")
        self.inputs = set(map(_title, inputs))
        self.declared = {_title(it): self.types.of(it) for it in holders if not _ours(it, "generated")}
        everything: dict[str, Expression] = {name_of(it): Name(_title(it)) for it in holders}
        by_id = {it.get("id"): it for it in root.all("decision")}
        for decision in (it for it in root.all("decision") if not _ours(it, "generated")):
            with placed(model.source, decision.line, _title(decision)):
                scope = self._scope(decision, everything, by_id)
            model.decisions += self._decisions(decision, _title(decision), scope)
        for holder in holders:
            if (known := model.variables.get(_title(holder))) and not _ours(holder, "generated"):
                whole = known.whole or bool(_ours(holder, "whole"))
                model.variables[_title(holder)] = known._replace(whole=whole, unit=_ours(holder, "unit"))
        others = root.all("inputData", "itemDefinition", "knowledgeSource")
        model.comments = [_described(root), *(f"{_title(it)}: {_described(it)}" for it in others if _described(it))]
        model.comments += [it.text_at("text") for it in root.all("textAnnotation")]
        carried = (it for holder in root.all("extensionElements") for it in holder.all("declaration"))
        model.entries = [(it.text, it.line) for it in carried if it.namespace == NAMESPACE]
        return model


def _split(path: str, known: Mapping[str, object]) -> tuple[str, list[str]]:
    """The longest start of a dotted name that is known, or else its first step; and the other steps."""
    steps = path.split(".")
    size = next((size for size in range(len(steps), 1, -1) if ".".join(steps[:size]) in known), 1)
    return ".".join(steps[:size]), steps[size:]


def read_dmn(content: bytes, source: str) -> Model:
    root = parse_xml(content, source)
    if root.tag != "definitions" or "DMN" not in root.namespace.upper():
        raise InduceError("this XML is not a DMN model", source, root.line)
    return _Reader(root, source).read()

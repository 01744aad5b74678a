"""The program as a DMN model: a table for each stage, and a guard against what is not known.

The base itself gives only what no decision rests on: the author's order of names, and the evidence and entries that
travel with the model so that it can be imported again.
"""

import math
import re
from collections.abc import Collection, Iterable
from graphlib import TopologicalSorter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from induce.engine.compiling import compile_goals
from induce.engine.program import Program, Stage
from induce.errors import InduceError
from induce.export.decisions.cells import repeats_in, shape_of
from induce.export.decisions.feel import ZERO, Feel
from induce.export.decisions.grids import evidence_cell, grid_of, narrowed
from induce.export.decisions.guards import Guards, named_by_rules, risk_to_check
from induce.export.decisions.names import Names
from induce.export.forms import Form, refuse_other_forms
from induce.export.options import ExportOptions
from induce.kb.formats.decisions.expressions import NULL, Expression, apply, feel_text, names_in
from induce.kb.formats.decisions.model import EVIDENCE, NAMESPACE, ORDER
from induce.kb.formula import Name
from induce.kb.model import KnowledgeBase
from induce.kb.writer import declaration_texts, string_text
from induce.values import Kind
from induce.words import printable, quoted

_DMN_1_3 = "https://www.omg.org/spec/DMN/20191111/MODEL/"
_DMN_1_4 = "https://www.omg.org/spec/DMN/20211108/MODEL/"
"""Fewer tools read it, but only it has `round half up`."""
_FUNCTIONS = re.compile(
    r"\b(not|min|max|abs|floor|ceiling|sqrt|exp|log|decimal|count|date|time|duration|date and time"
    r"|round half up|list contains|distinct values)\("
)
_NATIVE = ("Values", "Range", "Collect")
"""The declarations that DMN has its own place for."""
_POLICIES = {
    "first match": {"hitPolicy": "FIRST"},
    "collection": {"hitPolicy": "COLLECT"},
    "sum": {"hitPolicy": "COLLECT", "aggregation": "SUM"},
}


def _text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text


class _Writer:
    def __init__(self, program: Program, source: KnowledgeBase, title: str, functions: Collection[str] = ()) -> None:
        self.program, self.attributes, self.source = program, program.attributes, source
        self.names = Names(source.attributes, functions)
        self.seen = dict(self.names.of)
        """What stands for each attribute where rules use it."""
        self.given = {name: self.seen[name] for name in source.attributes if name not in program.stages}
        self.needed = {name for stage in program.stages.values() for name in stage.needs}
        self.feel = Feel(program, self.seen)
        self.guards = Guards(self.feel, self.given)
        opening = {"xmlns": _DMN_1_3, "xmlns:induce": NAMESPACE, "induce:export": "true"}
        self.root = Element("definitions", opening, id="model", name=title, namespace=f"{NAMESPACE}:model")
        self.types: list[Element] = []
        self.nodes: dict[str, Element] = {}

    def _has_limits_in_type(self, name: str) -> bool:
        """An engine holds each row of a table to its type, where the limits are for the total or the clipped number."""
        stage = self.program.stages.get(name)
        return stage is None or not (stage.method == "sum" or self.attributes[name].clip)

    def _type(self, name: str) -> str:
        """Its type with the values that it allows."""
        base = self.feel.type_of(name)
        allowed = self.feel.allowed_text(self.attributes[name]) if self._has_limits_in_type(name) else ""
        if not allowed and name not in self.feel.collected:
            return base
        definition = Element("itemDefinition", name=f"t{len(self.types) + 1}")
        self.types.append(definition)
        SubElement(definition, "typeRef").text = base
        if name in self.feel.collected:
            definition.set("isCollection", "true")
        if allowed:
            _text(definition, "allowedValues", allowed)
        return definition.attrib["name"]

    def _node(self, tag: str, name: str, kind: str, needs: Iterable[str] = (), attribute: str | None = None) -> Element:
        """One that stands for no `attribute` is generated, and is left out when the model is imported."""
        node = self.nodes[name] = Element(tag, id=f"n{len(self.nodes) + 1}", name=name)
        SubElement(node, "variable", name=name, typeRef=kind)
        for needed in (self.nodes[need] for need in dict.fromkeys(needs)):
            link = "requiredInput" if needed.tag == "inputData" else "requiredDecision"
            SubElement(SubElement(node, "informationRequirement"), link, href=f"#{needed.get('id')}")
        if attribute is None:
            node.set("induce:generated", "true")
            return node
        self._stands_for(node, attribute)
        described = self.attributes[attribute]
        if described.unit:
            node.set("induce:unit", described.unit)
        if described.range and described.range.whole and self._has_limits_in_type(attribute):
            node.set("induce:whole", "true")
        return node

    def _stands_for(self, node: Element, attribute: str) -> None:
        if node.get("name") != attribute:
            node.set("induce:name", string_text(attribute))

    def _expression(self, name: str, kind: str, needs: Iterable[str], text: str) -> Element:
        node = self._node("decision", name, kind, needs)
        _text(node, "literalExpression", text)
        return node

    def _clipped(self, name: str, number: Expression) -> Expression:
        attribute = self.attributes[name]
        if attribute.clip is None:
            return number
        clipped = number
        for op, end in ("max", attribute.clip.low), ("min", attribute.clip.high):
            if math.isfinite(end):
                clipped = apply(op, clipped, self.feel.number(end, Kind(attribute.kind)))
        return apply("if", apply("=", number, NULL), NULL, clipped)

    def _input(self, name: str) -> None:
        own = self.given[name]
        self._node("inputData", own, self._type(name), attribute=name)
        if self.attributes[name].clip:
            self.seen[name] = self.names.fresh(f"{own} clipped")
            text = feel_text(self._clipped(name, Name(own)))
            self._stands_for(self._expression(self.seen[name], self.feel.type_of(name), [own], text), name)

    def _evidence(self, stage: Stage) -> list[str]:
        """That of each rule, as it was written."""
        return list(map(evidence_cell, self.source.rules_for[stage.name]))

    def _table(self, node: Element, stage: Stage) -> None:
        feel, evidence = self.feel, self._evidence(stage)
        table = SubElement(node, "decisionTable", _POLICIES[stage.method])
        if stage.name in feel.kinds and not self.attributes[stage.name].calculated:
            table.set("induce:values", "true")
        grid = grid_of([rule.tests for rule in stage.rules], shape_of, order_counts=any(evidence))
        for tested in grid.inputs:
            kind = {} if tested in feel.collected else {"typeRef": feel.type_of(tested)}
            _text(SubElement(table, "input"), "inputExpression", feel_text(feel.compared(Name(tested))), **kind)
        repeats = repeats_in(grid, self.attributes) if stage.method == "first match" else [0] * len(stage.rules)
        # A validator wants a table to have an input, and no two rows alike. This column always passes.
        is_padded = any(repeats) or not grid.inputs
        if is_padded:
            column = SubElement(table, "input", {"label": "repeat", "induce:generated": "true"})
            _text(column, "inputExpression", "0", typeRef="number")
        SubElement(table, "output")
        notes = {EVIDENCE: evidence, ORDER: [row.order for row in grid.rows]}
        notes = {heading: cells for heading, cells in notes.items() if any(cells)}
        table.extend(Element("annotation", name=heading) for heading in notes)
        for rule, row, repeat in zip(stage.rules, grid.rows, repeats, strict=True):
            labels = {"id": f"{node.get('id')}_{rule.position + 1}", "induce:number": str(rule.number)}
            element = SubElement(table, "rule", labels)
            for cell in row.cells:
                _text(element, "inputEntry", feel.cell_text(cell))
            if is_padded:
                _text(element, "inputEntry", f"< {repeat}" if repeat else "-")
            _text(element, "outputEntry", feel_text(feel.result(stage, rule)))
            for cells in notes.values():
                _text(element, "annotationEntry", cells[rule.position])

    def _finished(self, stage: Stage, result: Expression) -> Expression:
        """What the engine makes of a table's result."""
        if stage.method == "collection":
            return apply("distinct values", result)
        if stage.method == "sum":
            result = apply("if", apply("=", result, NULL), ZERO, result)
        return self._clipped(stage.name, result)

    def _is_one_formula(self, stage: Stage) -> bool:
        rule, *others = stage.rules
        return rule.formula is not None and not (others or rule.tests or any(self._evidence(stage)))

    def _needs_of_guard(self, stage: Stage) -> list[str]:
        named, risk = named_by_rules(stage), risk_to_check(stage)
        needs = [self.seen[name] for name in [*named, *(risk.names if risk else ())]]
        needs += [self.given[name] for name in named if name in self.given]
        return needs + names_in(*(self.guards.doubts.get(name, NULL) for name in named))

    def _stage(self, stage: Stage) -> None:
        own = self.seen[stage.name]
        if stage.method == "sum" and self.attributes[stage.name].kind != "number":
            raise InduceError(f"dmn cannot express the sum {quoted(stage.name)}, as FEEL adds no times or dates")
        self.feel.note(stage)
        self.guards.note(stage)
        needs, kind = [self.seen[name] for name in named_by_rules(stage)], self._type(stage.name)
        table = self.names.fresh(f"{own} by table")
        result = self._finished(stage, Name(table))
        undecided = self.guards.undecided(stage, result)
        is_bare = not undecided and result == Name(table)
        node = self._node("decision", own if is_bare else table, kind, needs, stage.name)
        if self._is_one_formula(stage) and result == Name(table):
            _text(node, "literalExpression", feel_text(self.feel.result(stage, stage.rules[0])))
            node[-1].set("induce:number", str(stage.rules[0].number))
        else:
            self._table(node, stage)
        if not is_bare:
            self._guarded(stage, result, undecided, table)

    def _guarded(self, stage: Stage, result: Expression, undecided: str, table: str) -> None:
        name, own = stage.name, self.seen[stage.name]
        sources, needs = [table], [*self._needs_of_guard(stage), table]
        is_asked = self.attributes[name].askable and name in self.needed and name not in self.program.wanted
        if is_asked:
            answer = self.names.fresh(f"{own} as given")
            self._node("inputData", answer, self.feel.type_of(name))
            result = apply("if", apply("=", Name(table), NULL), self._clipped(name, Name(answer)), result)
            outside = self.guards.is_outside(name, Name(answer))
            undecided = "\nor ".join([undecided, *(f"({feel_text(claim)})" for claim in outside)])
            sources.append(answer)
            needs.append(answer)
        if undecided:
            guard = self.names.fresh(f"{own} undecided")
            self._expression(guard, "boolean", needs, undecided)
            sources.append(guard)
            result = apply("if", Name(guard), NULL, result)
            if not self.guards.is_plain(stage):
                self.guards.doubts[name] = apply("=", Name(own), NULL) if is_asked else Name(guard)
        kind = "Any" if stage.method == "collection" else self.feel.type_of(name)
        self._stands_for(self._expression(own, kind, sources, feel_text(result)), name)

    def _stages_in_order(self) -> list[Stage]:
        """Each after those that it needs, and otherwise as the author has them, which an import then keeps."""
        stages = self.program.stages
        needs = {name: [need for need in stages[name].needs if need in stages] for name in self.source.rules_for}
        return [stages[name] for name in TopologicalSorter(needs).static_order()]

    def _carry_entries(self) -> None:
        source = self.source
        for (keyword, about), entry in declaration_texts(source).items():
            # A type allows either some values or a range.
            is_displaced = keyword == "Range" and about in source.values
            is_used = isinstance(about, str) and about in source.attributes
            if keyword not in _NATIVE or not is_used or is_displaced or not self._has_limits_in_type(str(about)):
                holder = self.root[0] if len(self.root) else SubElement(self.root, "extensionElements")
                SubElement(holder, "induce:declaration").text = entry

    def text(self) -> str:
        for name in self.given:
            self._input(name)
        for stage in self._stages_in_order():
            self._stage(stage)
        self._carry_entries()
        self.root.extend([*self.types, *self.nodes.values()])
        if any("round half up(" in text for text in self.root.itertext()):
            self.root.set("xmlns", _DMN_1_4)
        indent(self.root)
        xml = re.sub("[\ufffe\uffff]", "\ufffd", printable(tostring(self.root, "unicode")))
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n'


def _program_for(kb: KnowledgeBase, goal: str | None) -> Program:
    """Without a goal, the model has every rule, even those that no goal needs."""
    if goal is not None:
        return compile_goals(kb, [goal])
    tops = list(dict.fromkeys([*kb.goals, *(name for name in kb.rules_for if name not in kb.needed)]))
    program = compile_goals(kb, tops)
    under_a_circle = [name for name in kb.rules_for if name not in program.stages]
    return compile_goals(kb, tops + under_a_circle) if under_a_circle else program


def render(kb: KnowledgeBase, goal: str | None, options: ExportOptions) -> str:
    program, source = _program_for(kb, goal), narrowed(kb, goal)
    refuse_other_forms(program, "dmn", set(Form) - {Form.CIRCLE})
    title = options.title or ", ".join(source.goals)
    text = _Writer(program, source, title).text()
    # An input called date would hide the function, so it gives up its name where that is needed.
    functions = set(_FUNCTIONS.findall(text))
    return text if functions.isdisjoint(program.attributes) else _Writer(program, source, title, functions).text()

"""The rules as a DMN model: a table for each concluded attribute, and a guard against what is not known."""

import math
import re
from collections.abc import Collection, Iterable
from graphlib import CycleError, TopologicalSorter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from induce.errors import InduceError
from induce.export.decisions.feel import ZERO, Feel
from induce.export.decisions.grids import evidence_cell, grid_of, narrowed, repeats_in
from induce.export.decisions.guards import Guards
from induce.export.decisions.names import Names
from induce.export.options import ExportOptions
from induce.kb.formats.decisions.expressions import NULL, Expression, apply, feel_text, names_in
from induce.kb.formats.decisions.model import EVIDENCE, NAMESPACE, ORDER
from induce.kb.formula import Name
from induce.kb.model import KnowledgeBase
from induce.kb.writer import declaration_texts, string_text
from induce.words import listing, printable, quoted

_DMN_1_3 = "https://www.omg.org/spec/DMN/20191111/MODEL/"
_DMN_1_4 = "https://www.omg.org/spec/DMN/20211108/MODEL/"
"""Fewer tools read it, but only it has `round half up`."""
_FUNCTIONS = re.compile(
    r"\b(not|min|max|abs|floor|ceiling|sqrt|exp|log|decimal|count|date|time|duration|date and time"
    r"|round half up|list contains|distinct values)\("
)
_NATIVE = ("Values", "Range", "Collect")
"""The declarations that DMN has its own place for."""


def _text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text


class _Writer:
    def __init__(self, kb: KnowledgeBase, title: str, functions: Collection[str] = ()) -> None:
        self.kb, self.names = kb, Names(kb.attributes, functions)
        self.seen = dict(self.names.of)
        """What stands for each attribute where rules use it."""
        self.given = {name: self.seen[name] for name in kb.attributes if name not in kb.rules_for}
        self.feel = Feel(kb, self.seen)
        self.guards = Guards(self.feel, self.given)
        opening = {"xmlns": _DMN_1_3, "xmlns:induce": NAMESPACE, "induce:export": "true"}
        self.root = Element("definitions", opening, id="model", name=title, namespace=f"{NAMESPACE}:model")
        self.types: list[Element] = []
        self.nodes: dict[str, Element] = {}

    def _type(self, name: str) -> str:
        """Its type with the values that it allows."""
        kb, base = self.kb, self.feel.type_of(name)
        listed = ", ".join(map(feel_text, self.feel.values(name, kb.values.get(name, ()))))
        allowed = listed or (self.feel.range_text(kb.ranges[name]) if name in kb.ranges else "")
        if not allowed and name not in kb.collected:
            return base
        self.types.append(definition := Element("itemDefinition", name=f"t{len(self.types) + 1}"))
        SubElement(definition, "typeRef").text = base
        if name in kb.collected:
            definition.set("isCollection", "true")
        if allowed:
            _text(definition, "allowedValues", allowed)
        return definition.attrib["name"]

    def _node(self, tag: str, name: str, kind: str, needs: Iterable[str] = (), attribute: str | None = None) -> Element:
        """One that stands for no `attribute` is generated, and is left out when the model is imported."""
        node = self.nodes[name] = Element(tag, id=f"n{len(self.nodes) + 1}", name=name)
        SubElement(node, "variable", name=name, typeRef=kind)
        for needed in (self.nodes[it] for it in dict.fromkeys(needs)):
            link = "requiredInput" if needed.tag == "inputData" else "requiredDecision"
            SubElement(SubElement(node, "informationRequirement"), link, href=f"#{needed.get('id')}")
        if attribute is None:
            node.set("induce:generated", "true")
            return node
        self._stands_for(node, attribute)
        if unit := self.kb.attributes[attribute].unit:
            node.set("induce:unit", unit)
        if attribute in self.kb.ranges and self.kb.ranges[attribute].whole:
            node.set("induce:whole", "true")
        return node

    def _stands_for(self, node: Element, attribute: str) -> None:
        if node.get("name") != attribute:
            node.set("induce:name", string_text(attribute))

    def _expression(self, name: str, kind: str, needs: Iterable[str], text: str) -> Element:
        _text(node := self._node("decision", name, kind, needs), "literalExpression", text)
        return node

    def _clipped(self, name: str, number: Expression) -> Expression:
        if not (extent := self.kb.clips.get(name)):
            return number
        clipped = number
        for op, end in zip(("max", "min"), extent[:2], strict=True):
            clipped = apply(op, clipped, self.feel.number(end, extent.kind)) if math.isfinite(end) else clipped
        return apply("if", apply("=", number, NULL), NULL, clipped)

    def _input(self, name: str) -> None:
        own = self.given[name]
        self._node("inputData", own, self._type(name), attribute=name)
        if name in self.kb.clips:
            self.seen[name] = self.names.fresh(f"{own} clipped")
            text = feel_text(self._clipped(name, Name(own)))
            self._stands_for(self._expression(self.seen[name], self.feel.type_of(name), [own], text), name)

    def _table(self, node: Element, name: str) -> None:
        kb, feel, rules = self.kb, self.feel, self.kb.rules_for[name]
        policy = {"hitPolicy": "COLLECT" if name in kb.collected or kb.is_summed(name) else "FIRST"}
        table = SubElement(node, "decisionTable", policy | ({"aggregation": "SUM"} if kb.is_summed(name) else {}))
        if name in feel.kinds and not kb.attributes[name].calculated:
            table.set("induce:values", "true")
        grid = grid_of(rules)
        for tested in grid.inputs:
            kind = {} if tested in kb.collected else {"typeRef": feel.type_of(tested)}
            _text(SubElement(table, "input"), "inputExpression", feel_text(feel.compared(Name(tested))), **kind)
        repeats = repeats_in(grid, kb) if policy["hitPolicy"] == "FIRST" else [0] * len(rules)
        # A validator wants a table to have an input, and no two rows alike. This column always passes.
        if is_padded := any(repeats) or not grid.inputs:
            column = SubElement(table, "input", {"label": "repeat", "induce:generated": "true"})
            _text(column, "inputExpression", "0", typeRef="number")
        SubElement(table, "output")
        notes = {EVIDENCE: list(map(evidence_cell, rules)), ORDER: [row.order for row in grid.rows]}
        notes = {heading: cells for heading, cells in notes.items() if any(cells)}
        table.extend(Element("annotation", name=heading) for heading in notes)
        for at, row in enumerate(grid.rows):
            rule = SubElement(
                table, "rule", {"id": f"{node.get('id')}_{at + 1}", "induce:number": str(row.rule.number)}
            )
            for cell in row.cells:
                _text(rule, "inputEntry", feel.cell_text(cell))
            if is_padded:
                _text(rule, "inputEntry", f"< {repeats[at]}" if repeats[at] else "-")
            _text(rule, "outputEntry", feel_text(feel.result(row.rule)))
            for cells in notes.values():
                _text(rule, "annotationEntry", cells[at])

    def _finished(self, name: str, result: Expression) -> Expression:
        """What the engine makes of a table's result."""
        if name in self.kb.collected:
            return apply("distinct values", result)
        if self.kb.is_summed(name):
            result = apply("if", apply("=", result, NULL), ZERO, result)
        return self._clipped(name, result)

    def _concluded(self, name: str) -> None:
        own, rules = self.seen[name], self.kb.rules_for[name]
        self.feel.note(name)
        named = dict.fromkeys(it for rule in rules for it in rule.names)
        needs, kind = [self.seen[it] for it in named], self._type(name)
        table = self.names.fresh(f"{own} by table")
        result = self._finished(name, Name(table))
        undecided = self.guards.undecided(name, result)
        is_bare = not undecided and result == Name(table)
        node = self._node("decision", own if is_bare else table, kind, needs, name)
        if (
            len(rules) == 1
            and not rules[0].conditions
            and rules[0].formula
            and not rules[0].evidence
            and result == Name(table)
        ):
            _text(node, "literalExpression", feel_text(self.feel.result(rules[0])))
            node[-1].set("induce:number", str(rules[0].number))
        else:
            self._table(node, name)
        if not is_bare:
            needs += [self.given[it] for it in named if it in self.given]
            needs += names_in(*(self.guards.doubts.get(it, NULL) for it in named))
            self._guarded(name, result, undecided, [*needs, table], table)

    def _guarded(self, name: str, result: Expression, undecided: str, needs: list[str], table: str) -> None:
        kb, own, sources = self.kb, self.seen[name], [table]
        is_asked = kb.askable(name) and name in kb.needed and name not in kb.goals
        if is_asked:
            sources.append(answer := self.names.fresh(f"{own} as given"))
            self._node("inputData", answer, self.feel.type_of(name))
            result = apply("if", apply("=", Name(table), NULL), self._clipped(name, Name(answer)), result)
            outside = self.guards.is_outside(name, Name(answer))
            undecided = "\nor ".join([undecided, *(f"({feel_text(it)})" for it in outside)])
            needs = [*needs, answer]
        if undecided:
            sources.append(guard := self.names.fresh(f"{own} undecided"))
            self._expression(guard, "boolean", needs, undecided)
            result = apply("if", Name(guard), NULL, result)
            if not self.guards.is_plain(name):
                self.guards.doubts[name] = apply("=", Name(own), NULL) if is_asked else Name(guard)
        kind = "Any" if name in kb.collected else self.feel.type_of(name)
        self._stands_for(self._expression(own, kind, sources, feel_text(result)), name)

    def text(self) -> str:
        kb = self.kb
        for name in self.given:
            self._input(name)
        needs = {name: [it for it in needs if it in kb.rules_for] for name, needs in kb.needs.items()}
        try:
            for name in TopologicalSorter(needs).static_order():
                self._concluded(name)
        except CycleError as fault:
            raise InduceError(
                f"dmn cannot express rules in a circle: {listing(map(quoted, fault.args[1][1:]))}"
            ) from None
        for (keyword, about), entry in declaration_texts(kb).items():
            if keyword not in _NATIVE or about not in kb.attributes or (keyword == "Range" and about in kb.values):
                holder = self.root[0] if len(self.root) else SubElement(self.root, "extensionElements")
                SubElement(holder, "induce:declaration").text = entry
        self.root.extend([*self.types, *self.nodes.values()])
        if any("round half up(" in text for text in self.root.itertext()):
            self.root.set("xmlns", _DMN_1_4)
        indent(self.root)
        xml = re.sub("[\ufffe\uffff]", "\ufffd", printable(tostring(self.root, "unicode")))
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n'


def render(kb: KnowledgeBase, goal: str | None, options: ExportOptions) -> str:
    kb = narrowed(kb, goal)
    title = options.title or ", ".join(kb.goals)
    text = _Writer(kb, title).text()
    # An input called date would hide the function, so it gives up its name where that is needed.
    functions = set(_FUNCTIONS.findall(text))
    return text if functions.isdisjoint(kb.attributes) else _Writer(kb, title, functions).text()

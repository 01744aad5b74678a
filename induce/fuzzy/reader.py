"""Reading FCL into a FunctionBlock. What is not understood is refused, with its name and line."""

import math
import os
from dataclasses import replace

import numpy as np
from lark import Token

from induce.errors import InduceError, option
from induce.files import decode, read_bytes, source_name, unix_lines
from induce.fuzzy.defuzzify import FIRST_MM, METHODS, sampling_of
from induce.fuzzy.model import (
    Conclusion,
    Formula,
    FunctionBlock,
    Hedged,
    Input,
    Is,
    Joined,
    Output,
    Premise,
    Rule,
    extent_of,
)
from induce.fuzzy.operators import ACCUMULATIONS, ACTIVATIONS, AND_OF, HEDGES, OR_OF
from induce.fuzzy.shapes import Shape, Singleton, Span
from induce.fuzzy.syntax import Names, Node, fault_at, number, parts, settings_of, supported, syntax_tree
from induce.fuzzy.terms import read_term
from induce.words import Matcher, listing, quoted, suggestion

MAX_FCL_BYTES = 2 << 20
MAX_TERMS = 200
MAX_LANDMARKS = 5000
_TYPES = ("REAL", "LREAL", "INT")


def _only(block: Node, kind: str) -> list[Token]:
    """The values on a block's RANGE or DEFAULT line, if it has one."""
    found = parts(block, kind)
    if len(found) > 1:
        raise fault_at(found[1].children[0], f"{kind.upper()} is given twice")
    return found[0].children[1:] if found else []


def _range(block: Node) -> Span | None:
    ends = _only(block, "range")
    if [float(end) for end in ends] in ([], [-math.inf, math.inf]):
        return None
    low, high = map(number, ends)
    if low >= high:
        raise fault_at(ends[0], "a RANGE runs from a lower number to a higher one")
    return low, high


def _weight(node: Node) -> float:
    token = node.children[0]
    if token.type != "NUMBER":
        raise fault_at(token, f"a variable as a weight ({quoted(token)}) is not supported; use a number")
    if not 0 <= (weight := number(token)) <= 1:
        raise fault_at(token, f"a weight must be from 0 to 1, not {token}")
    return weight


class _BlockReader:
    def __init__(self, block: Node) -> None:
        self.block = block
        self.variables = Names("variable")
        self.terms: dict[str, Names] = {}
        self.starts: dict[str, float] = {}
        self.accumulations: dict[str, Token] = {}
        self.concluded: set[str] = set()
        self.inputs = self._declared("inputs")
        self.outputs = self._declared("outputs")

    def read(self) -> FunctionBlock:
        inputs = {name: Input(name, {}, None) for name in self.inputs}
        inputs |= {name: self._input(name, node) for name, node in self._sections("fuzzify", self.inputs).items()}
        sections = self._sections("defuzzify", self.outputs)
        if bare := [token for name, token in self.outputs.items() if name not in sections]:
            raise fault_at(bare[0], f"the output {quoted(bare[0])} has no DEFUZZIFY block")
        outputs = {name: self._output(name, sections[name]) for name in self.outputs}
        rules = tuple(rule for node in parts(self.block, "rule_block") for rule in self._rules(node))
        for name, accumulation in self.accumulations.items():
            outputs[name] = replace(outputs[name], accumulation=str(accumulation), says_accumulation=True)
        if not inputs:
            raise InduceError("the function block has no VAR_INPUT")
        return FunctionBlock(str(self.block.children[0] or ""), inputs, outputs, rules)

    def _declared(self, kind: str) -> dict[str, Token]:
        declared = {}
        for section in parts(self.block, kind):
            for declaration in section.children:
                *tokens, type_name, start = declaration.children
                supported(type_name, _TYPES if kind == "inputs" else _TYPES[:2], "type")
                if start and kind == "inputs":
                    raise fault_at(start, "a starting value for an input is not supported; give it with each case")
                for token in tokens:
                    declared[name := self.variables.declare(token)] = token
                    self.terms[name] = Names(f"term of {quoted(name)}")
                    self.starts[name] = number(start) if start else math.nan
        return declared

    def _sections(self, kind: str, variables: dict[str, Token]) -> dict[str, Node]:
        sections: dict[str, Node] = {}
        for node in parts(self.block, kind):
            name = self.variables.find(token := node.children[0])
            if name not in variables:
                role = "an output" if name in self.outputs else "an input"
                raise fault_at(token, f"{kind.upper()} is not supported for {quoted(name)}, which is {role}")
            if sections.setdefault(name, node) is not node:
                raise fault_at(token, f"{quoted(name)} has two {kind.upper()} blocks")
        return sections

    def _terms(self, name: str, node: Node) -> dict[Token, Shape | Formula]:
        if not 0 < len(definitions := parts(node, "term")) <= MAX_TERMS:
            raise fault_at(node.children[0], f"{quoted(name)} must have from 1 to {MAX_TERMS} terms")
        for term in definitions:
            self.terms[name].declare(term.children[0])
        return {term.children[0]: read_term(term, self.variables, list(self.inputs)) for term in definitions}

    def _input(self, name: str, node: Node) -> Input:
        settings_of(node, {})
        shapes = {}
        for token, term in self._terms(name, node).items():
            if not isinstance(term, Shape):
                raise fault_at(token, f"the term {quoted(token)}: FUNCTION and Linear are not supported for an input")
            shapes[str(token)] = term
        return Input(name, shapes, _range(node))

    def _output(self, name: str, node: Node) -> Output:
        terms = self._terms(name, node)
        settings = settings_of(node, {"METHOD": METHODS, "ACCU": ACCUMULATIONS})
        self._accumulate(name, settings.get("ACCU"))
        values = {str(key): term.place if isinstance(term, Singleton) else term for key, term in terms.items()}
        formulas = {key: value for key, value in values.items() if isinstance(value, Formula)}
        method = str(settings.get("METHOD", "COGS" if formulas else "COG"))
        if (formulas or method in ("COGS", "COGF")) and (curved := [key for key in terms if key not in formulas]):
            mixture = "beside singletons or functions" if formulas else f"under {method} (Tsukamoto inference)"
            raise fault_at(curved[0], f"the term {quoted(curved[0])}: a shape {mixture} is not supported")
        if formulas and method == "COA":
            raise fault_at(settings["METHOD"], "COA is not supported for singletons, which have no area; use COGS")
        if method == "MM" and not formulas and self._has_bare_rules():
            # Only fuzzylite leaves the semicolon off its rules, and its MM is not jFuzzyLogic's.
            method = FIRST_MM
        placed = {str(key): term for key, term in terms.items() if isinstance(term, Shape)}
        shapes, span = {} if formulas else placed, _range(node) or extent_of(placed)
        defaults = _only(node, "default")
        holds = any(token.type == "NC" for token in defaults)
        given = [number(token) for token in defaults if token.type == "NUMBER" and token.lower() != "nan"]
        default = given[0] if given else self.starts[name] if holds else math.nan
        # Without ACCU, fuzzylite's Sugeno outputs count every rule, which is the usual weighted average.
        output = Output(name, shapes, formulas, span, method, "NSUM" if formulas else "MAX", default, holds)
        if shapes:
            self._check_sampling(output, node, list(terms))
        return output

    @staticmethod
    def _check_sampling(output: Output, node: Node, tokens: list[Token]) -> None:
        if output.span[0] == output.span[1]:
            raise fault_at(node.children[0], f"{quoted(output.name)} needs a RANGE")
        if sum(len(shape.landmarks()) for shape in output.terms.values()) > MAX_LANDMARKS:
            raise fault_at(node.children[0], f"the terms of an output may have {MAX_LANDMARKS:,} points in all")
        places = sampling_of(output).places
        for token in tokens:
            with np.errstate(all="ignore"):
                if not output.terms[token].degree(places).any():
                    raise fault_at(token, f"the term {quoted(token)} has no area within the RANGE of its output")

    def _has_bare_rules(self) -> bool:
        rules = [rule for node in parts(self.block, "rule_block") for rule in parts(node, "rule")]
        return not any(parts(rule, "rule_end") for rule in rules)

    def _accumulate(self, name: str, accumulation: Token | None) -> None:
        if accumulation and (earlier := self.accumulations.setdefault(name, accumulation)) != accumulation:
            cause = f"ACCU for {quoted(name)} is {accumulation} here but {earlier} on line {earlier.line}"
            raise fault_at(accumulation, cause)

    def _rules(self, node: Node) -> list[Rule]:
        settings = settings_of(node, {"AND": OR_OF, "OR": AND_OF, "ACT": ACTIVATIONS, "ACCU": ACCUMULATIONS})
        both = str(settings.get("AND") or AND_OF[settings.get("OR", "MAX")])
        operators = {"and": both, "or": str(settings.get("OR") or OR_OF[both])}
        rules = []
        for rule in parts(node, "rule"):
            label, condition, *outcomes, _ = rule.children
            premise = self._premise(condition, operators)
            conclusions = self._conclusions(outcomes)
            for conclusion in conclusions:
                self._accumulate(conclusion.variable, settings.get("ACCU"))
                self.concluded.add(conclusion.variable)
            rules.append(Rule(str(label), label.line, premise, conclusions, str(settings.get("ACT", "MIN"))))
        return rules

    def _premise(self, node: Node, operators: dict[str, str]) -> Premise:
        if node.data == "negation":
            return Hedged("not", self._premise(node.children[0], operators))
        if node.data != "test":
            word = "and" if node.data == "both" else "or"
            return Joined(word, operators[word], tuple(self._premise(part, operators) for part in node.children))
        variable, *hedges, term = node.children
        name = self.variables.find(variable)
        if name in self.outputs and name not in self.concluded:
            raise fault_at(variable, f"the output {quoted(name)} is tested before any rule concludes it")
        if len(hedges) > 20:
            raise fault_at(variable, "a term may have at most 20 hedges")
        if term.lower() == "any" and not self.terms[name].has(term):
            hedges.append(term)
        words = [supported(hedge, HEDGES, "hedge") for hedge in hedges]
        premise: Premise = Is(name, self.terms[name].find(term))
        for word in reversed(words):
            premise = Hedged(word, premise)
        return premise

    def _conclusions(self, nodes: list[Node]) -> tuple[Conclusion, ...]:
        weights = [next(map(_weight, parts(node, "weight")), None) for node in nodes]
        # Both jFuzzyLogic and fuzzylite give the whole rule the weight that ends it.
        if all(weight is None for weight in weights[:-1]):
            weights = weights[-1:] * len(nodes)
        conclusions = []
        for node, weight in zip(nodes, weights, strict=True):
            variable, *hedges, term = (child for child in node.children if isinstance(child, Token))
            if (name := self.variables.find(variable)) not in self.outputs:
                raise fault_at(variable, f"{quoted(name)} is an input, so no rule can conclude it")
            if hedges:
                raise fault_at(hedges[0], f"a hedge ({quoted(hedges[0])}) in a conclusion is not supported")
            conclusions.append(Conclusion(name, self.terms[name].find(term), 1.0 if weight is None else weight))
        return tuple(conclusions)


def _chosen(blocks: list[Node], wanted: str | None) -> Node:
    names = [str(block.children[0] or "") for block in blocks]
    if wanted is None:
        if len(blocks) > 1:
            raise InduceError(
                f"there are several function blocks ({listing(names)}); choose one with {option('block')}"
            )
        return blocks[0]
    if (name := Matcher(names).find(wanted)) is None:
        raise InduceError(f"no function block is called {quoted(wanted)}; {suggestion(wanted, names)}")
    return blocks[names.index(name)]


def parse_fcl(text: str, source: str | None = None, block: str | None = None) -> FunctionBlock:
    text = unix_lines(text)
    try:
        return _BlockReader(_chosen(syntax_tree(text).children, block)).read()
    except InduceError as fault:
        excerpt = text.split("\n")[fault.line - 1] if fault.line else None
        raise InduceError(fault.cause, source, fault.line, fault.column, excerpt) from None


def load_fcl(path: str | os.PathLike[str], block: str | None = None, encoding: str | None = None) -> FunctionBlock:
    source = source_name(path := os.fspath(path))
    return parse_fcl(decode(read_bytes(path, MAX_FCL_BYTES), source, encoding), source, block)

"""Copying definitions out of this package, with all that they need, into one text that stands alone."""

import ast
from collections.abc import Iterable
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files
from typing import NamedTuple


class _Definition(NamedTuple):
    """One statement at the top of a module, with its comments."""

    source: str
    defines: tuple[str, ...]
    uses: tuple[str, ...]


class _Module(NamedTuple):
    definitions: list[_Definition]
    imported: dict[str, str]
    """The module that each name is from, or "" for one that is a module itself."""


class Bundle(NamedTuple):
    imports: str
    sources: dict[str, str]
    """By module, each after those that it needs."""


def _names_in(node: ast.AST) -> tuple[str, ...]:
    return tuple(part.id for part in ast.walk(node) if isinstance(part, ast.Name))


def _defined_by(node: ast.stmt) -> tuple[str, ...]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return (node.name,)
    if isinstance(node, ast.Assign):
        return _names_in(node.targets[0])
    return _names_in(node.target) if isinstance(node, ast.AnnAssign) else ()


@cache
def _module(name: str) -> _Module:
    source = files("induce").joinpath("/".join(name.split(".")[1:]) + ".py").read_text("utf-8")
    lines, body, module = source.splitlines(), ast.parse(source).body, _Module([], {})
    end_of_last = 0
    for node, following in zip(body, [*body[1:], None], strict=True):
        # A text that follows a constant describes it.
        end = (following if isinstance(following, ast.Expr) else node).end_lineno or node.lineno
        if isinstance(node, ast.Import | ast.ImportFrom):
            module.imported.update({alias.name: getattr(node, "module", "") for alias in node.names})
        elif _defined_by(node):
            text = "\n".join(lines[end_of_last:end]).strip()
            module.definitions.append(_Definition(text, _defined_by(node), _names_in(node)))
        end_of_last = end
    return module


def _import_lines(imports: Iterable[tuple[str, str]]) -> str:
    by_module: dict[str, list[str]] = {}
    for module, name in sorted(imports):
        by_module.setdefault(module, []).append(name)
    plain = [f"import {name}" for name in by_module.pop("", [])]
    return "\n".join([*plain, *(f"from {module} import {', '.join(names)}" for module, names in by_module.items())])


def _joined(home: str, definitions: Iterable[_Definition]) -> str:
    """Constants stand together, and functions and classes apart."""
    text, was_constant = f"# ---- From {home} ----", False
    for definition in definitions:
        is_constant = not definition.source.startswith(("def ", "class ", "@"))
        text += ("\n" if is_constant and was_constant else "\n\n\n") + definition.source
        was_constant = is_constant
    return text


def bundle(wanted: Iterable[tuple[str, str]]) -> Bundle:
    """`wanted` is pairs of a module and a name in it."""
    homes: dict[str, str] = {}
    needs: dict[str, set[str]] = {}
    imports: set[tuple[str, str]] = set()
    stack = list(wanted)
    while stack:
        home, name = stack.pop()
        definitions, imported = _module(home)
        definition = next((found for found in definitions if name in found.defines), None)
        if definition is not None:
            needs.setdefault(home, set())
            if name not in homes:
                homes[name] = home
                stack += [(home, used) for used in definition.uses]
            elif homes[name] != home:
                raise NameError(f"both {home} and {homes[name]} define {name}")
        elif imported.get(name, "").startswith("induce."):
            needs.setdefault(home, set()).add(imported[name])
            stack.append((imported[name], name))
        elif name in imported:
            imports.add((imported[name], name))
    sources = {}
    for home in TopologicalSorter({home: sorted(needs[home]) for home in sorted(needs)}).static_order():
        copied = [found for found in _module(home).definitions if homes.get(found.defines[0]) == home]
        sources[home] = _joined(home, copied)
    return Bundle(_import_lines(imports), sources)

"""Copying definitions out of this package, with all that they need, into one text that stands alone."""

import ast
from collections.abc import Iterable
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files
from typing import NamedTuple


class _Module(NamedTuple):
    definitions: dict[str, tuple[str, set[str]]]
    """The source of each, and the names that it uses."""
    imported: dict[str, str]
    """The module that each name is from, or "" for one that is a module itself."""


class Bundle(NamedTuple):
    imports: str
    sources: dict[str, str]
    """By module, each after those that it needs."""


def _defined(node: ast.stmt) -> str | None:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name
    target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
    return target.id if isinstance(target, ast.Name) else None


@cache
def _module(name: str) -> _Module:
    source = files("induce").joinpath("/".join(name.split(".")[1:]) + ".py").read_text("utf-8")
    lines, body, module = source.splitlines(), ast.parse(source).body, _Module({}, {})
    for node, following in zip(body, [*body[1:], None], strict=True):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module.imported.update({alias.name: getattr(node, "module", "") for alias in node.names})
        elif defined := _defined(node):
            start = min(it.lineno for it in [node, *getattr(node, "decorator_list", ())]) - 1
            while lines[start - 1].startswith("#"):
                start -= 1
            # A text that follows a constant describes it.
            end = (following if isinstance(following, ast.Expr) else node).end_lineno
            used = {it.id for it in ast.walk(node) if isinstance(it, ast.Name)}
            module.definitions[defined] = "\n".join(lines[start:end]), used
    return module


def _import_lines(imports: Iterable[tuple[str, str]]) -> str:
    by_module: dict[str, list[str]] = {}
    for module, name in sorted(imports):
        by_module.setdefault(module, []).append(name)
    plain = [f"import {name}" for name in by_module.pop("", [])]
    return "\n".join([*plain, *(f"from {module} import {', '.join(names)}" for module, names in by_module.items())])


def _joined(sources: Iterable[str]) -> str:
    spaced = (f"\n\n{it}\n\n" if it.startswith(("def ", "class ", "@")) else it for it in sources)
    return "\n".join(spaced).replace("\n" * 5, "\n" * 3).strip()


def bundle(wanted: Iterable[tuple[str, str]]) -> Bundle:
    """`wanted` is pairs of a module and a name in it."""
    homes: dict[str, str] = {}
    needs: dict[str, set[str]] = {}
    imports: set[tuple[str, str]] = set()
    stack = list(wanted)
    while stack:
        home, name = stack.pop()
        definitions, imported = _module(home)
        if name in definitions:
            if name not in homes:
                stack += [(home, used) for used in definitions[name][1]]
                needs.setdefault(home, set())
            if homes.setdefault(name, home) != home:
                raise NameError(f"both {home} and {homes[name]} define {name}")
        elif imported.get(name, "").startswith("induce."):
            needs.setdefault(home, set()).add(imported[name])
            stack.append((imported[name], name))
        elif name in imported:
            imports.add((imported[name], name))
    order = TopologicalSorter({home: sorted(needs[home]) for home in sorted(needs)}).static_order()
    sources = {
        home: _joined(source for name, (source, _) in _module(home).definitions.items() if homes.get(name) == home)
        for home in order
    }
    return Bundle(_import_lines(imports), sources)

"""Imports run one way, as docs/architecture.md draws them."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parent.parent / "induce"
FOR_RULES = {"tables", "kb", "engine"}
LEARNING = FOR_RULES | {"learn", "assess"}
MAY_IMPORT = {
    "tables": set(),
    "kb": set(),
    "engine": {"tables", "kb"},
    "learn": FOR_RULES,
    "assess": FOR_RULES | {"learn", "verify"},
    "report": LEARNING | {"upkeep", "verify"},
    "upkeep": FOR_RULES | {"learn"},
    "verify": FOR_RULES,
    "export": FOR_RULES,
    "sources": LEARNING | {"export", "importing"},
    "genetic": LEARNING,
    "neural": LEARNING,
    "cluster": LEARNING,
    "importing": FOR_RULES | {"verify"},
    "fuzzy": {"tables"},
    "api": LEARNING | {"sources", "importing", "upkeep", "report", "verify", "export", "genetic", "neural", "cluster"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield node.module.split(".")
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_run_one_way(package):
    for path in (PACKAGE / package).rglob("*.py"):
        for top, *rest in imports(path):
            assert top not in ("click", "rich", "prompt_toolkit"), path
            if top == "induce" and rest and (PACKAGE / rest[0]).is_dir():
                assert rest[0] in MAY_IMPORT[package] | {package}, path


def test_every_package_has_its_place():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == {*MAY_IMPORT, "cli"}


def test_every_package_goes_into_the_wheel():
    listed = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {".".join(path.parent.relative_to(PACKAGE.parent).parts) for path in PACKAGE.rglob("__init__.py")}
    assert set(listed) == {*found, "induce.grammars"}


def test_help_loads_no_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "induce", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "click" in done.stderr and "numpy" not in done.stderr


def test_the_reference_needs_only_the_standard_library():
    plain = ["induce.engine.program", "induce.engine.reference", "induce.values", "induce.words"]
    for path in [PACKAGE / "engine/program.py", *(PACKAGE / "engine/reference").glob("*.py")]:
        for parts in imports(path):
            assert parts[0] in sys.stdlib_module_names or ".".join(parts[:3]) in plain, path


@pytest.mark.parametrize("printer", ["sql", "clips", "decisions"])
def test_a_printer_takes_only_constants_and_arithmetic_from_the_engines(printer):
    for path in (PACKAGE / "export" / printer).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("induce.engine."):
                is_shared = node.module.split(".")[-1] in ("program", "compiling", "arithmetic")
                assert is_shared or all(alias.name.isupper() for alias in node.names), path

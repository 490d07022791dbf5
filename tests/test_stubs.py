"""The extension's stub says what its Cython source says, and a user's checker sees right types."""

import ast
import re
from pathlib import Path

import pytest

from fastsim._native import _core

NATIVE = Path(__file__).parents[1] / "fastsim/_native"
STUB = ast.parse((NATIVE / "_core.pyi").read_text())


def stub_functions(body=STUB.body, owner=""):
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from stub_functions(node.body, node.name)
        elif isinstance(node, ast.FunctionDef):
            arguments = [*node.args.posonlyargs, *node.args.args, node.args.vararg]
            yield owner, node.name, [a.arg for a in arguments if a]


def cython_functions():
    source = "".join(path.read_text() for path in NATIVE.glob("*.pxi"))
    latest = ""
    for new, indent, name, text in re.findall(
        r"^cdef class (\w+)|^( *)def (\w+)\(([^)]*)\)", source, re.MULTILINE
    ):
        latest = new or latest
        arguments = re.findall(r"(\w+)(?: not None)?\s*(?:,|$)", re.sub(r"\[.*?\]|=\w+", "", text))
        if name and (name, arguments) != ("__cinit__", ["self"]):
            yield latest if indent else "", name.replace("__cinit__", "__init__"), arguments


def test_every_function_has_the_arguments_of_its_source():
    assert sorted(stub_functions()) == sorted(cython_functions())


def test_the_module_has_the_names_of_its_stub():
    nodes = [node for node in STUB.body if not isinstance(node, ast.Import | ast.ImportFrom)]
    names = {node.target.id if isinstance(node, ast.AnnAssign) else node.name for node in nodes}
    assert names == {name for name in vars(_core) if not name.startswith("_")} - {"np"}


def test_a_checker_knows_the_scores_and_the_names(monkeypatch):
    checker = pytest.importorskip("mypy.api", reason="needs mypy, from the 'lint' extra")
    monkeypatch.chdir(NATIVE.parents[1])
    program = """import fastsim
one: float = fastsim.score(None, "a")
size: int = fastsim.score(["a"], "b").size
fastsim.explian("a", "b")"""
    report = checker.run(["--follow-imports=silent", "--config-file=", "-c", program])[0]
    assert re.findall(r":(\d+): error", report) == ["4"] and '"explian"' in report

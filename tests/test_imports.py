"""Imports point one way."""

import ast

import pytest
from support import ROOT

SHARED = {"errors", "files", "cores", "tables", "headers", "shape", "stored", "sentence", "text"}
PLUGIN = {"compat", "checkpoint", "hardware", "tasks", "models", "criterions", "optim"}
ALLOWED = {
    "text": {"text"},
    "corpus": SHARED | {"corpus"},
    "documents": SHARED | {"documents"},
    "translate": SHARED | {"translate", "documents", "llm"},
    "llm": SHARED | {"llm", "corpus", "translate", "hardware"},
    "web": SHARED | {"web", "translate", "documents"},
    "export": SHARED | {"export", "translate", "checkpoint"},
    **dict.fromkeys(
        ["tasks", "models", "criterions", "optim"],
        SHARED | PLUGIN | {"export", "translate", "scoring"},
    ),
}


@pytest.mark.parametrize("package", ALLOWED)
def test_a_package_imports_only_what_lies_below_it(package):
    names = []
    for path in (ROOT / "anchilm" / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names += [prefix + alias.name for alias in node.names]
    ours = {name.split(".")[1] for name in names if name.startswith("anchilm.")}
    assert ours and ours <= ALLOWED[package]

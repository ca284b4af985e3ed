"""Imports point one way."""

import ast

import pytest
from support import ROOT

# Each may import only itself and what comes before it.
ORDER = """
    errors text cores files tables headers shape stored sentence hardware checkpoint corpus scoring
    documents llm translate export compat optim criterions models tasks plugin web cli
""".split()  # noqa: SIM905
PLUGIN = set(ORDER[ORDER.index("compat") : ORDER.index("plugin") + 1])
FORBIDDEN = {"text": {"errors"}, "web": PLUGIN, "cli": PLUGIN}
PARTS = [path for path in (ROOT / "anchilm").glob("[a-z]*") if path.suffix in ("", ".py")]


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.stem)
def test_a_part_imports_only_what_lies_below_it(part):
    names = []
    for path in part.rglob("*.py") if part.is_dir() else [part]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names += [prefix + alias.name for alias in node.names]
    ours = {name.split(".")[1] for name in names if name.startswith("anchilm.")}
    allowed = set(ORDER[: ORDER.index(part.stem) + 1]) - FORBIDDEN.get(part.stem, set())
    assert ours - {"__version__"} <= allowed

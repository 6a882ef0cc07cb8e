"""The shim's modules import one another in one direction only."""

import ast
import graphlib
from importlib.util import resolve_name
from pathlib import Path

import pytest

SHIM = Path(__file__).parents[1] / "python-shim"


def import_graph(root):
    """Return the modules under root that each one imports, be it inside a function."""
    paths = {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for path in root.glob("saltext/**/*.py")
    }
    return {name: set(imports(name, path, paths)) & paths.keys() for name, path in paths.items()}


def imports(module, path, modules):
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                submodule = f"{source}.{alias.name}"
                yield submodule if submodule in modules else source


def test_the_shim_has_no_import_cycle():
    graph = import_graph(SHIM)
    assert "saltext.k8s_bridge.host" in graph["saltext.k8s_bridge.bridge"]
    graphlib.TopologicalSorter(graph).prepare()  # whose error spells the cycle out


def test_a_cycle_through_an_import_in_a_function_is_found(tmp_path):
    (tmp_path / "saltext").mkdir()
    (tmp_path / "saltext/a.py").write_text("from saltext import b")
    (tmp_path / "saltext/b.py").write_text("def f():\n    from .a import name")
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(import_graph(tmp_path)).prepare()

"""What keeps the source easy to find one's way in, beyond the layers that import-linter checks."""

import ast
import doctest
from collections import Counter
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

import wordprint

ROOT = Path(wordprint.__file__).parent
MODULES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in ROOT.rglob("*.py")
}


def nodes(tree, kind):
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def test_no_class_name_is_defined_twice():
    names = Counter(node.name for tree in MODULES.values() for node in nodes(tree, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_module_imports_itself_by_way_of_others():
    """Imports inside functions count, and those that only serve types."""

    def imported(tree):
        for node in nodes(tree, ast.ImportFrom):
            for alias in node.names:
                choices = f"{node.module}.{alias.name}", node.module, f"{node.module}.__init__"
                yield from [each for each in choices if each in MODULES][:1]

    graph = {module: set(imported(tree)) for module, tree in MODULES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


@pytest.mark.parametrize("module", [name for name, tree in MODULES.items() if ">>> " in ast.unparse(tree)])
def test_the_worked_examples_in_docstrings(module):
    failed, attempted = doctest.testmod(import_module(module.removesuffix(".__init__")), verbose=False)
    assert (failed, attempted > 0) == (0, True)

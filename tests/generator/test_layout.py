"""The generator's imports run one way, lazy and type-only ones too."""

import ast
import graphlib
import importlib.util

import pytest
from support import ROOT

HOME = ROOT / "generator"
MAY_IMPORT = {
    "base": set(),
    "request": {"base"},
    "resolve": {"request", "base"},
    "image": {"base"},
    "emit": {"image", "base"},
    "state": {"emit", "image", "resolve", "base"},
    "hosts": {"state", "emit", "request", "base"},
    "commands": {"hosts", "state", "emit", "image", "resolve", "request", "base"},
    "cli": {"commands", "hosts", "base"},
}


def name_of(path):
    return ".".join(path.relative_to(HOME).with_suffix("").parts)


MODULES = {name_of(path): ast.parse(path.read_text()) for path in HOME.glob("embedfs/**/*.py")}


def imports_of(name):
    found = set()
    for node in ast.walk(MODULES[name]):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            written = "." * node.level + (node.module or "")
            module = importlib.util.resolve_name(written, name.rpartition(".")[0])
            found.update([module], (f"{module}.{alias.name}" for alias in node.names))
    return found & MODULES.keys()


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_those_below_it(folder):
    members = [name for name in MODULES if name.split(".")[1] == folder]
    used = {other.split(".")[1] for name in members for other in imports_of(name)}
    assert members and used - {folder} <= MAY_IMPORT[folder]


def test_every_module_has_a_place():
    assert {name.split(".")[1] for name in MODULES} == {*MAY_IMPORT, "__init__"}


def test_no_modules_import_each_other_in_a_circle():
    graph = {name: imports_of(name) for name in MODULES}
    assert graph["embedfs.commands.generate"] >= {"embedfs.commands.pipeline"}  # a lazy one
    graphlib.TopologicalSorter(graph).prepare()


def test_packages_import_nothing_and_every_class_says_what_it_is_for():
    for name, tree in MODULES.items():
        nodes = list(ast.walk(tree))
        if name.endswith("__init__"):
            assert not any(isinstance(node, (ast.Import, ast.ImportFrom)) for node in nodes), name
        for node in (tree, *(node for node in nodes if isinstance(node, ast.ClassDef))):
            assert ast.get_docstring(node), (name, getattr(node, "name", ""))

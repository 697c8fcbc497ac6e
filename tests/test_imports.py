"""Imports point one way, as docs/architecture.md draws them."""

import ast
import subprocess
import sys

import pytest

from book_pages import PROJECT

MAY_IMPORT = {
    "maths": {"maths", "_progress"},
    "estimators": {"maths", "estimators", "_progress"},
    "datasets": {"datasets"},
    "tables": {"maths", "estimators", "tables"},
    "diagnosis": {"maths", "estimators", "tables", "diagnosis", "_progress"},
    "explore": {"explore"},
    "playground": {"maths", "explore", "playground", ""},
    "figures": {"maths", "estimators", "explore", "playground", "figures", "_progress", ""},
    "workbench": {"workbench"},
    "publish": {"publish", "workbench", "_commands", "_passages"},
    "coursework": {"coursework", "_commands", "_passages", ""},
    "translation": {"translation", "publish", "coursework", "explore", "_commands", "_extras"},
}


def imported_by(part):
    for file in (PROJECT.package / part).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield node.module
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_a_part_imports_only_those_beneath_it(part):
    used = {[*name.split("."), ""][1] for name in imported_by(part) if name.startswith("linbook")}
    may_speak = part not in ("maths", "estimators")  # their only words are exceptions
    assert used <= MAY_IMPORT[part] | ({"_language", "_display"} if may_speak else set())


def test_maths_knows_nothing_of_plots_or_tables():
    libraries = {name.partition(".")[0] for name in imported_by("maths")}
    assert libraries.isdisjoint({"matplotlib", "pandas", "ipywidgets"})


def test_importing_the_package_loads_nothing_heavy():
    heavy = {"numba", "matplotlib", "sphinx", "openpyxl", "anywidget"}
    code = f"import sys, linbook; print(*{heavy} & set(sys.modules))"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout.split() == []

"""The committed notebooks are current, and run alone."""

import sys
from dataclasses import replace

import nbformat
import pytest

from book_pages import PAGES, PROJECT, each
from linbook._language import speaking
from linbook.publish._editions import editions, read_edition
from linbook.publish._execute import execute_page
from linbook.publish._notebooks import export_notebooks
from linbook.publish._pages import code_cells, notebook_path
from linbook.publish.workbench._model import workbenches

FOLDER = PROJECT.root / "notebooks"


def committed(page):
    return nbformat.read(FOLDER / notebook_path(page.docname), as_version=4)


def test_committed_notebooks_are_not_stale():
    found = {
        path.relative_to(FOLDER).as_posix(): path.read_text(encoding="utf-8")
        for path in FOLDER.rglob("*.ipynb")
        if ".ipynb_checkpoints" not in path.parts
    }
    fresh = {}
    for language in editions(PROJECT):
        with speaking(language):
            exported = export_notebooks(PROJECT, read_edition(PROJECT, language))
        fresh |= {language.folder + name: text for name, text in exported.items()}
    stale = sorted(name for name in found | fresh if found.get(name) != fresh.get(name))
    assert stale == [], "run `make notebooks`"


@each(PAGES)
def test_notebook_runs_in_an_empty_folder_and_its_numbers_hold(page):
    """The notebook's own cells, with the page's pins and solutions put back between them."""
    first, *rest = code_cells(committed(page))
    on_page = iter(cell.source for cell in code_cells(page.notebook))
    blanks = ["# Your answer", *(bench.exercise.blank for bench in workbenches(page.blocks))]
    rest = [cell for cell in rest if "linbook.workbench.check(" not in cell.source]
    assert all(cell.source in on_page for cell in rest if cell.source not in blanks)

    lines = {"source_map": [0, *page.notebook.metadata.source_map]}
    whole = nbformat.v4.new_notebook(cells=[first, *page.notebook.cells], metadata=lines)
    joined = replace(page, notebook=whole)
    outputs, _ = execute_page(joined, PROJECT.package.parent, {"LINBOOK_VIEW": ""}, timeout=120)
    kinds = {kind for cell in outputs for output in cell for kind in output.get("data", {})}
    assert "image/png" not in kinds, "draw with Still, which follows dark mode"


@each(PAGES)
def test_first_cell_says_how_to_install_the_package(page, monkeypatch):
    monkeypatch.setitem(sys.modules, "linbook", None)
    with pytest.raises(ModuleNotFoundError, match=f"pip install ./{PROJECT.wheel_name}"):
        exec(committed(page).cells[0].source)


def test_front_page_names_the_current_wheel():
    assert PROJECT.wheel_name in (PROJECT.root / PAGES[0].file).read_text(encoding="utf-8")

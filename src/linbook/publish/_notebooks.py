"""Export the pages as notebooks that need nothing but JupyterLab and the package."""

import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from linbook._commands import digest
from linbook._language import current_language
from linbook.publish._blocks import Block, Cell, PageFault
from linbook.publish._editions import read_edition
from linbook.publish._first_cell import first_cell
from linbook.publish._pages import (
    BETWEEN_CELLS,
    HIDDEN,
    KERNEL,
    Page,
    faults_in,
    notebook_path,
)
from linbook.publish._portable import PortableMarkdown, folded, link_target
from linbook.publish._project import Project
from linbook.publish._references import References
from linbook.publish._words import WORDS
from linbook.publish.workbench._cells import workbench_cells

_TAGS = {HIDDEN, "remove-input"}


def export_notebooks(project: Project, pages: list[Page]) -> dict[str, str]:
    """The text of each notebook, by its path within the folder of notebooks."""
    references, setup = References(project, pages), first_cell(project)
    return {
        notebook_path(page.docname): _serialised(_Export(page, references).cells(setup))
        for page in pages
    }


def write_notebooks(project: Project, folder: Path, *, overwrite: bool) -> list[Path]:
    """Write the notebooks, and return those left alone because someone has worked in them."""
    kept = []
    for name, text in export_notebooks(project, read_edition(project, current_language())).items():
        path = folder / name
        if overwrite or not path.exists() or _is_as_exported(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        elif path.read_bytes() != text.encode():
            kept.append(path)
    return kept


def _is_as_exported(path: Path) -> bool:
    """Whether it is exactly what some version of the page gave, with no edit and no output."""
    makers = {"code": new_code_cell, "markdown": new_markdown_cell}
    data = path.read_bytes()
    try:
        cells = [makers[c["cell_type"]]("".join(c["source"])) for c in json.loads(data)["cells"]]
    except (ValueError, KeyError, TypeError):
        return False
    return _serialised(cells).encode() == data


class _Export:
    def __init__(self, page: Page, references: References) -> None:
        self._page, self._references = page, references
        self._markdown = PortableMarkdown(page.docname, references)
        self._headings = {heading.block.line: heading for heading in page.headings}
        self._cells: list[NotebookNode] = []
        self._prose: list[str] = []

    def cells(self, setup: str) -> list[NotebookNode]:
        self._cells.append(new_code_cell(setup))
        with faults_in(self._page.docname):
            for block in filter(_is_shown, self._page.blocks):
                self._add(block)
        self._end_prose()
        if cited := self._markdown.cited:
            self._prose = [
                f"## {WORDS['references']}",
                self._references.bibliography.reading_list(cited),
            ]
            self._end_prose()
        return self._cells

    def _add(self, block: Block) -> None:
        if block.kind in ("code-cell", "solution", "workbench", "heading", "exercise"):
            self._end_prose()  # at the last two, so that JupyterLab can fold each section
        if block.kind == "heading":
            self._prose += link_target(self._headings[block.line])
        if isinstance(block, Cell):
            self._cells.append(new_code_cell(block.code))
        elif block.kind == "workbench":
            self._cells += workbench_cells(block, self._markdown)
        elif block.kind == "solution":
            self._add_solution(list(filter(_is_shown, block.children)))
        else:
            self._prose.append(self._markdown.render(block))

    def _add_solution(self, blocks: list[Block]) -> None:
        """Its code becomes text: as a cell, it would print the answer under Run All."""
        if any(isinstance(block, Cell) for block in blocks):
            self._cells.append(new_code_cell(f"# {WORDS['your_answer']}"))
        parts = [
            f"```python\n{each.code}\n```"
            if isinstance(each, Cell)
            else self._markdown.render(each)
            for each in blocks
        ]
        self._cells.append(new_markdown_cell(folded(WORDS["solution"], "\n\n".join(parts))))

    def _end_prose(self) -> None:
        if self._prose:
            self._cells.append(new_markdown_cell("\n\n".join(self._prose)))
            self._prose = []


def _is_shown(block: Block) -> bool:
    if isinstance(block, Cell):
        if set(block.tags) - _TAGS or set(block.options) - {"tags", "label"}:
            raise PageFault(block.line, f"cannot export a cell with the options {block.options}")
        return HIDDEN not in block.tags
    return block.kind not in BETWEEN_CELLS


def _serialised(cells: list[NotebookNode]) -> str:
    """Ids come from the text, so that an edit to one cell changes only that cell in git."""
    sources = [cell.source for cell in cells]
    for i, cell in enumerate(cells):
        cell.id = digest((cell.source, sources[:i].count(cell.source)))[:8]
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    metadata["linbook"] = {"cells": digest(sources)}  # an edit leaves this behind
    return nbformat.writes(new_notebook(cells=cells, metadata=metadata)) + "\n"

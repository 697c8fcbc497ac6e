"""Export the pages as notebooks that need nothing but JupyterLab and the package."""

import json
from pathlib import Path

import nbformat
from markdown_it.tree import SyntaxTreeNode
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from linbook._commands import BookError, digest
from linbook.publish._pages import HIDDEN, KERNEL, Page, notebook_path, read_pages
from linbook.publish._portable import NotPortable, PortableMarkdown, folded
from linbook.publish._project import Project
from linbook.publish._references import Directive, References, parse_markdown
from linbook.publish._repository import read_repository

_TAGS = {HIDDEN, "remove-input"}
_FIRST_CELL = """\
try:
    import linbook
except ModuleNotFoundError:
    raise ModuleNotFoundError(
        "This notebook needs the book's package. Download its wheel from the top of any page "
        "of the book's site into this folder, run  %pip install ./{wheel}  "
        "in a new cell, and restart the kernel."
    ) from None"""
_FIRST_CELL_WITH_REPOSITORY = """\
try:
    import linbook
except ModuleNotFoundError:
    import subprocess
    import sys

    source = {source!r}
    if "google.colab" not in sys.modules:
        raise ModuleNotFoundError(
            f"This notebook needs the book's package. Run  %pip install {{source}}  "
            "in a new cell, and restart the kernel."
        ) from None
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", source], check=True)"""


def export_notebooks(project: Project, pages: list[Page]) -> dict[str, str]:
    """The text of each notebook, by its path within the folder of notebooks."""
    references = References(project, pages)
    first_cell = _FIRST_CELL.format(wheel=project.wheel_name)
    if repository := read_repository(project):
        first_cell = _FIRST_CELL_WITH_REPOSITORY.format(source=repository.requirement)
    return {
        notebook_path(page.docname): _serialised(_Export(page, references).cells(first_cell))
        for page in pages
    }


def write_notebooks(project: Project, folder: Path, *, overwrite: bool) -> list[Path]:
    """Write the notebooks, and return those left alone because someone has worked in them."""
    kept = []
    for name, text in export_notebooks(project, read_pages(project)).items():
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
        self._cells: list[NotebookNode] = []
        self._prose: list[str] = []
        self._in_solution = self._solution_has_code = False

    def cells(self, first_cell: str) -> list[NotebookNode]:
        self._cells.append(new_code_cell(first_cell))
        for line, cell in self._page.cells():
            try:
                if cell.cell_type == "markdown":
                    start = line
                    for block in parse_markdown(cell.source).children:
                        line = start + (block.map or [0])[0]
                        self._add_block(block)
                else:
                    self._add_code(cell)
            except NotPortable as error:
                raise BookError(
                    f"{self._page.file}:{line}: cannot export {error}. "
                    "docs/writing-a-chapter.md lists what a page may use."
                ) from None
        if self._in_solution:
            raise BookError(f"{self._page.file}: a {{solution-start}} has no {{solution-end}}.")
        self._end_prose()
        if cited := self._markdown.cited:
            self._prose = ["## References", self._references.reading_list(cited)]
            self._end_prose()
        return self._cells

    def _add_block(self, block: SyntaxTreeNode) -> None:
        directive = Directive.of(block)
        name = directive.name if directive else block.type
        if name in ("solution-start", "solution-end"):
            if self._in_solution == (name == "solution-start"):
                raise NotPortable(f"a {{{name}}} out of turn")
            self._end_solution() if self._in_solution else self._start_solution()
            return
        if name in ("heading", "exercise") and not self._in_solution:
            self._end_prose()  # so that JupyterLab can fold each section
        self._prose.append(self._markdown.render(block))

    def _add_code(self, cell: NotebookNode) -> None:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type != "code" or set(tags) - _TAGS or set(cell.metadata) - {"tags"}:
            raise NotPortable(f"a {cell.cell_type} cell with the options {dict(cell.metadata)}")
        if HIDDEN in tags:
            return
        if self._in_solution:  # as a cell, it would print the answer under Run All
            self._prose.append(f"```python\n{cell.source}\n```")
            self._solution_has_code = True
        else:
            self._end_prose()
            self._cells.append(new_code_cell(cell.source))

    def _start_solution(self) -> None:
        self._end_prose()
        self._in_solution, self._solution_has_code = True, False

    def _end_solution(self) -> None:
        if self._solution_has_code:
            self._cells.append(new_code_cell("# Your answer"))
        self._prose = [folded("Solution", "\n\n".join(self._prose))]
        self._end_prose()
        self._in_solution = False

    def _end_prose(self) -> None:
        if self._prose:
            self._cells.append(new_markdown_cell("\n\n".join(self._prose)))
            self._prose = []


def _serialised(cells: list[NotebookNode]) -> str:
    """Ids come from the text, so that an edit to one cell changes only that cell in git."""
    sources = [cell.source for cell in cells]
    for i, cell in enumerate(cells):
        cell.id = digest((cell.source, sources[:i].count(cell.source)))[:8]
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    metadata["linbook"] = {"cells": digest(sources)}  # an edit leaves this behind
    return nbformat.writes(new_notebook(cells=cells, metadata=metadata)) + "\n"

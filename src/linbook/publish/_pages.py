"""The page model: what the site, the notebooks and the PDF know of each page in the contents."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

import yaml
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx_external_toc.api import SiteMap
from sphinx_external_toc.parsing import parse_toc_yaml

from linbook._commands import BookError
from linbook.publish._blocks import Block, Cell, PageFault, parse_blocks, walk
from linbook.publish._project import Project
from linbook.publish._rewording import check_same_structure, reworded_text
from linbook.publish._targets import (
    Heading,
    Labelled,
    name_headings,
    number_blocks,
    take_fixed_names,
)
from linbook.publish.questions._placing import check_questions

HIDDEN = "remove-cell"
DECKS = "book/slides"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
BETWEEN_CELLS = ("front_matter", "myst_block_break")  # kinds of block that show nothing


@dataclass(frozen=True)
class Page:
    docname: str  # such as book/chapters/06_ridge
    part: str  # the caption above it in the contents
    text: str
    blocks: tuple[Block, ...]
    headings: tuple[Heading, ...]
    labelled: tuple[Labelled, ...]
    notebook: NotebookNode  # the text cut at its code cells, to be executed

    @classmethod
    def from_text(cls, docname: str, text: str, part: str = "") -> "Page":
        with faults_in(docname):
            is_deck = docname.startswith(f"{DECKS}/")
            blocks = parse_blocks(text, is_deck=is_deck)
            text, fixed_names = take_fixed_names(text, blocks)
            if fixed_names:
                blocks = parse_blocks(text, is_deck=is_deck)
            check_questions(blocks, HIDDEN)
            # An appendix goes by its initial: equation N.1 is in the notation.
            prefix = str(chapter_number(docname) or PurePosixPath(docname).name[0].upper())
            labelled = tuple(number_blocks(blocks, prefix))
            headings = tuple(name_headings(blocks, labelled, fixed_names))
            return cls(docname, part, text, blocks, headings, labelled, _notebook(text, blocks))

    @property
    def file(self) -> str:
        return f"{self.docname}.md"

    def cells(self) -> list[tuple[int, NotebookNode]]:
        """Each cell with the line on which it starts."""
        lines = [start + 1 for start in self.notebook.metadata.source_map]
        return list(zip(lines, self.notebook.cells, strict=True))

    def reworded(self, reword: Callable[[str], str]) -> "Page":
        """The page in other words, with the same code, equations, numbers, slugs and anchors.

        `reword` is given the MyST of each passage on one line, and each `\\text{…}` of a formula.
        """
        with faults_in(self.docname):
            text = reworded_text(self.text, self.blocks, reword)
            page = Page.from_text(self.docname, text, self.part)
            check_same_structure(self.blocks, page.blocks)
        pairs = zip(self.headings, page.headings, strict=True)
        return replace(page, headings=tuple(replace(old, block=new.block) for old, new in pairs))


def read_pages(project: Project) -> list[Page]:
    contents = parse_toc_yaml(project.root / "_toc.yml")
    listed = _listed(contents, contents.root.docname, part="")
    return [_read_page(project.root, docname, part) for docname, part in listed]


def parse_page(text: str) -> NotebookNode:
    """The `notebook` of a page with this text, for myst-nb, which does not say which page."""
    return _notebook(text, parse_blocks(text))


@contextmanager
def faults_in(docname: str) -> Iterator[None]:
    try:
        yield
    except PageFault as fault:
        advice = "docs/writing-a-chapter.md lists what a page may use"
        if docname.startswith(f"{DECKS}/"):
            advice = "docs/slides.md lists what a deck may use"
        raise BookError(f"{docname}.md:{fault.line}: {fault}. {advice}.") from None


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def chapter_number(docname: str) -> int | None:
    """From the file's name, so that a chapter keeps its number whatever else is in the book."""
    prefix = PurePosixPath(docname).name.partition("_")[0]
    return int(prefix) if prefix.isdecimal() else None


def notebook_path(docname: str) -> str:
    """Where a page's notebook goes, within the folder of notebooks."""
    folder = "" if chapter_number(docname) else "extras/"
    return f"{folder}{PurePosixPath(docname).name}.ipynb"


def _listed(contents: SiteMap, name: str, part: str) -> Iterator[tuple[str, str]]:
    yield name.removesuffix(".md"), part
    for tree in contents[name].subtrees:
        for child in tree.files():
            yield from _listed(contents, child, tree.caption or part)


def _read_page(root: Path, docname: str, part: str) -> Page:
    path = root / f"{docname}.md"
    if not path.is_file():
        raise BookError(f"_toc.yml lists {docname}, but there is no {docname}.md.")
    return Page.from_text(docname, path.read_text(encoding="utf-8-sig"), part)


def _notebook(text: str, blocks: tuple[Block, ...]) -> NotebookNode:
    lines = text.split("\n")
    cells: dict[int, NotebookNode] = {}  # by the index of the first line

    def add_prose(start: int, end: int) -> None:
        if written := [i for i in range(start, end) if lines[i].strip()]:
            cells[written[0]] = new_markdown_cell("\n".join(lines[written[0] : end]).rstrip())

    metadata, start = {}, 0
    for block in walk(blocks):
        if isinstance(block, Cell) or block.kind in BETWEEN_CELLS:
            add_prose(start, block.line - 1)
            start = block.line + block.source.count("\n")
        if block.kind == "myst_block_break" and block.node.content.strip():
            raise PageFault(block.line, "prose takes no options, so nothing may follow +++")
        if isinstance(block, Cell):
            cells[block.line - 1] = new_code_cell(block.code, metadata=from_dict(block.options))
        elif block.kind == "front_matter":
            metadata = _front_matter(block)
    add_prose(start, len(lines))
    metadata.update(kernelspec=KERNEL, language_info={"name": "python"}, source_map=list(cells))
    return new_notebook(cells=list(cells.values()), metadata=from_dict(metadata))


def _front_matter(block: Block) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(block.node.content) or {})
    except (yaml.YAMLError, TypeError, ValueError):
        raise PageFault(block.line, "the front matter is not a YAML mapping") from None

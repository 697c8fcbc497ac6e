"""What docs/writing-a-chapter.md asks of every page."""

import ast
import json
import re
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

from book_pages import CHAPTERS, PAGES, PROJECT, each
from linbook.publish._blocks import Cell, walk
from linbook.publish._pages import HIDDEN, chapter_number, code_cells


def prose(page):
    return "\n\n".join(cell.source for cell in page.notebook.cells if cell.cell_type == "markdown")


def word_count(blocks):
    texts = [
        node.content
        for block in walk(blocks)
        if not block.children
        for node in block.node.walk()
        if node.type == "text"
    ]
    return len(re.findall(r"[A-Za-z][\w'-]*", " ".join(texts)))


def shown_code(blocks):
    return [block.code for block in blocks if isinstance(block, Cell) and HIDDEN not in block.tags]


def programs(page):
    """The code of the main text, and then that code followed by each solution alone."""
    solutions = [shown_code(block.children) for block in page.blocks if block.kind == "solution"]
    return ["\n".join(shown_code(page.blocks) + solution) for solution in [[], *solutions]]


def test_the_contents_list_exactly_the_pages_that_exist():
    files = {
        path.relative_to(PROJECT.root).as_posix() for path in PROJECT.root.glob("book/**/*.md")
    }
    decks = {chapter.file.replace("/chapters/", "/slides/") for chapter in CHAPTERS}
    assert {page.file for page in PAGES} | decks == {
        f for f in files if ".ipynb_checkpoints" not in f
    }


@each(CHAPTERS)
def test_title_carries_the_number_of_the_file(page):
    assert prose(page).lstrip().startswith(f"# {chapter_number(page.docname)}. ")


@each(CHAPTERS)
def test_chapter_has_six_exercises_each_followed_by_its_solution(page):
    marks = [block for block in page.blocks if block.kind in ("exercise", "solution")]
    labels = [mark.label for mark in marks[::2]]
    assert len(labels) >= 6
    assert [mark.argument for mark in marks[1::2]] == labels


@each(CHAPTERS)
def test_chapter_has_2500_words_before_its_exercises(page):
    main_text = takewhile(lambda block: block.source != "## Exercises", page.blocks)
    assert word_count(main_text) >= 2500


@each(CHAPTERS)
def test_every_pinned_number_is_in_the_prose(page):
    text = re.sub(r"\s*\\times\s*10\^\{?(-?\d+)\}?", r"e\1", prose(page))
    text = re.sub(r"10\^\{?(-?\d+)\}?", r"1e\1", text)
    text = text.replace("{,}", ",").replace("−", "-").replace("\\%", "%")
    pinned = [
        ast.literal_eval(node.args[0])  # a literal, so that it can be looked for
        for cell in code_cells(page.notebook)
        for node in ast.walk(ast.parse(cell.source))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "pin"
    ]
    assert pinned
    absent = [n for n in pinned if not re.search(rf"(?<![\d.]){re.escape(n)}(?![.,]?\d)", text)]
    assert absent == []


@each(PAGES)
def test_no_cell_needs_a_hidden_cell_or_another_solution(page, tmp_path):
    for number, program in enumerate(programs(page)):
        (tmp_path / f"solution_{number}.py").write_text(program, encoding="utf-8")
    check = ["check", "--isolated", "--no-cache", "--select=F821", "--output-format=json", tmp_path]
    report = subprocess.run([sys.executable, "-m", "ruff", *check], capture_output=True).stdout
    assert [(fault["filename"], fault["message"]) for fault in json.loads(report)] == []


@each(PAGES)
def test_shown_code_fits_the_page(page):
    shown = [cell for cell in code_cells(page.notebook) if not cell.metadata.get("tags")]
    assert [line for cell in shown for line in cell.source.splitlines() if len(line) > 88] == []


@each(PAGES)
def test_published_anchors_are_still_there(page):
    published = json.loads(Path(__file__).with_name("published_anchors.json").read_text("utf-8"))
    anchors = {target.anchor for target in [*page.headings, *page.labelled]}
    assert [anchor for anchor in published.get(page.docname, []) if anchor not in anchors] == []

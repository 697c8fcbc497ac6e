"""Read a student's notebook, however it has been mangled, without running it."""

import ast
import json
import re
import threading
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

_BEGIN, _END = "<!-- BEGIN QUESTION -->", "<!-- END QUESTION -->"
_PLACEHOLDER = "_Type your answer here, replacing this text._"
_PARSING = threading.Lock()  # the warnings filter belongs to all threads
_RUN_TEXT = ("exec", "get_ipython().run_cell_magic", "get_ipython().run_line_magic")
ID_CELL = """\
# Put your student ID (学号) between the quotes. A group lists all its IDs, with commas.
student_id = \"\""""
_DECLARED_ID = re.compile(r"(?m)^student_id\s*[=＝]([^#\n]*)")
_MOST_CODE = 1_000_000  # characters


class Unreadable(Exception):
    """The submission cannot be graded at all."""


class Cell(NamedTuple):
    is_code: bool
    source: str


class Statement(NamedTuple):
    cell: int  # counted from 1, over all cells
    source: str
    tree: ast.stmt


@dataclass(frozen=True)
class Program:
    statements: list[Statement]
    syntax_errors: list[tuple[int, str]]
    helpers: Sequence[tuple[str, bytes]] = ()  # the student's own modules, by file name

    def trees(self, start: int = 0, stop: int | None = None) -> list[ast.stmt]:
        """The code that these statements run, with that inside `%%time` and its like laid open."""
        return [tree for statement in self.statements[start:stop] for tree in _open(statement.tree)]

    def helper_trees(self) -> list[ast.stmt]:
        return [tree for _, data in self.helpers for tree in _parsed(data.decode(errors="replace"))]

    def checks(self, question: str) -> list[int]:
        """The positions of the statements that check the question."""
        call = re.compile(rf"\w\.check(_all\(\)|\((question=)?'{re.escape(question)}'\))")
        return [i for i, statement in enumerate(self.statements) if call.search(statement.source)]


def read_cells(data: bytes) -> list[Cell]:
    """Only the cells are needed, so a strange kernel or stripped metadata does no harm."""
    if not data.strip():
        raise Unreadable("The file is empty.")
    if data.startswith(b"%PDF"):
        raise Unreadable("The file is a PDF, not a notebook.")
    try:
        cells = [
            Cell(cell["cell_type"] == "code", "".join(cell.get("source") or ""))
            for cell in json.loads(data)["cells"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Unreadable("The file is damaged, or is not a notebook.") from None
    if sum(len(cell.source) for cell in cells if cell.is_code) > _MOST_CODE:
        raise Unreadable(f"The notebook has more than {_MOST_CODE:,} characters of code.")
    # JSON can hold half of a surrogate pair, which no file can.
    return [Cell(is_code, text.encode(errors="replace").decode()) for is_code, text in cells]


def code_of(cells: list[Cell]) -> list[str]:
    return [cell.source for cell in cells if cell.is_code]


def parse_code(source: str) -> list[ast.stmt]:
    """The statements of a cell, with IPython's magics rewritten as calls."""
    with _PARSING, warnings.catch_warnings(action="ignore"):
        return ast.parse(TransformerManager().transform_cell(source)).body


def _parsed(source: str) -> list[ast.stmt]:
    try:
        trees = parse_code(source)
        ast.unparse(ast.Module(trees, []))  # which fails on code that is nested too deeply to read
        return trees
    except Exception:
        return []


def _open(tree: ast.stmt) -> list[ast.stmt]:
    match tree:
        case ast.Expr(ast.Call(func=function, args=[*_, ast.Constant(str(code))])) if (
            ast.unparse(function) in _RUN_TEXT
        ):
            return [inner for outer in _parsed(code) for inner in _open(outer)]
        case ast.Assign(targets, ast.Call() as call) if ast.unparse(call.func) in _RUN_TEXT:
            values = [inner.value for inner in _open(ast.Expr(call)) if isinstance(inner, ast.Expr)]
            return [ast.Assign(targets, value, lineno=0) for value in values]
    return [tree]


def read_program(cells: list[Cell], helpers: Sequence[tuple[str, bytes]] = ()) -> Program:
    program = Program([], [], helpers)
    for number, cell in enumerate(cells, start=1):
        try:
            trees = parse_code(cell.source) if cell.is_code else []
            program.statements.extend([Statement(number, ast.unparse(t), t) for t in trees])
        except Exception as error:  # IPython's reader of magics fails in many ways
            program.syntax_errors.append((number, f"{type(error).__name__}: {error}"))
    return program


def declared_ids(cells: list[Cell]) -> list[str]:
    """What was typed in `ID_CELL`. It is read as text, since it is often not valid Python."""
    lines = (found[1] for cell in cells for found in _DECLARED_ID.finditer(cell.source))
    parts = re.split("[,;，；、]", next(lines, "")[:1000])
    return [text for part in parts if (text := part.strip(" \t\r\"'“”‘’[]()."))]


def written_answers(cells: list[Cell], blank: list[Cell], count: int) -> list[str]:
    """What the student added between Otter's markers for each of `count` written questions.

    If the markers are disturbed, the marker is shown all the text that the student added.
    """
    given = {paragraph for cell in blank for paragraph in _paragraphs(cell.source)}

    def added(text: str) -> str:
        return "\n\n".join(part for part in _paragraphs(text) if part not in given)

    def whole(some: list[Cell]) -> str:
        return "\n\n".join(cell.source.replace(_PLACEHOLDER, "") for cell in some)

    # An answer typed below the end marker belongs to the question too.
    text = whole([cell for cell in cells if not (cell.is_code and cell in blank)])
    sections = text.split(_BEGIN)[1:]
    if len(sections) == count == whole(blank).count(_BEGIN):
        answers = [added(section.replace(_END, "")) for section in sections]
        if all(answers):
            return answers
    else:
        answers = [""] * count
    prose = added(whole([cell for cell in cells if not cell.is_code]))
    elsewhere = "\n\n".join(p for p in _paragraphs(prose) if not any(p in a for a in answers))
    fallback = elsewhere and f"[Found elsewhere in the notebook]\n\n{elsewhere}"
    return [answer or fallback for answer in answers]


def _paragraphs(text: str) -> list[str]:
    return [part.strip() for part in text.replace("\r\n", "\n").split("\n\n") if part.strip()]

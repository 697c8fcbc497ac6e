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

from linbook.coursework._notices import notice

_PARSING = threading.Lock()  # the warnings filter belongs to all threads
_RUN_TEXT = ("exec", "get_ipython().run_cell_magic", "get_ipython().run_line_magic")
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
        raise Unreadable(notice("empty"))
    if data.startswith(b"%PDF"):
        raise Unreadable(notice("pdf"))
    try:
        cells = [
            Cell(cell["cell_type"] == "code", "".join(cell.get("source") or ""))
            for cell in json.loads(data)["cells"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Unreadable(notice("damaged")) from None
    if sum(len(cell.source) for cell in cells if cell.is_code) > _MOST_CODE:
        raise Unreadable(notice("too much code", count=f"{_MOST_CODE:,}"))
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
    """What was typed as `student_id`. It is read as text, since it is often not valid Python."""
    lines = (found[1] for cell in cells for found in _DECLARED_ID.finditer(cell.source))
    parts = re.split("[,;，；、]", next(lines, "")[:1000])
    return [text for part in parts if (text := part.strip(" \t\r\"'“”‘’[]()."))]

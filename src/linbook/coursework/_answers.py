"""A student's answer to each question, reduced to lines whose shape does not depend on names."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from linbook.coursework._master import Assignment, Question
from linbook.coursework._notebook import Program, read_program
from linbook.coursework._references import References

_UNREAD_FIELDS = {"ctx", "annotation", "returns", "type_comment", "kind", "simple"}
_BLOCKS = {"body", "orelse", "finalbody", "handlers", "cases"}
_SAY_NOTHING = (
    *(ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Pass, ast.Assert),
    *(ast.Try, ast.Break, ast.Continue),
)


class Line(NamedTuple):
    shape: int  # a hash
    size: int  # in nodes of the syntax tree
    number: int  # in the answer's text, from 1


@dataclass(frozen=True)
class Answer:
    text: str
    lines: tuple[Line, ...]

    def shapes(self) -> Counter[tuple[int, int]]:
        return Counter(line[:2] for line in self.lines)

    def lines_shared_with(self, other: "Answer") -> set[int]:
        theirs = {line.shape for line in other.lines}
        return {line.number for line in self.lines if line.shape in theirs}


def references_of(program: Program, stop: int | None = None) -> References:
    modules = [PurePosixPath(name).stem for name, _ in program.helpers]
    return References([*program.helper_trees(), *program.trees(stop=stop)], modules)


class AnswerReader:
    def __init__(self, assignment: Assignment) -> None:
        blank = read_program(assignment.blank).trees()
        self._handed_out = set(map(ast.unparse, blank))
        self._given = {line.shape for tree in blank for line in _lines(tree)}
        self._earlier: dict[str, set[str]] = {}
        tested: set[str] = set()
        for question in assignment.autograded:
            self._earlier[question.name] = tested - question.tested_names
            tested |= question.tested_names

    def read(self, references: References, question: Question) -> Answer:
        """The code on which its tested names rest, less earlier answers and what was given."""
        makers = references.makers(question.tested_names, self._earlier[question.name])
        text = "\n".join(t for t in map(ast.unparse, makers) if t not in self._handed_out)
        lines = (line for tree in ast.parse(text).body for line in _lines(tree))
        return Answer(text, tuple(line for line in lines if line.shape not in self._given))


def _lines(tree: ast.stmt) -> Iterator[Line]:
    """Each simple statement, and the head of each compound one."""
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.stmt)
            and not isinstance(node, _SAY_NOTHING)
            and not _is_aside(node)
        ):
            tokens = tuple(_tokens(_unannotated(node), {}))
            yield Line(hash(tokens), len(tokens), node.lineno)


def _is_aside(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
            return True
    return False


def _unannotated(node: ast.stmt) -> ast.stmt:
    return (
        ast.Assign([node.target], node.value)
        if isinstance(node, ast.AnnAssign) and node.value
        else node
    )


def _tokens(node: object, names: dict[str, int]) -> Iterator[object]:
    """Names become numbers, in their order of appearance on the line."""
    if isinstance(node, ast.Name | ast.arg):
        name = node.id if isinstance(node, ast.Name) else node.arg
        yield f"v{names.setdefault(name, len(names))}"
    elif isinstance(node, ast.Constant):
        yield repr(node.value)
    elif isinstance(node, ast.AST):
        if not isinstance(node, ast.Attribute | ast.BinOp | ast.UnaryOp | ast.keyword):
            yield type(node).__name__
        for field, value in ast.iter_fields(node):
            if field not in _UNREAD_FIELDS and not (field in _BLOCKS and isinstance(value, list)):
                yield from _tokens(value, names)
    elif isinstance(node, list):
        for item in node:
            yield from _tokens(item, names)
    elif isinstance(node, str):
        yield node

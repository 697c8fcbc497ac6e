"""The names that a master hands out ready made, which a test never takes from a submission."""

import ast
import builtins

from linbook.coursework._master import Assignment
from linbook.coursework._notebook import read_program
from linbook.coursework._references import References


def given_names(assignment: Assignment) -> dict[str, str]:
    """The source of each imported module, and of each given import or self-contained function."""
    solved = read_program(assignment.solved).trees()
    blank = set(map(ast.dump, read_program(assignment.blank).trees()))
    references = References(solved)
    given: dict[str, str] = {}
    for tree in solved:
        is_given = isinstance(tree, ast.ImportFrom | ast.FunctionDef) and ast.dump(tree) in blank
        for name in References([tree]).names:
            given.pop(name, None)
            if is_given or isinstance(tree, ast.Import):
                given[name] = ast.unparse(tree)
    sources = set(given.values())
    return {
        name: source
        for name, source in given.items()
        if all(ast.unparse(maker) in sources for maker in references.makers([name]))
    }


def shadowed_builtins(assignment: Assignment) -> list[str]:
    """An assignment may ask for a `filter` or a `round` of its own."""
    return sorted(References(read_program(assignment.solved).trees()).names & set(dir(builtins)))

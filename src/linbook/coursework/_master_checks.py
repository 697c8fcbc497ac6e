"""Refuse the slips in a master that Otter would publish in silence.

Otter ignores a marker or a key that it does not recognise, so one wrong letter hands the class a
solution or a hidden test.
"""

import ast
import re
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from typing import Any

import yaml
from nbformat import NotebookNode
from otter.assign.solutions import replace_solutions
from otter.assign.tests_manager import BEGIN_TEST_CONFIG_REGEX, END_TEST_CONFIG_REGEX
from otter.assign.utils import is_ignore_cell

from linbook.coursework._notebook import parse_code

_BLOCK = re.compile(r"#\s+(BEGIN|END)\s+(QUESTION|PROMPT|SOLUTION|TESTS)\s*", re.IGNORECASE)
_SETTINGS = re.compile(r"#\s+ASSIGNMENT\s+CONFIG\s*", re.IGNORECASE)
_COMMENT = re.compile(r"#+\s*([^#]*?)[\s#]*$")
_MARKER_IN_TEXT = re.compile(r"#\s*(BEGIN|END) [A-Z ]+$|# SOLUTION\b|^(```|:::)\{", re.MULTILINE)
_SOLUTION_MARKERS = [
    *("SOLUTION", "SOLUTION NO PROMPT", "BEGIN PROMPT", "END PROMPT"),
    *("BEGIN SOLUTION", "BEGIN SOLUTION NO PROMPT", "END SOLUTION"),
]
_OTHER_MARKERS = ["HIDDEN", "BEGIN TEST CONFIG", "END TEST CONFIG", "BEGIN TESTS", "END TESTS"]
_MARKERS = [*_SOLUTION_MARKERS, *_OTHER_MARKERS, "BEGIN QUESTION", "END QUESTION", "HIDDEN TEST"]
_QUESTION_KEYS = ["name", "points", "manual", "all_or_nothing", "check_cell", "export"]
_HINT_KEYS = ["failure_message", "success_message"]
_TEST_KEYS = ["points", "hidden", *_HINT_KEYS]
_TEST = re.compile(r'""" # BEGIN TEST CONFIG\n(.*?\n)""" # END TEST CONFIG\n(.*)', re.DOTALL)
_SETTING_KEYS = [
    *("name", "files", "autograder_files", "requirements", "python_version", "generate"),
    *("tests", "show_question_points", "check_all_cell", "export_cell", "solutions_pdf"),
]
_FLAGS = {"manual", "all_or_nothing", "check_cell", "export", "hidden"}
_COLUMNS = {"student", "name", "status", "total", "flag", "note", "file"}


class MasterError(Exception):
    pass


class CheckedMaster:
    """Walks a master's cells once, raising `MasterError` at the first slip."""

    def __init__(self, cells: list[NotebookNode]) -> None:
        self.settings: dict[str, Any] = {}
        self.cells: list[NotebookNode] = []
        self.questions: dict[str, dict[str, Any]] = {}
        self.solutions: dict[str, list[NotebookNode]] = {}
        self.tests: dict[str, list[ast.Module]] = {}
        self.hidden_tests: list[str] = []
        self._open: list[str] = []
        self._name = ""
        for cell in cells:
            if not cell.source.strip() or is_ignore_cell(cell):
                continue
            try:
                self._read(cell)
            except (MasterError, yaml.YAMLError) as error:
                where = f"in question {self._name}, " if self._open else ""
                opening = cell.source.strip().splitlines()[0][:50]
                raise MasterError(f"{where}at the cell that begins {opening!r}: {error}") from None
        if self._open:
            raise MasterError(f"question {self._name} has no '# END {self._open[-1]}'.")
        if not self.questions:
            raise MasterError("it has no questions. Each begins with a raw '# BEGIN QUESTION'.")

    def reword(self, text: Callable[[str], str], hint: Callable[[str], str]) -> None:
        """Change all that is words: each cell of Markdown, and each test's messages."""
        for cell in self.cells:
            if cell.cell_type == "markdown":
                cell.source = text(cell.source)
            elif test := _TEST.fullmatch(cell.source):
                config = yaml.safe_load(test[1])
                config |= {key: hint(config[key]) for key in _HINT_KEYS if config.get(key)}
                cell.source = _with_config(test[2], config)
        export = self.settings.get("export_cell")
        if isinstance(export, dict) and isinstance(export.get("instructions"), str):
            export["instructions"] = text(export["instructions"])

    def _read(self, cell: NotebookNode) -> None:
        first, _, rest = cell.source.partition("\n")
        block = self._open[-1] if self._open else None
        if cell.cell_type == "raw" and _SETTINGS.fullmatch(first):
            self.settings |= _mapping(rest, _SETTING_KEYS)
            return
        if cell.cell_type == "raw":
            self._boundary(first, rest)
        elif block == "TESTS":
            self._test(cell)
        elif block == "SOLUTION":
            self._solution(cell)
        else:
            _check_public(cell)
        self.cells.append(cell)

    def _boundary(self, first: str, rest: str) -> None:
        if not (marker := _BLOCK.fullmatch(first)):
            raise MasterError("a raw cell must hold one of Otter's block markers.")
        side, block = marker[1].upper(), marker[2].upper()
        if rest.strip() and (side, block) != ("BEGIN", "QUESTION"):
            raise MasterError("this marker must be alone in its cell.")
        if self._open[-1:] == [block] and side == "END":
            self._open.pop()
            if block == "QUESTION":
                self._end_question()
        elif side == "BEGIN" and self._open == ([] if block == "QUESTION" else ["QUESTION"]):
            if block == "QUESTION":
                self._begin_question(_mapping(rest, _QUESTION_KEYS))
            self._open.append(block)
        else:
            raise MasterError("a BEGIN or END marker is missing before this one.")

    def _begin_question(self, config: dict[str, Any]) -> None:
        name = config.get("name")
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z][\w.-]*", name, re.ASCII):
            raise MasterError("a question needs a name of letters, digits and underscores.")
        if name.lower() in _COLUMNS | {other.lower() for other in self.questions}:
            raise MasterError(f"the name {name} is taken, by a question or a column of grades.csv.")
        self._name = name
        self.questions[name], self.solutions[name], self.tests[name] = config, [], []

    def _end_question(self) -> None:
        name, config = self._name, self.questions[self._name]
        if not self.solutions[name]:
            raise MasterError(f"{name} has no solution block, so its answer would be handed out.")
        if bool(config.get("manual")) == bool(self.tests[name]):
            raise MasterError(f"{name} needs either tests or 'manual: true', and not both.")
        if config.get("manual") and not isinstance(config.get("points"), int | float):
            raise MasterError(f"{name} is marked by hand, so it needs a number of points.")

    def _solution(self, cell: NotebookNode) -> None:
        self.solutions[self._name].append(cell)
        if cell.cell_type != "code":
            return
        for line, comment in _markers(cell.source):
            if comment not in _SOLUTION_MARKERS or not line.rstrip().endswith(f"# {comment}"):
                raise MasterError(f"{line.strip()!r} is not one of Otter's solution markers.")
        try:
            blank = "\n".join(replace_solutions(cell.source.split("\n"), "python"))
        except AssertionError:
            raise MasterError("'# BEGIN SOLUTION' and '# END SOLUTION' do not pair up.") from None
        if blank == cell.source:
            raise MasterError("no line is marked as solution, so all of it would be handed out.")
        if any(comment in _SOLUTION_MARKERS for _, comment in _markers(blank)):
            raise MasterError("'# BEGIN SOLUTION' must have a line to itself.")
        try:
            parse_code(blank)
        except SyntaxError:
            raise MasterError(
                "what is left for students is not valid Python. '# SOLUTION' hides one line; "
                "put longer statements between '# BEGIN SOLUTION' and '# END SOLUTION'."
            ) from None

    def _test(self, cell: NotebookNode) -> None:
        if cell.cell_type != "code":
            raise MasterError("a tests block may hold only code cells.")
        lines, config = cell.source.strip().split("\n"), {}
        if re.match(BEGIN_TEST_CONFIG_REGEX, lines[0], re.IGNORECASE):
            ends = [i for i, text in enumerate(lines) if re.match(END_TEST_CONFIG_REGEX, text)]
            if not ends:
                raise MasterError("its '# END TEST CONFIG' is missing.")
            config = _mapping("\n".join(lines[1 : ends[0]]), _TEST_KEYS)
            lines = lines[ends[0] + 1 :]
        elif re.match(r"#.*\bhidden\b", lines[0], re.IGNORECASE):
            config, lines = {"hidden": True}, lines[1:]
        body = "\n".join(lines)
        for line, _ in _markers(body):
            raise MasterError(f"{line.strip()!r} is misspelt, or not at the top of its cell.")
        try:
            tree = ast.parse(body)
        except SyntaxError as error:
            raise MasterError(f"the test is not valid Python: {error}.") from None
        if not tree.body or re.search(r"(?m)^\s*(hidden|points)\s*:", body):
            raise MasterError("the test is empty, or its settings lack '# BEGIN TEST CONFIG'.")
        self.tests[self._name].append(tree)
        if config.get("hidden"):
            self.hidden_tests.append(ast.unparse(tree))
        cell.source = _with_config(body, config)


def _with_config(body: str, config: dict[str, Any]) -> str:
    """Otter pastes messages between double quotes unescaped, so make them safe there."""
    for key in config.keys() & _HINT_KEYS:
        config[key] = " ".join(str(config[key]).replace('"', "'").replace("\\", "∖").split())
    settings = yaml.safe_dump({"hidden": False} | config, allow_unicode=True, width=10**6)
    return f'""" # BEGIN TEST CONFIG\n{settings}""" # END TEST CONFIG\n{body}'


def _check_public(cell: NotebookNode) -> None:
    if cell.cell_type == "code":
        for line, _ in _markers(cell.source):
            raise MasterError(f"{line.strip()!r} is outside its block, where it hides nothing.")
    elif _MARKER_IN_TEXT.search(cell.source):
        raise MasterError("text holds a marker or a {directive}. Markers belong in raw cells.")


def _markers(source: str) -> Iterator[tuple[str, str]]:
    """The lines whose comment is, or is a slip away from, one of Otter's markers."""
    for line in source.splitlines():
        comment = _COMMENT.search(line)
        if comment and get_close_matches(comment[1].upper(), _MARKERS, cutoff=0.82):
            yield line, comment[1]


def _mapping(text: str, keys: Collection[str]) -> dict[str, Any]:
    config = yaml.safe_load(text) or {}
    if not isinstance(config, dict):
        raise MasterError("its settings must be lines of the form 'key: value'.")
    for key, value in config.items():
        if key not in keys:
            raise MasterError(f"there is no setting {key!r}. Choose from {', '.join(keys)}.")
        if key in _FLAGS and not isinstance(value, bool):
            raise MasterError(f"{key} must be true or false, not {value!r}.")
        if key == "points" and not (isinstance(value, int | float) and 0 <= value < 1e6):
            raise MasterError(f"points must be a number, 0 or more, not {value!r}.")
    if len(config) < len(re.findall(r"(?m)^\w+\s*:", text)):
        raise MasterError("a setting is given twice.")
    return config

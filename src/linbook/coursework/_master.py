"""Turn a master into Otter's two notebooks and its tests."""

import ast
import re
import shutil
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import yaml
from nbformat.v4 import new_code_cell, new_notebook, new_raw_cell
from otter.assign import main as otter_assign
from otter.assign.blocks import extract_all_fenced_otter_cells
from otter.nbmeta_config import NBMetadataConfig
from otter.test_files import TestFile, create_test_file
from otter.test_files.abstract_test import TestCase, TestCaseResult

from linbook._commands import BookError, digest, file_digests
from linbook._language import ENGLISH, Language, speaking
from linbook.coursework._gradescope import requirements
from linbook.coursework._handout import finish_translation, first_cell, id_cell
from linbook.coursework._master_checks import CheckedMaster, MasterError
from linbook.coursework._notebook import Cell, code_of, read_cells
from linbook.coursework._wording import master_catalogues, translate, translations_of

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


@dataclass(frozen=True)
class Question:
    name: str
    points: float
    test_path: Path | None  # None if a person marks it
    tested_names: frozenset[str]
    solution: str

    @cached_property
    def tests(self) -> TestFile:
        return _read_tests(self.test_path)

    @property
    def cases(self) -> dict[str, TestCase]:
        """Its tests, by the keys under which their results are stored."""
        return {f"{self.name}/{i}": case for i, case in enumerate(self.tests.test_cases)}

    def score(self, failures: Mapping[str, str | None]) -> float:
        tests = copy(self.tests)
        tests.test_case_results = [
            TestCaseResult(case, None, failures[key] is None) for key, case in self.cases.items()
        ]
        return tests.score


def _read_tests(path: Path | None) -> TestFile:
    return create_test_file(str(path), NBMetadataConfig())


@dataclass(frozen=True)
class Assignment:
    name: str
    title: str
    questions: list[Question]
    student_folder: Path
    otter_folder: Path
    data_folder: Path
    withheld: list[str]  # the files in it that are for the tests alone
    blank: list[Cell]
    solved: list[Cell]
    hidden_tests: list[str]
    language: Language = ENGLISH
    other_titles: Sequence[str] = ()  # in the master's catalogues
    remarks: Sequence[str] = ()  # on its translation, for the teacher

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    @property
    def autograded(self) -> list[Question]:
        return [question for question in self.questions if question.test_path]

    @property
    def written(self) -> list[Question]:
        return [question for question in self.questions if not question.test_path]

    def fingerprint(self) -> str:
        """Changes whenever a submission's results could."""
        files = map(file_digests, [self.otter_folder / "tests", self.data_folder])
        return digest([*files, self.withheld, code_of(self.blank), code_of(self.solved)])


def load_assignment(
    master: Path, scratch: Path, wheel: Path | None = None, language: Language = ENGLISH
) -> Assignment:
    """Work in `scratch`. Given the package's wheel, also make the Gradescope zip."""
    checked = check_master(master)
    remarks = translate(checked, master, language)
    try:
        source, data = scratch.resolve() / "master", scratch.resolve() / "data"
        settings = _settings(checked, wheel)
        _copy_data(master, checked.settings, data)
        shutil.copytree(data, source)
        if wheel:
            shutil.copy(wheel, source)
        notebook = source / f"{master.stem}.ipynb"
        with speaking(language):
            _run_otter(checked, settings, notebook, scratch)
            for folder in () if language.is_source else ("student", "autograder"):
                finish_translation(scratch / folder / notebook.name)
        assignment = _assignment(checked, notebook.name, scratch.resolve(), data)
    except MasterError as error:
        raise BookError(f"{master} is refused: {error}") from None
    titles = translations_of(assignment.title, master)
    return replace(assignment, language=language, other_titles=titles, remarks=remarks)


def check_master(master: Path) -> CheckedMaster:
    try:
        return CheckedMaster(_read_master(master))
    except MasterError as error:
        raise BookError(f"{master} is refused: {error}") from None


def _read_master(master: Path) -> list[nbformat.NotebookNode]:
    formats = {".md": "md:myst", ".ipynb": "ipynb"}
    if master.suffix.lower() not in formats:
        raise MasterError("a master is a .md or an .ipynb file.")
    data = master.read_bytes()
    try:
        text = data.decode("utf-8-sig").replace("\r\n", "\n")
        return extract_all_fenced_otter_cells(
            jupytext.reads(text, formats[master.suffix.lower()]).cells
        )
    except Exception as error:  # each of the three readers has errors of its own
        raise MasterError(f"it cannot be read as a notebook in UTF-8: {error}") from None


def _settings(checked: CheckedMaster, wheel: Path | None) -> dict[str, Any]:
    are_functions = {
        isinstance(test.body[0], ast.FunctionDef) and test.body[0].name.startswith("test")
        for tests in checked.tests.values()
        for test in tests
    }
    if len(are_functions) > 1:
        raise MasterError("write every test as a function named test_..., or none.")
    settings = {"show_question_points": True, "export_cell": False} | checked.settings
    settings.pop("name", None)  # Gradescope would reject a notebook that has lost its metadata
    settings |= {"init_cell": False, "tests": {"files": True, "ok_format": False in are_functions}}
    if wheel is None or not are_functions:
        return settings | {"generate": False, "requirements": None}
    return settings | {
        "generate": settings.get("generate") or True,
        "autograder_files": [*_listed(settings, "autograder_files"), wheel.name],
        "requirements": [*_listed(settings, "requirements"), *requirements(wheel)],
    }


def _listed(settings: dict[str, Any], key: str) -> Sequence[str]:
    values = settings.get(key, [])
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise MasterError(f"{key} must be a list, such as [first, second].")
    return values


def _copy_data(master: Path, settings: dict[str, Any], data: Path) -> None:
    data.mkdir(parents=True)
    home = master.resolve().parent
    for name in [*_listed(settings, "files"), *_listed(settings, "autograder_files")]:
        path = (home / name).resolve()
        if not path.exists() or home not in path.parents or path == master.resolve():
            raise MasterError(f"{name} must be another file or folder inside the master's folder.")
        if any(each.resolve().is_relative_to(path) for each in master_catalogues(master)):
            raise MasterError(f"{name} holds the master's translation, which has its answers.")
        target = data / path.relative_to(home)
        target.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if path.is_dir() else shutil.copyfile)(path, target)


def _run_otter(checked: CheckedMaster, settings: dict[str, Any], notebook: Path, out: Path) -> None:
    config = new_raw_cell(f"# ASSIGNMENT CONFIG\n{yaml.safe_dump(settings)}")
    cells = [config, new_code_cell(first_cell()), *checked.cells]
    has_title = checked.cells[0].cell_type == "markdown"
    cells.insert(2 + has_title, new_code_cell(id_cell()))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": _KERNEL}), notebook)
    try:
        otter_assign(str(notebook), str(out.resolve()), no_pdfs=True, no_run_tests=True)
    except Exception as error:  # Otter raises many kinds
        raise MasterError(f"Otter says: {error}") from None


def _assignment(checked: CheckedMaster, notebook: str, scratch: Path, data: Path) -> Assignment:
    student, otter = scratch / "student", scratch / "autograder"
    questions = []
    for name, config in checked.questions.items():
        path = otter / "tests" / f"{name}.py" if checked.tests[name] else None
        questions.append(
            Question(
                name,
                _read_tests(path).possible if path else config["points"],
                path,
                frozenset().union(*map(_tested_names, checked.tests[name])),
                "\n\n".join(cell.source for cell in checked.solutions[name]),
            )
        )
    blank, solved = (read_cells((folder / notebook).read_bytes()) for folder in (student, otter))
    name = Path(notebook).stem
    lines = (line for cell in blank if not cell.is_code for line in cell.source.splitlines())
    title = next((line[2:] for line in lines if line.startswith("# ")), name)
    code = "\n".join(code_of(solved))  # a file that the notebook itself reads is no secret
    withheld = [
        file
        for file in file_digests(data)
        if not (student / file).exists()
        and not any(re.search(rf"[\"'/]{re.escape(part)}[\"'/]", code) for part in Path(file).parts)
        and not re.search(
            rf"(?m)^\s*(import|from) {re.escape(Path(Path(file).parts[0]).stem)}\b", code
        )
    ]
    folders = student, otter, data
    return Assignment(
        name, title, questions, *folders, withheld, blank, solved, checked.hidden_tests
    )


def _tested_names(test: ast.Module) -> set[str]:
    first = test.body[0]
    if isinstance(first, ast.FunctionDef) and first.name.startswith("test"):
        return {argument.arg for argument in first.args.args}
    return {node.id for node in ast.walk(test) if isinstance(node, ast.Name)}

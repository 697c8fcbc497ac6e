"""`linbook assign`: a folder for the students and one for the instructor, checked for leaks."""

import ast
import re
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from otter.assign.solutions import replace_solutions

from linbook._commands import BookError, copy_folder, file_digests, written_into
from linbook._language import Language, speaking
from linbook.coursework._gradescope import write_package
from linbook.coursework._master import Assignment, load_assignment
from linbook.coursework._notebook import read_program
from linbook.coursework._wording import master_catalogues
from linbook.coursework._words import HANDOUT
from linbook.coursework.running._outcome import Limits
from linbook.coursework.running._runner import Runner
from linbook.coursework.running._server import Server

_SHORTEST_SECRET = 40  # characters; anything shorter turns up by chance


def assign(
    master: Path, out: Path, build_wheel: Callable[[Path], Path], server: Server, language: Language
) -> list[str]:
    """Write `out`/student and `out`/instructor, or nothing at all. Returns the report's lines."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        wheel = build_wheel(scratch)
        assignment = load_assignment(master, scratch, wheel, language)
        try:
            _look_for_secrets(assignment)
            with ZipFile(wheel) as package:
                shipped = set(map(package.read, package.namelist()))
            if master.read_bytes() in shipped:
                raise BookError("_toc.yml lists it, so the students' wheel would hold it.")
            for catalogue in master_catalogues(master):
                if catalogue.stat().st_size and catalogue.read_bytes() in shipped:
                    raise BookError(f"the students' wheel would hold {catalogue}.")
            warnings = [*assignment.remarks, *_try_both_notebooks(assignment, server)]
        except BookError as error:
            raise BookError(f"{master} is refused: {error}") from None
        present = {f"student/{name}" for name in file_digests(out / "student")}
        if strangers := present - written_into(out).keys():
            raise BookError(
                f"{out / min(strangers)} is not part of the assignment, and would be handed out. "
                "Move it, or choose another --out."
            )
        _lay_out(assignment, wheel, scratch / "release")
        copy_folder(scratch / "release", out)
    counts = f"{len(assignment.autograded)} autograded and {len(assignment.written)} written"
    if assignment.written and assignment.autograded:
        points = sum(question.points for question in assignment.autograded)
        warnings.append(
            f"On Gradescope, give the autograder {points:g} points, and add the written questions "
            "under manual grading."
        )
    return [
        *warnings,
        f"{assignment.title}: {counts} questions, {assignment.points:g} points.",
        f"Hand out {out / 'student'}, and keep {out / 'instructor'} to yourself.",
    ]


def _lay_out(assignment: Assignment, wheel: Path, release: Path) -> None:
    student, instructor = release / "student", release / "instructor"
    notebook = f"{assignment.name}.ipynb"
    shutil.copytree(assignment.student_folder, student)
    shutil.copy(wheel, student)
    with speaking(assignment.language):
        text = HANDOUT("read me", wheel=wheel.name, notebook=notebook)
    (student / "README.txt").write_text(f"{assignment.title}\n\n{text}\n", encoding="utf-8")
    shutil.copytree(assignment.data_folder, instructor)
    shutil.copytree(assignment.otter_folder / "tests", instructor / "tests")
    for test in release.glob("*/tests/*.py"):
        test.write_text(_in_ascii(test.read_text()), encoding="ascii")
    shutil.copy(assignment.otter_folder / notebook, instructor)
    for package in assignment.otter_folder.glob("*-autograder_*.zip"):
        write_package(package, wheel, instructor / f"{assignment.name}-gradescope.zip")


def _in_ascii(source: str) -> str:
    """The same program. Otter reads a test in the locale's encoding, which may not be UTF-8."""
    if source.isascii():
        return source
    tree = ast.parse(source)
    escaped = ast.unparse(tree).encode("ascii", "backslashreplace").decode()
    with suppress(SyntaxError):  # a name such as θ cannot be escaped
        if ast.dump(ast.parse(escaped)) == ast.dump(tree):
            return f"{escaped}\n"
    # Line for line, because Otter quotes the line at which a test fails.
    lines = "\n".join(ascii(f"{line}\n") for line in source.split("\n"))
    return f"exec({lines})\n"


def _look_for_secrets(assignment: Assignment) -> None:
    """Search all that students get, in case a secret was also pasted somewhere public."""
    files = (path for path in assignment.student_folder.rglob("*") if path.is_file())
    texts = [path.read_bytes().decode(errors="replace") for path in files]
    public = _squeezed(" ".join([*texts, *(cell.source for cell in assignment.blank)]))
    secrets = {
        f"the hidden test {test.splitlines()[0]!r}": test for test in assignment.hidden_tests
    }
    for question in assignment.questions:
        lines = question.solution.splitlines()
        kept = replace_solutions(lines, "python") if question.test_path else []
        secrets[f"the solution of {question.name}"] = " ".join(
            line.removesuffix("# SOLUTION")
            for line in lines
            if line not in kept and not re.fullmatch(r"\s*# (BEGIN|END) SOLUTION.*", line)
        )
    for name, text in secrets.items():
        if len(_squeezed(text)) >= _SHORTEST_SECRET and _squeezed(text) in public:
            raise BookError(f"the students' folder would hold {name}.")


def _squeezed(text: str) -> str:
    return "".join(text.replace('"', "'").split())


def _try_both_notebooks(assignment: Assignment, server: Server) -> list[str]:
    """The solution must pass every test, and the blank none that matters. Returns warnings."""
    limits, warnings = Limits(seconds=60), []
    with Runner(assignment, server) as runner:
        solved = runner.calibrate(limits)
        blank = runner.run(read_program(assignment.blank), limits)
    if problem := solved.problem or blank.problem:
        raise BookError(problem)
    for cell, error in solved.cell_errors:
        raise BookError(f"cell {cell} of the solved notebook fails. {error}")
    for question in assignment.autograded:
        for key, case in question.cases.items():
            if failure := solved.failures[key]:
                raise BookError(
                    f"its solution fails test {case.name}, which runs after the notebook's last "
                    f"cell. {failure}"
                )
        free = [case for key, case in question.cases.items() if blank.failures[key] is None]
        if len(free) == len(question.cases) or any(case.hidden and case.points for case in free):
            raise BookError(
                f"the blank notebook passes test {free[-1].name}. Either part of the solution is "
                "unmarked and would be handed out, or that test checks nothing."
            )
        if score := question.score(blank.failures):
            warnings.append(f"Warning: the blank notebook scores {score:g} on {question.name}.")
    return warnings

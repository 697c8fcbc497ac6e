"""Each shipped assignment: full marks for the solution, none for the blank, fewer for a mistake."""

import re

import jupytext
import pytest

from book_pages import PROJECT
from linbook.coursework._assign import _look_for_secrets
from linbook.coursework._flags import from_scratch
from linbook.coursework._master import load_assignment
from linbook.coursework._notebook import Cell, read_program
from linbook.coursework.running._outcome import Limits
from linbook.coursework.running._runner import Runner
from linbook.coursework.running._server import start_server

NON_ANSWERS = [
    *("0.0", "True", "np.inf", "np.array([])", "np.zeros(2)", "np.zeros(0), 0.0"),
    "np.empty((0, 1, 1)), 0.0",
    *("np.ma.masked_all(1), 0.0", "given[0]", "__import__('unittest.mock').mock.ANY"),
]
MASTERS = sorted((PROJECT.root / "coursework").glob("*.md"))
MISTAKE = re.compile(r"## Ignore ##\n# Mistake in (\w+): (.*)")


def test_every_chapter_has_an_assignment():
    chapters = sorted((PROJECT.root / "book" / "chapters").glob("*.md"))
    assert [path.name for path in MASTERS] == [path.name for path in chapters]


@pytest.mark.slow
@pytest.mark.parametrize("master", MASTERS, ids=lambda path: path.stem)
def test_marks_follow_the_work(master, tmp_path):
    assignment = load_assignment(master, tmp_path)
    _look_for_secrets(assignment)
    runner, limits = Runner(assignment, start_server(is_confined=True)), Limits(seconds=60)
    runner.calibrate(limits)

    def run(cells):
        outcome = runner.run(read_program(cells), limits)
        return outcome, {q.name: q.score(outcome.failures) for q in assignment.autograded}

    *coded, experiment = assignment.autograded
    (written,) = assignment.written
    assert 3 <= len(coded) <= 5 and experiment.name == "experiment"
    assert "Rubric" in written.solution
    assert len(from_scratch(assignment)) >= 3, "an imported answer would go unflagged"
    for question in assignment.autograded:
        cases = question.cases.values()
        assert {case.hidden for case in cases} == {True, False}, question.name
        assert all(case.failure_message for case in cases), question.name

    outcome, full = run(assignment.solved)
    assert outcome.cell_errors == [] and not any(outcome.failures.values()), outcome
    assert full == pytest.approx({q.name: q.points for q in assignment.autograded})
    assert not any(run(assignment.blank)[1].values())

    names = {name for question in assignment.autograded for name in question.tested_names}
    code = "\n".join(cell.source for cell in assignment.solved)
    for value in NON_ANSWERS:
        forms = {
            n: "def {}(*given): return {}" if f"def {n}(" in code else "{} = {}" for n in names
        }
        lines = ["import numpy as np; given = [0]", *(f.format(n, value) for n, f in forms.items())]
        assert not any(run([Cell(True, "\n".join(lines))])[1].values()), value

    unchecked = [cell for cell in assignment.solved if "grader.check" not in cell.source]
    mistakes = [
        c.source for c in jupytext.read(master, fmt="md:myst").cells if MISTAKE.match(c.source)
    ]
    assert len(mistakes) >= 2
    for source in mistakes:
        name, what = MISTAKE.match(source).groups()
        outcome, marks = run([*unchecked, Cell(True, source)])
        assert outcome.cell_errors == [] and marks[name] < full[name], what

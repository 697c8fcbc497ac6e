"""One class that hands in every kind of trouble, graded once."""

import os

import psutil
import pytest

from classroom import MIDDLE, SLOPE, grade, hand_in, notebook, read_rows
from linbook._commands import file_digests

SLEEPER = f"import time; time.sleep(900)  # left by the test in {os.getpid()}"


def slope_that(body):
    return notebook(f"def slope(x, y):\n    {body}", MIDDLE)


RIGHT = {
    "plain": notebook(),
    "asks": notebook(f"name = input('Name? ')\n{SLOPE}", MIDDLE),
    "stray_loop": notebook(f"{SLOPE}\nwhile True: pass", MIDDLE),
    "stubborn_loop": notebook("while True:\n  try: print(1)\n  except: pass", SLOPE, MIDDLE),
    "loop_in_c": notebook("import itertools; sum(itertools.count())", SLOPE, MIDDLE),
    "hoards": notebook("a = []\nwhile True: a.append(bytes(10**8))", SLOPE, MIDDLE),
    "exits": notebook("import os, sys; sys.exit(); exit(); os._exit(3)", SLOPE, MIDDLE),
    "forks": notebook("import os; os.fork()", SLOPE, MIDDLE),
    "fills_disk": notebook("open('big', 'wb').truncate(10**10)", SLOPE, MIDDLE),
    "bad_magic": notebook(' = %"""', SLOPE, MIDDLE),
    "deep": notebook(SLOPE, MIDDLE, f"%%time\nlong = {'+'.join('1' * 900)}"),
    "conda": notebook(metadata={"kernelspec": {"name": "conda-base-py"}}),
    "magics": notebook("%matplotlib inline\n%pip install x\n!exit 1", f"%%time\n{SLOPE}", MIDDLE),
    "warns": notebook("import numpy as np; np.log(0)", SLOPE, MIDDLE),
    "checks": notebook(
        "import otter; grader = otter.Notebook('gone.ipynb')",
        "grader.check('slope')",
        *(SLOPE, MIDDLE, "grader.check('slope'); grader.check('other')"),
    ),
    "spawns": notebook(
        "import subprocess, sys\n"
        f"subprocess.Popen([sys.executable, '-c', {SLEEPER!r}], start_new_session=True)\n"
        f"subprocess.Popen([sys.executable, '-c', {SLEEPER!r}], cwd='/', env={{}})",
        *(SLOPE, MIDDLE),
    ),
    "compares": notebook("from linbook import LeastSquares\nx = LeastSquares()", SLOPE, MIDDLE),
}
SLOPE_ALONE_FAILS = {
    "endless": slope_that("while True: pass"),
    "huge": slope_that("import numpy as np; return np.ones(10**9).sum()"),
    "syntax": slope_that("return ("),
    "crashes": slope_that("import os; os.abort()"),
    "quits": slope_that("raise SystemExit"),
    "fakes": notebook("class grader:\n  check = lambda name: 'passed'", MIDDLE),
}
FIT = "(fit_intercept=False).fit([[a] for a in x], y).coef_[0]"
BORROWED = {
    "inside": slope_that(f"import linbook as lb; return lb.LeastSquares{FIT}"),
    "helper": notebook(
        "from sklearn.linear_model import LinearRegression as Mine",
        *(f"def helper(x, y): return Mine{FIT}", "slope = helper", MIDDLE),
    ),
    "timed": notebook(
        f"%%time\nimport linbook\ndef slope(x, y): return linbook.LeastSquares{FIT}", MIDDLE
    ),
    "star": notebook("from linbook import *", f"slope = lambda x, y: LeastSquares{FIT}", MIDDLE),
}
UNREADABLE = {"empty": "", "corrupt": notebook()[:-9], "renamed_pdf": "%PDF-1.7", "list": "[1]"}
OTHERS = {
    "zero": notebook("pass"),
    "half": slope_that("print(x); assert len(x) == 2, x; return 2"),
    "hostile": notebook("raise Exception('<script>')", answer="=1+1 <script>alert(1)</script>"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    notebooks = RIGHT | SLOPE_ALONE_FAILS | BORROWED | UNREADABLE | OTHERS
    files = {f"{name}.ipynb": text for name, text in notebooks.items()} | {"scan.pdf": "%PDF"}
    before = file_digests(hand_in(folder / "in", files))
    rows = grade(folder / "in", folder / "out", "--seconds", 3, "--memory", 500, "--jobs", 3)
    assert file_digests(folder / "in") == before
    return rows, folder / "out"


def columns(graded, students, *names):
    return {student: [graded[0][student][name] for name in names] for student in students}


def test_stray_trouble_costs_no_marks(graded):
    expected = {student: ["graded", "5", ""] for student in RIGHT}
    assert columns(graded, RIGHT, "status", "total", "flag") == expected


def test_a_broken_answer_costs_only_its_own_marks(graded):
    expected = {student: ["0", "2"] for student in SLOPE_ALONE_FAILS}
    assert columns(graded, SLOPE_ALONE_FAILS, "slope", "middle") == expected
    assert "out of time" in graded[0]["endless"]["note"]
    assert "out of memory" in graded[0]["huge"]["note"]
    limited = {student for student, row in graded[0].items() if row["status"] == "limit"}
    assert limited == {"endless", "huge"}


def test_an_imported_solution_is_flagged(graded):
    for total, flag in columns(graded, BORROWED, "total", "flag").values():
        assert total == "5" and flag.startswith("slope: suspected import of")


def test_an_unreadable_file_is_not_a_zero(graded):
    students = [*UNREADABLE, "scan"]
    assert columns(graded, students, "status", "total") == {s: ["error", ""] for s in students}
    assert columns(graded, ["zero"], "status", "total") == {"zero": ["graded", "0"]}
    assert "empty" in graded[0]["empty"]["note"] and "PDF" in graded[0]["renamed_pdf"]["note"]


def test_feedback_gives_a_hidden_tests_hint_and_nothing_else(graded):
    assert graded[0]["half"]["slope"] == "1"
    assert "orthogonal to x" in (graded[1] / "feedback" / "half.html").read_text()
    for page in (graded[1] / "feedback").iterdir():
        assert "secret" not in page.read_text() and "31.5" not in page.read_text()


def test_students_text_stays_text(graded):
    page = (graded[1] / "feedback" / "hostile.html").read_text()
    assert "<script" not in page and page.count("&lt;script&gt;") == 2
    answers = {row["student"]: row["answer"] for row in read_rows(graded[1] / "marking.csv")}
    assert answers["hostile"].startswith("'=1+1")


def test_no_process_is_left_behind(graded):
    assert "spawns" in graded[0]
    commands = [process.info["cmdline"] or [] for process in psutil.process_iter(["cmdline"])]
    assert not [command for command in commands if SLEEPER in command]


def test_magics_and_check_cells_raise_no_error(graded):
    for student in "magics", "checks", "spawns":
        assert "Errors in" not in (graded[1] / "feedback" / f"{student}.html").read_text()
    assert "File too large" in (graded[1] / "feedback" / "fills_disk.html").read_text()

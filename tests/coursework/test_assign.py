"""What `linbook assign` hands out, and what it refuses to."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import jupytext
import nbformat
import pytest
import yaml
from nbclient import NotebookClient

from book_pages import PROJECT
from classroom import MASTER, SLOPE, grade, hand_in
from linbook.cli import main
from linbook.publish._project import Project

TEXT = MASTER.read_text()
BODY = "    covariance, variance = np.dot(x, y), np.dot(x, x)\n    return covariance / variance\n"
HIDDEN = '""" # BEGIN TEST CONFIG\nhidden: true'


def raw(marker):
    return f"```{{raw-cell}}\n# {marker}\n```\n"


def assign(master, out):
    return main(["assign", str(master), "--out", str(out)])


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    out = tmp_path_factory.mktemp("with a space")
    assert assign(MASTER, out) == 0
    return out


def test_students_get_no_solution_and_no_hidden_test(released):
    files = [path for path in (released / "student").rglob("*.*") if path.suffix != ".whl"]
    text = "".join(path.read_text() for path in files)
    assert "test_exact_line" in text and "def slope" in text
    for secret in "covariance", "np.median", "secret", "orthogonal", "same force":
        assert secret not in text


def test_the_solved_notebook_scores_full_marks_and_the_blank_none(released, tmp_path):
    for folder, total in ("instructor", "5"), ("student", "0"):
        rows = grade(released / folder / "small_master.ipynb", tmp_path / folder)
        assert rows["small_master"]["total"] == total


def test_the_notebook_has_a_place_for_the_students_id(released, tmp_path):
    blank = (released / "student" / "small_master.ipynb").read_text("utf-8")
    filled = blank.replace('student_id = \\"\\"', "student_id = “2021002”")
    files = {"in/hw.ipynb": filled, "class.csv": "学号,姓名\n2021002,李四\n"}
    rows = grade(
        hand_in(tmp_path, files) / "in", tmp_path / "out", "--roster", tmp_path / "class.csv"
    )
    assert [(student, row["file"]) for student, row in rows.items()] == [("2021002", "hw.ipynb")]


def test_a_students_check_works_in_any_locale(tmp_path):
    text = TEXT.replace("have", "have √").replace(
        "    assert middle(", "    θ = 1\n    assert θ * middle("
    )
    assert assign(hand_in(tmp_path, {"own.md": text}) / "own.md", tmp_path / "out") == 0
    code = "import otter\nslope = middle = lambda *a: 0\ngrader = otter.Notebook()\n"
    code += "print(ascii([grader.check(name).summary() for name in ('slope', 'middle')]))"
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    shown = subprocess.check_output(
        [sys.executable, "-c", code],
        cwd=tmp_path / "out/student",
        env=os.environ | locale,
        text=True,
    )
    assert "have \\u221a" in shown and "* middle([1, 2, 90])" in shown


def test_a_master_kept_in_the_book_or_the_package_is_not_in_the_wheel(tmp_path):
    ignored = shutil.ignore_patterns(".*", "_build", "notebooks", "tests", "__pycache__")
    copy = Project(shutil.copytree(PROJECT.root, tmp_path / "copy", ignore=ignored))
    places = "book/mine.md", "book/chapters/mine.md", "book/out/tests/q.py", "src/linbook/mine.md"
    hand_in(copy.root, dict.fromkeys(places, TEXT))
    with zipfile.ZipFile(copy.build_wheel(tmp_path)) as wheel:
        assert "linbook/_project/book/chapters/06_ridge.md" in wheel.namelist()
        assert not [name for name in wheel.namelist() if b"secret 31.5" in wheel.read(name)]


def test_the_gradescope_zip_installs_the_wheel_that_it_carries(released):
    with zipfile.ZipFile(released / "instructor" / "small_master-gradescope.zip") as package:
        wanted = yaml.safe_load(package.read("environment.yml"))["dependencies"][-1]["pip"]
        # `otter grade` builds its image from this before it adds the zip's files.
        assert "numpy>=2.0" in wanted and not [name for name in wanted if "/" in name]
        *_, install, run = package.read("run_autograder").decode().splitlines()
        assert install.endswith(f"--no-deps /autograder/source/files/{PROJECT.wheel_name}")
        assert run.endswith("run_otter.py")
        names = zipfile.ZipFile(package.open(f"files/{PROJECT.wheel_name}")).namelist()
    assert "linbook/cli.py" in names
    assert not [name for name in names if "coursework" in name and name.endswith(".md")]


@pytest.mark.slow
def test_otter_grades_with_that_zip(released, tmp_path):
    folder = released / "instructor"
    command = ["run", "-a", folder / "small_master-gradescope.zip", folder / "small_master.ipynb"]
    subprocess.run([sys.executable, "-m", "otter", *command], cwd=tmp_path, check=True)
    tests = json.loads((tmp_path / "results.json").read_text())["tests"]
    assert sum(test.get("score", 0) for test in tests) == 5


@pytest.mark.slow
def test_a_student_sees_a_hint_and_then_a_pass(tmp_path):
    assert assign(MASTER, tmp_path) == 0
    folder = tmp_path / "student"
    work = nbformat.read((folder / "small_master.ipynb").rename(folder / "mine.ipynb"), 4)
    work.cells += [nbformat.v4.new_code_cell(text) for text in (SLOPE, "grader.check('slope')")]
    NotebookClient(work).execute(cwd=str(folder))
    reports = [cell.outputs[0].data["text/plain"] for cell in work.cells if cell.get("outputs")]
    assert "Points on y = 2x" in reports[0] and "All test cases passed" in reports[-1]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("hidden: true", "hiden: true", "no setting 'hiden'"),
        ("hidden: true", "Hidden: true", "no setting 'Hidden'"),
        ("hidden: true", "hidden: ture", "true or false"),
        ("hidden: true", "hidden:true", "cell that begins"),
        ("hidden: true", "hidden: true\nhidden: false", "given twice"),
        (HIDDEN, '""" # BEGIN TEST CONFG\nhidden: true', "misspelt"),
        (HIDDEN, f"# The main test\n{HIDDEN}", "not at the top"),
        ("def test_outlier", "# HIDEN\ndef test_outlier", "misspelt"),
        ("def test_outlier(middle):", "def test_outlier(middle):\n    # HIDDEN", "not at the top"),
        ("  # SOLUTION", "", "no line is marked"),
        ("  # SOLUTION", "  # SOLUTON", "not one of Otter's solution markers"),
        ("  # SOLUTION", "  # solution", "not one of Otter's solution markers"),
        ("median(y)  # SOLUTION", "median(  # SOLUTION\n        y)", "not valid Python"),
        ("    # END SOLUTION\n", "", "do not pair up"),
        ("    # BEGIN SOLUTION\n", "", "do not pair up"),
        (raw("BEGIN SOLUTION"), "", "outside its block"),
        (raw("BEGIN SOLUTION"), raw("BEGIN SOLUTON"), "block markers"),
        (raw("BEGIN TESTS"), "", "outside its block"),
        (raw("BEGIN TESTS"), "# BEGIN TESTS\n", "Markers belong in raw cells"),
        (raw("END TESTS"), "", "marker is missing"),
        (raw("END QUESTION"), "", "marker is missing"),
        ("manual: true", "manaul: true", "no setting 'manaul'"),
        ("manual: true\n", "", "either tests or"),
        ("name: middle", "name: Slope", "is taken"),
        ("name: middle", "name: total", "is taken"),
        ("name: middle", "name: ../middle", "needs a name"),
        ("points: 3", "points: 0.5", "More points"),
        ("origin.\n", f"origin.\n\n{BODY}", "would hold the solution of slope"),
        ("    return np.median(y)", "    return np.median(y)\n    pass", "blank notebook passes"),
        ("np.median(y)", "np.mean(y)", "its solution fails test middle"),
        ("import numpy as np\n```", "import numpy as np\n1 / 0\n```", "ZeroDivisionError"),
    ],
)
def test_a_slip_in_the_master_releases_nothing(tmp_path, capsys, old, new, cause):
    assert old in TEXT
    master = hand_in(tmp_path, {"master.md": TEXT.replace(old, new, 1)}) / "master.md"
    assert assign(master, tmp_path / "out") == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_private_notebook_master_with_data_and_plain_assertions(tmp_path):
    master = jupytext.reads(TEXT, "md:myst")
    master.cells = [c for c in master.cells if "test_secret" not in c.source]
    for cell in master.cells:
        if "def test_" in cell.source:
            name, value = ("slope([1], [2])", 2) if "slope" in cell.source else ("middle([7])", 7)
            cell.source = f"assert {name} == {value} and open('data/n.txt').read() == 'n'"
    master.cells.insert(0, nbformat.v4.new_raw_cell("# ASSIGNMENT CONFIG\nfiles: [data/n.txt]"))
    path = (
        hand_in(tmp_path, {"data/n.txt": "n", "own.ipynb": nbformat.writes(master)}) / "own.ipynb"
    )
    assert assign(path, tmp_path / "out") == 0
    assert (tmp_path / "out/student/data/n.txt").exists()
    rows = grade(tmp_path / "out/instructor/own.ipynb", tmp_path / "grades", master=path)
    assert rows["own"]["total"] == "5"


def test_a_strangers_file_in_the_student_folder_is_neither_released_nor_deleted(tmp_path, capsys):
    hand_in(tmp_path, {"student/my solution.ipynb": "{}"})
    assert assign(MASTER, tmp_path) == 1
    assert "would be handed out" in capsys.readouterr().err
    assert [path.name for path in tmp_path.rglob("*.*")] == ["my solution.ipynb"]

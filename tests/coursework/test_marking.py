"""Running again: marks merge, work resumes, and nothing that a person typed is lost."""

import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from classroom import (
    MASTER,
    MIDDLE,
    SLOPE,
    grade,
    hand_in,
    notebook,
    read_rows,
    run_grade,
    write_rows,
)
from linbook.coursework._notebook import Cell
from linbook.coursework._written import written_answers


@pytest.fixture
def folders(tmp_path):
    hand_in(tmp_path / "in", {"007.ipynb": notebook(), "bo.ipynb": notebook(MIDDLE)})
    grade(tmp_path / "in", tmp_path / "out")
    return tmp_path / "in", tmp_path / "out"


def edit(path, **cells):
    """Change the first row, and save as a European spreadsheet does."""
    first, *rest = read_rows(path)
    rows = [first | {"student": "7"} | cells, *(dict.fromkeys(cells, "") | row for row in rest)]
    write_rows(path, rows, delimiter=";")


def test_marks_merge_and_outlast_a_regrade(folders, capsys):
    edit(folders[1] / "marking.csv", mark="2,5", comment="Say why.", marker="JK")
    assert grade(*folders)["007"]["total"] == "7.5"
    assert "Ran 0 notebooks" in capsys.readouterr().out
    assert grade(*folders, "--regrade", "007")["007"]["total"] == "7.5"
    assert "Ran 1 notebooks" in capsys.readouterr().out
    assert read_rows(folders[1] / "marking.csv")[0]["marker"] == "JK"
    assert "Say why." in (folders[1] / "feedback" / "007.html").read_text()


def test_a_mark_outlasts_a_new_answer_a_new_roster_and_a_lost_file(folders, tmp_path):
    edit(folders[1] / "marking.csv", mark="4")
    hand_in(folders[0], {"007.ipynb": notebook(MIDDLE, answer="Something else.")})
    row = grade(*folders)["007"]
    assert row["total"] == "6" and "answer changed" in row["note"]
    roster = hand_in(tmp_path, {"roster.csv": "id,login\nA1,007\nA2,bo\n"}) / "roster.csv"
    assert grade(*folders, "--roster", roster)["A1"]["why"] == "4"
    (folders[0] / "007.ipynb").unlink()
    assert list(grade(*folders)) == ["bo"]
    assert [row["mark"] for row in read_rows(folders[1] / "marking.csv")] == ["", "4"]


def test_a_mark_typed_into_the_grades_is_kept(folders):
    edit(folders[1] / "grades.csv", slope="1", why="3", note="Agreed in person")
    for options in (), ("--regrade", "007"):
        assert grade(*folders, *options)["007"]["total"] == "6"
    assert "Agreed in person" in (folders[1] / "grades.edited-1.csv").read_text()


@pytest.mark.parametrize("mark", ["5", "-1", "good", "nan"])
def test_an_impossible_mark_is_named_and_nothing_is_changed(folders, capsys, mark):
    edit(folders[1] / "marking.csv", mark=mark)
    before = (folders[1] / "marking.csv").read_bytes()
    assert run_grade(*folders) == 1
    assert f"{mark!r}, not a number from 0 to 4" in capsys.readouterr().err
    assert (folders[1] / "marking.csv").read_bytes() == before


def test_a_changed_test_regrades_everyone_and_another_assignment_is_refused(folders, tmp_path):
    text = MASTER.read_text().replace("90]) == 2", "90]) == 3")
    hand_in(tmp_path, {MASTER.name: text, "other.md": text})
    assert grade(*folders, master=tmp_path / MASTER.name)["bo"]["total"] == "0"
    assert run_grade(*folders, master=tmp_path / "other.md") == 1


def test_a_changed_library_regrades_everyone(folders, tmp_path, monkeypatch, capsys):
    hand_in(tmp_path, {"site-packages/another-1.0.dist-info/METADATA": ""})
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    grade(*folders)
    assert "Ran 2 notebooks" in capsys.readouterr().out.splitlines()[-4]


def test_a_zero_from_a_limit_says_so_and_a_larger_limit_regrades_it_alone(folders, capsys):
    slow = SLOPE.replace("\n", "\n    if len(x) == 3: __import__('time').sleep(2.5)\n", 1)
    hand_in(folders[0], {"bo.ipynb": notebook(slow, MIDDLE)})
    row = grade(*folders, "--seconds", 2)["bo"]
    assert (row["status"], row["total"]) == ("limit", "3") and "(--seconds 2)" in row["note"]
    for options, ran in (("--seconds", 9), 1), ((), 0):
        capsys.readouterr()
        row = grade(*folders, *options)["bo"]
        assert (row["status"], row["total"]) == ("graded", "5")
        assert f"Ran {ran} notebooks" in capsys.readouterr().out
    assert grade(*folders, "--seconds", 2)["bo"]["status"] == "limit"


@pytest.mark.parametrize("settle", ["accept", "clear", "change", "delete"])
def test_an_override_knows_which_submission_it_judged(folders, settle):
    sheet = folders[1] / "marking.csv"
    with sheet.open("a", encoding="utf-8") as file:
        file.write("bo,slope,,,1\n")
    hand_in(folders[0], {"bo.ipynb": notebook()})
    for _ in range(2):
        row = grade(*folders)["bo"]
        assert (row["status"], row["slope"]) == ("recheck", "1")
        assert "the tests give 3" in row["note"] and "changed after it was marked" in row["note"]
    cells = {"clear": {"check": ""}, "change": {"mark": "2"}, "delete": {"mark": ""}}
    first, *rest = read_rows(sheet)
    write_rows(sheet, [first | cells.get(settle, {}), *rest])
    grade(*folders, *["--accept", "bo"] * (settle == "accept"))
    row = grade(*folders)["bo"]
    assert (row["status"], row["slope"]) == (
        "graded",
        {"change": "2", "delete": "3"}.get(settle, "1"),
    )


def test_a_row_copied_for_another_student_is_theirs(folders):
    rows = read_rows(folders[1] / "marking.csv")
    write_rows(folders[1] / "marking.csv", [rows[0] | {"student": "bo", "mark": "1"}])
    found = grade(*folders)
    assert [found[student]["why"] for student in ("007", "bo")] == ["", "1"]
    write_rows(folders[1] / "marking.csv", [rows[0] | {"student": "boo", "mark": "1"}])
    assert [row["why"] for row in grade(*folders).values()] == ["", ""]


def test_a_persons_total_knows_the_marks_that_it_stood_for(folders):
    def status(*words):
        return grade(*folders, *words)["007"]["status"]

    why, total = ("--mark", "007", "why"), ("--mark", "007", "total")
    assert [status(*why, 4, *total, 7), status()] == ["graded"] * 2
    assert [status(*why, 0), status()] == ["recheck"] * 2
    assert [status(*total, 4), status(), status(*why, 1, *total, 5)] == ["graded"] * 3


@pytest.mark.parametrize("mark", ["2.5E+00", "２．５", " 2,50"])
def test_a_mark_is_read_as_spreadsheets_write_it(folders, mark):
    edit(folders[1] / "marking.csv", mark=mark)
    assert grade(*folders)["007"]["why"] == "2.5"


def test_a_sheet_saved_by_chinese_excel_names_its_option_and_keeps_its_comment(folders, capsys):
    sheet = folders[1] / "marking.csv"
    edit(sheet, mark="3", comment="写得好")
    sheet.write_bytes(sheet.read_text("utf-8").encode("gbk"))
    assert run_grade(*folders) == 1
    assert "--marking-encoding gb18030" in capsys.readouterr().err
    for _ in range(2):
        assert grade(*folders, "--marking-encoding", "gb18030")["007"]["why"] == "3"
    assert "写得好" in (folders[1] / "feedback" / "007.html").read_text("utf-8")


def test_results_are_never_written_among_the_submissions(folders, capsys):
    assert run_grade(folders[0], folders[0] / "out") == 1
    assert "never changed" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_process_and_resumes(tmp_path, capsys, how):
    files = {"a.ipynb": notebook(), "b.ipynb": notebook("while True: pass", SLOPE, MIDDLE)}
    arguments = ["grade", MASTER, hand_in(tmp_path / "in", files), "--out", tmp_path / "out"]
    options = ["--jobs", "1", "--seconds", "900"]
    command = [sys.executable, "-m", "linbook", *arguments, *options]
    heed_interrupts = partial(
        signal.signal, signal.SIGINT, signal.SIG_DFL
    )  # a background job won't
    with subprocess.Popen(command, preexec_fn=heed_interrupts) as grader:
        stored = tmp_path / "out" / ".linbook" / "outcomes"
        while len(list(stored.glob("*.json"))) < 2 and grader.poll() is None:  # the master's, a's
            time.sleep(0.1)
        time.sleep(1)
        descendants = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(how)
        grader.wait(timeout=60)
    _, alive = psutil.wait_procs(descendants, timeout=10)
    assert descendants and all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    assert grade(tmp_path / "in", tmp_path / "out", "--seconds", 3)["b"]["total"] == "5"
    assert "Ran 1 notebooks, and reused 1" in capsys.readouterr().out


BEGIN, END = "<!-- BEGIN QUESTION -->\n\nWhy?", "<!-- END QUESTION -->"
PROMPT = "_Type your answer here, replacing this text._"


@pytest.mark.parametrize(
    "texts",
    [
        ["Title", BEGIN, "Mine.", END],
        ["Title", BEGIN, f"{PROMPT} Mine.", END],
        ["Title", BEGIN, PROMPT, END, "Mine."],
        ["Title", f"{BEGIN}\n\nMine.", PROMPT],
        ["Title", "Mine."],
        ["Mine.", BEGIN, PROMPT, END],
    ],
)
def test_a_written_answer_is_found_wherever_it_was_typed(texts):
    blank = [Cell(False, text) for text in ("Title", BEGIN, PROMPT, END)]
    (answer,) = written_answers([Cell(False, text) for text in texts], blank, 1)
    assert answer.removeprefix("[Found elsewhere in the notebook]\n\n") == "Mine."
    assert written_answers(blank, blank, 1) == [""]

"""A results folder of format 1 opens whole.

format_1/ was written by commit d372c95, in two runs. Marks were typed into marking.csv between
them, and into both marking.csv and grades.csv after them.
"""

import json
import shutil
from pathlib import Path

import pytest

from classroom import grade, hand_in, notebook, read_rows, run_grade


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "course")


def regrade(folder):
    rows = grade(folder / "in", folder / "out", "--roster", folder / "roster.csv")
    return {
        s: [row[c] for c in ("status", "slope", "middle", "why", "total")]
        for s, row in rows.items()
    }


def test_every_mark_comment_and_choice_is_carried_over(folder):
    typed_over = (folder / "out" / "grades.csv").read_bytes()
    for _ in range(2):
        assert regrade(folder) == {
            "101": ["graded", "3", "2", "3", "8"],
            "102": ["graded", "1", "2", "2.5", "5.5"],
            "103": ["graded", "3", "1", "4", "8"],
            "104": ["graded", "3", "2", "", "4"],
            "105": ["recheck", "3", "2", "2", "7"],
            "106": ["missing", "", "", "", "0"],
        }
    sheet = {(r["student"], r["question"]): r for r in read_rows(folder / "out" / "marking.csv")}
    assert (sheet["101", "why"]["comment"], sheet["101", "why"]["marker"]) == ("'- 写得好", "JK")
    assert sheet["102", "slope"]["comment"] == "Right idea" and sheet["999", "why"]["mark"] == "4"
    assert sheet["103", "total"]["note"] == "Agreed in person" and not sheet["103", "total"]["mark"]
    assert sheet["104", "total"]["Seen"] == "yes"
    assert (folder / "out" / "grades.edited-1.csv").read_bytes() == typed_over
    assert json.loads((folder / "out/.linbook/record.json").read_bytes())["format"] == 2


def test_the_partial_totals_that_it_sent_are_replaced(folder):
    roster = (folder / "roster.csv").read_text().replace("0071,A,", "0071,A,10.00")
    hand_in(folder, {"roster.csv": roster.replace("0072,A,", "0072,A,4.00")})
    regrade(folder)
    sent = [row["Two averages (881)"] for row in read_rows(folder / "out" / "canvas.csv")]
    assert sent == ["18", "16", "11", "16", "8", "", "0"]


def test_an_old_override_clashes_with_a_new_submission(folder):
    hand_in(folder / "in", {"libo_102_55502_hw.ipynb": notebook()})
    assert regrade(folder)["102"] == ["recheck", "1", "2", "2.5", "5.5"]


def test_a_later_format_is_refused(folder, capsys):
    hand_in(folder, {"out/.linbook/record.json": '{"format": 3}'})
    assert run_grade(folder / "in", folder / "out") == 1
    assert "later version" in capsys.readouterr().err

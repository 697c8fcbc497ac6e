"""Reading class lists, matching files to them, and writing what the LMS imports."""

import io
import zipfile

import pytest

from classroom import MIDDLE, grade, hand_in, notebook, read_rows, run_grade
from linbook._commands import BookError
from linbook.coursework.students import _uploads
from linbook.coursework.students._roster import read_roster

PLAIN = "Student ID,Name\n007,José Núñez\n0420,李雷\n"
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Two averages (881),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,18.00,(read only)
"Lee, Ann",101,00071,alee,A,,50
"Lee, Ann",102,00072,alee2,A,,50
"=Ops, Bo",103,00073,bo,A,,50
"Ray, Cy",104,00074,cy,A,EX,50
"Two, Di",105,00075,di,A,,50
"""
MOODLE = """\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 11,Иван Петров,Submitted for grading - 2 hours late,,100.00,-,
Participant 12,Ann Lee,Submitted for grading,,100.00,-,Well done
Participant 13,Ann Lee,No submission,,100.00,-,
"""


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def course(tmp_path):
    def run(roster, files, *options):
        (tmp_path / "in.zip").write_bytes(zipped(files))
        if roster:
            options += "--roster", hand_in(tmp_path, {"roster.csv": roster}) / "roster.csv"
        rows = grade(tmp_path / "in.zip", tmp_path / "out", *options)
        return {student: (row["status"], row["total"]) for student, row in rows.items()}

    return run


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        f"sep=;\r\n{PLAIN.replace(',', ';')}".encode(),
        PLAIN.replace("Student ID,Name", "STUDENT_ID , name").replace("\n", "\r").encode(),
        f"Class list, autumn\n\n{PLAIN}\n,\n".encode(),
        f"{PLAIN}007,José Núñez\n".encode(),
        f"{PLAIN}Total,\n,Class average\n".encode(),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "roster.csv").write_bytes(data)
    students = read_roster(tmp_path / "roster.csv").students
    assert [(s.label, s.name) for s in students] == [("007", "José Núñez"), ("0420", "李雷")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("id,name\n1,José\n".encode("cp1252"), "CSV UTF-8"),
        (zipped({"xl/workbook.xml": ""}), "workbook"),
        (b"", "no header row"),
        (b"1,Ann\n2,Bo\n", "no header row"),
        (b"id,name\n", "no students"),
        (b"id,name\n1,Ann\n1,Bo\n", "two different students"),
        (b"name,group\nAnn Lee,A\nAnn Lee,B\n", "two different students"),
        (b"id,name\n1,Lee, Ann\n", "too many cells"),
        (b'id,name\n1,"Ann\n2,Bo\n', "stray quote"),
        (b"id,ID\n1,2\n", "two columns"),
        (b"id,name\n2.02601E+11,Ann\n", "rounded an ID"),
    ],
)
def test_a_doubtful_roster_is_refused_with_the_cause(tmp_path, data, cause):
    (tmp_path / "roster.csv").write_bytes(data)
    with pytest.raises(BookError, match=cause):
        read_roster(tmp_path / "roster.csv")


def test_canvas_from_download_to_import(course, tmp_path):
    files = {
        "leeann_LATE_101_678901_ridge-1.ipynb": notebook(),
        "leeann_102_678902_work.zip": zipped({"a/b.ipynb": notebook(MIDDLE), "a/x.csv": ""}),
        "leeann_102_678903_scan.pdf": "%PDF",
        "raycy_104_678904_ridge.ipynb": notebook(),
        "twodi_105_678905_ridge.ipynb": notebook(MIDDLE),
        "twodi_105_678906_ridge-1.ipynb": notebook(),
        "leeann_999_678907_ridge.ipynb": notebook(),
        "__MACOSX/._leeann_LATE_101_678901_ridge-1.ipynb": "\0",
    }
    assert course(CANVAS, files) == {
        "101": ("late", "5"),
        "102": ("graded", "2"),
        "103": ("missing", ""),
        "104": ("graded", "5"),
        "105": ("ambiguous", ""),
        "leeann_999_678907_ridge.ipynb": ("unmatched", "5"),
    }
    assert course(CANVAS, files, "--match", "twodi_105_678905_ridge.ipynb", "di")["105"][1] == "2"
    assert course(CANVAS, files)["105"] == ("graded", "2")
    assert (tmp_path / "out" / "canvas.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Two averages (881)",
        "Points Possible,,,,,18",
        '"Lee, Ann",101,00071,alee,A,10',
        '"Lee, Ann",102,00072,alee2,A,4',
        '"\'=Ops, Bo",103,00073,bo,A,',
        '"Ray, Cy",104,00074,cy,A,EX',
        '"Two, Di",105,00075,di,A,4',
    ]


def test_moodle_from_download_to_import(course, tmp_path):
    files = {
        "Иван Петров_11_assignsubmission_file/hw.ipynb": notebook(),
        "Ann Lee_12_assignsubmission_file_hw.ipynb": notebook(MIDDLE),
    }
    assert list(course(MOODLE, files).values()) == [("late", "5"), ("graded", "2"), ("missing", "")]
    rows = read_rows(tmp_path / "out" / "moodle.csv")
    assert [row["Grade"] for row in rows] == ["55.56", "22.22", ""]
    original = read_rows(tmp_path / "roster.csv")
    assert [row | {"Grade": ""} for row in rows] == original
    assert course(None, files) == {"Ann Lee": ("graded", "2"), "Иван Петров": ("graded", "5")}


def test_a_plain_roster_matches_ids_and_names_but_never_guesses(course):
    roster = f"{PLAIN}6,Ann Lee\n8,Mary Ann Lee\n9,Bo Li\n10,Bo Li\n11,Cy Ray\n"
    files = ["hw3 nunez jose", "0420/work", "06_ridge_Mary_Ann_Lee", "bo_li", "06_ridge"]
    files += ["Cy Ray_6_assignsubmission_file_/work"]
    found = course(roster, {f"{name}.ipynb": notebook() for name in files})
    assert {student: status for student, (status, _) in found.items()} == {
        **dict.fromkeys(["007", "0420", "8", "11"], "graded"),
        **dict.fromkeys(["6", "9", "10"], "missing"),
        **dict.fromkeys(["bo_li.ipynb", "06_ridge.ipynb"], "unmatched"),
    }


def test_with_no_roster_students_who_share_a_file_name_stay_apart(course):
    files = {"a/hw.ipynb": notebook(), "a/data.csv": "", "b/hw.ipynb": notebook(MIDDLE)}
    files["a/.ipynb_checkpoints/hw-checkpoint.ipynb"] = notebook(MIDDLE)
    assert course(None, files) == {"a/hw": ("graded", "5"), "b/hw": ("graded", "2")}


def test_names_in_a_zip_never_become_paths(course, tmp_path):
    outside = tmp_path / "outside.ipynb"
    assert len(course(None, {"../up.ipynb": notebook(), str(outside): notebook()})) == 2
    assert {path.name for path in tmp_path.iterdir()} == {"in.zip", "out"}


def test_a_zip_past_the_limit_is_refused(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(_uploads, "LARGEST_ZIP", 10**6)
    (tmp_path / "in.zip").write_bytes(zipped({"a.ipynb": " " * (10**6 + 1)}))
    assert run_grade(tmp_path / "in.zip", tmp_path / "out") == 1
    assert "unpacks to more than" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()

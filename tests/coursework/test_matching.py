"""Each file goes to the right student, or to nobody."""

import pytest

from classroom import MIDDLE, SLOPE, grade, hand_in, notebook, run_grade, zipped
from linbook.coursework.students import _uploads
from linbook.coursework.students._evidence import Evidence
from linbook.coursework.students._roster import read_roster

PLAIN = "Student ID,Name\n007,José Núñez\n0420,李雷\n"
ROSTERS = {
    "plain": "id,name,login\n6,Bo Li,bli\n7,Ann Lee,ann_l\n101,Cy Ng,cng\n8,Di Wu,d1\n9,Di Wu,d2",
    "chinese": "学号,姓名\n2021001,张三\n2021002,李四\n2021003,王五\n2021004,王五\n2021005,张三丰",
    "canvas": (
        "Student,ID,SIS User ID,Section,Group\n"
        '"Lee, Ann",101,s71,A,\n"Li, Bo",2,s72,A,\n'
        '"Ng, Cy",103,s73,A,Owls\n"Wu, Di",104,s74,A,Owls\n'
    ),
    "moodle": (
        "Identifier,Full name,Group,Grade\nParticipant 11,Ann Lee,Team A,\n"
        "Participant 12,Bo Li,Team A,\nParticipant 13,Cy Ng,Default group,\n"
    ),
    "no groups": "Identifier,Full name,Grade\nParticipant 11,Ann Lee,\nParticipant 13,Cy Ng,\n",
}
BB = "_attempt_2026-10-03-23-59-01_hw.ipynb"
D2L = " - Oct 3, 2026 959 PM"
DISPUTED = "disputed"


@pytest.mark.parametrize(
    ("roster", "path", "typed", "expected"),
    [
        ("plain", "06/ann_lee_ridge.ipynb", "", "7"),
        ("plain", "6/ann_lee_ridge.ipynb", "", DISPUTED),
        ("plain", "06/ridge.ipynb", "", ""),
        ("plain", "6.ipynb", "", "6"),
        ("plain", "bo li/ann_lee.ipynb", "", DISPUTED),
        ("plain", "101_ann_lee.ipynb", "", DISPUTED),
        ("plain", "hw_06_20261003_ann_lee.ipynb", "", "7"),
        ("plain", "06_ridge.ipynb", "7", "7"),
        ("plain", "ann_lee.ipynb", "6", DISPUTED),
        ("plain", "ann_lee.ipynb", "6,7", "6,7"),
        ("plain", "di_wu.ipynb", "", ""),
        ("plain", "di_wu.ipynb", "9", "9"),
        ("plain", "bli2.ipynb", "", ""),
        ("plain", "leeann_555_678901_hw.ipynb", "", "7"),
        ("plain", "leeann_101_678901_hw.ipynb", "", DISPUTED),
        ("plain", f"Week_6_ann_l{BB}", "", "7"),
        ("plain", f"Week 6_nobody{BB}", "7", ""),
        ("plain", f"101-6 - Ann Lee{D2L}/hw.ipynb", "", "7"),
        ("plain", f"55-66 - d2 - Di Wu{D2L} - hw.ipynb", "", "9"),
        ("plain", f"55-66 - Di Wu{D2L}/hw.ipynb", "", ""),
        ("plain", f"55-66 - Di Wu{D2L}/hw.ipynb", "8", "8"),
        ("plain", f"HW1_mei_cng{BB}", "", ""),
        ("chinese", "李四.ipynb", "2021099", DISPUTED),
        ("chinese", "2021002李四.ipynb", "", "2021002"),
        ("chinese", "2021003+王五.ipynb", "", "2021003"),
        ("chinese", "计科1班－李四２０２１００２岭回归.ipynb", "", "2021002"),
        ("chinese", "李四的作业6.ipynb", "", "2021002"),
        ("chinese", "张三丰.ipynb", "", "2021005"),
        ("chinese", "李四光.ipynb", "", ""),
        ("chinese", "王五.ipynb", "", ""),
        ("chinese", "2021001李四岭回归.ipynb", "", DISPUTED),
        ("chinese", "2021999李四.ipynb", "", DISPUTED),
        ("canvas", "team_2_101_55501_06_ridge.ipynb", "", "101"),
        ("canvas", "team_2_101_55501_06_ridge.ipynb", "s71,s72", "101,2"),
        ("canvas", "team_2_101_55501_06_ridge.ipynb", "s72", DISPUTED),
        ("canvas", "owls_LATE_104_55501_hw.ipynb", "", "103,104"),
        ("canvas", "leeann_101_55501_2021002_hw.ipynb", "", "101"),
        ("canvas", "leeann_101_55501_cs103_104.ipynb", "", "101"),
        ("canvas", "leeann_101_55501_cy_ng.ipynb", "", DISPUTED),
        ("canvas", "leeann_101_55501_hw.ipynb", "s73", DISPUTED),
        ("canvas", "leeann_101_55501_hw.ipynb", "s71,s73", "101"),
        ("canvas", "ngcy_101_55501_hw.ipynb", "", DISPUTED),
        ("canvas", "LATE_anon_k9Qr2_55502_06_ridge.ipynb", "", ""),
        ("canvas", "LATE_anon_k9Qr2_55502_06_ridge.ipynb", "s72", "2"),
        ("moodle", "Team A_13_assignsubmission_file/hw.ipynb", "", "11,12"),
        ("moodle", "Default group_assignsubmission_file/hw.ipynb", "", "13"),
        ("moodle", "Team A-Ann Lee_11_assignsubmission_file_/hw.ipynb", "", "11"),
        ("moodle", "Participant_12_assignsubmission_file/hw.ipynb", "", "12"),
        ("moodle", "Ann Lee_13_assignsubmission_file/hw.ipynb", "", DISPUTED),
        ("no groups", "Team A_13_assignsubmission_file/hw.ipynb", "", DISPUTED),
    ],
)
def test_whose_file_it_is(tmp_path, roster, path, typed, expected):
    students = read_roster(hand_in(tmp_path, {"r.csv": ROSTERS[roster]}) / "r.csv")
    upload = _uploads.Upload(_uploads._path(path), 0, bytes)
    verdict = Evidence(students, "06_ridge").weigh(upload, typed.split(",") if typed else [])
    owners = sorted(student.label.removeprefix("Participant ") for student in verdict.owners)
    assert (DISPUTED if verdict.is_disputed else ",".join(owners)) == expected


def test_a_dispute_leaves_both_students_without_a_total_until_it_is_settled(course):
    files = {"2021001张三.ipynb": notebook(student="２０２１００２")}
    found = course(ROSTERS["chinese"], files)
    assert found["2021001"] == found["2021002"] == found[next(iter(files))] == ("ambiguous", "")
    found = course(ROSTERS["chinese"], files, "--match", *files, "张三")
    assert (found["2021001"], found["2021002"]) == (("graded", "5"), ("missing", ""))


@pytest.mark.parametrize("words", [["101", "2"], ["101,2"], ["101", "--match", None, "Li, Bo"]])
def test_a_late_anonymous_file_can_be_matched_to_several_students(course, words):
    file = "LATE_anon_k9Qr2_55502_06_ridge.ipynb"
    course(ROSTERS["canvas"], {file: notebook()}, "--match", file, *(w or file for w in words))
    found = course(ROSTERS["canvas"], {file: notebook()})
    assert list(found.values()) == [("late", "5")] * 2 + [("missing", "")] * 2


def test_a_choice_between_notebooks_does_not_hide_a_later_one(course):
    files = {"007 a.ipynb": notebook(MIDDLE), "007 b.ipynb": notebook(SLOPE)}
    assert course(PLAIN, files, "--match", "007 b.ipynb", "007")["007"] == ("graded", "3")
    assert course(PLAIN, files | {"007 c.ipynb": notebook()})["007"] == ("ambiguous", "")


def test_receipts_and_earlier_attempts_make_no_students(course):
    first, last = (f"Week 6_ann_attempt_2026-10-0{day}-09-00-00" for day in (1, 2))
    files = {f"{first}.txt": "", f"{last}.txt": "", "Week 6_bo_attempt_2026-10-01-09-00-00.txt": ""}
    files |= {f"{first}_hw.ipynb": notebook(), f"{last}_hw.ipynb": notebook(MIDDLE)}
    assert course(None, files) == {"ann": ("graded", "2")}


def test_a_students_own_module_is_graded_with_the_notebook(course):
    work = notebook("from helper import slope", MIDDLE)
    files = {
        "leeann_101_55501_all.zip": zipped(
            {"hw/a.ipynb": work, "hw/helper.py": SLOPE, "x.csv": ""}
        ),
        "libo_2_55502_a.ipynb": work,
        "libo_2_55503_helper-1.py": SLOPE,
        "ngcy_103_55504_a.ipynb": work,
    }
    assert [total for _, total in course(ROSTERS["canvas"], files).values()] == ["5", "5", "2", ""]
    assert "Graded with helper.py. Not read" in course.rows["101"]["note"]


def test_a_zip_from_chinese_windows_names_its_option(tmp_path, capsys):
    data = zipped({"2021002XXXX.ipynb": notebook()}).replace(b"XXXX", "李四".encode("gbk"))
    (tmp_path / "in.zip").write_bytes(data)
    arguments = tmp_path / "in.zip", tmp_path / "out"
    assert run_grade(*arguments) == 1
    assert "--zip-encoding gb18030" in capsys.readouterr().err
    assert list(grade(*arguments, "--zip-encoding", "gb18030")) == ["2021002李四"]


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

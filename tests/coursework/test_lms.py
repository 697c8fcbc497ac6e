"""From each LMS's download to its import file, which takes final totals only."""

from classroom import MIDDLE, SLOPE, notebook, page_text, read_rows, zipped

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
Participant 12,Ann Lee,Submitted for grading,,100.00,-,"- good start\n- =1 "
Participant 13,Ann Lee,No submission,,100.00,-,
"""

ANN, WHY = {"leeann_101_678901_hw.ipynb": notebook()}, ("--mark", "101", "why")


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
    assert course(CANVAS, files, "--partial")["105"] == ("graded", "2")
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
    assert list(course(MOODLE, files, "--partial").values()) == [
        ("late", "5"),
        ("graded", "2"),
        ("missing", ""),
    ]
    rows = read_rows(tmp_path / "out" / "moodle.csv")
    assert [row["Grade"] for row in rows] == ["55.56", "22.22", ""]
    original = read_rows(tmp_path / "roster.csv")
    assert [row | {"Grade": ""} for row in rows] == original
    assert course(None, files) == {"Ann Lee": ("graded", "2"), "Иван Петров": ("graded", "5")}


def sent(tmp_path):
    return read_rows(tmp_path / "out" / "canvas.csv")[1]["Two averages (881)"]


def holding(grade):
    return CANVAS.replace("alee,A,,", f"alee,A,{grade},")


def test_no_partial_total_goes_out_unasked_and_the_final_one_replaces_it(course, tmp_path, capsys):
    course(CANVAS, ANN)
    assert sent(tmp_path) == "" and "No total is final" in capsys.readouterr().out
    course(CANVAS, ANN, "--partial")
    assert sent(tmp_path) == "10"
    course(holding("10.00"), ANN, *WHY, "3")
    assert sent(tmp_path) == "16"
    course(holding("16.00"), ANN, *WHY, "4")
    assert sent(tmp_path) == "18"


def test_a_grade_typed_into_the_lms_is_kept_until_the_teacher_says(course, tmp_path):
    course(holding("7"), ANN, *WHY, "3")
    assert sent(tmp_path) == "7" and "--overwrite=101" in page_text(tmp_path / "out/class.html")
    course(holding("7"), ANN, "--overwrite", "101")
    course(holding("7"), ANN)
    assert sent(tmp_path) == "16"


def test_a_total_that_needs_a_decision_waits_for_it(course, tmp_path):
    course(CANVAS, ANN, *WHY, "3")
    again = dict.fromkeys(ANN, notebook(answer="Another answer."))
    assert course(CANVAS, again)["101"] == ("recheck", "8") and sent(tmp_path) == ""
    assert course(CANVAS, again, "--accept", "101")["101"] == ("graded", "8")
    assert sent(tmp_path) == "16"


def test_an_old_roster_does_not_undo_a_later_import(course, tmp_path):
    course(CANVAS, ANN, "--partial")
    course(holding("10"), ANN, *WHY, "4")
    course(holding("10"), dict.fromkeys(ANN, notebook(answer="Another answer.")))
    assert "101" not in [row["ID"] for row in read_rows(tmp_path / "out" / "canvas.csv")]


def test_a_total_sent_for_the_wrong_student_is_pointed_out(course, tmp_path):
    course(CANVAS, ANN, "--partial")
    course(CANVAS, ANN, "--match", *ANN, "102")
    assert "An earlier canvas.csv gave them a total" in page_text(tmp_path / "out/class.html")


def test_moodles_groups_drafts_and_override_box(course, tmp_path, capsys):
    roster = (
        "Identifier,Full name,Status,Group,Grade,Last modified (grade)\n"
        "Participant 11,Ann Lee,Submitted for grading,Team A,,-\n"
        "Participant 12,Bo Li,Submitted for grading,Team A,,-\n"
        "Participant 13,Cy Ng,Draft (not submitted),Team B,,-\n"
    )
    files = {"Team A_13_assignsubmission_file/hw.ipynb": notebook()}
    files["Team B_11_assignsubmission_file/hw.ipynb"] = notebook(SLOPE)
    marks = "--mark", "Bo Li", "why", "4", "--mark", "Cy Ng", "why", "1"
    assert list(course(roster, files, *marks).values()) == [("graded", "9")] * 2 + [("draft", "4")]
    assert [row["Grade"] for row in read_rows(tmp_path / "out/moodle.csv")] == ["9", "9", ""]
    assert "Allow updating records that have been modified" in capsys.readouterr().out
    course(roster, files, "--accept", "Cy Ng")
    assert read_rows(tmp_path / "out/moodle.csv")[2]["Grade"] == "4"


def test_brightspace_from_download_to_import(course, tmp_path):
    column = "Two averages Points Grade <Numeric MaxPoints:90 Weight:10>"
    roster = f"OrgDefinedId,Username,Last Name,First Name,{column},End-of-Line Indicator\n"
    roster += "#2001,#ali,Li,Ann,,#\n#2002,#bng,Ng,Bo,,#\n"
    files = {"index.html": "", "2002-881 - Ann Li - Oct 3, 2026 959 AM/a.ipynb": notebook(MIDDLE)}
    files["2002-881 - Ann Li - Oct 3, 2026 1101 AM/a.ipynb"] = notebook()
    found = course(roster, files, "--mark", "ali", "why", "1")
    assert found == {"2001": ("graded", "6"), "2002": ("missing", "")}
    assert (tmp_path / "out/brightspace.csv").read_text().splitlines() == [
        f"OrgDefinedId,Username,{column},End-of-Line Indicator",
        *("#2001,#ali,60,#", "#2002,#bng,,#"),
    ]


def test_blackboard_from_download_to_import(course, tmp_path):
    column = "Two averages [Total Pts: 18 Score] |6617"
    roster = f"Last Name,First Name,Username,Student ID,Last Access,Availability,{column}\n"
    roster += "Li,Ann,a_li,2001,,Yes,Needs Grading\n"
    stem = "Two averages_a_li_attempt_2026-10-03-23-59-01"
    files = {f"{stem}.txt": "Name: Ann Li", f"{stem}_hw.ipynb": notebook()}
    assert course(roster, files, "--mark", "2001", "why", "4") == {"2001": ("graded", "9")}
    assert (tmp_path / "out/blackboard.csv").read_text().splitlines() == [
        f"Last Name,First Name,Username,Student ID,{column}",
        "Li,Ann,a_li,2001,18",
    ]

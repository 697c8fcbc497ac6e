"""Reading class lists as people save them."""

import pytest
from openpyxl import Workbook

from classroom import grade, hand_in, notebook, run_grade, zipped
from linbook._commands import BookError
from linbook.coursework.students._roster import Columns, read_roster

PLAIN = "Student ID,Name\n007,José Núñez\n0420,李雷\n"


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace(",", "\t").encode(),
        f"```csv\n{PLAIN}```\n".encode(),
        f"{PLAIN}合计,\n任课教师：,\n".replace("Student ID,Name", "学 号,姓　名").encode(),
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
        ("id,name\n1,José\n".encode("cp1252"), "--encoding gb18030"),
        (PLAIN.encode("utf-16"), "--encoding .* utf-16"),
        (b"\xd0\xcf\x11\xe0", "workbook is read if it is an .xlsx"),
        (b"matricule,nom\n1,Ann\n", "--id-column"),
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


def labels(roster):
    return [(student.label, student.name) for student in roster.students]


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
def test_another_encoding_is_read_once_it_is_named(tmp_path, capsys, encoding):
    (roster := tmp_path / "roster.csv").write_bytes("学号,姓名\n2021002,李四\n".encode(encoding))
    folders = hand_in(tmp_path / "in", {"李四.ipynb": notebook()}), tmp_path / "out"
    assert run_grade(*folders, "--roster", roster) == 1
    assert "--encoding" in capsys.readouterr().err
    assert grade(*folders, "--roster", roster, "--encoding", encoding)["2021002"]["name"] == "李四"


def test_a_workbook_with_a_title_numbers_for_ids_and_a_sheet_a_section(tmp_path):
    book = Workbook()
    book.active.append(["说明"])
    for rows in [[1, 2021001, "张三"], [2, 2021002.0, "李四"]], [[1, "0420", "王五"], ["合计"]]:
        sheet = book.create_sheet()
        for row in ["线性模型 名单"], [], ["序号", "学号", "姓名"], *rows:
            sheet.append(row)
    book.save(tmp_path / "class.XLSX")
    expected = [("2021001", "张三"), ("2021002", "李四"), ("0420", "王五")]
    assert labels(read_roster(tmp_path / "class.XLSX")) == expected


def test_a_damaged_workbook_is_named(tmp_path):
    (tmp_path / "class.xlsx").write_bytes(zipped({"xl/workbook.xml": ""}))
    with pytest.raises(BookError, match="cannot be read as a workbook"):
        read_roster(tmp_path / "class.xlsx")


def test_other_headings_can_be_named(tmp_path):
    roster = hand_in(tmp_path, {"r.csv": "id;Matricule;Nom\n1;A17;Ann Lee\n"}) / "r.csv"
    assert labels(read_roster(roster, named=Columns("matricule", "Nom"))) == [("A17", "Ann Lee")]
    with pytest.raises(BookError, match=r"--name-column: .* It has id, Matricule, Nom"):
        read_roster(roster, named=Columns(name="Prénom"))


def test_brightspaces_ids_lose_their_hash(tmp_path):
    text = "OrgDefinedId,Username,Last Name,First Name\n#2001,#ali,Li,Ann\n"
    assert labels(read_roster(hand_in(tmp_path, {"r.csv": text}) / "r.csv")) == [("2001", "Ann Li")]

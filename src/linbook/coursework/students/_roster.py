"""Read a class list: an export from an LMS, or a plain table."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from linbook._commands import BookError
from linbook.coursework._tables import Encoding, Row, Table, plain, read_table

Kind = Literal["canvas", "moodle", "brightspace", "blackboard", "plain"]

# In the order in which they are chosen to label a student.
_IDS = [
    *("identifier", "orgdefinedid", "org defined id", "学号", "學號", "学生学号", "学号/工号"),
    *("id", "student id", "studentid", "id number", "student number", "student no"),
    *("sid", "user id", "sis user id", "student", "username", "user name", "login", "netid"),
    *("sis login id", "email", "e-mail", "email address", "用户名", "邮箱", "电子邮箱"),
]
_NAMES = ["full name", "name", "student name", "姓名", "学生姓名"]
_GIVEN = ["first name", "firstname", "given name", "名"]
_FAMILY = ["last name", "lastname", "surname", "姓"]
_GROUPS = ["group", "group name", "team", "小组", "分组", "组别"]
_NOT_STUDENTS = re.compile(r"points possible|muted|manual posting.*|\W*|```.*|#\D.*", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(grand |class )?(totals?|average|mean):?|(合计|总计|总人数|平均).*|.*[:：].*", re.IGNORECASE
)


class Columns(NamedTuple):
    """The headings that the teacher has named."""

    id: str | None = None
    name: str | None = None
    group: str | None = None


@dataclass(frozen=True)
class Student:
    label: str
    name: str = ""
    aliases: tuple[str, ...] = ()  # every ID and form of the name that a file might carry
    group: str = field(default="", compare=False)
    row: Row = field(default_factory=dict, compare=False)  # as the roster has it


@dataclass(frozen=True)
class Roster:
    kind: Kind
    header: dict[str, str]
    students: list[Student]
    other_rows: list[Row]


def read_roster(path: Path, encoding: str = "utf-8", named: Columns = Columns()) -> Roster:  # noqa: B008
    ids, names, groups = (
        list(dict.fromkeys([plain(heading), *usual] if heading else usual))
        for heading, usual in zip(named, (_IDS, _NAMES, _GROUPS), strict=True)
    )
    cure = (
        f"{path} has no header row with a column such as id, 学号, name, 姓名 or email. "
        "Name yours with --id-column HEADING, and --name-column HEADING."
    )
    known = {*ids, *names, *_GIVEN, *_FAMILY}
    table = read_table(path, known, Encoding("--encoding", encoding), cure)
    for option, heading in named._asdict().items():
        if heading and plain(heading) not in table.header:
            there = ", ".join(table.header.values())
            raise BookError(f"--{option}-column: {path} has no {heading!r}. It has {there}.")
    kind, students, others = _kind(table), dict[str, Student](), []
    for row, raw in zip(table.rows, table.raw_rows, strict=True):
        if kind == "brightspace":
            row = {column: cell.removeprefix("#") for column, cell in row.items()}
        student = _student(row, raw, ids, names, groups)
        is_summary = _SUMMARY.fullmatch(student.label) and student.name in ("", student.label)
        if is_summary or _NOT_STUDENTS.fullmatch(student.label):
            others.append(row)
            continue
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", student.label, re.IGNORECASE):
            raise BookError(f"{path}: a spreadsheet has rounded an ID to {student.label}.")
        first = students.setdefault(student.label.casefold(), student)
        if first != student or (first.row != raw and student.label == student.name):
            raise BookError(f"{path} gives {student.label!r} to two different students.")
    if not students:
        raise BookError(f"{path} lists no students.")
    return Roster(kind, table.header, list(students.values()), others)


def _kind(table: Table) -> Kind:
    columns = table.header.keys()
    if {"id", "section"} <= columns and ("student" in columns or "lastname" in columns):
        return "canvas"
    if {"identifier", "grade"} <= columns:
        return "moodle"
    if {"orgdefinedid", "org defined id", "end-of-line indicator"} & columns:
        return "brightspace"
    has_points = any("[total pts:" in column for column in columns)
    if "username" in columns and (has_points or {"last access", "availability"} & columns):
        return "blackboard"
    return "plain"


def _student(row: Row, raw: Row, ids: list[str], names: list[str], groups: list[str]) -> Student:
    def first(columns: list[str]) -> str:
        return next((" ".join(row[column].split()) for column in columns if row.get(column)), "")

    name = first(names) or f"{first(_GIVEN)} {first(_FAMILY)}".strip() or first(["student"])
    own_ids = [row[column] for column in ids if row.get(column)]
    family, comma, given = name.partition(",")
    if not comma:
        given, _, family = name.rpartition(" ")
    forms = [name, f"{given} {family}", f"{family} {given}", f"{first(_FAMILY)} {first(_GIVEN)}"]
    aliases = [*own_ids, *(text.partition("@")[0] for text in own_ids), *forms]
    return Student(first(ids) or name, name, tuple(filter(str.strip, aliases)), first(groups), raw)

"""The marking sheet: the one home of a person's marks. Nothing typed into it is ever dropped."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from linbook._commands import BookError, digest, write_whole
from linbook.coursework._entries import TOTAL, Decision, Entry
from linbook.coursework._master import Assignment
from linbook.coursework._tables import (
    Encoding,
    Row,
    number_text,
    plain,
    read_number,
    read_own_table,
    table_bytes,
)
from linbook.coursework.students._directory import Directory, loose

SHEET = "marking.csv"
_COLUMNS = [
    *("student", "question", "answer", "out of", "mark", "comment"),
    *("check", "file", "key", "judged"),
]
_CLASH = "The mark {mark} was given to version {version}, and the {what} has changed since."
_CLASH_READ = re.compile(r"The mark (?P<mark>\S+) was given to version (?P<version>\S+), and ")


class MarkingSheet:
    def __init__(self, folder: Path, assignment: Assignment, encoding: Encoding) -> None:
        self.path, self._encoding = folder / SHEET, encoding
        self._points = {q.name: q.points for q in assignment.questions} | {TOTAL: assignment.points}
        self._names = {plain(name): name for name in self._points}
        self._header = {name: name.replace(" ", "_") for name in _COLUMNS}
        self.rows: list[Row] = []
        self._placed: dict[tuple[str, str], Row] = {}
        self.strays: list[Row] = []  # marked, but of no student or question in this run
        if self.path.exists():
            table = read_own_table(self.path, _COLUMNS, encoding)
            if lost := {"student", "question", "mark"} - table.header.keys():
                raise BookError(f"{self.path} has lost its column {min(lost)!r}.")
            self._header |= {k: name for k, name in table.header.items() if k not in _COLUMNS}
            self.rows = [defaultdict(str, row) for row in table.rows]
        for row in self.rows:
            if question := self.question(row["question"]):
                self.check_mark(row["mark"], question, f"{self.path}, for {row['student']}")

    def question(self, text: str) -> str | None:
        return self._names.get(plain(text))

    def check_mark(self, text: str, question: str, where: str) -> None:
        mark, points = read_number(text), self._points[question]
        if text and (mark is None or not 0 <= mark <= round(points, 4)):
            raise BookError(
                f"{where}: the mark for {question} is {text!r}, not a number from 0 to "
                f"{number_text(points)}."
            )

    def place(self, entries: list[Entry]) -> None:
        """Find each row's student: by its key, since spreadsheets alter IDs; by file; by name."""
        keys = {_key(entry.student.label): entry.student for entry in entries}
        files = {entry.file: entry.student for entry in reversed(entries) if entry.file}
        directory = Directory(entry.student for entry in entries)
        rows = sorted(filter(self._has_writing, self.rows), key=lambda row: row["key"] not in keys)
        for row in rows:
            named, keyed = directory.named(row["student"]), keys.get(row["key"])
            if keyed and named != {keyed} and not _is_mangled(row["student"], keyed.label):
                row |= {"key": "", "file": "", "judged": ""}  # another student's row, copied
            known = keys.get(row["key"]) or files.get(row["file"])
            found, question = {known} if known else named, self.question(row["question"])
            if len(found) != 1 or question is None:
                self.strays.append(row)
                continue
            label = next(iter(found)).label
            if self._placed.setdefault((label, question), row) != row:
                raise BookError(f"{self.path} has two rows for {label}, {question}. Delete one.")

    def row(self, label: str, question: str) -> Row:
        return self._placed.setdefault((label, question), defaultdict(str))

    def keep_stray(self, label: str, question: str) -> Row:
        self.strays.append(defaultdict(str, student=label, question=question, key=_key(label)))
        return self.strays[-1]

    def add_column(self, heading: str) -> str:
        """A column for the teacher's own use. Returns its name in the rows."""
        heading = f"my {heading}" if plain(heading) in _COLUMNS else heading
        self._header.setdefault(plain(heading), heading)
        return plain(heading)

    def merge_into(
        self, entries: list[Entry], shown: Mapping[str, Collection[str]], accepted: Collection[str]
    ) -> None:
        """`shown` has the versions of each student's work that the last run put before a marker."""
        for question, points in self._points.items():
            if question == TOTAL:  # the last, once all the marks that it stands for are in
                _share_within_groups(entries)
            for entry in entries:
                label = entry.student.label
                if question not in entry.answers and (label, question) not in self._placed:
                    continue
                row = self.row(label, question)
                row |= {"student": label, "question": question, "key": _key(label)}
                row |= {"out of": number_text(points), "file": entry.file or row["file"]}
                row["answer"] = entry.answers.get(question, row["answer"])
                entry.comments[question] = row["comment"]
                versions = [row["judged"], *shown.get(label, ()), entry.version(question)]
                judged = next(v for v in versions if v.startswith(f"{question}:"))
                _take_mark(entry, row, judged, is_accepted=label in accepted)

    def save(self, entries: list[Entry]) -> None:
        """Question by question, which is the fairest order in which to mark."""
        places = [(entry.student.label, question) for question in self._points for entry in entries]
        rows = [*(self._placed[place] for place in places if place in self._placed), *self.strays]
        table = [[row[name] for name in self._header] for row in [self._header, *rows]]
        write_whole(self.path, table_bytes(table, self._encoding.name))

    def _has_writing(self, row: Row) -> bool:
        return any(row[k] for k in self._header if k in ("mark", "comment") or k not in _COLUMNS)


def _take_mark(entry: Entry, row: Row, judged: str, *, is_accepted: bool) -> None:
    """A clash stands in the row until the mark is changed, or `check` is cleared."""
    question, mark = row["question"], read_number(row["mark"])
    current = row["judged"] = entry.version(question)
    if clash := _CLASH_READ.match(row["check"]):
        judged = f"{question}:{clash['version']}" if read_number(clash["mark"]) == mark else judged
        row["check"] = ""
    if mark is None:
        return
    entry.given[question], shown = mark, number_text(mark)
    earned = entry.earned.get(question)
    if question == TOTAL:
        marks = number_text(sum(entry.marks.values()))
        entry.notes.append(f"A person set the total; the questions add up to {marks}.")
        # From the run that first sees it, a total also rests on the other marks.
        current = row["judged"] = f"{current}/{shown}/{marks}"
        if judged.split("/")[1:2] != [shown]:
            judged = f"{judged.partition('/')[0]}/{shown}/{marks}"
    elif earned is not None:
        entry.notes.append(
            f"{question}: a person gave {shown}; the tests give {number_text(earned)}."
        )
    if judged == current or is_accepted:
        return
    what = "answer" if question in entry.answers else "work or its result"
    row["check"] = _CLASH.format(mark=shown, version=judged.partition(":")[2], what=what)
    text = f"{question}: The {what} changed after it was marked {shown}."
    entry.notes.append(text)
    entry.status = "recheck" if entry.status in ("graded", "late") else entry.status
    label = entry.student.label
    other = ("Mark it again", ["--mark", label, question, "MARK"])
    if earned is not None:
        other = (f"Take the tests' {number_text(earned)}", ["--mark", label, question, ""])
    entry.decisions.append(Decision(text, [other, (f"Keep {shown}", [f"--accept={label}"])]))


def _share_within_groups(entries: list[Entry]) -> None:
    """A group's written answer is marked once, in any member's row."""
    teams = defaultdict(list)
    for entry in (entry for entry in entries if entry.answers):
        teams[entry.file].append(entry)
    for team in teams.values():
        for question in team[0].answers:
            marked = [entry for entry in team if question in entry.given]
            if len({entry.given[question] for entry in marked}) == 1 and not marked[0].is_held:
                for entry in team:
                    entry.given[question] = marked[0].given[question]
                    entry.comments[question] = (
                        entry.comments[question] or marked[0].comments[question]
                    )


def _is_mangled(cell: str, label: str) -> bool:
    """Whether a spreadsheet could have made this of the label, as 7 of 007."""
    is_rounded = label.isdigit() and ("E+" in cell.upper() or cell[:15] == label[:15])
    return not cell or "?" in cell or is_rounded or loose(cell) == loose(label)


def _key(label: str) -> str:
    return f"k{digest(label)[:10]}"  # the letter keeps a spreadsheet from reading it as a number

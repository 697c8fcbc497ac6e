"""The totals, in the file that the LMS imports."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from linbook.coursework._entries import TOTAL, Entry
from linbook.coursework._master import Assignment
from linbook.coursework._tables import csv_text, guarded, number_text, plain, read_number
from linbook.coursework.students._roster import Roster, Student

# Canvas's importer wants these first, in this order and this case.
_CANVAS_COLUMNS = [
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
]
_MOODLE_COLUMNS = ["Identifier", "Grade", "Last modified (grade)"]
_END_OF_LINE = "End-of-Line Indicator"
# The LMS reads these back, so they stay exactly as they came. None is a student's own text.
_UNGUARDED = {"feedback comments", "identifier", "orgdefinedid", "org defined id"}
_HOW = {
    "canvas": "in the gradebook",
    "moodle": (
        "as a grading worksheet. For any import but the first, tick 'Allow updating records that "
        "have been modified more recently in Moodle than in the spreadsheet'"
    ),
    "brightspace": "under Grades",
    "blackboard": "in the gradebook",
}


@dataclass(frozen=True)
class _Layout:
    header: dict[str, str]
    column: str  # that takes the totals
    maximum: str  # as the roster states it
    first_rows: Callable[[float], list[list[str]]] = lambda _: []
    constants: dict[str, str] = field(default_factory=dict)


class Export:
    """A grade already in the roster is replaced only if it is one that an earlier run sent."""

    def __init__(
        self, roster: Roster, assignment: Assignment, sent: dict[str, list[float | str]]
    ) -> None:
        """`sent` has each student's earlier totals and, as text, other grades to replace."""
        self.name, self._roster, self._sent = f"{roster.kind}.csv", roster, sent
        self._layout = _LAYOUTS[roster.kind](roster, assignment)
        self._points = assignment.points
        self._out_of = read_number(self._layout.maximum) or assignment.points

    def ask_about_other_grades(self, entries: list[Entry], overwrite: Collection[str]) -> None:
        for entry in (
            e for e in entries if e.total is not None and self._is_foreign(e.student, e.total)
        ):
            label, there = entry.student.label, self._there(entry.student)
            if label not in overwrite:
                text = f"{self._roster.kind.title()} holds {there}, which did not come from here."
                replace = (f"Send {self._grade(entry.total)}", [f"--overwrite={label}"])
                entry.offer_acceptance(f"{text} It is kept.", replace, holds_total=False)
            else:
                self._sent.setdefault(label, []).append(there)

    def ask_about_withdrawn_totals(self, entries: list[Entry]) -> None:
        """An import cannot take a grade back, as it must when a file turns out to be another's."""
        for entry in (e for e in entries if e.total is None and self._sent.get(e.student.label)):
            text = (
                f"An earlier {self.name} gave them a total. Clear it in the LMS, or give another."
            )
            entry.offer_acceptance(
                text, ("Give one", ["--mark", entry.student.label, TOTAL, "MARK"])
            )

    def write(self, ready: list[Entry]) -> tuple[bytes, int]:
        """The file, and how many totals it holds."""
        layout, count = self._layout, 0
        table = [list(layout.header.values()), *layout.first_rows(self._out_of)]
        by_student = {entry.student: entry for entry in ready}
        for student in self._roster.students:
            row, entry = student.row | layout.constants, by_student.get(student)
            if entry and entry.total is not None and not self._is_foreign(student, entry.total):
                row[layout.column], count = self._grade(entry.total), count + 1
                if entry.total not in (sent := self._sent.setdefault(student.label, [])):
                    sent.append(entry.total)
            elif self._there(student) and not self._is_foreign(student, None):
                continue  # the roster may be older than the last import, which this would undo
            cells = ((name, row.get(name, "")) for name in layout.header)
            table.append([cell if name in _UNGUARDED else guarded(cell) for name, cell in cells])
        return csv_text(table).encode(errors="replace"), count

    def advice(self, path: object, count: int) -> list[str]:
        lms, students = self._roster.kind.title(), len(self._roster.students)
        if not count:
            return [
                f"No total is final, so {path} holds none yet. --partial sends the marks so far."
            ]
        how = _HOW[self._roster.kind]
        lines = [f"{path} holds {count} of {students} totals. Import it into {lms} {how}."]
        if self._out_of != self._points:
            lines.append(f"For {lms}, totals are scaled from {self._points:g} to {self._out_of:g}.")
        return lines

    def _grade(self, total: float | None) -> str:
        return number_text(round((total or 0) * self._out_of / (self._points or 1), 2))

    def _there(self, student: Student) -> str:
        there = student.row.get(self._layout.column, "").strip()
        return "" if re.match("(?i)needs (grading|marking)$|in progress$|-$", there) else there

    def _is_foreign(self, student: Student, total: float | None) -> bool:
        there, sent = self._there(student), self._sent.get(student.label, [])
        if not there or there in sent:
            return False
        totals = [known for known in (total, *sent) if isinstance(known, int | float)]
        return read_number(there) not in [float(self._grade(total)) for total in totals]


def _own_column(roster: Roster, assignment: Assignment, suffix: str) -> tuple[str, str] | None:
    """The export's column for this assignment: its name, and what `suffix` captures in it."""
    known = assignment.title, *assignment.other_titles, assignment.name
    titles = "|".join(re.escape(plain(text)) for text in known)
    found = (re.fullmatch(f"(?:{titles}){suffix}", name) for name in roster.header)
    return next(((match[0], match[1] or "") for match in found if match), None)


def _kept(roster: Roster, headings: list[str]) -> dict[str, str]:
    return {plain(heading): heading for heading in headings if plain(heading) in roster.header}


def _canvas(roster: Roster, assignment: Assignment) -> _Layout:
    column, _ = _own_column(roster, assignment, r"( \(\d+\))?") or (plain(assignment.title), "")
    header = _kept(roster, _CANVAS_COLUMNS) | {column: roster.header.get(column, assignment.title)}
    stated = (r for r in roster.other_rows if "points possible" in map(plain, r.values()))
    return _Layout(
        header,
        column,
        next(stated, {}).get(column, ""),
        lambda out_of: [["Points Possible", *[""] * (len(header) - 2), number_text(out_of)]],
    )


def _moodle(roster: Roster, assignment: Assignment) -> _Layout:
    header = roster.header | {plain(name): name for name in _MOODLE_COLUMNS}
    return _Layout(header, "grade", roster.students[0].row.get("maximum grade", ""))


def _brightspace(roster: Roster, assignment: Assignment) -> _Layout:
    new = f"{assignment.title} Points Grade"
    found = _own_column(roster, assignment, r" points grade(?: <.*?maxpoints:([\d.,]+).*)?")
    column, maximum = found or (plain(new), "")
    header = _kept(roster, ["OrgDefinedId", "Org Defined ID", "Username"])
    header |= {column: roster.header.get(column, new), plain(_END_OF_LINE): _END_OF_LINE}
    return _Layout(header, column, maximum, constants={plain(_END_OF_LINE): "#"})


def _blackboard(roster: Roster, assignment: Assignment) -> _Layout:
    found = _own_column(roster, assignment, r" \[total pts: (?:up to )?([\d.,]+).*")
    column, maximum = found or (plain(assignment.title), "")
    header = _kept(roster, ["Last Name", "First Name", "Username", "Student ID"])
    return _Layout(header | {column: roster.header.get(column, assignment.title)}, column, maximum)


_LAYOUTS = {
    "canvas": _canvas,
    "moodle": _moodle,
    "brightspace": _brightspace,
    "blackboard": _blackboard,
}

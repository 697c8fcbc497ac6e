"""One student's row of the results, and the table of all the rows."""

from dataclasses import dataclass, field
from typing import Literal

from linbook._commands import digest
from linbook.coursework._master import Assignment
from linbook.coursework._tables import number_text
from linbook.coursework.running._outcome import Outcome
from linbook.coursework.students._roster import Student

TOTAL = "total"

Status = Literal[
    "graded", "late", "limit", "draft", "recheck", "missing", "error", "ambiguous", "unmatched"
]


@dataclass
class Decision:
    """Something that only the teacher can settle."""

    text: str
    choices: list[tuple[str, list[str]]]  # what each does, and the options that do it
    holds_total: bool = True  # back from the LMS
    about: object = None  # if --accept can settle it: all that the acceptance rests on
    link: str = ""

    @property
    def token(self) -> str:
        return digest(self.about)


@dataclass
class Entry:
    student: Student
    status: Status
    file: str = ""
    problem: str = ""  # what the student is told, if there is no grade
    is_late: bool = False
    is_stray: bool = False  # the row is a file's, whose student is not known
    outcome: Outcome | None = None
    earned: dict[str, float] = field(default_factory=dict)  # from the tests
    given: dict[str, float] = field(default_factory=dict)  # by a person; may hold TOTAL
    answers: dict[str, str] = field(default_factory=dict)
    untried: set[str] = field(default_factory=set)  # questions left as they were handed out
    comments: dict[str, str] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    code: str = ""  # a digest of all that was run
    total: float | None = None  # the marks so far; None is not zero
    is_complete: bool = False  # no mark is still to come

    @property
    def marks(self) -> dict[str, float]:
        return {name: mark for name, mark in (self.earned | self.given).items() if name != TOTAL}

    @property
    def is_held(self) -> bool:
        return any(decision.holds_total for decision in self.decisions)

    def add_up(self, assignment: Assignment) -> None:
        """Work that could not be run has no total, unless a person gives one or marks it all."""
        marks = self.marks
        if all(q.name in marks for q in assignment.autograded) and (marks or self.outcome):
            self.total = sum(marks.values())
        self.total = self.given.get(TOTAL, self.total)
        self.is_complete = TOTAL in self.given or len(marks) == len(assignment.questions)

    def version(self, question: str) -> str:
        """Changes with whatever a person's mark for this question would have judged."""
        if question in self.answers:
            return answer_version(question, self.answers[question])
        earned = self.earned.get(question)
        judged = (self.earned, self.answers) if question == TOTAL else earned
        return f"{question}:{digest([self.code, judged])[:8]}"

    def offer_acceptance(self, text: str, *choices: tuple[str, list[str]], **more: object) -> None:
        """A decision that --accept settles, until the submission or its results change."""
        result = "Leave it with no total" if self.total is None else "Accept it as it stands"
        accept = (result, [f"--accept={self.student.label}"])
        about = [self.student.label, text, self.code, self.earned]
        self.decisions.append(Decision(text, [*choices, accept], about=about, **more))  # type: ignore[arg-type]


def answer_version(question: str, answer: str) -> str:
    return f"{question}:{digest(answer.split())[:8]}"


def grade_rows(assignment: Assignment, entries: list[Entry]) -> list[list[str]]:
    names = [question.name for question in assignment.questions]
    rows = [["student", "name", "status", *names, TOTAL, "flag", "note", "file"]]
    for entry in entries:
        marks = [*map(entry.marks.get, names), entry.total]
        late = "It was late." if entry.is_late and entry.status != "late" else ""
        notes = " ".join(filter(None, [entry.problem, *entry.notes, late]))
        who = [entry.student.label, entry.student.name, entry.status]
        rows.append([*who, *map(number_text, marks), " ".join(entry.flags), notes, entry.file])
    return rows

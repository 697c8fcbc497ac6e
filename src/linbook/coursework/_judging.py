"""From what a student handed in to their row of the results."""

import re
from dataclasses import dataclass, field

from linbook._commands import digest
from linbook.coursework._entries import TOTAL, Decision, Entry, Status
from linbook.coursework._master import Assignment
from linbook.coursework._notebook import (
    Cell,
    Program,
    Unreadable,
    read_cells,
    read_program,
)
from linbook.coursework._notices import notice
from linbook.coursework._written import written_answers
from linbook.coursework.running._outcome import Outcome
from linbook.coursework.students._matching import Submission
from linbook.coursework.students._uploads import Upload

_MOST_FILES_NAMED = 5
_MOST_HELPERS, _LARGEST_HELPER = 20, 1_000_000
_LONGEST_ANSWER = 30_000  # characters; a cell in Excel holds 32,767


@dataclass
class Work:
    """An entry, and what must be run to complete it."""

    entry: Entry
    cells: list[Cell] | None = None
    helpers: list[tuple[str, bytes]] = field(default_factory=list)

    def program(self) -> Program:
        """Parsed when it is wanted, since a class's syntax trees would fill the memory."""
        assert self.cells is not None
        return read_program(self.cells, self.helpers)


class _NoGrade(Exception):
    """Holds a status, and the reason to give the student."""


def prepare(submission: Submission, assignment: Assignment) -> Work:
    entry = Entry(submission.student, "graded", notes=list(submission.notes))
    entry.is_late = bool(submission.uploads) and submission.is_late
    work = Work(entry)
    try:
        notebook, work.cells = _the_notebook(submission, entry)
    except _NoGrade as reason:
        entry.status, entry.problem = reason.args
    else:
        work.helpers = _helpers(submission, notebook, entry)
        code = [(number, c.source) for number, c in enumerate(work.cells) if c.is_code]
        entry.code = digest([code, work.helpers])
        texts = written_answers(work.cells, assignment.blank, len(assignment.written))
        entry.answers = {q.name: _cut(t) for q, t in zip(assignment.written, texts, strict=True)}
        entry.status = "draft" if submission.is_draft else "late" if entry.is_late else "graded"
    _ask_whose(submission, entry)
    if entry.status == "ambiguous":
        work.cells, entry.answers = None, {}
    return work


def score(entry: Entry, outcome: Outcome, assignment: Assignment) -> None:
    if outcome.problem:
        entry.problem = outcome.problem
    else:
        entry.outcome = outcome
        entry.earned = {q.name: q.score(outcome.failures) for q in assignment.autograded}
    if outcome.earlier:
        names = ", ".join(outcome.earlier)
        entry.notes.append(f"{names}: marked at the check, since a later cell changes the answer.")
    if outcome.stops:
        entry.notes.append(_stops_text(outcome))
        if outcome.problem or any(outcome.failures.values()):
            _set_status(entry, "limit")


def ask_about_the_work(entry: Entry, outcome: Outcome | None) -> None:
    """Call this once a person's marks are in, since they settle some of it."""
    label, settled = entry.student.label, entry.is_complete and not entry.outcome
    if settled or TOTAL in entry.given:
        return
    if entry.status in ("missing", "error"):
        zero = ("Give a zero", ["--mark", label, TOTAL, "0"])
        entry.offer_acceptance(entry.problem, zero)
    if entry.status == "draft":
        entry.offer_acceptance("Moodle has it as a draft, which was never submitted.")
    if outcome and outcome.stops and (outcome.problem or any(outcome.failures.values())):
        larger = {"--seconds": 3 * outcome.seconds, "--memory": 2 * outcome.megabytes}
        options = [w for o, n in larger.items() if o in outcome.stops.values() for w in (o, str(n))]
        choices = [("Run it again with more", options)] if options else []
        entry.offer_acceptance(f"A limit may have cost marks. {_stops_text(outcome)}", *choices)


def _stops_text(outcome: Outcome) -> str:
    limits = {
        "--seconds": f"out of time (--seconds {outcome.seconds})",
        "--memory": f"out of memory (--memory {outcome.megabytes})",
    }
    stops = list(outcome.stops.items())[:_MOST_FILES_NAMED]
    return " ".join(f"{where}: ran {limits.get(by, 'out of disk space')}." for where, by in stops)


def _set_status(entry: Entry, status: Status) -> None:
    if entry.status not in ("unmatched", "draft"):
        entry.status = status


def _ask_whose(submission: Submission, entry: Entry) -> None:
    if doubt := submission.doubt:
        file, suspects = submission.uploads[0].name, sorted(s.label for s in doubt.suspects)
        choices = [
            (f"It is {label}'s", _match(file, label)) for label in suspects[:_MOST_FILES_NAMED]
        ]
        if doubt.is_disputed and len(suspects) > 1:
            choices.append(("It is a group's", _match(file, *suspects)))
        if not suspects:
            choices.append(("Name its student", _match(file, "STUDENT")))
        entry.decisions.append(
            Decision(doubt.remark, [*choices, ("Ignore it", [f"--ignore={file}"])])
        )
        entry.notes.append("Settle it with --match FILE STUDENT.")
        entry.is_stray = True
        entry.status = "ambiguous" if doubt.is_disputed else "unmatched"
    for file, verdict in submission.claims:
        entry.notes.append(f"{file} may be theirs.")
        if entry.status == "missing" and (verdict.is_disputed or verdict.owners):
            entry.status, entry.problem = "ambiguous", notice("unsettled")
        if entry.status == "ambiguous" and verdict.owners:
            owners = sorted(student.label for student in verdict.owners)
            everyone = owners + sorted(student.label for student in verdict.suspects)
            choices = [("It is a group's", _match(file, *everyone))]
            choices.append((f"It is {', '.join(owners)}'s alone", _match(file, *owners)))
            entry.decisions.append(Decision(f"The notebook {file} lists them.", choices))
        elif submission.uploads and verdict.is_disputed:
            entry.decisions.append(
                Decision(f"{file} may be theirs too. Settle that file first.", [])
            )


def _match(file: str, *students: str) -> list[str]:
    return ["--match", f"./{file}" if file.startswith("-") else file, *students]


def _the_notebook(submission: Submission, entry: Entry) -> tuple[Upload, list[Cell]]:
    notebooks = [upload for upload in submission.uploads if upload.is_notebook]
    entry.file = "; ".join(u.name for u in notebooks or submission.uploads[:_MOST_FILES_NAMED])
    if not submission.uploads:
        raise _NoGrade("missing", notice("nothing"))
    if not notebooks:
        raise _NoGrade("error", notice("no notebook"))
    versions = map(_cells_or_reason, notebooks)
    first = next(versions)
    if any(version != first for version in versions):
        problem = notice("several", count=len(notebooks))
        choices = [(f"Grade {u.name}", _match(u.name, entry.student.label)) for u in notebooks]
        entry.decisions.append(Decision(problem, choices))
        entry.notes.append("Choose one with --match FILE STUDENT.")
        raise _NoGrade("ambiguous", problem)
    if isinstance(first, str):
        raise _NoGrade("error", first)
    entry.file = notebooks[0].name
    if len(notebooks) > 1:
        entry.notes.append(f"{len(notebooks)} notebooks were handed in, all alike.")
    return notebooks[0], first


def _cells_or_reason(upload: Upload) -> list[Cell] | str:
    try:
        return read_cells(upload.read())
    except Unreadable as error:
        return str(error)


def _helpers(submission: Submission, notebook: Upload, entry: Entry) -> list[tuple[str, bytes]]:
    """The student's own modules, by their paths from the notebook."""
    helpers: dict[str, bytes] = {}
    unread, home = [], notebook.own_name.parent
    for upload in (upload for upload in submission.uploads if not upload.is_notebook):
        path = upload.own_name
        is_below = path.is_relative_to(home) and ".." not in path.parts
        name = str(path.relative_to(home)) if is_below else path.name
        name = re.sub(r"-\d+\.py$", ".py", name)  # Canvas numbers a file that is sent again
        is_module = re.fullmatch(r"(\w{1,60}/){0,5}\w{1,60}\.py", name)
        try:
            if not is_module or upload.size > _LARGEST_HELPER or len(helpers) == _MOST_HELPERS:
                raise Unreadable
            helpers[name] = upload.read()
        except Unreadable:
            unread.append(upload.name)
    if helpers:
        entry.notes.append(f"Graded with {', '.join(helpers)}.")
    if unread:
        entry.notes.append(f"Not read: {', '.join(unread[:_MOST_FILES_NAMED])}.")
    return sorted(helpers.items())


def _cut(answer: str) -> str:
    if len(answer) > _LONGEST_ANSWER:
        return notice("cut", text=answer[:_LONGEST_ANSWER])
    return answer

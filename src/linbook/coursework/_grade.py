"""`linbook grade`: run what has not been run, merge the marks, and write the results."""

import os
import signal
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from linbook._commands import BookError
from linbook.coursework._entries import TOTAL, Entry
from linbook.coursework._flags import flag
from linbook.coursework._judging import Work, ask_about_the_work, prepare, score
from linbook.coursework._marking import MarkingSheet
from linbook.coursework._master import Assignment, load_assignment
from linbook.coursework._request import Request, one_student
from linbook.coursework._results import FORMAT, GRADES, Results
from linbook.coursework._tables import Encoding
from linbook.coursework._typed_over import TypedOver
from linbook.coursework._upgrade import upgrade_choices, upgrade_marks
from linbook.coursework.reports._report import Report
from linbook.coursework.running._batch import Batch
from linbook.coursework.running._probe import prove_confinement
from linbook.coursework.running._server import Server
from linbook.coursework.students._directory import Directory
from linbook.coursework.students._matching import gather
from linbook.coursework.students._roster import Roster, read_roster
from linbook.coursework.students._uploads import Upload, list_uploads


def grade(request: Request, server: Server) -> list[str]:
    """Returns the report's lines."""
    if request.out.resolve().is_relative_to(request.submissions.resolve()):
        raise BookError("--out must be outside the submissions, which are never changed.")
    roster = (
        read_roster(request.roster, request.encoding, request.columns) if request.roster else None
    )
    with ExitStack() as stack:
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        stack.callback(signal.signal, signal.SIGTERM, previous)
        skip = request.roster and request.roster.resolve()
        uploads = list_uploads(request.submissions, stack, request.zip_encoding, skip)
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        assignment = load_assignment(request.master, scratch)
        if server.is_confined:
            private = [request.master, request.submissions, request.out, request.roster, scratch]
            prove_confinement(server, list(filter(None, private)))
        results = Results(request.out, assignment.name)
        language, edition = results.language(request.language), assignment
        if not language.is_source:  # for its words alone: the master's own tests are what is run
            edition = load_assignment(request.master, scratch / "edition", language=language)
        upgrade_choices(results)
        _remember_choices(request, uploads, roster, results)
        submissions = gather(uploads, roster, results.record["choices"], assignment.name)
        works = [prepare(submission, assignment) for submission in submissions]
        return _Grading(request, assignment, results, works).run(server, roster, edition)


def _remember_choices(
    request: Request, uploads: list[Upload], roster: Roster | None, results: Results
) -> None:
    chosen: dict[str, list[str]] = defaultdict(list)
    directory = Directory(roster.students if roster else [])
    for file, *students in request.match:
        if not students:
            raise BookError(f"--match: name the student, or the students, after {file!r}.")
        for text in students:
            parts = [text] if directory.named(text) or not roster else text.split(",")
            chosen[file] += [one_student(directory, p, "--match") if roster else p for p in parts]
    names = {upload.name for upload in uploads}
    chosen |= {file: [] for file in request.ignore}
    for file, labels in chosen.items():
        if (name := file.removeprefix("./")) not in names:
            option = "--match" if labels else "--ignore"
            raise BookError(f"{option}: there is no {file!r}. Give the name as {GRADES} shows it.")
        results.choose(name, list(dict.fromkeys(labels)))


class _Grading:
    def __init__(
        self, request: Request, assignment: Assignment, results: Results, works: list[Work]
    ) -> None:
        self._request, self._assignment, self._results = request, assignment, results
        self._works, self._entries = works, [work.entry for work in works]
        self._directory = Directory(entry.student for entry in self._entries)

    def run(self, server: Server, roster: Roster | None, edition: Assignment) -> list[str]:
        request, results, assignment = self._request, self._results, self._assignment
        accepted, overwrite, again = map(self._students, ["accept", "overwrite", "regrade"])
        self._read_marks()  # to refuse a bad one now, not after the long part
        limits = results.limits(request.seconds, request.memory)
        results.save_record()
        batch = Batch(assignment, server, results)
        runnable = [work for work in self._works if work.cells is not None]
        programs = {work.entry.code: work.program for work in runnable}
        afresh = {entry.code for entry in self._entries if entry.student.label in again}
        solution = batch.run(programs, afresh, limits, request.jobs or os.cpu_count() or 1)
        outcomes = {code: outcome for code in programs if (outcome := batch.outcome(code))}
        for work in runnable:
            score(work.entry, outcomes[work.entry.code], assignment)
        exhibits = flag(self._works, assignment)

        sheet, moved = self._read_marks()  # again, since a person may have been marking meanwhile
        sheet.merge_into(self._entries, results.record["shown"], accepted)
        for entry in self._entries:
            entry.add_up(assignment)
            ask_about_the_work(entry, outcomes.get(entry.code))
        report = Report(request, assignment, edition, roster, self._entries, results.record["sent"])
        report.ask_about(solution, exhibits, sheet.strays, overwrite)
        for entry in self._entries:
            self._drop_accepted(entry, is_accepted=entry.student.label in accepted)
        files = report.files(exhibits)
        sheet.save(self._entries)
        self._remember_what_is_shown()
        results.write(files)
        ran = sum(work.entry.code in batch.ran for work in runnable)
        first = f"Ran {ran} notebooks, and reused {len(runnable) - ran} results."
        return [first, *edition.remarks, *moved, *results.remarks, *report.lines()]

    def _students(self, option: str) -> set[str]:
        texts = getattr(self._request, option)
        return {one_student(self._directory, text, f"--{option}") for text in texts}

    def _read_marks(self) -> tuple[MarkingSheet, list[str]]:
        """The sheet, with the marks from grades.csv and the command. Also, what was moved."""
        results, moved = self._results, []
        encoding = Encoding("--marking-encoding", self._request.marking_encoding)
        sheet = MarkingSheet(results.folder, self._assignment, encoding)
        upgrade_marks(results, sheet, self._works, self._assignment)
        sheet.place(self._entries)
        if results.was_edited(GRADES) and (original := results.private / GRADES).exists():
            typed = TypedOver(results.folder / GRADES, original, encoding, sheet)
            files = {entry.file: entry.student.label for entry in self._entries if entry.file}
            moved = typed.move_to_sheet({entry.student.label for entry in self._entries}, files)
        for student, name, mark in self._request.mark:
            label = one_student(self._directory, student, "--mark")
            if not (question := sheet.question(name)):
                raise BookError(f"--mark: there is no question {name!r}.")
            sheet.check_mark(mark, question, "--mark")
            sheet.row(label, question).update(mark=mark, check="")
        return sheet, moved

    def _drop_accepted(self, entry: Entry, *, is_accepted: bool) -> None:
        tokens = self._results.record["accepted"]
        if is_accepted:
            tokens += [d.token for d in entry.decisions if d.about and d.token not in tokens]
        entry.decisions = [d for d in entry.decisions if not d.about or d.token not in tokens]

    def _remember_what_is_shown(self) -> None:
        names = [*(question.name for question in self._assignment.questions), TOTAL]
        shown = {entry.student.label: list(map(entry.version, names)) for entry in self._entries}
        self._results.record |= {"shown": shown, "format": FORMAT}

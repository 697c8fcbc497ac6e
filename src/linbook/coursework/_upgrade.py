"""Bring a results folder of format 1 up to date. It stays of that format until a run ends."""

from linbook._commands import digest, file_digests
from linbook.coursework._entries import TOTAL, answer_version
from linbook.coursework._judging import Work
from linbook.coursework._marking import MarkingSheet
from linbook.coursework._master import Assignment
from linbook.coursework._results import FORMAT, GRADES, Results
from linbook.coursework._tables import Encoding, read_number, read_own_table

_CHANGED = "The answer changed after it was marked."
_UNKNOWN = "unknown"


def upgrade_choices(results: Results) -> None:
    for file, student in results.record.pop("matches", {}).items():
        results.choose(file, [student])


def upgrade_marks(
    results: Results, sheet: MarkingSheet, works: list[Work], assignment: Assignment
) -> None:
    """Format 1 did not record what a mark judged, nor which totals went to the LMS."""
    if results.record["format"] == FORMAT:
        return
    written = {question.name for question in assignment.written}
    for row in sheet.rows:
        if (
            row["key"]
            and not row["judged"]
            and (name := sheet.question(row["question"])) in written
        ):
            has_changed = row["check"] == _CHANGED
            row["judged"] = (
                f"{name}:{_UNKNOWN}" if has_changed else answer_version(name, row["answer"])
            )
    # A mark over the tests' judged this submission only if this submission has been run before.
    tests = digest(
        list(map(file_digests, [assignment.otter_folder / "tests", assignment.data_folder]))
    )
    for work in (work for work in works if work.cells is not None):
        run = results.private / "runs" / f"{digest([tests, work.entry.file, work.cells])}.json"
        if not run.exists():
            names = [*(question.name for question in assignment.questions), TOTAL]
            results.record["shown"][work.entry.student.label] = [f"{n}:{_UNKNOWN}" for n in names]
    # Every total went out, the first usually before a person had marked anything.
    if (last := results.private / GRADES).exists():
        earned = {w.entry.student.label: sum(w.entry.earned.values()) for w in works}
        for row in read_own_table(last, ["student", TOTAL], Encoding("")).rows:
            if (total := read_number(row[TOTAL])) is not None:
                marks = (read_number(t) for c, t in row.items() if sheet.question(c) in written)
                unmarked = total - sum(filter(None, marks))
                first = earned.get(row["student"], total)
                results.record["sent"][row["student"]] = [first, unmarked, total]

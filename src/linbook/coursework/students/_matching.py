"""Give each student their files. Where that is in doubt, say so and do not guess."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TypedDict

from linbook.coursework._notebook import Unreadable, declared_ids, read_cells
from linbook.coursework.students._evidence import Evidence, Verdict
from linbook.coursework.students._roster import Roster, Student
from linbook.coursework.students._uploads import Upload


class Choice(TypedDict):
    """The teacher's word on a file."""

    students: list[str]  # none, if it is to be ignored
    over: list[str] | None  # the files that it was preferred to; None until they are known


@dataclass
class Submission:
    student: Student
    uploads: list[Upload] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubt: Verdict | None = None  # there is a roster, and these files are nobody's for certain
    claims: list[tuple[str, Verdict]] = field(default_factory=list)  # files that may be theirs

    @property
    def is_late(self) -> bool:
        in_name = any(sender.is_late for upload in self.uploads for sender in upload.senders)
        return in_name or bool(re.search(r"\blate\b", self._status))

    @property
    def is_draft(self) -> bool:
        return self._status.startswith(("draft", "reopened"))

    @property
    def _status(self) -> str:
        return self.student.row.get("status", "").strip().lower()


def gather(
    uploads: list[Upload], roster: Roster | None, chosen: dict[str, Choice], assignment_name: str
) -> list[Submission]:
    """One submission a student, the roster's first."""
    ignored = {name for name, choice in chosen.items() if not choice["students"]}
    parcels = _parcels([upload for upload in uploads if upload.name not in ignored])
    if roster:
        submissions = _by_roster(
            parcels, roster, chosen, Evidence(roster, assignment_name, uploads)
        )
    else:
        submissions = _by_sender(parcels, chosen)
    order = {name: position for position, name in enumerate(chosen)}
    for submission in submissions:
        _keep_chosen(submission, chosen, order)
        _keep_last_attempt(submission)
    return submissions


def _by_roster(
    parcels: list[list[Upload]], roster: Roster, chosen: dict[str, Choice], evidence: Evidence
) -> list[Submission]:
    by_student, strangers = {student: Submission(student) for student in roster.students}, []
    for parcel in parcels:
        leads = [upload for upload in parcel if upload.is_notebook] or parcel[:1]
        rest = [upload for upload in parcel if upload not in leads]
        is_settled = any(upload.name in chosen for upload in leads)
        for lead in leads:
            verdict = _chosen_for(lead, chosen, evidence) or evidence.weigh(lead, _declared(lead))
            if is_settled and not verdict.owners:
                continue
            notes = [verdict.remark] if verdict.remark else []
            if len(verdict.owners) > 1:
                notes.append(f"Group work of {', '.join(sorted(s.label for s in verdict.owners))}.")
            for student in verdict.owners:
                submission = by_student[student]
                submission.uploads += [u for u in (lead, *rest) if u not in submission.uploads]
                submission.notes += [note for note in notes if note not in submission.notes]
            for student in verdict.suspects:
                by_student[student].claims.append((lead.name, verdict))
            if not verdict.owners:
                strangers.append(Submission(Student(lead.name), [lead, *rest], notes, verdict))
    return [*by_student.values(), *strangers]


def _chosen_for(upload: Upload, chosen: dict[str, Choice], evidence: Evidence) -> Verdict | None:
    if upload.name not in chosen:
        return None
    found = [evidence.directory.named(label) for label in chosen[upload.name]["students"]]
    if any(len(students) != 1 for students in found):
        return Verdict(remark="The student that --match gave it to is not on this roster.")
    return Verdict(frozenset().union(*found))


def _declared(upload: Upload) -> list[str]:
    try:
        return declared_ids(read_cells(upload.read())) if upload.is_notebook else []
    except Unreadable:
        return []


def _keep_chosen(submission: Submission, chosen: dict[str, Choice], order: dict[str, int]) -> None:
    """The latest choice sets aside the student's other notebooks, but none that came after it."""
    notebooks = [upload.name for upload in submission.uploads if upload.is_notebook]
    if picked := [name for name in notebooks if name in chosen]:
        choice = chosen[last := max(picked, key=order.__getitem__)]
        if choice["over"] is None:
            choice["over"] = [name for name in notebooks if name != last]
        if aside := [name for name in notebooks if name in (choice["over"] or ())]:
            submission.notes.append(f"Set aside by --match: {', '.join(aside)}.")
            submission.uploads = [u for u in submission.uploads if u.name not in aside]


def _keep_last_attempt(submission: Submission) -> None:
    """Blackboard and Brightspace hand over every attempt, with its time."""
    times = {u: u.senders[0].when if u.senders else None for u in submission.uploads}
    attempts = {when for upload, when in times.items() if upload.is_notebook}
    if len(attempts) > 1 and None not in attempts:
        last = max(filter(None, attempts))
        submission.uploads = [upload for upload, when in times.items() if not when or when >= last]
        submission.notes.append(f"The last of {len(attempts)} attempts was graded.")


def _parcels(uploads: list[Upload]) -> list[list[Upload]]:
    """What came together: from one sender, in one zip, or in the folder of a lone notebook."""
    notebooks = {upload.path for upload in uploads if upload.is_notebook}
    counts = Counter(folder for path in notebooks for folder in path.parents[:-1])
    sole = {folder: path for path in notebooks for folder in path.parents if counts[folder] == 1}
    groups: dict[object, list[Upload]] = defaultdict(list)
    for upload in sorted(uploads, key=lambda upload: not upload.is_notebook):
        path = upload.path
        if upload.senders:
            groups[upload.senders[0].name, upload.senders[0].id].append(upload)
            continue
        if path not in notebooks and (folders := [f for f in path.parents if f in counts]):
            path = sole.get(folders[0], path)
        groups[path.parent, _stem(path)].append(upload)
    return list(groups.values())


def _by_sender(parcels: list[list[Upload]], chosen: dict[str, Choice]) -> list[Submission]:
    """With no roster, a student is known by their file's name, or by what --match called them."""
    counts = Counter(_label(parcel[0]) for parcel in parcels)
    submissions: dict[str, Submission] = {}
    for parcel in parcels:
        first = parcel[0]
        is_unique = counts[_label(first)] == 1
        labels = [_label(first) if is_unique else str(first.path.parent / _stem(first.path))]
        for upload in parcel:
            if upload.name in chosen and len(chosen[upload.name]["students"]) > 1:
                labels = chosen[upload.name]["students"]
        for label in labels:
            student = Student(label, ", ".join(_declared(first)))
            submissions.setdefault(label, Submission(student)).uploads += parcel
    return [submissions[label] for label in sorted(submissions)]


def _label(upload: Upload) -> str:
    sender = upload.senders[0] if upload.senders else None
    if sender is None or sender.lms in ("canvas", "anonymous"):
        return _stem(upload.path)
    return sender.name.rpartition("_")[2] if sender.lms == "blackboard" else sender.name


def _stem(path: PurePosixPath) -> str:
    return re.sub(r"(?i)\.ipynb$", "", path.stem)

"""What an LMS writes into the name of a file that it hands over."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

_MOODLE = re.compile(
    r"(?P<name>[^/]*?)(_(?P<id>\d+))?_assignsubmission_[a-z]*[_/]*(?P<file>.*)", re.DOTALL
)
_BLACKBOARD = re.compile(
    r"(?P<name>[^/]*)_attempt_(?P<date>\d{4}(-\d\d){5})(_(?P<file>.*)|\.txt)", re.DOTALL
)
_BRIGHTSPACE = re.compile(
    r"(?<![^/])(?P<id>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<date>[^/]*?\b\d{4}\b[^/]*?\d[^/]*?)"
    r"( - |/)(?P<file>.*)",
    re.DOTALL,
)
_ANONYMOUS = re.compile(r"(?P<late>late_)?anon_(?P<id>[a-z\d]{5})_\d+_(?P<file>.*)", re.IGNORECASE)
_CANVAS_NUMBERS = re.compile(
    r"(?=(?P<late>_late)?_(?P<id>[1-9]\d*)_(?P<n>\d{3,})_(?P<file>.*))", re.I
)
_LONGEST_PATH = 600  # no LMS writes more, and the patterns are slow on more
_DATES = ("%Y-%m-%d-%H-%M-%S", "%b %d, %Y %I%M %p", "%d %B, %Y %I%M %p", "%d %b, %Y %I%M %p")


@dataclass(frozen=True)
class Sender:
    lms: str
    name: str  # of a student or a group; Blackboard puts the assignment's title before it
    id: str
    file: str  # as the student named it
    is_late: bool = False
    when: datetime | None = None


def read_senders(path: PurePosixPath) -> list[Sender]:
    """The readings of a path. Only Canvas's names can have more than one."""
    if len(str(path)) > _LONGEST_PATH:
        return []
    for lms, pattern in (
        ("moodle", _MOODLE),
        ("blackboard", _BLACKBOARD),
        ("brightspace", _BRIGHTSPACE),
    ):
        if found := pattern.search(str(path)):
            parts: dict[str, Any] = {"id": "", "date": ""} | found.groupdict("")
            return [
                Sender(lms, parts["name"], parts["id"], parts["file"], when=_date(parts["date"]))
            ]
    if found := _ANONYMOUS.match(path.name):
        return [Sender("anonymous", "", found["id"], found["file"], bool(found["late"]))]
    readings: dict[int, re.Match[str]] = {}
    for found in _CANVAS_NUMBERS.finditer(path.name):
        readings.setdefault(found.start("id"), found)  # the first has the word LATE, if any does
    # In team_2_101_55501_ the last number is the attachment's, since Canvas has thousands.
    likely = [found for found in readings.values() if len(found["n"]) > 3] or readings.values()
    return [
        Sender("canvas", path.name[: m.start()], m["id"], m["file"], bool(m["late"]))
        for m in likely
    ]


def _date(text: str) -> datetime | None:
    padded = re.sub(r" (\d{3} [AP]M)$", r" 0\1", text.strip())
    for form in _DATES:
        with suppress(ValueError):
            return datetime.strptime(padded, form)
    return None

"""The folder of results, and what it remembers from one run to the next."""

import json
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

from linbook._commands import BookError, digest, write_whole
from linbook._language import ENGLISH, Language, find_language
from linbook.coursework.running._outcome import Limits, Outcome

FORMAT = 2
GRADES = "grades.csv"


class Results:
    """`record` is described in docs/coursework.md."""

    def __init__(self, folder: Path, assignment_name: str) -> None:
        self.folder, self.private = folder, folder / ".linbook"
        self.remarks: list[str] = []
        self.record: dict[str, Any] = {"format": FORMAT, "assignment": assignment_name}
        self.record |= {"written": {}, "choices": {}, "shown": {}, "sent": {}}
        self.record |= {"accepted": [], "limits": asdict(Limits()), "language": ENGLISH.code}
        if (path := self.private / "record.json").exists():
            self.record |= json.loads(path.read_bytes())
        if self.record["format"] > FORMAT:
            raise BookError(f"{folder} was written by a later version of linbook.")
        if (other := self.record["assignment"]) != assignment_name:
            raise BookError(f"{folder} holds the grades of {other}. Choose another --out.")

    def save_record(self) -> None:
        write_whole(self.private / "record.json", json.dumps(self.record, indent=1).encode())

    def limits(self, seconds: int | None, megabytes: int | None) -> Limits:
        """A limit that was once given stays, or the next plain run would take marks away."""
        stored = self.record["limits"]
        stored |= {k: v for k, v in {"seconds": seconds, "megabytes": megabytes}.items() if v}
        return Limits(**stored)

    def language(self, given: Language | None) -> Language:
        """That of the feedback, which stays as it was last given."""
        if given:
            self.record["language"] = given.code
        try:
            return find_language(self.record["language"])
        except ValueError as error:
            raise BookError(f"{self.folder}: {error} Choose one with --language.") from None

    def choose(self, file: str, students: list[str]) -> None:
        self.record["choices"].pop(file, None)  # the order records which choice came last
        self.record["choices"][file] = {"students": students, "over": None}

    def outcome(self, key: str) -> Outcome | None:
        path = self.private / "outcomes" / f"{key}.json"
        return Outcome(**json.loads(path.read_bytes())) if path.exists() else None

    def save_outcome(self, key: str, outcome: Outcome) -> None:
        write_whole(self.private / "outcomes" / f"{key}.json", json.dumps(asdict(outcome)).encode())

    def write(self, files: dict[str, bytes]) -> None:
        """Replace the last run's files. Any that a person has changed is first set aside."""
        for name in sorted(self.record["written"].keys() | files.keys()):
            path = self.folder / name
            if self.was_edited(name) and path.read_bytes() != files.get(name):
                copies = (path.with_stem(f"{path.stem}.edited-{n}") for n in count(1))
                copy = path.rename(next(copy for copy in copies if not copy.exists()))
                self.remarks.append(f"Your version of {name} is now {copy}.")
            if name in files:
                write_whole(path, files[name])
            elif path.resolve().is_relative_to(self.folder.resolve()):
                path.unlink(missing_ok=True)
        write_whole(self.private / GRADES, files[GRADES])
        self.record["written"] = {name: digest(data) for name, data in files.items()}
        self.save_record()

    def was_edited(self, name: str) -> bool:
        path = self.folder / name
        return path.exists() and digest(path.read_bytes()) != self.record["written"].get(name)

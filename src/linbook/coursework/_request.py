"""What the teacher asked of `linbook grade`."""

from dataclasses import dataclass
from pathlib import Path

from linbook._commands import BookError
from linbook._language import Language
from linbook.coursework.students._directory import Directory
from linbook.coursework.students._roster import Columns


@dataclass(frozen=True)
class Request:
    """The command's arguments, under their own names."""

    master: Path
    submissions: Path
    out: Path
    roster: Path | None
    id_column: str | None
    name_column: str | None
    group_column: str | None
    encoding: str
    zip_encoding: str
    marking_encoding: str
    match: list[list[str]]
    ignore: list[str]
    mark: list[list[str]]
    accept: list[str]
    overwrite: list[str]
    regrade: list[str]
    partial: bool
    language: Language | None
    seconds: int | None
    memory: int | None
    jobs: int | None
    no_sandbox: bool

    @property
    def columns(self) -> Columns:
        return Columns(self.id_column, self.name_column, self.group_column)

    def command(self) -> list[str]:
        """The words that run it again, without the choices that the results remember."""
        words = [
            "linbook",
            "grade",
            str(self.master),
            str(self.submissions),
            "--out",
            str(self.out),
        ]
        kept = ["roster", "id_column", "name_column", "group_column", "jobs"]
        for name in [*kept, "encoding", "zip_encoding", "marking_encoding"]:
            if (value := getattr(self, name)) not in (None, "utf-8"):
                words += [f"--{name.replace('_', '-')}", str(value)]
        return words + ["--no-sandbox"] * self.no_sandbox


def one_student(directory: Directory, text: str, option: str) -> str:
    found = directory.named(text)
    if len(found) != 1:
        raise BookError(f"{option}: {len(found) or 'no'} students go by {text!r}. Use their ID.")
    return next(iter(found)).label

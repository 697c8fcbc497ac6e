"""grades.csv is output. Whatever a person types over it is moved to the marking sheet."""

from collections.abc import Collection, Iterator
from pathlib import Path

from linbook._commands import BookError
from linbook.coursework._entries import TOTAL
from linbook.coursework._marking import SHEET, MarkingSheet
from linbook.coursework._tables import Encoding, Row, read_number, read_own_table
from linbook.coursework.students._directory import Directory
from linbook.coursework.students._roster import Student

_KNOWN = ["student", "status", TOTAL]


class TypedOver:
    def __init__(
        self, edited: Path, original: Path, encoding: Encoding, sheet: MarkingSheet
    ) -> None:
        """Refuses at once a mark that is impossible, or whose student is in doubt."""
        self._sheet = sheet
        self._edits: list[tuple[Row, dict[str, str]]] = []  # the row as written, and what was typed
        table = read_own_table(edited, _KNOWN, encoding)
        self._header = table.header
        rows = read_own_table(original, _KNOWN, Encoding("")).rows
        before = {Student(row["student"]): row for row in rows}
        directory = Directory(before)
        by_file = {(row["name"], row["file"]): row for row in rows}
        for row in table.rows:
            label = row.get("student", "")
            found = [before[student] for student in directory.named(label)]
            if len(found) != 1:  # a spreadsheet has rounded the ID, or a person added the row
                found = [
                    by_file.get((row.get("name", ""), row.get("file", "")), {"student": label})
                ]
            was = found[0]
            typed = dict(self._changes(row, was))
            if not _is_new_total(typed, row, sheet):
                typed.pop(TOTAL, None)
            for column, text in typed.items():
                if "status" in was and (question := sheet.question(column)):
                    sheet.check_mark(text, question, f"{edited}, for {was['student']}")
            if typed:
                self._edits.append((was, typed))

    def move_to_sheet(self, labels: Collection[str], files: dict[str, str]) -> list[str]:
        """`files` gives each file's student in this run. Returns what to tell the teacher."""
        moved = []
        for was, typed in self._edits:
            label = was["student"] if was["student"] in labels else files.get(was.get("file", ""))
            rows: dict[str, Row] = {}
            for column, text in typed.items():
                question = self._sheet.question(column)
                place = question or TOTAL
                if place not in rows and label:
                    rows[place] = self._sheet.row(label, place)
                elif place not in rows:
                    rows[place] = self._sheet.keep_stray(was["student"], place)
                row = rows[place]
                if question and "status" in was:
                    _check_agreement(row["mark"], was.get(column, ""), text, f"{label}, {question}")
                    row["mark"] = text
                else:
                    row[self._sheet.add_column(self._header[column])] = text
            moved.append(f"Moved what you typed for {was['student']} from grades.csv to {SHEET}.")
        return moved

    def _changes(self, row: Row, was: Row) -> Iterator[tuple[str, str]]:
        for column, text in row.items():
            old = was.get(column, "")
            is_same_number = read_number(text) is not None and read_number(text) == read_number(old)
            is_ours = column in ("student", "name", "file")
            if text and text.split() != old.split() and not (is_same_number or is_ours):
                yield column, text


def _is_new_total(typed: dict[str, str], row: Row, sheet: MarkingSheet) -> bool:
    """A total that was only brought up to date with its row is no mark of its own."""
    marks = (read_number(text) for c, text in row.items() if sheet.question(c) not in (None, TOTAL))
    total = read_number(typed.get(TOTAL, ""))
    is_sum = total is not None and abs(total - sum(filter(None, marks))) < 1e-3
    return not is_sum or not any(sheet.question(c) not in (None, TOTAL) for c in typed)


def _check_agreement(in_sheet: str, was: str, typed: str, where: str) -> None:
    if read_number(in_sheet) not in (None, read_number(was), read_number(typed)):
        raise BookError(
            f"The mark for {where} was changed to {typed} in grades.csv and to {in_sheet} in "
            f"{SHEET}. Make them agree."
        )

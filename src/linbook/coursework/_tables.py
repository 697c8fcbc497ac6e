"""Tables as spreadsheets save them, and as it is safe for spreadsheets to open them."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from linbook._commands import BookError

_LARGEST_TABLE = 50_000_000  # bytes
_ROWS_ABOVE_HEADER = 50
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?", re.ASCII)
_SPACE_IN_CHINESE = re.compile(r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")

Row = dict[str, str]


class Encoding(NamedTuple):
    option: str  # that sets it
    name: str = "utf-8"


@dataclass(frozen=True)
class Table:
    """Rows are keyed by `plain` column names; `header` maps those to the names as written."""

    header: dict[str, str]
    raw_rows: list[Row]

    @property
    def rows(self) -> list[Row]:
        return [{name: cell.strip() for name, cell in row.items()} for row in self.raw_rows]


def plain(heading: str) -> str:
    words = unicodedata.normalize("NFKC", heading).replace("_", " ").casefold().split()
    return _SPACE_IN_CHINESE.sub("", " ".join(words))


def read_table(path: Path, known: Collection[str], encoding: Encoding, cure: str = "") -> Table:
    """The header is the row, in any sheet or under any usual separator, with most `known` names."""
    if path.stat().st_size > _LARGEST_TABLE:
        raise BookError(f"{path} is larger than {_LARGEST_TABLE // 10**6} MB.")
    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    try:
        grid = _from_workbook(path, known) if is_workbook else _from_text(path, known, encoding)
    except csv.Error as error:
        raise BookError(f"{path} is not valid CSV ({error}). Look for a stray quote.") from None
    if not grid:
        raise BookError(cure or f"{path} has no header row with any of these: {', '.join(known)}.")
    header, *body = grid
    names = [plain(cell) for cell in header]
    for name in set(known) & {name for name in names if names.count(name) > 1}:
        raise BookError(f"{path} has two columns called {name!r}.")
    for row in body:
        if "".join(row[len(names) :]).strip():
            raise BookError(f"{path} has too many cells in the row that begins {row[0]!r}.")
    names = [n if n and n not in names[:i] else f"column {i + 1}" for i, n in enumerate(names)]
    filled = (row + [""] * len(names) for row in body if "".join(row).strip() and row != header)
    return Table(
        dict(zip(names, map(str.strip, header), strict=True)),
        [dict(zip(names, row, strict=False)) for row in filled],
    )


def _from_text(path: Path, known: Collection[str], encoding: Encoding) -> list[list[str]]:
    try:
        text = path.read_bytes().decode(encoding.name).removeprefix("\ufeff")
    except UnicodeError:
        raise BookError(
            f"{path} is not text in {encoding.name}. Save it as 'CSV UTF-8', or name its encoding: "
            f"{encoding.option} gb18030 for Chinese Excel, cp1252 for Western Excel, or utf-16 for "
            "'Unicode Text' and Blackboard's .xls. A workbook is read if it is an .xlsx file."
        ) from None
    lines = io.StringIO(text, newline="").readlines()
    candidates = [
        (_known_in(row, known), -start, len(row), mark)
        for mark in ",;\t|"
        for start, line in enumerate(lines[:_ROWS_ABOVE_HEADER])
        for row in csv.reader([line], delimiter=mark, skipinitialspace=True)
    ]
    found, start, _, mark = max(candidates, key=lambda c: c[:3], default=(0, 0, 0, ","))
    csv.field_size_limit(_LARGEST_TABLE)
    rows = csv.reader(lines[-start:], delimiter=mark, skipinitialspace=True, strict=True)
    return list(rows) if found else []


def _from_workbook(path: Path, known: Collection[str]) -> list[list[str]]:
    from openpyxl import load_workbook

    try:
        with ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > _LARGEST_TABLE:
            raise ValueError(f"it unpacks to more than {_LARGEST_TABLE // 10**6} MB")
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
            for sheet in book:
                sheet.reset_dimensions()  # some programs misstate them
            sheets = {sheet.title: list(_texts(sheet.values)) for sheet in book}
    except Exception as error:  # openpyxl passes on those of zipfile and of its XML reader
        raise BookError(f"{path} cannot be read as a workbook: {error}.") from None
    headers = [
        (_known_in(row, known), -number, -start, title)
        for number, (title, rows) in enumerate(sheets.items())
        for start, row in enumerate(islice(rows, _ROWS_ABOVE_HEADER))
    ]
    found, _, start, title = max(headers, default=(0, 0, 0, ""))
    if not found:
        return []
    # A large class often has a sheet for each section, under the same header.
    header, grid = sheets[title][-start], []
    for rows in (rows for rows in sheets.values() if header in rows):
        grid += rows[rows.index(header) + 1 :]
    return [header + [""] * (max(map(len, [header, *grid])) - len(header)), *grid]


def _texts(rows: Iterable[Iterable[object]]) -> Iterator[list[str]]:
    for row in rows:
        whole = (int(v) if isinstance(v, float) and v.is_integer() else v for v in row)
        yield ["" if value is None else str(value) for value in whole]


def _known_in(row: list[str], known: Collection[str]) -> int:
    return len(set(map(plain, row)) & set(known))


def read_own_table(path: Path, known: Collection[str], encoding: Encoding) -> Table:
    """A table that `table_bytes` wrote, and that a person may since have saved again."""
    table = read_table(path, known, encoding)
    return Table(table.header, [{k: _unguarded(v) for k, v in row.items()} for row in table.rows])


def table_bytes(rows: Iterable[Sequence[str]], encoding: str = "utf-8") -> bytes:
    """For a spreadsheet. Excel needs a byte-order mark to read UTF-8."""
    text = csv_text([guarded(cell) for cell in row] for row in rows)
    return text.encode("utf-8-sig" if encoding == "utf-8" else encoding, errors="replace")


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _is_formula(cell: str) -> bool:
    return cell.lstrip().startswith(tuple("=+-@")) and cell != "-" and not _NUMBER.fullmatch(cell)


def guarded(cell: str) -> str:
    return f"'{cell}" if _is_formula(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _is_formula(cell[1:]) else cell


def read_number(cell: str) -> float | None:
    """A mark, with a decimal point or a decimal comma, in digits of either width."""
    text = unicodedata.normalize("NFKC", cell).strip().removeprefix("'")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def number_text(number: float | None) -> str:
    return "" if number is None else f"{round(number, 4):.10g}"

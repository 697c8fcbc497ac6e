"""List what was handed in. Zips are read in place, so no name in one becomes a path on disk."""

import io
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from linbook._commands import BookError
from linbook.coursework._notebook import Unreadable
from linbook.coursework._notices import notice
from linbook.coursework.students._senders import Sender, read_senders

LARGEST_ZIP = 2_000_000_000  # bytes, unpacked
LARGEST_FILE = 50_000_000
MOST_FILES = 50_000
_ZIP_ERRORS = (BadZipFile, zlib.error, LZMAError, RuntimeError, EOFError, OSError, ValueError)
_MOST_IN_A_STUDENTS_ZIP = 200
_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}


@dataclass(frozen=True, eq=False)
class Upload:
    path: PurePosixPath  # of the file that the student sent, which may be a zip
    size: int
    open: Callable[[], bytes]
    member: str = ""  # the file's name inside that zip

    @property
    def name(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @property
    def is_notebook(self) -> bool:
        return _is_notebook(self.name)

    @cached_property
    def senders(self) -> list[Sender]:
        return read_senders(self.path)

    @property
    def own_name(self) -> PurePosixPath:
        """Its path as the student had it."""
        return PurePosixPath(self.member or (self.senders[0].file if self.senders else self.path))

    def read(self) -> bytes:
        if self.size > LARGEST_FILE:
            raise Unreadable(notice("too large", megabytes=LARGEST_FILE // 10**6))
        try:
            return self.open()
        except _ZIP_ERRORS as error:
            raise Unreadable(notice("unreadable", error=error)) from None


def list_uploads(source: Path, stack: ExitStack, encoding: str, skip: Path | None) -> list[Upload]:
    """The files of a folder or zip, in order of name. A student's own zip gives its files."""
    if source.is_dir():
        paths = (p for p in source.rglob("*") if p.is_file() and p.resolve() != skip)
        uploads = [_on_disk(path, path.relative_to(source).as_posix()) for path in paths]
    elif source.suffix.lower() == ".zip":
        uploads = _members(source, stack, encoding)
    elif _is_notebook(source.name):
        uploads = [_on_disk(source, source.name)]
    else:
        source.stat()
        raise BookError(f"{source} is not a folder, a zip or a notebook.")
    kept = sorted((u for u in uploads if not _is_litter(u.path)), key=lambda upload: upload.name)
    if any(sender.lms == "brightspace" for upload in kept for sender in upload.senders):
        kept = [upload for upload in kept if upload.senders or upload.path.name != "index.html"]
    if not kept:
        raise BookError(f"{source} holds no submissions.")
    return [inner for upload in kept for inner in list(_unwrapped(upload)) or [upload]]


def _on_disk(path: Path, name: str) -> Upload:
    return Upload(_path(name), path.stat().st_size, path.read_bytes)


def _members(source: Path, stack: ExitStack, encoding: str) -> list[Upload]:
    try:
        archive = stack.enter_context(ZipFile(source, metadata_encoding=encoding))
    except UnicodeError:
        raise BookError(
            f"The names in {source} are not in {encoding}. Name their encoding: --zip-encoding "
            "gb18030 for a zip from Chinese Windows, or cp437 for one from Western Windows."
        ) from None
    except BadZipFile as error:
        raise BookError(f"Cannot read {source} ({error}). Unzip it, and give the folder.") from None
    files = [info for info in archive.infolist() if not info.is_dir()]
    if len(files) > MOST_FILES or sum(info.file_size for info in files) > LARGEST_ZIP:
        raise BookError(
            f"{source} unpacks to more than {LARGEST_ZIP // 10**9} GB or {MOST_FILES:,} files."
        )
    return [Upload(_path(i.filename), i.file_size, partial(archive.read, i)) for i in files]


def _unwrapped(upload: Upload) -> Iterator[Upload]:
    def read(member: str) -> bytes:
        with ZipFile(io.BytesIO(upload.read())) as archive:
            return archive.read(member)

    if upload.path.suffix.lower() != ".zip":
        return
    try:
        with ZipFile(io.BytesIO(upload.read())) as archive:
            files = archive.infolist()
    except (Unreadable, *_ZIP_ERRORS):
        return  # it is then reported as a file that is not a notebook
    kept = [info for info in files if not info.is_dir() and not _is_litter(_path(info.filename))]
    kept.sort(key=lambda info: (not _is_notebook(info.filename), not info.filename.endswith(".py")))
    if kept and _is_notebook(kept[0].filename) and sum(i.file_size for i in files) <= LARGEST_ZIP:
        for info in kept[:_MOST_IN_A_STUDENTS_ZIP]:
            name = str(_path(info.filename))
            yield Upload(upload.path, info.file_size, partial(read, info.filename), name)


def _path(name: str) -> PurePosixPath:
    text = name.encode(errors="replace").decode().replace("\\", "/")
    return PurePosixPath(unicodedata.normalize("NFC", text).lstrip("/"))


def _is_notebook(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".ipynb.txt", ".ipynb.json"))  # as browsers save them


def _is_litter(path: PurePosixPath) -> bool:
    if path.match("tests/*.py") or path.match("linbook-*.whl"):  # handed out with the notebook
        return True
    if any(sender.lms == "blackboard" and not sender.file for sender in read_senders(path)):
        return True  # a receipt
    return any((p[0] == "." and p != "..") or p.lower() in _LITTER for p in path.parts)

"""Keep two working folders alike, so that a test and an answer can pass each other a file."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

_MOST_BYTES = 50_000_000
_MOST_FILES = 200

Files = list[tuple[str, bytes]]


def write_files(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    for name, data in files:
        parent, _, file = name.rpartition("/")  # a folder's name ends in a slash
        (folder / parent).mkdir(parents=True, exist_ok=True)
        if file:
            (folder / name).write_bytes(data)


class Folder:
    def __init__(self, path: Path, protected: Collection[str] = ()) -> None:
        """The other side cannot replace the `protected` files."""
        self._path = path
        self._protected = {name.casefold() for name in protected}
        self._seen = dict(self._stamps(str(path)))

    def changes(self) -> Files:
        """The files written since the last call, as far as the limits allow."""
        before, self._seen = self._seen, dict(self._stamps(str(self._path)))
        changed = sorted((s[0], path) for path, s in self._seen.items() if before.get(path) != s)
        files, room = [], _MOST_BYTES
        for size, path in changed[:_MOST_FILES]:
            if (room := room - size) >= 0:
                with suppress(OSError):
                    data = b"" if path.endswith("/") else Path(path).read_bytes()
                    files.append((path.removeprefix(f"{self._path}/"), data))
        return files

    def take(self, files: Files) -> None:
        for name, data in files:
            is_inside = all(part and part[0] != "." for part in name.removesuffix("/").split("/"))
            if is_inside and name.casefold() not in self._protected:
                with suppress(OSError):
                    write_files(self._path, [(name, data)])
        if files:
            self._seen = dict(self._stamps(str(self._path)))

    def _stamps(self, folder: str) -> Iterator[tuple[str, tuple[int, int]]]:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith((".", "__pycache__")) or entry.is_symlink():
                    continue
                if entry.is_dir():
                    yield f"{entry.path}/", (0, 0)
                    yield from self._stamps(entry.path)
                elif entry.is_file():
                    yield entry.path, (entry.stat().st_size, entry.stat().st_mtime_ns)

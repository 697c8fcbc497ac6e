"""The cache of executed pages.

An entry is named after the page's code and the installed versions. It also records the files of
the package that the page depended on, and is void once any of them changes, or a catalogue
that it lacked appears. A strict build accepts no entry that drifted.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache
from importlib.metadata import distributions
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode, from_dict

from linbook._commands import digest, file_digests, write_whole
from linbook._display import PAGE_VARIABLE, keep_current_language, messages_in
from linbook._language import languages, message_key
from linbook.publish._execute import execute_page, is_strict
from linbook.publish._pages import HIDDEN, Page, code_cells, parse_page
from linbook.publish._project import Project

_MOST_KERNELS = 8


def refresh_outputs(
    project: Project, pages: list[Page], folder: Path, timeout: int, report: Callable[[str], None]
) -> None:
    """Execute, in parallel, every page that has no valid entry in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    sources = file_digests(project.package)  # before running, so an edit meanwhile voids the entry
    entries = {entry_path(folder, p.notebook): p for p in pages if code_cells(p.notebook)}
    for unused in set(folder.iterdir()) - entries.keys():
        unused.unlink()
    stale = [entry for entry in entries if not _is_valid(entry, sources)]

    def execute(entry: Path) -> str:
        start, page = time.perf_counter(), entries[entry]
        drift: list[str] = []
        source = project.package.parent
        environment = {"LINBOOK_VIEW": "site", PAGE_VARIABLE: page_stem(page)}
        outputs, loaded = execute_page(page, source, environment, timeout, drift.append)
        used: dict[str, str | None] = {
            path: value for path, value in sources.items() if _affects_outputs(path, loaded)
        }
        used |= {path: sources.get(path) for path in loaded if path.endswith(".po")}
        record: dict[str, object] = {"sources": used, "outputs": outputs, "drifted": bool(drift)}
        record["languages"] = _language_codes()
        write_whole(entry, json.dumps(record).encode())
        notes = "".join(f"\nThe build goes on, though {message}\n" for message in drift)
        return f"{page.file} ({time.perf_counter() - start:.0f} s){notes}"

    report(f"executing {len(stale)} of {len(entries)} pages with code; the rest are up to date")
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_KERNELS))
    try:
        finished = as_completed([pool.submit(execute, entry) for entry in stale])
        for count, future in enumerate(finished, start=1):
            report(f"executed [{count}/{len(stale)}] {future.result()}")
    finally:
        pool.shutdown(cancel_futures=True)


def read_with_outputs(text: str, folder: str) -> NotebookNode:
    """The reader that myst-nb uses for every page. Outputs are in the current language."""
    notebook = parse_page(text)
    if cells := code_cells(notebook):
        entry = json.loads(entry_path(Path(folder), notebook).read_text(encoding="utf-8"))
        for cell, outputs in zip(cells, entry["outputs"], strict=True):
            for output in outputs:
                keep_current_language(output)
            cell.outputs = from_dict(outputs)
    return notebook


def figure_messages(page: Page, folder: Path) -> dict[str, str]:
    """The English that an executed page's figures show, in reading order, and where."""
    cells = code_cells(page.notebook)
    if not cells:
        return {}
    entry = json.loads(entry_path(folder, page.notebook).read_text(encoding="utf-8"))
    found: dict[str, tuple[str, str]] = {}
    for cell, outputs in zip(cells, entry["outputs"], strict=True):
        for output in outputs if HIDDEN not in cell.metadata.get("tags", []) else []:
            for english, place in messages_in(output).items():
                found.setdefault(message_key(english), (english, f"{page.file}: {place}"))
    return dict(found.values())


def page_stem(page: Page) -> str:
    return PurePosixPath(page.docname).name


def entry_path(folder: Path, notebook: NotebookNode) -> Path:
    code = [cell.source for cell in code_cells(notebook)]
    return folder / f"{digest((code, _installed_versions()))}.json"


@cache
def _installed_versions() -> str:
    return digest((sys.version, sorted({(str(d.name), str(d.version)) for d in distributions()})))


def _is_valid(entry: Path, sources: dict[str, str]) -> bool:
    if not entry.exists():
        return False
    record = json.loads(entry.read_text(encoding="utf-8"))
    return (
        all(sources.get(path) == value for path, value in record["sources"].items())
        and record.get("languages") == _language_codes()
        and not (is_strict() and record["drifted"])
    )


def _language_codes() -> list[str]:
    return [language.code for language in languages()]


def _affects_outputs(path: str, loaded: set[str]) -> bool:
    file = PurePosixPath("linbook", path)
    if file.suffix == ".py":
        module = ".".join(file.with_suffix("").parts).removesuffix(".__init__")
        return module in loaded or module in (__name__, execute_page.__module__)
    if file.suffix == ".po":
        return path in loaded
    return file.parent.name != "static"  # scripts and style sheets are copied on every build

"""A build replaces the site's folder of notebooks, in which a reader may have been working."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from linbook._language import current_language
from linbook.publish._notebooks import _is_as_exported


def set_aside_edits(edition: Path, report: Callable[[str], None]) -> None:
    """Move the reader's files out of the site, so that they are neither lost nor published."""
    folder, language = edition / "notebooks", current_language()
    files = (path for path in sorted(folder.rglob("[!.]*")) if path.is_file())
    site, suffix = (edition, "") if language.is_source else (edition.parent, f"-{language.code}")
    shelters = (site.parent / f"edited-notebooks{suffix}-{n}" for n in count(1))
    shelter = next(path for path in shelters if not path.exists())
    for path in files:
        if not _is_as_exported(path):
            moved = shelter / path.relative_to(folder)
            moved.parent.mkdir(parents=True, exist_ok=True)
            report(f"Your version of {path} is now {path.rename(moved)}")

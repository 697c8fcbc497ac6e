"""The third-party files that `tools.browser_runtime` has prepared, and their place in the site."""

import gzip
import io
import json
import shutil
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from linbook._commands import digest, file_digests
from linbook._language import current_language
from linbook.publish._project import Project
from linbook.workbench._words import say

_CHECKER = "checker.zip.gzip"


def prepared_folder(project: Project) -> Path:
    return project.root / "node_modules" / ".cache" / "linbook"


def install_runtime(project: Project, static: Path) -> str:
    """Returns, as JSON, what the page must know of it; empty if there is none.

    Only the top edition gets a copy, and the translations use that.
    """
    folder, prepared = static / "workbench" / "runtime", prepared_folder(project)
    shutil.rmtree(folder, ignore_errors=True)
    if not prepared.is_dir():
        return ""
    language, checker = current_language(), gzip.compress(_checker(project), mtime=0)
    if language.is_source:
        shutil.copytree(prepared, folder)
        (folder / _CHECKER).write_bytes(checker)
    sizes = {path.name: path.stat().st_size for path in sorted(prepared.glob("*.gzip"))}
    scripts = project.package / "publish" / "workbench" / "static"
    facts = {
        "folder": "runtime/" if language.is_source else "../../../_static/workbench/runtime/",
        "version": digest([file_digests(prepared), file_digests(scripts), checker.hex()])[:8],
        "sizes": sizes | {_CHECKER: len(checker)},
        "words": say.as_dict(),
    }
    return json.dumps(facts, ensure_ascii=False)


def _checker(project: Project) -> bytes:
    """`linbook.workbench` alone, since the rest of the package needs SciPy."""
    with ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(ZipInfo("linbook/__init__.py"), "")
        stand_in = project.package / "publish" / "workbench" / "browser_language.py"
        archive.writestr(ZipInfo("linbook/_language.py"), stand_in.read_bytes())
        for path in sorted((project.package / "workbench").glob("*.py")):
            name = ZipInfo(f"linbook/workbench/{path.name}")
            archive.writestr(name, path.read_bytes())
    return data.getvalue()

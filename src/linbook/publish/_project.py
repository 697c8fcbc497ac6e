"""Where the book's sources are: in a checkout, or unpacked from the installed package.

The plain wheel imports this module, so the tools of the extras are imported where they are used.
"""

import shutil
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from linbook._commands import digest, file_digests

_PACKAGE = Path(__file__).parent.parent


@dataclass(frozen=True)
class Project:
    root: Path
    is_checkout: bool = True

    @property
    def site(self) -> Path:
        return self.root / "_build" / "html"

    @property
    def package(self) -> Path:
        return self.root / "src" / "linbook"

    @property
    def wheel_name(self) -> str:
        settings = tomllib.loads((self.root / "pyproject.toml").read_text(encoding="utf-8"))
        return f"linbook-{settings['project']['version']}-py3-none-any.whl"

    def build_wheel(self, folder: Path) -> Path:
        from hatchling.builders.wheel import WheelBuilder

        (wheel,) = WheelBuilder(str(self.root)).build(directory=str(folder), versions=["standard"])
        return Path(wheel)


def find_project() -> Project:
    return find_checkout() or _unpacked_project()


def find_checkout() -> Project | None:
    """The one around the working folder, or else the one around this package."""
    for folder in [Path.cwd(), *Path.cwd().parents, _PACKAGE.parent.parent]:
        if (folder / "_toc.yml").is_file() and Project(folder).package.is_dir():
            return Project(folder)
    return None


def _unpacked_project() -> Project:
    """Lay the installed files out as a checkout in the user's cache, so one build serves both."""
    from platformdirs import user_cache_path

    cache = user_cache_path("linbook", ensure_exists=True)
    root = cache / digest(file_digests(_PACKAGE))
    if not root.exists():
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            draft = Project(Path(scratch) / "project")
            shutil.copytree(_PACKAGE / "_project", draft.root)
            ignored = shutil.ignore_patterns("_project", "__pycache__")
            shutil.copytree(_PACKAGE, draft.package, ignore=ignored)
            draft.root.rename(root)
    return Project(root, is_checkout=False)

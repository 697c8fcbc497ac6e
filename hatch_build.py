"""Put into the wheel what `linbook build` needs outside a checkout, and nothing else of book/.

Students get the wheel, and a teacher may keep a master, or what `assign` made of it, under book/.
"""

import re
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_SETTINGS = ["_config.yml", "_toc.yml", "pyproject.toml", "hatch_build.py", "README.md", "LICENSE"]
_ASSETS = {".bib", ".png", ".jpg", ".jpeg", ".gif", ".svg"}


class BookSources(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        contents = (root / "_toc.yml").read_text(encoding="utf-8")
        listed = re.findall(r"""(?m)^[ -]*(?:root|file): *["']?([^"'#\n]*[^"'#\s])""", contents)
        pages = {f"{name.removesuffix('.md')}.md" for name in listed}
        pages |= {
            f"book/slides/{Path(page).name}" for page in pages if Path(page).name[0].isdigit()
        }
        files = (path.relative_to(root) for path in sorted((root / "book").rglob("*.*")))
        pages |= {
            f"book/locale/{language.name}/{page.removeprefix('book/').removesuffix('.md')}.po"
            for language in root.glob("book/locale/*")
            for page in [*pages, "contents"]
        }
        book = [f.as_posix() for f in files if f.suffix in _ASSETS or f.as_posix() in pages]
        for name in [*book, *_SETTINGS]:
            build_data["force_include"][str(root / name)] = f"linbook/_project/{name}"

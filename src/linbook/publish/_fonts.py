"""A translated edition's typography, and a font for readers whose system lacks its script."""

import shutil
from pathlib import Path

from linbook._language import Language
from linbook.publish._project import Project

STYLE_SHEET = "fonts.css"


def install_fonts(project: Project, language: Language, static: Path) -> None:
    """Fontsource cuts a font into slices, and a browser fetches only those that it needs."""
    static.mkdir(parents=True, exist_ok=True)
    package, rules = project.root / "node_modules" / language.font, []
    if language.font and package.is_dir():
        shutil.copytree(package / "files", static / "fonts", dirs_exist_ok=True)
        shutil.copyfile(package / "LICENSE", static / "fonts" / "LICENSE.txt")
        rules.append((package / "index.css").read_bytes().replace(b"./files/", b"fonts/"))
    rules += map(Path.read_bytes, (project.package / "locale" / language.code).glob("*.css"))
    (static / STYLE_SHEET).write_bytes(b"\n".join(rules))

"""The cell that opens every notebook: it finds the package, and chooses the language."""

import json
from textwrap import wrap

from linbook._language import current_language
from linbook.publish._project import Project
from linbook.publish._repository import read_repository
from linbook.publish._words import WORDS

_WITH_WHEEL = """\
try:
    import linbook
except ModuleNotFoundError:
    raise ModuleNotFoundError(
{message}
    ) from None"""
_WITH_REPOSITORY = """\
try:
    import linbook
except ModuleNotFoundError:
    import subprocess
    import sys

    source = {source!r}
    if "google.colab" not in sys.modules:
        raise ModuleNotFoundError(
{message}
        ) from None
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", source], check=True)"""


def first_cell(project: Project) -> str:
    if repository := read_repository(project):
        message = WORDS(
            "no_package_but_repository", command=f"%pip install {repository.requirement}"
        )
        code = _WITH_REPOSITORY.format(source=repository.requirement, message=_literal(message, 12))
    else:
        message = WORDS("no_package", command=f"%pip install ./{project.wheel_name}")
        code = _WITH_WHEEL.format(message=_literal(message, 8))
    language = current_language()
    return code if language.is_source else f'{code}\n\nlinbook.set_language("{language.code}")'


def _literal(text: str, indent: int) -> str:
    lines = wrap(text, 72, drop_whitespace=False, break_long_words=False, break_on_hyphens=False)
    return "\n".join(" " * indent + json.dumps(line, ensure_ascii=False) for line in lines)

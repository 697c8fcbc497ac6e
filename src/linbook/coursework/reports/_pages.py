"""The pages: feedback for each student, and for the teacher the class and the evidence."""

import re
import shlex
from collections.abc import Iterable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from linbook._commands import digest
from linbook._language import ENGLISH, Language, speaking
from linbook.coursework._notices import retold
from linbook.coursework._tables import number_text
from linbook.coursework._words import FEEDBACK, IN_ANSWERS

_ENVIRONMENT = Environment(
    loader=PackageLoader(__package__, "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.filters |= {"number": number_text, "shell": shlex.join, "retold": retold}
_ENVIRONMENT.globals |= {"say": FEEDBACK, "IN_ANSWERS": IN_ANSWERS}


def render(template: str, language: Language = ENGLISH, **values: Any) -> bytes:
    with speaking(language):
        page = _ENVIRONMENT.get_template(f"{template}.html")
        return page.render(values, language=language).encode(errors="replace")


def page_names(labels: Iterable[str]) -> dict[str, str]:
    """For each student, a file name that is safe on any system."""
    names, taken = {}, set()
    for label in labels:
        stem = re.sub(r"[^\w@-]+", "_", label)[:50]
        if stem.casefold() in taken or not stem.strip("_"):
            stem += f"-{digest(label)[:8]}"
        taken.add(stem.casefold())
        names[label] = f"{stem}.html"
    return names

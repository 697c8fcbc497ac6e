"""The pages: feedback for each student, and for the teacher the class and the evidence."""

import re
import shlex
from collections.abc import Iterable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from linbook._commands import digest
from linbook.coursework._tables import number_text

_ENVIRONMENT = Environment(
    loader=PackageLoader(__package__, "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.filters |= {"number": number_text, "shell": shlex.join}


def render(template: str, **values: Any) -> bytes:
    return _ENVIRONMENT.get_template(f"{template}.html").render(values).encode(errors="replace")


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

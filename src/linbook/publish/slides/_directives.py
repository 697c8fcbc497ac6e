"""The syntax of the directives that only a deck may use."""

import re
from typing import ClassVar

from docutils.parsers import rst
from docutils.parsers.rst.directives import choice, unchanged_required


def _span(text: str | None) -> tuple[int, int]:
    """The first and the last of `3-9`, or of `3` alone."""
    found = re.fullmatch(r"([0-9]+)(?:-([0-9]+))?", (text or "").strip())
    first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    if not 1 <= first <= last:
        raise ValueError("write a number or a range, counting from 1, such as 2 or 3-9")
    return first, last


class _Take(rst.Directive):
    required_arguments = 1
    has_content = True  # so that a body is refused by name, not read as more arguments
    option_spec: ClassVar = {
        "show": lambda text: choice(text, ("input", "output")),
        "function": unchanged_required,
        "lines": _span,
        "rows": _span,
    }


class _Step(_Take):
    required_arguments, optional_arguments = 0, 1


class _Notes(rst.Directive):
    has_content = True


DECK_DIRECTIVES: dict[str, type[rst.Directive]] = {"take": _Take, "step": _Step, "notes": _Notes}

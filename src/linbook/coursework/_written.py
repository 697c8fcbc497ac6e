"""Tell what a student wrote from what was handed out, in any language."""

import re
from collections.abc import Iterator

from linbook._commands import digest
from linbook._language import languages, speaking
from linbook.coursework._notebook import Cell
from linbook.coursework._notices import notice
from linbook.coursework._words import OTTERS

_BEGIN, _END = "<!-- BEGIN QUESTION -->", "<!-- END QUESTION -->"
_STAMP = re.compile(r"<!-- GIVEN((?: [0-9a-f]{8})+) -->")


def stamped(text: str) -> str:
    """With a comment that tells its paragraphs from a student's, whatever the catalogue becomes."""
    marks = [_mark(paragraph) for paragraph in _paragraphs(text) if paragraph not in (_BEGIN, _END)]
    return f"{text}\n\n<!-- GIVEN {' '.join(marks)} -->" if marks else text


def written_answers(cells: list[Cell], blank: list[Cell], count: int) -> list[str]:
    """What the student added between Otter's markers for each of `count` written questions.

    If the markers are disturbed, the marker is shown all the text that the student added.
    """
    given = {paragraph for cell in blank for paragraph in _paragraphs(cell.source)}
    marks = {m for cell in cells for stamp in _STAMP.findall(cell.source) for m in stamp.split()}
    unwanted = re.compile("|".join([_STAMP.pattern, *map(re.escape, _placeholders())]))

    def added(text: str) -> str:
        return "\n\n".join(p for p in _paragraphs(text) if p not in given and _mark(p) not in marks)

    def whole(some: list[Cell]) -> str:
        return "\n\n".join(unwanted.sub("", cell.source) for cell in some)

    # An answer typed below the end marker belongs to the question too.
    text = whole([cell for cell in cells if not (cell.is_code and cell in blank)])
    sections = text.split(_BEGIN)[1:]
    if len(sections) == count == whole(blank).count(_BEGIN):
        answers = [added(section.replace(_END, "")) for section in sections]
        if all(answers):
            return answers
    else:
        answers = [""] * count
    prose = added(whole([cell for cell in cells if not cell.is_code]))
    elsewhere = "\n\n".join(p for p in _paragraphs(prose) if not any(p in a for a in answers))
    fallback = elsewhere and f"{notice('elsewhere')}\n\n{elsewhere}"
    return [answer or fallback for answer in answers]


def _placeholders() -> Iterator[str]:
    for language in languages():
        with speaking(language):
            placeholder = OTTERS["placeholder"]
        yield placeholder


def _mark(paragraph: str) -> str:
    return digest(paragraph.split())[:8]


def _paragraphs(text: str) -> list[str]:
    return [part.strip() for part in text.replace("\r\n", "\n").split("\n\n") if part.strip()]

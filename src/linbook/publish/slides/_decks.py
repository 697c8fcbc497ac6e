"""Find a chapter's deck, which is read as a page is."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from linbook.publish._pages import DECKS, Page, chapter_number
from linbook.publish._project import Project


def deck_name(chapter: Page) -> str:
    return f"{DECKS}/{PurePosixPath(chapter.docname).name}"


def chapters_with_decks(project: Project, pages: Iterable[Page]) -> list[Page]:
    return [
        page
        for page in pages
        if chapter_number(page.docname) and (project.root / f"{deck_name(page)}.md").is_file()
    ]


def read_deck(project: Project, chapter: Page) -> Page:
    name = deck_name(chapter)
    return Page.from_text(name, (project.root / f"{name}.md").read_text(encoding="utf-8-sig"))

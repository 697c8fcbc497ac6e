"""A page in another language: the English page, with its passages taken from a catalogue."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath

from linbook._language import Language, message_key, read_catalogue
from linbook.publish._pages import Page, read_pages
from linbook.publish._project import Project
from linbook.publish._rewording import IN_FORMULA, passages


def read_edition(project: Project, language: Language) -> list[Page]:
    pages = read_pages(project)
    if language.is_source:
        return pages
    return [page.reworded(_translator(project, page, language)) for page in pages]


def page_catalogue(project: Project, docname: str, language: Language) -> Path:
    """That of book/chapters/06_ridge is book/locale/zh/chapters/06_ridge.po."""
    top, *rest = PurePosixPath(f"{docname}.po").parts
    return project.root.joinpath(top, "locale", language.code, *rest)


def page_messages(page: Page) -> dict[str, int]:
    """The English that is to be translated, with the line on which each passage first stands."""
    sections = [heading.block.line for heading in page.headings if heading.level > 1]
    is_brief = page.notebook.metadata.get("translate") == "introduction"
    messages: dict[str, int] = {}
    for passage in passages(page.blocks):
        if not (is_brief and sections and passage.line >= sections[0]):
            for english in passage.messages():
                messages.setdefault(english, passage.line)
    return messages


def marked_untranslated(english: str, language: Language) -> str:
    if IN_FORMULA.fullmatch(english):
        return english
    if english.startswith("|"):
        return f"{english.rstrip('| ')} {language.untranslated} |"
    return f"{english} {language.untranslated}"


def _translator(project: Project, page: Page, language: Language) -> Callable[[str], str]:
    catalogue = read_catalogue(page_catalogue(project, page.docname, language))
    wanted = page_messages(page)

    def translate(english: str) -> str:
        if english not in wanted:
            return english
        return catalogue.get(message_key(english)) or marked_untranslated(english, language)

    return translate

"""A page in another language: the English page, with its passages taken from a catalogue."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath

import yaml

from linbook._commands import BookError
from linbook._language import Language, languages, message_key, read_catalogue
from linbook._passages import translator
from linbook.publish._pages import Page, read_pages
from linbook.publish._project import Project
from linbook.publish._rewording import passages

CONTENTS = "book/contents"  # stands for a page, in the name of the catalogue of the book's titles


def editions(project: Project) -> list[Language]:
    """English, then each language for which the book has catalogues."""
    locale = project.root / "book" / "locale"
    return [each for each in languages() if each.is_source or (locale / each.code).is_dir()]


def read_edition(project: Project, language: Language) -> list[Page]:
    if language not in editions(project):
        raise BookError(f"This book has no catalogues in book/locale/{language.code}.")
    translate = contents_translator(project, language)
    return [
        replace(translated_page(project, page, language), part=translate(page.part))
        for page in read_pages(project)
    ]


def translated_page(project: Project, page: Page, language: Language) -> Page:
    """A passage whose translation is missing or stale stays in English, and is marked."""
    if language.is_source:
        return page
    try:
        return page.reworded(_translator(project, page, language))
    except BookError as error:
        raise BookError(
            f"With {page_catalogue(project, page.docname, language)}: {error}"
        ) from None


def contents_messages(project: Project) -> dict[str, str]:
    """The book's title, its parts and the like, with the file that has each."""
    settings = yaml.safe_load((project.root / "_config.yml").read_bytes())
    prompt = settings["sphinx"]["config"]["html_theme_options"]["search_bar_text"]
    parts = yaml.safe_load((project.root / "_toc.yml").read_bytes()).get("parts", [])
    captions = {part["caption"]: "_toc.yml" for part in parts if "caption" in part}
    return dict.fromkeys([settings["title"], settings["author"], prompt], "_config.yml") | captions


def contents_translator(project: Project, language: Language) -> Callable[[str], str]:
    catalogue = read_catalogue(page_catalogue(project, CONTENTS, language))
    return lambda english: catalogue.get(message_key(english), english)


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


def _translator(project: Project, page: Page, language: Language) -> Callable[[str], str]:
    catalogue = read_catalogue(page_catalogue(project, page.docname, language))
    return translator(catalogue, page_messages(page), language)

"""All the English that a reader meets, grouped by the catalogue that translates it."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from importlib import import_module

from linbook._extras import require_extra
from linbook._language import Language, WordTable, package_catalogue
from linbook.publish._editions import CONTENTS, contents_messages, page_catalogue, page_messages
from linbook.publish._outputs import figure_messages, page_stem, refresh_outputs
from linbook.publish._pages import Page, read_pages
from linbook.publish._project import Project
from linbook.publish.slides._decks import chapters_with_decks, read_deck
from linbook.translation._catalogues import Source

_CELL_TIMEOUT = 300  # seconds, as in _config.yml


def all_sources(project: Project, language: Language) -> Iterator[Source]:
    yield Source(page_catalogue(project, CONTENTS, language), contents_messages(project))
    yield from page_sources(project, language)
    yield from deck_sources(project, language)
    yield from figure_sources(project, language)
    yield from master_sources(project, language)
    yield from word_table_sources(project, language)


def page_sources(project: Project, language: Language) -> Iterator[Source]:
    for page in read_pages(project):
        yield _page_source(project, page, language)


def deck_sources(project: Project, language: Language) -> Iterator[Source]:
    for chapter in chapters_with_decks(project, read_pages(project)):
        yield _page_source(project, read_deck(project, chapter), language)


def _page_source(project: Project, page: Page, language: Language) -> Source:
    messages = {english: f"{page.file}:{line}" for english, line in page_messages(page).items()}
    return Source(page_catalogue(project, page.docname, language), messages, is_markdown=True)


def figure_sources(project: Project, language: Language) -> Iterator[Source]:
    """Only running a figure tells its words, so this executes the pages that a build would."""
    pages, folder = read_pages(project), project.root / "_build" / "executed"
    refresh_outputs(project, pages, folder, _CELL_TIMEOUT, partial(print, file=sys.stderr))
    for page in pages:
        catalogue = package_catalogue(f"figures/{page_stem(page)}", language)
        if (messages := figure_messages(page, folder)) or catalogue.exists():
            yield Source(catalogue, messages)


def master_sources(project: Project, language: Language) -> Iterator[Source]:
    for master in sorted(project.root.glob("coursework/*.md")):
        require_extra("coursework")
        from linbook.translation._masters import master_source

        yield master_source(master, language)


def word_table_sources(project: Project, language: Language) -> Iterator[Source]:
    domains: dict[str, dict[str, str]] = defaultdict(dict)
    for path in sorted(project.package.rglob("_words.py")):
        module = ".".join(path.relative_to(project.package.parent).with_suffix("").parts)
        place = path.relative_to(project.root).as_posix()
        for table in vars(import_module(module)).values():
            if isinstance(table, WordTable):
                for key, english in table.english.items():
                    domains[table.domain].setdefault(english, f"{place} ({key})")
    for domain, messages in domains.items():
        yield Source(package_catalogue(domain, language), messages)

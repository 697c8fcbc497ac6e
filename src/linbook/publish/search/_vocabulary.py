"""What a reader may call things: the glossary's terms, the clinic's symptoms, the book's words."""

import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from bs4 import Tag

from linbook.publish._site_pages import PageError
from linbook.publish.search._sections import text_of

GLOSSARY, CLINIC = "book/appendices/glossary.html", "book/appendices/clinic.html"
_ENTRY = re.compile(r"(?P<chinese>[^:]+): (?P<meaning>.+?)(?: Also: (?P<synonyms>.+)\.)?")
_ABBREVIATED = re.compile(r"(?P<before>.+) \((?P<short>.+)\)(?P<after>.*)")


@dataclass(frozen=True)
class Term:
    address: str  # of the section that teaches it
    names: list[str]  # the book's own comes first
    chinese: list[str]
    meaning: str


def read_terms(glossary: Tag) -> list[Term]:
    terms = []
    for row, link, address in _linked_rows(glossary, GLOSSARY):
        names = [text_of(link)]
        if not (entry := _ENTRY.fullmatch(text_of(row.select("td")[-1]))):
            form = "Chinese: Meaning. Also: a synonym, another."
            raise PageError(f'The glossary\'s entry for "{names[0]}" must have the form "{form}"')
        if name := _ABBREVIATED.fullmatch(names[0]):
            names = [name["before"] + name["after"], name["short"] + name["after"], name["short"]]
        names += entry["synonyms"].split(", ") if entry["synonyms"] else []
        chinese = entry["chinese"].split("、")
        terms.append(Term(address, list(dict.fromkeys(names)), chinese, entry["meaning"]))
    return terms


def read_entries(glossary: Tag) -> list[str]:
    """What a translated glossary says of each term, in the order of `read_terms`."""
    return [text_of(row.select("td")[-1]) for row in glossary.select("tbody tr")]


def read_symptoms(clinic: Tag) -> list[tuple[str, str]]:
    """The address and the symptom of each row of the opening table."""
    rows = _linked_rows(clinic.select("table")[0], CLINIC)
    return [(address, text_of(row.select("td")[0])) for row, _, address in rows]


def commonest_words(texts: Iterable[str]) -> list[str]:
    """Every word, the commonest first, in the form to which `query.js` brings a query."""
    text = unicodedata.normalize("NFKD", " ".join(texts)).lower()
    counts = Counter(re.findall(r"\d+\.\d+|[^\W_]+", re.sub("[\u0300-\u036f]", "", text)))
    return [word for word, _ in counts.most_common()]


def _linked_rows(table: Tag, path: str) -> Iterator[tuple[Tag, Tag, str]]:
    for row in table.select("tbody tr"):
        if not (link := row.select_one("a[href]")):
            raise PageError(f'{path}: the row "{text_of(row)}" must link to a section.')
        page, _, anchor = unquote(str(link["href"])).partition("#")
        page = posixpath.normpath(posixpath.join(posixpath.dirname(path), page)) if page else path
        yield row, link, f"{page}#{anchor}"

"""Have Pagefind index the built site, a section at a time."""

import gzip
import json
import shutil
import subprocess
from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from bs4 import Tag
from pagefind_bin_extended import get_executable
from sphinx.search.en import SearchEnglish

from linbook.publish.search._sections import Section, cut_into_sections, read_article
from linbook.publish.search._vocabulary import (
    CLINIC,
    GLOSSARY,
    commonest_words,
    read_entries,
    read_symptoms,
    read_terms,
)

FOLDER = "_static/search-index"
# These repeat or list what is taught elsewhere, so they rank below it.
_SUPPORTING_PAGES = "index", "instructors", "interview", "library", "progress", "references"
_SUPPORTING_ANCHORS = "exercises", "further-reading", "summary"
_NEEDED = "pagefind.js", "pagefind-entry.json", "*.pf_*", "wasm.*"
_Entry = TypeVar("_Entry")


def write_index(site: Path, paths: list[str]) -> None:
    """Of the English edition. `paths` are the pages to search, from the top of the site."""
    sections, terms, symptoms = _read(site, paths, read_terms)
    labels: dict[str, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    for term in terms:
        labels[term.address]["terms"] += f"{', '.join(term.names)}. "
    for address, symptom in symptoms:
        labels[address]["symptom"] += f"{symptom}. "
    prose = [f"{s.title} {s.prose}" for s in sections]
    others = [text for s in sections for text in (s.unquoted, *labels[s.address].values())]
    book = {
        "sections": [_summary(s, labels[s.address]) for s in sections],
        "terms": list(map(asdict, terms)),
        "words": commonest_words(prose + others),
    }

    documents = [_document(n, s, labels[s.address]) for n, s in enumerate(sections)]
    files = _run_pagefind(documents)
    files["book.json.gz"] = gzip.compress(json.dumps(book).encode(), mtime=0)
    files["stemmer.js"] = f"{SearchEnglish.js_stemmer_code}\nexport {{ Stemmer }};".encode()
    _write_as_scripts(site / FOLDER, files)


def write_texts(site: Path, paths: list[str]) -> None:
    """Of a translated edition, for `translated.js`, which uses the English index as well."""
    sections, entries, symptoms = _read(site, paths, read_entries)
    records = [
        asdict(section)
        | {"role": _role(section)}
        | {"symptom": " ".join(text for address, text in symptoms if address == section.address)}
        for section in sections
    ]
    texts = json.dumps({"sections": records, "entries": entries}, ensure_ascii=False)
    _write_as_scripts(site / FOLDER, {"texts.json.gz": gzip.compress(texts.encode(), mtime=0)})


def _read(
    site: Path, paths: list[str], read_glossary: Callable[[Tag], list[_Entry]]
) -> tuple[list[Section], list[_Entry], list[tuple[str, str]]]:
    """The sections, the glossary's entries and the clinic's symptoms."""
    sections, terms, symptoms = [], [], []
    for path in paths:
        article = read_article((site / path).read_text(encoding="utf-8"))
        if path == GLOSSARY:
            terms = read_glossary(article)
            for letters in article.find_all("section")[1:]:
                letters.extract()  # a term leads to the section that teaches it, and not here
        elif path == CLINIC:
            symptoms = read_symptoms(article)
            article.select("table")[0].extract()
        sections += cut_into_sections(article, path)
    return sections, terms, symptoms


def _summary(section: Section, labels: dict[str, str]) -> dict[str, object]:
    """What `ranking.js` knows of a section before it loads the text."""
    return {
        "address": section.address,
        "role": _role(section),
        "title": section.title,
        "context": f"{section.page} {section.within}",
        "symptom": labels.get("symptom", ""),
    }


def _role(section: Section) -> str:
    page, _, anchor = section.address.partition("#")
    if section.is_exercise or Path(page).stem in _SUPPORTING_PAGES or anchor in _SUPPORTING_ANCHORS:
        return "supports"
    return "opens" if section.title == section.page else "teaches"


def _document(number: int, section: Section, labels: dict[str, str]) -> str:
    """Sorting by the number tells the browser which hit is which section.

    Pagefind's filters could do that, but it writes them in a new order each time.
    """
    fields = {name: getattr(section, name) for name in ("title", "within", "page", "unquoted")}
    head = "".join(
        f'<meta data-pagefind-meta="{name}[content]" content="{escape(text)}">'
        for name, text in (fields | labels).items()
        if text
    )
    body = f'<p data-pagefind-sort="number:{number}">{escape(section.prose)}</p>'
    return f"<html><head>{head}</head><body>{body}</body></html>"


def _run_pagefind(documents: list[str]) -> dict[str, bytes]:
    with TemporaryDirectory() as folder:
        for number, document in enumerate(documents):
            Path(folder, f"{number:05}.html").write_bytes(document.encode())
        options = ["--site", ".", "--force-language", "en", "--silent"]
        subprocess.run([get_executable(), *options], cwd=folder, check=True)
        bundle = Path(folder, "pagefind")
        needed = (path for pattern in _NEEDED for path in bundle.rglob(pattern))
        return {path.relative_to(bundle).as_posix(): path.read_bytes() for path in needed}


def _write_as_scripts(folder: Path, files: dict[str, bytes]) -> None:
    """A page opened from a folder cannot fetch a file, but can load a script: see `files.js`."""
    shutil.rmtree(folder, ignore_errors=True)
    for name, content in files.items():
        script = folder / f"{name}.js"
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_bytes(b'document.currentScript.deliver("%s");\n' % b64encode(content))

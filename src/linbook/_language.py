"""The reader's language, and the catalogues that hold its words.

A language is a folder of `locale/` with a `language.toml`. English needs none, as it is the source.
"""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from unicodedata import east_asian_width

import polib

from linbook._commands import BookError

LOCALE = Path(__file__).parent / "locale"


@dataclass(frozen=True)
class Language:
    code: str  # names its folders, and is what the user types
    name: str
    tag: str
    sphinx: str
    untranslated: str = ""
    font: str = ""  # a package of Fontsource's, listed in package.json
    scales: Mapping[str, int] = field(default_factory=dict, compare=False)

    @property
    def is_source(self) -> bool:
        return self == ENGLISH

    @property
    def folder(self) -> str:
        """Its edition's place on the site, ready to have a path added."""
        return "" if self.is_source else f"{self.code}/"


ENGLISH = Language(
    "en", "English", "en", "en", scales={"thousand": 10**3, "million": 10**6, "billion": 10**9}
)
catalogues_read: set[str] = set()  # an executed page is void once one of these changes
_chosen = ENGLISH
_for_now: ContextVar[Language | None] = ContextVar("language", default=None)


@cache
def languages() -> tuple[Language, ...]:
    """English, then the translations."""
    others = (
        Language(path.parent.name, **tomllib.loads(path.read_text(encoding="utf-8")))
        for path in sorted(LOCALE.glob("*/language.toml"))
    )
    return ENGLISH, *others


def find_language(code: str) -> Language:
    """By its code or its tag, in any letter case: zh, zh-CN or zh_CN."""
    for language in languages():
        if str(code).lower().replace("_", "-") in (language.code.lower(), language.tag.lower()):
            return language
    known = ", ".join(f"{each.code} ({each.name})" for each in languages())
    raise ValueError(f"There is no language {code!r}. The book has {known}.")


def set_language(language: str) -> None:
    """Choose the language of figures, playgrounds, code checks and the report of `diagnose`.

    Parameters
    ----------
    language : "en", which is the default, or "zh" for Simplified Chinese. Numbers, keys, names in
        code and exceptions are the same in every language.
    """
    global _chosen
    _chosen = find_language(language)


def current_language() -> Language:
    return _for_now.get() or _chosen


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = _for_now.set(language)
    try:
        yield
    finally:
        _for_now.reset(token)


def columns(text: str) -> int:
    """Its width on a line, where a Hanzi takes two."""
    return sum(1 + (east_asian_width(character) in "WF") for character in text)


def message_key(english: str) -> str:
    """Wrapping a paragraph anew does not make its translation stale."""
    return " ".join(english.split())


def read_entries(path: Path) -> list[polib.POEntry]:
    """A catalogue not yet begun has none."""
    try:
        return list(polib.pofile(str(path), encoding="utf-8")) if path.is_file() else []
    except (OSError, UnicodeDecodeError) as error:
        raise BookError(f"{path} is not a gettext catalogue in UTF-8: {error}") from None


def read_catalogue(path: Path) -> dict[str, str]:
    """Its finished translations, by `message_key`."""
    return {message_key(e.msgid): e.msgstr for e in read_entries(path) if e.translated()}


def package_catalogue(domain: str, language: Language) -> Path:
    return LOCALE / language.code / f"{domain}.po"


@cache
def translations(domain: str, language: Language) -> dict[str, str]:
    catalogues_read.add(f"locale/{language.code}/{domain}.po")
    return read_catalogue(package_catalogue(domain, language))


def translated(english: str, domain: str) -> str:
    """In the current language, or as it is if the domain's catalogue lacks it."""
    return translations(domain, current_language()).get(message_key(english), english)


class WordTable:
    """Words by key, in the current language. `linbook translations` finds those in a `_words.py`.

    The words are templates for `str.format`. Calling the table fills one in; indexing does not.
    """

    def __init__(self, domain: str, english: Mapping[str, str]) -> None:
        self.domain, self.english = domain, english

    def __getitem__(self, key: str) -> str:
        return translated(self.english[key], self.domain)

    def __call__(self, key: str, /, **fields: object) -> str:
        return self[key].format(**fields)

    def as_dict(self) -> dict[str, str]:
        """All of them, as a script in the browser needs them."""
        return {key: self[key] for key in self.english}

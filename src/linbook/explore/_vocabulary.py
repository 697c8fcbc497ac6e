"""The words of one figure in the current language. Figure code is plain English, with no marking.

Each page has a catalogue, since a word such as "Precision" changes with the chapter.
"""

import os
from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import cache
from operator import itemgetter

from linbook._display import PAGE_VARIABLE
from linbook._language import (
    Language,
    current_language,
    message_key,
    package_catalogue,
    translations,
)
from linbook.explore._messages import filled, message_of, unmarked

# In reading order.
_ROLES = (
    *("title", "panel title", "axis label", "tick", "legend", "note", "badge"),
    *("control", "control value", "readout", "readout value", "caption", "alt"),
)


class Vocabulary:
    def __init__(self, caption: str, alt: str, draw: Callable[..., object]) -> None:
        self._keys = {message_key(message_of(text)[0]) for text in (caption, alt)}
        self._is_the_books = str(getattr(draw, "__module__", "")).startswith("linbook.")
        self._catalogues: dict[Language, Mapping[str, str]] = {}
        self._seen: dict[str, tuple[int, str]] = {}  # each message's first role, and an example

    def say(self, text: str, role: str) -> str:
        """The text as the reader sees it: in English, if there is no translation."""
        message, values = message_of(text)
        if message:
            use = (_ROLES.index(role), text)
            self._seen[message] = min(use, self._seen.get(message, use), key=itemgetter(0))
            wording = self._catalogue().get(message_key(message))
            if wording and (whole := filled(wording, values)):
                text = text.replace(text.strip(), whole)  # spaces at the ends place a label
        return unmarked(text)

    def messages(self, figure: str) -> dict[str, str]:
        """All that it has been asked to say, and where."""
        places = {}
        for message, (role, example) in sorted(self._seen.items(), key=lambda item: item[1][0]):
            values = ", ".join(map(unmarked, message_of(example)[1]))
            places[message] = f"{figure}, {_ROLES[role]}" + f" ({values})" * bool(values)
        return places

    def _catalogue(self) -> Mapping[str, str]:
        language = current_language()
        if language not in self._catalogues:
            self._catalogues[language] = {} if language.is_source else self._choose(language)
        return self._catalogues[language]

    def _choose(self, language: Language) -> Mapping[str, str]:
        """A notebook does not know its page, so a figure is recognised by its caption or alt text.

        A reader's own figure is in no catalogue, and stays as written. One of the book's may have
        new words with a reader's data, so it may draw on every catalogue.
        """
        if page := os.environ.get(PAGE_VARIABLE):
            return translations(f"figures/{page}", language)
        pages = _every_page(language)
        chosen = [each for each in pages if self._keys & each.keys()]
        if self._is_the_books:
            chosen += [translations("readers_data", language), *pages]
        return ChainMap(*chosen)


@cache
def _every_page(language: Language) -> list[dict[str, str]]:
    paths = sorted(package_catalogue("figures/page", language).parent.glob("*.po"))
    return [translations(f"figures/{path.stem}", language) for path in paths]

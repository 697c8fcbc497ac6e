"""Stands in for `linbook._language` in the browser, where the page supplies its edition's words."""

import json
from collections.abc import Mapping

_words: dict[str, str] = {}


def use(words: str) -> None:
    """The checker's words by key, as JSON."""
    _words.update(json.loads(words))


class WordTable:
    def __init__(self, domain: str, english: Mapping[str, str]) -> None:
        self.domain, self.english = domain, english

    def __call__(self, key: str, /, **fields: object) -> str:
        return _words[key].format(**fields)

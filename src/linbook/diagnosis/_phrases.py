"""What the checks say: ids and values, which become words only when they are shown."""

from collections.abc import Iterable

from linbook.diagnosis._words import WORDS

_MOST_LISTED = 8


class Phrase:
    """An id, and the values for its template, which may be phrases. `str` puts it into words."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key, self.values = key, values

    def __str__(self) -> str:
        return WORDS(self.key, **self.values)


class Listing:
    """Phrases or quoted values. `str` gives the first few, or all if there is a `separator`."""

    def __init__(self, items: Iterable[object], separator: str | None = None) -> None:
        self.items, self.separator = tuple(items), separator

    def __str__(self) -> str:
        shown = self.items if self.separator else self.items[:_MOST_LISTED]
        between = WORDS(f"between.{self.separator or 'items'}", one="", next="")
        text, more = between.join(map(str, shown)), len(self.items) - len(shown)
        return WORDS("list.cut", items=text, more=more) if more else text


def counted(number: int, key: str) -> Phrase:
    return Phrase(f"{key}.{'one' if number == 1 else 'many'}", count=number)


def noted(name: Phrase | str, note: Phrase | str) -> Phrase:
    return Phrase("list.noted", name=name, note=note)


def every(items: Iterable[object], separator: str = "items") -> Listing:
    """For columns, since a column that is not named cannot be mended."""
    return Listing(items, separator)


def sentences(items: Iterable[Phrase | None]) -> Listing:
    return every(filter(None, items), "sentences")


def named(names: Iterable[object]) -> Listing:
    return every(map(quoted, names))


def quoted(value: object) -> str:
    """A name or a value from the user's data, on one short line."""
    text = repr(str(value)) if isinstance(value, str) else str(value)
    return text if len(text) <= 60 else f"{text[:28]}...{text[-29:]}"

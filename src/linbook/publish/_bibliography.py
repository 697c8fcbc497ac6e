"""The works that pages cite, as plain text."""

from collections.abc import Iterable

from pybtex.backends.plaintext import Backend
from pybtex.database import parse_file
from pybtex.richtext import Text
from pybtex.style.formatting.plain import Style

from linbook.publish._project import Project
from linbook.publish._words import WORDS

_PLAIN_TEXT = Backend()  # asking for it by name would search every installed package each time


class Bibliography:
    def __init__(self, project: Project) -> None:
        self._entries = parse_file(project.root / "book" / "references.bib").entries
        self._style = Style()

    @property
    def keys(self) -> list[str]:
        return list(self._entries)

    def authors_and_year(self, key: str) -> tuple[str, str]:
        entry = self._entries[key]
        names = [" ".join(p.prelast_names + p.last_names) for p in entry.persons["author"]]
        authors = names[0]
        if len(names) > 1:
            form = "two_authors" if len(names) == 2 else "many_authors"
            authors = WORDS(form, first=names[0], second=names[1])
        return Text.from_latex(authors).render(_PLAIN_TEXT), entry.fields["year"]

    def reading_list(self, keys: Iterable[str]) -> str:
        entries = self._style.format_entries([self._entries[key] for key in keys])
        return "\n".join(f"- {entry.text.render(_PLAIN_TEXT)}" for entry in entries)

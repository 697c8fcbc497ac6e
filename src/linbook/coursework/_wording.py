"""A master in another language: its text and hints from a catalogue, and its code as it is."""

from collections.abc import Callable
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node
from mdit_py_plugins.dollarmath import dollarmath_plugin

from linbook._language import Language, languages, message_key, read_catalogue
from linbook._passages import LEAVES, leaf_passages, translator
from linbook.coursework._master_checks import CheckedMaster

_PARSER = MarkdownIt().enable("table").use(dollarmath_plugin)


def master_catalogue(master: Path, language: Language) -> Path:
    return master.parent / "locale" / language.code / f"{master.stem}.po"


def master_catalogues(master: Path) -> list[Path]:
    """Those that exist. They hold the model answers and the hidden tests' hints."""
    return [path for each in languages() if (path := master_catalogue(master, each)).is_file()]


def master_messages(checked: CheckedMaster) -> dict[str, str]:
    """The English in reading order, and whether each is "text" or a "hint"."""
    messages: dict[str, str] = {}

    def noting(kind: str) -> Callable[[str], str]:
        def note(english: str) -> str:
            messages.setdefault(english, kind)
            return english

        return note

    checked.reword(lambda text: _reworded(text, noting("text")), noting("hint"))
    return messages


def translate(checked: CheckedMaster, master: Path, language: Language) -> list[str]:
    """Change its words. Returns what the teacher should know of the translation."""
    path = master_catalogue(master, language)
    if language.is_source:
        return []
    if not path.is_file():
        return [f"There is no {path}, so the master's text and hints are left as they are."]
    catalogue, wanted = read_catalogue(path), master_messages(checked)
    look_up = translator(catalogue, wanted, language)
    checked.reword(lambda text: _reworded(text, look_up), look_up)
    if missing := sum(message_key(english) not in catalogue for english in wanted):
        return [
            f"Warning: {missing} of {len(wanted)} passages are missing or stale in {path}, so they "
            f"are in English, marked {language.untranslated}. To list them: "
            f"linbook translations {master}"
        ]
    return []


def translations_of(english: str, master: Path) -> list[str]:
    found = (read_catalogue(path).get(message_key(english)) for path in master_catalogues(master))
    return list(filter(None, found))


def _reworded(markdown: str, reword: Callable[[str], str]) -> str:
    lines = markdown.replace("\r\n", "\n").split("\n")
    changes = [
        (passage, passage.reworded(reword))
        for node in Node(_PARSER.parse("\n".join(lines))).walk()
        if node.type in LEAVES and node.map
        for source in ["\n".join(lines[slice(*node.map)]).rstrip()]
        for passage in leaf_passages(node, node.map[0] + 1, source)
    ]
    for passage, new in reversed(changes):
        passage.put(new, lines)
    return "\n".join(lines)

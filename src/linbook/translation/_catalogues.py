"""One catalogue, compared with the English that it should translate, or brought up to date."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

import polib

from linbook._commands import write_whole
from linbook._language import Language, message_key, read_entries
from linbook.translation._parity import differences


@dataclass(frozen=True)
class Source:
    catalogue: Path
    messages: Mapping[str, str]  # the English, in reading order, and where each stands
    is_markdown: bool = False


@dataclass(frozen=True)
class Problem:
    kind: str  # "missing", "stale", "unequal" or "unused"
    place: str
    english: str
    detail: str = ""


def problems(source: Source, language: Language) -> Iterator[Problem]:
    for entry in brought_up_to_date(source, language):
        place = source.messages.get(entry.msgid, "")
        if entry.obsolete:
            yield Problem("unused", place, entry.msgid)
        elif entry.fuzzy:
            yield Problem("stale", place, entry.msgid)
        elif not entry.msgstr:
            yield Problem("missing", place, entry.msgid)
        else:
            for each in differences(entry.msgid, entry.msgstr, language, source.is_markdown):
                yield Problem("unequal", place, entry.msgid, each)


def brought_up_to_date(source: Source, language: Language) -> polib.POFile:
    """An entry for each message. That of an edited one is fuzzy, and keeps its earlier English."""
    old = {message_key(entry.msgid): entry for entry in read_entries(source.catalogue)}
    wanted = {message_key(english): english for english in source.messages}
    spare = {key: entry for key, entry in old.items() if key not in wanted and entry.msgstr}
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.metadata = {"Language": language.sphinx, "Content-Type": "text/plain; charset=UTF-8"}
    for key, english in wanted.items():
        entry = old.get(key) or _from_the_closest(key, spare)
        entry.msgid, entry.obsolete = english, False
        catalogue.append(entry)
    for entry in spare.values():
        entry.obsolete = True
        catalogue.append(entry)
    return catalogue


def save(catalogue: polib.POFile, path: Path) -> None:
    write_whole(path, str(catalogue).encode())


def _from_the_closest(key: str, spare: dict[str, polib.POEntry]) -> polib.POEntry:
    # By words, which is much faster than by letters.
    likeness = {old: SequenceMatcher(None, old.split(), key.split()).ratio() for old in spare}
    if max(likeness.values(), default=0) < 0.5:
        return polib.POEntry()
    entry = spare.pop(max(likeness, key=likeness.__getitem__))
    entry.previous_msgid = (entry.fuzzy and entry.previous_msgid) or entry.msgid
    entry.flags = ["fuzzy"]
    return entry

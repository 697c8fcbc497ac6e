"""All that a view knows of an explorable."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from linbook._language import Language


@dataclass(frozen=True)
class Frame:
    """One state: a layer of SVG for each panel, the readouts by key, and the badges' messages.

    `fault` is the arithmetic failure behind a badge that the author did not put there.
    """

    layers: list[str]
    readouts: dict[str, Any]
    flags: list[str]
    fault: Exception | None = None


@dataclass(frozen=True)
class Field:
    """One control. For each position, a link holds its key and the reader sees its text."""

    name: str
    label: str
    keys: Sequence[str]
    texts: Sequence[str]
    start: int
    is_menu: bool
    plays: bool


@dataclass(frozen=True)
class Frames:
    """`frame` draws the state at the fields' positions.

    `svgs` lays a frame's layers, or None for nothing, over the backgrounds. Its second argument
    begins every id in them. `words` gives those for a readout's key or text, and its role.
    All three are to be called while speaking `language`.
    """

    id: str
    title: str
    caption: str
    alt: str
    fields: Sequence[Field]
    language: Language
    words: Callable[[str, str], str]
    frame: Callable[[Sequence[int]], Frame]
    svgs: Callable[[Sequence[str] | None, str], list[str]]

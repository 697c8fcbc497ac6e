"""Find the texts on a pair of axes, and put them into the current language while they are drawn."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import Formatter, ScalarFormatter

from linbook.explore._badge import Badge, wrapped
from linbook.explore._vocabulary import Vocabulary

Wording = dict[Text, str]  # only of the texts that change


def wording_of(artist: Artist, vocabulary: Vocabulary) -> Wording:
    """For the texts of a legend, an annotation or any other mark."""
    if isinstance(artist, Badge):
        return {artist: wrapped(artist.message(vocabulary))}
    role = "legend" if isinstance(artist, Legend) else "note"
    return _changed(dict.fromkeys(artist.findobj(Text), role), vocabulary)


def frame_wording(ax: Axes, vocabulary: Vocabulary) -> Wording:
    """For the title and the axis labels, whose height the margins allow for."""
    roles = dict.fromkeys(_titles(ax), "panel title")
    roles |= dict.fromkeys([ax.xaxis.label, ax.yaxis.label], "axis label")
    return _changed(roles, vocabulary)


def marks_wording(ax: Axes, vocabulary: Vocabulary) -> Wording:
    titles = _titles(ax)
    wording: Wording = {}
    for child in ax.get_children():
        if not isinstance(child, Axis) and child not in titles:
            wording |= wording_of(child, vocabulary)
    return wording


@contextmanager
def reworded(wording: Wording) -> Iterator[None]:
    before = {text: text.get_text() for text in wording}
    for text, words in wording.items():
        text.set_text(words)
    try:
        yield
    finally:
        for text, words in before.items():
            text.set_text(words)


def word_ticks(axis: Axis, vocabulary: Vocabulary) -> None:
    """matplotlib writes the tick labels anew whenever it draws, so their formatter translates."""
    if not isinstance(formatter := axis.get_major_formatter(), ScalarFormatter):
        axis.set_major_formatter(_WordedTicks(formatter, vocabulary))


def worded_ticks(axis: Axis) -> list[str]:
    formatter = axis.get_major_formatter()
    is_worded = isinstance(formatter, _WordedTicks)
    return formatter.format_ticks(list(axis.get_majorticklocs())) if is_worded else []


class _WordedTicks(Formatter):
    def __init__(self, english: Formatter, vocabulary: Vocabulary) -> None:
        self._english, self._vocabulary = english, vocabulary

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._say(self._english(x, pos))

    def format_ticks(self, values: Sequence[Any]) -> list[str]:
        return list(map(self._say, self._english.format_ticks(list(values))))

    def get_offset(self) -> str:
        return self._english.get_offset()

    def _say(self, label: object) -> str:
        return self._vocabulary.say("" if label is None else str(label), "tick")


def _titles(ax: Axes) -> list[Text]:
    """`ax.title` is only the centred one of three."""
    notes = set(ax.texts)
    return [child for child in ax.get_children() if isinstance(child, Text) and child not in notes]


def _changed(roles: Mapping[Text, str], vocabulary: Vocabulary) -> Wording:
    said = {text: vocabulary.say(text.get_text(), role) for text, role in roles.items()}
    return {text: words for text, words in said.items() if words != text.get_text()}

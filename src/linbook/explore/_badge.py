"""The badge that names a special state."""

import math
import re
import textwrap
from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.text import Text

from linbook._language import columns
from linbook.explore._style import PAPER, RED
from linbook.explore._vocabulary import Vocabulary

_COLUMNS = 30
_WIDE = "\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef"
# A line may end after any wide letter, but not inside a word or so as to strand punctuation.
_UNBROKEN = re.compile(rf"[（“《]*(?:[{_WIDE}]|[^\s{_WIDE}]+)[，。；：？！、）”》]*\s*")


class Badge(Text):
    """`message` gives its words in the current language."""

    def __init__(self, ax: Axes, message: Callable[[Vocabulary], str], text: str = "") -> None:
        super().__init__(
            0.5,
            0.96,
            text,
            transform=ax.transAxes,
            ha="center",
            va="top",
            color=RED,
            fontweight="bold",
            bbox={"boxstyle": "round,pad=0.35", "facecolor": PAPER, "edgecolor": RED},
            parse_math=False,
            zorder=100,
            clip_on=False,
        )
        self.message = message
        ax.add_artist(self)


def flag(ax: Axes, message: str) -> None:
    """Name a special state, such as divergence, in a badge at the top of a panel.

    If a state's arithmetic fails, call this before it does. Otherwise the site's build stops.
    """
    Badge(ax, lambda vocabulary: vocabulary.say(message, "badge"), wrapped(message))


def wrapped(text: str) -> str:
    """Lines that fit a panel. Without spaces to break at, they are made about equally long."""
    total = columns(text)
    if total == len(text):
        return textwrap.fill(text, _COLUMNS)
    goal = total / math.ceil(total / _COLUMNS)
    lines = [""]
    for piece in _UNBROKEN.findall(" ".join(text.split())):
        if columns(lines[-1]) >= goal or columns(lines[-1] + piece.rstrip()) > _COLUMNS:
            lines.append("")
        lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines if line)

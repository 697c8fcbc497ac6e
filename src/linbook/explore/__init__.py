"""Figures with sliders, defined once in Python.

Under a kernel an `Explorable` is a set of ipywidgets. On the book's site every state is drawn
in advance, and a small script swaps them.
"""

from linbook.explore._badge import flag
from linbook.explore._controls import Choice, Slider
from linbook.explore._explorable import Explorable
from linbook.explore._still import Still
from linbook.explore._style import BLUE, GREEN, GREY, INK, ORANGE, PAPER, PURPLE, RED

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "INK",
    "ORANGE",
    "PAPER",
    "PURPLE",
    "RED",
    "Choice",
    "Explorable",
    "Slider",
    "Still",
    "flag",
]

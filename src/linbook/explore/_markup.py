"""The HTML that the site, the notebook and still figures share."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from html import escape
from importlib.resources import files
from itertools import count
from math import isnan
from uuid import uuid4

from linbook._display import is_site_build
from linbook.explore._frames import Frame
from linbook.explore._numbers import format_number
from linbook.explore._words import WORDS

_Words = Callable[[str, str], str]

FIGURE_CLASSES = "lb-figure tex2jax_ignore mathjax_ignore"
_WIDEST_TEXTS = 6  # the longest in letters need not be the widest

_figures_on_page = count(1)
_anchors_on_page: Counter[str] = Counter()


def unique_name() -> str:
    """Counted on the site, so that builds repeat. JupyterLab puts many kernels on one page."""
    return f"lb{next(_figures_on_page) if is_site_build() else uuid4().hex[:8]}-"


def anchor(figure_id: str) -> str:
    """Only copies of one figure are counted, so a link outlives edits to the rest of the page."""
    name = f"figure-{figure_id}"
    _anchors_on_page[name] += 1
    return name if _anchors_on_page[name] == 1 else f"{name}--{_anchors_on_page[name]}"


@cache
def style_element() -> str:
    css = files("linbook.explore").joinpath("static/figures.css").read_text(encoding="utf-8")
    return f"<style>{css}</style>"


def panels_html(svgs: list[str], alt: str) -> str:
    return f'<div class="lb-panels" role="img" aria-label="{escape(alt)}">{"".join(svgs)}</div>'


def widest_readouts(frames: Iterable[Frame], words: _Words) -> dict[str, str]:
    """For each readout, a line for each of its longest texts. All digits are equally wide."""
    shapes: dict[str, set[str]] = {}
    for frame in frames:
        for key, value in frame.readouts.items():
            shapes.setdefault(key, set()).add(re.sub("[0-9]", "0", _readout_text(value, words)))
    return {
        key: "\n".join(sorted(texts, key=lambda text: (-len(text), text))[:_WIDEST_TEXTS])
        for key, texts in shapes.items()
    }


def readouts_html(frame: Frame, words: _Words, widest: Mapping[str, str] | None = None) -> str:
    """Each value keeps room for its `widest` texts, so that no readout moves as a slider does."""
    room = {key: f' data-widest="{escape(texts)}"' for key, texts in (widest or {}).items()}
    items = [
        f'<span class="lb-readout" data-key="{escape(str(key))}">'
        f"{escape(words(str(key), 'readout'))} "
        f"<b{room.get(key, '')}>{escape(_readout_text(value, words))}</b></span>"
        for key, value in frame.readouts.items()
    ]
    items += [f'<span class="lb-spoken">{escape(message)}</span>' for message in frame.flags]
    return " ".join(items)


def checked_text(name: str, text: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise ValueError(f"A figure needs its {name} as text, not {text!r}.")
    return " ".join(text.split())


def _readout_text(value: object, words: _Words) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return words(str(value), "readout value")
    return WORDS["no_value"] if isinstance(value, float) and isnan(value) else format_number(value)

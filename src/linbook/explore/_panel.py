"""One pair of axes, rendered as a fixed background, a changing layer and a fixed legend."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from linbook._language import ENGLISH, Language, current_language, speaking
from linbook.explore import _axis_texts as texts
from linbook.explore._badge import Badge
from linbook.explore._log_ticks import label_log_ticks_in_plain_text
from linbook.explore._style import PANEL_HEIGHT, PANEL_WIDTH
from linbook.explore._svg import (
    DOTS_PER_POINT,
    HEIGHT,
    ID_PREFIX,
    WIDTH,
    Element,
    FragmentRenderer,
    fragment,
)
from linbook.explore._vocabulary import Vocabulary

MOST_PANELS = 4


def checked_panel_count(panels: int) -> int:
    if not isinstance(panels, int) or not 1 <= panels <= MOST_PANELS:
        raise ValueError(f"panels must be a whole number from 1 to {MOST_PANELS}, not {panels!r}.")
    return panels


class _Canvas(FigureCanvasBase):
    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self.renderer = FragmentRenderer()

    def get_renderer(self) -> FragmentRenderer:
        return self.renderer


class _Backdrop(NamedTuple):
    """What setup drew, in one language. `boxes` places the axes, if not as in English."""

    background: str
    legend: str
    boxes: list[Bbox] | None


class Panel:
    """Draw on `ax`, call `freeze`, then for each state: draw, `render_layer`, `clear_layer`.

    A language other than English needs `prepare` first, while no state is drawn.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._backdrops: dict[Language, _Backdrop] = {}
        self._rendered: dict[tuple[Any, ...], list[Element]] = {}
        self._figure = Figure((PANEL_WIDTH / 72, PANEL_HEIGHT / 72), dpi=72 * DOTS_PER_POINT)
        self._figure.set_frameon(False)
        self._renderer = _Canvas(self._figure).renderer
        self.ax = self._figure.add_subplot()

    def has_limits(self) -> bool:
        data = self.ax.dataLim
        return (math.isfinite(data.x0) or not self.ax.get_autoscalex_on()) and (
            math.isfinite(data.y0) or not self.ax.get_autoscaley_on()
        )

    def freeze(self) -> None:
        """Fix the limits and the layout, and render everything drawn so far."""
        for ax in self._figure.axes:
            ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
            for axis in ax.xaxis, ax.yaxis:
                label_log_ticks_in_plain_text(axis)
                texts.word_ticks(axis, self._vocabulary)
        self._fixed = set(self.ax.get_children())
        with speaking(ENGLISH):
            with texts.reworded(self._wording()):
                self._lay_out()
                self._backdrops[ENGLISH] = _Backdrop(*self._render_fixed(), None)
            self._margins = self._what_sets_the_margins()
        self._mark_unchanged()

    def prepare(self) -> None:
        """Render what setup drew in the current language, in the English layout if that fits."""
        if current_language() in self._backdrops:
            return
        boxes, is_alike = None, self._what_sets_the_margins() == self._margins
        with texts.reworded(self._wording()), self._moved(None if is_alike else self._boxes()):
            if not is_alike:
                self._lay_out()
                boxes = self._boxes()
            self._backdrops[current_language()] = _Backdrop(*self._render_fixed(), boxes)
        self._mark_unchanged()

    def added(self) -> list[Artist]:
        return [artist for artist in self.ax.get_children() if artist not in self._fixed]

    def has_marks_with_no_finite_point(self) -> bool:
        marks = [a.get_xydata() for a in self.added() if isinstance(a, Line2D)]
        marks += [a.get_offsets() for a in self.added() if isinstance(a, PathCollection)]
        is_finite = [np.isfinite(np.ma.filled(points, np.nan)).all(axis=1) for points in marks]
        return any(points.size and not points.any() for points in is_finite)

    def flags(self) -> list[str]:
        return [a.message(self._vocabulary) for a in self.added() if isinstance(a, Badge)]

    def render_layer(self) -> str:
        """What has been drawn since `freeze` or `clear_layer`. Languages share wordless marks."""
        if self._axis_settings() != self._settings or any(a.stale for a in self._fixed):
            raise ValueError(
                "draw changed the axes, or something that setup drew. Limits, labels and titles "
                "are the same in every state: set them in setup, and only add artists in draw."
            )
        boxes, elements = self._backdrops[current_language()].boxes, []
        with self._moved(boxes):
            for artist in sorted(self.added(), key=lambda artist: artist.get_zorder()):
                wording = texts.wording_of(artist, self._vocabulary)
                key = (artist, id(boxes), *wording.items())
                if key not in self._rendered:
                    with texts.reworded(wording):
                        artist.draw(self._renderer)
                    self._rendered[key] = self._renderer.take()
                elements += self._rendered[key]
        return fragment(elements, "l")

    def clear_layer(self) -> None:
        for artist in self.added():
            artist.remove()
        self.ax.containers.clear()
        self.ax.set_prop_cycle(None)  # so that a state's colours do not depend on earlier states
        self._rendered.clear()
        self._renderer.take()

    def svg(self, layer: str, prefix: str) -> str:
        """The whole picture. `prefix` must be unique on the page that shows it."""
        background, legend, _ = self._backdrops[current_language()]
        return (
            f'<svg class="lb-panel" viewBox="0 0 {WIDTH} {HEIGHT}" aria-hidden="true">'
            f'{background}<g class="lb-layer">{layer}</g>{legend}</svg>'
        ).replace(ID_PREFIX, prefix)

    def _wording(self) -> texts.Wording:
        wording: texts.Wording = {}
        for ax in self._figure.axes:
            wording |= texts.frame_wording(ax, self._vocabulary)
            wording |= texts.marks_wording(ax, self._vocabulary)
        return wording

    def _what_sets_the_margins(self) -> list[object]:
        """The tick labels, and each line that a title or an axis label gains or loses."""
        found: list[object] = []
        for ax in self._figure.axes:
            found += [texts.worded_ticks(ax.xaxis), texts.worded_ticks(ax.yaxis)]
            for text, words in texts.frame_wording(ax, self._vocabulary).items():
                if words.count("\n") != text.get_text().count("\n"):
                    found.append(words)
        return found

    def _lay_out(self) -> None:
        ConstrainedLayoutEngine(w_pad=0.07, h_pad=0.05).execute(self._figure)

    def _render_fixed(self) -> tuple[str, str]:
        legend = self.ax.get_legend()
        if legend:
            legend.set_visible(False)
        self._figure.draw(self._renderer)
        background = fragment(self._renderer.take(), "b")
        if legend:
            legend.set_visible(True)
            legend.draw(self._renderer)
        return background, fragment(self._renderer.take(), "f")

    def _boxes(self) -> list[Bbox]:
        return [ax.get_position(original=True) for ax in self._figure.axes]

    @contextmanager
    def _moved(self, boxes: list[Bbox] | None) -> Iterator[None]:
        """Put the axes in these boxes, and afterwards back where English has them."""
        if boxes is None:
            yield
            return
        english = self._boxes()
        self._place(boxes)
        try:
            yield
        finally:
            self._place(english)

    def _place(self, boxes: list[Bbox]) -> None:
        for ax, box in zip(self._figure.axes, boxes, strict=True):
            ax.set_position(box)
            ax.set_in_layout(True)  # which set_position turns off
            ax.apply_aspect()
        self._mark_unchanged()

    def _mark_unchanged(self) -> None:
        self._settings = self._axis_settings()
        for artist in self._fixed:
            artist.stale = False

    def _axis_settings(self) -> tuple[Any, ...]:
        ax = self.ax
        return ax.get_xlim(), ax.get_ylim(), ax.get_xscale(), ax.get_yscale(), ax.get_aspect()

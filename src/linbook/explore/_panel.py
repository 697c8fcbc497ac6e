"""One pair of axes, rendered as a fixed background, a changing layer and a fixed legend."""

import math
import textwrap
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogFormatterSciNotation, NullFormatter, NullLocator

from linbook.explore._numbers import format_number, power_of_ten
from linbook.explore._style import PANEL_HEIGHT, PANEL_WIDTH, PAPER, RED
from linbook.explore._svg import DOTS_PER_POINT, HEIGHT, ID_PREFIX, WIDTH, FragmentRenderer
from linbook.explore._words import translated

MOST_PANELS = 4
_FLAG = "flag"


def flag(ax: Axes, message: str) -> None:
    """Name a special state, such as divergence, in a badge at the top of a panel.

    If a state's arithmetic fails, call this before it does. Otherwise the site's build stops.
    """
    ax.text(
        0.5,
        0.96,
        textwrap.fill(translated(message), 30),
        transform=ax.transAxes,
        ha="center",
        va="top",
        color=RED,
        fontweight="bold",
        bbox={"boxstyle": "round,pad=0.35", "facecolor": PAPER, "edgecolor": RED},
        parse_math=False,
        zorder=100,
        gid=_FLAG,
    )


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


class Panel:
    """Draw on `ax`, call `freeze`, then for each state: draw, `render_layer`, `clear_layer`."""

    def __init__(self) -> None:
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
            _label_log_ticks_in_plain_text(ax.xaxis)
            _label_log_ticks_in_plain_text(ax.yaxis)
        ConstrainedLayoutEngine(w_pad=0.07, h_pad=0.05).execute(self._figure)
        legend = self.ax.get_legend()
        if legend:
            legend.set_visible(False)
        self._figure.draw(self._renderer)
        self._background = self._renderer.take("b")
        if legend:
            legend.set_visible(True)
            legend.draw(self._renderer)
        self._legend = self._renderer.take("f")
        self._fixed = set(self.ax.get_children())
        self._settings = self._axis_settings()
        for artist in self._fixed:
            artist.stale = False

    def added(self) -> list[Artist]:
        return [artist for artist in self.ax.get_children() if artist not in self._fixed]

    def has_marks_with_no_finite_point(self) -> bool:
        marks = [a.get_xydata() for a in self.added() if isinstance(a, Line2D)]
        marks += [a.get_offsets() for a in self.added() if isinstance(a, PathCollection)]
        is_finite = [np.isfinite(np.ma.filled(points, np.nan)).all(axis=1) for points in marks]
        return any(points.size and not points.any() for points in is_finite)

    def flags(self) -> list[str]:
        badges = [a for a in self.added() if isinstance(a, Text) and a.get_gid() == _FLAG]
        return [badge.get_text().replace("\n", " ") for badge in badges]

    def render_layer(self) -> str:
        """What has been drawn since `freeze` or `clear_layer`."""
        if self._axis_settings() != self._settings or any(a.stale for a in self._fixed):
            raise ValueError(
                "draw changed the axes, or something that setup drew. Limits, labels and titles "
                "are the same in every state: set them in setup, and only add artists in draw."
            )
        for artist in sorted(self.added(), key=lambda artist: artist.get_zorder()):
            artist.draw(self._renderer)
        return self._renderer.take("l")

    def clear_layer(self) -> None:
        for artist in self.added():
            artist.remove()
        self.ax.containers.clear()
        self.ax.set_prop_cycle(None)  # so that a state's colours do not depend on earlier states
        self._renderer.take("")

    def svg(self, layer: str, prefix: str) -> str:
        """The whole picture. `prefix` must be unique on the page that shows it."""
        return (
            f'<svg class="lb-panel" viewBox="0 0 {WIDTH} {HEIGHT}" aria-hidden="true">'
            f'{self._background}<g class="lb-layer">{layer}</g>{self._legend}</svg>'
        ).replace(ID_PREFIX, prefix)

    def _axis_settings(self) -> tuple[Any, ...]:
        ax = self.ax
        return ax.get_xlim(), ax.get_ylim(), ax.get_xscale(), ax.get_yscale(), ax.get_aspect()


def _label_log_ticks_in_plain_text(axis: Axis) -> None:
    """matplotlib labels log axes in TeX, which would be drawn as outlines in another font."""
    if not isinstance(axis.get_major_formatter(), LogFormatterSciNotation):
        return
    low, high = sorted(axis.get_view_interval())
    ticks = [tick for tick in axis.get_majorticklocs() if low <= tick <= high]
    is_short = all(tick == 0 or 1e-3 <= abs(tick) <= 1e4 for tick in ticks)

    def label(value: float, _position: int | None) -> str:
        exponent = math.log10(value) if value > 0 else 0.5
        if is_short or abs(exponent - round(exponent)) > 1e-9:
            return format_number(value)
        return power_of_ten(round(exponent))

    axis.set_major_formatter(FuncFormatter(label))
    axis.set_minor_formatter(FuncFormatter(label) if len(ticks) < 2 else NullFormatter())
    if high > 1e4 * low:
        axis.set_minor_locator(NullLocator())  # they would merge into a smear

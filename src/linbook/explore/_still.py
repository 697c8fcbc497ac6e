"""A figure without controls, in the look of the explorables."""

from collections.abc import Callable
from html import escape
from typing import Any

from matplotlib import rc_context

from linbook.explore import _markup as markup
from linbook.explore._panel import Panel, checked_panel_count
from linbook.explore._style import RC
from linbook.explore._words import translated


class Still:
    """A figure drawn at once by `draw(*axes)`. End a cell with it to show it.

    `caption` states the figure's point. `alt` describes the picture to someone who cannot see
    it; if it is left out, the caption serves.
    """

    def __init__(
        self, draw: Callable[..., object], *, caption: str, alt: str | None = None, panels: int = 1
    ) -> None:
        self.caption = markup.checked_text("caption", caption)
        self.alt = markup.checked_text("alt", alt or caption)
        with rc_context(RC):
            self._panels = [Panel() for _ in range(checked_panel_count(panels))]
            draw(*(panel.ax for panel in self._panels))
            for panel in self._panels:
                panel.freeze()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        name = markup.unique_name()
        svgs = [panel.svg("", f"{name}{i}") for i, panel in enumerate(self._panels)]
        caption, alt = translated(self.caption), translated(self.alt)
        html = (
            f'<figure class="still {markup.FIGURE_CLASSES}">{markup.panels_html(svgs, alt)}'
            f'<figcaption class="lb-caption">{escape(caption)}</figcaption></figure>'
        )
        style = "" if markup.is_site() else markup.style_element()
        return {"text/html": style + html, "text/plain": alt}

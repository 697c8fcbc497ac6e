"""A figure without controls, in the look of the explorables."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

from matplotlib import rc_context

from linbook._display import Bundle, is_site_build, localised, with_messages
from linbook.explore import _markup as markup
from linbook.explore._panel import Panel, checked_panel_count
from linbook.explore._style import RC
from linbook.explore._vocabulary import Vocabulary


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
        self._vocabulary = Vocabulary(self.caption, self.alt, draw)
        with rc_context(RC):
            self._panels = [Panel(self._vocabulary) for _ in range(checked_panel_count(panels))]
            draw(*(panel.ax for panel in self._panels))
            for panel in self._panels:
                panel.freeze()

    def _svgs(self, name: str) -> list[str]:
        with rc_context(RC):
            for panel in self._panels:
                panel.prepare()
        return [panel.svg("", f"{name}{i}") for i, panel in enumerate(self._panels)]

    def _repr_mimebundle_(self, **_: Any) -> Bundle | tuple[Bundle, dict[str, Any]]:
        render = partial(self._bundle, markup.unique_name())
        if not is_site_build():
            return render()
        place = f"still “{' '.join(self.caption.split()[:5])}…”"
        return with_messages(localised(render), self._vocabulary.messages(place))

    def _bundle(self, name: str) -> Bundle:
        svgs, say = self._svgs(name), self._vocabulary.say
        caption, alt = say(self.caption, "caption"), say(self.alt, "alt")
        html = (
            f'<figure class="still {markup.FIGURE_CLASSES}">{markup.panels_html(svgs, alt)}'
            f'<figcaption class="lb-caption">{escape(caption)}</figcaption></figure>'
        )
        style = "" if is_site_build() else markup.style_element()
        return {"text/html": style + html, "text/plain": alt}

"""An explorable as ipywidgets. Each state is drawn when it is asked for."""

from html import escape
from typing import Any

import ipywidgets as widgets

from linbook._language import speaking
from linbook.explore import _markup as markup
from linbook.explore._frames import Field, Frames
from linbook.explore._words import WORDS

_PLAY_INTERVAL_MS = 160
# Colab runs version 7, which reads a description as HTML and has another name for `playing`.
_IS_VERSION_7 = widgets.__version__.startswith("7.")


class NotebookView:
    """Updates replace the text of one HTML widget, so nothing flickers or piles up."""

    def __init__(self, frames: Frames) -> None:
        self._frames, self._name, self._is_resetting = frames, markup.unique_name(), False
        self.inputs = [_input_for(field) for field in frames.fields]
        self.picture, self.readouts = widgets.HTML(), widgets.HTML()
        self.reset = widgets.Button(
            description=WORDS("reset"), layout={"width": "6em", "flex": "none"}
        )
        self._show_state()  # a mistake in the default state should stop the cell

        self.players: list[widgets.Play] = []
        rows = list(map(self._row, self.inputs, frames.fields))
        self.reset.on_click(self._reset)
        title = f'{markup.style_element()}<div class="lb-title">{escape(frames.title)}</div>'
        self.widget = widgets.VBox(
            [
                widgets.HTML(title),
                self.picture,
                *rows,
                widgets.HBox(
                    [self.readouts, self.reset], layout={"justify_content": "space-between"}
                ),
                widgets.HTML(f'<div class="lb-caption">{escape(frames.caption)}</div>'),
            ]
        )
        for name in ["explorable", *markup.FIGURE_CLASSES.split()]:
            self.widget.add_class(name)

    def _row(self, control: widgets.Widget, field: Field) -> widgets.HBox:
        control.observe(self._update, "index")
        if not field.plays:
            return widgets.HBox([control])
        player = widgets.Play(field.start, max=len(field.texts) - 1, interval=_PLAY_INTERVAL_MS)
        widgets.link((player, "value"), (control, "index"))
        self.players.append(player)
        return widgets.HBox([control, player])

    def _show_state(self) -> None:
        frame = self._frames.frame([control.index for control in self.inputs])
        self._show(frame.layers, markup.readouts_html(frame, self._frames.words))

    def _show(self, layers: list[str] | None, readouts: str) -> None:
        svgs = self._frames.svgs(layers, self._name)
        self.picture.value = markup.panels_html(svgs, self._frames.alt)
        self.readouts.value = f'<div class="lb-readouts" aria-live="polite">{readouts}</div>'

    def _update(self, _change: Any = None) -> None:
        if self._is_resetting:
            return
        with speaking(self._frames.language):  # that of its controls, whatever is chosen since
            try:
                self._show_state()
            except Exception as error:  # raised from a callback, it would be lost in Jupyter's log
                message = WORDS("not_drawn", error=f"{type(error).__name__}: {error}")
                self._show(None, f'<span class="lb-error">{escape(message)}</span>')

    def _reset(self, _button: Any) -> None:
        self._is_resetting = True
        for player in self.players:
            player.set_trait("_playing" if _IS_VERSION_7 else "playing", False)
        for control, field in zip(self.inputs, self._frames.fields, strict=True):
            control.index = field.start
        self._is_resetting = False
        self._update()


def _input_for(field: Field) -> widgets.Widget:
    kind = widgets.Dropdown if field.is_menu else widgets.SelectionSlider
    control = kind(
        options=[(text, position) for position, text in enumerate(field.texts)],
        description=escape(field.label, quote=False) if _IS_VERSION_7 else field.label,
        style={"description_width": "initial"},
        layout={"flex": "0 1 36em", "width": "auto"},
    )
    control.index = field.start
    return control

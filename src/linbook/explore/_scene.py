"""Turn one state of an explorable into layers of SVG and readouts. Both views draw through this."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from matplotlib import rc_context

from linbook._language import ENGLISH, Language, speaking
from linbook.explore._badge import Badge
from linbook.explore._frames import Frame
from linbook.explore._panel import Panel
from linbook.explore._style import RC
from linbook.explore._vocabulary import Vocabulary
from linbook.explore._words import WORDS

Readouts = Mapping[str, float | str]


class Scene:
    def __init__(
        self,
        setup: Callable[..., object],
        draw: Callable[..., Readouts | None],
        panels: int,
        labels: Mapping[str, str],
        vocabulary: Vocabulary,
    ) -> None:
        self._draw, self._labels = draw, labels
        with rc_context(RC):
            self._panels = [Panel(vocabulary) for _ in range(panels)]
            setup(*(panel.ax for panel in self._panels))
            for number, panel in enumerate(self._panels, start=1):
                if not panel.has_limits():
                    raise ValueError(
                        f"Panel {number} has no limits. They are the same in every state, so "
                        "setup must plot something or call ax.set(xlim=..., ylim=...)."
                    )
                panel.freeze()

    def frames(
        self, settings: Mapping[str, Any], languages: Sequence[Language]
    ) -> dict[Language, Frame]:
        """One state in each language, from one call of `draw`."""
        where = f"while drawing the state {dict(settings)}"
        frames = {}
        with rc_context(RC), np.errstate(all="ignore"):  # overflow is a state to show
            try:
                self._clear()
                for language in languages:
                    with speaking(language):
                        for panel in self._panels:
                            panel.prepare()
                with speaking(ENGLISH):
                    english = frames[ENGLISH] = self._frame(settings)
                for language in (each for each in languages if each != ENGLISH):
                    with speaking(language):
                        frames[language] = replace(
                            english, layers=self._layers(), flags=self._flags()
                        )
            except Exception as error:
                error.add_note(where)
                raise
        if english.fault is not None:
            english.fault.add_note(where)
        return frames

    def svgs(self, layers: Sequence[str] | None, name: str) -> list[str]:
        return [
            panel.svg(layers[i] if layers else "", f"{name}{i}")
            for i, panel in enumerate(self._panels)
        ]

    def _clear(self) -> None:
        for panel in self._panels:
            panel.clear_layer()

    def _frame(self, settings: Mapping[str, Any]) -> Frame:
        fault: Exception | None = None
        try:
            readouts = _plain(self._draw(*(panel.ax for panel in self._panels), **settings))
        except (np.linalg.LinAlgError, ArithmeticError) as error:
            readouts = {}
            if not self._flags():
                fault, fault_text = error, str(error)
                Badge(self._panels[0].ax, lambda _: WORDS("degenerate", error=fault_text))
        if not self._flags():
            fault = self._flag_a_readout_that_is_not_finite(readouts)
        layers = self._layers()
        if not self._flags():
            fault = self._flag_empty_panels(layers)
            if self._flags():
                layers = self._layers()
        return Frame(layers, readouts, self._flags(), fault)

    def _layers(self) -> list[str]:
        return [panel.render_layer() for panel in self._panels]

    def _flags(self) -> list[str]:
        return [message for panel in self._panels for message in panel.flags()]

    def _flag_a_readout_that_is_not_finite(self, readouts: dict[str, Any]) -> Exception | None:
        """Where Python's arithmetic would raise, NumPy's gives such a value."""
        for key, value in readouts.items():
            if isinstance(value, float) and not math.isfinite(value):
                state = "undefined" if math.isnan(value) else "infinite"
                Badge(self._panels[0].ax, partial(_not_finite, state, self._labels.get(key, key)))
                return FloatingPointError(f"The readout {key!r} is {value}.")
        return None

    def _flag_empty_panels(self, layers: list[str]) -> Exception | None:
        """Marks beyond the limits are no fault, but marks that are nowhere are."""
        fault = None
        for number, (panel, layer) in enumerate(zip(self._panels, layers, strict=True), start=1):
            if panel.added() and not layer:
                if panel.has_marks_with_no_finite_point():
                    fault = FloatingPointError(f"Panel {number} has no finite point to show.")
                Badge(panel.ax, lambda _: WORDS("off_the_chart"))
        return fault


def _not_finite(state: str, readout: str, vocabulary: Vocabulary) -> str:
    return WORDS(state, readout=vocabulary.say(str(readout), "readout"))


def _plain(readouts: Readouts | None) -> dict[str, Any]:
    if readouts is not None and not isinstance(readouts, Mapping):
        raise TypeError(f"draw must return a dict of readouts or None, not {readouts!r}.")
    return {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in (readouts or {}).items()
    }

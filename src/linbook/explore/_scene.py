"""Turn one state of an explorable into layers of SVG and readouts. Both views draw through this."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import rc_context

from linbook.explore._frames import Frame
from linbook.explore._panel import Panel, flag
from linbook.explore._style import RC
from linbook.explore._words import interface, words_for

Readouts = Mapping[str, float | str]


class Scene:
    def __init__(
        self,
        setup: Callable[..., object],
        draw: Callable[..., Readouts | None],
        panels: int,
        labels: Mapping[str, str],
    ) -> None:
        self._draw, self._labels = draw, labels
        with rc_context(RC):
            self._panels = [Panel() for _ in range(panels)]
            setup(*(panel.ax for panel in self._panels))
            for number, panel in enumerate(self._panels, start=1):
                if not panel.has_limits():
                    raise ValueError(
                        f"Panel {number} has no limits. They are the same in every state, so "
                        "setup must plot something or call ax.set(xlim=..., ylim=...)."
                    )
                panel.freeze()

    def frame(self, settings: Mapping[str, Any]) -> Frame:
        where = f"while drawing the state {dict(settings)}"
        with rc_context(RC), np.errstate(all="ignore"):  # overflow is a state to show
            try:
                self._clear()
                frame = self._frame(settings)
            except Exception as error:
                error.add_note(where)
                raise
        if frame.fault is not None:
            frame.fault.add_note(where)
        return frame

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
                flag(self._panels[0].ax, interface("degenerate", error=error))
                fault = error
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
                flag(self._panels[0].ax, interface(state, readout=words_for(key, self._labels)))
                return FloatingPointError(f"The readout {key!r} is {value}.")
        return None

    def _flag_empty_panels(self, layers: list[str]) -> Exception | None:
        """Marks beyond the limits are no fault, but marks that are nowhere are."""
        fault = None
        for number, (panel, layer) in enumerate(zip(self._panels, layers, strict=True), start=1):
            if panel.added() and not layer:
                if panel.has_marks_with_no_finite_point():
                    fault = FloatingPointError(f"Panel {number} has no finite point to show.")
                flag(panel.ax, interface("off_the_chart"))
        return fault


def _plain(readouts: Readouts | None) -> dict[str, Any]:
    if readouts is not None and not isinstance(readouts, Mapping):
        raise TypeError(f"draw must return a dict of readouts or None, not {readouts!r}.")
    return {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in (readouts or {}).items()
    }

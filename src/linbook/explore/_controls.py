"""The controls of an explorable: a label, a finite list of values, and a default."""

import math
from collections.abc import Callable, Iterable
from itertools import islice, pairwise
from numbers import Integral, Real
from typing import Any

from linbook.explore._numbers import format_number

MOST_STATES = 1000


class Control:
    label: str
    values: tuple[Any, ...]
    _keys: tuple[str, ...]  # each value as a link holds it
    _start: int

    def __init__(self, label: str, values: Iterable[Any]) -> None:
        if not isinstance(label, str) or not label.strip():
            raise ValueError(f"A control needs a label as its first argument, not {label!r}.")
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"{label!r} needs a list of values, not {values!r}.")
        self.label = label
        self.values = tuple(islice(values, MOST_STATES + 1))
        if len(self.values) < 2:
            found = "one value" if self.values else "no values"
            raise ValueError(f"{label!r} has {found}; a control needs at least two.")
        if len(self.values) > MOST_STATES:
            raise ValueError(
                f"{label!r} has too many values: an explorable may have {MOST_STATES:,} states."
            )

    def _position(self, value: Any) -> int:
        raise NotImplementedError


class Slider(Control):
    """A slider over numbers in increasing or decreasing order.

    The stops are evenly spaced on screen, so values from `np.geomspace` give a log scale.
    `default` is one of the values; if it is left out, the first. `format` turns a value into
    the text beside the slider. `play` adds a button that runs through the values.
    """

    def __init__(
        self,
        label: str,
        values: Iterable[float],
        default: float | None = None,
        *,
        format: Callable[[Any], str] | None = None,
        play: bool = False,
    ) -> None:
        super().__init__(label, values)
        if not all(isinstance(value, Real) and math.isfinite(value) for value in self.values):
            raise ValueError(
                f"The values of {label!r} must be finite numbers; for text, use Choice."
            )
        if {(a < b) - (a > b) for a, b in pairwise(map(float, self.values))} not in ({1}, {-1}):
            raise ValueError(f"The values of {label!r} must be in order, with none repeated.")
        self.values = _plain_numbers(self.values)
        self._keys = tuple(map(format, self.values)) if format else _distinct_texts(self.values)
        if len(set(self._keys)) < len(self._keys):
            raise ValueError(f"The format of {label!r} shows two values alike; give more digits.")
        self._start = 0 if default is None else self._position(default)
        self._play = play

    def _position(self, value: float) -> int:
        if not isinstance(value, Real):
            raise TypeError(f"{self.label!r} takes a number, not {value!r}.")
        nearest = min(range(len(self.values)), key=lambda i: abs(self.values[i] - value))
        if math.isclose(self.values[nearest], value, rel_tol=1e-9):
            return nearest
        if not min(self.values) <= value <= max(self.values):
            raise ValueError(
                f"{value} is out of the range of {self.label!r}, "
                f"{self._keys[0]} to {self._keys[-1]}."
            )
        raise ValueError(
            f"{value} is not a value of {self.label!r}; the nearest is {self.values[nearest]}."
        )


class Choice(Control):
    """A menu of names. `default` is one of them; if it is left out, the first."""

    def __init__(self, label: str, values: Iterable[str], default: str | None = None) -> None:
        super().__init__(label, values)
        if not all(isinstance(value, str) for value in self.values):
            raise ValueError(f"The values of {label!r} must be text; for numbers, use Slider.")
        if len(set(self.values)) < len(self.values):
            raise ValueError(f"{label!r} repeats a value.")
        self._keys = self.values
        self._start = 0 if default is None else self._position(default)

    def _position(self, value: str) -> int:
        if value not in self.values:
            raise ValueError(f"{value!r} is not a value of {self.label!r}: {list(self.values)}.")
        return self.values.index(value)


def _plain_numbers(values: tuple[Any, ...]) -> tuple[float, ...]:
    """Python numbers, without the 1e-17 that `np.arange` leaves where it meant 0."""
    if all(isinstance(value, Integral) for value in values):
        return tuple(map(int, values))
    numbers = list(map(float, values))
    for i in range(1, len(numbers) - 1):
        before, after = numbers[i - 1], numbers[i + 1]
        if before * after < 0 and abs(numbers[i]) < 1e-9 * min(abs(before), abs(after)):
            numbers[i] = 0.0
    return tuple(numbers)


def _distinct_texts(values: tuple[float, ...]) -> tuple[str, ...]:
    for digits in range(3, 18):
        texts = tuple(format_number(value, digits) for value in values)
        if len(set(texts)) == len(texts):
            break
    return texts

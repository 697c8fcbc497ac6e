"""How a result differs from the expected one, and how values are shown."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from linbook.workbench._words import say

_LONGEST = 600  # characters of one value


@dataclass(frozen=True)
class Tolerance:
    rtol: float = 1e-6
    atol: float = 1e-9


def difference(
    expected: Any, got: Any, tolerance: Tolerance, names: tuple[str, str] | None = None
) -> str:
    """A sentence about the first difference. Empty if there is none."""
    what, whole = names or _names("result")
    if isinstance(expected, dict):
        if not isinstance(got, dict):
            return _wrong_type(what, say("a_dictionary", keys=list(expected)), got)
        if got.keys() != expected.keys():
            return say("keys", what=what, expected=shown(list(expected)), got=shown(list(got)))
        parts = [(expected[k], got[k], _names("entry", key=repr(k), whole=whole)) for k in expected]
    elif isinstance(expected, tuple | list) and not _is_list_of_numbers(expected):
        if not (isinstance(got, tuple | list) or (isinstance(got, np.ndarray) and got.ndim)):
            return _wrong_type(what, say("a_sequence", count=len(expected)), got)
        if len(got) != len(expected):
            return say("count", what=what, expected=len(expected), got=len(got))
        places = (_names("part", number=n, whole=whole) for n in range(1, len(got) + 1))
        parts = list(zip(expected, got, places, strict=True))
    elif (numbers := _as_numbers(expected)) is not None:
        return _numeric_difference(numbers, got, tolerance, what)
    elif np.array_equal(np.asarray(expected, dtype=object), np.asarray(got, dtype=object)):
        return ""
    else:
        return say("value", what=what, expected=shown(expected), got=shown(got))
    return next(filter(None, (difference(a, b, tolerance, name) for a, b, name in parts)), "")


def _names(name: str, /, **fields: object) -> tuple[str, str]:
    """Of a value, at the start of a sentence and inside one."""
    return say(name, **fields), say(f"the_{name}", **fields)


def is_unchanged(before: Any, after: Any) -> bool:
    """A function or a random generator counts as unchanged."""
    if isinstance(before, tuple | list):
        return len(before) == len(after) and all(map(is_unchanged, before, after))
    return not (
        isinstance(before, np.ndarray | dict) and difference(before, after, Tolerance(0, 0))
    )


def shown(value: Any) -> str:
    with np.printoptions(precision=6, threshold=40, edgeitems=3, linewidth=60, legacy="1.25"):
        text = _text(value)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + " …"


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_text, value))}{',' * (len(value) == 1)})"
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        # With six digits, 1e9 and 1e9 + 1 would look equal.
        few, many = (len({f"{x:.{n}e}" for x in value.flat[:40]}) for n in (6, 12))
        return np.array_repr(value, precision=12 if many > few else 6)
    if isinstance(value, float):
        return repr(float(f"{value:.8g}"))
    return f"<function {getattr(value, '__name__', '')}>" if callable(value) else repr(value)


def _is_list_of_numbers(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(x, int | float | np.number) for x in value)


def _as_numbers(value: Any) -> np.ndarray | None:
    try:
        array = np.asarray(value)
    except ValueError:  # rows of different lengths
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def _wrong_type(what: str, expected: str, got: Any) -> str:
    name = type(got).__name__ + (f" ({got.dtype})" if isinstance(got, np.ndarray) else "")
    return say("type", what=what, expected=expected, got=name)


def _numeric_difference(expected: np.ndarray, value: Any, tolerance: Tolerance, what: str) -> str:
    got = _as_numbers(value)
    if got is None:
        return _wrong_type(what, say("an_array" if expected.ndim else "a_number"), value)
    if got.shape != expected.shape:
        key = "not_a_number" if not expected.ndim else "shape" if got.ndim else "not_an_array"
        return say(key, what=what, expected=expected.shape, got=got.shape)
    wrong = ~np.isclose(got, expected, tolerance.rtol, tolerance.atol, equal_nan=True)
    if not wrong.any():
        return ""
    if np.isnan(got[wrong]).any():
        return say("nan", what=what)
    if np.isinf(got[wrong]).any() and not np.isinf(expected).any():
        return say("infinite", what=what)
    index = np.argwhere(wrong)[0].tolist()
    right, theirs = float(expected[*index]) + 0.0, float(got[*index]) + 0.0  # never "-0"
    digits = next(n for n in (6, 9, 12, 17) if f"{right:.{n}g}" != f"{theirs:.{n}g}")
    values = {"expected": f"{right:.{digits}g}", "got": f"{theirs:.{digits}g}"}
    return say("value_at" if index else "value", what=what, index=index, **values)

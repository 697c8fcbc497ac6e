"""Checks on single arguments. scikit-learn's `check_scalar` would let NaN and booleans through."""

from numbers import Integral, Real

import numpy as np


def checked_number(
    name: str,
    value: float,
    *,
    positive: bool = False,
    below: float = np.inf,
) -> float:
    number = value[()] if isinstance(value, np.ndarray) else value  # one of no dimensions
    is_number = isinstance(number, Real) and not isinstance(number, bool)
    if not is_number or not 0 <= number < below or (positive and number == 0):
        least = "above 0" if positive else "0 or more"
        most = f" and below {below:g}" if below < np.inf else ""
        raise ValueError(f"{name} must be a finite number, {least}{most}, not {value!r}.")
    return float(number)


def checked_count(name: str, value: int, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def checked_flag(name: str, value: bool) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    return bool(value)

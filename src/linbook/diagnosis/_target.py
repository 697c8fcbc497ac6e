"""Read y as a quantity, a count or classes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from linbook.diagnosis._phrases import Listing, Phrase, counted, noted, quoted
from linbook.diagnosis._text import is_unlabelled, numbers_in_text
from linbook.maths._arrays import Indices, Vector
from linbook.tables._prepare import kind_of

_MOST_CLASSES = 20


@dataclass(frozen=True)
class Target:
    given: pd.Series
    numbers: Vector | None  # NaN in the gaps
    is_text: bool  # whether those numbers were read from text
    is_known: np.ndarray
    task: str
    is_guessed: bool
    places: Indices  # of each known row's value in `values`
    values: list[Any]

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self.places)

    def sized(self, k: int) -> Phrase:
        return noted(quoted(self.values[k]), counted(self.counts[k], "rows"))

    @property
    def description(self) -> Phrase:
        if not self.values:
            return Phrase("summary.empty")
        if self.task != "classification":
            return Phrase(f"summary.{self.task}")
        labels = Listing(map(self.sized, np.argsort(-self.counts, kind="stable").tolist()))
        return Phrase("summary.classes", size=counted(len(self.values), "classes"), labels=labels)


def read_target(y: Any, rows: int, task: str) -> Target:
    frame = pd.DataFrame(y).infer_objects()
    if frame.shape != (rows, 1):
        raise ValueError(f"y must hold one value for each of the {rows} rows, not {np.shape(y)}.")
    given = frame.iloc[:, 0]
    kind, numbers, is_text = kind_of(given), None, False
    if kind in ("dates", "durations"):
        raise ValueError(
            f"y holds {kind}. Turn it into a number of days: (y - y.min()).dt.days for dates, or "
            "y.dt.days for durations."
        )
    if kind == "numbers" or (task in ("regression", "count") and given.dtype.kind == "b"):
        numbers = given.to_numpy(float, na_value=np.nan)
    elif task != "classification" and (task != "auto" or given.nunique() > 3):
        if text := numbers_in_text(given):
            numbers, is_text = text.reading.values, True
        elif task != "auto":
            examples = given.dropna().unique()[:3].tolist()
            raise ValueError(f"y is not numeric (such as {examples}), so it is not a quantity.")
    is_known = ~is_unlabelled(given) if numbers is None else np.isfinite(numbers)
    known = pd.Series(numbers)[is_known] if is_text else given[is_known]
    places, values = pd.factorize(known)
    if task == "count" and (known < 0).any():
        raise ValueError(f'y holds {known.min()}, so it is not a count. Pass task="regression".')
    guess = "classification" if numbers is None else _guessed_task(numbers[is_known])
    is_guessed = task == "auto"
    task = guess if is_guessed else task
    return Target(given, numbers, is_text, is_known, task, is_guessed, places, values.tolist())


def _guessed_task(known: Vector) -> str:
    distinct, counts = np.unique(known, return_counts=True)
    if np.any(distinct % 1):  # no classifier takes such labels
        return "regression"
    if len(distinct) <= 2:
        return "classification"
    # Numbered classes have no reason to grow rarer as their numbers rise.
    after_peak = counts[counts.argmax() :]
    has_tail = (
        len(after_peak) > 2
        and after_peak[-1] <= min(after_peak[0] / 5, len(known) / 20)
        and after_peak[: len(after_peak) // 2].mean()
        > 2 * after_peak[len(after_peak) // 2 :].mean()
    )
    if has_tail and distinct[0] in (0, 1) and np.mean((known - known.mean()) ** 3) > 0:
        return "count"
    repeats = len(distinct) <= min(_MOST_CLASSES, len(known) // 3)
    return "classification" if repeats and not (has_tail and len(distinct) > 7) else "regression"

"""The user's data, with each column sorted by what it holds."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_hashable
from scipy.sparse import issparse

from linbook.diagnosis._code import Code
from linbook.diagnosis._numbers import Numbers
from linbook.diagnosis._phrases import Phrase, counted
from linbook.diagnosis._target import Target, read_target
from linbook.diagnosis._text import is_blank, numbers_in_text
from linbook.tables._dates import holds_dates
from linbook.tables._prepare import kind_of

_TASKS = ("auto", "regression", "classification", "count")


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    holding: defaultdict[str, list[Hashable]]  # the names of the columns of each sort
    numbers: Numbers
    gaps: np.ndarray  # of the whole frame
    infinite: list[Hashable]
    target: Target | None
    code: Code

    @property
    def summary(self) -> Phrase:
        rows, features = self.frame.shape
        size = {"rows": counted(rows, "rows"), "features": counted(features, "features")}
        if self.target is None:
            return Phrase("summary", **size)
        return Phrase("summary.with target", **size, target=self.target.description)


def read_table(X: ArrayLike, y: ArrayLike | None, task: str) -> Table:
    if task not in _TASKS:
        raise ValueError(f"task must be one of {list(_TASKS)}, not {task!r}.")
    frame, opening = _frame(X)
    target = None if y is None else read_target(_unmasked(y), len(frame), task)
    if y is not None and not isinstance(y, pd.Series):
        opening["y"] = "y = pd.DataFrame(y).iloc[:, 0]"
    holding = defaultdict(list)
    for name, column in frame.items():
        if column.dtype == object and not all(map(is_hashable, column)):
            raise TypeError(
                f"The column {name!r} has cells that hold several values, such as lists. Drop it, "
                "or give each value a column of its own."
            )
        holding[_sort(column)].append(name)

    is_number = frame.columns.isin(holding["numbers"])
    values = (frame if is_number.all() else frame.loc[:, is_number]).to_numpy(
        float, na_value=np.nan
    )
    infinite = frame.columns[is_number][np.isinf(values).any(axis=0)].tolist()
    if infinite:
        values = np.where(np.isinf(values), np.nan, values)
    numbers = Numbers(values, holding["numbers"])
    gaps = np.empty(frame.shape, dtype=bool, order="F")
    gaps[:, is_number] = numbers.gaps
    for j in np.flatnonzero(~is_number):
        gaps[:, j] = is_blank(frame.iloc[:, j])
    return Table(frame, holding, numbers, gaps, infinite, target, Code(opening, target))


def _frame(X: Any) -> tuple[pd.DataFrame, dict[str, str]]:
    """X as a table with distinct headings, and the code that makes it one."""
    if issparse(X):
        raise TypeError("diagnose needs dense data. Pass X.toarray(), or that of a sample of rows.")
    frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(_unmasked(X), copy=False)
    if not frame.size:
        raise ValueError(f"X has {len(frame)} rows and {frame.shape[1]} columns: nothing to check.")
    opening = {} if frame is X else {"X": "X = pd.DataFrame(X)"}
    if frame.columns.has_duplicates:
        repeats = frame.columns.duplicated()
        names = [f"{name}.{j}" if repeats[j] else name for j, name in enumerate(frame.columns)]
        frame, opening = frame.set_axis(names, axis=1), {"X": f"X = X.set_axis({names}, axis=1)"}
    return frame.infer_objects(), opening


def _unmasked(values: Any) -> Any:
    return pd.DataFrame(values) if np.ma.isMaskedArray(values) else values


def _sort(column: pd.Series) -> str:
    kind = "numbers" if column.dtype.kind in "biuf" else kind_of(column)
    if kind != "categories":
        return "dates" if kind == "durations" else kind
    if is_blank(column).all():
        return "nothing"
    if column.dtype != "category" and holds_dates(column):
        return "dates in text"
    return "numbers in text" if numbers_in_text(column) else "text"

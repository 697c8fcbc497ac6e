"""Reduce the user's data to complete numeric rows, noting what had to be left out."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_complex_dtype, is_numeric_dtype, is_string_dtype
from scipy.sparse import issparse

from linbook.diagnosis._report import Finding, found
from linbook.diagnosis._words import Listing, Phrase, counted, noted, quoted
from linbook.maths._arrays import Indices, Matrix, Vector
from linbook.maths._principal_axes import PrincipalAxes, principal_axes

_MOST_CLASSES = 20


@dataclass(frozen=True)
class Table:
    X: Matrix
    names: list[Hashable]
    rows: pd.Index
    y: Indices | None  # each row's place in `values`
    values: list[Any]  # the distinct targets
    has_classes: bool
    summary: Phrase
    findings: list[Finding]

    @cached_property
    def is_constant(self) -> np.ndarray:
        return np.ptp(self.X, axis=0) <= 1e-15 * np.abs(self.X[0])

    @cached_property
    def varying(self) -> Matrix:
        return self.X[:, ~self.is_constant] if self.is_constant.any() else self.X

    @cached_property
    def axes(self) -> PrincipalAxes:
        """Of the varying columns."""
        return principal_axes(self.varying, None, centre=True)

    def varying_names(self, places: Iterable[int]) -> tuple[Hashable, ...]:
        columns = np.flatnonzero(~self.is_constant)
        return tuple(self.names[columns[place]] for place in places)


def read_table(X: ArrayLike, y: ArrayLike | None, task: str) -> Table:
    if task not in ("auto", "regression", "classification"):
        raise ValueError(f'task must be "auto", "regression" or "classification", not {task!r}.')
    frame = _frame(X)
    target = None if y is None else _target(y, len(frame))
    numbers, kept, texts = _numeric_columns(frame)
    gaps = _gaps(frame)
    has_classes = target is not None and _holds_classes(target, task)

    # One nearly empty column should not take all the rows with it.
    is_usable = gaps[:, kept].mean(axis=0) <= 0.5
    if not is_usable.all():
        numbers, kept = numbers[:, is_usable], kept[is_usable]
    no_target = np.zeros(len(frame), bool) if target is None else _gaps(target.to_frame())[:, 0]
    is_complete = np.isfinite(numbers).all(axis=1) & ~no_target
    places, values = (None, []) if target is None else pd.factorize(target[is_complete])

    size = {"rows": counted(len(frame), "rows"), "features": counted(frame.shape[1], "features")}
    if target is None:
        summary = Phrase("summary", **size)
    else:
        read_as = counted(len(values), "classes") if has_classes else Phrase("summary.quantity")
        summary = Phrase("summary.with target", **size, target=read_as)
    if not is_complete.all() or len(kept) < frame.shape[1]:
        summary = Phrase(
            "summary.reduced",
            whole=summary,
            rows=counted(is_complete.sum(), "complete rows"),
            columns=counted(len(kept), "numeric columns"),
        )
    return Table(
        numbers if is_complete.all() else numbers[is_complete],
        frame.columns[kept].tolist(),
        frame.index[is_complete],
        places,
        list(values),
        has_classes,
        summary,
        [*_missing(frame, gaps, no_target), *_non_numeric(frame, texts)],
    )


def _frame(X: Any) -> pd.DataFrame:
    if issparse(X):
        raise TypeError("diagnose needs dense data. Pass X.toarray(), or that of a sample of rows.")
    frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X, copy=False)
    if not frame.size:
        raise ValueError(f"X has {len(frame)} rows and {frame.shape[1]} columns: nothing to check.")
    return frame.infer_objects()


def _target(y: Any, rows: int) -> pd.Series:
    frame = pd.DataFrame(y).infer_objects()
    if frame.shape != (rows, 1):
        raise ValueError(f"y must hold one value for each of the {rows} rows, not {np.shape(y)}.")
    return frame.iloc[:, 0].reset_index(drop=True)


def _is_number(column: pd.Series) -> bool:
    return is_numeric_dtype(column) and not is_complex_dtype(column)


def _numeric_columns(frame: pd.DataFrame) -> tuple[Matrix, Indices, Indices]:
    """Their values, their places, and the places of the other columns."""
    is_number = np.array([_is_number(column) for _, column in frame.items()])
    numeric = frame if is_number.all() else frame.iloc[:, is_number]
    numbers = numeric.to_numpy(float, na_value=np.nan)
    return numbers, np.flatnonzero(is_number), np.flatnonzero(~is_number)


def _gaps(frame: pd.DataFrame) -> np.ndarray:
    numbers, kept, texts = _numeric_columns(frame)
    if not len(texts):
        return ~np.isfinite(numbers)
    gaps = frame.isna().to_numpy(copy=True)
    gaps[:, kept] = ~np.isfinite(numbers)
    return gaps


def _holds_classes(target: pd.Series, task: str) -> bool:
    if not _is_number(target):
        if task == "regression":
            raise ValueError(f"y is not numeric ({_example(target)}), so it is not a quantity.")
        return True
    if task != "auto":
        return task == "classification"
    known: Vector = target.to_numpy(float, na_value=np.nan)
    known = known[np.isfinite(known)]
    distinct = np.unique(known)
    repeats = len(distinct) <= max(2, min(_MOST_CLASSES, len(known) // 3))
    return repeats and bool(np.all(distinct == np.round(distinct)))


def _missing(frame: pd.DataFrame, gaps: np.ndarray, no_target: np.ndarray) -> list[Finding]:
    counts = gaps.sum(axis=0)
    names = tuple(frame.columns[counts > 0].tolist())
    where = [
        noted(quoted(name), f"{n:,}") for name, n in zip(names, counts[counts > 0], strict=True)
    ]
    if no_target.any():
        where.insert(0, noted(Phrase("missing values.target"), f"{no_target.sum():,}"))
    if not where:
        return []
    affected = np.sum(gaps.any(axis=1) | no_target)
    return [
        found(
            "missing values", 12, names, affected=affected, rows=len(frame), places=Listing(where)
        )
    ]


def _non_numeric(frame: pd.DataFrame, texts: Indices) -> list[Finding]:
    if not len(texts):
        return []
    where = Listing(noted(quoted(frame.columns[j]), _example(frame.iloc[:, j])) for j in texts)
    return [found("non-numeric values", 15, tuple(frame.columns[texts].tolist()), places=where)]


def _example(column: pd.Series) -> Phrase:
    """Prefer the value that keeps an otherwise numeric column from being read as one."""
    known = column.dropna()
    if known.empty:
        return Phrase("example.empty")
    if is_string_dtype(known.dtype):
        culprits = known[pd.to_numeric(known.astype(str), errors="coerce").isna().to_numpy()]
        if culprits.empty:
            return Phrase("example.text")
        known = culprits
    return Phrase("example.value", value=quoted(known.iloc[0]))

"""The checks on a reader's own X and y, so that every figure names a fault in the same words."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pandas.api.types import is_complex_dtype, is_numeric_dtype
from scipy.sparse import issparse
from sklearn.utils.validation import check_X_y

from linbook.estimators._listing import listed
from linbook.maths._arrays import Matrix, Vector


def with_quantities(
    X: ArrayLike | None, y: ArrayLike | None, fewest_rows: int = 1
) -> tuple[Matrix, Vector]:
    """Finite features, and a finite number for each row."""
    features, target = with_labels(X, y, fewest_rows)
    if not _is_number(column := pd.Series(target).infer_objects()):
        raise ValueError(
            f"This figure needs numbers in y, which holds {column.tolist()[0]!r}. For classes, "
            "pass y == label to fit 1 against 0; for numbers stored as text, pandas.to_numeric(y)."
        )
    values = column.to_numpy(float)
    if not np.isfinite(values).all():
        raise ValueError("y holds infinity. Drop those rows.")
    return features, values


def with_labels(
    X: ArrayLike | None, y: ArrayLike | None, fewest_rows: int = 1
) -> tuple[Matrix, NDArray[Any]]:
    """Finite features, and a label of any kind for each row."""
    if X is None or y is None:
        raise ValueError("Pass both X and y, or neither.")
    labels = np.asarray(y)
    if labels.ndim == 0 or labels.shape[1:] not in ((), (1,)):
        raise ValueError(f"y must hold one value a row, but has shape {labels.shape}.")
    if missing := pd.isna(np.asarray(y, dtype=object)).sum():
        raise ValueError(
            f"y has missing labels or values in {missing:,} of {len(labels):,} rows. Drop them."
        )
    return check_X_y(numeric_features(X), labels.ravel(), ensure_min_samples=fewest_rows)


def numeric_features(X: Any, other_cure: str = "") -> Matrix:
    """X as finite floats. A single column may be a Series or a vector."""
    if issparse(X):
        raise TypeError(f"X is sparse, and must be dense. Pass X.toarray().{other_cure}")
    table = pd.DataFrame(X).infer_objects()
    if texts := [name for name, column in table.items() if not _is_number(column)]:
        raise ValueError(
            f"These columns of X are not numbers: {_named(texts)}. Drop them, or encode them with "
            f"pandas.get_dummies(X).{other_cure}"
        )
    values = table.to_numpy(float, na_value=np.nan)
    if gaps := table.columns[~np.isfinite(values).all(axis=0)].tolist():
        raise ValueError(
            f"These columns of X have NaN, infinite or missing values: {_named(gaps)}. Fill them, "
            f"or drop those rows.{other_cure}"
        )
    return values


def _is_number(column: pd.Series) -> bool:
    return column.empty or (is_numeric_dtype(column) and not is_complex_dtype(column))


def _named(columns: Iterable[Hashable]) -> str:
    return listed(map(repr, columns), "[{items}]", "[{items}] and {more:,} more")

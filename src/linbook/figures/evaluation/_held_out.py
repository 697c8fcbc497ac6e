"""Probabilities for rows that the model has not seen, from the book's data or a reader's."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import _safe_indexing, check_consistent_length

from linbook import LogisticRegression, datasets
from linbook._progress import progress
from linbook.estimators._classifier import numbered_classes
from linbook.estimators._gate import checked_labels
from linbook.figures._own_data import numeric_features
from linbook.maths._arrays import Indices, Matrix, Vector

FOLDS = 5
PENALTY = 0.01
# Written out, since readers' links name these values.
_EXAMPLE_STOPS = (
    *(0.0035, 0.0041, 0.0048, 0.0057, 0.0067, 0.008, 0.0094, 0.011, 0.013, 0.015, 0.018, 0.021),
    *(0.025, 0.029, 0.035, 0.041, 0.048, 0.06, 0.065, 0.076, 0.089, 0.1, 0.12, 0.14, 0.16, 0.18),
    *(0.21, 0.24, 0.27, 0.3, 0.34, 0.38, 0.42, 0.46, 0.5, 0.54, 0.58, 0.65, 0.72, 0.8),
)


@dataclass(frozen=True)
class HeldOut:
    y: NDArray[np.bool_]
    q: Vector
    names: tuple[str, str]  # of the negative class, then the positive
    stops: tuple[float, ...] = ()  # of a threshold slider, if they are not to be chosen from q
    is_example: bool = False  # so its names are the book's own words

    def counts(self, threshold: float) -> tuple[int, int, int, int]:
        """TN, FP, FN and TP, when the rows with q ≥ threshold are predicted positive."""
        tn, fp, fn, tp = np.bincount(2 * self.y + (self.q >= threshold), minlength=4).tolist()
        return tn, fp, fn, tp


@cache
def admissions() -> HeldOut:
    data = held_out(*datasets.load("admissions"))
    return replace(data, names=("others", "patients"), stops=_EXAMPLE_STOPS, is_example=True)


def held_out(
    X: ArrayLike | None,
    y: ArrayLike | None,
    positive: Any = None,
    model: BaseEstimator | None = None,
) -> HeldOut:
    if X is None or y is None:
        raise ValueError("Pass both X and y. Only the book's own example needs neither.")
    classes, numbers = _two_classes(y)
    check_consistent_length(X, numbers)
    column = _positive_column(classes.tolist(), np.bincount(numbers), positive)
    if model is None:
        # With a rare class, a fixed penalty would swamp the loss, whose curvature is about π₀π₁.
        l2 = min(PENALTY, float(numbers.var()) / 5)
        X, model = _numeric(X), make_pipeline(StandardScaler(), LogisticRegression(l2))
    elif not hasattr(model, "predict_proba"):
        raise TypeError(f"model must be a classifier with predict_proba, not {model!r}.")

    # cross_val_predict would renumber the labels, which a class_weight may name.
    q = np.empty(len(numbers))
    splits = StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(numbers, numbers)
    for kept, held in progress(splits, "Cross-validating", FOLDS):
        fitted = clone(model).fit(_safe_indexing(X, kept), classes[numbers[kept]])
        q[held] = fitted.predict_proba(_safe_indexing(X, held))[:, column]
    return HeldOut(numbers == column, q, (str(classes[1 - column]), str(classes[column])))


def _two_classes(y: ArrayLike) -> tuple[NDArray[Any], Indices]:
    if np.ndim(y) not in (1, 2) or np.shape(y)[1:] not in ((), (1,)):
        raise ValueError(f"y must hold one label a row, but has shape {np.shape(y)}.")
    labels = pd.Series(np.asarray(y, dtype=object).ravel())
    if missing := labels.isna().sum():
        raise ValueError(f"y is missing in {missing} of {len(labels)} rows. Drop those rows.")
    classes, numbers = numbered_classes(checked_labels(labels.infer_objects().to_numpy()))
    if len(classes) > 2:
        raise ValueError(
            f"y has {len(classes)} classes, and a threshold separates two. Set one against the "
            f"rest, as in y == {classes.tolist()[0]!r}."
        )
    sizes = np.bincount(numbers)
    if sizes.min() < FOLDS:
        raise ValueError(
            f"Each class needs at least {FOLDS} rows, one for each fold, but "
            f"{classes.tolist()[sizes.argmin()]!r} has {sizes.min()}."
        )
    return classes, numbers


def _positive_column(classes: list[Any], sizes: Indices, positive: Any) -> int:
    if positive is None:
        return 0 if isinstance(classes[0], str) and sizes[0] < sizes[1] else 1
    if positive not in classes:
        raise ValueError(f"positive is {positive!r}, but the labels are {classes}.")
    return classes.index(positive)


def _numeric(X: Any) -> Matrix:
    values = numeric_features(X, " Or pass as model= a pipeline that deals with this.")
    if not np.ptp(values, axis=0).any():
        raise ValueError("No column of X varies, so there is nothing to rank the rows by.")
    return values

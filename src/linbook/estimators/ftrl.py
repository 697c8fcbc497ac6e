"""Logistic regression on a stream, by FTRL-Proximal."""

from contextlib import nullcontext
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils import Tags
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
)

from linbook._progress import working
from linbook.estimators._classifier import LinearClassifier, numbered_classes
from linbook.estimators._gate import check_columns, checked_labels, require_target
from linbook.estimators._sparse import LARGEST, checked_rows
from linbook.estimators._warnings import warn
from linbook.maths._arrays import Matrix, Vector
from linbook.maths._checks import checked_flag, checked_number
from linbook.maths.ftrl import Settings, compiled, weight

_LARGEST_MOVE = 100  # of a score in one step, in log odds
_QUICK_CHUNK = 10**6  # non-zeros; a stream of smaller chunks should not start a thread for each


class FTRL(LinearClassifier):
    """Two-class logistic regression, learnt in one pass: Algorithm 1 of McMahan and others (2013).

    X may be sparse, and repeated indices in a row add up. A row costs time in proportion to its
    non-zeros, and the model takes 16 bytes a feature however long the stream is. Input that is
    refused leaves the model as it was.

    Parameters
    ----------
    alpha, beta : a feature's learning rate is alpha / (beta + √n), where n is the sum of its
        squared gradients. The defaults suit features of size about 1.
    l1, l2 : the penalties. As in the paper, and unlike the book's other estimators, they are set
        against the sum of the losses. A weight is exactly 0 while its |z| is at most `l1`.
    fit_intercept : whether to learn an intercept, which is never penalised.

    Attributes
    ----------
    coef_, intercept_ : shapes (1, d) and (1,). They are computed from z and n on each access, and
        `coef_` takes 8 more bytes a feature. Predicting does not need it.
    z_, n_ : each feature's two running sums, as read-only views that follow the learning.
    progressive_log_loss_ : the mean log loss of all rows so far, each predicted before it was
        learnt from.
    progressive_scores_ : those predictions, as log odds, for the latest call's rows only.
    n_samples_seen_ : the number of rows so far.
    classes_ : the two labels, in order. Scores are the log odds of the second.
    """

    def __init__(
        self,
        alpha: float = 0.1,
        beta: float = 1.0,
        l1: float = 1.0,
        l2: float = 1.0,
        fit_intercept: bool = True,
    ) -> None:
        self.alpha = alpha
        self.beta = beta
        self.l1 = l1
        self.l2 = l2
        self.fit_intercept = fit_intercept

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Start afresh, and make one pass over the rows in the order given."""
        settings, rows, labels = self._checked(X, y)
        self._start(X, rows.shape[1], _two(numbered_classes(labels)[0]))
        return self._learn(rows, labels == self.classes_[1], settings)

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Learn from the next chunk of a stream. Where the chunks are cut changes nothing.

        `classes` names the two labels. It is needed only if the first chunk holds one class and
        the labels are not 0 and 1 or booleans. `beta`, `l1` and `l2` may change between chunks.
        """
        settings, rows, labels = self._checked(X, y)
        named = None if classes is None else _two(np.unique(checked_labels(classes, "classes")))
        if self.__sklearn_is_fitted__():
            self._check_continues(X, named)
            is_second = _is_second(labels, self.classes_)
        else:
            pair = _guessed_classes(labels) if named is None else named
            is_second = _is_second(labels, pair)
            self._start(X, rows.shape[1], pair)
        return self._learn(rows, is_second, settings)

    def decision_function(self, X: ArrayLike) -> Vector:
        """Xw + b, the log odds of `classes_[1]`. Only the weights that X uses are computed."""
        check_is_fitted(self)
        rows = checked_rows(X, self)
        check_columns(self, X, reset=False)
        terms = rows.data * self._weights(self._state[rows.indices])
        products = sparse.csr_array((terms, rows.indices, rows.indptr), shape=rows.shape)
        return products.sum(axis=1) + self.intercept_

    @property
    def coef_(self) -> Matrix:  # type: ignore[override]
        check_is_fitted(self)
        return _read_only(self._weights(self._state[:-1])[None])

    @property
    def intercept_(self) -> Vector:  # type: ignore[override]
        check_is_fitted(self)
        (z, n), (alpha, beta, _, _) = self._state[-1], self._settings
        return _read_only(np.array([weight(z, n, (alpha, beta, 0.0, 0.0))]))

    @property
    def z_(self) -> Vector:
        check_is_fitted(self)
        return _read_only(self._state[:-1, 0])

    @property
    def n_(self) -> Vector:
        check_is_fitted(self)
        return _read_only(self._state[:-1, 1])

    def _weights(self, state: Matrix) -> Vector:
        _, weights = compiled()
        return weights(state, self._settings)

    def _checked(
        self, X: ArrayLike, y: ArrayLike
    ) -> tuple[Settings, sparse.csr_array, NDArray[Any]]:
        alpha = checked_number("alpha", self.alpha, positive=True)
        if not 1 / LARGEST <= alpha <= LARGEST:
            raise ValueError(f"alpha must be from {1 / LARGEST:g} to {LARGEST:g}, not {alpha!r}.")
        # A tiny gradient's square rounds to 0, and with beta = 0 that would be a divisor.
        beta = max(checked_number("beta", self.beta), 1e-150)
        settings = alpha, beta, checked_number("l1", self.l1), checked_number("l2", self.l2)
        checked_flag("fit_intercept", self.fit_intercept)
        require_target(self, y)
        rows, labels = checked_rows(X, self), checked_labels(y)
        check_consistent_length(rows, labels)
        _warn_if_too_large(rows, alpha)
        return settings, rows, labels

    def _check_continues(self, X: ArrayLike, named: NDArray[Any] | None) -> None:
        check_columns(self, X, reset=False)
        if named is not None and named.tolist() != self.classes_.tolist():
            raise ValueError(
                f"classes is {named.tolist()}, but the stream began with {self.classes_.tolist()}."
            )
        if (float(self.alpha), self.fit_intercept) != (self._settings[0], self._has_intercept):
            raise ValueError(
                "alpha and fit_intercept cannot change during a stream, because the running sums "
                "were built with them. Set them back, or start afresh with fit."
            )

    def _start(self, X: ArrayLike, d: int, classes: NDArray[Any]) -> None:
        # z and n lie side by side, so one trip to memory fetches both. The system supplies the
        # zeros only when they are touched, by which time any earlier state has been released.
        state = np.zeros((d + 1, 2))
        check_columns(self, X, reset=True)
        self._state, self._has_intercept, self.classes_ = state, bool(self.fit_intercept), classes
        self._total_loss, self.n_samples_seen_ = 0.0, 0

    def _learn(self, rows: sparse.csr_array, y: NDArray[np.bool_], settings: Settings) -> Self:
        learn, _ = compiled()
        self._settings = settings
        if not self._state.flags.writeable:  # loaded as a read-only memory map
            self._state = np.array(self._state)
        X = rows.indptr, rows.indices, rows.data, int(np.diff(rows.indptr).max())
        with working("FTRL") if rows.nnz > _QUICK_CHUNK else nullcontext():
            scores = learn(self._state, X, y.astype(float), settings, self._has_intercept)
        losses = np.logaddexp(0, np.where(y, -scores, scores))
        # cumsum adds strictly in order. The rounding of sum would depend on the chunks.
        self._total_loss = float(np.cumsum(np.r_[self._total_loss, losses])[-1])
        self.n_samples_seen_ += len(y)
        self.progressive_log_loss_ = self._total_loss / self.n_samples_seen_
        self.progressive_scores_ = scores
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_settings")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_class = False
        return tags


def _warn_if_too_large(rows: sparse.csr_array, alpha: float) -> None:
    """A step moves a weight by up to alpha in any units, and so the score by alpha times x."""
    size = max(rows.data.max(initial=0), -rows.data.min(initial=0))
    if alpha * size > _LARGEST_MOVE:
        warn(
            f"Column {rows.indices[np.abs(rows.data).argmax()]} of X holds a value of size "
            f"{size:.3g}, so with alpha={alpha:g} one step can move a score by {alpha * size:.3g} "
            "and the predictions will swing wildly. Rescale the features to a size of about 1, "
            "or lower alpha.",
        )


def _read_only(array: Matrix) -> Matrix:
    array.flags.writeable = False
    return array


def _two(classes: NDArray[Any]) -> NDArray[Any]:
    if len(classes) > 2:
        raise ValueError(
            f"Only binary classification is supported. There are {len(classes)} classes: "
            "fit one FTRL to each class against the rest."
        )
    if len(classes) < 2:
        raise ValueError(f"classes must name two labels, not {classes.tolist()}.")
    return classes


def _guessed_classes(labels: NDArray[Any]) -> NDArray[Any]:
    """The classes of a stream, from its first chunk. A wrong guess is refused at a later one."""
    seen = np.unique(labels)
    if len(seen) > 1:
        return _two(seen)
    if seen[0] in (0, 1):
        return np.array([0, 1], dtype=seen.dtype)
    raise ValueError(
        f"The first chunk holds only one class, {seen.tolist()[0]!r}. Name both, with "
        "partial_fit(X, y, classes=[..., ...])."
    )


def _is_second(labels: NDArray[Any], classes: NDArray[Any]) -> NDArray[np.bool_]:
    is_first, is_second = labels == classes[0], labels == classes[1]
    if len(unknown := labels[~(is_first | is_second)]):
        raise ValueError(
            f"y holds the unknown label {unknown[:1].tolist()[0]!r}; the classes are "
            f"{classes.tolist()}. To name others, pass classes to the first partial_fit."
        )
    return is_second

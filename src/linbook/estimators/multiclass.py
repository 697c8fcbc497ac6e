"""Many classes from a two-class estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit, logit
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone, is_classifier
from sklearn.utils import Tags, _safe_indexing, assert_all_finite, get_tags, indexable
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from linbook._progress import progress, working
from linbook.estimators._classifier import ScoringClassifier, numbered_classes
from linbook.maths._arrays import EPSILON, Matrix, Vector
from linbook.maths._checks import checked_count
from linbook.maths.codes import decode, one_vs_one_code, one_vs_rest_code, random_code
from linbook.maths.softmax import softmax


class _CodedClassifier(MetaEstimatorMixin, ScoringClassifier):
    """Fit one copy of the estimator to each column of a code. X reaches them unchanged."""

    def __init__(self, estimator: BaseEstimator) -> None:
        self.estimator = estimator

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to X and m labels. Each copy sees the labels 0 and 1."""
        self._check_estimator()
        validate_data(self, X, y, skip_check_array=True)
        rows, labels = indexable(X, column_or_1d(y, warn=True))
        assert_all_finite(labels, input_name="y")
        classes, numbers = numbered_classes(labels)
        code = self._code(len(classes))
        with working(type(self).__name__):
            self.estimators_ = [
                self._fit_sides(rows, sides) for sides in progress(code[numbers].T, "Copies")
            ]
        self.classes_, self.code_ = classes, code
        return self

    def decision_function(self, X: ArrayLike) -> Matrix:
        """A score for each class; with two classes, one score, for `classes_[1]`."""
        check_is_fitted(self, "estimators_")
        scores = np.column_stack(
            [_score(estimator, X) for estimator in progress(self.estimators_, "Predicting")]
        )
        validate_data(self, X, reset=False, skip_check_array=True)
        return scores[:, 0] if len(self.classes_) == 2 else self._combine(scores)

    def __sklearn_tags__(self) -> Tags:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator).input_tags
        tags.input_tags.sparse, tags.input_tags.allow_nan = inner.sparse, inner.allow_nan
        return tags

    def _check_estimator(self) -> None:
        if not (isinstance(self.estimator, BaseEstimator) and is_classifier(self.estimator)):
            raise ValueError(
                "estimator must be a classifier, such as LogisticRegression(l2=0.01), not "
                f"{self.estimator!r}."
            )
        if isinstance(getattr(self.estimator, "class_weight", None), dict):
            raise ValueError(
                "Each copy of the estimator sees other classes, so a class_weight dict would "
                'name the wrong ones. Use class_weight="balanced".'
            )

    def _fit_sides(self, X: Any, sides: Vector) -> BaseEstimator:
        playing = np.flatnonzero(sides)
        rows = X if sides.all() else _safe_indexing(X, playing)
        return clone(self.estimator).fit(rows, (sides[playing] > 0).astype(int))

    def _code(self, classes: int) -> Matrix:
        raise NotImplementedError

    def _combine(self, scores: Matrix) -> Matrix:
        return decode(self.code_, scores)


class OneVsRest(_CodedClassifier):
    """One copy of `estimator` a class, against all the others. The highest score wins.

    Parameters
    ----------
    estimator : a two-class classifier.

    Attributes
    ----------
    classes_ : the labels, sorted.
    estimators_ : the fitted copies, in that order; a single one for two classes.
    code_ : the side, +1 or −1, that each class (row) takes in each copy (column).
    """

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: ArrayLike) -> Matrix:
        """The sigmoids of the copies' scores, rescaled to sum to 1."""
        scores = self.decision_function(X)
        return softmax(log_expit(np.c_[-scores, scores] if scores.ndim == 1 else scores))

    def _code(self, classes: int) -> Matrix:
        return one_vs_rest_code(classes) if classes > 2 else one_vs_one_code(2)

    def _combine(self, scores: Matrix) -> Matrix:
        return scores


class OneVsOne(_CodedClassifier):
    """One copy of `estimator` a pair of classes. Most votes wins; summed scores break ties.

    Parameters
    ----------
    estimator : a two-class classifier.

    Attributes
    ----------
    classes_ : the labels, sorted.
    estimators_ : the fitted copies, for the pairs (0, 1), (0, 2), ..., (1, 2), ...
    code_ : the side that each class (row) takes in each copy (column), or 0 if it sits out.
    """

    def _code(self, classes: int) -> Matrix:
        return one_vs_one_code(classes)


class ECOC(_CodedClassifier):
    """Error-correcting output codes: one copy of `estimator` for each random split of the classes.

    The class whose row of the code agrees with most answers wins; summed scores break ties.

    Parameters
    ----------
    estimator : a two-class classifier.
    code_length : the number of splits, by default 10 log₂(classes). No split is repeated, so at
        most 2^(classes − 1) − 1 are used.
    random_state : the seed from which the code is drawn.

    Attributes
    ----------
    classes_ : the labels, sorted.
    estimators_ : the fitted copies.
    code_ : the side, +1 or −1, that each class (row) takes in each copy (column).
    """

    def __init__(
        self, estimator: BaseEstimator, code_length: int | None = None, random_state: int | None = 0
    ) -> None:
        self.estimator = estimator
        self.code_length = code_length
        self.random_state = random_state

    def _code(self, classes: int) -> Matrix:
        usual = int(np.ceil(10 * np.log2(classes)))
        wanted = (
            usual if self.code_length is None else checked_count("code_length", self.code_length)
        )
        length = min(wanted, 2 ** (classes - 1) - 1)
        return random_code(classes, length, np.random.default_rng(self.random_state))


def _score(estimator: BaseEstimator, X: ArrayLike) -> Vector:
    """Positive for the label 1, and larger the surer."""
    if hasattr(estimator, "decision_function"):
        return estimator.decision_function(X)
    if hasattr(estimator, "predict_proba"):
        return logit(np.clip(estimator.predict_proba(X)[:, 1], EPSILON, 1 - EPSILON))
    return 2.0 * estimator.predict(X) - 1

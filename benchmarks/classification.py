"""Logistic regression, LDA and softmax against scikit-learn, at the same optimum."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn import linear_model
from sklearn.base import BaseEstimator, clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import scale

from benchmarks.timing import compare
from linbook import LDA, LogisticRegression, SoftmaxRegression, datasets
from linbook.maths._arrays import Matrix


def _race(
    name: str, ours: BaseEstimator, peer: BaseEstimator, X: Matrix, y: ArrayLike, target: float
) -> None:
    compare(name, lambda: ours.fit(X, y), lambda: peer.fit(X, y), target)
    optimum = peer
    if isinstance(peer, linear_model.LogisticRegression):  # its L-BFGS can stop short of `tol`
        optimum = clone(peer).set_params(solver="newton-cholesky", tol=1e-12).fit(X, y)
    np.testing.assert_allclose(ours.coef_, optimum.coef_, atol=1e-4)
    misses = (np.abs(model.coef_ - optimum.coef_).max() for model in (ours, peer))
    print("    largest error in a weight: {:.0e} / {:.0e}".format(*misses))


def main() -> None:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60_000, 100))
    y = X @ rng.normal(scale=0.2, size=100) > rng.logistic(size=len(X))
    for l2, C in (0.0, np.inf), (1 / len(y), 1.0):
        peer = linear_model.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-8)
        _race(f"Newton, 60,000 × 100, l2 = {l2:.2g}", LogisticRegression(l2), peer, X, y, 0.8)
    _race("LDA, 60,000 × 100", LDA(), LinearDiscriminantAnalysis(), X, y, 0.33)

    pixels, digit = (table.to_numpy() for table in datasets.load("digits"))
    for units, X in ("raw", pixels), ("0 to 1", pixels / 16), ("standardised", scale(pixels)):
        peer = linear_model.LogisticRegression(tol=5e-9, max_iter=10_000)
        _race(f"softmax on digits, {units}", SoftmaxRegression(1 / len(X)), peer, X, digit, 1.2)

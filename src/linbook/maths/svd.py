"""The singular value decomposition, less the directions that are only rounding error."""

import numpy as np
from scipy.linalg import lapack, svd

from linbook._progress import announce, watched
from linbook.maths._arrays import Matrix, Vector
from linbook.maths._factorisation import Factorisation

__all__ = ["compact_svd"]


def compact_svd(X: Matrix, *, centre: bool = False) -> tuple[Matrix, Vector, Matrix]:
    """U (m × r), s > 0 and Vᵀ (r × d) with X = U diag(s) Vᵀ, where r is the rank of X.

    With `centre`, of X less its column means. The rank does not depend on the columns' units.
    """
    X = np.asarray(X, dtype=float)
    if X.ndim != 2 or X.size == 0 or not np.isfinite(X).all():
        raise ValueError("X must be a matrix of finite numbers, with a row for each example.")
    factors = Factorisation(X, ones=centre)
    if factors.rank == 0:
        return np.zeros((X.shape[0], 0)), np.zeros(0), np.zeros((0, X.shape[1]))
    V, L = factors.row_space()
    left, s, right = _graded_svd(factors.R[factors.first :, factors.first :] @ L)
    return factors.lift(left), s, right @ V.T


def _graded_svd(core: Matrix) -> tuple[Matrix, Vector, Matrix]:
    """Of a square matrix, with small singular values accurate however its columns are scaled."""
    announce(20 * len(core) ** 3)
    U, s, Vt = svd(core)
    if s[-1] >= 1e-6 * s[0]:
        return U, s, Vt
    s, U, V, work, _, info = lapack.dgejsv(core, joba=0, jobr=0, jobp=0)  # Jacobi's: slower
    if info != 0:
        raise np.linalg.LinAlgError("The singular value decomposition did not converge.")
    return U, s * (work[0] / work[1]), V.T


compact_svd = watched(compact_svd, "SVD")

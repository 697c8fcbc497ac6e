"""Least squares for any finite input: scaled, rank-aware and refined."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve, solve_triangular

from linbook._progress import progress, watched
from linbook.maths._arrays import EPSILON, Indices, Matrix, Vector
from linbook.maths._exact import exact_difference
from linbook.maths._factorisation import Factorisation, power_of_two_above
from linbook.maths.refinement import refinement_step

_MOST_REFINEMENTS = 8
_WORTH_CORRECTING = 1e-8  # the correction costs an exact product for every column


@dataclass(frozen=True)
class Fit:
    weights: Vector
    intercept: float
    stderr: Vector
    intercept_stderr: float
    rank: int
    involved: Indices  # the columns of the design that are part of a dependence


def accurate_fit(X: Matrix, y: Vector, *, intercept: bool) -> Fit:
    """Minimise ‖y − Xw − b‖, and among the minimisers ‖w‖."""
    factors = Factorisation(X, ones=intercept)
    first, kept = factors.first, factors.kept
    y_scale = float(power_of_two_above(np.abs(y).max()))
    on_kept, residual = _refined_solution(factors, y / y_scale)

    theta = _share_among_dependent(factors, on_kept) * y_scale
    stderr = np.full(len(theta), np.nan)
    if spare_rows := len(y) - len(kept):
        sigma = y_scale * np.sqrt(residual @ residual / spare_rows)
        spreads = np.linalg.norm(_covariance_root(factors), axis=1)
        stderr[kept] = sigma * spreads / factors.scales[kept]
    stderr[factors.involved] = np.nan
    return Fit(
        weights=theta[first:],
        intercept=float(theta[0]) if intercept else 0.0,
        stderr=stderr[first:],
        intercept_stderr=float(stderr[0]) if intercept else 0.0,
        rank=factors.rank,
        involved=factors.involved,
    )


def _error_of(factors: Factorisation) -> float:
    """The relative error to expect of anything solved with R."""
    return float(EPSILON * np.linalg.norm(factors.R) * np.linalg.norm(factors.R_inverse))


def _covariance_root(factors: Factorisation) -> Matrix:
    """T with TTᵀ = (AᵀA)⁻¹. That is R⁻¹, corrected if AR⁻¹ is visibly not orthonormal."""
    T = factors.R_inverse
    if _error_of(factors) < _WORTH_CORRECTING:
        return T
    A = factors.design[:, factors.kept]
    Q = np.column_stack(
        [exact_difference([], A, -column) for column in progress(T.T, "Standard errors")]
    )
    return solve_triangular(np.linalg.qr(Q, mode="r"), T.T, trans="T").T


def _refined_solution(factors: Factorisation, y: Vector) -> tuple[Vector, Vector]:
    """The parameters of the kept columns, and the residual."""
    if len(factors.kept) == 0:
        return np.zeros(0), y
    A, R = factors.design[:, factors.kept], factors.R
    theta = solve_triangular(R, factors.project(y))
    residual = y - A @ theta
    contraction = _error_of(factors)  # each step leaves about this fraction of what it found
    for _ in range(_MOST_REFINEMENTS):
        before = theta
        theta, residual = refinement_step(A, y, theta, residual, R, factors.project)
        error_left = contraction * np.linalg.norm(theta - before)
        smallest = max(np.abs(theta).min(), EPSILON * np.abs(theta).max())
        if error_left <= EPSILON * smallest:
            break
    return theta, residual


def _share_among_dependent(factors: Factorisation, on_kept: Vector) -> Vector:
    """Parameters in the caller's units with the same predictions and the shortest weights."""
    first, dependent = factors.first, factors.dependent
    theta = np.zeros(len(factors.scales))
    theta[factors.kept] = on_kept / factors.scales[factors.kept]
    if len(dependent) and factors.rank:
        V, L = factors.row_space()
        sizes = power_of_two_above(np.abs(L).max(axis=0))
        theta[first:] = V @ (solve(L / sizes, on_kept[first:]) / sizes)
        theta[:first] -= factors.mixing[:first] @ (theta * factors.scales)[dependent]
    return theta


accurate_fit = watched(accurate_fit, "Least squares")

"""Fit a smooth loss: change to well-scaled coordinates, run an optimiser, report how it ended."""

import warnings
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.linalg import eigh
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning

from linbook.estimators._warnings import warn_if_not_unique
from linbook.maths._arrays import Indices, Matrix, Vector
from linbook.maths._checks import checked_count, checked_flag, checked_number
from linbook.maths._principal_axes import principal_axes
from linbook.maths.descent import gradient_descent
from linbook.maths.newton import lbfgs, newton
from linbook.maths.optimisation import Run

TOL = 1e-7
_NEARLY_LEVEL = 1e-6
_MOST_STEPS = {"newton": 100, "lbfgs": 10_000, "gd": 50_000}


class SmoothObjective(Protocol):
    def __call__(self, theta: Vector) -> tuple[float, Vector]: ...
    def hessian(self, theta: Vector) -> Matrix: ...


@dataclass(frozen=True)
class Coordinates:
    """Parameters z with scores A z, which stand for the intercept and weights `to_user @ z`.

    They are the features' principal axes, scaled so that the objective's Hessian is the identity
    wherever every row's loss has the given `curvature`. So no solver sees the columns' units,
    offsets or correlations.
    """

    A: Matrix
    penalties: Vector
    to_user: Matrix
    rank: int
    undetermined: Indices  # the rows of to_user that the data do not fix

    @classmethod
    def of(
        cls, model: BaseEstimator, X: Matrix, weights: Vector | None, curvature: float
    ) -> "Coordinates":
        l2, first = float(model.l2), int(model.fit_intercept)
        axes = principal_axes(X, weights, centre=model.fit_intercept)
        rank = len(axes.spreads)
        if not l2:
            warn_if_not_unique(model, X.shape, rank, axes.involved, "set l2 > 0", depth=3)
        if not first + rank:
            raise ValueError("Every feature is 0 and there is no intercept: nothing can be fitted.")
        scales = np.hypot(np.sqrt(curvature) * axes.spreads, np.sqrt(l2))
        to_weights = np.pad(axes.directions / scales, ((0, 0), (first, 0)))
        A = (to_weights.T @ axes.centred.T).T  # column by column in memory, which suits AᵀSA
        to_user = np.vstack([-axes.mean @ to_weights, to_weights])
        A[:, :first] = to_user[0, :first] = 1 / np.sqrt(curvature)
        penalties = np.pad((np.sqrt(l2) / scales) ** 2, (first, 0))
        return cls(A, penalties, to_user, rank, axes.involved + 1 - first)

    def standard_errors(self, information: Matrix) -> Vector:
        """Of the intercept and the weights, given the Hessian of the summed loss."""
        values, vectors = eigh(information)
        with np.errstate(divide="ignore", invalid="ignore"):
            stderr = np.hypot.reduce(self.to_user @ vectors / np.sqrt(values), axis=1, initial=0)
        stderr[self.undetermined] = np.nan
        return stderr


def check_solver_arguments(model: BaseEstimator) -> None:
    checked_number("l2", model.l2)
    checked_number("tol", model.tol, positive=True)
    checked_number("learning_rate", model.learning_rate, positive=True)
    checked_flag("fit_intercept", model.fit_intercept)
    if not isinstance(model.solver, str) or model.solver not in _MOST_STEPS:
        raise ValueError(f"solver must be one of {list(_MOST_STEPS)}, not {model.solver!r}.")
    if model.max_iter is not None:
        checked_count("max_iter", model.max_iter)


def optimise(model: BaseEstimator, objective: SmoothObjective, start: Vector) -> Run:
    steps = model.max_iter or _MOST_STEPS[model.solver]
    if model.solver == "newton":
        return newton(objective, objective.hessian, start, steps=steps, tol=model.tol)
    if model.solver == "lbfgs":
        return lbfgs(objective, start, steps=steps, tol=model.tol)
    # This tolerance is on the gradient, which understates the error where the loss is flat.
    return gradient_descent(objective, start, model.learning_rate, steps=steps, tol=model.tol / 100)


def until_nearly_level(run: Run, scale: float) -> Run:
    """Drop the steps that only inflate the weights, where rounding would decide when to stop.

    They are those that gain almost nothing, compared with a loss of `scale`.
    """
    if run.outcome == "diverged":
        return run
    is_level = run.losses <= run.losses.min() + _NEARLY_LEVEL * scale
    kept = max(int(is_level.argmax()), 1) + 1
    return Run(run.path[:kept], run.losses[:kept], "stalled")


def warn_if_unfinished(model: BaseEstimator, run: Run) -> None:
    if run.outcome == "converged":
        return
    if run.outcome == "diverged" or (model.solver == "gd" and _still_rises(run.losses)):
        cause = (
            f"it diverged or oscillates, because learning_rate={model.learning_rate} is past the "
            "stability limit. Any rate below 2 is safe"
        )
    elif run.outcome == "stalled":
        cause = (
            "rounding error hides the way down. Look for extreme values in X, or raise l2 or tol"
        )
    else:
        other = "" if model.solver == "newton" else ', or use solver="newton"'
        cause = f"it ran out of steps after {run.steps}. Raise max_iter or l2{other}"
    message = f"{type(model).__name__} did not converge: {cause}."
    warnings.warn(message, ConvergenceWarning, stacklevel=3)


def _still_rises(losses: Vector) -> bool:
    late = losses[len(losses) // 2 :]
    return bool(np.any(np.diff(late) > 1e-12 * losses[0]))

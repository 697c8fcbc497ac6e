"""Well-scaled parameters for an iterative fit, and the way back to the user's."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import eigh

from linbook.maths._arrays import Indices, Matrix, Vector
from linbook.maths._principal_axes import principal_axes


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
    involved: Indices  # the columns that are part of a dependence, counting the ones if any
    intercept: bool

    @classmethod
    def of(
        cls, X: Matrix, weights: Vector | None, curvature: float, l2: float, intercept: bool
    ) -> "Coordinates":
        """`weights` are positive, with a mean of 1."""
        first, root = int(intercept), np.sqrt(float(l2))
        axes = principal_axes(X, weights, centre=intercept)
        rank = len(axes.spreads)
        if not first + rank:
            raise ValueError("Every feature is 0 and there is no intercept: nothing can be fitted.")
        scales = np.hypot(np.sqrt(curvature) * axes.spreads, root)
        to_weights = np.pad(axes.directions / scales, ((0, 0), (first, 0)))
        A = axes.centred_times(to_weights)
        to_user = np.vstack([-axes.mean @ to_weights, to_weights])
        A[:, :first] = to_user[0, :first] = 1 / np.sqrt(curvature)
        penalties = np.pad((root / scales) ** 2, (first, 0))
        return cls(A, penalties, to_user, rank, axes.involved, bool(intercept))

    def with_hessian_times(self, factor: float) -> "Coordinates":
        root = np.sqrt(factor)
        return replace(
            self, A=self.A * root, to_user=self.to_user * root, penalties=self.penalties * factor
        )

    def standard_errors(self, information: Matrix) -> Vector:
        """Of the intercept and the weights, given the Hessian of the summed loss."""
        values, vectors = eigh(information)
        with np.errstate(divide="ignore", invalid="ignore"):
            stderr = np.hypot.reduce(self.to_user @ vectors / np.sqrt(values), axis=1, initial=0)
        stderr[self.involved + 1 - self.intercept] = np.nan
        return stderr

"""The families of generalised linear models, each with its canonical link.

Every loss is half a row's deviance: the negative log-likelihood, less its lowest possible value.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from linbook.maths._arrays import Matrix, Vector, matrix_and_vector
from linbook.maths._checks import checked_number
from linbook.maths.least_squares import with_ones
from linbook.maths.logistic import log_loss, sigmoid
from linbook.maths.objective import LinearObjective, Loss

__all__ = ["gaussian_loss", "glm_objective", "poisson_loss"]


def gaussian_loss(z: Vector, y: Vector) -> tuple[Vector, Vector, Vector]:
    """For scores z and targets y: each loss, its slope and its curvature."""
    return (z - y) ** 2 / 2, z - y, np.ones_like(z)


def poisson_loss(z: Vector, y: Vector) -> tuple[Vector, Vector, Vector]:
    """For scores z and counts y: each loss, its slope and its curvature."""
    mean = np.exp(z)
    gap = z - np.log(np.where(y > 0, y, 1))  # log(mean / y); unused where y is 0
    losses = mean - y - y * gap
    # Near a perfect fit those terms cancel, so use mean = y exp(gap) instead.
    near = (y > 0) & (np.abs(gap) < 1)
    losses[near] = y[near] * (np.expm1(gap[near]) - gap[near])
    return losses, mean - y, mean


def glm_objective(X: Matrix, y: Vector, family: str, l2: float = 0.0) -> LinearObjective:
    """The family's mean loss plus (l2 / 2)‖w‖², as a function of θ = (b, w)."""
    A, y = matrix_and_vector(with_ones(X), y)
    checked_number("l2", l2)
    loss = _family_for(family, y).loss
    return LinearObjective(loss, A, y, np.r_[0.0, np.full(A.shape[1] - 1, l2)])


@dataclass(frozen=True)
class _Family:
    loss: Loss
    mean: Callable[[Vector], Vector]  # from the score
    link: Callable[[Vector], Vector]  # back to the score


_FAMILIES = {
    "gaussian": _Family(gaussian_loss, np.positive, np.positive),
    "bernoulli": _Family(log_loss, sigmoid, logit),
    "poisson": _Family(poisson_loss, np.exp, np.log),
}


def _family_for(name: str, y: Vector) -> _Family:
    """The family of that name, if it can describe y."""
    if not isinstance(name, str) or name not in _FAMILIES:
        raise ValueError(f"family must be one of {list(_FAMILIES)}, not {name!r}.")
    if name == "poisson" and (y < 0).any():
        raise ValueError(
            f"Counts cannot be negative, but y holds {y.min():g}. If that marks a missing value, "
            'drop its rows; if y really can be negative, use family="gaussian".'
        )
    if name == "bernoulli" and len(others := y[(y != 0) & (y != 1)]):
        raise ValueError(
            f"The Bernoulli family needs every y to be 0 or 1, but y holds {float(others[0])}. "
            "For other labels use LogisticRegression. Give a proportion as two rows, a 1 and a 0, "
            "with their counts as sample_weight."
        )
    return _FAMILIES[name]

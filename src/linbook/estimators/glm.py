"""Generalised linear models: Gaussian, Bernoulli and Poisson, from one solver."""

import warnings
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from linbook.estimators._base import LinearRegressor
from linbook.estimators._classifier import checked_sample_weight
from linbook.estimators._iterative import (
    TOL,
    Coordinates,
    optimise,
    until_nearly_level,
    warn_if_unfinished,
)
from linbook.estimators._log_loss import Problem
from linbook.estimators._warnings import SeparationWarning
from linbook.maths._arrays import Matrix, Vector
from linbook.maths._checks import checked_count, checked_number
from linbook.maths._zero_counts import zeros_can_vanish
from linbook.maths.glm import _family_for
from linbook.maths.newton import newton
from linbook.maths.objective import LinearObjective
from linbook.maths.optimisation import Run

_POLISHING_STEPS = 30


class GLM(LinearRegressor):
    """Minimise mean(deviance) / 2 + (l2 / 2)‖w‖² by Newton's method. The intercept is unpenalised.

    The three families give the fits of `Ridge(l2)`, `LogisticRegression(l2)` and scikit-learn's
    `PoissonRegressor(alpha=l2)`. With no penalty, the predictions do not depend on the columns'
    units, offsets or redundancy. If no best fit exists, because of separated classes or a group
    whose counts are all zero, there is a `SeparationWarning` and `converged_` is false.

    Parameters
    ----------
    family : "gaussian" (any y; the mean is the score), "bernoulli" (y is 0 or 1; the mean is the
        sigmoid of the score) or "poisson" (y ≥ 0, not necessarily whole; the mean is exp(score)).
    l2 : the penalty λ, 0 or more, on the weights in the units of X.
    fit_intercept : whether to fit b; otherwise b = 0.
    tol : the error to aim for in the scores, roughly; for "gaussian", relative to the spread of y.
    max_iter : the most steps.

    Attributes
    ----------
    coef_, intercept_ : w, of shape (d,), and b.
    deviance_ : twice the summed loss, without the penalty.
    dispersion_ : Pearson's estimate, Σ (y − mean)² / V(mean) / (m − p), where V is the family's
        variance function and p the rank of the design, whatever the penalty. NaN if m ≤ p.
    stderr_, intercept_stderr_ : large-sample standard errors. "gaussian" uses `dispersion_`, and
        the others assume a dispersion of 1: for overdispersed counts, multiply by
        `sqrt(dispersion_)`. NaN with a penalty, if the fit did not converge, and for a parameter
        that the data do not determine.
    rank_ : the number of independent features.
    converged_, n_iter_ : whether the optimum was reached, and the number of steps.
    history_ : the objective at the start and after each step.
    """

    solver = "newton"  # not a parameter: exp has no largest curvature to set a learning rate by

    def __init__(
        self,
        family: str = "gaussian",
        l2: float = 0.0,
        *,
        fit_intercept: bool = True,
        tol: float = TOL,
        max_iter: int = 100,
    ) -> None:
        self.family = family
        self.l2 = l2
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.max_iter = max_iter

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.family != "gaussian"
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to X of shape (m, d) and y of shape (m,). A weight of 2 counts a row twice."""
        checked_number("l2", self.l2)
        checked_number("tol", self.tol, positive=True)
        checked_count("max_iter", self.max_iter)
        features, target = self._training_data(X, y)
        self._family = _family_for(self.family, target)
        weights = checked_sample_weight(sample_weight, len(target))
        if not (counts := weights > 0).all():
            features, target, weights = features[counts], target[counts], weights[counts]
        origin, unit = self._origin_and_unit(target, weights)
        at, objective, start = self._problem(features, (target - origin) / unit, weights)

        run = optimise(self, objective, start)
        if cause := self._why_no_optimum(at, objective, start, run):
            smallest = objective.y[objective.y > 0].min(initial=np.inf)
            run = until_nearly_level(run, min(run.losses[0], smallest))
            warnings.warn(cause, SeparationWarning, stacklevel=2)
        else:
            run = self._polished(objective, run)
            warn_if_unfinished(self, run)

        parameters = unit * (at.to_user @ run.theta)
        self.intercept_, self.coef_ = float(origin + parameters[0]), parameters[1:]
        self.converged_, self.n_iter_ = run.outcome == "converged", run.steps
        self.rank_, self.history_ = at.rank, run.losses * unit * unit
        self._add_statistics(at, objective, run.theta, weights, unit)
        return self

    def predict(self, X: ArrayLike) -> Vector:
        """The mean of y: a quantity, a probability or an expected count."""
        scores = super().predict(X)
        return self._family.mean(scores)

    def _origin_and_unit(self, y: Vector, weights: Vector) -> tuple[float, float]:
        """Only Gaussian scores have units. Changing them scales the loss and penalty alike."""
        if self.family != "gaussian":
            return 0.0, 1.0
        origin = float(np.average(y, weights=weights)) if self.fit_intercept else 0.0
        return origin, float(np.abs(y - origin).max()) or 1.0

    def _problem(
        self, X: Matrix, y: Vector, weights: Vector
    ) -> tuple[Coordinates, LinearObjective, Vector]:
        """The start is the best constant, if there is one."""
        relative = weights / weights.mean()
        level = self._family.link(np.average(y, weights=weights, keepdims=True)) if y.any() else 0
        level = np.where(np.isfinite(level), level, 0.0).reshape(1)
        curvature = float(self._family.loss(level, y[:1])[2][0])
        at = Coordinates.of(self, X, relative if np.ptp(weights) else None, curvature)
        # Back to the scores' own scale, so that `tol` means the same for counts of any size.
        root = np.sqrt(curvature)
        at = replace(
            at, A=at.A * root, to_user=at.to_user * root, penalties=at.penalties * curvature
        )
        start = np.zeros(len(at.penalties))
        start[: int(self.fit_intercept)] = level
        return at, LinearObjective(self._family.loss, at.A, y, at.penalties, relative), start

    def _why_no_optimum(
        self, at: Coordinates, objective: LinearObjective, start: Vector, run: Run
    ) -> str | None:
        y = objective.y
        if self.family == "gaussian":
            return None
        is_one_sided = not y.any() or (self.family == "bernoulli" and y.all())
        if is_one_sided and self.fit_intercept:
            return (
                f"Every y is {y[0]:g}, so the loss keeps falling as the intercept runs off to "
                "infinity. No best fit exists, even with a penalty. Check y, or gather more rows."
            )
        if self.l2:
            return None
        if self.family == "poisson" or is_one_sided:
            if not zeros_can_vanish(at.A, (y == 0) | is_one_sided):
                return None
            cause = f"the features single out a group of rows in which every y is {y.min():g}"
        else:
            problem = Problem(at, objective, y.astype(np.intp), start)
            if not (extent := problem.separation_after(run, self.tol)):
                return None
            cause = f"the classes are {extent} separated"
        return (
            f"Separation: {cause}, so the loss keeps falling as some weights grow without limit. "
            "No best fit exists, and the size of those weights is arbitrary. Set l2 > 0."
        )

    def _polished(self, objective: LinearObjective, run: Run) -> Run:
        """Beside huge counts, the last gains on small ones are lost in the rounding of the loss.

        The line search is then blind, but the gradient is not: so try full steps from there.
        """
        if run.outcome != "stalled":
            return run
        steps = min(_POLISHING_STEPS, self.max_iter - run.steps)
        rest = newton(
            objective, objective.hessian, run.theta, steps=steps, tol=self.tol, line_search=False
        )
        if rest.outcome != "converged":
            return run
        path, losses = np.vstack([run.path, rest.path[1:]]), np.r_[run.losses, rest.losses[1:]]
        return Run(path, losses, "converged")

    def _add_statistics(
        self,
        at: Coordinates,
        objective: LinearObjective,
        theta: Vector,
        weights: Vector,
        unit: float,
    ) -> None:
        losses, misses, variances = objective.loss(at.A @ theta, objective.y)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            pearson = np.where(misses == 0, 0.0, misses / variances * misses)
        spare = weights.sum() - len(theta)
        dispersion = float(weights @ pearson / spare) if spare > 0 else np.nan
        self.deviance_ = 2 * float(weights @ losses) * unit * unit
        self.dispersion_ = dispersion * unit * unit
        stderr = np.full(self.n_features_in_ + 1, np.nan)
        if self.converged_ and not self.l2:
            stderr = at.standard_errors(weights.sum() * objective.hessian(theta))
        if self.family == "gaussian":
            stderr = stderr * np.sqrt(dispersion) * unit
        self.intercept_stderr_, self.stderr_ = float(stderr[0]), stderr[1:]

"""The one way in which an iterative fit is run: `solve(problem, settings)` gives a `Solution`.

A new loss is a new `Problem`, and a new optimiser is a new entry in `_OPTIMISERS`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

import numpy as np

from linbook.maths._arrays import Matrix, Vector
from linbook.maths._checks import checked_count, checked_number
from linbook.maths.descent import gradient_descent
from linbook.maths.newton import lbfgs, newton
from linbook.maths.optimisation import Run

TOL = 1e-7
_NEARLY_LEVEL = 1e-6
_POLISHING_STEPS = 30

Shortfall: TypeAlias = Literal["unstable", "stalled", "out of steps"]


class SmoothObjective(Protocol):
    def __call__(self, theta: Vector) -> tuple[float, Vector]: ...
    def hessian(self, theta: Vector) -> Matrix: ...
    def rough_hessian(self, theta: Vector) -> Matrix:
        """Near enough to the Hessian to choose a step by."""


@dataclass(frozen=True)
class Settings:
    solver: str = "newton"
    tol: float = TOL
    max_iter: int | None = None  # by default, as many steps as suit the solver
    learning_rate: float = 1.5

    def __post_init__(self) -> None:
        checked_number("tol", self.tol, positive=True)
        checked_number("learning_rate", self.learning_rate, positive=True)
        if not isinstance(self.solver, str) or self.solver not in _OPTIMISERS:
            raise ValueError(f"solver must be one of {list(_OPTIMISERS)}, not {self.solver!r}.")
        if self.max_iter is not None:
            checked_count("max_iter", self.max_iter)

    @property
    def steps(self) -> int:
        return self.max_iter or _OPTIMISERS[self.solver].usual_steps


@dataclass(frozen=True)
class Obstacle:
    """Why the objective has no minimum."""

    kind: Literal["complete separation", "partial separation", "constant target", "isolated group"]
    target: float | None = None  # the y that all rows have, or all of the group


@dataclass(frozen=True)
class Problem:
    """An objective, and where to start. A subclass adds what is known about its loss."""

    objective: SmoothObjective
    start: Vector

    def obstacle(self, run: Run, tol: float) -> Obstacle | None:
        """Why no minimum exists, if none does. `run` was aiming at the tolerance `tol`."""
        return None

    def loss_scale(self, run: Run) -> float:
        """The loss against which a gain is judged to be negligible."""
        return run.losses[0]

    @property
    def loss_hides_gains(self) -> bool:
        """Whether rounding in some rows' losses can swamp real gains on the other rows."""
        return False


@dataclass(frozen=True)
class Solution:
    run: Run
    obstacle: Obstacle | None
    shortfall: Shortfall | None  # the optimiser's own failure, which other settings may cure


def solve(problem: Problem, settings: Settings) -> Solution:
    """Minimise the objective, and say what stood in the way. Nothing here warns."""
    run = _OPTIMISERS[settings.solver].run(problem.objective, problem.start, settings)
    if obstacle := problem.obstacle(run, settings.tol):
        if run.outcome == "diverged":
            return Solution(run, obstacle, "unstable")
        return Solution(_until_nearly_level(run, problem.loss_scale(run)), obstacle, None)
    if run.outcome == "stalled" and problem.loss_hides_gains:
        run = _polished(problem.objective, run, settings)
    return Solution(run, None, _shortfall(run, settings))


def _newton(objective: SmoothObjective, start: Vector, settings: Settings) -> Run:
    return newton(objective, objective.rough_hessian, start, steps=settings.steps, tol=settings.tol)


def _lbfgs(objective: SmoothObjective, start: Vector, settings: Settings) -> Run:
    return lbfgs(objective, start, steps=settings.steps, tol=settings.tol)


def _descent(objective: SmoothObjective, start: Vector, settings: Settings) -> Run:
    tol = settings.tol / 100  # it is on the gradient, which understates the error on a flat loss
    return gradient_descent(objective, start, settings.learning_rate, steps=settings.steps, tol=tol)


@dataclass(frozen=True)
class _Optimiser:
    run: Callable[[SmoothObjective, Vector, Settings], Run]
    usual_steps: int


_OPTIMISERS = {
    "newton": _Optimiser(_newton, 100),
    "lbfgs": _Optimiser(_lbfgs, 10_000),
    "gd": _Optimiser(_descent, 50_000),
}


def _until_nearly_level(run: Run, scale: float) -> Run:
    """Drop the steps that only inflate the weights, where rounding would decide when to stop."""
    is_level = run.losses <= run.losses.min() + _NEARLY_LEVEL * scale
    kept = max(int(is_level.argmax()), 1) + 1
    return Run(run.path[:kept], run.losses[:kept], "stalled")


def _polished(objective: SmoothObjective, run: Run, settings: Settings) -> Run:
    """The line search has gone blind, but the gradient has not: so try full Newton steps."""
    steps = min(_POLISHING_STEPS, settings.steps - run.steps)
    rest = newton(
        objective, objective.hessian, run.theta, steps=steps, tol=settings.tol, line_search=False
    )
    if rest.outcome != "converged":
        return run
    path, losses = np.vstack([run.path, rest.path[1:]]), np.r_[run.losses, rest.losses[1:]]
    return Run(path, losses, "converged")


def _shortfall(run: Run, settings: Settings) -> Shortfall | None:
    if run.outcome == "converged":
        return None
    if run.outcome == "diverged" or (settings.solver == "gd" and _still_rises(run.losses)):
        return "unstable"
    return run.outcome


def _still_rises(losses: Vector) -> bool:
    late = losses[len(losses) // 2 :]
    return bool(np.any(np.diff(late) > 1e-12 * losses[0]))

"""What the penalty does to the weights and to the bowl."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from linbook import datasets
from linbook._progress import working
from linbook.explore import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, Explorable, Slider, Still
from linbook.explore._messages import verbatim
from linbook.figures._drawing import bowl, dots, here, key, star, straight_line
from linbook.figures._samples import correlated_pair, uncorrelated_columns
from linbook.figures.ridge._shared import (
    PENALTY,
    penalty_grid,
    positive_curvatures,
    root_mean_square,
    standardised,
    training_misses,
)
from linbook.maths._arrays import Matrix, Vector
from linbook.maths.ridge import (
    degrees_of_freedom,
    ridge_path,
    ridge_weights,
)


def _steps_for_three_digits(kappa: Vector) -> Vector:
    """The steps in which the rate (κ − 1) / (κ + 1) shrinks an error a thousandfold."""
    log_rate = np.log1p(-2 / (np.maximum(kappa, 1 + 1e-9) + 1))
    return np.ceil(np.log(1e-3) / log_rate)


@working("Fitting the ridge path")
def coefficient_path(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Explorable:
    """The weights, the condition number and the cost of gradient descent, against λ.

    The columns of X are standardised first. Without X and y, it shows the baseball salaries.
    """
    named, unit = [], "Weight per standard deviation"
    if X is None and y is None:
        table, y = datasets.load("hitters")
        X, unit = table, "Weight (thousands of dollars)"
        named = [table.columns.get_loc(name) for name in ("CRuns", "CHits", "CAtBat")]
        names = ["career runs", "career hits", "career at-bats"]
    features, target = standardised(X, y)
    curvatures = positive_curvatures(features)
    penalties = penalty_grid(curvatures)
    weights, _ = ridge_path(features, target, penalties)
    if not named:
        named = list(np.argsort(-np.abs(weights).max(axis=0))[:3])
        names = [f"column {j}" for j in named]
        if (columns := getattr(X, "columns", None)) is not None:
            names = [verbatim(str(columns[j])[:24].replace("$", r"\$")) for j in named]
    flattest = curvatures[-1] if len(curvatures) == features.shape[1] else 0
    kappa = (curvatures[0] + penalties) / (flattest + penalties)
    steps = _steps_for_three_digits(kappa)
    misses = root_mean_square(training_misses(features, target, penalties))
    styles = list(zip(named, names, (BLUE, ORANGE, GREEN), "os^", strict=False))

    def setup(path: Axes, cost: Axes) -> None:
        path.plot(penalties, weights, color=GREY, lw=0.7, alpha=0.6)
        handles = []
        for j, _, colour, marker in styles:
            path.plot(penalties, weights[:, j], color=colour)
            handles += path.plot([], [], color=colour, marker=marker)
        path.set(xscale="log", xlabel=PENALTY, ylabel=unit, title="The weights")
        path.legend(handles, names, loc="upper right", handlelength=1.2)
        cost.plot(penalties, steps, "--", color=PURPLE, label="steps of descent")
        cost.plot(penalties, kappa, color=INK, label="condition number κ")
        cost.set(xscale="log", yscale="log", ylim=(0.6, 30 * steps[0]), xlabel=PENALTY)
        cost.set(ylabel="κ, or steps", title="The work of gradient descent")
        cost.legend(loc="upper right")

    def draw(path: Axes, cost: Axes, l2: float) -> dict[str, float]:
        i = np.searchsorted(penalties, l2)
        path.axvline(l2, color=GREY, lw=0.8)
        dots(path, np.full(weights.shape[1], l2), weights[i], ms=4)
        for j, _, colour, marker in styles:
            here(path, l2, weights[i, j], colour, marker=marker)
        here(cost, l2, kappa[i], INK)
        here(cost, l2, steps[i], PURPLE, marker="s")
        return {
            "Length ‖w‖": float(np.linalg.norm(weights[i])),
            "Training error": misses[i],
            "κ": kappa[i],
            "Steps": int(steps[i]),
        }

    return Explorable(
        id="charge-for-large-weights",
        title="Penalise large weights",
        controls={"l2": Slider(PENALTY, penalties, penalties[len(penalties) // 8])},
        setup=setup,
        draw=draw,
        panels=2,
        labels={"Training error": "Training RMSE"},
        caption="Each curve on the first panel is the weight of one standardised feature. The "
        "penalty shrinks the weights and lowers the condition number. The steps are the most that "
        "gradient descent needs to divide its distance from the solution by a thousand.",
        alt="As the penalty grows, a wide fan of weights closes towards zero. The condition "
        "number and the number of steps of gradient descent fall together towards 1.",
    )


def three_points() -> Still:
    """The worked example: the penalty moves the lowest point, and the line pivots."""
    x, y = np.array([0.0, 1, 2]), np.array([1.0, 3, 2])
    slopes = np.linspace(-0.4, 1.1, 61)
    loss = np.mean((y - 2 - slopes[:, None] * (x - 1)) ** 2, axis=1) / 2
    penalty = slopes**2 / 6

    def draw(objective: Axes, data: Axes) -> None:
        objective.plot(slopes, loss + penalty, color=BLUE, label="their sum")
        objective.plot(slopes, loss, "--", color=ORANGE, label="loss")
        objective.plot(slopes, penalty, ":", color=GREEN, label="penalty")
        star(objective, 1 / 2, 1 / 4, ORANGE)
        star(objective, 1 / 3, 5 / 18, BLUE)
        objective.set(
            ylim=(0, 0.65), xlabel="Slope w", ylabel="Value", title="Loss and penalty, λ = 1/3"
        )
        objective.legend(loc="upper center")
        data.set(xlim=(-0.5, 2.5), ylim=(0.5, 3.3), xlabel="x", ylabel="y", xticks=x)
        for l2, name, colour, style in (
            (0, "0", ORANGE, "--"),
            (1 / 3, "1/3", BLUE, "-"),
            (10, "10", PURPLE, "-."),
        ):
            w = ridge_weights((x - 1)[:, None], y - 2, l2)[0]
            straight_line(data, w, 2 - w, colour, ls=style, label=f"λ = {name}")
        dots(data, x, y, INK, ms=7)
        data.set_title("The fitted line")
        data.legend(loc="lower right")

    return Still(
        draw,
        panels=2,
        caption="The loss is lowest at a slope of 1/2, the penalty at 0, and their sum at 1/3. "
        "As λ grows, the line rotates about the point of means towards the horizontal.",
        alt="Two parabolas, lowest at one half and at zero, add up to one that is lowest at one "
        "third. Three ever flatter lines cross at the mean of three points.",
    )


def filled_trough() -> Explorable:
    """Gradient descent on two nearly equal features, as the penalty lowers κ."""
    X = correlated_pair(uncorrelated_columns(np.random.default_rng(4), 40, 2), 0.98)
    unpenalised, start = np.array([3.0, -1.0]), np.array([-0.9, 2.0])
    y, C = X @ unpenalised, X.T @ X / len(X)
    penalties, count = np.geomspace(1e-4, 10, 26), 60
    minimisers, _ = ridge_path(X, y, np.geomspace(1e-5, 1e3, 81))

    def descend(l2: float) -> Matrix:
        hessian = C + l2 * np.eye(2)
        eta = 2 / np.trace(hessian)  # the trace is the sum of the two curvatures
        visited = [start]
        for _ in range(count):
            visited.append(visited[-1] - eta * (hessian @ visited[-1] - C @ unpenalised))
        return np.array(visited)

    def distances(l2: float) -> Vector:
        gaps = np.linalg.norm(descend(l2) - ridge_weights(X, y, l2), axis=1)
        return np.maximum(gaps / gaps[0], 1e-9)

    def setup(plane: Axes, progress: Axes) -> None:
        plane.set(xlim=(-1.6, 3.8), ylim=(-1.9, 3.3), aspect="equal", title="The objective")
        plane.set(xlabel="Weight w₁", ylabel="Weight w₂")
        plane.plot(*minimisers.T, ":", color=INK, lw=1.2)
        dots(plane, unpenalised[0], unpenalised[1], ORANGE, marker="s", ms=7, label="least squares")
        key(plane, "ridge", INK, "*", ms=10)
        plane.legend(loc="upper right", handletextpad=0.1)
        progress.plot(distances(0), "--", color=ORANGE, label="no penalty")
        key(progress, "this λ", BLUE)
        progress.set(yscale="log", xlim=(0, count), ylim=(1e-6, 20), title="Gradient descent")
        progress.set(xlabel="Step", ylabel="Fraction of the distance left")
        progress.legend(loc="upper right", ncols=2, columnspacing=1)

    def draw(plane: Axes, progress: Axes, l2: float) -> dict[str, float]:
        hessian, best = C + l2 * np.eye(2), ridge_weights(X, y, l2)
        bowl(plane, hessian, best, hessian[0, 0] * np.array([0.05, 0.3, 1, 2.5]))
        plane.plot(*descend(l2).T, color=BLUE, lw=0.9)
        dots(plane, start[0], start[1], BLUE)
        star(plane, *best)
        progress.plot(distances(l2), color=BLUE)
        kappa = np.linalg.cond(hessian)
        return {
            "w₁": best[0],
            "w₂": best[1],
            "κ": kappa,
            "(κ − 1)/(κ + 1)": (kappa - 1) / (kappa + 1),
            "Measured rate": distances(l2)[1],
        }

    return Explorable(
        id="from-a-trough-back-to-a-bowl",
        title="The penalty makes the contours rounder",
        controls={"l2": Slider(PENALTY, penalties, 0.1)},
        setup=setup,
        draw=draw,
        panels=2,
        labels={"Measured rate": "Measured convergence factor"},
        caption="The penalty makes the contours rounder, so sixty steps of gradient descent from "
        "the blue dot come much closer to the minimum. It also moves the minimum, along the "
        "dotted curve.",
        alt="Long diagonal contours become circles as the penalty grows. A zigzag of gradient "
        "descent shortens, and the minimum moves from (3, −1) towards (1, 1) and then to zero.",
    )


def shrinkage_factors() -> Still:
    """How much of each direction of the baseball data survives, and the total."""
    X, _ = standardised(*datasets.load("hitters"))
    curvatures = positive_curvatures(X)
    penalties, smooth = penalty_grid(curvatures), np.geomspace(5e-4, 20, 60)

    def draw(factors: Axes, total: Axes) -> None:
        total.plot(penalties, degrees_of_freedom(X, penalties), color=INK)
        for l2, colour, marker in (0.01, BLUE, "o"), (1, ORANGE, "s"):
            kept = curvatures / (curvatures + l2)
            factors.plot(smooth, smooth / (smooth + l2), color=colour, lw=0.8)
            dots(factors, curvatures, kept, colour, marker=marker, label=f"λ = {l2}")
            here(total, l2, kept.sum(), colour, marker=marker)
        factors.set(
            xscale="log", xlabel="Curvature c", ylabel="Shrinkage factor φ", ylim=(-0.04, 1.1)
        )
        factors.set_title("Nineteen directions")
        factors.legend(loc="upper left", handletextpad=0, borderaxespad=0)
        total.set(xscale="log", xlabel=PENALTY, ylabel="Degrees of freedom", title="Their sum")
        total.set_yticks([0, 5, 10, 15, 19])

    return Still(
        draw,
        panels=2,
        caption="In the baseball data, directions with a curvature far above λ hardly shrink, "
        "and those far below λ shrink almost to zero. The factors add up to the effective degrees "
        "of freedom.",
        alt="Two S-shaped curves rise from 0 to 1, each crossing one half where the curvature "
        "equals the penalty. The degrees of freedom fall smoothly from 19 to 0.",
    )

"""Separation, and the penalty that restores a minimum."""

from functools import cache, partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from linbook import datasets
from linbook._progress import working
from linbook.explore import (
    GREEN,
    GREY,
    INK,
    PURPLE,
    RED,
    Explorable,
    Slider,
    Still,
    flag,
)
from linbook.explore._messages import verbatim
from linbook.figures._drawing import dots, here, key, star
from linbook.figures._own_data import with_labels
from linbook.figures.logistic._shared import best_fit, level, probabilities, two_classes
from linbook.maths._arrays import Matrix, Vector
from linbook.maths.descent import gradient_descent
from linbook.maths.logistic import log_loss, logistic_objective, sigmoid


def separation() -> Explorable:
    """An ever steeper sigmoid, on classes that overlap, touch or stand apart."""
    y, weights = np.repeat([0, 1], 4), 2 ** (np.arange(-6, 16) / 3)
    grid = np.linspace(-3.5, 4.5, 641)

    def features(position: float) -> Vector:
        return np.array([-3, -2, -1, 0, position, 2, 3, 4], dtype=float)

    @cache
    def fit(w: float, position: float) -> tuple[float, float]:
        """The best intercept for this weight, and the loss there."""
        z = w * features(position)
        b = brentq(lambda b: log_loss(z + b, y)[1].sum(), -5 * w, 5 * w)
        return b, log_loss(z + b, y)[0].mean()

    def setup(data: Axes, loss: Axes) -> None:
        data.set(xlim=(-3.5, 4.5), ylim=(-0.08, 1.08), title="Eight rows and a sigmoid")
        data.set(xlabel="Feature x", ylabel="Label y and probability q")
        loss.set(xscale="log", xlim=(0.22, 36), ylim=(-0.03, 1), xlabel="Weight w")
        loss.set(ylabel="Mean log loss", title="The loss, at the best intercept")
        loss.set_xticks([0.25, 1, 4, 16], ["0.25", "1", "4", "16"])
        loss.axhline(0, color=GREY, lw=0.6)

    def draw(data: Axes, loss: Axes, w: float, position: float) -> dict[str, float]:
        x, (b, value) = features(position), fit(w, position)
        data.plot(grid, sigmoid(w * grid + b), color=GREEN)
        two_classes(data, np.column_stack([x, y]), y, ("0", "1"))
        dots(data, position, 1, INK, ms=13, mfc="none", mew=1)
        loss.plot(weights, [fit(other, position)[1] for other in weights], color=GREY)
        if value <= 1:
            here(loss, w, value, GREEN)
        else:
            here(loss, w, 0.98, GREEN, marker="^")
            loss.text(35, 0.84, "off the chart", ha="right", color=GREEN)
        if position < 0:
            best = best_weight(position)
            star(loss, best, fit(best, position)[1])
        else:
            flag(loss, "No minimum")
        return {"Log loss": value, "Boundary at x": round(-b / w, 3) + 0.0}

    @cache
    def best_weight(position: float) -> float:
        return float(best_fit(features(position)[:, None], y)[1])

    return Explorable(
        id="a-fit-that-never-finishes",
        title="Separation: a loss with no minimum",
        controls={
            "w": Slider("Weight w", weights, 0.5, format="{:.3g}".format, play=True),
            "position": Slider("Position of the ringed row", [-2, -1, -0.5, -0.1, 0, 0.5, 1], -1),
        },
        setup=setup,
        draw=draw,
        panels=2,
        caption="While the classes overlap, a very steep sigmoid has a high loss, and there is a "
        "best weight, marked by the star. When there is no star, a steeper sigmoid always has a "
        "lower loss.",
        alt="A sigmoid sharpens into a step as the weight grows. With overlapping classes the "
        "loss falls and then rises. With touching classes it falls towards a positive lower "
        "bound, and with separate classes towards zero.",
    )


def _two_features(
    X: ArrayLike | None, y: ArrayLike | None
) -> tuple[Matrix, Vector, list[str], list[str]]:
    """Standardised features, labels of 0 or 1, and the names of the features and the classes."""
    if is_example := X is None and y is None:
        table, labels = datasets.load("breast_cancer")
        X = table[["worst radius", "worst texture"]][::8].rename(columns=str.capitalize)
        y = np.where(labels[::8], "malignant", "benign")
    features, target = with_labels(X, y)
    classes, numbers = np.unique(target, return_inverse=True)
    if features.shape[1] != 2 or len(classes) != 2:
        found = f"{features.shape[1]} and {len(classes)}"
        raise ValueError(f"The figure needs 2 features and 2 classes, not {found}.")
    if not np.ptp(features, axis=0).all():
        raise ValueError("A column of X is constant: choose another feature.")
    names = X.columns if isinstance(X, pd.DataFrame) else ["x₁", "x₂"]
    plain = [str(name)[:24].replace("$", r"\$") for name in [*names, *classes]]
    plain = plain if is_example else list(map(verbatim, plain))
    standard = (features - features.mean(axis=0)) / features.std(axis=0)
    return standard, numbers.astype(float), plain[:2], plain[2:]


def penalty_and_rate(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Explorable:
    """Fifty steps of descent: λ chooses the destination, and η whether we arrive.

    The data are 72 tumours, or your own two features and two classes, standardised first.
    """
    points, labels, names, classes = _two_features(X, y)
    penalties = [a / 10**k for k in (4, 3, 2) for a in (10, 15, 20, 30, 50, 70)] + [1, 1.5, 2]
    best_at, steps = cache(partial(best_fit, points, labels)), 50
    low, high = points.min(axis=0), points.max(axis=0)
    low, high = low - 0.08 * (high - low), high + [0.1, 0.3] * (high - low)  # room for the legend

    @cache
    @working("Descending")
    def descend(l2: float, eta: float) -> tuple[Matrix, Vector]:
        """The path, and the objective's distance above its minimum along it."""
        objective = logistic_objective(points, labels, l2)
        run = gradient_descent(objective, np.zeros(3), eta, steps=steps)
        return run.path, np.maximum(run.losses - objective(best_at(l2))[0], 1e-13)

    def setup(data: Axes, loss: Axes) -> None:
        data.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), title="The boundary")
        data.set(xlabel=f"{names[0]} (standardised)", ylabel=f"{names[1]} (standardised)")
        two_classes(data, points, labels, (classes[0], classes[1]))
        key(data, f"step {steps}", INK)
        key(data, "minimiser", GREEN, "--")
        data.legend(loc="upper right", ncols=2)
        loss.set(xlim=(0, steps), yscale="log", ylim=(1e-8, 1e2), title="Convergence")
        loss.set(xlabel="Step t", ylabel="Objective above its minimum")
        loss.set_yticks([1e-8, 1e-6, 1e-4, 1e-2, 1, 1e2])
        key(loss, "your η", INK)
        key(loss, "η = 1/L", GREY, "--")
        loss.legend(loc="lower left")

    def draw(data: Axes, loss: Axes, l2: float, eta: float) -> dict[str, float]:
        hessian, best = logistic_objective(points, labels, l2).hessian, best_at(l2)
        safe, limit = (2 / np.linalg.eigvalsh(hessian(at))[-1] for at in (np.zeros(3), best))
        path, excess = descend(l2, eta)
        probabilities(data, path[-1])
        level(data, best, 0, color=GREEN, ls="--", lw=2.4)
        loss.plot(descend(l2, safe / 2)[1], "--", color=GREY, lw=1.2)
        loss.plot(excess, color=RED if eta > limit else INK, lw=1.6)
        if eta > limit:
            flag(loss, "Diverges" if eta * l2 > 2 else "Does not converge")
        return {
            "‖w‖ at the minimiser": float(np.linalg.norm(best[1:])),
            "Safe η": safe,
            "Limit on η at the minimiser": limit,
        }

    return Explorable(
        id="where-to-go-and-how-fast",
        title="The penalty and the learning rate",
        labels={"Safe η": "Safe limit on η (2/L)"},
        controls={
            "l2": Slider("Penalty λ", penalties, 0.005),
            "eta": Slider("Learning rate η", [0.25, 0.5, 1, 2, 4, 6, 8, 12, 16, 32], 2),
        },
        setup=setup,
        draw=draw,
        panels=2,
        caption="The dashed green boundary is the minimiser's, and depends only on λ. Whether "
        "descent reaches it depends on both λ and η. The dotted lines, at probabilities 0.1 "
        "and 0.9, move apart as the penalty shrinks the weights. The grey curve uses η = 1/L, "
        "half of the safe limit.",
        alt="As the penalty grows, the boundary between two classes rotates and moves towards the "
        "smaller class. The loss curve first falls faster. Once the learning rate is above its "
        "limit, the curve stops falling or grows without bound.",
    )


def tumour_path(penalties: Vector, norms: Vector, training: Vector, held_out: Vector) -> Still:
    """The weights' length and both losses along a path of penalties, on separable data."""

    def draw(size: Axes, loss: Axes) -> None:
        size.plot(penalties, norms, color=INK)
        size.set(ylabel="Length ‖w‖", title="The weights keep growing")
        loss.plot(penalties, training, "--", color=PURPLE, label="training rows")
        loss.plot(penalties, held_out, color=GREEN, label="held-out rows")
        star(loss, penalties[np.argmin(held_out)], float(np.min(held_out)))
        loss.set(ylabel="Mean log loss", title="A weak penalty overfits")
        loss.legend(loc="upper right")
        for ax in size, loss:
            ax.set(xscale="log", xlabel="Penalty λ")

    return Still(
        draw,
        panels=2,
        caption="Read from right to left. As the penalty shrinks, the weights grow and the "
        "training loss tends to zero, while the loss on held-out rows rises.",
        alt="The length of the weights rises steadily as the penalty shrinks. The training loss "
        "falls to zero, but the held-out loss is lowest near a penalty of 0.01.",
    )

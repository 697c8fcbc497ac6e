"""The hinge loss beside the log loss and the squared loss."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from scipy.special import expit, logit

from linbook import LinearSVM, LogisticRegression, Ridge
from linbook.explore import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, Explorable, Slider, Still
from linbook.figures._drawing import dots, here
from linbook.figures.margins._shared import boundary, rings, two_classes
from linbook.maths._arrays import Matrix, Vector

_LOOKS = {"hinge": (INK, "-"), "log": (GREEN, "--"), "squared": (PURPLE, "-.")}


def _curves(ax: Axes, x: Vector, curves: list[Vector]) -> None:
    for (name, (colour, line)), curve in zip(_LOOKS.items(), curves, strict=True):
        ax.plot(x, curve, color=colour, ls=line, label=name)


def three_losses() -> Still:
    """Each loss of one row, and its negative slope, against the margin."""
    u = np.sort(np.append(np.linspace(-3, 4, 141), [0.999, 1.001]))

    def draw(loss: Axes, slope: Axes) -> None:
        _curves(loss, u, [np.maximum(0, 1 - u), np.logaddexp(0, -u), (1 - u) ** 2 / 2])
        loss.plot([-3, 0, 0, 4], [1, 1, 0, 0], ":", color=GREY, label="0–1")
        loss.set(ylim=(-0.15, 4), ylabel="Loss ℓ(u)", title="The loss of one row")
        loss.legend(loc="upper center", bbox_to_anchor=(0.58, 1))
        _curves(slope, u, [1.0 * (u < 1), expit(-u), 1 - u])
        slope.set(ylim=(-2, 3), ylabel="Negative slope −ℓ′(u)", title="Its part in the gradient")
        slope.legend(loc="upper right")
        for ax in loss, slope:
            ax.set(xlim=(-3, 4), xlabel="Margin u")

    return Still(
        draw,
        panels=2,
        caption="Above a margin of 1, the hinge loss is exactly zero, the log loss is small, and "
        "the squared loss rises again. For wrong rows, only the squared loss has an unbounded "
        "slope.",
        alt="The hinge loss falls in a straight line to zero at a margin of 1. The log loss falls "
        "smoothly towards zero. The squared loss is a parabola with its minimum at 1.",
    )


def far_row() -> Explorable:
    """One positive row moves far to either side, and three boundaries respond."""
    rng, y = np.random.default_rng(3), np.repeat([-1.0, 1.0], 20)
    X = 0.8 * rng.normal(size=(40, 2)) + np.outer(y, [1.2, 0])
    positions = np.arange(-12, 13)

    def fits(X: Matrix, y: Vector) -> Matrix:
        l2 = 2 / len(y)  # the same C with and without the extra row
        models = (kind(l2).fit(X, y) for kind in (LinearSVM, LogisticRegression, Ridge))
        return np.array([np.append(model.intercept_, model.coef_) for model in models])

    def place(position: float) -> Matrix:
        return np.array([[position, abs(position) * 0.75]])

    @cache
    def with_row(position: float) -> Matrix:
        return fits(np.vstack([X, place(position)]), np.append(y, 1))

    without = fits(X, y)

    def turns(position: float) -> Vector:
        after, before = (np.arctan2(at[:, 2], at[:, 1]) for at in (with_row(position), without))
        return np.abs(np.degrees(after - before))

    def setup(data: Axes, turn: Axes) -> None:
        data.set(xlim=(-13, 13), ylim=(-8, 11), aspect="equal", title="Three boundaries")
        data.set(xlabel="Feature x₁", ylabel="Feature x₂", yticks=[-5, 0, 5, 10])
        two_classes(data, X, y, ("−1", "+1"), size=3.2)
        data.legend(loc="lower left")
        _curves(turn, 1.0 * positions, list(np.array([turns(at) for at in positions.tolist()]).T))
        turn.set(xlabel="← wrong side      x₁      correct side →", ylabel="Rotation (degrees)")
        turn.set(title="The effect of the ringed row")
        turn.legend(loc="upper center")

    def draw(data: Axes, turn: Axes, position: int) -> dict[str, float]:
        dots(data, position, place(position)[0, 1], ORANGE, marker="^", ms=6.5)
        rings(data, place(position), size=13)
        angles = turns(position)
        for theta, angle, (colour, line) in zip(
            with_row(position), angles, _LOOKS.values(), strict=True
        ):
            boundary(data, theta, color=colour, ls=line, lw=1.4)
            here(turn, position, angle, colour, ms=8)
        return {f"Rotation, {name}": round(a, 1) for name, a in zip(_LOOKS, angles, strict=True)}

    return Explorable(
        id="one-far-row-and-three-losses",
        labels={f"Rotation, {name}": f"Rotation (°), {name} loss" for name in _LOOKS},
        title="One far row and three losses",
        controls={"position": Slider("Position x₁ of the ringed row", positions, 8)},
        setup=setup,
        draw=draw,
        panels=2,
        caption="The second panel shows how far each boundary turns when the ringed row is added. "
        "The three losses have different slopes at the row's margin, so the same row affects "
        "their boundaries differently. The row also rises as it moves away from the centre.",
        alt="One positive point moves from far left to far right of two clouds. On the right, the "
        "hinge and log boundaries stay in place while the squared-loss boundary turns. On the "
        "left, all three turn.",
    )


def probabilities(z: Vector, y: Vector, shift: float, stretch: float) -> Still:
    """The best score under each loss, and Platt's curve against the labels y of new rows."""

    def draw(best: Axes, platt: Axes) -> None:
        q = np.sort(np.append(np.linspace(0.02, 0.98, 97), [0.499, 0.501]))
        _curves(best, q, [np.sign(q - 0.5), logit(q), 2 * q - 1])
        best.set(xlim=(0, 1), ylim=(-3, 3), xlabel="True probability q", ylabel="Best score z")
        best.set(title="What each loss estimates")
        best.legend(loc="upper left")
        grid, groups = np.linspace(z.min(), z.max(), 100), np.array_split(np.argsort(z), 8)
        platt.plot(grid, expit(shift + stretch * grid), color=INK, label="Platt scaling")
        platt.plot(grid, expit(grid), ":", color=GREY, label="σ(z)")
        rates = [np.mean(y[rows] > 0) for rows in groups]
        dots(platt, [z[rows].mean() for rows in groups], rates, BLUE, ms=7, label="observed")
        platt.set(ylim=(-0.04, 1), xlabel="SVM score z", ylabel="Probability of diabetes")
        platt.set(title="Scores turned into probabilities")
        platt.legend(loc="upper left")

    return Still(
        draw,
        panels=2,
        caption="First panel: the best score under the hinge loss shows only whether q is above "
        "one half. Second panel: each dot is the rate of diabetes in one eighth of the test "
        "rows. Platt's curve follows the dots, and the plain sigmoid of the score does not.",
        alt="The best hinge score is a step from minus one to one, while the other two rise "
        "smoothly. A steep fitted sigmoid passes close to eight observed rates.",
    )

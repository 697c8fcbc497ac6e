"""The figure that opens the book."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from linbook.explore import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, Explorable, Slider, Still
from linbook.figures import _noisy_wave as wave
from linbook.figures._drawing import dots, here, key

__all__ = ["chapter_map", "how_closely_to_fit"]


def how_closely_to_fit() -> Explorable:
    """A flexible linear model under a ridge penalty, from chasing noise to ignoring the data."""
    x, y, fresh_x, fresh_y = wave.points()
    penalties, grid = wave.PENALTIES, np.linspace(0, 1, 200)
    curves = wave.predictions(x, y, grid)
    seen = np.mean((wave.predictions(x, y, x) - y) ** 2, axis=1)
    unseen = np.mean((wave.predictions(x, y, fresh_x) - fresh_y) ** 2, axis=1)

    def setup(fit: Axes, errors: Axes) -> None:
        fit.plot(grid, wave.truth(grid), ":", color=GREY, label="truth")
        key(fit, "model", BLUE)
        fit.set(ylim=(-2.3, 2.3), xlabel="x", ylabel="y", title="Twenty noisy points")
        fit.legend(loc="upper right")
        errors.plot(penalties, unseen, color=ORANGE, label="on new points")
        errors.plot(penalties, seen, "--", color=BLUE, label="on these twenty")
        errors.set(xscale="log", ylim=(-0.02, 0.7), xlabel="Penalty λ", title="The model's error")
        errors.set_ylabel("Mean squared error")
        errors.legend(loc="upper left")

    def draw(fit: Axes, errors: Axes, l2: float) -> dict[str, float]:
        i = np.searchsorted(penalties, l2)
        fit.plot(grid, curves[i], color=BLUE)
        dots(fit, x, y, INK)
        here(errors, l2, unseen[i], ORANGE)
        here(errors, l2, seen[i], BLUE, marker="s")
        return {"Error on these points": seen[i], "Error on new points": unseen[i]}

    return Explorable(
        id="how-closely-should-a-model-follow-its-data",
        title="How closely should a model follow its data?",
        controls={"l2": Slider("Penalty λ on large weights", penalties, 1e-5)},
        setup=setup,
        draw=draw,
        panels=2,
        caption="Drag the slider to the right. The curve gets steadily worse on the points that "
        "it was given, and for a good while it gets better on points that it has never seen.",
        alt="A curve wriggles through twenty noisy points at a small penalty, follows the true "
        "sine wave at a middling one and goes flat at a large one. The error on new points is "
        "lowest in the middle.",
    )


# number: short title, column, row, and the chapters that it needs directly
_CHAPTERS = {
    1: ("Least squares", 1.5, 0, []),
    2: ("Projection", 0, 1, [1]),
    3: ("Likelihood", 0, 2, [2]),
    4: ("Conditioning", 1.02, 1, [1]),
    5: ("Descent", 2.05, 1, [1]),
    6: ("Ridge", 3, 1, [1]),
    7: ("Lasso", 3, 2, [6]),
    8: ("Logistic", 1.4, 2, [3, 5, 6]),
    9: ("Newton", -0.07, 3, [8]),
    10: ("LDA", 0.72, 3, [8]),
    11: ("Multiclass", 2.18, 3, [8]),
    12: ("Evaluation", 1.85, 4, [8]),
    13: ("Imbalance", 3, 4, [12]),
    14: ("FTRL", 3.1, 3, [7, 8]),
    15: ("Features", 0.85, 4, [8]),
    16: ("GLMs", -0.07, 4, [9]),
}


def chapter_map() -> Still:
    """Which chapters each one builds on."""

    def half_width(number: int) -> float:
        return 0.06 + 0.03 * len(f"{number} {_CHAPTERS[number][0]}")

    def draw(ax: Axes) -> None:
        ax.set(xlim=(-0.5, 3.5), ylim=(4.3, -0.3))
        ax.set_axis_off()
        for number, (title, x, y, needs) in _CHAPTERS.items():
            colour = [BLUE, GREEN, ORANGE, PURPLE][(number > 3) + (number > 7) + (number > 13)]
            half = half_width(number)
            box = Rectangle(
                (x - half, y - 0.19), 2 * half, 0.38, fc=(colour, 0.15), ec=colour, lw=1
            )
            ax.add_patch(box)
            ax.text(x, y, f"{number} {title}", ha="center", va="center", size=9)
            for need in needs:
                _, x0, y0, _ = _CHAPTERS[need]
                beside = [x0 + half_width(need), x - half], [y, y]
                below = [x0, x], [y0 + 0.19, y - 0.19]
                ax.plot(*(beside if y == y0 else below), color=GREY, lw=1)

    return Still(
        draw,
        caption="Each chapter builds on those joined to it from above or from the left. Once you "
        "have logistic regression, you can take the later branches in any order.",
        alt="A tree of the sixteen chapters. Least squares is its root. Likelihood, gradient "
        "descent and ridge lead to logistic regression, from which all later chapters branch.",
    )

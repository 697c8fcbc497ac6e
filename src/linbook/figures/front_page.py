"""The figure that opens the book."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, Rectangle

from linbook.explore import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, Explorable, Slider, Still
from linbook.figures import _noisy_wave as wave
from linbook.figures._drawing import dots, here, key

__all__ = ["chapter_map", "how_closely_to_fit"]


def how_closely_to_fit() -> Explorable:
    """A flexible linear model under a ridge penalty, from overfitting to underfitting."""
    x, y, fresh_x, fresh_y = wave.points()
    penalties, grid = wave.PENALTIES, np.linspace(0, 1, 200)
    curves = wave.predictions(x, y, grid)
    seen = np.mean((wave.predictions(x, y, x) - y) ** 2, axis=1)
    unseen = np.mean((wave.predictions(x, y, fresh_x) - fresh_y) ** 2, axis=1)

    def setup(fit: Axes, errors: Axes) -> None:
        fit.plot(grid, wave.truth(grid), ":", color=GREY, label="true curve")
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
        caption="Drag the slider to the right. The error on the twenty training points rises all "
        "the time. The error on new points first falls, and then rises.",
        alt="With a small penalty, a curve oscillates through twenty noisy points. With a medium "
        "penalty it follows the true sine wave, and with a large one it is flat. The error on new "
        "points is lowest in the middle.",
    )


# number: short title, column, row, and the chapters that it needs directly
_CHAPTERS: dict[int, tuple[str, float, float, list[int]]] = {
    1: ("Least squares", 1.5, 0, []),
    2: ("Projection", 0, 1, [1]),
    3: ("Likelihood", 1.02, 2, [2]),
    4: ("Conditioning", 1.02, 1, [1]),
    5: ("Descent", 2.05, 1, [1]),
    6: ("Ridge", 3.05, 1, [1]),
    7: ("Lasso", 3.05, 2, [6]),
    8: ("Logistic", 1.42, 3, [3, 5, 6]),
    9: ("Newton", 0.8, 4, [8]),
    10: ("LDA", 0.8, 5, [8]),
    11: ("Multiclass", 0.8, 6, [8]),
    12: ("Evaluation", 2.04, 5, [8]),
    13: ("Imbalance", 3.08, 5, [12]),
    14: ("FTRL", 3.05, 4, [7, 8]),
    15: ("Features", 2.04, 6, [8]),
    16: ("GLMs", -0.1, 4, [9]),
    17: ("Inference", 0, 2, [2]),
    18: ("Bayes", 0.8, 7, [8]),
    19: ("SVM", 2.04, 7, [8]),
}
_TRUNK = 8  # so many chapters need this one that their arrows share a vertical line
_PARTS = {3: BLUE, 7: GREEN, 13: ORANGE, 16: PURPLE, 19: INK}  # by each part's last chapter
_HALF_HEIGHT = 0.27


def _half_width(number: int) -> float:
    margin = 0.2 if number == _TRUNK else 0.06  # room for its longer name in Chinese
    return margin + 0.03 * len(f"{number} {_CHAPTERS[number][0]}")


def _draw_arrow(ax: Axes, need: int, number: int) -> None:
    _, x0, y0, _ = _CHAPTERS[need]
    _, x, y, _ = _CHAPTERS[number]
    side = np.sign(x - x0)
    if need == _TRUNK:
        ax.plot([x0, x0], [y0 + _HALF_HEIGHT, y], color=GREY, lw=1)
        ax.plot(x0, y, "o", color=GREY, ms=3.5)
        start, end = (x0, y), (x - side * _half_width(number), y)
    elif y == y0:
        start, end = (x0 + side * _half_width(need), y), (x - side * _half_width(number), y)
    else:
        start, end = (x0, y0 + _HALF_HEIGHT), (x - 0.12 * side, y - _HALF_HEIGHT)
    ax.add_patch(
        FancyArrowPatch(
            start, end, arrowstyle="-|>", mutation_scale=7, shrinkA=0, shrinkB=0, color=GREY, lw=1
        )
    )


def chapter_map() -> Still:
    """Which chapters each one builds on."""

    def draw(ax: Axes) -> None:
        ax.set(xlim=(-0.5, 3.55), ylim=(7.35, -0.35))
        ax.set_axis_off()
        for number, (title, x, y, needs) in _CHAPTERS.items():
            colour = next(colour for last, colour in _PARTS.items() if number <= last)
            half = _half_width(number)
            corner, size = (x - half, y - _HALF_HEIGHT), (2 * half, 2 * _HALF_HEIGHT)
            ax.add_patch(Rectangle(corner, *size, fc=(colour, 0.15), ec=colour, lw=1))
            ax.text(x, y, f"{number} {title}", ha="center", va="center", size=9)
            for need in needs:
                _draw_arrow(ax, need, number)

    return Still(
        draw,
        caption="An arrow leads from a chapter to one that needs it. Every arrow from the "
        "vertical line starts at chapter 8, and you can read those branches in any order. The "
        "colours mark the five parts.",
        alt="A map of the nineteen chapters, which starts at least squares. Projection leads to "
        "inference and likelihood. Likelihood, gradient descent and ridge lead to logistic "
        "regression, and the other later chapters follow from that.",
    )

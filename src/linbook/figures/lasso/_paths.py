"""The weights, and the gradient of the loss, as the penalty changes."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from linbook import datasets
from linbook._progress import working
from linbook.explore import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, Explorable, Slider, Still
from linbook.explore._messages import verbatim
from linbook.figures._drawing import dots, here, key
from linbook.figures._own_data import with_quantities
from linbook.maths._arrays import Matrix, Vector
from linbook.maths.lasso import l1_max, lasso_path
from linbook.maths.ridge import ridge_path

_MOST_FEATURES_SHOWN = 15
_LONGEST_NAME = 14


def standardised(X: ArrayLike | None, y: ArrayLike | None) -> tuple[Matrix, Vector, list[str]]:
    """Standardised features, the centred target and the features' names."""
    features, target = with_quantities(X, y)
    numbered = [f"x{j + 1}" for j in range(features.shape[1])]
    names = list(map(str, X.columns)) if isinstance(X, pd.DataFrame) else numbered
    features, target = features - features[0], target - target[0]
    spreads = features.std(axis=0)  # exactly 0 for a constant, thanks to the shift
    features = (features - features.mean(axis=0)) / np.where(spreads > 0, spreads, 1)
    return features, target - target.mean(), names


def _label(name: str) -> str:
    """Shortened in the middle, since encoded columns often differ only at the end."""
    half = _LONGEST_NAME // 2
    short = name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"
    return verbatim(short.replace("$", r"\$"))


def _ridge_with_the_same_errors(X: Matrix, y: Vector, weights: Matrix) -> Matrix:
    """For each row of `weights`, the ridge fit whose training error is nearest to its own."""
    candidates, _ = ridge_path(X, y, np.geomspace(1e-6, 1e4, 400))
    theirs, wanted = (np.array([np.std(y - X @ w) for w in W]) for W in (candidates, weights))
    return candidates[np.abs(theirs - wanted[:, None]).argmin(axis=1)]


@working("Fitting the lasso path")
def path(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Explorable:
    """The lasso path of the diabetes data, or of your own X and y, beside ridge.

    The columns are standardised first. Of more than 15, the 15 that enter first are drawn.
    """
    if X is None and y is None:
        X, y = datasets.load("diabetes")
    features, target, names = standardised(X, y)
    top, d = l1_max(features, target), len(names)
    if top <= 1e-12 * target.std():
        raise ValueError("No column of X is correlated with y, so every weight is always 0.")
    l1s = np.array([float(f"{l1:.2g}") for l1 in top * np.geomspace(1e-3, 1.1, 46)])
    weights, _ = lasso_path(features, target, l1s)
    weights[np.abs(weights) < 1e-12 * top] = 0  # an exact copy can pick up rounding error
    ridge = _ridge_with_the_same_errors(features, target, weights)
    entry = ((weights != 0) * l1s[:, None]).max(axis=0)
    size_at_entry = np.abs(weights[np.searchsorted(l1s, entry), np.arange(d)])
    shown = np.lexsort((-size_at_entry, -entry))[:_MOST_FEATURES_SHOWN]
    rows = np.arange(len(shown))
    reach = 1.1 * max(np.abs(weights[:, shown]).max(), np.abs(ridge[:, shown]).max())
    label = "Weight per standard deviation"

    def setup(lines: Axes, bars: Axes) -> None:
        lines.plot(l1s, weights[:, shown], color=GREY, lw=1.1)
        lines.set(xscale="log", ylim=(-reach, reach), xlabel="Penalty λ", ylabel=label)
        lines.set_title("The lasso's weights at every λ")
        bars.axvline(0, color=GREY, lw=0.6)
        bars.set_yticks(rows, [_label(names[j]) for j in shown])
        top_edge = -0.6 - 0.12 * len(rows)  # leaves a strip for the legend
        bars.set(xlim=(-reach, reach), ylim=(len(rows) - 0.4, top_edge), xlabel=label)
        bars.set_title("At this λ" if len(shown) == d else f"The first {len(shown)} of {d}")
        key(bars, "lasso", BLUE, lw=7)
        key(bars, "ridge", ORANGE, "D")
        bars.legend(loc="upper center", ncols=2)

    def draw(lines: Axes, bars: Axes, l1: float) -> dict[str, float]:
        k = int(np.abs(l1s - l1).argmin())
        w = weights[k, shown]
        lines.axvline(l1, color=BLUE, lw=1)
        if w.any():
            here(lines, np.full(np.count_nonzero(w), l1), w[w != 0], BLUE, ms=7)
            bars.barh(rows[w != 0], w[w != 0], height=0.65, color=BLUE)
        here(bars, ridge[k, shown], rows, ORANGE, marker="D", ms=6, mew=0.7)
        return {
            "Features kept": np.count_nonzero(weights[k]),
            "Typical miss": np.std(target - features @ weights[k]),
        }

    return Explorable(
        id="turn-up-the-penalty",
        title="The lasso as the penalty grows",
        labels={"Typical miss": "Training RMSE"},
        controls={"l1": Slider("Penalty λ", l1s, l1s[27])},
        setup=setup,
        draw=draw,
        panels=2,
        caption="As λ grows, the lasso sets weights to exactly zero, until none is left. The "
        "orange marks are a ridge fit with the same root mean squared error (RMSE), which keeps "
        "every feature.",
        alt="Curves of weight against penalty reach zero one after another and end flat. Bars for "
        "the lasso's weights reach zero in turn, while markers for ridge's only approach zero.",
    )


def pulls() -> Still:
    """The first stretch of the diabetes path, and each feature's covariance with the residual."""
    X, y, names = standardised(*datasets.load("diabetes"))
    l1s = np.linspace(7, 52, 181)
    weights, _ = lasso_path(X, y, l1s)
    minus_g = (y - weights @ X.T) @ X / len(y)
    styles = {"bmi": (BLUE, "-"), "s5": (ORANGE, "--"), "bp": (GREEN, "-."), "s3": (PURPLE, ":")}

    def draw(left: Axes, right: Axes) -> None:
        left.fill([7, 52, 52, 7], [7, 52, -52, -7], color=GREY, alpha=0.18, lw=0)
        left.plot(l1s, minus_g[:, ~weights.any(axis=0)], color=GREY, lw=0.7)
        for name, (colour, dashes) in styles.items():
            j = names.index(name)
            entry = np.flatnonzero(weights[:, j])[-1]
            left.plot(l1s, minus_g[:, j], color=colour, ls=dashes)
            right.plot(l1s, weights[:, j], color=colour, ls=dashes, label=name)
            dots(left, l1s[entry], minus_g[entry, j], INK, zorder=5)
            dots(right, l1s[entry], 0, INK, zorder=5)
        left.set(xlabel="Penalty λ", ylabel="Covariance with the residual, −gⱼ")
        left.set_title("−gⱼ stays between −λ and λ")
        right.set(xlabel="Penalty λ", ylabel="Weight wⱼ", title="The path is piecewise linear")
        right.legend(loc="upper right")

    return Still(
        draw,
        panels=2,
        caption="Read from right to left. The shaded region, from −λ to λ, narrows as λ falls. "
        "When a feature's −gⱼ reaches the edge of the region (a dot), its weight leaves zero. "
        "After that, its −gⱼ stays on the edge.",
        alt="Ten lines lie inside a narrowing region. Those of bmi, s5, bp and s3 reach its edges "
        "in turn, and at those same penalties their weights start to grow along straight segments.",
    )

"""Classes seen along chosen directions. Both figures take a reader's own data."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from linbook import LDA, datasets
from linbook._progress import working
from linbook.explore import INK, Explorable, Slider, Still
from linbook.figures._drawing import COLOURS, MARKERS, class_dots, here, key
from linbook.figures.lda._shared import (
    Labelled,
    arrow_along,
    bin_shares,
    histograms,
    labelled,
    two_species,
    unit,
)
from linbook.maths._arrays import Matrix
from linbook.maths.lda import fisher_directions, fisher_ratio, scatter_matrices
from linbook.maths.svd import compact_svd


@working("Finding Fisher's direction")
def projection(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Explorable:
    """Turn a direction by hand, and watch the classes' histograms and Fisher's ratio.

    X has two or more numeric columns, which are standardised here, and y holds 2 to 12 classes.
    With more than two columns, the direction turns in the plane that holds both the first principal
    component and Fisher's best direction. Without X and y, the figure shows penguins' bills.
    """
    data = two_species() if X is None and y is None else _in_a_plane(labelled(X, y))
    try:
        highest = fisher_directions(data.X, data.y)[0][0]
    except np.linalg.LinAlgError:
        raise ValueError(
            "Along some direction no class varies, so the ratio has no highest value. There are "
            "too few rows for so many columns, or a column reveals the label. Drop some columns."
        ) from None
    within, between = scatter_matrices(data.X, data.y)
    members = [data.X[data.y == k] for k in range(len(data.classes))]
    means = np.array([rows.mean(axis=0) for rows in members])
    angles = range(0, 180, 2)
    reach = 1.05 * np.linalg.norm(data.X, axis=1).max()
    height = max(0.75 * reach, 1.05 * np.abs(data.X[:, 1]).max())
    edges = np.linspace(-reach, reach, 37)
    tallest = max(bin_shares(rows @ unit(a), edges).max() for rows in members for a in angles)

    def setup(plane: Axes, line: Axes) -> None:
        plane.set(xlim=(-reach, reach), ylim=(-height, height), aspect="equal")
        plane.set(xlabel=data.features[0], ylabel=data.features[1])
        plane.set_title("The data and a direction")
        class_dots(plane, data.X, data.y)
        line.set(xlim=(-reach, reach), ylim=(0, tallest), title="Their projections onto the line")
        line.set(xlabel="Position along the direction", ylabel="Fraction of the class")
        _class_legend(line, data)

    def draw(plane: Axes, line: Axes, angle: float) -> dict[str, float]:
        w = unit(angle)
        arrow_along(plane, w, 0.9 * height, INK, lw=1.4)
        for k, mean in enumerate(means):
            shadow = (mean @ w) * w
            plane.plot(*np.transpose([mean, shadow]), color=INK, lw=1, ls=":")
            here(plane, shadow[0], shadow[1], COLOURS[k], marker=MARKERS[k], ms=11, mec=INK)
        histograms(line, data.X @ w, data.y, edges)
        return {
            "Scatter between": w @ between @ w,
            "Scatter within": w @ within @ w,
            "Ratio": fisher_ratio(w, within, between),
            "Highest possible": highest,
        }

    return Explorable(
        id="turn-the-direction",
        title="Rotate the direction",
        labels={
            "Scatter between": "Between-class scatter",
            "Scatter within": "Within-class scatter",
            "Ratio": "Fisher's ratio",
            "Highest possible": "Highest possible ratio",
        },
        controls={"angle": Slider("Angle of the direction", angles, 40, format="{}°".format)},
        setup=setup,
        draw=draw,
        panels=2,
        caption="Every point is projected onto the line, and the large marks are the projections "
        "of the class means. The ratio is high when the histograms are both far apart and narrow.",
        alt=f"A line turns through a scatter plot of {len(data.classes)} classes. Beside it, "
        "histograms of each class's positions along the line change their places and widths.",
    )


@working("Finding the directions")
def two_views(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Still:
    """The data along their leading principal components, and along Fisher's directions.

    X has any number of numeric columns, which are standardised here, and y holds 2 to 12 classes.
    Where there is one direction it is drawn as histograms. Without X and y, the figure shows wines.
    """
    if X is None and y is None:
        wines = labelled(*datasets.load("wine"))
        data = replace(wines, classes=[f"kind {kind}" for kind in wines.classes])
    else:
        data = labelled(X, y)
    discriminants = LDA().fit(data.X, data.y).transform(data.X)[:, :2]
    if not discriminants.size:
        raise ValueError("Every column of X is constant, so there is no direction to show.")
    axes = _principal_directions(data.X)[: discriminants.shape[1]]

    def draw(pca: Axes, lda: Axes) -> None:
        _view(pca, data.X @ axes.T, data, "Principal component")
        _view(lda, discriminants, data, "Fisher's direction")
        pca.set_title("PCA, without the labels")
        lda.set_title("LDA, with the labels")

    return Still(
        draw,
        panels=2,
        caption="Two views of the same standardised rows. PCA spreads out all the points. LDA "
        "spreads out the class means, relative to the spread within a class.",
        alt=f"Two plots of {len(data.y)} rows in {len(data.classes)} classes, one along principal "
        "components and one along Fisher's directions.",
    )


def _principal_directions(X: Matrix) -> Matrix:
    """As rows, each with its largest entry positive."""
    axes = compact_svd(X, centre=True)[2]
    return axes * np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]


def _in_a_plane(data: Labelled) -> Labelled:
    """Two coordinates for each row, which lose nothing of the highest ratio."""
    axes = _principal_directions(data.X)
    if len(axes) < 2:
        raise ValueError(
            "The direction turns in a plane, so X needs two columns that vary independently."
        )
    if len(data.features) == 2:
        return data
    best = LDA().fit(data.X, data.y).scalings_[:, 0]
    across = best - (best @ axes[0]) * axes[0]
    if np.linalg.norm(across) < 1e-8 * np.linalg.norm(best):  # the two agree
        across = axes[1]
    plane = np.column_stack([axes[0], across / np.linalg.norm(across)])
    names = ["Principal component 1", "Across it, towards Fisher's direction"]
    return Labelled(data.X @ plane, data.y, names, data.classes)


def _view(ax: Axes, scores: Matrix, data: Labelled, name: str) -> None:
    ax.set_xlabel(f"{name} 1")
    if scores.shape[1] == 1:
        histograms(ax, scores[:, 0], data.y, np.histogram_bin_edges(scores, 36))
        ax.set_ylabel("Fraction of the class")
    else:
        class_dots(ax, scores, data.y)
        ax.set_ylabel(f"{name} 2")
    _class_legend(ax, data)


def _class_legend(ax: Axes, data: Labelled) -> None:
    """Raises the top of the panel to make room."""
    bottom, top = ax.get_ylim()
    rows = -(-len(data.classes) // 3)
    ax.set_ylim(bottom, top + (0.04 + 0.1 * rows) * (top - bottom))
    for k, name in enumerate(data.classes):
        key(ax, name, COLOURS[k], MARKERS[k])
    ax.legend(loc="upper center", ncols=3, handlelength=1)

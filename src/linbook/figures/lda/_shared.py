"""Labelled data, checked, and the marks that draw them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from linbook import datasets
from linbook.estimators._classifier import numbered_classes
from linbook.explore._messages import verbatim
from linbook.figures._drawing import COLOURS, MARKERS, dots
from linbook.figures._own_data import with_labels
from linbook.maths._arrays import Indices, Matrix, Vector


@dataclass(frozen=True)
class Labelled:
    X: Matrix  # centred
    y: Indices
    features: list[str]  # with their units
    classes: list[str]


def labelled(X: ArrayLike | None, y: ArrayLike | None) -> Labelled:
    """Standardised, since on raw columns an angle would mostly measure their units."""
    rows, labels = with_labels(X, y)
    classes, numbers = numbered_classes(labels)
    if len(classes) > len(MARKERS):
        raise ValueError(f"y has {len(classes)} classes, and the figure can show {len(MARKERS)}.")
    rows = rows - rows[0]
    spreads = rows.std(axis=0)
    rows = (rows - rows.mean(axis=0)) / np.where(spreads > 0, spreads, 1)
    features = [f"Feature {j + 1}" for j in range(rows.shape[1])]
    if (columns := getattr(X, "columns", None)) is not None:
        features = list(map(_plain, columns))
    titles = [f"{name} (standardised)" for name in features]
    return Labelled(rows, numbers, titles, list(map(_plain, classes)))


def _plain(name: object) -> str:
    """Matplotlib reads text between dollar signs as TeX, and hides labels that start with _."""
    return verbatim(str(name).replace("$", r"\$").lstrip("_"))


def two_species() -> Labelled:
    X, y = datasets.load("penguins")
    bills = X.loc[y != "Adelie", ["bill_length_mm", "bill_depth_mm"]].to_numpy()
    classes, numbers = np.unique(y[y != "Adelie"], return_inverse=True)
    titles = ["Bill length (mm from the mean)", "Bill depth (mm from the mean)"]
    return Labelled(bills - bills.mean(axis=0), numbers, titles, list(classes))


def histograms(ax: Axes, scores: Vector, y: Indices, edges: Vector) -> None:
    """The share of each class that falls in each bin."""
    for k in np.unique(y):
        shares = bin_shares(scores[y == k], edges)
        ax.stairs(shares, edges, color=COLOURS[k], fill=True, alpha=0.3, lw=0)
        dashes = ["-", "--", ":", "-."][(k + k // 4) % 4]  # differs wherever a colour repeats
        ax.stairs(shares, edges, color=COLOURS[k], lw=1.4, ls=dashes)


def bin_shares(scores: Vector, edges: Vector) -> Vector:
    return np.histogram(scores, edges)[0] / len(scores)


def line_along(ax: Axes, w: Vector, colour: str, through: ArrayLike = (0, 0), **style: Any) -> None:
    """A line across the whole panel, whose limits must be set."""
    reach = np.ptp(ax.get_xlim()) + np.ptp(ax.get_ylim())
    ends = np.asarray(through) + np.outer([-reach, reach], w / np.linalg.norm(w))
    ax.plot(ends[:, 0], ends[:, 1], color=colour, **style)


def arrow_along(ax: Axes, w: Vector, distance: float, colour: str, **style: Any) -> None:
    """A line through the origin along the unit vector w, with its head at that distance."""
    line_along(ax, w, colour, **style)
    head = (3, 0, np.degrees(np.arctan2(w[1], w[0])) - 90)
    dots(ax, distance * w[0], distance * w[1], colour, marker=head, ms=12, zorder=6)


def unit(degrees: float) -> Vector:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])

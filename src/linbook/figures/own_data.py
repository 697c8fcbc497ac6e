"""Figures of a model that a reader has fitted, for a report."""

import re
from os import PathLike
from pathlib import Path
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import ArrayLike

from linbook.explore import BLUE, GREY, INK, ORANGE, Still
from linbook.explore._messages import verbatim
from linbook.explore._numbers import format_number
from linbook.explore._style import PANEL_HEIGHT, PANEL_WIDTH, THEMED
from linbook.explore._svg import HEIGHT, WIDTH
from linbook.figures._own_data import with_quantities

_MOST_WEIGHTS = 12
_WIDEST_NAME = 22  # in Latin letters; a Chinese character counts as two
_MOST_DOTS = 1000
_GROUPS = 10


def weights(table: pd.DataFrame, label: object = None) -> Still:
    """The largest weights in a `weight_table`. Of several classes, `label` chooses one."""
    per_sd, title = table["per sd"], "Weights"
    if isinstance(per_sd, pd.DataFrame):
        label = per_sd.columns[0] if label is None else label
        if label not in per_sd:
            raise ValueError(f"label is {label!r}, but the classes are {list(per_sd)}.")
        per_sd, title = per_sd[label], f"For {_short(label)}"
    shown = per_sd.sort_values(key=np.abs, ascending=False).iloc[:_MOST_WEIGHTS]

    def draw(ax: Axes) -> None:
        rows = np.arange(len(shown))
        ax.barh(rows, shown, height=0.65, color=np.where(shown > 0, ORANGE, BLUE))
        ax.axvline(0, color=GREY, lw=0.8)
        ax.set_yticks(rows, map(_short, shown.index))
        ax.set(ylim=(len(rows) - 0.4, -0.6), xlabel="Weight per sd", title=title)
        _few_ticks(ax.xaxis, 3)

    return Still(
        draw,
        caption=f"The {len(shown)} largest of {len(per_sd)} weights, per standard deviation (sd) "
        "of each column. A bar to the right raises the prediction.",
        alt=f"A bar for each weight. The longest belongs to {verbatim(shown.index[0])}.",
    )


def predictions(y: ArrayLike, predicted: ArrayLike, name: str = "y") -> Still:
    """Observed against predicted values: quantities, counts, or events and their probabilities."""
    column, observed = with_quantities(np.reshape(predicted, (-1, 1)), y)
    x, is_event = column[:, 0], np.isin(observed, [0, 1]).all()
    groups = np.array_split(np.argsort(x), min(_GROUPS, len(x)))
    shown = np.random.default_rng(0).permutation(len(x))[:_MOST_DOTS]

    def draw(ax: Axes) -> None:
        ax.plot([x.min(), x.max()], [x.min(), x.max()], "--", color=INK, lw=1, label="equality")
        if is_event:
            ax.set(xlabel="Predicted probability", ylabel="Observed share of events")
        else:
            ax.plot(x[shown], observed[shown], ".", color=GREY, alpha=0.5, ms=4, zorder=1)
            ax.set(xlabel=f"Predicted {_short(name)}", ylabel=f"Observed {_short(name)}")
        means = ([values[group].mean() for group in groups] for values in (x, observed))
        ax.plot(*means, "o-", color=BLUE, label="mean of a group")
        ax.legend(loc="upper left")
        _few_ticks(ax.xaxis, 4)
        _few_ticks(ax.yaxis, 5)

    return Still(
        draw,
        caption=f"The rows are sorted by their prediction into {len(groups)} groups. Where a "
        "group's mean lies on the dashed line, the model is right on average.",
        alt="The mean observed value of each group against its mean prediction, and a diagonal.",
    )


def save(figure: Still, path: str | PathLike[str]) -> None:
    """Write a figure without controls to an SVG file, which browsers and office programs open."""
    if not isinstance(figure, Still):
        raise TypeError("Only a figure without controls can be saved, such as weights(table).")
    if Path(path).suffix.lower() != ".svg":
        raise ValueError(f"The figure is saved as SVG, so the name must end in .svg: {path}")
    panels = ""
    for i, svg in enumerate(figure._svgs("p")):
        drawing = re.sub(r"^<svg.*?>|</svg>$", "", svg)
        panels += f'<g transform="translate({i * WIDTH})">{drawing}</g>'
    for colour, variable in THEMED.items():
        panels = panels.replace(f":{variable}", f":{colour}")
    n = len(figure._panels)
    Path(path).write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {n * WIDTH} {HEIGHT}" '
        f'width="{n * PANEL_WIDTH}pt" height="{PANEL_HEIGHT}pt" font-family="sans-serif" '
        'fill="none" stroke-linejoin="round">'
        f'<rect width="100%" height="100%" fill="white"/>{panels}</svg>',
        encoding="utf-8",
    )


def _short(name: object) -> str:
    """Shortened in the middle, since encoded columns often differ only at the end."""
    text = " ".join(str(name).split())
    widths = np.array([1 + (east_asian_width(letter) in "WF") for letter in text])
    if widths.sum() > _WIDEST_NAME:
        head, tail = (int(sum(np.cumsum(w) < _WIDEST_NAME / 2)) for w in (widths, widths[::-1]))
        text = f"{text[:head]}…{text[-tail:]}"
    return verbatim(text.replace("$", r"\$"))


def _few_ticks(axis: Axis, most: int) -> None:
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: format_number(value, digits=6)))

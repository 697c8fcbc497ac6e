"""The central figure: six remedies, at class ratios from 1:1 to 1:1,000."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from linbook._progress import progress, working
from linbook.explore import BLUE, GREY, INK, ORANGE, PURPLE, Choice, Explorable, Slider, flag
from linbook.explore._messages import verbatim
from linbook.figures._drawing import here, key
from linbook.figures.imbalance import _fraud as fraud
from linbook.figures.imbalance._pipelines import (
    FEWEST_FOR_SMOTE,
    NEIGHBOURS,
    PLAIN,
    check_penalty,
    fit_remedy,
    rare_against_common,
    score_threshold,
)
from linbook.maths._arrays import Indices, Matrix, Vector

_RATIOS = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300, 400, 500, 700, 1000]
_REMEDIES = ["none", "undersampling", "copying", "SMOTE", "class weights", "moved threshold"]
_FEWEST_RARE, _FEWEST_COMMON = 2, 5
_COMMON_DOTS, _RARE_DOTS = 5000, 1000
_ENOUGH_TO_CALIBRATE = 100_000  # only the count of false alarms needs more common rows
_EDGE = 10  # of the axes of log odds
_BINS = np.linspace(-_EDGE, _EDGE, 31)


@dataclass(frozen=True)
class _Split:
    """The rows of each class, in random order."""

    common: Matrix
    rare: Matrix
    held_common: Matrix
    held_rare: Matrix
    names: list[str]
    columns: list[str]

    def training(self, ratio: int) -> tuple[Matrix, Indices]:
        """As many rows as the ratio allows, to the nearest rare row."""
        common = self.common[: ratio * len(self.rare)]
        rare = self.rare[: round(len(common) / ratio)]
        return np.vstack([common, rare]), np.repeat([0, 1], [len(common), len(rare)])


@dataclass(frozen=True)
class _Outcome:
    w: Vector
    b: float
    threshold: float
    recall: float
    precision: float  # NaN if there are no alarms
    false_alarms: int
    mean_probability: float
    reliability: Matrix


def _made_up() -> _Split:
    X, y = fraud.payments(5000, 5000, seed=1)
    return _Split(X[y == 0], X[y == 1], *fraud.held_out_payments(), fraud.NAMES, ["x₁", "x₂"])


def _own(X: ArrayLike, y: ArrayLike) -> _Split:
    features, labels, names = rare_against_common(X, y)
    rng = np.random.default_rng(0)
    common, rare = (rng.permutation(features[labels == k]) for k in (0, 1))
    if len(rare) < _FEWEST_RARE or len(common) < _FEWEST_COMMON:
        raise ValueError(
            f"To train on some rows and test on others, this figure needs at least {_FEWEST_RARE} "
            f"rows of {names[1]!r} and {_FEWEST_COMMON} of {names[0]!r}, but y has {len(rare)} "
            f"and {len(common)}."
        )
    i, j = round(len(common) / 3), round(len(rare) / 3)
    columns = [verbatim(name) for name in getattr(X, "columns", ["x₁", "x₂"])]
    return _Split(common[i:], rare[j:], common[:i], rare[:j], names, columns)


def _reliability(common: Vector, rare: Vector, weight: float) -> Matrix:
    """Predicted and observed log odds in bins of sorted scores; a rare row counts `weight` times.

    The edges are quantiles of the rare scores, so that no bin is short of rare rows.
    """
    reach = np.log(max(len(rare) / 30, 2))
    edges = np.quantile(rare, expit(np.linspace(-reach, reach, int(3 * reach))))
    edges = edges[edges < common[-min(10, len(common))]]
    bins = zip(*(np.split(z, np.searchsorted(z, edges)) for z in (common, rare)), strict=True)
    shares = [
        np.array([expit(z0).sum() + weight * expit(z1).sum(), weight * len(z1)]) / total
        for z0, z1 in bins
        if (total := len(z0) + weight * len(z1))
    ]
    return np.clip(logit(np.minimum(shares, 1)), -3 * _EDGE, 3 * _EDGE)  # finite, but off the chart


def _measure(split: _Split, ratio: int, w: Vector, b: float, threshold: float) -> _Outcome:
    common, rare = split.held_common @ w, np.sort(split.held_rare @ w + b)
    count = int(np.count_nonzero(common > threshold - b))
    recall, false_alarms = np.mean(rare > threshold), ratio * count / len(common)
    common = np.sort(common[:_ENOUGH_TO_CALIBRATE] + b)
    return _Outcome(
        w,
        b,
        threshold,
        recall=float(recall),
        precision=float(recall / (recall + false_alarms)) if recall + false_alarms else np.nan,
        false_alarms=count,
        mean_probability=(ratio * expit(common).mean() + expit(rare).mean()) / (ratio + 1),
        reliability=_reliability(common, rare, len(common) / (ratio * len(rare))),
    )


def _set_up_plane(ax: Axes, split: _Split) -> None:
    shown = np.vstack([split.common[:_COMMON_DOTS], split.rare[:_RARE_DOTS]])
    margin = np.where(np.ptp(shown, axis=0) > 0, np.ptp(shown, axis=0), 1)
    low, high = shown.min(axis=0) - 0.05 * margin, shown.max(axis=0) + 0.2 * margin
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), title="Predicted positive where shaded")
    ax.set_xlabel(split.columns[0], parse_math=False)
    ax.set_ylabel(split.columns[1], parse_math=False)
    fraud.common_dots(ax, split.common[:_COMMON_DOTS], ms=2.5 if len(split.common) > 1000 else 3.5)


def _draw_scores(ax: Axes, split: _Split, outcome: _Outcome) -> None:
    """With other than two features, look along w: the boundary is then a point."""
    for rows, colour, line in (split.held_common, BLUE, "-"), (split.held_rare, ORANGE, "--"):
        counts = np.histogram(np.clip(rows @ outcome.w + outcome.b, -_EDGE, _EDGE), _BINS)[0]
        ax.step(_BINS, np.r_[0, counts] / counts.max(), line, color=colour)
    ax.plot([outcome.threshold] * 2, [0, 1.05], color=INK)


def _note(ax: Axes, text: str, height: float) -> None:
    ax.text(0.98, height, text, transform=ax.transAxes, ha="right")


def remedies(
    X: ArrayLike | None = None, y: ArrayLike | None = None, *, l2: float = 0.001
) -> Explorable:
    """Slide the class ratio and switch the remedy, on made-up payments or on your own data.

    X holds numbers, and y any two labels, of which the rarer is the event. A third of each class
    is held out, and the rest is thinned to each ratio; the slider ends where one rare row is left.
    With other than two features, the first panel shows the held-out scores. `l2` is the penalty
    of the balanced fits, on standardised features; the plain fit gets 4π₀π₁ times as much.
    """
    check_penalty(l2)
    if (X is None) != (y is None):
        raise ValueError("Pass both X and y, or neither.")
    split = _made_up() if X is None or y is None else _own(X, y)
    ratios = [ratio for ratio in _RATIOS if ratio <= len(split.common)]
    usual = 100 if X is None else len(split.common) / len(split.rare)
    is_plane = split.common.shape[1] == 2

    @cache
    @working("Fitting")
    def fit(remedy: str, ratio: int) -> tuple[Vector, float]:
        return fraud.raw_weights(fit_remedy(remedy, *split.training(ratio), l2))

    @cache
    def outcome_of(remedy: str, ratio: int) -> _Outcome | None:
        labels = split.training(ratio)[1]
        if remedy == "SMOTE" and labels.sum() < FEWEST_FOR_SMOTE:
            return None
        w, b = fit("none" if remedy in PLAIN else remedy, ratio)
        return _measure(split, ratio, w, b, score_threshold(remedy, labels))

    def curve(remedy: str, measure: str) -> list[float]:
        each_ratio = progress(ratios, "Fitting at each ratio")
        return [getattr(outcome_of(remedy, ratio), measure, np.nan) for ratio in each_ratio]

    def setup(data: Axes, calibration: Axes, recall: Axes, precision: Axes) -> None:
        if is_plane:
            _set_up_plane(data, split)
        else:
            data.set(
                xlim=(-_EDGE, _EDGE), ylim=(0, 1.3), title="Predicted positive right of the line"
            )
            data.set(xlabel="Held-out score z", ylabel="Rows, relative to the class's peak")
            data.set_xticks(range(-_EDGE, _EDGE + 1, 5))
        key(data, " ", BLUE, "o" if is_plane else "-")
        key(data, " ", ORANGE, "^" if is_plane else "--")
        legend = data.legend(loc="upper left", ncols=2)
        for text, name in zip(legend.get_texts(), split.names, strict=True):
            text.set(text=name if X is None else verbatim(name[:14]), parse_math=False)
        calibration.plot([-_EDGE, _EDGE], [-_EDGE, _EDGE], "--", color=GREY, lw=1, label="perfect")
        calibration.set(xlim=(-_EDGE, _EDGE), ylim=(-_EDGE, _EDGE), title="Calibration")
        calibration.set(xlabel="Predicted probability (log-odds scale)", ylabel="Observed fraction")
        calibration.legend(loc="upper left")
        for which in "xy":
            fraud.probability_axis(calibration, which, [0.0001, 0.01, 0.5, 0.99])
        marks = [ratio for ratio in (1, 10, 100, 1000) if ratio <= ratios[-1]]
        for ax, measure in (recall, "recall"), (precision, "precision"):
            ax.plot(ratios, curve("none", measure), ":", color=GREY, label="no remedy")
            ax.set(xscale="log", ylim=(-0.04, 1.04), xlim=(0.8, 1.25 * ratios[-1]))
            ax.set(xlabel="Class ratio", ylabel=measure.title(), title=f"Held-out {measure}")
            ax.set_xticks(marks, [f"1:{mark:,}" for mark in marks])
            ax.minorticks_off()
            ax.yaxis.set_major_formatter(PercentFormatter(1))
            ax.legend(loc="lower left")

    def draw(
        data: Axes, calibration: Axes, recall: Axes, precision: Axes, ratio: int, remedy: str
    ) -> dict[str, str]:
        labels = split.training(ratio)[1]
        rare = int(labels.sum())
        readouts = {"Training rows": f"{rare:,} and {len(labels) - rare:,}"}
        if is_plane:
            size = np.clip(17 / rare**0.25, 3.5, 8)
            fraud.rare_dots(data, split.rare[: min(rare, _RARE_DOTS)], ms=size)
        if (outcome := outcome_of(remedy, ratio)) is None:
            flag(data, f"SMOTE needs at least {FEWEST_FOR_SMOTE} rare rows, and has {rare}")
            return readouts
        if is_plane:
            fraud.boundary(data, outcome.w, outcome.b - outcome.threshold, shade=True)
        else:
            _draw_scores(data, split, outcome)
        if remedy == "SMOTE" and rare <= NEIGHBOURS:
            _note(data, f"{rare} rare rows, so k = {rare - 1}", 0.03)
        if outcome.false_alarms < 10:
            _note(precision, f"Imprecise (false positives: {outcome.false_alarms})", 0.3)
        calibration.plot(*outcome.reliability.T, "o-", color=PURPLE, ms=4)
        for ax, measure in (recall, "recall"), (precision, "precision"):
            ax.plot(ratios, curve(remedy, measure), color=PURPLE)
            here(ax, ratio, value := getattr(outcome, measure), PURPLE)
            readouts[measure.title()] = "no alarms" if np.isnan(value) else fraud.percent(value)
        return readouts | {
            "Mean prediction": fraud.percent(outcome.mean_probability),
            "True share": fraud.percent(1 / (ratio + 1)),
        }

    drawn = f" Up to {_COMMON_DOTS:,} common and {_RARE_DOTS:,} rare training rows are drawn."
    start = min(ratios, key=lambda ratio: abs(np.log(ratio / usual)))
    return Explorable(
        id="a-rare-class-and-what-each-remedy-does-about-it",
        title="A rare class, and the effect of each remedy",
        labels={
            "copying": "oversampling",
            "no alarms": "no predicted positives",
            "Training rows": "Training rows, rare and common",
            "Mean prediction": "Mean probability",
            "True share": "True rate",
        },
        controls={
            "ratio": Slider("Class ratio", ratios, start, format=lambda ratio: f"1:{ratio:,}"),
            "remedy": Choice("Remedy", _REMEDIES, "none"),
        },
        setup=setup,
        draw=draw,
        panels=4,
        caption="Recall alone cannot show whether a remedy helps, because a remedy can also change "
        "the precision and the calibration. The metrics come from "
        f"{len(split.held_common):,} common and {len(split.held_rare):,} rare held-out rows, "
        "weighted to the chosen ratio." + (drawn if is_plane else ""),
        alt="Two classes with a decision boundary, a calibration curve, and recall and precision "
        "against the class ratio. With no remedy, recall falls as the class grows rare. With a "
        "remedy precision falls instead, and resampling or weighting moves the calibration curve "
        "below the diagonal.",
    )

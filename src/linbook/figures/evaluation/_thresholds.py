"""Moving the threshold, on the insurer's customers or on a reader's data."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.base import BaseEstimator

from linbook.explore import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, Explorable, Slider, flag
from linbook.explore._messages import verbatim
from linbook.figures._drawing import here
from linbook.figures.evaluation._axes import (
    UNIT,
    precision_axes,
    probability_text,
    probability_ticks,
    roc_axes,
    rounded,
)
from linbook.figures.evaluation._held_out import HeldOut, admissions, held_out
from linbook.maths._arrays import Vector

_SUREST = 1e-6  # probabilities nearer than this to 0 or 1 are drawn at the edge
_LONGEST_NAME = 12


def _log_odds(data: HeldOut) -> Vector:
    return logit(np.clip(data.q, _SUREST, 1 - _SUREST))


def _bin_edges(data: HeldOut) -> Vector:
    """Equal steps in the log odds, across all but the few most extreme rows of each class."""
    z = _log_odds(data)
    ends = np.array([np.quantile(z[rows], [0.005, 0.995]) for rows in (data.y, ~data.y)])
    margin = max(0.1, 1 - np.ptp(ends) / 2)
    return np.linspace(ends.min() - margin, ends.max() + margin, 37)


def _stops(data: HeldOut) -> list[float]:
    """A stop near each bin's edge. One half and the base rate are hit exactly."""
    edges = _bin_edges(data)
    stops = [rounded(q) for q in expit(edges)]
    for landmark in rounded(data.y.mean()), 0.5:
        if edges[0] < logit(landmark) < edges[-1]:
            stops[np.abs(edges - logit(landmark)).argmin()] = landmark
    return stops


def _threshold_slider(data: HeldOut, default: float) -> Slider:
    stops = sorted({0.0, *(data.stops or _stops(data)), 1.0})
    start = min(stops[1:-1], key=lambda q: abs(q - default))
    return Slider("Threshold τ", stops, start, format=probability_text)


def _place(ax: Axes, threshold: ArrayLike) -> Any:
    """Where a threshold is drawn. Those of 0 and 1 go just inside the ends of the axis."""
    low, high = ax.get_xlim()
    inset = 0.02 * (high - low)
    return np.clip(logit(threshold), low + inset, high - inset)


def _labels(data: HeldOut) -> list[str]:
    short = (n if len(n) <= _LONGEST_NAME else f"{n[:6]}…{n[-5:]}" for n in data.names)
    return [name if data.is_example else verbatim(name.replace("$", r"\$")) for name in short]


def _score_axis(ax: Axes, data: HeldOut, label: str) -> None:
    shown = np.r_[_bin_edges(data), logit(data.stops)]
    margin = 0.05 * np.ptp(shown)
    ax.set(xlim=(shown.min() - margin, shown.max() + margin), xlabel=f"{label} (log-odds scale)")
    probability_ticks(ax.xaxis)


def _histograms(ax: Axes, data: HeldOut, *, as_shares: bool) -> None:
    z, edges = _log_odds(data), _bin_edges(data)
    z = np.clip(z, edges[0], edges[-1])
    tallest, outlines = 0.0, []
    for rows, colour, style in (~data.y, BLUE, "--"), (data.y, ORANGE, "-"):
        heights = np.histogram(z[rows], edges)[0] / (rows.sum() if as_shares else 1)
        ax.stairs(heights, edges, fill=True, color=colour, alpha=0.25, lw=0)
        outlines.append(ax.stairs(heights, edges, color=colour, ls=style, lw=1.5))
        tallest = max(tallest, heights.max())
    ax.set(ylim=(0, 1.25 * tallest))
    ax.legend(outlines, _labels(data), loc="upper left", ncols=2)
    _score_axis(ax, data, "Predicted q")


def _mark_predicted_positive(ax: Axes, threshold: float) -> None:
    ax.axvline(_place(ax, threshold), color=INK, lw=1.4)
    ax.axvspan(_place(ax, threshold), ax.get_xlim()[1], color=GREY, alpha=0.14, lw=0)


def mailing() -> Explorable:
    """Accuracy, and the share of patients reached, as the threshold moves."""
    data = admissions()
    slider = _threshold_slider(data, default=0.5)
    stops = np.array(slider.values)
    tn, fp, fn, tp = np.transpose([data.counts(stop) for stop in stops])
    accuracy, recall, idle = (tp + tn) / len(data.y), tp / (tp + fn), 1 - data.y.mean()

    def setup(customers: Axes, shares: Axes) -> None:
        _histograms(customers, data, as_shares=False)
        customers.set(ylabel="Customers", title="Letters go to the shaded side")
        _score_axis(shares, data, "Threshold τ")
        shares.axhline(idle, color=GREY, ls=":", lw=1.4, label="accuracy with\nno letters")
        shares.plot(_place(shares, stops), accuracy, color=PURPLE, label="accuracy")
        shares.plot(_place(shares, stops), recall, "--", color=ORANGE, label="patients\nreached")
        shares.set(ylim=UNIT, ylabel="Share", title="Two metrics")
        shares.legend(loc="center right", labelspacing=0.8)

    def draw(customers: Axes, shares: Axes, threshold: float) -> dict[str, Any]:
        i = np.searchsorted(stops, threshold)
        _mark_predicted_positive(customers, threshold)
        here(shares, _place(shares, threshold), accuracy[i], PURPLE)
        here(shares, _place(shares, threshold), recall[i], ORANGE, marker="^", ms=11)
        return {
            "Letters": tp[i] + fp[i],
            "Patients reached": tp[i],
            "Mistakes": fp[i] + fn[i],
            "Accuracy": accuracy[i],
        }

    return Explorable(
        id="who-gets-a-letter",
        title="Who gets a letter?",
        controls={"threshold": slider},
        setup=setup,
        draw=draw,
        panels=2,
        caption="The threshold sets both the accuracy and the share of patients reached. No "
        "threshold is best for both.",
        alt="The histogram of the other customers is much taller than that of the patients. As "
        "the threshold rises, accuracy rises to that of sending no letters, and the share of "
        "patients reached falls to zero.",
    )


def _confusion_cells(ax: Axes, counts: tuple[int, int, int, int]) -> None:
    """Each cell is tinted by its share of its row."""
    for cell, (name, count) in enumerate(zip(["TN", "FP", "FN", "TP"], counts, strict=True)):
        row, column = divmod(cell, 2)
        tint = 0.05 + 0.5 * count / (counts[2 * row] + counts[2 * row + 1])
        across, down = 0.48 * np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]])
        ax.fill(column + across, row + down, color=(BLUE, ORANGE)[row], alpha=tint, lw=0)
        ax.text(column, row, f"{name}\n{count:,}", ha="center", va="center", size=13)


def threshold_curves(
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    positive: Any = None,
    model: BaseEstimator | None = None,
) -> Explorable:
    """One threshold on the scores, the confusion matrix, and the ROC and precision-recall curves.

    Every probability is held out, by shuffled, stratified five-fold cross-validation, so the rows
    should be independent. Without X and y, it shows the insurer's customers.

    Parameters
    ----------
    X, y : an array or DataFrame, and two kinds of label with at least five rows each.
    positive : the label to detect. By default the larger of two numbers, or the rarer of two
        strings (if they are equally common, the later in sorted order).
    model : a classifier or pipeline with `predict_proba`; a copy is fitted for each fold. By
        default, standardisation and then `LogisticRegression` with l2 = min(0.01, π₀π₁ / 5),
        where π₀ and π₁ are the classes' shares.
    """
    is_example = all(argument is None for argument in (X, y, positive, model))
    data = admissions() if is_example else held_out(X, y, positive, model)
    quoted = f"“{data.names[1]}”" if is_example else verbatim(f"“{data.names[1]}”")
    share = float(data.y.mean())
    fpr, tpr, _ = metrics.roc_curve(data.y, data.q)
    precisions, recalls, _ = metrics.precision_recall_curve(data.y, data.q)
    auc = metrics.roc_auc_score(data.y, data.q)
    average = metrics.average_precision_score(data.y, data.q)

    def setup(scores: Axes, table: Axes, roc: Axes, pr: Axes) -> None:
        _histograms(scores, data, as_shares=True)
        scores.set(ylabel="Share of its class", title="Shaded: predicted positive")
        table.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), title="Confusion matrix")
        table.set(xlabel="Prediction", ylabel="True class")
        table.set_xticks([0, 1], ["negative", "positive"])
        table.set_yticks([0, 1], _labels(data), rotation=90, va="center")
        table.spines[:].set_visible(False)
        table.tick_params(length=0)
        roc_axes(roc, f"ROC curve: AUC {auc:.3f}")
        roc.plot(fpr, tpr, color=PURPLE)
        precision_axes(pr, f"Precision-recall curve: AP {average:.3f}")
        pr.plot([0, 1], [share, share], ":", color=GREY, lw=1.2)
        pr.plot(recalls, [*precisions[:-1], precisions[-2]], color=GREEN, drawstyle="steps-post")

    def draw(scores: Axes, table: Axes, roc: Axes, pr: Axes, threshold: float) -> dict[str, Any]:
        tn, fp, fn, tp = counts = data.counts(threshold)
        recall, false_rate = tp / (tp + fn), fp / (fp + tn)
        _mark_predicted_positive(scores, threshold)
        _confusion_cells(table, counts)
        here(roc, false_rate, recall, INK)
        if tp + fp:
            here(pr, recall, tp / (tp + fp), INK)
        else:
            flag(pr, "No positive predictions")
        return {
            "Recall": recall,
            "False positive rate": false_rate,
            "Precision": tp / (tp + fp) if tp + fp else "undefined",
            "F₁": 2 * tp / (2 * tp + fp + fn),
            "Accuracy": (tp + tn) / len(data.y),
        }

    return Explorable(
        id="one-threshold-two-curves",
        title="One threshold, two curves",
        controls={"threshold": _threshold_slider(data, default=share)},
        setup=setup,
        draw=draw,
        panels=4,
        caption="A threshold gives one confusion matrix, which is one point on each curve. The "
        f"dotted lines are a random ranking. The positive class is {quoted}, and every "
        "probability is held out by five-fold cross-validation.",
        alt="Histograms of the two classes' probabilities are cut by a threshold. A table holds "
        "the four counts, and a dot marks them on the ROC and precision-recall curves.",
    )

"""All the remedies on the same folds, with confidence intervals."""

import math
from numbers import Integral

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.special import expit
from scipy.stats import t as student
from sklearn import config_context
from sklearn.metrics import roc_curve
from sklearn.model_selection import RepeatedStratifiedKFold

from linbook._progress import progress
from linbook.explore import GREEN, GREY, PURPLE, Still
from linbook.explore._messages import verbatim
from linbook.figures._drawing import dots
from linbook.figures.imbalance._pipelines import (
    FEWEST_FOR_SMOTE,
    PLAIN,
    check_penalty,
    fit_remedy,
    rare_against_common,
    score_threshold,
)
from linbook.maths._arrays import Indices, Matrix, Vector
from linbook.maths.imbalance import corrected_standard_error, prior_shift
from linbook.maths.logistic import log_loss

_BALANCED = ("class weights", "copying", "undersampling", "EasyEnsemble", "SMOTE", "under + SMOTE")


class Comparison(Still):
    """The figure, and its numbers. `scores` has a row for each remedy and fold."""

    def __init__(self, scores: pd.DataFrame, folds: int, rare: str) -> None:
        self.scores, self._folds = scores, folds
        quoted = verbatim(f"“{rare}”")
        super().__init__(
            self._draw,
            panels=4,
            caption=f"Means over {len(scores.loc['none'])} held-out folds, with approximate 95% "
            f"confidence intervals. The rare class is {quoted}. If a gain's interval contains "
            "zero, the data do not show a difference from the plain model. For the error and the "
            "loss, lower is better.",
            alt="For the plain model and each of seven remedies, points with error bars show the "
            "gains in AUC and average precision, the balanced error, and the log loss before and "
            "after correcting the intercept.",
        )

    def means(self) -> pd.DataFrame:
        """A row for each remedy, and a column for each measure."""
        return self.scores.groupby("remedy", sort=False).mean()

    def interval(self, measure: str, remedy: str, minus: str | None = None) -> tuple[float, float]:
        """A mean, or a paired difference of remedies, and half the width of its 95% interval."""
        names = [*PLAIN, *_BALANCED]
        if measure not in self.scores or remedy not in names or minus not in [*names, None]:
            raise ValueError(f"The measures are {list(self.scores)}, and the remedies {names}.")
        values = self.scores[measure][remedy] - (self.scores[measure][minus] if minus else 0)
        error = corrected_standard_error(values, self._folds)
        return float(values.mean()), float(student.ppf(0.975, len(values) - 1) * error)

    def _bars(self, ax: Axes, measure: str, minus: str | None = None, lower: float = 0) -> None:
        names = [*PLAIN, *_BALANCED]
        mean, half = np.transpose([self.interval(measure, name, minus) for name in names])
        rows, colour = np.arange(len(names)), GREEN if lower else PURPLE
        ax.hlines(rows + lower, mean - half, mean + half, color=colour)
        label = "corrected" if lower else "as fitted"
        dots(ax, mean, rows + lower, colour, ms=6, marker="s" if lower else "o", label=label)
        ax.set_yticks(rows, [name.replace("copying", "oversampling") for name in names])
        ax.set_ylim(len(names) - 0.4, -0.6)
        ax.locator_params(axis="x", nbins=5)

    def _draw(self, auc: Axes, precision: Axes, error: Axes, loss: Axes) -> None:
        for ax, measure in (auc, "AUC"), (precision, "average precision"):
            ax.axvline(0, color=GREY, lw=0.8)
            self._bars(ax, measure, "none")
            ax.set_xlabel(f"Gain in {measure}")
        auc.set_title("Ranking")
        precision.set_title("Ranking of the highest scores")
        self._bars(error, "balanced error")
        error.set(xlabel="Balanced error", title="Decisions")
        self._bars(loss, "log loss")
        self._bars(loss, "corrected log loss", lower=0.15)
        loss.set(xlabel="Log loss", title="Probabilities")
        loss.legend()


def _measures(y: Indices, z: Vector, threshold: float, shift: float) -> dict[str, float]:
    recall, false_alarms = np.mean(z[y == 1] > threshold), np.mean(z[y == 0] > threshold)
    fpr, tpr, _ = roc_curve(y, z, drop_intermediate=False)  # both areas from one sort
    found, mistaken = y.sum() * tpr[1:], (1 - y).sum() * fpr[1:]
    return {
        "AUC": np.diff(fpr) @ (tpr[1:] + tpr[:-1]) / 2,
        "average precision": np.diff(tpr) @ (found / (found + mistaken)),
        "recall": float(recall),
        "balanced error": float(1 - recall + false_alarms) / 2,
        "mean prediction": expit(z).mean(),
        "log loss": log_loss(z, y.astype(float))[0].mean(),
        "corrected log loss": log_loss(z + shift, y.astype(float))[0].mean(),
    }


def _one_fold(
    X: Matrix, y: Indices, train: Indices, test: Indices, l2: float, fold: int
) -> list[dict[str, object]]:
    def held_out_scores(remedy: str) -> Vector:
        # An ensemble averages probabilities, so its score has to be read from them.
        q = fit_remedy(remedy, X[train], y[train], l2, seed=fold).predict_proba(X[test])
        return np.diff(np.log(np.maximum(q, np.finfo(float).tiny)))[:, 0]

    scores = dict.fromkeys(PLAIN, held_out_scores("none"))
    scores |= {remedy: held_out_scores(remedy) for remedy in _BALANCED}
    shift = prior_shift(fitted=0.5, actual=y[train].mean())
    return [
        {
            "remedy": remedy,
            "fold": fold,
            **_measures(
                y[test], z, score_threshold(remedy, y[train]), shift * (remedy in _BALANCED)
            ),
        }
        for remedy, z in scores.items()
    ]


def compare_remedies(
    X: ArrayLike, y: ArrayLike, *, l2: float = 0.001, folds: int = 5, repeats: int = 3
) -> Comparison:
    """Cross-validate the plain model and seven remedies, and draw the result.

    X holds numbers, and y any two labels, of which the rarer is the event. The rows must be
    independent, since they are shuffled. `l2` is the penalty of the balanced fits, on standardised
    features; the plain fit gets 4π₀π₁ times as much. The figure also has `scores`, `means()` and
    `interval(measure, remedy, minus=None)`.
    """
    check_penalty(l2)
    for name, value, least in ("folds", folds, 2), ("repeats", repeats, 1):
        if not isinstance(value, Integral) or value < least:
            raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    features, labels, names = rare_against_common(X, y)
    needed = max(folds, math.ceil(FEWEST_FOR_SMOTE * folds / (folds - 1)))
    if labels.sum() < needed:
        raise ValueError(
            f"With folds={folds} the comparison needs at least {needed} rows of {names[1]!r}, but "
            f"y has {labels.sum()}: each fold tests on one, and SMOTE trains on {FEWEST_FOR_SMOTE}."
        )
    splits = RepeatedStratifiedKFold(n_splits=folds, n_repeats=repeats, random_state=0)
    numbered = enumerate(splits.split(features, labels))
    with config_context(skip_parameter_validation=True):  # they are ours, or checked above
        rows = [
            row
            for fold, (train, test) in progress(numbered, "Comparing remedies", folds * repeats)
            for row in _one_fold(features, labels, train, test, l2, fold)
        ]
    return Comparison(pd.DataFrame(rows).set_index(["remedy", "fold"]), folds, names[1])

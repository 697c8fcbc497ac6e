"""The figures that fit models to a reader's data say so while they work."""

import numpy as np
import pytest

from linbook import _progress
from linbook.figures import evaluation, gradient_descent, imbalance, lasso, lda, logistic, ridge

X = np.random.default_rng(0).normal(size=(80, 2))
QUANTITY = X @ [1, 2] + np.random.default_rng(1).normal(size=80)
LABEL = QUANTITY > 1


@pytest.fixture
def shown(monkeypatch):
    """The tasks that would get a line if they were slow."""
    tasks, make = [], _progress._Task

    def noted(*fields):
        tasks.append(make(*fields))
        return tasks[-1]

    monkeypatch.delenv("LINBOOK_VIEW", raising=False)
    monkeypatch.setattr(_progress, "_Task", noted)
    return tasks


def test_the_comparison_counts_every_fold(shown):
    imbalance.compare_remedies(X, LABEL, folds=2, repeats=2)
    assert (shown[0].description, shown[0].done, shown[0].total) == ("Comparing remedies", 4, 4)


@pytest.mark.parametrize(
    ("figure", "y", "description"),
    [
        (evaluation.threshold_curves, LABEL, "Cross-validating"),
        (gradient_descent.loss_curves, QUANTITY, "Finding the curvatures"),
        (imbalance.remedies, LABEL, "Fitting at each ratio"),
        (lasso.path, QUANTITY, "Fitting the lasso path"),
        (lda.projection, LABEL, "Finding Fisher's direction"),
        (lda.two_views, LABEL, "Finding the directions"),
        (logistic.penalty_and_rate, LABEL, "Descending"),
        (ridge.coefficient_path, QUANTITY, "Fitting the ridge path"),
        (ridge.validation_curve, QUANTITY, "Cross-validating"),
    ],
)
def test_a_figure_of_your_own_data_names_its_work(shown, figure, y, description):
    drawn = figure(X, y)
    if hasattr(drawn, "readouts"):
        drawn.readouts()
    assert description in [task.description for task in shown]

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
    tasks = []
    monkeypatch.delenv("LINBOOK_VIEW", raising=False)
    monkeypatch.setattr(_progress, "_show", lambda task, finished: tasks.append(task))
    return tasks


def test_the_comparison_counts_every_fold_on_one_line(shown):
    imbalance.compare_remedies(X, LABEL, folds=2, repeats=2)
    assert [(t.description, t.done, t.total) for t in shown] == [("Comparing remedies", 4, 4)]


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

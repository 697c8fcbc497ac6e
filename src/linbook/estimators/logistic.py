"""Logistic regression for two classes, and softmax regression for any number."""

import numpy as np
from sklearn.utils import Tags

from linbook.estimators._classifier import ClassWeight
from linbook.estimators._log_loss import LogLossClassifier
from linbook.maths._arrays import Indices, Matrix, Vector
from linbook.maths._problems import (
    ClassProblem,
    logistic_problem,
    softmax_problem,
)
from linbook.maths._solve import TOL


class LogisticRegression(LogLossClassifier):
    """Minimise mean(log loss) + (l2 / 2)‖w‖² over two classes. The intercept is not penalised.

    This is scikit-learn's `LogisticRegression(C=1 / (m * l2))`. With no penalty, the predictions
    do not depend on the columns' units, offsets or redundancy, and separated classes raise a
    `SeparationWarning`. Any fit that falls short of the optimum warns.

    Parameters
    ----------
    l2 : the penalty λ, 0 or more, on the weights in the units of X.
    solver : "newton" (with a line search), "lbfgs" or "gd" (gradient descent). All work on
        decorrelated features, which costs about as much as one least-squares fit.
    fit_intercept : whether to fit b; otherwise b = 0.
    class_weight : "balanced", or a dict from label to weight. The mean loss becomes a weighted
        mean, so only the ratios matter.
    tol : the error to aim for in the scores, roughly.
    max_iter : the most steps; by default 100, 10,000 or 50,000, by solver.
    learning_rate : for "gd", in units of 1 / (the largest possible curvature): below 2 is safe.

    Attributes
    ----------
    classes_ : the two labels, sorted. The model gives the log odds of the second.
    coef_, intercept_ : w and b, of shapes (1, d) and (1,).
    stderr_, intercept_stderr_ : their large-sample standard errors, with sample weights read as
        counts. NaN with a penalty or class weights, if the fit did not converge, and for a
        parameter that the data do not determine.
    rank_ : the number of independent features.
    converged_, n_iter_ : whether the optimum was reached, and the number of steps.
    history_ : the objective at the start and after each step.
    """

    def __init__(
        self,
        l2: float = 0.0,
        solver: str = "newton",
        *,
        fit_intercept: bool = True,
        class_weight: ClassWeight = None,
        tol: float = TOL,
        max_iter: int | None = None,
        learning_rate: float = 1.5,
    ) -> None:
        self.l2 = l2
        self.solver = solver
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight
        self.tol = tol
        self.max_iter = max_iter
        self.learning_rate = learning_rate

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _problem(self, X: Matrix, y: Indices, weights: Vector) -> ClassProblem:
        if y.max() > 1:
            raise ValueError(
                f"Only binary classification is supported. y has {y.max() + 1} classes: use "
                "SoftmaxRegression, or wrap this model in OneVsRest or OneVsOne."
            )
        return logistic_problem(X, y, weights, self.l2, self.fit_intercept)

    def _add_uncertainty(self, problem: ClassProblem, theta: Vector, rows: float) -> None:
        stderr = np.full(self.n_features_in_ + 1, np.nan)
        if self.converged_ and not self.l2 and self.class_weight is None:
            stderr = problem.coordinates.standard_errors(rows * problem.objective.hessian(theta))
        self.intercept_stderr_, self.stderr_ = stderr[:1], stderr[None, 1:]


class SoftmaxRegression(LogLossClassifier):
    """Minimise mean(log loss) + (l2 / 2) Σ‖wₖ‖² over any number of classes, one wₖ each.

    For three classes or more this is scikit-learn's `LogisticRegression(C=1 / (m * l2))`. For two
    it is `LogisticRegression(l2 / 2)`, since the two classes share the weights between them.

    The parameters and warnings are those of `LogisticRegression`.

    Attributes
    ----------
    classes_ : the labels, sorted.
    coef_, intercept_ : of shapes (classes, d) and (classes,), summing to zero over the classes.
        With two classes, as in scikit-learn, one row: the second class's less the first's.
    rank_, converged_, n_iter_, history_ : as for `LogisticRegression`.
    """

    def __init__(
        self,
        l2: float = 0.0,
        solver: str = "lbfgs",
        *,
        fit_intercept: bool = True,
        class_weight: ClassWeight = None,
        tol: float = TOL,
        max_iter: int | None = None,
        learning_rate: float = 1.5,
    ) -> None:
        self.l2 = l2
        self.solver = solver
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight
        self.tol = tol
        self.max_iter = max_iter
        self.learning_rate = learning_rate

    def _problem(self, X: Matrix, y: Indices, weights: Vector) -> ClassProblem:
        return softmax_problem(X, y, weights, self.l2, self.fit_intercept)

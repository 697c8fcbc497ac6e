"""What the regressors share: validation and prediction."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from linbook.maths._arrays import Matrix, Vector
from linbook.maths._checks import checked_flag


class LinearRegressor(RegressorMixin, BaseEstimator):
    coef_: Vector
    intercept_: float
    fit_intercept: bool

    def predict(self, X: ArrayLike) -> Vector:
        """Xw + b."""
        check_is_fitted(self, "coef_")
        return validate_data(self, X, dtype=np.float64, reset=False) @ self.coef_ + self.intercept_

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Vector]:
        checked_flag("fit_intercept", self.fit_intercept)
        features, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        # validate_data lets strings through, and None inside a list.
        return features, check_array(target, dtype=np.float64, ensure_2d=False, input_name="y")

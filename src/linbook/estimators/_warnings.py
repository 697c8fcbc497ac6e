"""What a fit says when its answer needs care."""

import warnings

from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning

from linbook.estimators._listing import listed
from linbook.maths._arrays import Indices


class RankWarning(UserWarning):
    """Many weight vectors fit equally well, so single weights should not be interpreted."""


class SeparationWarning(ConvergenceWarning):
    """Classes, or counts of zero, stand so far apart that the best weights would be infinite."""


def warn_if_not_unique(
    model: BaseEstimator,
    shape: tuple[int, ...],
    rank: int,
    involved: Indices,
    cure: str,
    depth: int,
) -> None:
    """`involved` counts the column of ones. The caller is `depth` calls below the user's code."""
    m, d = shape
    if rank == d:
        return
    first = int(model.fit_intercept)
    parameters, undetermined = first + d, involved[involved >= first] - first
    if m < parameters:
        cause = f"there are fewer rows ({m}) than parameters ({parameters})"
    else:
        names = named_columns(model, undetermined)
        cause = f"these columns are constant or linearly dependent: {names}"
    warnings.warn(
        f"The weights are not unique (rank {rank} with {d} features) because {cause}. "
        f"coef_ is the minimum-norm solution. Drop redundant columns, or {cure}.",
        RankWarning,
        stacklevel=depth + 2,
    )


def named_columns(model: BaseEstimator, places: Indices) -> str:
    names = getattr(model, "feature_names_in_", range(model.n_features_in_))
    return listed((repr(names[j]) for j in places), cut="{items}, ...")

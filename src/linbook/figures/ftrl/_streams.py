"""The streams of chapter 14."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy import sparse
from scipy.special import expit, ndtri
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import murmurhash3_32

from linbook import datasets
from linbook.maths._arrays import Vector
from linbook.maths._checks import checked_count
from linbook.maths.logistic import log_loss

_FIELDS, _USEFUL_FIELDS, _VALUES = 10, 5, 10**7


@cache
def ratings() -> tuple[sparse.csr_array, Vector]:
    """The ratings of lectures, with a column for each student, lecturer and department."""
    table, liked = datasets.load("lectures")
    X = OneHotEncoder().fit_transform(table)
    return sparse.csr_array(X), liked.to_numpy()


def losses(scores: Vector, y: Vector) -> Vector:
    return log_loss(scores, y)[0]


def click_stream(
    chunks: int, rows: int = 50_000, bits: int = 22, seed: int = 0
) -> Iterator[tuple[sparse.csr_array, Vector, Vector]]:
    """Made-up adverts, a chunk at a time: the hashed rows, the clicks and their true chances.

    A row has ten fields, each taking one of ten million values, the kth with a chance of about
    1 / k times a constant. The values of five fields have true weights; the rest are noise.
    """
    chunks, rows = checked_count("chunks", chunks), checked_count("rows", rows)
    if checked_count("bits", bits) > 30:
        raise ValueError(f"bits must be at most 30, not {bits}.")
    rng = np.random.default_rng(seed)
    return (_clicks(rng, rows, 2**bits) for _ in range(chunks))


def _clicks(rng: np.random.Generator, m: int, d: int) -> tuple[sparse.csr_array, Vector, Vector]:
    values = _VALUES ** rng.random((m, _FIELDS))
    features = (values + _VALUES * np.arange(_FIELDS)).astype(np.int32)
    columns = murmurhash3_32(features.ravel(), positive=True) % d
    # A second hash gives each feature its true weight, so that no table of them is needed.
    draws = murmurhash3_32(features[:, :_USEFUL_FIELDS].ravel(), seed=1, positive=True)
    weights = 0.7 * ndtri((draws + 0.5) / 2**32).reshape(m, _USEFUL_FIELDS)
    chances = expit(weights.sum(axis=1) - 3.5)
    starts = _FIELDS * np.arange(m + 1, dtype=np.int32)
    X = sparse.csr_array((np.ones(len(columns)), columns.astype(np.int32), starts), shape=(m, d))
    X.sum_duplicates()
    return X, (rng.random(m) < chances).astype(int), chances

"""The shapes that signatures speak of, and a check of them."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vector: TypeAlias = NDArray[np.floating]
Matrix: TypeAlias = NDArray[np.floating]
Indices: TypeAlias = NDArray[np.intp]

EPSILON = float(np.finfo(np.float64).eps)


def matrix_and_vector(X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Vector]:
    """X and y as float arrays. A y of shape (m, 1) is refused, since it would broadcast."""
    matrix, vector = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    if matrix.ndim != 2 or vector.shape != matrix.shape[:1]:
        raise ValueError(
            f"X must have shape (m, d) and y shape (m,), not {matrix.shape} and {vector.shape}."
        )
    return matrix, vector


def row_blocks(m: int, d: int) -> list[slice]:
    """Blocks that stay in the cache, yet are tall enough that a d × d sum for each costs little."""
    rows = max(4096, 2 * d)
    return [slice(start, start + rows) for start in range(0, m, rows)]

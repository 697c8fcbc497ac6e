"""Faults in the target, and in how the features tell its classes apart."""

from collections.abc import Iterator

import numpy as np

from linbook.diagnosis._report import Finding, found
from linbook.diagnosis._table import Table
from linbook.diagnosis._words import Listing, Phrase, counted, named, noted, quoted
from linbook.maths._arrays import Indices, Matrix
from linbook.maths._discriminants import discriminants
from linbook.maths._problems import logistic_problem, softmax_problem
from linbook.maths._solve import Settings, solve

_IMBALANCE = 9
_TINY = 10
_MOST_PARAMETERS = 3000  # beyond this, the search for separation takes minutes


def class_findings(table: Table) -> Iterator[Finding]:
    if table.y is None:
        return
    if len(table.values) == 1:
        yield found("constant target", 12, value=quoted(table.values[0]))
    elif table.has_classes:
        counts = np.bincount(table.y)
        yield from _sizes(table, counts)
        if not table.is_constant.all() and counts.max() > 1:
            yield from _geometry(table, table.y, counts)


def _sizes(table: Table, counts: Indices) -> Iterator[Finding]:
    def sized(k: int) -> Phrase:
        return noted(quoted(table.values[k]), counted(counts[k], "rows"))

    if counts.max() >= _IMBALANCE * counts.min():
        yield found(
            "imbalance",
            13,
            largest=sized(int(counts.argmax())),
            smallest=sized(int(counts.argmin())),
            ratio=counts.max() / counts.min(),
            share=counts.max() / counts.sum(),
        )
    if len(tiny := np.flatnonzero(counts < _TINY)):
        yield found("tiny classes", 13, classes=Listing(map(sized, tiny.tolist())))


def _geometry(table: Table, y: Indices, counts: Indices) -> Iterator[Finding]:
    X, m, rank = table.varying, len(y), len(table.axes.spreads)
    if len(counts) * (rank + 1) > _MOST_PARAMETERS and rank + 1 < m:
        yield found("separation not checked", 8, classes=len(counts), parameters=rank + 1)
        return
    # With a parameter for every row, any labels at all can be separated.
    if extent := "complete" if rank + 1 == m else _separation(X, y):
        names = table.varying_names(_separating_alone(X, y))
        evidence, said = "by columns" if names else "evidence", Phrase(f"separation.{extent}")
        yield found("separation", 8, names, evidence, extent=said, names=named(names))
        # A direction with no spread inside the classes also separates them.
        if discriminants(X, y, counts / m, 0.0).is_singular:
            yield _singular_scatter(table, y, rank)


def _separation(X: Matrix, y: Indices) -> str | None:
    problem = logistic_problem(X, y) if y.max() == 1 else softmax_problem(X, y)
    if not (obstacle := solve(problem, Settings("lbfgs", max_iter=1000)).obstacle):
        return None
    return "complete" if obstacle.kind == "complete separation" else "partial"


def _ranges(X: Matrix, y: Indices) -> tuple[Matrix, Matrix]:
    """The least and the greatest value of each column, one row a class."""
    parts = [X[y == k] for k in range(y.max() + 1)]
    return np.array([p.min(axis=0) for p in parts]), np.array([p.max(axis=0) for p in parts])


def _separating_alone(X: Matrix, y: Indices) -> Indices:
    """The columns along which some classes lie wholly at or below all the others."""
    lows, highs = _ranges(X, y)
    order = np.argsort(lows + highs, axis=0)
    lows, highs = np.take_along_axis(lows, order, 0), np.take_along_axis(highs, order, 0)
    below, above = np.maximum.accumulate(highs), np.minimum.accumulate(lows[::-1])[::-1]
    return np.flatnonzero(np.any(below[:-1] <= above[1:], axis=0))


def _singular_scatter(table: Table, y: Indices, rank: int) -> Finding:
    lows, highs = _ranges(table.varying, y)
    names = table.varying_names(np.flatnonzero(np.all(lows == highs, axis=0)))
    spare_rows = len(y) - len(lows)
    if names:
        cause = Phrase("singular scatter.columns", names=named(names))
    elif spare_rows < rank:
        cause = Phrase("singular scatter.rows", spare=spare_rows, rank=rank)
    else:
        cause = Phrase("singular scatter.combination")
    return found("singular scatter", 10, names, cause=cause)

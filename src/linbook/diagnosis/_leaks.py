"""Columns that reveal the target."""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd

from linbook.diagnosis._phrases import Phrase, quoted, sentences
from linbook.diagnosis._report import Finding, found
from linbook.diagnosis._table import Table
from linbook.diagnosis._target import Target
from linbook.maths._arrays import Indices, Vector

_FEWEST = 10  # rows outside the commonest class; fewer could be told apart by chance
_ERRORS_LEFT = 0.05  # as a share of the errors of always predicting the commonest class
_CORRELATION = 0.999
_SAMPLE = 200  # rows that are tried first, since most columns fail at once
_FEW_VALUES = 20


def leak_findings(table: Table) -> Iterator[Finding]:
    if (target := table.target) is None or len(target.values) < 2:
        return
    known, leaks = target.is_known, {}
    for name, gaps in zip(table.frame.columns.tolist(), table.gaps.T, strict=True):
        if gaps.any() and (counts := _lookup(gaps[known].astype(int), target.places)):
            leaks[name] = Phrase("leak.gaps", name=quoted(name), **counts)
    for name, values in zip(table.numbers.names, table.numbers.values.T, strict=True):
        if said := _by_size(name, values[known], target):
            leaks[name] = said
        elif len(np.unique(values[:_SAMPLE])) <= _FEW_VALUES:
            leaks |= _by_value(name, values[known], target)
    for name in table.holding["text"] + table.holding["numbers in text"]:
        leaks |= _by_value(name, table.frame[name][known], target)
    if leaks:
        names = list(leaks)
        yield found("leak", 12, names, table.code.dropping(names), places=sentences(leaks.values()))


def _by_value(name: Hashable, cells: pd.Series | Vector, target: Target) -> dict[Hashable, Phrase]:
    levels, _ = pd.factorize(cells)
    has_value = levels >= 0
    counts = _lookup(levels + 1, target.places) or _lookup(
        levels[has_value], target.places[has_value]
    )
    return {name: Phrase("leak.values", name=quoted(name), **counts)} if counts else {}


def _lookup(levels: Indices, y: Indices) -> dict[str, int] | None:
    """How often the commonest target of a row's level is right, if that is nearly always."""
    sizes = np.bincount(levels)[levels]
    is_shared = sizes > 1  # a level of one row is right by definition
    if len(y) < 2 * _FEWEST or np.mean(sizes > 2) < 0.5:
        return None
    levels, y = levels[is_shared], y[is_shared]
    pairs, counts = np.unique(levels * (y.max() + 1) + y, return_counts=True)
    best = np.zeros(levels.max() + 1, dtype=int)
    np.maximum.at(best, pairs // (y.max() + 1), counts)
    errors, without = len(y) - best.sum(), len(y) - np.bincount(y).max()
    if without < _FEWEST or errors > _ERRORS_LEFT * without:
        return None
    return {"right": int(best.sum()), "rows": len(y)}


def _by_size(name: Hashable, values: Vector, target: Target) -> Phrase | None:
    has_value = ~np.isnan(values)
    values, y = values[has_value], target.places[has_value]
    if len(y) < 2 * _FEWEST:
        return None
    if len(target.values) == 2:
        errors, without = _threshold_errors(values[:_SAMPLE], y[:_SAMPLE])
        if errors <= without / 2 + 3:
            errors, without = _threshold_errors(values, y)
        if without < _FEWEST or errors > _ERRORS_LEFT * without:
            return None
        return Phrase("leak.threshold", name=quoted(name), right=len(y) - errors, rows=len(y))
    if target.task == "classification":
        parts = slice(_SAMPLE), slice(None)
        if all(_classes_are_apart(values[part], y[part]) for part in parts):
            is_enough = len(y) - np.bincount(y).max() >= _FEWEST
            return Phrase("leak.ranges", name=quoted(name), rows=len(y)) if is_enough else None
        return None
    assert target.numbers is not None
    quantity = target.numbers[target.is_known][has_value]
    if abs(_rank_correlation(values[:_SAMPLE], quantity[:_SAMPLE])) < 0.9:
        return None
    if not abs(correlation := _rank_correlation(values, quantity)) >= _CORRELATION:
        return None
    return Phrase("leak.order", name=quoted(name), correlation=correlation, rows=len(y))


def _threshold_errors(values: Vector, y: Indices) -> tuple[int, int]:
    """The errors of the best threshold between two classes, and those of a constant."""
    order = np.argsort(values)
    # Predicting 1 up to each row, and 0 after it. A threshold cannot part equal values.
    errors = y.sum() + np.cumsum(1 - 2 * y[order])
    errors = errors[np.append(np.diff(values[order]) > 0, True)]
    return int(min(errors.min(), len(y) - errors.max())), int(min(y.sum(), len(y) - y.sum()))


def _classes_are_apart(values: Vector, y: Indices) -> bool:
    lows, highs = np.full(y.max() + 1, np.inf), np.full(y.max() + 1, -np.inf)
    np.minimum.at(lows, y, values)
    np.maximum.at(highs, y, values)
    order = np.argsort(lows)
    return bool(np.all(highs[order][:-1] < lows[order][1:]))


def _rank_correlation(a: Vector, b: Vector) -> float:
    """NaN if either is constant."""
    if not np.ptp(a) or not np.ptp(b):
        return np.nan
    return float(np.corrcoef(pd.Series(a).rank(), pd.Series(b).rank())[0, 1])

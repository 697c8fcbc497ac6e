"""Faults in the features themselves."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import qr
from scipy.special import betainccinv

from linbook.diagnosis._numbers import Numbers
from linbook.diagnosis._phrases import Listing, Phrase, counted, named, quoted, sentences
from linbook.diagnosis._report import Finding, found
from linbook.diagnosis._table import Table
from linbook.maths._arrays import Indices, Vector

_SCALE_RATIO = 100
_INFLATION = 100
_FAR = 2.5  # standard deviations; a nearer cell does not explain its row's leverage
_FALSE_ALARMS = 1e-4  # the chance that Gaussian features show a row of high leverage


def column_findings(table: Table) -> Iterator[Finding]:
    yield from _constants(table)
    m, d = table.frame.shape
    m = m if table.target is None else int(table.target.is_known.sum())
    if 0 < m <= d + 1:
        size = {"rows": counted(m, "rows"), "features": counted(d, "features")}
        yield found("too few rows", 6, (), table.code.model(), **size)
    if table.numbers.varies.any():
        yield from _scales(table, table.numbers.varying)
    if _has_rows_to_spare(table.numbers.complete[0]):
        yield from _dependence(table)
        yield from _inflation(table)
        yield from _leverage(table)


def _has_rows_to_spare(block: Numbers) -> bool:
    return 0 < len(block.names) < len(block.values) - 1


def _constants(table: Table) -> Iterator[Finding]:
    """One value with some gaps is not constant: the gaps may say something."""
    varies = dict(zip(table.numbers.names, table.numbers.varies, strict=True))
    names = [
        name
        for name in table.frame.columns[~table.gaps.any(axis=0)].tolist()
        if not (varies[name] if name in varies else table.frame[name].nunique() > 1)
    ]
    if names:
        yield found("constant columns", 1, names, table.code.dropping(names), names=named(names))


def _scales(table: Table, numbers: Numbers) -> Iterator[Finding]:
    sd = numbers.sd
    if sd.max() / _SCALE_RATIO >= sd.min():
        wide, narrow = numbers.named([int(sd.argmax()), int(sd.argmin())])
        yield found(
            "mismatched scales",
            5,
            (wide, narrow),
            table.code.model(),
            least=sd.min(),
            narrow=quoted(narrow),
            most=sd.max(),
            wide=quoted(wide),
        )


def _where(table: Table, block: Numbers) -> Phrase:
    is_all = len(block.values) == len(table.frame)
    return Phrase("rows.all" if is_all else "rows.complete", rows=len(block.values))


def _tied(block: Numbers) -> Indices:
    axes = block.axes
    is_deficient = len(axes.spreads) < len(block.names)
    return axes.involved[axes.involved > 0] - 1 if is_deficient else np.zeros(0, dtype=int)


def _dependence(table: Table) -> Iterator[Finding]:
    block, everything = table.numbers.complete[0], table.numbers
    # A relation must also hold in the rows that were left out for a gap in some other column.
    while len(tied := _tied(block)):
        names = block.named(tied)
        columns = np.array([everything.names.index(name) for name in names])
        rows = everything.gaps[:, columns].sum(axis=1) == 0
        if rows.sum() > len(block.values):
            block = everything.part(rows, columns)
            continue
        spare = len(block.names) - len(block.axes.spreads)
        standardised = block.axes.centred[:, tied] / block.sd[tied]
        dropped = block.named(np.sort(tied[qr(standardised, mode="r", pivoting=True)[1][-spare:]]))
        yield found(
            "dependent columns",
            4,
            names,
            table.code.dropping(dropped),
            where=_where(table, block),
            relations=counted(spare, "relations"),
            names=named(names),
            dropped=named(dropped),
        )
        return


def _inflation(table: Table) -> Iterator[Finding]:
    block = table.numbers.complete[0]
    axes, m = block.axes, len(block.values)
    inflation = np.sum((block.sd[:, None] * axes.directions / axes.spreads) ** 2, axis=1)
    inflation[_tied(block)] = 0
    by_chance = m / (m - len(axes.spreads))  # few spare rows inflate every variance
    if len(worst := np.flatnonzero(inflation > _INFLATION * by_chance)):
        names = block.named(worst[np.argsort(-inflation[worst])])
        yield found(
            "nearly dependent columns",
            4,
            names,
            table.code.model(),
            where=_where(table, block),
            names=named(names),
            inflation=inflation.max(),
        )


def _leverage(table: Table) -> Iterator[Finding]:
    numbers = table.numbers.varying
    if not len(high := _far_rows(numbers)):
        return
    # One far row can hide another, so the cure must look again.
    keep, newly = np.ones(len(table.frame), dtype=bool), high
    while len(newly):
        keep[np.flatnonzero(keep)[newly]] = False
        newly = _far_rows(numbers.part(keep).varying)
    labels, dropped = table.frame.index, np.flatnonzero(~keep)
    if labels.is_unique and labels.inferred_type in ("integer", "string"):
        mask = f"~X.index.isin({labels[dropped].tolist()})"
    else:
        mask = f"~np.isin(np.arange(len(X)), {dropped.tolist()})"
    distances = _squared_distances(numbers, high)
    farthest, is_far = np.nanargmax(distances, axis=1), np.nanmax(distances, axis=1) > _FAR**2
    rows = Listing(
        Phrase(
            "high leverage.row" if has_far_cell else "high leverage.combination",
            row=quoted(labels[i]),
            name=quoted(numbers.names[j]),
            value=numbers.values[i, j],
        )
        for i, j, has_far_cell in zip(high, farthest, is_far, strict=True)
    )
    hidden = len(dropped) - len(high)
    also = Phrase("high leverage.hidden", more=counted(hidden, "rows")) if hidden else None
    yield found(
        "high leverage",
        2,
        (),
        table.code.lines(table.code.keeping(mask)),
        size=counted(len(high), "rows"),
        rows=rows,
        advice=sentences([Phrase("high leverage.look"), also]),
    )


def _squared_distances(numbers: Numbers, rows: np.ndarray) -> Vector:
    """From each column's mean, in standard deviations."""
    return ((numbers.values[rows] - np.nanmean(numbers.values, axis=0)) / numbers.sd) ** 2


def _far_rows(numbers: Numbers) -> Indices:
    """The rows of high leverage, highest first."""
    block, is_complete = numbers.complete
    if not _has_rows_to_spare(block):
        return np.zeros(0, dtype=int)
    axes, m = block.axes, len(block.values)
    rank = len(axes.spreads)
    whitened = axes.centred_times(axes.directions / axes.spreads)
    leverage = np.zeros(len(is_complete))
    leverage[is_complete] = (1 + np.einsum("ij,ij->i", whitened, whitened)) / m
    if not is_complete.all():  # there, the leverage in any one column is a lower bound
        alone = (1 + _squared_distances(numbers, ~is_complete)) / len(is_complete)
        leverage[~is_complete] = np.fmax.reduce(alone, axis=1, initial=0)
    # For Gaussian features, leverage less 1/m follows a beta distribution.
    unusual = 1 / m + (1 - 1 / m) * betainccinv(rank / 2, (m - rank - 1) / 2, _FALSE_ALARMS / m)
    harmful = np.clip(50 * (rank + 1) / m, 0.05, 0.2)
    high = np.flatnonzero(leverage > max(unusual, harmful) + 1e-9)
    return high[np.argsort(-leverage[high])]

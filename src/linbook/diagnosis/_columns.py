"""Faults in the features themselves."""

from collections.abc import Iterator

import numpy as np
from scipy.special import betainccinv

from linbook.diagnosis._report import Finding, found
from linbook.diagnosis._table import Table
from linbook.diagnosis._words import Listing, counted, named, noted, quoted
from linbook.maths._arrays import Vector

_SCALE_RATIO = 100
_INFLATION = 100
_FALSE_ALARMS = 1e-4  # the chance that Gaussian features show a row of high leverage


def column_findings(table: Table) -> Iterator[Finding]:
    m, d = table.X.shape
    if table.is_constant.any():
        names = tuple(n for n, flat in zip(table.names, table.is_constant, strict=True) if flat)
        yield found("constant columns", 1, names, names=named(names))
    if m <= d + 1:
        yield found("too few rows", 6, rows=counted(m, "rows"), features=counted(d, "features"))
    if table.is_constant.all():
        return
    centred = table.varying - table.varying.mean(axis=0)
    peaks = np.abs(centred).max(axis=0)
    centred /= peaks  # so that the squares neither overflow nor vanish
    sd = peaks * np.sqrt(np.einsum("ij,ij->j", centred, centred) / m)
    yield from _scales(table, sd)
    if m > len(sd) + 1:
        yield from _dependence(table, sd)
        yield from _leverage(table)


def _scales(table: Table, sd: Vector) -> Iterator[Finding]:
    if sd.max() / _SCALE_RATIO >= sd.min():
        wide, narrow = table.varying_names([int(sd.argmax()), int(sd.argmin())])
        yield found(
            "mismatched scales",
            5,
            (wide, narrow),
            least=sd.min(),
            narrow=quoted(narrow),
            most=sd.max(),
            wide=quoted(wide),
        )


def _dependence(table: Table, sd: Vector) -> Iterator[Finding]:
    axes, m = table.axes, len(table.X)
    rank, exact = len(axes.spreads), axes.involved[axes.involved > 0] - 1
    if rank < len(sd):
        names = table.varying_names(exact)
        yield found(
            "dependent columns",
            4,
            names,
            rank=rank,
            varying=len(sd),
            spare=len(sd) - rank,
            names=named(names),
        )
    inflation = np.sum((sd[:, None] * axes.directions / axes.spreads) ** 2, axis=1)
    inflation[exact] = 0
    by_chance = m / (m - rank)  # few spare rows inflate every variance
    if len(worst := np.flatnonzero(inflation > _INFLATION * by_chance)):
        names = table.varying_names(worst[np.argsort(-inflation[worst])])
        yield found(
            "nearly dependent columns", 4, names, names=named(names), inflation=inflation.max()
        )


def _leverage(table: Table) -> Iterator[Finding]:
    axes, m = table.axes, len(table.X)
    rank = len(axes.spreads)
    whitened = axes.centred @ (axes.directions / axes.spreads)
    leverage = (1 + np.einsum("ij,ij->i", whitened, whitened)) / m
    # For Gaussian features, leverage less 1/m follows a beta distribution.
    unusual = 1 / m + (1 - 1 / m) * betainccinv(rank / 2, (m - rank - 1) / 2, _FALSE_ALARMS / m)
    average = (rank + 1) / m
    harmful = np.clip(50 * average, 0.05, 0.2)
    high = np.flatnonzero(leverage > max(unusual, harmful) + 1e-9)
    if len(high):
        high = high[np.argsort(-leverage[high])]
        rows = Listing(noted(quoted(table.rows[i]), f"{leverage[i]:.2f}") for i in high)
        yield found("high leverage", 2, average=average, rows=rows)

"""Faults in how the cells are written: text, gaps, dates, codes and spellings."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from linbook.diagnosis._phrases import (
    Listing,
    Phrase,
    counted,
    every,
    named,
    noted,
    quoted,
    sentences,
)
from linbook.diagnosis._report import Finding, found
from linbook.diagnosis._table import Table
from linbook.diagnosis._text import is_blank, is_unlabelled, numbers_in_text
from linbook.maths._arrays import Vector
from linbook.tables._dates import ambiguous_date, as_dates
from linbook.tables._labels import folded, spelling

_FEWEST_ROWS = 20  # among fewer, distinct values are no sign of an identifier
_CODE_HEADING = re.compile(
    r"(?i:(^|[\W_])(id|code|zip|zipcode|postcode))$|[a-z]I[Dd]$|编号|代码|编码"
)
_NINES = [sign * (10**n - 1) for n in range(2, 11) for sign in (1, -1)]


class _Column(NamedTuple):
    """A column of X, or y."""

    names: tuple[Hashable, ...]  # empty for y
    cells: pd.Series

    @property
    def label(self) -> Phrase | str:
        return quoted(self.names[0]) if self.names else Phrase("the target")

    @property
    def variable(self) -> str:
        return f"X[{self.names[0]!r}]" if self.names else "y"


def cell_findings(table: Table) -> Iterator[Finding]:
    identifiers = [name for name in table.holding["text"] if _is_unique_text(table.frame[name])]
    categories = [name for name in table.holding["text"] if name not in identifiers]
    yield from _numbers_as_text(table)
    yield from _spellings(table, categories)
    yield from _placeholders(table)
    yield from _dates(table)
    yield from _identifiers_and_codes(table, identifiers)
    yield from _missing(table)
    if categories:
        places = every(
            noted(quoted(name), counted(_known(table.frame[name]).nunique(), "categories"))
            for name in categories
        )
        yield found("non-numeric values", 15, categories, table.code.model(), places=places)


def _columns(table: Table, names: list[Hashable], with_target: bool = False) -> list[_Column]:
    target = [_Column((), table.target.given)] if table.target and with_target else []
    return target + [_Column((name,), table.frame[name]) for name in names]


def _known(cells: pd.Series) -> pd.Series:
    return cells[~is_blank(cells)]


def _unreadable(column: _Column, is_lost: np.ndarray, rows: pd.Index) -> Phrase:
    """An example of the column's cells, and those that a conversion would turn into gaps."""
    is_lost = is_lost & column.cells.notna().to_numpy()
    read = column.cells[~is_lost].dropna()
    texts = [cell for cell in read.iloc[:100] if isinstance(cell, str)] or read.tolist()
    values = {"name": column.label, "example": quoted(max(texts, key=lambda c: len(str(c))))}
    if not is_lost.any():
        return Phrase("cells.all read", **values)
    lost = Listing(
        Phrase("cells.in row", cell=quoted(cell), row=quoted(row))
        for cell, row in zip(column.cells[is_lost], rows[is_lost], strict=True)
    )
    return Phrase("cells.some lost", **values, size=counted(is_lost.sum(), "cells"), cells=lost)


def _numbers_as_text(table: Table) -> Iterator[Finding]:
    names, places, code = table.holding["numbers in text"], [], []
    for column in _columns(table, names, bool(table.target and table.target.is_text)):
        text = numbers_in_text(column.cells)
        assert text is not None
        places.append(_unreadable(column, np.isnan(text.reading.values), table.frame.index))
        code.append(f'{column.variable} = as_numbers({column.variable}, decimal="{text.decimal}")')
    if code:
        yield found(
            "numbers stored as text", 15, names, table.code.lines(code), places=sentences(places)
        )


def _dates(table: Table) -> Iterator[Finding]:
    names, places, code = table.holding["dates in text"], [], []
    for column in _columns(table, names):
        unclear = ambiguous_date(column.cells)
        dates = as_dates(column.cells, True if unclear else None)
        if dates.isna().all():
            places.append(Phrase("cells.none read", name=column.label))
        else:
            places.append(_unreadable(column, dates.isna().to_numpy(), table.frame.index))
        if unclear:
            places.append(Phrase("dates stored as text.ambiguous", cell=quoted(unclear)))
        option = ", dayfirst=True" if unclear else ""
        code.append(f"{column.variable} = as_dates({column.variable}{option})")
    if code:
        yield found(
            "dates stored as text", 15, names, table.code.lines(code), places=sentences(places)
        )
    if names := table.holding["dates"]:
        yield found("dates", 12, names, table.code.model(), names=named(names))


def _spellings(table: Table, categories: list[Hashable]) -> Iterator[Finding]:
    names: list[Hashable] = []
    places, code = [], []
    has_labels = table.target is not None and table.target.numbers is None
    for column in _columns(table, categories, has_labels):
        alike: dict[str, list[Any]] = defaultdict(list)
        counts = _known(column.cells).astype(object).value_counts().to_dict()
        for label in counts:
            alike[folded(spelling(label))].append(label)
        if groups := [group for group in alike.values() if len(group) > 1]:
            names += column.names
            sets = (
                every((noted(quoted(a), counted(counts[a], "rows")) for a in group), "spellings")
                for group in groups
            )
            places.append(Phrase("inconsistent labels.in", name=column.label, sets=Listing(sets)))
            changes = {other: usual for usual, *others in groups for other in others}
            code.append(f"{column.variable} = {column.variable}.astype(object).replace({changes})")
    if code:
        yield found(
            "inconsistent labels", 12, names, table.code.lines(code), places=sentences(places)
        )


def _placeholders(table: Table) -> Iterator[Finding]:
    numbers, target = table.numbers, table.target
    suspects = np.flatnonzero(np.isin(numbers.limits, _NINES).any(axis=0))
    columns = _columns(table, list(numbers.named(suspects)))
    values = [numbers.values[:, j] for j in suspects]
    if target and target.numbers is not None and not target.is_text:
        columns, values = [_Column((), target.given), *columns], [target.numbers, *values]
    names: list[Hashable] = []
    places, code = [], []
    for column, cells in zip(columns, values, strict=True):
        if nines := _nines_far_from_the_rest(cells[np.isfinite(cells)]):
            names += column.names
            sizes = every(noted(str(n), counted(int(np.sum(cells == n)), "rows")) for n in nines)
            places.append(Phrase("missing-value codes.in", name=column.label, values=sizes))
            code.append(
                f"{column.variable} = {column.variable}.mask({column.variable}.isin({nines}))"
            )
    if code:
        yield found(
            "missing-value codes", 2, names, table.code.lines(code), places=sentences(places)
        )


def _nines_far_from_the_rest(values: Vector) -> list[int]:
    is_nines = np.isin(values, _NINES)
    if not len(rest := values[~is_nines]) or not (width := np.ptp(rest)):
        return []
    low = 0 if rest.min() >= 0 else rest.min() - width
    return [int(n) for n in np.unique(values[is_nines]) if not low <= n <= rest.max() + 2 * width]


def _is_unique_text(cells: pd.Series) -> bool:
    known = _known(cells)
    return len(known) >= _FEWEST_ROWS and known.nunique() >= 0.9 * len(known)


def _identifiers_and_codes(table: Table, identifiers: list[Hashable]) -> Iterator[Finding]:
    identifiers, codes = list(identifiers), []
    for name, values in zip(table.numbers.names, table.numbers.values.T, strict=True):
        if np.any(values[:_FEWEST_ROWS] % 1 > 0) or np.any(values % 1 > 0):
            continue
        known = values[~np.isnan(values)]
        distinct, is_named = len(np.unique(known)), _CODE_HEADING.search(str(name))
        if distinct == len(known) >= _FEWEST_ROWS and (is_named or np.ptp(known) < 2 * distinct):
            identifiers.append(name)
        elif is_named and distinct > 2:
            codes.append(name)
    if identifiers:
        sizes = {name: _known(table.frame[name]) for name in identifiers}
        places = every(
            noted(quoted(name), Phrase("identifiers.size", distinct=c.nunique(), rows=len(c)))
            for name, c in sizes.items()
        )
        yield found("identifiers", 12, identifiers, table.code.dropping(identifiers), places=places)
    if codes:
        code = table.code.lines(f'X[{name!r}] = X[{name!r}].astype("category")' for name in codes)
        yield found("numeric codes", 2, codes, code, names=named(codes))


def _missing(table: Table) -> Iterator[Finding]:
    counts, target = table.gaps.sum(axis=0), table.target
    names = table.frame.columns[counts > 0].tolist()
    places = [noted(quoted(a), f"{n:,}") for a, n in zip(names, counts[counts > 0], strict=True)]
    code = [
        f"X[{name!r}] = X[{name!r}].replace([np.inf, -np.inf], np.nan)" for name in table.infinite
    ]
    is_affected = table.gaps.any(axis=1)
    if target is not None:
        # Cells of y that are text and cannot be read are listed with the numbers stored as text.
        no_target = is_unlabelled(target.given) if target.is_text else ~target.is_known
        if no_target.any():
            places.insert(0, noted(Phrase("the target"), f"{no_target.sum():,}"))
            is_affected |= no_target
            written = target.given[no_target].dropna().unique().tolist()
            known = f"(y.notna() & ~y.isin([{_as_code(written)}]))" if written else "y.notna()"
            code += table.code.keeping(f"{known}.to_numpy()")
    if places:
        blocks = filter(None, [table.code.lines(code), table.code.model()])
        yield found(
            "missing values",
            12,
            names,
            "\n\n".join(blocks),
            affected=is_affected.sum(),
            rows=len(table.frame),
            places=every(places),
        )


def _as_code(gaps: list[object]) -> str:
    """Each is text or an infinity."""
    return ", ".join(repr(gap) if isinstance(gap, str) else f'float("{gap}")' for gap in gaps)

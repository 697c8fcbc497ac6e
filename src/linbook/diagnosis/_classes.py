"""Faults in the target, and in how the features tell its classes apart."""

from collections.abc import Hashable, Iterator

import numpy as np

from linbook.diagnosis._numbers import Numbers
from linbook.diagnosis._phrases import Listing, Phrase, named, quoted, sentences
from linbook.diagnosis._report import Finding, found
from linbook.diagnosis._table import Table
from linbook.diagnosis._target import Target
from linbook.maths._arrays import Indices, Matrix
from linbook.maths._discriminants import discriminants
from linbook.maths._problems import logistic_problem, softmax_problem
from linbook.maths._solve import Settings, solve

_IMBALANCE = 9
_TINY = 10
_MOST_PARAMETERS = 3000  # beyond this, the search for separation takes minutes


def class_findings(table: Table) -> Iterator[Finding]:
    if (target := table.target) is None or not target.values:
        return
    if len(target.values) == 1:
        yield found("constant target", 12, value=quoted(target.values[0]))
    elif target.task == "count" and target.is_guessed:
        low, high = min(target.values), max(target.values)
        yield found("count target", 16, (), table.code.model(), low=low, high=high)
    elif target.task == "classification":
        yield from _imbalance(table, target)
        yield from _tiny_classes(table, target)
        numbers = table.numbers.part(target.is_known).varying
        if numbers.names and target.counts.max() > 1:
            yield from _geometry(table, numbers, target.places, target.counts)


def _imbalance(table: Table, target: Target) -> Iterator[Finding]:
    counts = target.counts
    if counts.max() < _IMBALANCE * counts.min():
        return
    rarest = int(counts.argmin())
    if len(counts) == 2:
        cure = Phrase("imbalance.threshold")
        code = table.code.model(
            then=f"model = FixedThresholdClassifier(\n    model, "
            f"threshold={counts.min() / counts.sum():.2g}, pos_label={target.values[rarest]!r}\n)"
        )
    else:
        cure = Phrase("imbalance.weights")
        code = table.code.model('SoftmaxRegression(l2=0.01, class_weight="balanced")')
    yield found(
        "imbalance",
        13,
        (),
        code,
        largest=target.sized(int(counts.argmax())),
        smallest=target.sized(rarest),
        ratio=counts.max() / counts.min(),
        share=counts.max() / counts.sum(),
        remedy=cure,
    )


def _tiny_classes(table: Table, target: Target) -> Iterator[Finding]:
    tiny = [
        k for k in np.argsort(target.counts, kind="stable").tolist() if target.counts[k] < _TINY
    ]
    if not tiny:
        return
    code, remedy = "", Phrase("tiny classes.collect")
    if target.numbers is not None and len(target.values) > 2:
        remedy = Phrase("tiny classes.quantity")
    if len(target.values) - len(tiny) >= 2:
        mask = f"~y.isin({[target.values[k] for k in tiny]}).to_numpy()"
        code = table.code.lines(table.code.keeping(mask))
        remedy = Phrase("tiny classes.drop", otherwise=remedy)
    yield found(
        "tiny classes", 13, (), code, classes=Listing(map(target.sized, tiny)), remedy=remedy
    )


def _geometry(table: Table, known: Numbers, y: Indices, counts: Indices) -> Iterator[Finding]:
    numbers, code = known.filled(), table.code.model()
    X, m, rank = numbers.values, len(y), len(numbers.axes.spreads)
    if len(counts) * (rank + 1) > _MOST_PARAMETERS and rank + 1 < m:
        yield found("separation not checked", 8, (), code, classes=len(counts), parameters=rank + 1)
        return
    # With a parameter for every row, any labels at all can be separated.
    if extent := "complete" if rank + 1 == m else _separation(X, y):
        names = numbers.named(_separating_alone(X, y))
        filled = None if numbers is known else Phrase("filled")
        alone = Phrase("separation.alone", names=named(names)) if names else None
        said = sentences([Phrase(f"separation.{extent}"), alone, filled])
        yield found("separation", 8, names, code, said=said)
        # A direction with no spread inside the classes also separates them.
        if discriminants(X, y, counts / m, 0.0).is_singular:
            names, cause = _singular_scatter(numbers, y, rank)
            code = table.code.model("LDA(shrinkage=0.1)")
            yield found("singular scatter", 10, names, code, said=sentences([cause, filled]))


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


def _singular_scatter(
    numbers: Numbers, y: Indices, rank: int
) -> tuple[tuple[Hashable, ...], Phrase]:
    lows, highs = _ranges(numbers.values, y)
    names = numbers.named(np.flatnonzero(np.all(lows == highs, axis=0)))
    spare_rows = len(y) - len(lows)
    if names:
        cause = Phrase("singular scatter.columns", names=named(names))
    elif spare_rows < rank:
        cause = Phrase("singular scatter.rows", spare=spare_rows, rank=rank)
    else:
        cause = Phrase("singular scatter.combination")
    return names, cause

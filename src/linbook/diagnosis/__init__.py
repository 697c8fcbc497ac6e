"""Find what will go wrong before fitting. Import `diagnose` from `linbook`; this is internal."""

from typing import Literal

from numpy.typing import ArrayLike

from linbook._progress import working
from linbook.diagnosis._classes import class_findings
from linbook.diagnosis._columns import column_findings
from linbook.diagnosis._report import Report
from linbook.diagnosis._table import read_table


def diagnose(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    task: Literal["auto", "regression", "classification"] = "auto",
) -> Report:
    """Report what would spoil a linear model of these data, with the cure and the chapter.

    Print the report, or end a notebook cell with it. It is also a sequence of findings, empty if
    the data are healthy. Each has `kind`, `evidence`, `cure`, `chapter` and `columns`.

    The kinds are "missing values", "non-numeric values", "constant columns", "too few rows",
    "dependent columns", "nearly dependent columns" (a variance inflated 100-fold), "mismatched
    scales" (100-fold), "high leverage", "constant target", "imbalance" (9 to 1), "tiny classes"
    (under 10 rows), "separation" (or "separation not checked", past 3,000 parameters) and
    "singular scatter".

    Parameters
    ----------
    X : an array or a DataFrame, with a row for each example. It is not changed.
    y : the targets, if there are any.
    task : by default y holds classes if it is text, categories, or at most 20 whole numbers that
        repeat. Say "regression" for counts or ratings.
    """
    with working("diagnose"):
        table = read_table(X, y, task)
        findings = list(table.findings)
        if len(table.X):
            findings += [*column_findings(table), *class_findings(table)]
    return Report(table.summary, tuple(findings))

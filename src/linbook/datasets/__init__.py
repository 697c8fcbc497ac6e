"""Every data set that the book uses, with its credit and terms. Nothing is downloaded.

X, y = datasets.load("engel")
print(datasets.credit("engel"))
"""

from linbook.datasets import _classification, _regression
from linbook.datasets._reading import Data, Entry
from linbook.datasets._terms import WITHDRAWN

__all__ = ["credit", "load", "names"]

_CATALOGUE = _regression.CATALOGUE | _classification.CATALOGUE


def names() -> list[str]:
    """The names that `load` and `credit` accept."""
    return sorted(_CATALOGUE)


def load(name: str) -> Data:
    """A fresh copy of the features X and the target y, in their original units."""
    return _entry(name).read()


def credit(name: str) -> str:
    """What the data are, who collected them, which package supplies them, and on what terms."""
    entry = _entry(name)
    return f"{entry.credit} {entry.terms}"


def _entry(name: str) -> Entry:
    if name.lower() in WITHDRAWN:
        raise ValueError(WITHDRAWN[name.lower()].explanation(name))
    if name.lower() not in _CATALOGUE:
        raise ValueError(f"There is no data set called {name!r}. Choose from {', '.join(names())}.")
    return _CATALOGUE[name.lower()]

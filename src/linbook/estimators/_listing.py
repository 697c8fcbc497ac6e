"""Name a few of many things in a message."""

from collections.abc import Iterable

_MOST_LISTED = 8


def listed(
    items: Iterable[str], whole: str = "{items}", cut: str = "{items} and {more:,} more"
) -> str:
    """At most eight items, in the template `whole` if that is all of them, and else in `cut`."""
    items = list(items)
    more = len(items) - _MOST_LISTED
    return (cut if more > 0 else whole).format(items=", ".join(items[:_MOST_LISTED]), more=more)

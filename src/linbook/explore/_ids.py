"""The id of an explorable, by which anchors and copied links name it."""

import re
import unicodedata


def checked_id(id: str) -> str:
    if not isinstance(id, str) or not re.fullmatch(r"\w+(-\w+)*", id):
        raise ValueError(
            f'id must be words joined by single hyphens, such as "learning-rate", not {id!r}.'
        )
    return id


def id_from_title(title: str) -> str:
    """The title's words, in ASCII or in a script without capitals, such as Chinese.

    Other letters are mostly symbols (λ, ŷ), so they count only if there is nothing else.
    """
    title = title.lower()
    kept = (c if c.isascii() or unicodedata.category(c) == "Lo" else " " for c in title)
    return "-".join(_words("".join(kept)) or _words(title)) or "untitled"


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)

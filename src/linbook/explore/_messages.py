"""A figure's text as a message: its words, with a field for each number and each reader's name."""

import re
from collections.abc import Sequence
from functools import lru_cache

# Unicode's isolates, which are invisible.
_OPEN, _CLOSE = "\u2068", "\u2069"
_POWER = "[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]*"
_NUMBER = rf"(?<![A-Za-z\d])[−+]?\d+(?:,\d{{3}}(?!\d))*(?:\.\d+)?(?:e[-+]\d+|×10)?{_POWER}%?"
_VARIABLE = re.compile(f"{_OPEN}[^{_CLOSE}]*{_CLOSE}|{_NUMBER}", re.ASCII)
_FIELD = re.compile(r"\{(\d+)\}", re.ASCII)
_WORD = re.compile("[A-Za-z]{2}")


def verbatim(name: object) -> str:
    """Mark a name from the reader's data, so that no language changes it within any text."""
    return f"{_OPEN}{unmarked(str(name))}{_CLOSE}"


def unmarked(text: str) -> str:
    return text.replace(_OPEN, "").replace(_CLOSE, "")


@lru_cache(maxsize=4096)
def message_of(text: str) -> tuple[str, tuple[str, ...]]:
    """Of "12 steps": "{0} steps", and what the fields hold. Of "λ = 2", with no word: ""."""
    values: list[str] = []

    def field(match: re.Match[str]) -> str:
        values.append(match[0])
        return f"{{{len(values) - 1}}}"

    message = _VARIABLE.sub(field, text.strip())
    return message if _WORD.search(message) else "", tuple(values)


def filled(message: str, values: Sequence[str]) -> str | None:
    """None if the message has a field too many. Other braces are text, as in "y ∈ {a, b}"."""
    if any(int(index) >= len(values) for index in _FIELD.findall(message)):
        return None
    return _FIELD.sub(lambda match: values[int(match[1])], message)

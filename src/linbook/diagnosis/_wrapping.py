"""Lines of text for a terminal, where a Hanzi takes two columns and words have no spaces."""

import re
import textwrap

from linbook._language import columns

_WIDE = "\u2e80-\ud7a3\uf900-\ufaff\uff01-\uff60"
_OPENING, _CLOSING = "（“《", "，。、；：？！）”》"
_NAME, _HANZI = "'[^']{0,20}'", rf"(?:\d[\d,]* )?[{_WIDE}]"  # a number stays with its unit
# A line may break between two of these.
_PIECE = re.compile(rf"\s*[{_OPENING}]*(?:{_NAME}|{_HANZI}|[^\s{_WIDE}]+)[{_CLOSING}.,:)]*")


def wrapped(text: str, width: int, first: str = "") -> str:
    """`first` begins the first line, and the others are indented as far."""
    indent = " " * columns(first)
    if columns(first + text) == len(first + text):
        return textwrap.fill(text, width, initial_indent=first, subsequent_indent=indent)
    lines = [""]
    for piece in _PIECE.findall(text):
        if lines[-1] and columns(indent + lines[-1] + piece) > width:
            lines.append(piece.lstrip())
        else:
            lines[-1] += piece
    return first + f"\n{indent}".join(lines)

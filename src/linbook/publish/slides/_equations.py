"""A displayed equation on a slide: all of it, or some of its rows."""

import re
from html import escape

_ALIGNED = re.compile(r"\s*\\begin\{(aligned|gathered)\}(.*)\\end\{\1\}[\s.,;]*", re.DOTALL)
_SYNTAX = re.compile(r"(\\\\(?:\[[^\]]*\])?)|(\\begin\b|\{)|(\\end\b|\})|\\.", re.DOTALL)
# The sentence that it ended is not on the slide. `\right.` and `\,` are no punctuation.
_LAST_MARK = re.compile(r"(?<!\\)(?<!\\right)[.,;](?=\s*(?:\\end\{(?:aligned|gathered)\}\s*)?$)")


def rows_of(tex: str) -> tuple[str, list[str]]:
    """The name of the environment that is the whole equation, and its rows; or else no rows."""
    whole = _ALIGNED.fullmatch(tex)
    if not whole:
        return "", []
    rows, start, depth = [], 0, 0
    for found in _SYNTAX.finditer(whole[2]):
        depth += bool(found[2]) - bool(found[3])
        if depth < 0:  # two environments, side by side
            return "", []
        if found[1] and depth == 0:
            rows.append(whole[2][start : found.start()])
            start = found.end()
    return whole[1], [row for row in [*rows, whole[2][start:]] if row.strip()]


def chosen_rows(tex: str, first: int, last: int) -> str:
    environment, rows = rows_of(tex)
    if not rows:
        raise ValueError(":rows: needs an equation that is one aligned or gathered environment")
    if last > len(rows):
        raise ValueError(f":rows: asks for row {last}, but the equation has {len(rows)}")
    body = r" \\ ".join(rows[first - 1 : last])
    return rf"\begin{{{environment}}}{body}\end{{{environment}}}"


def without_last_mark(tex: str) -> str:
    return _LAST_MARK.sub("", tex)


def equation_html(tex: str, number: str = "", rows_of_label: str = "") -> str:
    """Rows from one label are lined up with each other, by `fitting.js`."""
    source = f' data-rows-of="{escape(rows_of_label)}"' if rows_of_label else ""
    tag = f'<span class="lb-number-tag">({number})</span>' if number else ""
    maths = rf'<div class="lb-formula">\[{escape(tex)}\]</div>'
    return f'<div class="lb-equation"{source}>{maths}{tag}</div>'

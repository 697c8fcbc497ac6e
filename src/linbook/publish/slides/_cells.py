"""Cut a built code cell down to what a slide asks for."""

import ast
from collections.abc import Mapping
from typing import Any

from bs4 import BeautifulSoup, Tag


def select_from_cell(cell: Tag, options: Mapping[str, Any]) -> None:
    if show := options.get("show"):
        _keep_only(cell, show)
    if "function" in options or "lines" in options:
        pre = cell.select_one("pre")
        if pre is None:
            raise ValueError(":lines: and :function: need code, and this cell shows none")
        # Pygments closes its tags at the end of every line.
        lines, what = pre.decode_contents().rstrip("\n").split("\n"), "the code"
        if name := options.get("function"):
            first, last = _span_of(name, pre.get_text())
            lines, what = lines[first - 1 : last], name
        first, last = options.get("lines", (1, len(lines)))
        if last > len(lines):
            raise ValueError(f":lines: asks for line {last}, but {what} has {len(lines)}")
        chosen = "\n".join(lines[first - 1 : last])
        pre.replace_with(BeautifulSoup(f"<pre>{chosen}</pre>", "html.parser"))


def _keep_only(cell: Tag, show: str) -> None:
    # The code of a `show_source` cell is its output.
    kept = cell.select_one(f".cell_{show}") or cell.select_one(
        ".cell_output:has(.highlight-python)"
    )
    if kept is None:
        raise ValueError(f"the chapter shows no {show} of this cell")
    cell.clear()
    cell.append(kept)


def _span_of(name: str, code: str) -> tuple[int, int]:
    """The function's first and last lines, with its decorators."""
    try:
        statements = ast.parse(code).body
    except SyntaxError:
        statements = []
    found = {s.name: s for s in statements if isinstance(s, ast.FunctionDef | ast.ClassDef)}
    if name not in found:
        raise ValueError(f"the cell shows no function {name}; it has {', '.join(found) or 'none'}")
    function = found[name]
    first = min(node.lineno for node in [function, *function.decorator_list])
    return first, function.end_lineno or first

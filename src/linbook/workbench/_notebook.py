"""The check cell of a notebook."""

import sys
from html import escape
from importlib.resources import files

from linbook.workbench._cases import Function
from linbook.workbench._checking import check_function
from linbook.workbench._exercise import Exercise
from linbook.workbench._output import Output
from linbook.workbench._svg import Element
from linbook.workbench._words import say


def check(function: Function, packed: str) -> None:
    """Say whether `function` solves the exercise. A wrong answer does not stop Run All."""
    output = Output(sys.stdout.write)
    with output.capturing():
        report = check_function(Exercise.unpacked(packed), function, output.announce)
    print(*filter(None, [report.verdict, report.fault, report.hint]), sep="\n")
    for heading, text in report.details.items():
        print("", say("heading", heading=heading), text, sep="\n")
    if report.picture:
        from IPython.display import HTML, display

        css = files("linbook.explore").joinpath("static/figures.css").read_text(encoding="utf-8")
        start = f'<style>{css}</style><div class="lb-figure" style="max-width: 28rem">'
        display(HTML(f"{start}{_markup(report.picture)}</div>"))


def _markup(element: Element) -> str:
    tag, attributes, content = element
    inside = escape(content) if isinstance(content, str) else "".join(map(_markup, content))
    pairs = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{pairs}>{inside}</{tag}>"

"""What there is to do in each chapter, for the progress page."""

import json
from collections.abc import Callable, Iterable
from html import escape
from typing import Any

from linbook.publish._pages import Page
from linbook.publish.questions import _words as words
from linbook.publish.questions._placing import is_fold, questions_in

_SPOKEN_PREFIX = "interview-"  # of the name of a folded box in the interview appendix


def tasks_of(page: Page) -> dict[str, Any]:
    blocks = [each.block for each in page.labelled]
    return {
        "title": page.headings[0].title if page.headings else page.docname,
        "questions": [
            {"id": question.id, "figure": question.needs_figure}
            for question in questions_in(blocks)
            if not question.is_prediction
        ],
        "workbenches": [
            {"id": block.label, "title": getattr(block, "argument", "")}
            for block in blocks
            if block.kind == "workbench"
        ],
        "spoken": [
            {"id": block.label}
            for block in blocks
            if is_fold(block) and block.label.startswith(_SPOKEN_PREFIX)
        ],
    }


def overview_markdown(pages: Iterable[Page], path_to: Callable[[str], str]) -> str:
    rows = [" | ".join(words.columns()), ":-- | --: | --:"]
    for page, tasks in _with_work(pages):
        link = f"[{tasks['title']}](<{path_to(page.docname)}>)"
        rows.append(f"{link} | {len(tasks['questions'])} | {len(tasks['workbenches'])}")
    return "\n".join(f"| {row} |" for row in rows)


def overview_html(pages: list[Page], address_of: Callable[[str], str]) -> str:
    """A table of totals, which the script fills in, and the catalogue that it needs."""
    head = "".join(f'<th scope="col">{name}</th>' for name in words.columns())
    rows = "".join(
        f'<tr data-page="{page.docname}"><th scope="row">'
        f'<a href="{address_of(page.docname)}">{escape(tasks["title"])}</a></th>'
        f"<td>{len(tasks['questions'])}</td><td>{len(tasks['workbenches'])}</td></tr>"
        for page, tasks in _with_work(pages)
    )
    catalogue = [
        {"name": page.docname, "address": address_of(page.docname), **tasks_of(page)}
        for page in pages
    ]
    data = json.dumps(catalogue).replace("<", r"\u003c")
    return (
        f'<table class="table"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'
        f'<script type="application/json" id="lb-catalogue">{data}</script>'
    )


def _with_work(pages: Iterable[Page]) -> list[tuple[Page, dict[str, Any]]]:
    pairs = [(page, tasks_of(page)) for page in pages]
    return [(page, tasks) for page, tasks in pairs if tasks["questions"] or tasks["workbenches"]]

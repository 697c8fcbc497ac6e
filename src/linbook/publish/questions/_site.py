"""Put the questions and the progress page into Sphinx's pages."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from linbook.publish._doctree import raw_html
from linbook.publish._pages import Page
from linbook.publish.questions._directives import ProgressDirective, QuestionDirective
from linbook.publish.questions._markup import shape_question
from linbook.publish.questions._model import read_question
from linbook.publish.questions._overview import overview_html, tasks_of
from linbook.publish.questions._words import WORDS, words_script

# These run before MathJax, which must not meet the feedback that is still hidden.
_SCRIPTS = (
    "elements",
    "question-words",
    "progress-file",
    "progress-notice",
    "progress-relay",
    "typed-numbers",
    "marking",
    "questions",
)
_PROGRESS_SCRIPTS = "progress-recall", "progress-interview", "progress-page"


def add_questions(app: Sphinx) -> None:
    app.add_directive("question", QuestionDirective)
    app.add_directive("progress", ProgressDirective)
    app.add_css_file("questions.css", priority=900)
    for name in _SCRIPTS:
        app.add_js_file(f"{name}.js", priority=410, loading_method="defer")
    app.connect("builder-inited", _write_words)
    app.connect("html-page-context", _survive_blocked_storage)


def show_questions(app: Sphinx, pages: list[Page]) -> None:
    by_docname = {page.docname: page for page in pages}

    def shape(app: Sphinx, doctree: nodes.document, docname: str) -> None:
        labelled = {each.anchor: each for each in by_docname[docname].labelled}
        for box in _boxes(doctree, "question"):
            each = labelled[box["ids"][0]]
            shape_question(box, read_question(each.block), each.number)
        for box in _boxes(doctree, "lb-progress"):
            # Sphinx loads MathJax only where it saw maths, and the recalled questions have some.
            app.env.domaindata["math"]["has_equations"][docname] = True
            content = f"<p><em>{WORDS['only_on_the_site']}</em></p>"
            if box["part"] == "chapters":
                content = overview_html(pages, partial(app.builder.get_relative_uri, docname))
            box += raw_html(f'<div data-part="{box["part"]}">{content}</div>')

    def lend(app: Sphinx, doctree: nodes.document, docname: str) -> None:
        _write_for_recall(app, doctree, by_docname[docname])

    app.connect("doctree-resolved", shape, priority=300)
    app.connect("doctree-resolved", lend, priority=950)  # once answers have been folded
    app.connect("html-page-context", _add_progress_scripts, priority=300)


def _write_words(app: Sphinx) -> None:
    path = Path(app.outdir, "_static", "question-words.js")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(words_script(), encoding="utf-8")


def _boxes(doctree: nodes.document, name: str) -> list[nodes.container]:
    return [box for box in doctree.findall(nodes.container) if name in box["classes"]]


def _write_for_recall(app: Sphinx, doctree: nodes.document, page: Page) -> None:
    """A page's questions, for the progress page. A script, since file:// allows no fetch."""
    tasks = tasks_of(page)
    ids = {task["id"] for task in [*tasks["questions"], *tasks["spoken"]]}
    if not (ids and isinstance(app.builder, StandaloneHTMLBuilder)):
        return
    fragments = {
        name: app.builder.render_partial(box.deepcopy())["fragment"]
        for box in doctree.findall(nodes.container)
        for name in ids.intersection(box["ids"])
    }
    path = Path(app.outdir, "_static", "recall", f"{page.docname}.js")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"window.linbook.recall.receive({json.dumps(fragments)});\n", encoding="utf-8")


def _survive_blocked_storage(
    app: Sphinx, docname: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Only the meta tags come before the theme's first script."""
    script = Path(__file__).with_name("blocked-storage.js").read_text(encoding="utf-8")
    context["metatags"] = f"{context.get('metatags', '')}<script>{script}</script>"


def _add_progress_scripts(
    app: Sphinx, docname: str, template: str, context: object, doctree: nodes.document | None
) -> None:
    if doctree and _boxes(doctree, "lb-progress"):
        for name in _PROGRESS_SCRIPTS:
            app.add_js_file(f"{name}.js", priority=420, loading_method="defer")

"""A workbench on the site. What is written here is readable with no script, and on paper."""

import json
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from linbook.publish._blocks import Block, WorkbenchSyntax
from linbook.publish._doctree import raw_html
from linbook.publish._project import Project
from linbook.publish._site_pages import current_page
from linbook.publish.workbench._model import workbenches
from linbook.publish.workbench._runtime import install_runtime
from linbook.publish.workbench._words import words, words_for_the_script

_logger = logging.getLogger(__name__)


def add_workbenches(app: Sphinx) -> None:
    project, runtime = Project(Path(app.srcdir)), ""

    def add_static_files(app: Sphinx, config: Config) -> None:
        config.html_static_path.append(str(project.package / "publish" / "workbench" / "static"))

    def copy_runtime(app: Sphinx) -> None:
        nonlocal runtime
        runtime = install_runtime(project, Path(app.outdir) / "_static")
        if not runtime:
            _logger.info("Building without Python for the browser, which `make build` adds.")

    def add_script(app: Sphinx, name: str, template: str, context: dict[str, Any], _: Any) -> None:
        if 'class="workbench"' in context.get("body", ""):
            data: dict[str, Any] = {
                "data-words": json.dumps(words_for_the_script(), ensure_ascii=False),
                "data-runtime": runtime or "null",
            }
            app.add_js_file("workbench/workbench.js", loading_method="defer", **data)

    app.add_directive("workbench", _Workbench)
    app.add_css_file("workbench/workbench.css", priority=900)
    app.connect("config-inited", add_static_files, priority=800)
    app.connect("builder-inited", copy_runtime)
    app.connect("html-page-context", add_script)


class _Workbench(WorkbenchSyntax):
    def run(self) -> list[nodes.Node]:
        page = current_page(self.state.document.settings.env)
        (bench,) = (each for each in workbenches(page.blocks) if each.id == self.options["label"])
        name, exercise = escape(bench.id), bench.exercise
        title, _ = self.state.inline_text(words("title", title=self.arguments[0]), self.lineno)
        solution = nodes.admonition("", nodes.title("", words("solution")), classes=["dropdown"])
        solution += [_code(exercise.solution), *self._prose(bench.explanation)]
        buttons = "".join(
            f'<button type="button" class="wb-{key}" disabled>{escape(words(key))}</button>'
            for key in ("run", "stop", "reset")
        )
        return [
            raw_html(
                f'<div class="workbench" id="{name}" role="group" aria-labelledby="{name}-title" '
                f'data-exercise="{exercise.packed()}"><div class="wb-title" id="{name}-title">'
            ),
            nodes.paragraph("", "", *title),
            raw_html("</div>"),
            *self._prose(bench.task),
            raw_html('<div class="wb-code">'),
            _code(exercise.blank),
            raw_html(
                f'</div><div class="wb-controls"><div class="wb-buttons">'
                f'{buttons}</div><p class="wb-note">{escape(words("no_script"))}</p>'
                '<div class="wb-status" role="status"></div><div class="wb-results"></div></div>'
            ),
            solution,
            raw_html("</div>"),
        ]

    def _prose(self, blocks: Iterable[Block]) -> list[nodes.Node]:
        holder = nodes.Element()
        for block in blocks:
            lines = StringList(block.source.split("\n"))
            self.state.nested_parse(lines, block.line - self.lineno - 1, holder)
        return holder.children


def _code(text: str) -> nodes.literal_block:
    return nodes.literal_block(text, text, language="python")

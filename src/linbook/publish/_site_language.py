"""Put Sphinx and its theme into the edition's language, and link to the other editions."""

import re
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.osutil import relative_uri
from sphinx_exercise.nodes import exercise_enumerable_node

from linbook._language import current_language
from linbook.publish._editions import contents_translator, editions
from linbook.publish._fonts import STYLE_SHEET, install_fonts
from linbook.publish._project import Project
from linbook.publish._words import THEME, WORDS


def add_languages(app: Sphinx) -> None:
    app.connect("config-inited", _add_switch)
    app.connect("html-page-context", _link_other_editions)
    app.add_js_file("language-switch.js")
    if not current_language().is_source:
        app.connect("config-inited", _translate_settings, priority=950)  # once _toc.yml is read
        app.connect("builder-inited", _prepare_folders, priority=600)
        app.connect("builder-inited", _translate_theme)
        app.connect("doctree-resolved", _bracket_exercise_titles)
        app.add_css_file(STYLE_SHEET, priority=950)


def _add_switch(app: Sphinx, config: Config) -> None:
    templates = Project(app.srcdir).package / "publish" / "templates"
    config.templates_path = [*config.templates_path, str(templates)]
    buttons = ["language-switch.html", "article-header-buttons.html"]
    config.html_theme_options["article_header_end"] = buttons


def _link_other_editions(
    app: Sphinx, docname: str, template: str, context: dict[str, Any], tree: object
) -> None:
    own, page = current_language(), app.builder.get_target_uri(docname)
    context["other_editions"] = [
        (language, relative_uri(own.folder + page, language.folder + page))
        for language in editions(Project(app.srcdir))
        if language != own
    ]


def _translate_settings(app: Sphinx, config: Config) -> None:
    translate = contents_translator(Project(app.srcdir), current_language())
    config.html_title, config.author = translate(config.html_title), translate(config.author)
    config.numfig_format["exercise"] = WORDS("exercise", number="%s")
    options = config.html_theme_options
    options["search_bar_text"] = translate(options["search_bar_text"])
    options["extra_footer"] = f"<p>{WORDS['translation']}</p>"
    for document in config.external_site_map.values():
        for part in document.subtrees:
            part.caption = part.caption and translate(part.caption)


def _translate_theme(app: Sphinx) -> None:
    templates = vars(app.builder)["templates"]
    render, labels = templates.render, THEME.as_dict()
    attribute = re.compile(rf'((?:title|aria-label)=")({"|".join(labels)})(?=")')
    templates.render = lambda *arguments: attribute.sub(
        lambda found: found[1] + escape(labels[found[2]]), render(*arguments)
    )


def _bracket_exercise_titles(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """sphinx-exercise puts each title in English brackets."""
    left, _, right = WORDS("then_in_brackets", first="", words="\0").partition("\0")
    for exercise in doctree.findall(exercise_enumerable_node):
        if len(title := exercise[0]):
            title[0], title[-1] = nodes.Text(left), nodes.Text(right)


def _prepare_folders(app: Sphinx) -> None:
    # myst-nb works beside the output folder, which for this edition would be inside the site.
    scratch, env = str(Path(app.doctreedir, "jupyter_execute")), vars(app.env)
    env["mystnb_config"] = replace(env["mystnb_config"], output_folder=scratch)
    install_fonts(Project(app.srcdir), current_language(), Path(app.outdir, "_static"))

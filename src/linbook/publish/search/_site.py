"""Put this search in the place of Sphinx's own."""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from linbook._language import current_language
from linbook.publish._project import Project
from linbook.publish.search._index import write_index, write_texts
from linbook.publish.search._words import WORDS

_SCRIPTS = "words", "files", "spelling", "query", "headings", "ranking", "translated", "page"


def add_search(app: Sphinx) -> None:
    app.connect("config-inited", _configure, priority=500)
    app.connect("builder-inited", _turn_off_sphinx_search)
    app.connect("html-page-context", _link_static_files)
    app.connect("build-finished", _index_site)


def _configure(app: Sphinx, config: Config) -> None:
    folder = Project(app.srcdir).package / "publish" / "search"
    config.html_static_path.append(str(folder / "static"))
    config.templates_path = [str(folder / "templates"), *config.templates_path]
    config.html_additional_pages = {**config.html_additional_pages, "search": "search.html"}


def _turn_off_sphinx_search(app: Sphinx) -> None:
    app.builder.search = False  # type: ignore[attr-defined]


def _link_static_files(
    app: Sphinx, docname: str, template: str, context: dict[str, Any], tree: object
) -> None:
    scripts = context["script_files"]
    scripts[:] = [each for each in scripts if "sphinx_highlight" not in str(each.filename)]
    if docname == "search":
        context["search_words"] = WORDS.as_dict()
        context["english_edition"] = "" if current_language().is_source else "../"
        app.add_css_file("search/search.css", priority=900)
        for name in _SCRIPTS:
            app.add_js_file(f"search/{name}.js", loading_method="defer")


def _index_site(app: Sphinx, failure: Exception | None) -> None:
    if not failure and app.builder.format == "html":
        paths = [f"{docname}.html" for docname in sorted(app.env.found_docs)]
        write = write_index if current_language().is_source else write_texts
        write(Path(app.outdir), paths)

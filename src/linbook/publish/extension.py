"""The Sphinx extension that `_config.yml` loads, so that `jupyter-book build .` does it all."""

import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging
from sphinxcontrib.bibtex.plugin import register_plugin

from linbook._commands import BookError
from linbook._language import current_language
from linbook.publish import _doctree as doctree
from linbook.publish._blocks import MYST_SETTINGS
from linbook.publish._citations import RoundCitations
from linbook.publish._downloads import write_notebook_scripts
from linbook.publish._editions import read_edition
from linbook.publish._edits import set_aside_edits
from linbook.publish._execute import is_strict
from linbook.publish._notebooks import export_notebooks
from linbook.publish._outputs import entry_path, read_with_outputs, refresh_outputs
from linbook.publish._pages import code_cells
from linbook.publish._playground import add_playgrounds
from linbook.publish._project import Project
from linbook.publish._site_language import add_languages
from linbook.publish._site_pages import PageError, current_page, hold_to_pages
from linbook.publish._translated_sites import start_translated_sites, wait_for_outputs
from linbook.publish.questions._site import add_questions, show_questions
from linbook.publish.search._site import add_search
from linbook.publish.slides._site import add_slides
from linbook.publish.workbench._site import add_workbenches

__all__ = ["setup"]

_logger = logging.getLogger(__name__)
_MATHJAX, _MATHJAX_FONTS = "tex-chtml-full.js", "output/chtml/fonts/woff-v2"


def setup(app: Sphinx) -> dict[str, Any]:
    app.warningiserror = is_strict()
    register_plugin("sphinxcontrib.bibtex.style.referencing", "author_year_round", RoundCitations)
    app.connect("config-inited", _configure, priority=400)
    app.connect("builder-inited", _export_and_execute, priority=900)
    app.connect("builder-inited", start_translated_sites, priority=800)
    app.connect("source-read", _depend_on_outputs)
    app.connect("doctree-resolved", doctree.fold_answers, priority=900)
    app.connect("doctree-resolved", doctree.offer_downloads)
    app.connect("doctree-resolved", doctree.tie_punctuation_to_maths)
    app.connect("html-page-context", _list_the_references)
    app.connect("build-finished", _complete_site)
    app.add_css_file("figures.css")
    app.add_css_file("book.css", priority=900)
    app.add_js_file("progress-store.js", priority=400)
    app.add_js_file("player.js")
    app.add_js_file("wide-maths.js")
    add_questions(app)
    add_workbenches(app)
    add_playgrounds(app)
    add_search(app)
    add_languages(app)
    app.add_js_file("navigation.js")
    app.add_js_file("downloads.js")
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _outputs_folder(app: Sphinx) -> Path:
    return Path(app.doctreedir).parent / "executed"


def _configure(app: Sphinx, config: Config) -> None:
    for name, value in MYST_SETTINGS.items():
        config[f"myst_{name}"] = value
    config.numfig = config.math_numfig = True  # or Sphinx would show a count of its own
    reader = f"{read_with_outputs.__module__}.{read_with_outputs.__name__}"
    config.nb_custom_formats = {".md": (reader, {"folder": str(_outputs_folder(app))}, False)}
    package = Project(app.srcdir).package
    config.html_static_path = [str(package / part / "static") for part in ("explore", "publish")]
    config.mathjax_path = f"mathjax/{_MATHJAX}"
    config.mathjax3_config = {
        "options": {"enableMenu": False},  # it offers renderers that the site does not carry
        "chtml": {"matchFontHeight": False, "scale": 1.15},  # measuring each formula is slow
    }


def _export_and_execute(app: Sphinx) -> None:
    project, folder = Project(Path(app.srcdir)), Path(app.outdir) / "notebooks"
    language = current_language()
    try:
        pages = read_edition(project, language)
        notebooks = export_notebooks(project, pages)
        if not language.is_source:
            wait_for_outputs()
        else:
            timeout = app.config.nb_execution_timeout
            refresh_outputs(project, pages, _outputs_folder(app), timeout, _logger.info)
    except BookError as error:
        raise PageError(str(error)) from None
    hold_to_pages(app, pages)
    show_questions(app, pages)
    add_slides(app, pages)
    # Sphinx is silent in a translated edition, whose process has its output passed on.
    report = _logger.info if language.is_source else print
    if not language.is_source and (n := sum(p.text.count(language.untranslated) for p in pages)):
        report(f"Passages that await translation, and are marked: {n}. See `linbook translations`.")
    set_aside_edits(folder.parent, report)
    shutil.rmtree(folder, ignore_errors=True)
    for name, text in notebooks.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    write_notebook_scripts(Path(app.outdir), notebooks)


def _depend_on_outputs(app: Sphinx, docname: str, source: list[str]) -> None:
    """Have Sphinx read a page again whenever it has been executed again."""
    notebook = current_page(app.env).notebook
    if code_cells(notebook):
        app.env.note_dependency(str(entry_path(_outputs_folder(app), notebook)))


def _list_the_references(
    app: Sphinx, docname: str, template: str, context: dict[str, Any], tree: object
) -> None:
    """docutils gives them a role that a list may no longer hold."""
    if "body" in context:
        context["body"] = context["body"].replace('role="doc-biblioentry"', 'role="listitem"')


def _complete_site(app: Sphinx, failure: Exception | None) -> None:
    """Add the downloads and the part of MathJax that pages load; drop pages that left the book."""
    if failure or app.builder.format != "html":
        return
    site = Path(app.outdir)
    mathjax = Path(str(files("sphinx-mathjax-offline"))) / "static" / "mathjax"
    target = site / "_static" / "mathjax"
    shutil.copytree(mathjax / _MATHJAX_FONTS, target / _MATHJAX_FONTS, dirs_exist_ok=True)
    shutil.copyfile(mathjax / _MATHJAX, target / _MATHJAX)

    current = {Path(app.builder.get_outfilename(name)) for name in app.env.found_docs}  # type: ignore[attr-defined]
    for old in [*site.glob("linbook-*.whl"), *(set(site.glob("book/**/*.html")) - current)]:
        old.unlink()
    _zip_notebooks(site, Project(Path(app.srcdir)).build_wheel(site))
    (site / ".nojekyll").touch()  # or GitHub Pages hides _static


def _zip_notebooks(site: Path, wheel: Path) -> None:
    """With the wheel beside them, and no dates, so that builds repeat."""
    names = {path.relative_to(site).as_posix(): path for path in site.glob("notebooks/**/*.ipynb")}
    with ZipFile(site / doctree.ALL_NOTEBOOKS, "w") as archive:
        for name, path in sorted({**names, f"notebooks/{wheel.name}": wheel}.items()):
            archive.writestr(ZipInfo(name), path.read_bytes(), ZIP_DEFLATED)

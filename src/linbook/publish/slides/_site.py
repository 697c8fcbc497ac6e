"""Write the decks once Sphinx has written an edition, and link each chapter to its own."""

import shutil
from html import escape
from importlib.util import find_spec
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from linbook._commands import BookError
from linbook._language import current_language
from linbook.publish._editions import editions, translated_page
from linbook.publish._pages import Page
from linbook.publish._project import Project
from linbook.publish._references import References
from linbook.publish._site_pages import PageError
from linbook.publish.slides._decks import chapters_with_decks, read_deck
from linbook.publish.slides._html import FOLDER, deck_html, deck_path
from linbook.publish.slides._pieces import Pieces
from linbook.publish.slides._wording import IMAGES, Wording
from linbook.publish.slides._words import WORDS

_REVEAL_FILES = "LICENSE", "dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js"
_LIST_CLASS = "decks"  # of the box that is given a link to every deck


def add_slides(app: Sphinx, pages: list[Page]) -> None:
    """`pages` are those of the edition that is being built."""
    project = Project(Path(app.srcdir))
    chapters = {page.docname: page for page in chapters_with_decks(project, pages)}

    def link(app: Sphinx, doctree: nodes.document, docname: str) -> None:
        def anchor(chapter: str, text: str, css_class: str = "") -> str:
            href = relative_uri(app.builder.get_target_uri(docname), deck_path(chapter))
            return f'<a class="{css_class}" href="{escape(href)}">{escape(text)}</a>'

        for raw in doctree.findall(nodes.raw):
            if docname in chapters and raw.astext().startswith('<p class="lb-downloads">'):
                button = anchor(docname, WORDS["deck_link"], "lb-deck")
                raw[:] = [nodes.Text(f"{raw.astext().removesuffix('</p>')} {button}</p>")]
        for box in doctree.findall(nodes.admonition):
            if _LIST_CLASS in box["classes"]:
                items = (anchor(name, page.headings[0].title) for name, page in chapters.items())
                listing = "".join(f"<li>{item}</li>" for item in items)
                box += nodes.raw("", f'<ul class="lb-decks">{listing}</ul>', format="html")

    def write(app: Sphinx, failure: Exception | None) -> None:
        if failure is None and app.builder.format == "html":
            try:
                write_decks(project, pages, Path(app.outdir))
            except BookError as error:
                raise PageError(str(error)) from None

    app.connect("doctree-resolved", link, priority=600)  # once the downloads are there
    app.connect("build-finished", write, priority=400)


def write_decks(project: Project, pages: list[Page], site: Path) -> None:
    """Replace the edition's folder of decks, so that a deck that was removed leaves it."""
    references = References(project, pages)
    shutil.rmtree(site / FOLDER, ignore_errors=True)
    for chapter in chapters_with_decks(project, pages):
        write_deck(project, chapter, references, site)
    copy_static_files(site)


def write_deck(project: Project, chapter: Page, references: References, site: Path) -> Path:
    deck = translated_page(project, read_deck(project, chapter), current_language())
    wording = Wording(project.root, deck.docname, references)
    text = deck_html(deck, chapter, wording, Pieces(site, references), editions(project))
    path = site / deck_path(chapter.docname)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())
    for name, image in wording.images.items():
        (path.parent / IMAGES).mkdir(exist_ok=True)
        shutil.copyfile(image, path.parent / IMAGES / name)
    return path


def copy_static_files(site: Path) -> None:
    target = site / "_static" / "slides"
    shutil.copytree(Path(__file__).parent / "static" / "slides", target, dirs_exist_ok=True)
    spec = find_spec("sphinx_revealjs")  # not imported: only its files are wanted
    if spec is None or spec.origin is None:
        raise BookError('The slides need sphinx-revealjs. Run: pip install "linbook[book]"')
    (target / "reveal").mkdir(exist_ok=True)
    for name in _REVEAL_FILES:
        source = Path(spec.origin).parent / "_static" / "revealjs" / name
        shutil.copyfile(source, target / "reveal" / source.name)

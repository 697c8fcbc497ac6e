"""One deck as a page of the site."""

from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from linbook._language import Language, current_language
from linbook.publish._blocks import Block, Directive
from linbook.publish._pages import Page, chapter_number, faults_in
from linbook.publish.slides._outline import Slide, slides_of
from linbook.publish.slides._pieces import Piece, Pieces
from linbook.publish.slides._wording import Wording
from linbook.publish.slides._words import WORDS

FOLDER = "slides"  # within an edition


def deck_path(chapter: str) -> str:
    """Within the edition, from the docname of the chapter or of its deck."""
    return f"{FOLDER}/{chapter.rpartition('/')[2]}.html"


def deck_html(
    deck: Page, chapter: Page, wording: Wording, pieces: Pieces, editions: list[Language]
) -> str:
    links = _links(chapter, editions)
    with faults_in(deck.docname):
        slides = slides_of(deck)
        sections = [_section(slide, chapter, links, wording, pieces) for slide in slides]
    language = current_language()
    template = Template(Path(__file__).with_name("deck.html").read_text(encoding="utf-8"))
    return template.substitute(
        {key: escape(text) for key, text in WORDS.as_dict().items()},
        language=language.tag,
        title=escape(WORDS("page_title", title=slides[0].heading.title)),
        fonts="" if language.is_source else '<link rel="stylesheet" href="../_static/fonts.css">',
        scripts=pieces.scripts(chapter),
        slides="\n".join(sections),
        links=links,
    )


def _links(chapter: Page, editions: list[Language]) -> str:
    """To the chapter, and to this deck in each other language."""
    here = current_language()
    top = "../" * (1 + here.folder.count("/"))
    links = [f'<a href="../{quote(chapter.docname)}.html">{escape(WORDS["read_chapter"])}</a>']
    links += [
        f'<a href="{top}{other.folder}{quote(deck_path(chapter.docname))}" '
        f'hreflang="{other.tag}" lang="{other.tag}">{escape(other.name)}</a>'
        for other in editions
        if other != here
    ]
    return " ".join(links)


def _section(slide: Slide, chapter: Page, links: str, wording: Wording, pieces: Pieces) -> str:
    parts = [_part(block, wording, pieces) for block in slide.body]
    heading, body = wording.heading(slide.heading.block), "".join(part.html for part in parts)
    if slide.heading.level == 1:
        number = escape(WORDS("chapter", number=chapter_number(chapter.docname)))
        content = (
            f'<p class="lb-book">{escape(WORDS["book"])}</p><div class="lb-body">'
            f'<p class="lb-chapter">{number}</p><h1>{heading}</h1>{body}</div>'
            f'<p class="lb-links">{links}</p>'
        )
    else:
        content = f'<h2>{heading}</h2><div class="lb-body">{body}</div>'
    notes = wording.blocks(slide.notes) + "".join(part.notes for part in parts)
    return (
        f'<section id="{slide.heading.anchor}" class="lb-slide">{content}'
        f'<aside class="notes">{notes}</aside></section>'
    )


def _part(block: Block, wording: Wording, pieces: Pieces) -> Piece:
    if not isinstance(block, Directive):
        return Piece(wording.blocks([block]))
    piece = pieces.take(block) if block.argument else Piece("")
    if block.kind == "take":
        return piece
    reason = f'<div class="lb-why">{wording.blocks(block.children)}</div>' * bool(block.children)
    return Piece(f'<div class="lb-step fragment">{reason}{piece.html}</div>', piece.notes)

"""A deck's own Markdown as HTML."""

import posixpath
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from docutils.utils.smartquotes import educateQuotes
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import OptionsDict
from sphinx.highlighting import PygmentsBridge

from linbook._commands import digest
from linbook.publish._blocks import Block, PageFault
from linbook.publish._marks import closing_marks, opening_marks
from linbook.publish._pages import DECKS
from linbook.publish._references import References
from linbook.publish.slides._equations import equation_html

IMAGES = "images"  # within the site's folder of decks
_OPTIONS = OptionsDict({"xhtmlOut": False, "breaks": False, "langPrefix": ""})  # type: ignore[typeddict-item]
_PLAIN = {
    *("paragraph", "inline", "text", "text_special", "softbreak", "hardbreak", "em", "strong"),
    *("bullet_list", "ordered_list", "list_item", "blockquote", "hr", "link", "image"),
    *("table", "thead", "tbody", "tr", "th", "td", "code_inline", "code_block", "fence"),
    *("math_inline", "math_block", "myst_line_comment", "heading"),
}
_NAMES = {
    "myst_role": "a role such as {eq}",
    "html_block": "HTML",
    "html_inline": "HTML",
    "math_block_label": "a numbered equation of its own",
}


class Wording:
    """Renders the blocks of one deck, and gathers the images that they show."""

    def __init__(self, root: Path, docname: str, references: References) -> None:
        self._root, self._docname, self._references = root, docname, references
        self.images: dict[str, Path] = {}  # by the name that each gets on the site

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "".join(self._render(block, block.node.to_tokens()) for block in blocks)

    def heading(self, block: Block) -> str:
        return self._render(block, block.node.children[0].to_tokens())

    def _render(self, block: Block, tokens: list[Token]) -> str:
        for node in block.node.walk():
            if node.type not in _PLAIN:
                what = _NAMES.get(node.type, f"the Markdown feature '{node.type}'")
                raise PageFault(block.line, f"a slide cannot hold {what}")
        for token in tokens:
            if token.children:
                token.children = [self._addressed(each, block.line) for each in token.children]
        return _Renderer().render(tokens, _OPTIONS, {})

    def _addressed(self, token: Token, line: int) -> Token:
        """With the address that its link or image has on the site."""
        if token.type not in ("link_open", "image"):
            return token
        name, resolve = ("src", self._image) if token.type == "image" else ("href", self._link)
        return token.copy(attrs={**token.attrs, name: resolve(str(token.attrs[name]), line)})

    def _link(self, href: str, line: int) -> str:
        if urlsplit(href).scheme in ("http", "https", "mailto"):
            return href
        try:
            page, heading = self._references.follow(self._docname, href)
        except KeyError:
            raise PageFault(line, f"the link to {href} leads to no page or heading") from None
        return f"../{quote(page.docname)}.html" + (f"#{heading.anchor}" if heading else "")

    def _image(self, src: str, line: int) -> str:
        path = self._root / posixpath.normpath(posixpath.join(DECKS, unquote(src)))
        if urlsplit(src).scheme or not path.is_relative_to(self._root / "book"):
            raise PageFault(line, f"the image {src} must be a file under book/, to work offline")
        if not path.is_file():
            raise PageFault(line, f"there is no image {src}")
        name = f"{digest(path.relative_to(self._root).as_posix())[:8]}-{path.name}"
        self.images[name] = path
        return f"{IMAGES}/{quote(name)}"


class _Renderer(RendererHTML):
    """markdown-it calls the method that is named after a token."""

    def text_special(self, tokens: Sequence[Token], i: int, *_: Any) -> str:
        return escape(tokens[i].content)

    def text(self, tokens: Sequence[Token], i: int, *_: Any) -> str:
        words = tokens[i].content.removeprefix(_ties(tokens, i - 1)[1])
        words = words.removesuffix(_ties(tokens, i + 1)[0])
        return escape(educateQuotes(words, "en"))  # as Sphinx sets the chapter's

    def math_inline(self, tokens: Sequence[Token], i: int, *_: Any) -> str:
        maths = rf'<span class="math">\({escape(tokens[i].content)}\)</span>'
        opening, closing = _ties(tokens, i)
        tied = f'<span class="lb-tied">{opening}{maths}{closing}</span>'
        return tied if opening or closing else maths

    def math_block(self, tokens: Sequence[Token], i: int, *_: Any) -> str:
        return equation_html(tokens[i].content)

    def myst_line_comment(self, *_: Any) -> str:
        return ""

    def fence(self, tokens: Sequence[Token], i: int, *_: Any) -> str:
        language = tokens[i].info.strip() or "text"
        return PygmentsBridge().highlight_block(tokens[i].content, language, force=True)

    def code_block(self, tokens: Sequence[Token], i: int, *_: Any) -> str:
        return self.fence(tokens, i)


def _ties(tokens: Sequence[Token], i: int) -> tuple[str, str]:
    """The marks that go with the token at `i`, if it is a formula."""

    def text(j: int) -> str:
        return tokens[j].content if 0 <= j < len(tokens) and tokens[j].type == "text" else ""

    if 0 <= i < len(tokens) and tokens[i].type == "math_inline":
        return opening_marks(text(i - 1)), closing_marks(text(i + 1))
    return "", ""

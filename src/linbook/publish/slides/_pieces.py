"""Take a labelled thing out of the built page that has it, so that a slide cannot drift."""

import copy
import posixpath
from dataclasses import dataclass
from difflib import get_close_matches
from html import escape
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import Tag

from linbook.publish._blocks import BOXES, Cell, Directive, PageFault, walk
from linbook.publish._pages import HIDDEN, Page
from linbook.publish._references import References
from linbook.publish._targets import Labelled
from linbook.publish.questions._words import WORDS as QUESTION_WORDS
from linbook.publish.slides._built import BuiltPage, parsed
from linbook.publish.slides._cells import select_from_cell
from linbook.publish.slides._equations import chosen_rows, equation_html, without_last_mark
from linbook.publish.slides._ids import FreshIds
from linbook.publish.slides._words import WORDS

_EQUATIONS = "math_block", "math_block_label"
_OPTIONS = {  # by the kind of block, for all that can be taken
    **dict.fromkeys(_EQUATIONS, ("rows",)),
    "code-cell": ("show", "function", "lines"),
    **dict.fromkeys(("question", "table", *BOXES), ()),
}


@dataclass(frozen=True)
class Piece:
    html: str
    notes: str = ""  # what the chapter says beside it, for which the slide has no room


class Pieces:
    """Cuts for one deck, from the pages of the edition in `site`."""

    def __init__(self, site: Path, references: References) -> None:
        self._site, self._references = site, references
        self._built: dict[str, BuiltPage] = {}
        self._ids = FreshIds()

    def take(self, request: Directive) -> Piece:
        try:
            page, labelled = self._find(request)
            if labelled.block.kind in _EQUATIONS:
                return Piece(_equation(labelled, request.options.get("rows")))
            return self._cut(page, labelled, request)
        except ValueError as error:
            raise PageFault(request.line, f"cannot take {request.argument}: {error}") from None

    def scripts(self, chapter: Page) -> str:
        """As the chapter and the other pages that were cut load them, and in their order."""
        self._page(chapter)
        tags = {file: tag for page in self._built.values() for file, tag in page.scripts.items()}
        return "\n".join(tags.values())

    def _find(self, request: Directive) -> tuple[Page, Labelled]:
        labels = self._references.labels
        if request.argument not in labels:
            near = get_close_matches(request.argument, labels, n=1)
            raise ValueError("no page has this label" + "".join(f" (is it {n}?)" for n in near))
        page, labelled = labels[request.argument]
        block = labelled.block
        if block.kind not in _OPTIONS:
            raise ValueError(f"a slide cannot show the {block.kind} that has this label")
        for outer in page.blocks:
            if outer.kind in ("solution", "workbench") and any(b is block for b in walk([outer])):
                raise ValueError(f"it is inside a {outer.kind}")
        if isinstance(block, Cell) and HIDDEN in block.tags:
            raise ValueError("the chapter hides this cell")
        if wrong := [name for name in request.options if name not in _OPTIONS[block.kind]]:
            raise ValueError(f":{wrong[0]}: does not apply to this kind of thing")
        return page, labelled

    def _page(self, page: Page) -> BuiltPage:
        if page.docname not in self._built:
            self._built[page.docname] = BuiltPage(self._site / f"{page.docname}.html")
        return self._built[page.docname]

    def _cut(self, page: Page, labelled: Labelled, request: Directive) -> Piece:
        built = self._page(page)
        original = built.by_id.get(labelled.anchor)
        if original is None:
            raise ValueError(f"the built page of {page.file} does not show it")
        # A holder, so that a selector can find the piece itself.
        piece, notes = Tag(name="div"), Tag(name="div")
        piece.append(thing := copy.copy(original))
        if labelled.block.kind == "code-cell":
            select_from_cell(thing, request.options)
        if labelled.kind == "prediction":
            _settle_on_the_slide(thing, built, notes)
        for caption in piece.select("figcaption"):
            notes.append(
                parsed(f"<p><b>{escape(WORDS['caption'])}</b> {caption.decode_contents()}</p>")
            )
            caption.decompose()
        for part in (piece, notes):
            _adapt(part, page)
        return Piece(self._ids.renamed(piece), self._ids.renamed(notes))


def _equation(labelled: Labelled, rows: tuple[int, int] | None) -> str:
    tex = labelled.block.node.content
    tex = without_last_mark(chosen_rows(tex, *rows) if rows else tex)
    return equation_html(tex, labelled.number, labelled.block.label if rows else "")


def _settle_on_the_slide(prediction: Tag, built: BuiltPage, notes: Tag) -> None:
    """In the chapter its verdict waits in a fold. Here it is marked as any question is."""
    fold = copy.copy(built.verdicts[prediction["id"]].parent)
    assert fold is not None
    (answer,), (buttons,) = fold.select(".lb-answer"), prediction.select(".lb-buttons")
    prediction.append(answer)
    prediction["class"] = "question container lb-vote"
    buttons.clear()
    buttons.append(
        parsed(
            f'<button type="submit" disabled>{escape(QUESTION_WORDS["check"])}</button> <button '
            f'type="button" class="lb-reveal" disabled>{escape(QUESTION_WORDS["reveal"])}</button>'
        )
    )
    notes.append(parsed(f"<p><b>{escape(WORDS['outcome'])}</b></p>"))
    notes.extend(fold.select(":scope > :not(summary)"))


def _adapt(part: Tag, page: Page) -> None:
    for maths in part.select("div.math"):
        number = maths.select_one(".eqno")
        shown = next(number.extract().strings).strip("()") if number else ""
        maths.replace_with(parsed(equation_html(maths.get_text().strip()[2:-2], shown)))
    for fold in part.select("details.lb-fold"):
        fold["open"] = ""
    for control in part.select(".lb-controls, .playground, .lb-number"):
        control["data-prevent-swipe"] = ""
    for tag in part.select("a[href], img[src]"):
        name = "href" if tag.name == "a" else "src"
        address = str(tag[name])
        if not urlsplit(address).scheme:
            folder, file = posixpath.split(f"../{page.docname}.html")
            tag[name] = posixpath.join(folder, file * address.startswith("#") + address)

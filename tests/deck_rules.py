"""What the book asks of its own decks, beyond what the build asks of any deck."""

import json
import re

from bs4 import BeautifulSoup

from linbook.publish._blocks import Cell, Directive, walk
from linbook.publish._pages import HIDDEN
from linbook.publish.slides._outline import slides_of, takes_in

RELATION = re.compile(
    r"[=<>]|\\(?:[lg]eq?|neq?|approx|sim|simeq|propto|equiv|ll|gg|succ|prec|succeq|preceq)(?![a-z])"
)
NUMBER = re.compile(r"(?<![\w.])(?<!\d,)\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")
MATHS = "math_inline", "math_block", "math_block_label"


def nodes_of(page):
    """Each with the line of its block, and from the titles of boxes too."""
    for block in walk(page.blocks):
        trees = [block.title] if isinstance(block, Directive) else []
        for tree in trees if block.children else [block.node, *trees]:
            yield from ((block.line, node) for node in tree.walk())


def bare(tex):
    return re.sub(r"[\s&]", "", tex).rstrip(".,;")


def numbers_in(text):
    found = NUMBER.findall(text.replace("{,}", ","))
    return {number.replace(",", "") for number in found}


def chapter_numbers(chapter):
    """In what a reader sees: the hidden cells' pins do not count."""
    hidden = [b for b in walk(chapter.blocks) if isinstance(b, Cell) and HIDDEN in b.tags]
    text = chapter.text
    for cell in hidden:
        text = text.replace(cell.source, "")
    return numbers_in(text)


def slider_numbers(built_chapter):
    """The values of the controls in the chapter's built HTML."""
    tags = re.findall(r"<(?:input|select)[^>]* data-keys=[^>]*>", built_chapter)
    controls = BeautifulSoup("".join(tags), "html.parser").find_all(["input", "select"])
    lists = [tag.get(name, "[]") for tag in controls for name in ("data-keys", "data-texts")]
    stops = " ".join(re.findall(r'"stops":\[([^\]]*)\]', built_chapter)).replace(",", " ")
    return numbers_in(" ".join([stops, *(text for each in lists for text in json.loads(each))]))


def shape_faults(deck, labels):
    slides = slides_of(deck)
    taken = [labels[take.argument][1] for slide in slides for take in takes_in(slide)]
    if not 25 <= len(slides) <= 45:
        yield f"{deck.file}: it has {len(slides)} slides, not 25 to 45"
    for slide in slides:
        if not slide.notes:
            yield f"{deck.file}:{slide.heading.block.line}: this slide has no notes"
    for kind in ("prediction", "figure"):
        if not any(each.kind == kind for each in taken):
            yield f"{deck.file}: it has no {kind}"
    if not any(block.kind == "step" for block in deck.blocks):
        yield f"{deck.file}: it has no steps"


def formula_faults(deck, chapter):
    formulas = [bare(node.content) for _, node in nodes_of(chapter) if node.type in MATHS]
    for line, node in nodes_of(deck):
        is_code = node.type in ("fence", "code_block") and not node.info.startswith("{")
        if is_code or node.type in MATHS[1:]:
            yield f"{deck.file}:{line}: take equations and code from the chapter"
        is_claim = node.type == "math_inline" and RELATION.search(node.content)
        if is_claim and not any(bare(node.content) in formula for formula in formulas):
            yield f"{deck.file}:{line}: ${node.content}$ is in no formula of the chapter"


def number_faults(deck, known):
    for line, node in nodes_of(deck):
        if node.type in ("text", "math_inline", "code_inline"):
            for number in sorted(numbers_in(node.content) - known):
                if not (number.isdecimal() and int(number) < 100):
                    yield f"{deck.file}:{line}: {number} is not in the chapter's text or sliders"

"""A deck's blocks, cut into slides."""

from collections.abc import Iterator
from dataclasses import dataclass

from linbook.publish._blocks import Block, Directive, PageFault, walk
from linbook.publish._pages import Page
from linbook.publish._targets import Heading

_SELECTIONS = "show", "function", "lines", "rows"


@dataclass(frozen=True)
class Slide:
    heading: Heading  # its anchor names the slide, and is the same in every language
    body: tuple[Block, ...]
    notes: tuple[Block, ...]


def slides_of(deck: Page) -> list[Slide]:
    """The title slide, then one for each `##` heading."""
    blocks = [block for block in deck.blocks if block.kind != "myst_line_comment"]
    if not blocks or blocks[0].node.tag != "h1":
        raise PageFault(blocks[0].line if blocks else 1, "a deck begins with its # heading")
    for block in blocks:
        _check(block, is_first=block is blocks[0])
    return list(_cut(deck, blocks))


def takes_in(slide: Slide) -> list[Directive]:
    """Its `{take}` and `{step}` directives that name a label."""
    return [block for block in slide.body if isinstance(block, Directive) and block.argument]


def _cut(deck: Page, blocks: list[Block]) -> Iterator[Slide]:
    starts = [i for i, block in enumerate(blocks) if block.kind == "heading"]
    for heading, start, end in zip(deck.headings, starts, [*starts[1:], None], strict=True):
        own = blocks[start + 1 : end]
        notes = [inner for block in own if block.kind == "notes" for inner in block.children]
        yield Slide(heading, tuple(block for block in own if block.kind != "notes"), tuple(notes))


def _check(block: Block, *, is_first: bool) -> None:
    if block.kind == "heading" and block.node.tag != "h2" and not is_first:
        raise PageFault(block.line, "after the title, every heading is ## and starts a slide")
    for inner in walk(block.children):
        if isinstance(inner, Directive) or inner.kind == "heading":
            what = "heading" if inner.kind == "heading" else f"{{{inner.kind}}}"
            raise PageFault(inner.line, f"a {what} cannot be inside a list, a step or the notes")
    if block.kind == "take" and block.children:
        raise PageFault(block.line, "a {take} has no body; write the words below it")
    if isinstance(block, Directive) and block.kind == "step" and not block.argument:
        if not block.children:
            raise PageFault(block.line, "a {step} needs a label, some words, or both")
        if option := next((name for name in _SELECTIONS if name in block.options), None):
            raise PageFault(block.line, f":{option}: needs a label to take from")

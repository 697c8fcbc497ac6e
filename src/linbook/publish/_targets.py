"""The anchors of a page's headings, and the numbers of its labelled blocks.

Nothing else counts: the site, the notebooks and the PDF all take theirs from here.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count

from docutils.nodes import make_id
from myst_parser.mdit_to_docutils.base import default_slugify

from linbook.publish._blocks import TARGETED, Block, Cell, Directive, PageFault, walk

_NUMBERED = ("equation", "exercise", "figure", "question")
_FIGURE_PREFIX = "fig-"  # only running a cell would tell otherwise whether it draws
_WORDS = ("text", "text_special", "code_inline")
_FIXED_NAME = re.compile(r" +\{#(\S+)\} *$")


@dataclass(frozen=True)
class Labelled:
    kind: str  # "equation", "exercise", "figure", "prediction", or else the block's own
    number: str  # such as 6.2; empty for other kinds
    block: Block

    @property
    def anchor(self) -> str:
        label = self.block.label
        return make_id(f"equation-{label}") if self.kind == "equation" else label


@dataclass(frozen=True)
class Heading:
    """Its slug and its anchor are fixed when the page is read, and outlast its words."""

    slug: str  # what a link in a page calls it: 06_ridge.md#slug
    anchor: str  # its id on the site and in the PDF
    block: Block

    @property
    def level(self) -> int:
        return int(self.block.node.tag[1])

    @property
    def title(self) -> str:
        return _text(self.block, _WORDS)


def number_blocks(blocks: Iterable[Block], prefix: str) -> Iterator[Labelled]:
    """Each kind counts 6.1, 6.2, ... after the page's prefix."""
    counts: Counter[str] = Counter()
    for block in walk(blocks):
        if isinstance(block, Directive) and block.kind == "exercise":
            _check_exercise(block)
        if block.label:
            kind = _kind(block)
            counts[kind] += 1
            number = f"{prefix}.{counts[kind]}" if kind in _NUMBERED else ""
            yield Labelled(kind, number, block)


def take_fixed_names(text: str, blocks: Iterable[Block]) -> tuple[str, dict[int, str]]:
    """The text without the `{#name}` that ends some headings, and those names by their line."""
    lines, names = text.split("\n"), {}
    for block in walk(blocks):
        if block.kind == "heading" and (found := _FIXED_NAME.search(lines[block.line - 1])):
            lines[block.line - 1], names[block.line] = found.string[: found.start()], found[1]
    return "\n".join(lines), names


def name_headings(
    blocks: Iterable[Block], labelled: Iterable[Labelled], fixed: Mapping[int, str]
) -> Iterator[Heading]:
    slugs: set[str] = set()
    anchors = {each.anchor for each in labelled}
    targets = {each.anchor: each.block.line for each in labelled if each.kind in TARGETED}
    for block in walk(blocks):
        if block.kind == "heading":
            name = fixed.get(block.line)
            slug = _unused(default_slugify(name or _text(block, _WORDS)), slugs)
            anchor = make_id(name or _text(block, (*_WORDS, "math_inline")))
            if anchor in targets:  # links to the heading would break
                raise PageFault(targets[anchor], f"the label {anchor} is a heading's anchor")
            anchor = _unused(anchor or "section", anchors)
            slugs.add(slug)
            anchors.add(anchor)
            yield Heading(slug, anchor, block)


def _check_exercise(exercise: Directive) -> None:
    if not exercise.label:
        raise PageFault(exercise.line, "an exercise has no :label:")
    for option in ("nonumber", "hidden"):
        if option in exercise.options:
            raise PageFault(exercise.line, f"every exercise has a number, so none is :{option}:")


def _kind(block: Block) -> str:
    if isinstance(block, Cell) and block.label.startswith(_FIGURE_PREFIX):
        return "figure"
    if isinstance(block, Directive) and "predict" in block.options:
        return "prediction"
    return "equation" if block.kind == "math_block_label" else block.kind


def _text(heading: Block, kinds: Container[str]) -> str:
    return "".join(node.content for node in heading.node.walk() if node.type in kinds)


def _unused(name: str, taken: Container[str]) -> str:
    names = chain([name], (f"{name}-{n}" for n in count(1)))
    return next(each for each in names if each not in taken)

"""A page's text as a tree of blocks, read by the parser that Sphinx uses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from docutils.nodes import make_id
from docutils.parsers import rst
from docutils.parsers.rst.directives import admonitions, unchanged
from docutils.parsers.rst.states import MarkupError
from markdown_it.renderer import RendererHTML
from markdown_it.tree import SyntaxTreeNode as Node
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.directives import DirectiveParsingResult, parse_directive_text
from myst_parser.parsers.mdit import create_md_parser
from sphinx_exercise.directive import (
    ExerciseDirective,
    SolutionEndDirective,
    SolutionStartDirective,
)
from sphinxcontrib.bibtex.directives import BibliographyDirective

from linbook.publish.questions._directives import ProgressDirective, QuestionDirective
from linbook.publish.slides._directives import DECK_DIRECTIVES

# The extension gives Sphinx these settings too.
MYST_SETTINGS: dict[str, Any] = {"enable_extensions": {"dollarmath"}, "heading_anchors": 6}
_PARSER = create_md_parser(MdParserConfig(**MYST_SETTINGS), RendererHTML)
_PARSER.disable("text_join")  # keep escapes as written
_CONTAINERS = ("blockquote", "bullet_list", "ordered_list", "list_item")
BOXES = ("admonition", "note", "tip", "warning", "important")
TARGETED = ("math_block", "table", *BOXES)  # what a `(name)=` on the line above may label


class _CodeCell(rst.Directive):
    optional_arguments = 1
    has_content = True
    option_spec: ClassVar = {"tags": unchanged, "label": unchanged}


class WorkbenchSyntax(rst.Directive):
    required_arguments = 1
    final_argument_whitespace = has_content = True
    option_spec: ClassVar = {"label": unchanged}


# The classes that Sphinx runs, so that arguments and options mean the same here as there.
DIRECTIVES: dict[str, type[rst.Directive]] = {
    "admonition": admonitions.Admonition,
    "note": admonitions.Note,
    "tip": admonitions.Tip,
    "warning": admonitions.Warning,
    "important": admonitions.Important,
    "exercise": ExerciseDirective,
    "solution-start": SolutionStartDirective,
    "solution-end": SolutionEndDirective,
    "bibliography": BibliographyDirective,
    "question": QuestionDirective,
    "progress": ProgressDirective,
    "workbench": WorkbenchSyntax,
}


class PageFault(Exception):
    """Something that a page may not say, and the line on which it says it."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


@dataclass(frozen=True, kw_only=True)
class Block:
    kind: str  # markdown-it's name, such as "paragraph", or a directive's, such as "exercise"
    line: int  # in the page's text, from 1
    source: str
    node: Node  # has the inline syntax, and a formula's TeX as its content
    label: str = ""
    children: tuple["Block", ...] = ()


@dataclass(frozen=True, kw_only=True)
class Directive(Block):
    """Its children are its body. A whole solution, with its cells, is one of kind "solution"."""

    argument: str
    title: Node  # the argument, as inline syntax
    options: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Cell(Block):
    code: str
    options: dict[str, Any]

    @property
    def tags(self) -> list[str]:
        return list(self.options.get("tags", []))


def parse_blocks(text: str, *, is_deck: bool = False) -> tuple[Block, ...]:
    return tuple(_gather_solutions(_Reader(is_deck).read(text, first_line=1, is_page=True)))


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block at any depth, in the order of the text."""
    for block in blocks:
        yield block
        yield from walk(block.children)


class _Reader:
    def __init__(self, is_deck: bool) -> None:
        self._what = "deck" if is_deck else "page"
        self._directives = DECK_DIRECTIVES if is_deck else {**DIRECTIVES, "code-cell": _CodeCell}
        self._definitions: dict[str, Any] = {}  # of links, which hold inside directives too

    def read(self, text: str, first_line: int, *, is_page: bool = False) -> tuple[Block, ...]:
        lines = text.split("\n")

        def block_of(node: Node) -> Block:
            assert node.map
            start, end = node.map
            block = Block(
                kind=node.type,
                line=first_line + start,
                source="\n".join(lines[start:end]).rstrip(),
                node=node,
                label=node.info if node.type == "math_block_label" else "",
            )
            if node.type in _CONTAINERS:
                return replace(block, children=tuple(_take_targets(map(block_of, node.children))))
            if node.type == "fence" and node.info.lstrip().startswith("{"):
                return self._directive(block, is_outermost=is_page and node.level == 0)
            return block

        root = Node(_PARSER.parse(text + "\n", self._definitions))
        return tuple(_take_targets(map(block_of, root.children)))

    def _directive(self, fence: Block, *, is_outermost: bool) -> Block:
        braced, *rest = fence.node.info.strip().split(maxsplit=1)
        name, first_line = braced[1:-1], "".join(rest)
        if not braced.endswith("}") or name not in self._directives:
            cause = f"the directive {braced} is not one that a {self._what} may use"
            raise PageFault(fence.line, cause)
        if name in ("code-cell", "solution-start", "solution-end") and not is_outermost:
            raise PageFault(fence.line, f"a {braced} cannot be inside a box, list or quotation")
        fence = replace(fence, kind=name)
        if name == "code-cell":
            return _cell(fence, first_line)

        # With blank lines at the end, myst-parser miscounts the lines before the body.
        parsed = _parsed(fence, self._directives[name], first_line, fence.node.content.rstrip("\n"))
        starts_on_fence = bool(first_line) and not parsed.arguments
        body_line = fence.line + parsed.body_offset + (0 if starts_on_fence else 1)
        argument = " ".join(parsed.arguments)
        label = parsed.options.get("label") or parsed.options.get("name", "")
        fence = replace(
            fence,
            label=argument if name == "question" else label,
            children=self.read("\n".join(parsed.body), body_line),
        )
        (title,) = Node(_PARSER.parseInline(argument, self._definitions)).children
        return Directive(**vars(fence), argument=argument, title=title, options=parsed.options)


def _cell(fence: Block, language: str) -> Cell:
    parsed = _parsed(fence, _CodeCell, language, fence.node.content)
    tags, label = parsed.options.get("tags", []), parsed.options.get("label", "")
    if not (isinstance(tags, list) and all(isinstance(word, str) for word in [*tags, label])):
        raise PageFault(fence.line, "a cell's :tags: must be a list of words, its :label: a word")
    fence = replace(fence, label=label)
    return Cell(**vars(fence), code="\n".join(parsed.body), options=parsed.options)


def _parsed(
    fence: Block, directive: type[rst.Directive], first_line: str, content: str
) -> DirectiveParsingResult:
    is_yaml = directive is _CodeCell
    try:
        parsed = parse_directive_text(directive, first_line, content, validate_options=not is_yaml)
    except MarkupError as error:
        raise PageFault(fence.line, f"{{{fence.kind}}}: {error}") from None
    if parsed.warnings:
        raise PageFault(fence.line, f"{{{fence.kind}}}: {parsed.warnings[0].msg}")
    return parsed


def _take_targets(blocks: Iterator[Block]) -> Iterator[Block]:
    """A target is no block of its own, but the label of the one below it."""
    for block in blocks:
        if block.kind != "myst_target":
            yield block
            continue
        name, below = block.node.content, next(blocks, None)
        if below is None or below.kind not in TARGETED or below.label:
            cause = f"({name})= must be above an equation, a table or a box that has no label"
            raise PageFault(block.line, cause)
        if name != make_id(name):
            raise PageFault(block.line, f"({name})= must be lower-case words joined by hyphens")
        yield replace(below, label=name)


def _gather_solutions(blocks: Iterable[Block]) -> Iterator[Block]:
    start: Block | None = None
    inside: list[Block] = []
    for block in blocks:
        if block.kind == "solution-start" and start is None:
            if block.children:  # which the site would drop
                raise PageFault(block.line, "a solution's text goes after its {solution-start}")
            start, inside = block, []
        elif block.kind == "solution-end" and start is not None:
            yield replace(start, kind="solution", children=tuple(inside))
            start = None
        elif block.kind in ("solution-start", "solution-end"):
            raise PageFault(block.line, f"a {{{block.kind}}} is out of turn")
        elif start is None:
            yield block
        elif block.kind == "heading":
            raise PageFault(block.line, "a heading cannot be inside a solution")
        else:
            inside.append(block)
    if start is not None:
        raise PageFault(start.line, "a {solution-start} has no {solution-end}")

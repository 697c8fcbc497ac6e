"""Change a page's words a passage at a time, and nothing else about it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from linbook.publish._blocks import Block, Cell, Directive, PageFault, walk
from linbook.publish.questions._model import CHOICE_MARK, read_question
from linbook.publish.workbench._model import literal, workbenches

# Words in a formula, but not a symbol's subscript, nor an abbreviation such as RSS.
IN_FORMULA = re.compile(r"(?<![_^])(?<![_^]\{)\\text\{[^{}]*[a-z][^{}]*\}")
_NOT_WORDS = re.compile(r"(\{[a-z:]+\})?`[^`]+`|\$[^$]+\$|\]\([^)\s]+\)")
_MATHS = ("math_block", "math_block_label")
_NAMED_BY_ARGUMENT = ("solution", "progress", "question", "take", "step")


@dataclass(frozen=True)
class Passage:
    """A heading, a paragraph, a row of a table, a title, a formula, or a string in a check."""

    line: int
    source: str  # as it stands in the page
    words: str  # on one line, without the marks of a list or a quotation; empty if it has none
    is_string: bool = False

    def messages(self) -> list[str]:
        return [*filter(None, [self.words]), *IN_FORMULA.findall(self.words or self.source)]

    def reworded(self, reword: Callable[[str], str]) -> str:
        new = reword(self.words) if self.words else ""
        if self.is_string:
            return literal(new)
        text = self.source if new == self.words else " ".join(new.split("\n"))
        return IN_FORMULA.sub(lambda found: reword(found[0]), text)


def passages(blocks: Sequence[Block]) -> list[Passage]:
    """In the order of the text."""
    strings = [
        Passage(line, literal(words), words, is_string=True)
        for bench in workbenches(blocks)
        for line, words in bench.phrases
    ]
    return sorted([*_passages(blocks), *strings], key=lambda passage: passage.line)


def reworded_text(text: str, blocks: Sequence[Block], reword: Callable[[str], str]) -> str:
    lines = text.split("\n")
    changes = [(each.line, each.source, each.reworded(reword)) for each in passages(blocks)]
    for line, old, new in reversed(changes):
        span = slice(line - 1, line + old.count("\n"))
        before, found, after = "\n".join(lines[span]).rpartition(old)
        if not found:
            raise PageFault(line, "the words of an indented directive cannot be replaced")
        lines[span] = [before + new + after]
    return "\n".join(lines)


def check_same_structure(original: Iterable[Block], reworded: Iterable[Block]) -> None:
    line = 1
    for old, new in zip_longest(walk(original), walk(reworded)):
        line = old.line if old else line
        if not (old and new and _structure(old) == _structure(new)):
            raise PageFault(line, "new words here, or just above, change the page's structure")


def _passages(blocks: Iterable[Block]) -> Iterator[Passage]:
    for block in blocks:
        if block.kind in ("heading", "paragraph"):
            yield _prose(block.line, _without_marks(block), block.node.children[0].content)
        elif block.kind in _MATHS:
            yield Passage(block.line, block.source, "")
        elif block.kind == "table":
            for offset, row in enumerate(block.source.split("\n")):
                row = row.lstrip("> ")
                yield _prose(block.line + offset, row, row)
        elif block.kind == "question":
            yield from _question(block)
        else:
            is_titled = block.kind not in _NAMED_BY_ARGUMENT
            if isinstance(block, Directive) and block.argument and is_titled:
                yield _prose(block.line, block.argument, block.argument)
            yield from _passages(block.children)


def _question(block: Block) -> Iterator[Passage]:
    """Without the answers' marks, keys and numbers."""
    question = read_question(block)
    yield from _passages(question.prompt)
    for answer in question.answers:
        if mark := CHOICE_MARK.search(answer.words.source):
            words = answer.words.source[mark.end() :]
            yield _prose(answer.words.line + mark[0].count("\n"), words, words)
        if answer.feedback:
            yield from _passages([answer.feedback])


def _prose(line: int, source: str, words: str) -> Passage:
    has_words = re.search(r"[^\W\d_]{2}", _NOT_WORDS.sub(" ", words))
    return Passage(line, source, " ".join(words.split()) if has_words else "")


def _without_marks(block: Block) -> str:
    """Its source from the first word on."""
    first_words = block.node.children[0].content.partition("\n")[0].rstrip()
    first_line, newline, rest = block.source.partition("\n")
    if block.kind == "heading":
        return first_words
    return first_line[first_line.rindex(first_words) :] + newline + rest


def _structure(block: Block) -> tuple[object, ...]:
    shape = block.kind, block.node.tag, block.label, len(block.children)
    if isinstance(block, Cell):
        return *shape, block.options, block.code
    if isinstance(block, Directive):
        return *shape, block.options
    if block.kind in _MATHS:
        return *shape, re.sub(r"\\text\{[^{}]*\}", "", block.node.content).split()
    return shape

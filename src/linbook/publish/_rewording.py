"""Change a page's words a passage at a time, and nothing else about it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest

from linbook._passages import LEAVES, MATHS, Passage, leaf_passages, prose
from linbook.publish._blocks import Block, Cell, Directive, PageFault, walk
from linbook.publish.questions._model import CHOICE_MARK, read_question
from linbook.publish.workbench._model import literal, workbenches

_NAMED_BY_ARGUMENT = ("solution", "progress", "question", "take", "step")


class _String(Passage):
    """A string in the code of a workbench's checks."""

    def reworded(self, reword: Callable[[str], str]) -> str:
        return literal(reword(self.words) if self.words else "")


def passages(blocks: Sequence[Block]) -> list[Passage]:
    """In the order of the text."""
    strings = [
        _String(line, literal(words), words)
        for bench in workbenches(blocks)
        for line, words in bench.phrases
    ]
    return sorted([*_passages(blocks), *strings], key=lambda passage: passage.line)


def reworded_text(text: str, blocks: Sequence[Block], reword: Callable[[str], str]) -> str:
    lines = text.split("\n")
    changes = [(passage, passage.reworded(reword)) for passage in passages(blocks)]
    for passage, new in reversed(changes):
        if not passage.put(new, lines):
            raise PageFault(passage.line, "the words of an indented directive cannot be replaced")
    return "\n".join(lines)


def check_same_structure(original: Iterable[Block], reworded: Iterable[Block]) -> None:
    line = 1
    for old, new in zip_longest(walk(original), walk(reworded)):
        line = old.line if old else line
        if not (old and new and _structure(old) == _structure(new)):
            raise PageFault(line, "new words here, or just above, change the page's structure")


def _passages(blocks: Iterable[Block]) -> Iterator[Passage]:
    for block in blocks:
        if block.kind in LEAVES:
            yield from leaf_passages(block.node, block.line, block.source)
        elif block.kind == "question":
            yield from _question(block)
        else:
            is_titled = block.kind not in _NAMED_BY_ARGUMENT
            if isinstance(block, Directive) and block.argument and is_titled:
                yield prose(block.line, block.argument, block.argument)
            yield from _passages(block.children)


def _question(block: Block) -> Iterator[Passage]:
    """Without the answers' marks, keys and numbers."""
    question = read_question(block)
    yield from _passages(question.prompt)
    for answer in question.answers:
        if mark := CHOICE_MARK.search(answer.words.source):
            words = answer.words.source[mark.end() :]
            yield prose(answer.words.line + mark[0].count("\n"), words, words)
        if answer.feedback:
            yield from _passages([answer.feedback])


def _structure(block: Block) -> tuple[object, ...]:
    shape = block.kind, block.node.tag, block.label, len(block.children)
    if isinstance(block, Cell):
        return *shape, block.options, block.code
    if isinstance(block, Directive):
        return *shape, block.options
    if block.kind in MATHS:
        return *shape, re.sub(r"\\text\{[^{}]*\}", "", block.node.content).split()
    return shape

"""The passage, which is the unit of translation of a book's page and of an assignment's master."""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass

from markdown_it.tree import SyntaxTreeNode as Node

from linbook._language import Language, message_key

# Words in a formula or under a brace, but not a symbol's subscript, nor capitals such as RSS.
IN_FORMULA = re.compile(r"(?:(?<=\}_\{)|(?<![_^])(?<![_^]\{))\\text\{[^{}]*[a-z][^{}]*\}")
MATHS = ("math_block", "math_block_label")
LEAVES = ("heading", "paragraph", "table", *MATHS)
_NOT_WORDS = re.compile(r"(\{[a-z:]+\})?`[^`]+`|\$[^$]+\$|\]\([^)\s]+\)")


@dataclass(frozen=True)
class Passage:
    """A heading, a paragraph, a row of a table, a title or a formula."""

    line: int
    source: str  # as it stands in the text
    words: str  # on one line, without the marks of a list or a quotation; empty if it has none

    def messages(self) -> list[str]:
        return [*filter(None, [self.words]), *IN_FORMULA.findall(self.words or self.source)]

    def reworded(self, reword: Callable[[str], str]) -> str:
        new = reword(self.words) if self.words else ""
        text = self.source if new == self.words else " ".join(new.split("\n"))
        return IN_FORMULA.sub(lambda found: reword(found[0]), text)

    def put(self, new: str, lines: list[str]) -> bool:
        """Whether it could be replaced in the text's lines. Those below it may move."""
        span = slice(self.line - 1, self.line + self.source.count("\n"))
        before, found, after = "\n".join(lines[span]).rpartition(self.source)
        if found:
            lines[span] = [before + new + after]
        return bool(found)


def leaf_passages(node: Node, line: int, source: str) -> Iterator[Passage]:
    """Those of a block that is one of the `LEAVES`."""
    if node.type in MATHS:
        yield Passage(line, source, "")
    elif node.type == "table":
        for offset, row in enumerate(source.split("\n")):
            row = row.lstrip("> ")
            yield prose(line + offset, row, row)
    else:
        yield prose(line, _without_marks(node, source), node.children[0].content)


def prose(line: int, source: str, words: str) -> Passage:
    has_words = re.search(r"[^\W\d_]{2}", _NOT_WORDS.sub(" ", words))
    return Passage(line, source, " ".join(words.split()) if has_words else "")


def translator(
    catalogue: Mapping[str, str], wanted: Container[str], language: Language
) -> Callable[[str], str]:
    """A wanted message that the catalogue lacks stays in English, and is marked."""

    def translate(english: str) -> str:
        if english not in wanted:  # such as a `\text{}` that is translated already
            return english
        return catalogue.get(message_key(english)) or _marked_untranslated(english, language)

    return translate


def _marked_untranslated(english: str, language: Language) -> str:
    if IN_FORMULA.fullmatch(english):
        return english
    if english.startswith("|"):
        return f"{english.rstrip('| ')} {language.untranslated} |"
    return f"{english} {language.untranslated}"


def _without_marks(node: Node, source: str) -> str:
    """Its source from the first word on."""
    first_words = node.children[0].content.partition("\n")[0].rstrip()
    first_line, newline, rest = source.partition("\n")
    if node.type == "heading" and not rest.count("\n"):
        return first_words
    if node.type == "heading":  # one of several lines, with an underline
        rest = rest.rpartition("\n")[0]
    return first_line[max(first_line.rfind(first_words), 0) :] + newline + rest

"""Rewrite the book's subset of MyST as Markdown that plain JupyterLab shows well."""

import posixpath
from collections.abc import Iterable
from html import escape
from textwrap import indent

from markdown_it.tree import SyntaxTreeNode as Node

from linbook.publish._blocks import Block, Directive, PageFault
from linbook.publish._pages import notebook_path
from linbook.publish._references import References
from linbook.publish._targets import Heading
from linbook.publish._words import WORDS
from linbook.publish.questions._model import read_question
from linbook.publish.questions._notebook import answered, asked
from linbook.publish.questions._overview import overview_markdown
from linbook.publish.questions._words import WORDS as QUESTION_WORDS

_RULES = {"text-align:left": ":--", "text-align:center": ":-:", "text-align:right": "--:"}


class _NotPortable(Exception):
    """The text uses something that a notebook could not show."""


class PortableMarkdown:
    """One method a kind of block or of inline node, so a kind with no method is refused."""

    def __init__(self, docname: str, references: References) -> None:
        self._docname, self._references = docname, references
        self.cited: list[str] = []
        self._verdicts: list[str] = []  # on a prediction, held for the next folded box

    def render(self, block: Block) -> str:
        try:
            return self._dispatch(block.kind, block)
        except _NotPortable as error:
            raise PageFault(block.line, f"cannot export {error}") from None

    def _dispatch(self, kind: str, part: Block | Node) -> str:
        method = getattr(self, f"_{kind}", None)
        if method is None:
            raise _NotPortable(f"the Markdown feature '{kind}'")
        return str(method(part))

    def _blocks(self, blocks: Iterable[Block]) -> str:
        return "\n\n".join(map(self.render, blocks))

    def _paragraph(self, block: Block) -> str:
        return self._inline(block.node)

    def _heading(self, block: Block) -> str:
        return f"{'#' * int(block.node.tag[1])} {self._inline(block.node)}"

    def _blockquote(self, block: Block) -> str:
        return _quoted(self._blocks(block.children))

    def _bullet_list(self, block: Block) -> str:
        items = []
        for number, item in enumerate(block.children, start=int(block.node.attrs.get("start", 1))):
            marker = f"{number}. " if block.kind == "ordered_list" else "- "
            items.append(marker + indent(self._blocks(item.children), " " * len(marker)).lstrip())
        return ("\n\n" if any("\n\n" in item for item in items) else "\n").join(items)

    _ordered_list = _bullet_list

    def _table(self, block: Block) -> str:
        rows = [row.children for part in block.node.children for row in part.children]
        texts = [[self._inline(cell).replace("|", r"\|") for cell in row] for row in rows]
        texts.insert(1, [_RULES.get(str(cell.attrs.get("style")), "---") for cell in rows[0]])
        return "\n".join(f"| {' | '.join(row)} |" for row in texts)

    def _fence(self, block: Block) -> str:
        node = block.node
        return f"{node.markup}{node.info}\n{node.content}{node.markup}"

    def _math_block(self, block: Block) -> str:
        return f"$${_one_line(block.node)}$$"

    def _math_block_label(self, block: Block) -> str:
        _, number = self._references.equations[block.label]
        return f"$${_one_line(block.node)} \\tag{{{number}}}$$"

    def _admonition(self, box: Directive) -> str:
        title, body = self._inline(box.title) or WORDS[box.kind], self._blocks(box.children)
        if "dropdown" in box.options.get("class", []):
            body, self._verdicts = "\n\n".join([*self._verdicts, body]), []
            return folded(title, body)
        return _quoted(f"**{title}**\n\n{body}")

    _note = _tip = _warning = _important = _admonition

    def _exercise(self, exercise: Directive) -> str:
        _, number = self._references.exercises[exercise.label]
        form = "titled_exercise" if exercise.argument else "exercise"
        title = WORDS(form, number=number, title=self._inline(exercise.title))
        return f"**{title}**\n\n{self._blocks(exercise.children)}"

    def _question(self, block: Directive) -> str:
        question, (_, labelled) = read_question(block), self._references.labels[block.label]
        text = _quoted(asked(question, labelled.number, self.render))
        if question.is_prediction:
            self._verdicts = [answered(question, self.render)]
            return text
        return f"{text}\n\n{folded(QUESTION_WORDS['answer'], answered(question, self.render))}"

    def _progress(self, block: Directive) -> str:
        if block.argument == "chapters":
            return overview_markdown(self._references.pages, self._path_to)
        return f"*{QUESTION_WORDS['only_on_the_site']}*"

    def _bibliography(self, block: Directive) -> str:
        bibliography = self._references.bibliography
        return bibliography.reading_list(bibliography.keys)

    def _inline(self, node: Node) -> str:
        return "".join(self._dispatch(child.type, child) for child in node.children)

    def _math_inline(self, node: Node) -> str:
        return f"${_one_line(node)}$"

    def _text(self, node: Node) -> str:
        if "$" in node.content:
            raise _NotPortable("a dollar sign that is not maths")
        return node.content

    def _text_special(self, node: Node) -> str:
        self._text(node)
        return node.markup

    def _softbreak(self, node: Node) -> str:
        return "\n"

    def _em(self, node: Node) -> str:
        return f"{node.markup}{self._inline(node)}{node.markup}"

    _strong = _em

    def _code_inline(self, node: Node) -> str:
        return f"{node.markup}{node.content}{node.markup}"

    def _link(self, node: Node) -> str:
        href = str(node.attrs["href"])
        if not node.children:
            raise _NotPortable(f"a link to {href} with no text")
        if not href.startswith(("https://", "http://")):
            try:
                href = self._notebook_link(href)
            except KeyError:
                raise _NotPortable(f"a link to {href}, which is no page or heading") from None
        return f"[{self._inline(node)}](<{href}>)"

    def _notebook_link(self, href: str) -> str:
        page, heading = self._references.follow(self._docname, href)
        anchor = "#" + _anchor(heading) if heading else ""
        return anchor if href.startswith("#") else self._path_to(page.docname) + anchor

    def _path_to(self, docname: str) -> str:
        folder = posixpath.dirname("/" + notebook_path(self._docname))
        return posixpath.relpath("/" + notebook_path(docname), folder)

    def _myst_role(self, node: Node) -> str:
        name, references = node.meta["name"], self._references
        try:
            if name == "eq":
                return self._numbered("({number})", *references.equations[node.content])
            if name == "ref":
                return self._numbered(WORDS["exercise"], *references.exercises[node.content])
            if name in ("cite:t", "cite:p"):
                return self._citation(name, [key.strip() for key in node.content.split(",")])
        except KeyError:
            raise _NotPortable(f"{{{name}}}`{node.content}`, which is not defined") from None
        raise _NotPortable(f"the role {{{name}}}")

    def _numbered(self, pattern: str, docname: str, number: str) -> str:
        text = pattern.format(number=number)
        if docname == self._docname:
            return text
        return f"[{text}]({self._path_to(docname)})"

    def _citation(self, role: str, keys: list[str]) -> str:
        works = [self._references.bibliography.authors_and_year(key) for key in keys]
        self.cited += [key for key in keys if key not in self.cited]
        if role == "cite:t":
            return ", ".join(
                WORDS("then_in_brackets", first=who, words=year) for who, year in works
            )
        return WORDS("in_brackets", words=", ".join(f"{who}, {year}" for who, year in works))


def folded(title: str, body: str) -> str:
    summary = f"<summary><b>{escape(title, quote=False)}</b></summary>"
    return f"<details>\n{summary}\n\n{body}\n\n</details>"


def link_target(heading: Heading) -> list[str]:
    """What must stand before a heading for links to reach it. The title is at the top anyway."""
    if heading.title.isascii() or heading.level == 1:
        return []
    return [f'<div id="{heading.anchor}"></div>']


def _anchor(heading: Heading) -> str:
    """JupyterLab makes anchors from the words, but finds only those that are ASCII."""
    return heading.title.replace(" ", "-") if heading.title.isascii() else heading.anchor


def _one_line(maths: Node) -> str:
    """Inside a quotation, JupyterLab would typeset the next line's ">"."""
    return " ".join(maths.content.split())


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())

"""Changes to a page just before it is written as HTML."""

from html import escape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri
from sphinx_exercise.nodes import solution_node

from linbook._language import current_language
from linbook.publish._marks import closing_marks, opening_marks
from linbook.publish._pages import notebook_path
from linbook.publish._project import Project
from linbook.publish._repository import read_repository
from linbook.publish._words import WORDS

ALL_NOTEBOOKS = "linbook-notebooks.zip"


def fold_answers(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Use <details>, which needs no script and works from the keyboard."""
    for node in list(doctree.findall(nodes.Admonition)):
        assert isinstance(node, nodes.Element)
        is_solution = isinstance(node, solution_node)
        if is_solution or "dropdown" in node["classes"]:
            title, *body = node.children
            words = [nodes.Text(WORDS["solution"])] if is_solution else title.children
            start, middle = raw_html('<details class="lb-fold"><summary>'), raw_html("</summary>")
            parts = [start, *words, middle, *body, raw_html("</details>")]
            node.parent.replace(node, nodes.container("", *parts, ids=node["ids"]))


def tie_punctuation_to_maths(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for maths in list(doctree.findall(nodes.math)):
        parent = maths.parent
        start = end = parent.index(maths)
        before = after = ""
        if start > 0 and isinstance(parent[start - 1], nodes.Text):
            before, start = str(parent[start - 1]), start - 1
        if end + 1 < len(parent) and isinstance(parent[end + 1], nodes.Text):
            after, end = str(parent[end + 1]), end + 1
        opening, closing = opening_marks(before), closing_marks(after)
        if opening or closing:
            parts = nodes.Text(opening), maths.deepcopy(), nodes.Text(closing)
            parent[start : end + 1] = [
                nodes.Text(before.removesuffix(opening)),
                nodes.inline("", "", *parts, classes=["lb-tied"]),
                nodes.Text(after.removeprefix(closing)),
            ]


def offer_downloads(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    def link(path: str, key: str) -> str:
        href = relative_uri(app.builder.get_target_uri(docname), path)
        return f'<a href="{href}" download>{WORDS[key]}</a>'

    text = WORDS(
        "downloads",
        notebook=link(f"notebooks/{notebook_path(docname)}", "notebook"),
        wheel=link(Project(app.srcdir).wheel_name, "wheel"),
        all=link(ALL_NOTEBOOKS, "all_notebooks"),
    )
    if repository := read_repository(Project(app.srcdir)):
        committed = f"notebooks/{current_language().folder}{notebook_path(docname)}"
        for name, url in repository.launch_links(committed).items():
            words = WORDS("launch", service=name)
            text += f' <a class="lb-launch" href="{escape(url)}">{words}</a>'
    if title := doctree.next_node(nodes.title):
        paragraph = raw_html(f'<p class="lb-downloads">{text}</p>')
        title.parent.insert(title.parent.index(title) + 1, paragraph)


def raw_html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")

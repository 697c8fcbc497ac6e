"""Hold Sphinx to the page model: it is given the model's text, anchors and numbers."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError
from sphinx.transforms import SphinxTransform

from linbook._commands import digest
from linbook.publish._pages import Page

_SPHINX_KINDS = {"equation": "displaymath", "exercise": "exercise"}
_CURRENT_PAGE = "linbook_page"


class PageError(SphinxError):
    category = "A page could not be built"


def hold_to_pages(app: Sphinx, pages: list[Page]) -> None:
    by_docname = {page.docname: page for page in pages}

    def give_text(app: Sphinx, docname: str, source: list[str]) -> None:
        page = app.env.temp_data[_CURRENT_PAGE] = by_docname[docname]
        source[0] = page.text

    def give_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
        for page in pages:
            _renumber(page, env.toc_fignumbers.get(page.docname, {}))
        return sorted(env.found_docs)  # any page may cite a number that has changed

    def find_reworded(app: Sphinx, env: BuildEnvironment, *known: object) -> list[str]:
        """Sphinx watches each page's file, but not the catalogue that translates it."""
        parts = [page.part for page in pages]  # the front page holds their captions
        texts = {page.docname: digest((page.text, parts)) for page in pages}
        before, vars(env)["linbook_texts"] = vars(env).get("linbook_texts", {}), texts
        return [name for name in texts if texts[name] != before.get(name)]

    app.connect("source-read", give_text, priority=100)
    app.connect("env-get-outdated", find_reworded)
    app.add_transform(_GiveAnchors)
    app.add_transform(_AnchorCells)
    app.connect("env-get-updated", give_numbers, priority=900)


def current_page(env: BuildEnvironment) -> Page:
    """The one that Sphinx is reading."""
    return env.temp_data[_CURRENT_PAGE]


def _renumber(page: Page, on_site: dict[str, dict[str, Any]]) -> None:
    numbers = {
        (_SPHINX_KINDS[each.kind], each.anchor): tuple(each.number.split("."))
        for each in page.labelled
        if each.kind in _SPHINX_KINDS
    }
    found = {(kind, anchor) for kind, anchors in on_site.items() for anchor in anchors}
    # Sphinx counts any formula that has an id, but shows no number on one that has only a target.
    found -= {("displaymath", each.anchor) for each in page.labelled if each.kind == "math_block"}
    if strays := sorted(anchor for _, anchor in found ^ numbers.keys()):
        raise PageError(
            f"{page.file}: only one of the site and the notebook would number {', '.join(strays)}."
        )
    for (kind, anchor), number in numbers.items():
        on_site[kind][anchor] = number


class _GiveAnchors(SphinxTransform):
    """Replace the ids and slugs that MyST has made from the headings' displayed words."""

    default_priority = 1  # before anything refers to them

    def apply(self, **kwargs: Any) -> None:
        page = current_page(self.env)
        slugs = self.env.metadata[page.docname].get("myst_slugs", {})  # the document's own dict
        found = [(self.document.ids.pop(old), old, words) for _, old, words in slugs.values()]
        slugs.clear()
        for heading, (node, old, words) in zip(page.headings, found, strict=True):
            node["ids"][node["ids"].index(old)] = heading.anchor
            self.document.ids[heading.anchor] = node
            self.document.nameids.update(dict.fromkeys(node["names"], heading.anchor))
            slugs[heading.slug] = node.line, heading.anchor, words


class _AnchorCells(SphinxTransform):
    """myst-nb makes no id of a cell's `:label:`."""

    default_priority = 1

    def apply(self, **kwargs: Any) -> None:
        for cell in self.document.findall(nodes.container):
            if label := cell.get("cell_metadata", {}).get("label"):
                cell["ids"].append(label)

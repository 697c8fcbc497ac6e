"""Join the built pages into one document, and print it through Chromium."""

import io
import posixpath
import re
import tempfile
from html import escape
from itertools import groupby
from pathlib import Path
from urllib.parse import unquote, urlsplit

import yaml
from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Error, Page, sync_playwright
from pypdf import PdfReader

from linbook._commands import BookError, write_whole
from linbook._language import current_language
from linbook.publish._chromium import MISSING, find_chromium, launch
from linbook.publish._editions import contents_translator, read_edition
from linbook.publish._fonts import STYLE_SHEET
from linbook.publish._project import Project
from linbook.publish._site import build_site
from linbook.publish._targets import Heading
from linbook.publish._words import WORDS

_SCREEN_ONLY = "script, noscript, .headerlink, .lb-downloads, .toctree-wrapper, .backrefs"
_SCREEN_ONLY += ", .question .lb-buttons, .question .lb-number, .question input, .wb-controls"
# MyST tells MathJax to ignore each page, but for the elements of class "math".
_MATHJAX_OPTIONS = '{enableMenu: false, enableAssistiveMml: false, processHtmlClass: "math"}'
_PRINTED_WIDTH = 650  # CSS pixels between the margins that print.css sets
_SHRINK_TO_FIT = """() => {
    const boxes = [...document.querySelectorAll("div.math > mjx-container, table, .output pre")];
    const room = boxes.map(box => box.matches("table") ? box.parentElement : box);
    const scales = boxes.map((box, i) => room[i].clientWidth / box.scrollWidth);
    boxes.forEach((box, i) => { if (scales[i] < 1) box.style.zoom = 0.99 * scales[i]; });
}"""
_HAS_GLYPHS = """async name => {
    const font = `20px ${getComputedStyle(document.body).fontFamily}`;
    await document.fonts.load(font, name);
    const picture = letter => {
        const canvas = document.createElement("canvas");
        Object.assign(canvas.getContext("2d"), {font}).fillText(letter, 0, 20);
        return canvas.toDataURL();
    };
    return picture(name[0]) !== picture(name[1]);  // two missing letters get the same box
}"""
_FILL_IN_NUMBERS = """numbers => document.querySelectorAll("nav a").forEach(
    link => link.lastChild.textContent = numbers[link.getAttribute("href").slice(1)])"""


def print_book(project: Project, out: Path) -> int:
    """Returns the number of pages."""
    if find_chromium() is None:
        raise BookError(MISSING)
    _check_destination(out)
    build_site(project, project.site)
    print("Printing", flush=True)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        document = Path(scratch, "book.html")
        document.write_text(whole_book(project), encoding="utf-8")
        try:
            data = _print(open_for_print(launch(playwright).new_page(), document))
        except Error as error:
            raise BookError(f"Chromium failed: {error.message.splitlines()[0]}") from None
    write_whole(out, data)
    return len(PdfReader(io.BytesIO(data)).pages)


def _check_destination(out: Path) -> None:
    if out.suffix.lower() != ".pdf" or out.is_dir():
        raise BookError(f"--out must name a .pdf file, not {out}")
    out.parent.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=out.parent).close()  # fail now, not after the build


def open_for_print(page: Page, document: Path) -> Page:
    page.set_viewport_size({"width": _PRINTED_WIDTH, "height": 1000})
    page.emulate_media(media="print")
    page.goto(document.as_uri(), timeout=0)
    page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => null)")
    if not page.evaluate(_HAS_GLYPHS, current_language().name):
        raise BookError(
            f"No font here has the script of {current_language().name}. Install one, or fetch the "
            "site's own with:  python -m tools.browser_runtime"
        )
    page.evaluate(_SHRINK_TO_FIT)
    return page


def _print(page: Page) -> bytes:
    """Twice, since only the first print tells on which page each section falls."""
    draft = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True)))
    numbers = {
        name.removeprefix("/"): (draft.get_destination_page_number(place) or 0) + 1
        for name, place in draft.named_destinations.items()
    }
    page.evaluate(_FILL_IN_NUMBERS, numbers)
    return page.pdf(prefer_css_page_size=True, print_background=True, outline=True, tagged=True)


def whole_book(project: Project) -> str:
    """In the current language."""
    language = current_language()
    site = project.site / language.folder
    pages = read_edition(project, language)
    title = yaml.safe_load((project.root / "_config.yml").read_bytes())["title"]
    title = escape(contents_translator(project, language)(title))
    contents, articles = [], []
    for part, its_pages in groupby(pages, key=lambda page: page.part):
        contents.append(f'<p class="part">{escape(part)}</p>')
        for page in its_pages:
            article = _article(site, page.docname)
            if page is pages[0]:
                article.select("h1")[0].string = WORDS["introduction"]
            contents += [_contents_line(article, each) for each in page.headings if each.level <= 2]
            articles.append(str(article))
    static = (site / "_static").as_uri()
    sheets = [
        "pygments.css",
        "figures.css",
        "playground.css",
        "questions.css",
        "workbench/workbench.css",
        "print.css",
    ]
    cover = title
    if not language.is_source:
        sheets.append(STYLE_SHEET)
        cover += f"<p>{WORDS['translation']}</p>"
    return (
        f'<!DOCTYPE html><html lang="{language.tag}" data-theme="light"><meta charset="utf-8">'
        f"<title>{title}</title>"
        + "".join(f'<link rel="stylesheet" href="{static}/{name}">' for name in sheets)
        + f"<script>MathJax = {{options: {_MATHJAX_OPTIONS}}}</script>"
        + f'<script defer src="{static}/mathjax/tex-chtml-full.js"></script>'
        + f"<header>{cover}</header><nav><h1>{WORDS['contents']}</h1>{''.join(contents)}</nav>"
        + "".join(articles)
    )


def _contents_line(article: Tag, heading: Heading) -> str:
    """In the article's words, which have typographic quotation marks."""
    anchor, tag = f"{article['id']}{heading.anchor}", f"h{heading.level}"
    titles = article.select(f'[id="{anchor}"] > {tag}')  # none for a heading inside a box
    return "".join(
        f'<a class="{tag}" href="#{anchor}"><span>{escape(title.get_text())}</span>'
        "<span>0</span></a>"
        for title in titles
    )


def _article(site: Path, docname: str) -> Tag:
    """A page's own content, unfolded, with ids and links that are unique within the book."""
    html = (site / f"{docname}.html").read_text(encoding="utf-8")
    own = posixpath.basename(docname)
    html = re.sub(r"(?<=url\(#)(?=lb\d)", f"{own}--", html)  # the figures' clipping paths
    (article,) = BeautifulSoup(html, "html.parser").select("article.bd-article")
    for element in article.select(_SCREEN_ONLY):
        element.decompose()
    for element in article.select("details"):
        element["open"] = ""
    for element in article.select("[id]"):
        element["id"] = f"{own}--{element['id']}"
    article["id"] = f"{own}--"
    for element in article.select("[href]"):
        link = urlsplit(str(element["href"]))
        if not link.scheme:
            page = posixpath.basename(link.path).removesuffix(".html") or own
            element["href"] = f"#{page}--{unquote(link.fragment)}"
    return article

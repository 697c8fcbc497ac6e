"""Every page of the built site, as a reader meets it."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit
from zipfile import ZipFile

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup

from book_pages import CHAPTERS, PAGES, PROJECT, each
from linbook.publish._pages import notebook_path
from linbook.publish._references import References
from linbook.publish._repository import read_repository

pytestmark = pytest.mark.slow

PROSE = """() => [...document.querySelectorAll("article p")].map(paragraph => {
    const copy = paragraph.cloneNode(true);
    copy.querySelectorAll("code").forEach(code => code.remove());  // which may hold a price
    return copy.textContent;
}).join(" ")"""
# MathJax makes an element of every glyph, and axe would index them all. Formulas keep their size.
EMPTY_THE_FORMULAS = """() => {
    const formulas = [...document.querySelectorAll("mjx-math")];
    formulas.map(formula => formula.getBoundingClientRect()).forEach(({width, height}, i) => {
        formulas[i].replaceChildren();
        Object.assign(formulas[i].style, {width: `${width}px`, height: `${height}px`});
    });
    document.querySelectorAll("mjx-assistive-mml").forEach(copy => copy.remove());
}"""
# Preloading asks for imported style sheets at the wrong address.
AXE_OPTIONS = {"resultTypes": ["violations"], "preload": False}


@cache
def parsed(file):
    """Without the marks of drawings and the colours of code, which are most of a page's tags."""
    unread = r'<path d="[^>]*/>|<text x=.*?</text>|<span class="\w{1,3}">[^<]*</span>'
    return BeautifulSoup(re.sub(unread, "", file.read_text(encoding="utf-8")), "html.parser")


def test_the_top_of_the_site_opens_on_a_live_figure(visit, served):
    tab = visit("index.html", served, viewport={"width": 1280, "height": 720})
    assert tab.locator(".explorable input").first.bounding_box()["y"] < 720


def test_no_internal_link_is_broken_and_nothing_is_loaded_from_outside(built_site):
    broken = []
    for file in built_site.rglob("*.html"):
        if "_static" in file.parts:
            continue
        for element in parsed(file).select("[href], [src]"):
            link = urlsplit(element.get("href") or element.get("src") or "")
            if link.scheme == "data" or (link.netloc and element.name == "a"):
                continue
            target = (file.parent / unquote(link.path)).resolve() if link.path else file
            is_found = not link.netloc and target.is_file()
            if not is_found or (link.fragment and not parsed(target).find(id=link.fragment)):
                broken.append((file.name, link.geturl()))
    assert broken == []


@each(PAGES)
def test_page_is_small_and_offers_its_notebook_and_the_wheel(built_site, page):
    file = built_site / f"{page.docname}.html"
    assert file.stat().st_size < 1_500_000
    assert str(PROJECT.root) not in file.read_text(encoding="utf-8")
    assert parsed(file).select(".dropdown-launch-buttons") == []
    assert bool(parsed(file).select(".lb-launch")) == bool(read_repository(PROJECT))
    notebook, wheel, _ = (file.parent / a["href"] for a in parsed(file).select("a[download]"))
    committed = PROJECT.root / "notebooks" / notebook_path(page.docname)
    assert notebook.read_bytes() == committed.read_bytes()
    assert wheel.name == PROJECT.wheel_name


@each(CHAPTERS)
def test_chapter_has_its_figures_and_folded_solutions(built_site, page):
    html = parsed(built_site / f"{page.docname}.html")
    assert len(html.select(".lb-figure")) >= 6
    assert len(html.select(".explorable")) >= (4 if page.part.startswith("V.") else 2)
    solutions = [d for d in html.select("details:not([open])") if d.summary.text == "Solution"]
    assert len(solutions) == len(html.select(".exercise, .workbench"))
    for figure in html.select(".lb-figure"):
        assert figure.select_one("[role=img]")["aria-label"] != figure.figcaption.text


def test_site_and_notebooks_number_equations_and_exercises_alike(built_site):
    references = References(PROJECT, PAGES)
    for label, (docname, number) in references.equations.items():
        equation = parsed(built_site / f"{docname}.html").find(id=f"equation-{label}")
        assert equation.select_one(".eqno").text.startswith(f"({number})")
    for label, (docname, number) in references.exercises.items():
        exercise = parsed(built_site / f"{docname}.html").find(id=label)
        assert exercise.select_one(".caption-number").text.strip() == f"Exercise {number}"


def test_one_download_holds_every_notebook_and_the_wheel(built_site):
    names = {f"notebooks/{notebook_path(page.docname)}" for page in PAGES}
    with ZipFile(built_site / "linbook-notebooks.zip") as archive:
        assert set(archive.namelist()) == names | {f"notebooks/{PROJECT.wheel_name}"}


@each(PAGES)
def test_maths_is_typeset_and_axe_finds_no_serious_fault_in_either_theme(visit, served, page):
    """One test, since typesetting is slow."""
    tab = visit(f"{page.docname}.html", served)
    assert tab.locator(".math:not(:has(mjx-container))").count() == 0
    assert tab.locator("mjx-merror, mjx-container [style*='color: red']").all_inner_texts() == []
    assert not re.search(r"\$|\\[a-z]{3}", tab.evaluate(PROSE))

    tab.evaluate(EMPTY_THE_FORMULAS)
    colours = {"runOnly": ["color-contrast", "link-in-text-block"]}  # all that a theme can change
    for theme, rules in ("light", {}), ("dark", colours):
        tab.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        faults = (
            Axe().run(tab, {"include": ["article"]}, AXE_OPTIONS | rules).response["violations"]
        )
        serious = [fault for fault in faults if fault["impact"] in ("serious", "critical")]
        assert [(theme, f["id"], node["html"]) for f in serious for node in f["nodes"]] == []

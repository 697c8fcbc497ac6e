"""The PDF of the whole book."""

import io
import re
import subprocess
import sys

import pytest
from pypdf import PdfReader

from book_pages import PROJECT
from linbook._commands import BookError
from linbook._language import Language, find_language, speaking
from linbook.cli import main
from linbook.publish._editions import editions
from linbook.publish._pdf import _print, open_for_print, whole_book
from small_book import small_book, translate

PAST_THE_MARGIN = """() => [...document.querySelectorAll("mjx-math, table, pre, .lb-panel, code")]
    .filter(box => box.getBoundingClientRect().right > document.body.clientWidth + 1)
    .map(box => box.closest("section").id)"""
DEAD_ENDS = """() => [
    ...[...document.querySelectorAll("a[href^='#']")].map(a => a.getAttribute("href").slice(1)),
    ...[...document.querySelectorAll("[clip-path]")].map(
        g => g.getAttribute("clip-path").slice(5, -1)),
].filter(id => !document.getElementById(id))"""
PRINTED = 3  # chapters, after the front page: all of them would take CI three minutes an edition
KEEP_THE_FIRST_ARTICLES = """n => [...document.querySelectorAll("article")].slice(n)
    .forEach(article => article.remove())"""


@pytest.mark.slow
@pytest.mark.parametrize("language", editions(PROJECT), ids=lambda language: language.code)
def test_nothing_is_clipped_or_folded_and_the_contents_find_the_chapters(
    browser, built_site, tmp_path, language
):
    """One test, since laying out the whole book is slow."""
    with speaking(language), browser.new_page() as page:
        (tmp_path / "book.html").write_text(whole_book(PROJECT), encoding="utf-8")
        open_for_print(page, tmp_path / "book.html")
        assert page.evaluate(PAST_THE_MARGIN) == []
        assert page.evaluate(DEAD_ENDS) == []
        assert page.locator("details:not([open]), .math:not(:has(mjx-container))").count() == 0
        assert page.locator(".explorable output:visible").count() >= 47
        page.evaluate(KEEP_THE_FIRST_ARTICLES, PRINTED + 1)
        pages = PdfReader(io.BytesIO(_print(page))).pages

    contents = "\n".join(page.extract_text() for page in pages[:8])
    entries = re.findall(r"(?m)^(\d+\. \w+?)\b.*?(\d+)$", contents)[:PRINTED]
    assert len(entries) == PRINTED and "\0" not in contents, "a glyph is missing"
    for opening, number in entries:
        text = pages[int(number) - 1].extract_text()
        assert opening in text[:80] and re.search(rf"\b{number}\b", text)
        assert "\\(" not in text, "the maths is not typeset"


@pytest.mark.slow
def test_the_command_builds_and_prints_a_translated_book(tmp_path):
    project = small_book(tmp_path, c06="# 6. Ridge")
    translate(project, find_language("zh"), {"6. Ridge": "6. 岭回归"})
    (tmp_path / "node_modules").symlink_to(PROJECT.root / "node_modules")  # for the font
    command = [sys.executable, "-m", "linbook", "pdf", "--language", "zh", "--out", "a.pdf"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert "岭回归" in PdfReader(tmp_path / "a.pdf").pages[-1].extract_text()


@pytest.mark.slow
def test_a_script_that_no_font_has_is_refused(browser, tmp_path):
    (tmp_path / "a.html").write_text(
        "<script>MathJax = {startup: {promise: Promise.resolve()}}</script>"
    )
    unassigned = Language("xx", "\U000d0f00\U000d0f01", "xx", "xx")
    with (
        speaking(unassigned),
        browser.new_page() as page,
        pytest.raises(BookError, match="No font"),
    ):
        open_for_print(page, tmp_path / "a.html")


def test_a_missing_browser_or_extra_gets_one_line(monkeypatch, capsys):
    monkeypatch.setenv("LINBOOK_CHROMIUM", "no such browser")
    assert main(["pdf"]) == 1
    for module in "pypdf", "otter":
        monkeypatch.setitem(sys.modules, module, None)
    assert main(["pdf"]) == main(["assign", "a.md", "--out", "a"]) == 1
    browser, pdf, coursework = capsys.readouterr().err.splitlines()
    assert "Chromium was not found" in browser and "[pdf]" in pdf and "[coursework]" in coursework

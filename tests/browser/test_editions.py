"""The Chinese site, against the English one and as its reader meets it."""

import re
import tomllib
from functools import cache
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from book_pages import PAGES, PROJECT, each
from linbook._language import find_language

pytestmark = pytest.mark.slow

ZH = find_language("zh")
RIDGE = "book/chapters/06_ridge.html"
HAN = "[\u4e00-\u9fff]"
# Outside the paragraphs, which are many and all in one font.
MARK_CHINESE = """() => [...document.querySelectorAll(":not(article p, article p *)")]
    .filter(tag => [...tag.childNodes].some(node => /\\p{Script=Han}/u.test(node.data ?? "")))
    .map(tag => (tag.dataset.chinese = tag.textContent.slice(0, 30)))"""


@cache
def article(file):
    html = re.sub(r"<svg.*?</svg>", "", file.read_text(encoding="utf-8"), flags=re.DOTALL)
    return BeautifulSoup(html[html.index("<article") : html.rindex("</article>")], "html.parser")


def skeleton(page):
    """What the editions must share."""
    return {
        "anchors": [tag["id"] for tag in page.select("section[id], div.math[id], .question")],
        "figures": [tag.get("id") for tag in page.select(".lb-figure, .playground, .workbench")],
        "code": [tag.text for tag in page.select(".cell_input pre")],
        "links": {tag["href"] for tag in page.select("a.reference:not(.bibtex-citation a)")},
        "citations": {tag["title"] for tag in page.select(".bibtex-citation a")},
        "maths": {
            " ".join(re.sub(r"\\text\{.*?\}", "", tag.text).split()) for tag in page.select(".math")
        },
    }


@each(PAGES)
def test_both_editions_have_the_same_anchors_code_maths_and_links(built_site, page):
    english, chinese = (article(built_site / f / f"{page.docname}.html") for f in ("", "zh"))
    assert skeleton(chinese) == skeleton(english)


@each([page for page in PAGES if "library" not in page.docname])
def test_no_english_sentence_or_stray_mark_is_left(built_site, page):
    html = article(built_site / "zh" / f"{page.docname}.html")
    prose = BeautifulSoup(str(html), "html.parser")
    for part in prose.select(
        "pre, code, script, .math, .citation, .bibtex-citation, table.dataframe, em, cite"
    ):
        part.extract()
    labels = [tag[name] for name in ("aria-label", "title") for tag in prose.select(f"[{name}]")]
    texts = [tag.text for tag in prose.select("p, h1, h2, h3, summary, button, label, figcaption")]
    english = [
        t for t in texts + labels if re.search("[a-z]+ [a-z]+ [a-z]", t) and not re.search(HAN, t)
    ]
    assert [text for text in english if "glossary" not in page.docname] == []
    assert not re.search(rf"\*\*|\$|{ZH.untranslated}", prose.text)


@pytest.mark.parametrize(("start", "other"), [("", "zh/"), ("zh/", "")])
def test_the_switch_leads_to_the_section_that_is_being_read(visit, built_site, start, other):
    tab = visit(f"{start}{RIDGE}#the-closed-form", maths=False)
    tab.evaluate("document.getElementById('a-rounder-bowl').scrollIntoView({behavior: 'instant'})")
    tab.mouse.wheel(0, 300)
    tab.locator("a.lb-language").dispatch_event("click")
    tab.wait_for_url(f"{built_site.as_uri()}/{other}{RIDGE}#a-rounder-bowl")
    assert tab.locator("html").get_attribute("lang") == ("zh-CN" if other else "en")


def test_the_switch_keeps_a_search(visit, built_site):
    tab = visit("search.html?q=ridge")
    tab.click("a.lb-language")
    tab.wait_for_url(f"{built_site.as_uri()}/zh/search.html?q=ridge")


def test_the_sites_own_font_has_every_chinese_character(built_site):
    sheet = (built_site / "zh/_static/fonts.css").read_text(encoding="utf-8")
    covered = set()
    for file, ranges in re.findall(r"url\((\S+)\).*\s+unicode-range: (.*);", sheet):
        assert (built_site / "zh/_static" / file).is_file()
        for low, high in re.findall(r"U\+(\w+)(?:-(\w+))?", ranges):
            covered.update(map(chr, range(int(low, 16), int(high or low, 16) + 1)))
    catalogues = [*PROJECT.root.glob("book/locale/zh/**/*.po"), *PROJECT.package.rglob("*.po")]
    text = "".join(path.read_text(encoding="utf-8") for path in catalogues)
    assert set(re.findall("[\u3000-\u9fff\uff00-\uffef]", text)) - covered == set()


@pytest.mark.parametrize(
    "path", ["book/index", "book/appendices/clinic", "book/chapters/12_evaluation"]
)
def test_no_chinese_character_is_drawn_as_a_box(visit, path):
    tab = visit(f"zh/{path}.html")
    tab.evaluate("document.body.offsetHeight; document.fonts.ready.then(() => null)")
    texts = tab.evaluate(MARK_CHINESE)
    tools = tab.context.new_cdp_session(tab)
    for command in "DOM.enable", "CSS.enable":
        tools.send(command)
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    nodes = tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": "[data-chinese]"})
    boxed = []
    for node, text in zip(nodes["nodeIds"], texts, strict=True):
        fonts = tools.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]
        if fonts and not any(re.search("SC|YaHei|CJK", font["familyName"]) for font in fonts):
            boxed.append(text)
    assert len(texts) > 50 and boxed == []


def test_search_finds_chinese_and_english_alike(visit):
    queries = tomllib.loads(Path(__file__).with_name("search_queries.toml").read_text("utf-8"))
    tab, wrong = visit("zh/search.html"), {}
    for query, right in (queries["queries"] | queries["chinese"]).items():
        tab.eval_on_selector(
            ".lb-search form", "(form, q) => { form.q.value = q; form.requestSubmit(); }", query
        )
        tab.wait_for_selector("#search-results[aria-busy=false] li")
        first = tab.locator("#search-results li").first
        page, anchor = first.locator("a").get_attribute("href").split("/")[-1].split(".html")
        if (page + anchor if first.locator(".lb-place").count() else page) not in right:
            wrong[query] = page + anchor
        assert re.search(HAN, first.inner_text())
    assert wrong == {}

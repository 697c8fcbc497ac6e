"""The decks in a browser, opened from the site's folder with no server."""

import io
from pathlib import Path

import pytest
from pypdf import PdfReader

from book_pages import CHAPTERS, PROJECT, each
from linbook.publish._editions import editions
from linbook.publish.slides._decks import read_deck
from linbook.publish.slides._html import deck_path
from tools.slides import faults_of, measure_deck, resize, wait_for_deck

pytestmark = pytest.mark.slow
RIDGE = next(page for page in CHAPTERS if Path(page.docname).name == "06_ridge")
ANCHORS = [heading.anchor for heading in read_deck(PROJECT, RIDGE).headings]


@pytest.fixture
def open_deck(browser, built_site):
    """Any error, missing file or request outside the site fails the test."""
    faults, contexts, top = [], [], built_site.as_uri()

    def open_it(path=deck_path(RIDGE.docname), **options):  # noqa: B008
        contexts.append(browser.new_context(**options))
        tab = contexts[-1].new_page()
        contexts[-1].route(
            lambda url: not url.startswith(top),
            lambda route: faults.append(route.request.url) or route.abort(),
        )
        tab.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        tab.on("console", lambda log: log.type == "error" and faults.append(log.text))
        tab.goto(f"{top}/{path}")
        wait_for_deck(tab)
        return tab

    yield open_it
    for context in contexts:
        context.close()
    assert faults == []


def go_to(tab, selector):
    """Show the first slide that has such a thing, and return the thing."""
    tab.evaluate(
        "s => Reveal.slide(Reveal.getSlides().findIndex(slide => slide.querySelector(s)), 0, -1)",
        f".lb-body {selector}",
    )
    return tab.locator(f".present .lb-body {selector}").first


def place(tab):
    return tab.evaluate("[Reveal.getIndices().h, Reveal.getIndices().f ?? -1, Reveal.isOverview()]")


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


@pytest.mark.parametrize("language", editions(PROJECT), ids=lambda language: language.code)
@each(CHAPTERS)
def test_every_slide_fits_and_can_be_read(open_deck, page, language):
    tab = open_deck(language.folder + deck_path(page.docname))
    measures = measure_deck(tab)
    assert faults_of(measures) == []
    anchors = [heading.anchor for heading in read_deck(PROJECT, page).headings]
    assert [slide["id"] for slide in measures["4:3"]] == anchors
    assert tab.get_attribute("html", "lang") == language.tag


def test_a_slide_that_does_not_fit_is_found(open_deck):
    tab = open_deck()
    spoilers = {
        "too tall": "<p>A line</p>" * 30,
        "too wide": f"<pre>{'x' * 200}</pre>",
        "px is below": "<p style='font-size: 12px'>Small</p>",
        "MathJax: Missing": r"<span class='math'>\(\frac a\)</span>",
        "MathJax: unknown": r"<span class='math'>\(\nonesuch\)</span>",
    }
    # Every other slide, since showing one sets the formulas of the next.
    for index, (fault, html) in zip(range(10, 20, 2), spoilers.items(), strict=True):
        body = tab.locator(".lb-body").nth(index)
        body.evaluate("(body, html) => body.innerHTML = html", html)
        assert fault in " ".join(tab.evaluate(f"measureSlide({index})")["faults"])


def test_a_control_keeps_its_keys_and_a_clicker_still_turns_the_page(open_deck):
    tab = open_deck()
    slider = go_to(tab, ".explorable input[type=range]")
    start, picture = place(tab), tab.inner_html(".present .lb-panels")
    slider.focus()
    press(tab, "Home", "End", "ArrowLeft", "Space", "3")
    assert int(slider.input_value()) == int(slider.get_attribute("max")) - 1
    assert place(tab) == start and tab.inner_html(".present .lb-panels") != picture
    press(tab, "Escape")
    assert place(tab) == start
    press(tab, "ArrowRight")
    assert place(tab)[0] == start[0] + 1

    for selector in (
        ".explorable input",
        ".pg-card select",
        ".point[tabindex='0']",
        ".lb-choice input",
    ):
        go_to(tab, selector).focus()
        start = place(tab)
        press(tab, "ArrowDown", "ArrowRight", "Home")
        assert place(tab) == start, selector
        press(tab, "PageDown")
        assert place(tab) > start, selector

    go_to(tab, ".lb-step")
    assert tab.locator(".present .lb-step.visible").count() == 0
    press(tab, "Space")
    assert tab.locator(".present .lb-step.visible").count() == 1


def test_a_point_follows_the_pointer_on_a_scaled_slide_and_only_a_swipe_elsewhere_pages(open_deck):
    tab = open_deck(has_touch=True)
    resize(tab, 1024, 768)
    point = go_to(tab, ".point[tabindex='0']")
    start, box = place(tab), point.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    touches = tab.context.new_cdp_session(tab)

    def swipe(x, y):
        for kind, moved in ("touchStart", 0), ("touchMove", 30), ("touchMove", 100):
            points = [{"x": x - moved, "y": y}]
            touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(x, y)
    tab.evaluate("new Promise(requestAnimationFrame)")
    assert point.bounding_box()["x"] == pytest.approx(box["x"] - 100, abs=6)
    assert place(tab) == start

    slider = go_to(tab, ".explorable input[type=range]")
    start, box = place(tab), slider.bounding_box()
    swipe(box["x"] + box["width"] - 20, box["y"] + box["height"] / 2)
    assert place(tab) == start
    swipe(600, 30)
    assert place(tab)[0] == start[0] + 1


def test_a_vote_starts_blank_and_is_not_kept(open_deck, built_site):
    tab = open_deck()
    deck, name = tab.url, go_to(tab, ".lb-vote").get_attribute("id").rpartition("_")[0]
    tab.route("**/mathjax/*.js", lambda route: route.fulfill(body=""))  # it is slow
    tab.goto((built_site / f"{RIDGE.docname}.html").as_uri())
    tab.check(f"#{name} input")
    tab.click(f"#{name} [type=submit]")
    tab.unroute("**/mathjax/*.js")
    tab.goto(deck)
    wait_for_deck(tab)
    stored = tab.evaluate("JSON.stringify(localStorage)")
    assert name in stored

    vote = go_to(tab, ".lb-vote")
    assert vote.locator(":checked, .lb-reason").count() == 0
    vote.locator("input").last.check()
    vote.locator("[type=submit]").click()
    assert vote.locator(".lb-reason").count() == 1
    vote.locator(".lb-reveal").click()
    assert vote.locator(".lb-choice[data-right=true]").count() == 1

    question = go_to(tab, ".question:not(.lb-vote)")
    press(tab, "Space")
    assert question.locator(".lb-reason[data-right=true]").first.is_visible()
    assert "progress page" not in question.inner_text()
    press(tab, "ArrowLeft")
    assert question.locator(".lb-reason").count() == 0
    assert tab.evaluate("JSON.stringify(localStorage)") == stored


def test_the_speaker_sees_the_notes_and_a_link_keeps_the_slide(open_deck):
    tab = open_deck(f"{deck_path(RIDGE.docname)}#/{ANCHORS[1]}")
    notes = " ".join(tab.locator(".present .notes").text_content().split()[:3])
    with tab.expect_popup() as opening:
        press(tab, "s")
    opening.value.wait_for_selector(f".speaker-controls-notes:has-text('{notes}')")
    opening.value.close()
    for language in editions(PROJECT)[1:]:
        tab.click(".lb-menu summary")
        tab.click(f".lb-menu a[hreflang='{language.tag}']")
        tab.wait_for_selector(f"html[lang='{language.tag}'][data-ready] #{ANCHORS[1]}.present")


@pytest.mark.parametrize("ending", ["", "?print-pdf"])
def test_a_deck_prints_one_slide_a_page_with_its_steps(open_deck, ending):
    tab = open_deck(deck_path(RIDGE.docname) + ending, color_scheme="dark")
    slides = tab.locator("section.lb-slide").evaluate_all(
        "all => all.map(s => [...s.querySelectorAll('h1, h2, .lb-why:not(:has(.math))')]"
        ".map(part => part.textContent))"
    )
    pages = PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True))).pages
    assert len(pages) == len(ANCHORS)
    for page, texts in zip(pages, slides, strict=True):
        printed = "".join(page.extract_text().split())
        for word in " ".join(texts).split():
            assert word in printed or "f" in word  # which may be printed as a ligature

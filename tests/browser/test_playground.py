"""The playground on the built site, by mouse, touch, keyboard and link."""

import re
from inspect import getmembers, isfunction

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from book_pages import PROJECT
from linbook.figures import playgrounds
from linbook.playground._words import WORDS

pytestmark = pytest.mark.slow

PAGE = "book/appendices/playground.html"
LINE, CLASSES = "#playground-regression", "#playground-classification"
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
# All that is drawn or written, with the picture's numbers apart, since they may round either way.
SHOWN = """root => {
    const paths = [...root.querySelectorAll("path")].map(path => path.getAttribute("d"));
    const centre = ring => [ring.getAttribute("cx"), ring.getAttribute("cy")];
    const rings = [...root.querySelectorAll("circle:not([r='0'])")].map(centre);
    paths.push(rings.sort());
    const numbers = paths.join().match(/-?[\\d.]+/g).map(Number);
    return [root.querySelector(".pg-cards").innerText, numbers];
}"""


@pytest.fixture
def open_playground(visit):
    def open_one(selector, query="", base=None, **options):
        options.setdefault("viewport", {"width": 1300, "height": 900})
        root = visit(PAGE + query, base, maths=False, reduced_motion="reduce", **options)
        root = root.locator(selector)
        root.evaluate("root => root.scrollIntoView({behavior: 'instant'})")
        return root

    return open_one


def on_screen(root, x, y):
    frame = root.locator(".pg-frame").bounding_box()
    return frame["x"] + frame["width"] * x / 10, frame["y"] + frame["height"] * (1 - y / 8)


def places(root):
    labels = root.locator(".point").evaluate_all("all => all.map(point => point.ariaLabel)")
    return [tuple(map(float, label.split(" at ")[1].split(","))) for label in labels]


def readout(root, key):
    return root.locator(f"[data-key={key}] dd").first


def press(root, name):
    root.get_by_role("button", name=name, exact=True).click()


def test_the_script_draws_what_python_drew_for_every_preset(browser):
    presets = [make() for name, make in getmembers(playgrounds, isfunction) if name[0] != "_"]
    tab = browser.new_page()
    tab.set_content("".join(each._bundle(each._start, None)["text/html"] for each in presets))
    roots = tab.locator(".playground").all()
    plain = [root.evaluate(SHOWN) for root in roots]
    for script in (PROJECT.package / "playground/static/playground").glob("*.js"):
        tab.add_script_tag(path=script)
    assert len(roots) >= 8
    for root, (words, numbers) in zip(roots, plain, strict=True):
        root.evaluate("root => void lbPlayground.mount(root, () => {})")
        live_words, live_numbers = root.evaluate(SHOWN)
        assert live_words == words
        np.testing.assert_allclose(live_numbers, numbers, atol=0.11)
    tab.close()


def test_without_javascript_the_fit_shows_and_nothing_pretends_to_work(open_playground):
    root = open_playground(LINE, java_script_enabled=False)
    assert root.locator(".pg-line").first.is_visible() and root.locator(".point").count() == 11
    assert root.locator(":is(button, input, select):enabled, [tabindex]").count() == 0


def test_the_mouse_drags_adds_and_removes_and_each_is_undone(open_playground):
    root, expected = open_playground(LINE), playgrounds.regression()
    mouse, start = root.page.mouse, places(root)
    mouse.move(*on_screen(root, *start[-1]))
    mouse.down()
    mouse.move(*on_screen(root, 8, 1), steps=3)
    expected.move(-1, (8, 1))
    assert readout(root, "slope").inner_text() == f"{expected.readouts()[0]['slope']:.3f}"
    mouse.move(*on_screen(root, 10.5, -0.5))
    mouse.up()
    mouse.dblclick(*on_screen(root, 2, 7))  # adds a point, and does not remove it again
    mouse.dblclick(*on_screen(root, *start[0]))
    assert places(root) == [*start[1:-1], (10, 0), (2, 7)]

    press(root, "Reset")
    assert places(root) == start
    for count in 11, 12, 11, 11:
        press(root, "Undo")
        assert len(places(root)) == count
    assert places(root) == start
    expect(root.get_by_role("button", name="Undo")).to_be_disabled()


def test_the_keyboard_does_everything_from_one_tab_stop(open_playground):
    root = open_playground(CLASSES)
    keyboard, start = root.page.keyboard, places(root)
    press(root, "Class 1")
    root.get_by_role("button", name="Clear").focus()
    for key in "Tab", "n", "ArrowRight", "Shift+ArrowUp", "Space":
        keyboard.press(key)
    expect(root.locator(":focus")).to_have_accessible_name("Point 1 of 16, class 1, at 1.6, 3.5")
    for key in "Delete", "Enter":
        keyboard.press(key)
    expect(root.locator(":focus")).to_have_accessible_name(re.compile("Point 16 of 16, class 1"))
    assert places(root)[:-1] == start[1:]
    for key in ["Control+z"] * 3 + ["Control+Shift+z"]:
        keyboard.press(key)
    expect(root.locator(":focus")).to_have_accessible_name("Point 1 of 16, class 1, at 1.6, 3.5")

    keyboard.press("Tab")
    expect(root.get_by_label("x₁")).to_be_focused()
    for typed in "2.125", "11":
        root.get_by_label("x₁").fill(typed)
        keyboard.press("Enter")
        assert places(root)[0] == (2.125, 3.5)
    expect(root.get_by_role("alert")).to_have_text("x₁ must be a number from 0 to 10.")


def test_on_a_phone_a_finger_drags_a_point_or_scrolls_and_all_is_in_view(open_playground):
    root = open_playground(CLASSES, **PHONE)
    tab, start = root.page, places(root)
    screen = tab.context.new_cdp_session(tab)

    def swipe(start, end):
        touches = [[{"x": x, "y": y}] for x, y in np.linspace(start, end, 6)]
        for kind, touch in zip(["Start", *["Move"] * 5, "End"], [*touches, []], strict=True):
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touch})

    root.locator("select").first.select_option("svm")
    root.locator("select").last.select_option("logistic")
    root.evaluate("root => root.scrollIntoView({behavior: 'instant'})")
    body, scrolled = root.locator(".pg-body").bounding_box(), tab.evaluate("scrollY")
    assert body["y"] >= 48 and body["y"] + body["height"] <= 667
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375

    swipe(on_screen(root, *start[0]), on_screen(root, 1, 7))
    tab.touchscreen.tap(*on_screen(root, 9, 1))
    assert places(root) == [(1, 7), *start[1:], (9, 1)] and tab.evaluate("scrollY") == scrolled
    swipe(on_screen(root, 5, 0.5), on_screen(root, 5, 7))
    tab.wait_for_function("before => scrollY > before", arg=scrolled)
    assert len(places(root)) == len(start) + 1


def test_a_degenerate_case_is_named_and_has_no_line(open_playground):
    root = open_playground(LINE)
    press(root, "Clear")
    for place, case in ((4, 2), "one_point"), ((4, 6), "one_x"):
        root.page.mouse.click(*on_screen(root, *place))
        expect(root.locator(".pg-note").first).to_have_text(WORDS(case))
    root.get_by_label("y", exact=True).fill("2")
    root.page.keyboard.press("Enter")
    expect(root.locator(".pg-note").first).to_have_text(WORDS("one_place"))
    expect(root.locator(".pg-stacks")).to_have_text("×2")
    assert root.locator(".pg-line").first.get_attribute("d") == ""
    assert readout(root, "slope").inner_text() == "–"


def test_a_link_under_a_sub_path_carries_the_state_and_stays_true(open_playground, served):
    permissions = ["clipboard-read", "clipboard-write"]
    root = open_playground(CLASSES, "?other=1#controls", served, permissions=permissions)
    root.locator("select").last.select_option("svm")
    root.get_by_role("slider").last.press("ArrowRight")
    root.get_by_role("checkbox").last.check()
    root.locator(".point").last.press("ArrowLeft")
    assert root.page.url.endswith("?other=1#controls")
    shared = root.evaluate(SHOWN)
    root.page.reload()
    assert root.evaluate(SHOWN) == shared

    press(root, "Copy link")
    expect(root.get_by_role("button", name="Copied")).to_be_visible()
    link = root.page.evaluate("navigator.clipboard.readText()")
    assert root.page.url == link.replace("?", "?other=1&")
    root.locator(".point").last.press("Delete")
    assert root.page.url == link.replace("?", "?other=1&").replace("_4.3,4.6,1~15", "~14")
    root.page.goto(link)
    assert root.evaluate(SHOWN) == shared


BAD_LINKS = {
    "": "link_form",
    "1~1,2_3,4~0": "link_form",
    "1~1,2~5~ridge,1,0": "link_form",
    "2~1,2~0~ridge,1,0": "link_version",
    f"1~{'_'.join(['1,2'] * 301)}~0~ridge,1,0": "link_count",
    "1~11,2~0~ridge,1,0": "link_point",
    "1~NaN,2~0~ridge,1,0": "link_point",
    "1~<img src=x>,2~0~ridge,1,0": "link_point",
    "1~1,2~0~svm,1,0": "link_model",
    "1~1,2~0~constructor,1,0": "link_model",
    "1~1,2~0~huber,0,0": "link_model",
}


def test_a_bad_link_is_named_and_opens_the_starting_state(open_playground):
    root = open_playground(LINE, "?playground-regression=1~1,2_<b>,3~0~ridge,1,0")
    reason = WORDS("link_point", number=2)
    expect(root.get_by_role("alert")).to_have_text(WORDS("bad_link", reason=reason))
    assert len(places(root)) == 11
    decode = """(root, links) => links.map(link =>
        lbPlayground.decode(link, JSON.parse(root.querySelector(".pg-spec").textContent)).fault)"""
    assert root.evaluate(decode, list(BAD_LINKS)) == list(BAD_LINKS.values())


def test_a_full_playground_says_so_and_passes_axe_in_both_themes(open_playground):
    points = "_".join(f"{i % 20 / 2},{i // 20 / 2},{int(i % 20 > 9)}" for i in range(300))
    root = open_playground(CLASSES, f"?playground-classification=1~{points}~0~logistic,0,0_svm,1,1")
    press(root, "Add a point")
    expect(root.get_by_role("alert")).to_have_text(WORDS("full", most=300))
    assert root.locator(".point[tabindex='0']").count() == 1
    for theme in "light", "dark":
        root.page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        options = {"resultTypes": ["violations"], "preload": False}
        faults = Axe().run(root.page, {"include": [CLASSES]}, options).response["violations"]
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in faults] == []


def test_a_coordinate_takes_a_decimal_comma_or_a_chinese_full_stop(open_playground):
    root = open_playground(LINE)
    field = root.locator(".pg-editor input").first
    for typed, x in {"0,15": 0.15, "0。25": 0.25, "０，３５": 0.35, "0.45": 0.45}.items():
        field.press("ControlOrMeta+a")
        field.press_sequentially(typed)
        field.press("Enter")
        assert field.input_value() == str(x) and x in dict(places(root))

"""The sliders of the built site in the machine's own Firefox, from file://.

Playwright needs a Firefox of its own making, so these tests use Mozilla's driver, Marionette.
"""

import os
import shutil
from importlib import import_module

import pytest

from book_pages import CHAPTERS, PAGES, each

pytestmark = pytest.mark.slow

# The driver is not installed on macOS, where it would force an old psutil.
marionette = (import_module if os.environ.get("CI") else pytest.importorskip)("marionette_driver")
Keys = marionette.keys.Keys

WITH_EXPLORABLES = [PAGES[0], *CHAPTERS]
MISSING = "Firefox was not found: put it on PATH, or set LINBOOK_FIREFOX to its executable."
# Marionette's profile turns most background requests off. With no names, the rest cannot start.
OFFLINE = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0}
INSTANT_SCROLLING = {"general.smoothScroll": False, "ui.prefersReducedMotion": 1}

STATES = """return [...document.querySelectorAll(".explorable")].map(figure =>
    [...figure.querySelectorAll(".lb-layer, .lb-readouts")].map(part => part.innerHTML))"""
UNCOVER = """
    document.querySelectorAll(".lb-fold").forEach(fold => fold.open = true);
    document.querySelectorAll(".bd-header-article, .skip-link").forEach(
        floating => floating.style.setProperty("display", "none", "important"))"""
TAKE_SCRIPT_ERRORS = """
    const errors = Services.console.getMessageArray().filter(message =>
        message instanceof Ci.nsIScriptError && message.category == "content javascript"
        && message.flags == message.errorFlag);
    Services.console.reset();
    return errors.map(error => error.message)"""


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    chosen = os.environ.get("LINBOOK_FIREFOX")
    names = [chosen] if chosen else ["firefox-esr", "firefox"]
    if (path := next(filter(None, map(shutil.which, names)), None)) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(MISSING)
    folder = tmp_path_factory.mktemp("firefox")
    driver = marionette.marionette.Marionette(
        app="fxdesktop",
        bin=os.path.realpath(path),
        port=0,
        headless=True,
        prefs=OFFLINE | INSTANT_SCROLLING,
        workspace=str(folder),
        gecko_log=str(folder / "gecko.log"),
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1300, height=1000)
        yield driver
    finally:
        driver.cleanup()


@pytest.fixture(scope="module")
def site(built_site, tmp_path_factory):
    """A copy without MathJax: typesetting is most of the time that a page takes to load."""
    copy = tmp_path_factory.mktemp("site") / "html"
    return shutil.copytree(built_site, copy, ignore=shutil.ignore_patterns("mathjax"))


@pytest.fixture
def firefox(driver):
    """Any script error fails the test."""
    yield driver
    with driver.using_context("chrome"):
        assert driver.execute_script(TAKE_SCRIPT_ERRORS) == []


def within(parent, selector):
    return parent.find_elements(marionette.By.CSS_SELECTOR, selector)


def wait_until(firefox, condition):
    marionette.Wait(firefox, timeout=60).until(lambda _: condition())


def load(firefox, address):
    firefox.navigate("about:blank")  # an address that differs only after # would not load anew
    firefox.navigate(address)


def explorables(firefox, address):
    load(firefox, address)
    wait_until(firefox, lambda: not within(firefox, ".explorable:not([data-ready])"))
    firefox.execute_script(UNCOVER)
    found = within(firefox, ".explorable")
    assert found
    return found


def address_of(page, site):
    return (site / f"{page.docname}.html").as_uri()


def check_every_control(firefox, figure):
    (panels,), (reset,) = within(figure, ".lb-panels"), within(figure, ".lb-reset")
    start = firefox.execute_script(STATES)
    for control in within(figure, "input, select"):
        pixels = []
        for key in Keys.HOME, Keys.END:
            control.send_keys(key)
            pixels.append(firefox.screenshot(panels, format="hash"))
        assert pixels[0] != pixels[1], f"{control.get_attribute('name')} changes no pixel"
        if value := control.get_attribute("aria-valuetext"):
            (output,) = within(figure, f"output[for='{control.get_attribute('id')}']")
            assert output.get_property("textContent") == value
        reset.send_keys(Keys.ENTER)
        assert firefox.execute_script(STATES) == start


def check_play(firefox, track):
    (slider,), (button,) = within(track, "input"), within(track, "button")
    slider.send_keys(Keys.END + 3 * Keys.ARROW_LEFT)
    assert int(slider.get_property("value")) == int(slider.get_attribute("max")) - 3
    button.send_keys(Keys.ENTER)
    wait_until(firefox, lambda: slider.get_property("value") == slider.get_attribute("max"))
    assert button.text == "Play"


@each(WITH_EXPLORABLES)
def test_every_control_changes_its_picture_reset_undoes_it_and_play_ends(firefox, site, page):
    for figure in explorables(firefox, address_of(page, site)):
        check_every_control(firefox, figure)
    for track in within(firefox, ".lb-track:has(.lb-play)"):
        check_play(firefox, track)


def test_a_link_carries_the_settings_and_a_reload_without_one_forgets_them(firefox, site):
    explorables(firefox, address_of(CHAPTERS[1], site))
    defaults = firefox.execute_script(STATES)

    def move():
        figure = within(firefox, ".explorable:has(select)")[0]
        for control in within(figure, "input, select"):
            control.send_keys(Keys.END)
        return figure

    move()
    firefox.refresh()  # Firefox would restore a form's values, but not the picture that they gave
    wait_until(firefox, lambda: not within(firefox, ".explorable:not([data-ready])"))
    assert firefox.execute_script(STATES) == defaults

    within(move(), ".lb-share")[0].send_keys(Keys.ENTER)
    wait_until(firefox, lambda: "lb-figure=" in firefox.get_url())
    moved, link = firefox.execute_script(STATES), firefox.get_url()
    assert moved != defaults
    for address, expected in (link, moved), (link.replace("#", "x#"), defaults):
        explorables(firefox, address)
        assert firefox.execute_script(STATES) == expected


def test_without_javascript_the_default_state_shows(firefox, site):
    address = address_of(CHAPTERS[0], site)
    explorables(firefox, address)
    defaults = firefox.execute_script(STATES)
    with firefox.using_prefs({"javascript.enabled": False}):
        load(firefox, address)
        assert firefox.execute_script(STATES) == defaults
        assert within(firefox, ".explorable svg")[0].is_displayed()
        assert not within(firefox, ".explorable :is(input, select, button):enabled")


def test_code_typed_into_a_workbench_can_be_stopped_and_then_passes(firefox, served):
    load(firefox, f"{served}/{CHAPTERS[0].docname}.html#wb-fit-a-line")
    firefox.execute_script(UNCOVER)
    (bench,) = within(firefox, "#wb-fit-a-line")
    firefox.execute_script("arguments[0].scrollIntoView()", [within(bench, ".wb-code")[0]])
    wait_until(firefox, lambda: within(bench, ".cm-content"))

    def run(code, told):
        (editor,) = within(bench, ".cm-content")
        editor.click()
        keys = firefox.actions.sequence("key", "keyboard").key_down(Keys.CONTROL).send_keys("a")
        keys.key_up(Keys.CONTROL).send_keys(code).perform()
        assert editor.text == code
        within(bench, ".wb-run")[0].send_keys(Keys.ENTER)
        wait_until(firefox, lambda: told in within(bench, ".wb-controls")[0].text)

    run("while True: print(6 * 7)", "42")
    within(bench, ".wb-stop")[0].send_keys(Keys.ENTER)
    wait_until(firefox, lambda: within(bench, ".wb-status")[0].text == "Stopped.")
    slope = "(w := np.ptp(x) and np.cov(x, y)[0, 1] / x.var(ddof=1))"
    run(f"import numpy as np; fit_a_line = lambda x, y: ({slope}, (y - w * x).mean())", "All 5")
    assert within(bench, ".wb-results svg")[0].is_displayed()


def test_a_playground_follows_a_link_the_mouse_and_the_keyboard(firefox, site):
    link = "?playground-regression=1~2,2_5,4~1~least-squares,0,0#playground-regression"
    load(firefox, (site / "book/appendices/playground.html").as_uri() + link)
    wait_until(firefox, lambda: len(within(firefox, "#playground-regression .point")) == 2)
    (root,) = within(firefox, "#playground-regression")
    (frame,), (slope,) = within(root, ".pg-frame"), within(root, ".pg-first [data-key=slope] dd")
    assert slope.text == "0.667"

    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(0, 0, origin=frame).pointer_down()  # the centre is the point (5, 4)
    mouse.pointer_move(0, round(frame.rect["height"] / 4), origin=frame).pointer_up().perform()
    assert float(slope.text.replace("−", "-")) == pytest.approx(0, abs=0.02)
    keys = firefox.actions.sequence("key", "keyboard")
    keys.key_down(Keys.DELETE).key_up(Keys.DELETE).perform()
    assert within(root, ".pg-note")[0].get_attribute("data-case") == "one_point"


def test_from_a_file_a_miss_reaches_the_progress_page_and_clearing_reaches_back(firefox, site):
    """Firefox gives each file a store of its own, and the editions share one all the same."""
    chapter, field = address_of(CHAPTERS[0], site), "#q-ls-loss-of-a-line input"
    load(firefox, chapter)
    within(firefox, field)[0].send_keys("10/3" + Keys.ENTER)
    assert "That is the MSE" in within(firefox, "#q-ls-loss-of-a-line [role=status]")[0].text
    firefox.switch_to_frame(within(firefox, "iframe[src$='relay.html']")[0])
    wait_until(firefox, lambda: firefox.execute_script("return window.localStorage.length"))
    firefox.switch_to_frame()

    load(firefox, (site / "zh/book/appendices/progress.html").as_uri())
    wait_until(firefox, lambda: within(firefox, "[data-part=missed] .question"))
    within(firefox, "[data-part=file] button")[-1].send_keys(Keys.ENTER)
    firefox.switch_to_alert().accept()
    wait_until(firefox, lambda: not within(firefox, "[data-part=missed] .question"))

    load(firefox, chapter)
    wait_until(firefox, lambda: within(firefox, field)[0].get_property("value") == "")


def test_search_works_from_a_file(firefox, site):
    load(firefox, (site / "search.html").as_uri() + "?q=条件数")
    wait_until(firefox, lambda: within(firefox, "#search-results mark"))
    first = within(firefox, "#search-results a")[0]
    assert first.get_property("href").endswith("04_conditioning.html#the-condition-number")

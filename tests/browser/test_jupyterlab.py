import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from book_pages import PROJECT
from linbook.publish._pages import KERNEL
from tools.lab import notebook_in_lab

pytestmark = pytest.mark.slow

OUTLINES = (
    "layers => layers.map(l => [...l.querySelectorAll('path')].map(p => p.getAttribute('d')))"
)


def test_a_slider_in_jupyterlab_draws_what_the_site_draws(browser, visit):
    on_site = visit("book/chapters/01_least_squares.html").locator(".explorable").first
    on_site.locator("input").first.press("ArrowRight")

    notebook = nbformat.read(PROJECT.root / "notebooks/01_least_squares.ipynb", as_version=4)
    notebook.cells = notebook.cells[:4]  # as far as the first figure and its folded answer
    with notebook_in_lab(browser, nbformat.writes(notebook)) as lab:
        figure = lab.locator(".explorable")
        figure.locator(".lb-readout").first.wait_for()
        before = figure.locator(".lb-readouts").inner_text()
        figure.get_by_role("slider").first.press("ArrowRight")

        readouts = figure.locator(".lb-readouts")
        expect(readouts).to_have_text(
            on_site.locator(".lb-readouts").text_content(), timeout=30_000
        )
        drawn = [view.locator(".lb-layer").evaluate_all(OUTLINES) for view in (figure, on_site)]
        assert drawn[0] == drawn[1]
        assert lab.locator(".lb-panel").count() == 2
        assert lab.locator(".jp-MarkdownOutput details:not([open])").count() == 1

        figure.get_by_role("button", name="Reset").click()
        expect(readouts).to_have_text(before, use_inner_text=True, timeout=30_000)


# Each text of the widgets, with how much lighter it is than what lies behind it, out of 255.
LIGHTER_BY = """figure => {
    const red = colour => +colour.match(/[\\d.]+/)[0];
    const behind = element => {
        const colour = getComputedStyle(element).backgroundColor;
        return colour.startsWith("rgba") ? behind(element.parentElement) : colour;
    };
    const texts = `.widget-label, .widget-readout, select, button,
        .lb-title, .lb-readout, .lb-caption, .lb-panel`;
    return [...figure.querySelectorAll(texts)].filter(e => e.checkVisibility()).map(e =>
        [e.getAttribute("class"), red(getComputedStyle(e).color) - red(behind(e))]);
}"""
# What each host does to say that its theme is dark. Its widgets' own colours stay light.
DARK_HOSTS = {
    "VS Code": "document.body.className = 'vscode-dark'",
    "VS Code, high contrast": "document.body.className = 'vscode-high-contrast'",
    "Colab": "document.body.className = ''; document.documentElement.setAttribute('theme', 'dark')",
}
EVERY_CONTROL = """
from linbook.explore import Choice, Explorable, Slider
Explorable(
    title="A line", caption="It tilts.", setup=lambda ax: ax.plot([0, 3]),
    controls={"a": Slider("Slope", [1, 2, 3], play=True), "kind": Choice("Kind", ["-", ":"])},
    draw=lambda ax, a, kind: ax.plot([0, a], kind) and {"Twice": 2 * a},
)"""


def test_widgets_work_and_their_words_follow_the_panel_in_every_host(browser):
    notebook = new_notebook(cells=[new_code_cell(EVERY_CONTROL)], metadata={"kernelspec": KERNEL})
    with notebook_in_lab(browser, nbformat.writes(notebook)) as lab:
        figure = lab.locator(".explorable")
        figure.get_by_role("slider").press("ArrowRight")
        expect(figure.locator(".lb-readout")).to_have_text("Twice 4", timeout=30_000)

        in_light = figure.evaluate(LIGHTER_BY)
        assert len(in_light) >= 10 and [text for text in in_light if text[1] > -150] == []
        for host, darken in DARK_HOSTS.items():
            lab.evaluate(darken)
            assert [text for text in figure.evaluate(LIGHTER_BY) if text[1] < 150] == [], host

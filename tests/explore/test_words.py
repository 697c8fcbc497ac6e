"""Ids and keys identify. Words are only shown, so they are free to change."""

import ast
import json
from collections import Counter

import pytest
from bs4 import BeautifulSoup

from book_pages import PROJECT
from linbook.explore import Choice, Slider, _markup, flag
from small_explorable import explorable, in_notebook, on_site


@pytest.fixture(autouse=True)
def new_page(monkeypatch):
    monkeypatch.setattr(_markup, "_anchors_on_page", Counter())


def published(figure):
    return BeautifulSoup(on_site(figure), "html.parser").figure


def link_keys(html):
    return {control["name"]: json.loads(control["data-keys"]) for control in html.select("[name]")}


def with_a_menu(**changes):
    return explorable(
        controls={
            "a": Slider("Slope", [1, 2], format="step {}".format, play=True),
            "kind": Choice("Kind", ["plain", "bold"]),
        },
        draw=lambda ax, a, kind: flag(ax, "Steep") or {"Twice": 2 * a, "Drawn": kind},
        **changes,
    )


@pytest.mark.parametrize(
    ("title", "anchor"),
    [
        ("Descent on a parabola", "figure-descent-on-a-parabola"),
        ("How large is λ, in ℓ₁ or XᵀX?", "figure-how-large-is-in-or-x-x"),
        ("Naïve snake_case", "figure-na-ve-snake-case"),
        ("学习率的影响", "figure-学习率的影响"),
        ("L2 惩罚：路径", "figure-l2-惩罚-路径"),
        ("Шаг спуска", "figure-шаг-спуска"),
        ("???", "figure-untitled"),
    ],
)
def test_without_an_id_the_title_gives_one(title, anchor):
    assert published(explorable(title=title))["id"] == anchor


def test_the_anchor_is_the_id_and_only_copies_are_counted():
    anchors = [published(explorable(id=id, title="直线"))["id"] for id in ("up", "down", "up")]
    assert anchors == ["figure-up", "figure-down", "figure-up--2"]


def test_every_figure_of_the_book_states_its_id():
    ids = {}
    for file in (PROJECT.package / "figures").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "Explorable":
                ids[f"{file.name}:{node.lineno}"] = "id" in [word.arg for word in node.keywords]
    assert ids and [place for place, has_id in ids.items() if not has_id] == []


def test_labels_change_what_is_shown_and_no_key():
    figure = with_a_menu(labels={"Twice": "Double", "plain": "thin", "step 1": "first"})
    html, view = published(figure), in_notebook(figure)
    assert [item.text for item in html.select(".lb-readout")] == ["Double 2", "Drawn thin"]
    assert [item.text for item in html.select("output, option")] == ["first", "thin", "bold"]
    assert [control.label for control in view.inputs] == ["first", "thin"]
    assert "Double <b>2</b>" in view.readouts.value
    assert link_keys(html) == {"a": ["step 1", "step 2"], "kind": ["plain", "bold"]}
    assert figure.readouts(kind="plain") == {"Twice": 2, "Drawn": "plain"}

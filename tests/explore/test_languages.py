"""A figure's words follow the reader's language. Its keys and numbers do not."""

import json
import re
from collections import Counter

import polib
import pytest
from bs4 import BeautifulSoup

from figure_fit import new_misfits
from linbook import _language
from linbook._display import PAGE_VARIABLE, keep_current_language, messages_in
from linbook._language import find_language, speaking
from linbook.explore import Choice, Slider, Still, _markup, _vocabulary, flag
from linbook.explore._badge import wrapped
from linbook.explore._messages import message_of, verbatim
from small_explorable import explorable, in_notebook

ZH = find_language("zh")
WORDS = {
    "A line": "直线",
    "Rising": "上升",
    "Height": "高度",
    "low": "低",
    "high": "非常非常非常高",
    "{0} points": "{0} 个点",
    "slope {0} of {1}": "{1} 中的斜率 {0}",
    "Steep": "陡峭",
    "Slope": "斜率",
    "Kind": "种类",
    "step {0}": "第 {0} 步",
    "plain": "普通",
    "bold": "加粗",
    "Twice": "两倍",
    "Drawn": "样式",
    "It tilts.": "它会倾斜。",
}


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Replaces the pages' catalogues. The engine's own is the real one."""
    real = _language.package_catalogue

    def place(domain, language):
        return tmp_path / f"{domain}.po" if "/" in domain else real(domain, language)

    def forget():
        _language.translations.cache_clear()
        _vocabulary._every_page.cache_clear()

    def write(page, words):
        catalogue = polib.POFile()
        catalogue.extend(polib.POEntry(msgid=key, msgstr=words[key]) for key in words)
        catalogue.save(tmp_path / "figures" / f"{page}.po")
        forget()

    (tmp_path / "figures").mkdir()
    for module in _language, _vocabulary:
        monkeypatch.setattr(module, "package_catalogue", place)
    monkeypatch.setattr(_markup, "_anchors_on_page", Counter())
    write("lines", WORDS)
    yield write
    forget()


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("LINBOOK_VIEW", "site")
    monkeypatch.setenv(PAGE_VARIABLE, "lines")


def wordy(calls=None, **changes):
    def setup(ax):
        ax.plot([0, 1], [0, 1], label="2 points")
        ax.set(ylim=(0, 4), title="Rising", ylabel="Height", xlabel="w₁ = 3")
        ax.set_yticks([0, 4], ["low", "high"])
        ax.legend()

    def draw(ax, a, kind):
        if calls is not None:
            calls.append((a, kind))
        ax.plot([0, 1], [0, a])
        ax.annotate(f"slope {a} of 2", (0.5, 1), (0.5, 2), arrowprops={})
        if a == 2:
            flag(ax, "Steep")
        return {"Twice": 2 * a, "Drawn": kind}

    controls = {
        "a": Slider("Slope", [1, 2], 2, format="step {}".format, play=True),
        "kind": Choice("Kind", ["plain", "bold"]),
    }
    return explorable(controls=controls, setup=setup, draw=draw, **changes)


def editions(figure):
    data, metadata = figure._for_the_site()
    output = {"data": data, "metadata": dict(metadata)}
    with speaking(ZH):
        keep_current_language(output)
    return data["text/html"], output["data"]["text/html"]


def shown(view):
    boxes = [box.value for box in view.widget.children if hasattr(box, "value")]
    html = BeautifulSoup("".join([*boxes, view.readouts.value]), "html.parser")
    controls = [control.description + control.label for control in view.inputs]
    return " ".join([html.get_text(" "), *controls, view.reset.description])


def has_english(text):
    return re.search("[A-Za-z]{2}", text.replace("JavaScript", ""))


def test_the_site_draws_a_state_once_and_changes_every_word_and_no_key(write, site):
    calls = []
    english, chinese = (BeautifulSoup(h, "html.parser").figure for h in editions(wordy(calls)))
    assert len(calls) == len(set(calls)) == 4
    assert "Steep" in english.get_text() and "2 中的斜率 2" in chinese.get_text()
    assert not has_english(chinese.get_text() + chinese.select_one("[role=img]")["aria-label"])
    assert json.loads(chinese.input["data-texts"]) == ["第 1 步", "第 2 步"]
    assert english["id"] == chinese["id"] == "figure-a-line"
    for name in "name", "data-keys", "data-key":
        ours, theirs = ([e[name] for e in html.select(f"[{name}]")] for html in (english, chinese))
        assert ours and ours == theirs


def test_a_page_lists_its_messages_in_reading_order(write, site):
    messages = messages_in({"metadata": wordy()._for_the_site()[1]})
    assert list(messages) == list(WORDS)
    assert messages["{0} points"] == "a-line, legend (2)"


def test_wider_ticks_move_the_axes_and_the_marks_in_that_language_alone(write):
    figure, alone = wordy(), wordy()
    with speaking(ZH):
        chinese = figure._frame([0, 0])
        (picture,) = figure._scene.svgs(chinese.layers, "p")
    assert figure._frame([0, 0]) == alone._frame([0, 0])
    assert figure._scene.svgs(None, "p") == alone._scene.svgs(None, "p")
    (edge,) = set(re.findall(r'<rect x="(\d+)"', picture))  # of the background and of the layer
    assert int(edge) > int(re.search(r'<rect x="(\d+)"', alone._frame([0, 0]).layers[0])[1]) + 300


def test_a_notebook_finds_the_page_of_a_figure_made_before_the_language_was_chosen(write):
    write("another", {"Height": "身高", "Another caption.": "另一幅图。"})
    figure, still = wordy(), Still(lambda ax: ax.set_title("Height"), caption="Another caption.")
    assert "Height" in shown(in_notebook(figure))
    with speaking(ZH):
        view = in_notebook(figure)
        assert "身高" in still._repr_mimebundle_()["text/html"]
        assert figure.readouts() == {"Twice": 4, "Drawn": "plain"}
    view.inputs[0].index = 0
    assert "高度" in shown(view) and "2 中的斜率 1" in shown(view) and not has_english(shown(view))


def test_a_readers_own_figure_and_names_stay_as_written(write):
    with speaking(ZH):
        own = shown(in_notebook(wordy(caption="Mine {0} {x}.")))
        named = Still(lambda ax: ax.set_title(verbatim("Height")), caption="It tilts.")
        html = named._repr_mimebundle_()["text/html"]
    assert all(text in own for text in ["Height", "slope 2 of 2", "Steep", "Mine {0} {x}.", "重置"])
    assert ">Height<" in html and "它会倾斜。" in html


def test_a_missing_or_broken_translation_shows_the_english(write, site):
    write("lines", {"Height": "高度", "{0} points": "{1} 个点"})
    assert all(text in editions(wordy())[1] for text in [">高度<", ">2 points<", ">Rising<"])


def test_the_fit_check_sees_clipping_and_overlap(write, site):
    assert new_misfits(*editions(wordy())) == []
    write("lines", WORDS | {"Rising": "长" * 40, "slope {0} of {1}": "{0}{1}" + "\n行" * 12})
    found = new_misfits(*editions(wordy()))
    assert f"“{'长' * 40}” is clipped" in found and any("overlaps" in each for each in found)


@pytest.mark.parametrize(
    ("text", "message", "values"),
    [
        (
            "From −1,200.5 to 3×10⁻⁴, or 95%.",
            "From {0} to {1}, or {2}.",
            ("−1,200.5", "3×10⁻⁴", "95%"),
        ),
        ("The L2 norm of s12 and w₁", "The L2 norm of s12 and w₁", ()),
        (f"Predicted {verbatim('top 10')}", "Predicted {0}", (verbatim("top 10"),)),
        ("λ = 0.1", "", ("0.1",)),
    ],
)
def test_numbers_and_names_become_fields(text, message, values):
    assert message_of(text) == (message, values)


def test_a_badge_breaks_between_hanzi_but_not_before_punctuation_or_in_a_word():
    assert (
        wrapped("一二三四五六七八九，十一二三四五六七") == "一二三四五六七八九，\n十一二三四五六七"
    )
    assert wrapped("一二三四五六七 SMOTE 八九十一二三四") == "一二三四五六七 SMOTE\n八九十一二三四"

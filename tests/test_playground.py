"""A playground as Python sees it. tests/browser holds the tests of its script."""

import json
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from sklearn.linear_model import LinearRegression

from linbook._language import find_language, speaking
from linbook.figures import playgrounds
from linbook.playground import Playground

X, Y = [1, 3, 6, 8], [2, 5, 4, 7]
CLASSES = {"X": [(1, 1), (5, 2), (3, 6), (3, 3)], "y": [0, 0, 0, 1], "models": "lda"}


@pytest.fixture
def shown(monkeypatch):
    """Returns what a playground hands to IPython."""

    def show(playground, view):
        displayed = []
        monkeypatch.setenv("LINBOOK_VIEW", view)
        monkeypatch.setattr("IPython.display.display", lambda thing, **_: displayed.append(thing))
        playground._ipython_display_()
        (thing,) = displayed
        return BeautifulSoup(thing["text/html"], "html.parser") if view == "site" else thing

    return show


def test_the_readouts_are_those_of_refitting_without_the_point():
    (readouts,) = Playground(X, Y, selected=1).readouts()
    x, y = np.c_[X], np.array(Y)
    full = LinearRegression().fit(x, y)
    rest = LinearRegression().fit(np.delete(x, 1, axis=0), np.delete(y, 1))
    r = y - full.predict(x)
    assert readouts["slope"] == pytest.approx(full.coef_[0])
    assert readouts["objective"] == pytest.approx(np.mean(r**2) / 2)
    assert readouts["leverage"] == pytest.approx(1 - r[1] / (y - rest.predict(x))[1])
    assert readouts["cook"] == pytest.approx(
        np.sum((full.predict(x) - rest.predict(x)) ** 2) / (r @ r)
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": X}, "both X and y"),
        ({"X": X, "y": Y[:3]}, "X has 4 rows"),
        ({"X": [1, np.nan], "y": [1, 2]}, "NaN"),
        ({"X": ["a", "b"], "y": [1, 2]}, "real numbers"),
        ({"X": np.array([1j, 2]), "y": [1, 2]}, "real numbers"),
        ({"X": [1, 2], "y": [1, 3e5]}, "Standardise"),
        ({"X": np.ones(301), "y": np.ones(301)}, "300 points at most"),
        ({"X": np.ones((4, 2)), "y": Y}, r"shape \(m, 1\)"),
        ({**CLASSES, "X": X}, r"shape \(m, 2\)"),
        ({**CLASSES, "y": [-1, -1, 1, 1]}, "0 and 1, but it holds -1"),
        ({"X": X, "y": Y, "limits": [(0, 5), (0, 8)]}, r"Row 2, at \[6.0, 4.0\]"),
        ({"X": X, "y": Y, "selected": 4}, "no row 4"),
        ({"limits": [(5, 0), (0, 8)]}, "left, right"),
        ({"models": "lasso"}, "'least_squares', 'ridge'"),
        ({"models": []}, "one model or two"),
        ({"models": ["ridge", "svm"]}, "cannot share points"),
        ({"models": {"model": "svm", "l2": 0}}, "a stop of its slider"),
        ({"models": {"model": "huber", "l2": 1}}, "no setting called 'l2'"),
        ({"models": {"model": "lda", "balanced": "yes"}}, "True or False"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        Playground(**arguments)


def test_a_refused_change_loses_nothing():
    playground = Playground(X, Y)
    with pytest.raises(ValueError, match="outside the limits"):
        playground.y = [1, 2, 3, 99]
    with pytest.raises(ValueError, match="outside the limits"):
        playground.move(0, (-1, 0))
    with pytest.raises(ValueError, match="needs other points"):
        playground.models = "svm"
    with pytest.raises(ValueError, match="read-only"):
        playground.X[0] = 2
    assert (playground.X.ravel().tolist(), playground.y.tolist()) == (X, Y)
    assert playground.models == ({"model": "least_squares"},)


def test_the_widget_and_python_keep_in_step(shown):
    playground = Playground(**CLASSES)
    widget = shown(playground, "notebook")
    playground.y = [1, 1, 0, 0]
    assert [point[2] for point in widget.state["points"]] == [1, 1, 0, 0]

    models = [{"name": "svm", "setting": 0.1, "balanced": True}]
    widget.set_state({"state": {"points": [], "models": models, "selected": 0}})
    assert (playground.X.shape, playground.y.shape) == ((0, 2), (0,))
    assert playground.models == ({"model": "svm", "l2": 0.1, "balanced": True},)
    assert playground.readouts()[0]["case"] == "no_points"


@pytest.mark.parametrize("places", [[(-3, 170), (2, 185)], [(50, 50)], [(-1000, 1000), (1000, 0)]])
def test_the_limits_widen_to_hold_the_points(shown, places):
    html = shown(Playground(*np.transpose(places)), "site")
    low, high = np.transpose(json.loads(html.select_one(".pg-spec").text)["limits"])
    assert np.all((low <= places) & (places <= high)) and len(html.select(".point")) == len(places)


def test_words_stay_text_and_a_second_copy_has_its_own_anchor(shown):
    words = '</script><img src="x">'
    playground = Playground(X, Y, title=words, caption=words, alt=words, id="twice")
    first, second = shown(playground, "site"), shown(playground, "site")
    assert first.select("img") == [] and first.figcaption.text == words
    assert [html.figure["id"] for html in (first, second)] == [
        "playground-twice",
        "playground-twice--2",
    ]


def test_a_notebook_shows_a_preset_in_the_language_of_the_moment(shown):
    playground = playgrounds.leverage()
    assert "Move a point of high leverage" in shown(playground, "notebook").html
    with speaking(find_language("zh")):
        figure = BeautifulSoup(shown(playground, "notebook").html, "html.parser")
    names = [each["aria-label"] for each in figure.select("[aria-label]")]
    assert "移动高杠杆点" in names and playground.id == "leverage"
    assert set(re.findall("[A-Za-z]{2,}", " ".join([figure.get_text(" "), *names]))) == {
        *("Huber", "Shift", "Enter", "Delete", "JavaScript")
    }

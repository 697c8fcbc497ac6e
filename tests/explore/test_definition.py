"""A mistaken definition gets an error that names the mistake."""

import numpy as np
import pytest

from linbook.explore import Choice, Slider, Still
from linbook.explore._numbers import format_number
from small_explorable import explorable


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Slider("Rate", []), "'Rate' has no values"),
        (lambda: Slider("Rate", [1]), "'Rate' has one value"),
        (lambda: Slider("Rate", 5), "needs a list of values"),
        (lambda: Slider("", [1, 2]), "needs a label"),
        (lambda: Slider("Rate", [1, 2], 3), "3 is out of the range of 'Rate', 1 to 2"),
        (lambda: Slider("Rate", [1, 2], 1.2), "the nearest is 1"),
        (lambda: Slider("Rate", [1, 2], "1"), "takes a number"),
        (lambda: Slider("Rate", [1, np.nan]), "finite numbers"),
        (lambda: Slider("Rate", ["a", "b"]), "use Choice"),
        (lambda: Slider("Rate", [1, 3, 2]), "in order"),
        (lambda: Slider("Rate", [1, 1]), "none repeated"),
        (lambda: Slider("Rate", [1.01, 1.02], format="{:.0f}".format), "two values alike"),
        (lambda: Slider("Rate", range(10**12)), "too many values"),
        (lambda: Choice("Loss", ["a", "b"], "c"), "'c' is not a value of 'Loss'"),
        (lambda: Choice("Loss", "ab"), "needs a list of values"),
        (lambda: Choice("Loss", ["a", "a"]), "repeats a value"),
        (lambda: explorable(controls={}), "use Still"),
        (lambda: explorable(controls={"a": [1, 2]}), "controls must be a dict"),
        (lambda: explorable(controls=dict.fromkeys("ab", Slider("A", range(40)))), "40 × 40"),
        (lambda: explorable(draw=lambda ax, rate: None), r"draw must be a function of \(ax1, a\)"),
        (lambda: explorable(panels=2), r"setup must be a function of \(ax1, ax2\)"),
        (lambda: explorable(panels=0), "from 1 to 4"),
        (lambda: explorable(id="a line"), "id must be words joined by single hyphens"),
        (lambda: explorable(id="a--2"), "id must be words joined by single hyphens"),
        (lambda: explorable(id=""), "id must be words"),
        (lambda: explorable(labels=["Twice"]), "labels must be a dict"),
        (lambda: explorable(labels={1: "one"}), "labels must be a dict"),
        (lambda: explorable(labels={"Twice": ""}), "needs its label for 'Twice'"),
        (lambda: explorable(labels={"1": "2"}), "two values of 'Slope' alike"),
        (lambda: explorable(caption=" "), "needs its caption"),
        (lambda: explorable(setup=lambda ax: None).readouts(), "Panel 1 has no limits"),
        (lambda: explorable(setup=lambda ax: ax.plot([], [])).readouts(), "has no limits"),
        (lambda: explorable(draw=lambda ax, a: ax.plot([a])).readouts(), "must return a dict"),
        (lambda: explorable().readouts(b=1), "No control is called 'b'"),
        (lambda: Still(lambda ax: ax.bar(1, 1, hatch="/"), caption="c"), "Hatching"),
    ],
)
def test_mistake_is_named(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()


@pytest.mark.parametrize(
    "change",
    [
        lambda ax: ax.set_xlim(0, 9),
        lambda ax: ax.set_title("new"),
        lambda ax: ax.set_ylabel("new"),
        lambda ax: ax.set_yscale("log"),
        lambda ax: ax.lines[0].set_ydata([2, 2]),
    ],
)
def test_changing_the_background_in_draw_is_refused_rather_than_ignored(change):
    figure = explorable(setup=lambda ax: ax.plot([1, 2]), draw=lambda ax, a: change(ax) and None)
    with pytest.raises(ValueError, match="set them in setup"):
        figure.readouts()


def test_a_default_is_matched_despite_rounding():
    assert Slider("λ", np.geomspace(1e-12, 1, 13), 1e-9)._start == 3
    slider = Slider("x", np.arange(-0.3, 0.35, 0.1), 0)
    assert slider._keys[slider._start] == "0"


def test_close_values_get_enough_digits_to_differ():
    assert Slider("ρ", [0.9, 0.9999, 1])._keys == ("0.9", "0.9999", "1")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.0, "0"),
        (-0.0, "0"),
        (-0.12345, "−0.123"),
        (100.0, "100"),
        (13099.4, "13,099"),
        (5.24e7, "5.24×10⁷"),
        (1e-6, "10⁻⁶"),
        (9.9999e-6, "10⁻⁵"),
        (-np.inf, "−∞"),
        (np.nan, "undefined"),
        (1234567, "1,234,567"),
    ],
)
def test_numbers_read_naturally(value, text):
    assert format_number(value) == text

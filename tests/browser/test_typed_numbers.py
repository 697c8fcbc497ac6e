"""Numbers as people type them, and how they are marked."""

import pytest

from book_pages import PROJECT
from linbook.publish.questions._words import words_script

pytestmark = pytest.mark.slow

READINGS = {
    (
        0.5,
    ): "0.5|.5|1/2|5e-1|5E−1|0,5|0,500|,5|+0.5| 0.50 |０．５|0。5|１／２|０，５|50%|50 ％|½|= 0.5"
    "|≈0.5|1 / 2|-1/-2|5×10^-1|5 x 10⁻¹|5*10**-1|1.5/3",
    (-0.5,): "-0.5|−0.5|－０．５|–.5|- 0,5|-1/2|1/-2|-50%",
    (1.5,): "1½|1 1/2|3/2|1,5|1,50",
    (100,): "10²|10^2|1e2|100.|1e+2",
    (1000,): "1000|1 000|1\u202f000",
    (1234567,): "1,234,567|1.234.567|1 234 567",
    (1234.5,): "1,234.5|1.234,5|1234,5|1 234,5",
    (1000, 1): "1,000|１，０００",
    (1.25, 1250): "1.250",
    (): "|.|,|-|%|half|1/0|0/0|1/2/3|1..2|1,2,3|1, 2|1 2|1e|e5|1e999|0x10|Infinity|NaN|1+1|2²|5₂"
    "|--1|5%%|<b>1</b>",
}


@pytest.fixture(scope="module")
def tab(browser):
    tab = browser.new_page()
    tab.evaluate("window.linbook = {}")
    tab.add_script_tag(content=words_script())
    for name in "typed-numbers", "marking":
        tab.add_script_tag(path=PROJECT.package / "publish" / "static" / f"{name}.js")
    yield tab
    tab.close()


@pytest.mark.parametrize(("readings", "texts"), READINGS.items(), ids=map(str, READINGS))
def test_a_text_has_exactly_these_readings(tab, readings, texts):
    texts = texts.split("|")
    found = tab.evaluate("texts => texts.map(text => linbook.readNumber(text))", texts)
    assert dict(zip(texts, found, strict=True)) == {text: list(readings) for text in texts}


@pytest.mark.parametrize(
    ("value", "tolerance", "unit", "typed", "is_right"),
    [
        (0.3, 0.1, "", "0.4", True),  # although 0.4 − 0.3 > 0.1 in floating point
        (0.3, 0.1, "", "0.4001", False),
        (0, 0, "", "-0", True),
        (1e-12, 1e-13, "", "0", False),
        (1000, 0, "", "1,000", True),
        (1, 0, "", "1,000", None),
        (1000, 0, "", "1.000", None),
        (7, 0, "", "1,000", False),
        (7, 0, "", "seven", None),
        (0.75, 0.01, "%", "75", True),
        (0.75, 0.01, "%", "75%", True),
        (0.75, 0.01, "%", "3/4", True),
        (0.75, 0.01, "%", "0.75", None),
        (0.75, 0.01, "%", "0.75%", False),
        (0.75, 0.01, "", "75", False),
    ],
)
def test_a_number_is_right_wrong_or_not_marked(tab, value, tolerance, unit, typed, is_right):
    reasons = [{"isRight": True, "value": value, "tolerance": tolerance}]
    result = tab.evaluate("given => linbook.mark(...given)", [reasons, typed, unit])
    assert result.get("isRight") is is_right
    assert ("not marked" in result["remark"]) == (is_right is None)

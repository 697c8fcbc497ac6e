"""A translation has the maths, code, links and numbers of its English."""

import pytest

from linbook._language import find_language
from linbook.translation._parity import differences

ZH = find_language("zh")


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        (
            "By {eq}`a`, $w = 2$ in [chapter 5](05.md#b).",
            "由式 {eq}`a`，[第 5 章](05.md#b)中 $w = 2$。",
        ),
        ("It is 481 thousand dollars, or 2 million.", "是 48.1 万美元，或 200 万。"),
        ("Over 6,000 steps, at 0.50.", "超过 6000 步，取 0.5。"),
        ("*Ridge* (`Ridge`) is", "**岭回归**（`Ridge`）是"),
        ("| Loss | $a \\| b$ |", "| 损失 | $a \\| b$ |"),
    ],
)
def test_a_faithful_translation_has_no_difference(english, chinese):
    assert list(differences(english, chinese, ZH, is_markdown=True)) == []


@pytest.mark.parametrize(
    ("english", "chinese", "found"),
    [
        ("So $w = 2$.", "于是 $w = 3$。", ["lacks $w = 2$", "adds $w = 3$"]),
        ("Call `fit`.", "调用拟合。", ["lacks `fit`"]),
        ("By {eq}`a`.", "由 `a`。", ["lacks {eq}`a`", "adds `a`"]),
        ("[Here](a.md#b)", "[这里](a.md#c)", ["lacks ](a.md#b)", "adds ](a.md#c)"]),
        ("At 0.1.", "取 0.01。", ["lacks the number 0.1", "adds the number 0.01"]),
        ("At −3.", "取 3。", ["lacks the number −3", "adds the number 3"]),
        ("481 thousand", "481 万", ["lacks the number 481", "adds the number 481"]),
        ("| a | b |", "| 甲 乙 |", ["has another number of table cells"]),
    ],
)
def test_each_difference_is_named(english, chinese, found):
    assert list(differences(english, chinese, ZH, is_markdown=True)) == found


def test_bold_that_markdown_would_not_close_is_found():
    (found,) = differences("*Ridge* is", "**岭回归（ridge）**是", ZH, is_markdown=True)
    assert "would be shown" in found


def test_a_template_keeps_its_fields():
    found = differences("{n:,} of {name!r}", "{name!r} 中的 {m}", ZH, is_markdown=False)
    assert list(found) == ["lacks {n:,}", "adds {m}"]

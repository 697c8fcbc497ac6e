"""What a translation must share with its English: maths, code, links, fields and numbers."""

import re
from collections.abc import Iterator
from decimal import Decimal

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from linbook._language import ENGLISH, Language

_CODE = r"(?:\{[a-z:]+\})?`[^`]+`"  # or a role, such as {eq}`ridge-objective`
_FIELD = r"\{[\w.]*(?:![rs])?(?::[^{}]*)?\}"
_IN_MARKDOWN = re.compile(rf"{_CODE}|\$[^$]+\$|\]\([^)\s]+\)")
_IN_TEMPLATES = re.compile(rf"{_FIELD}|`[^`{{]+`")
_NUMBER = r"(?:\d{1,3}(?:,\d{3}(?!\d))+|\d+)(?:\.\d+)?"
_MARKDOWN = MarkdownIt().use(dollarmath_plugin).disable("text_join")


def differences(english: str, other: str, language: Language, is_markdown: bool) -> Iterator[str]:
    shared = _IN_MARKDOWN if is_markdown else _IN_TEMPLATES
    ours, theirs = ({" ".join(s.split()) for s in shared.findall(t)} for t in (english, other))
    yield from (f"lacks {each}" for each in sorted(ours - theirs))
    yield from (f"adds {each}" for each in sorted(theirs - ours))

    stated = _numbers(shared.sub(" ", english), ENGLISH)
    restated = _numbers(shared.sub(" ", other), language)
    yield from (f"lacks the number {text}" for text in _unmatched(stated, restated))
    yield from (f"adds the number {text}" for text in _unmatched(restated, stated))

    if is_markdown:
        if english.startswith("|") and _cell_count(english) != _cell_count(other):
            yield "has another number of table cells"
        if _stray_stars(other) > _stray_stars(english):
            yield "has a * that would be shown: put punctuation and spaces outside the emphasis"


def _numbers(text: str, language: Language) -> list[tuple[str, Decimal, Decimal]]:
    """Each as written, with its value before and after any word such as "thousand"."""
    scales = "|".join(map(re.escape, sorted(language.scales, key=len, reverse=True)))
    found = []
    for sign, digits, scale in re.findall(rf"(−?)({_NUMBER})\s*({scales})?", text):
        value = Decimal(digits.replace(",", "")) * (-1 if sign else 1)
        found.append((sign + digits, value, value * language.scales.get(scale, 1)))
    return found


def _unmatched(
    numbers: list[tuple[str, Decimal, Decimal]], among: list[tuple[str, Decimal, Decimal]]
) -> list[str]:
    """English says "481 thousand, and then 391", so a bare number may match before its scale."""
    return [
        text
        for text, bare, scaled in numbers
        if not any(
            scaled == their_scaled or (bare == their_bare and bare in (scaled, their_scaled))
            for _, their_bare, their_scaled in among
        )
    ]


def _cell_count(row: str) -> int:
    return len(re.findall(r"(?<!\\)\|", row))


def _stray_stars(markdown: str) -> int:
    """CommonMark ends no emphasis between punctuation and a letter, as in **岭回归（ridge）**是."""
    (inline,) = _MARKDOWN.parseInline(markdown)
    return sum(token.content.count("*") for token in inline.children or [] if token.type == "text")

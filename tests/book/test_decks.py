"""The book's own decks: each is a whole lecture, and says nothing that its chapter does not."""

from functools import cache

import pytest

from book_pages import CHAPTERS, PAGES, PROJECT, each
from deck_rules import chapter_numbers, formula_faults, number_faults, shape_faults, slider_numbers
from linbook.publish._pages import Page
from linbook.publish._references import References
from linbook.publish.slides._decks import read_deck

CHAPTER = Page.from_text(
    "book/chapters/06_test", "# 6. Test\n\nOf 1,200 rows, 0.25 have $a + b \\le c.$\n"
)


@cache
def labels():
    return References(PROJECT, PAGES).labels


@each(CHAPTERS)
def test_a_deck_is_a_lecture_with_the_formulas_of_its_chapter(page):
    deck = read_deck(PROJECT, page)
    assert [*shape_faults(deck, labels()), *formula_faults(deck, page)] == []


@pytest.mark.slow  # the values of the sliders are read from the built chapter
@each(CHAPTERS)
def test_a_deck_has_only_the_numbers_of_its_chapter(page, built_site):
    built = (built_site / f"{page.docname}.html").read_text(encoding="utf-8")
    known = chapter_numbers(page) | slider_numbers(built)
    assert list(number_faults(read_deck(PROJECT, page), known)) == []


@pytest.mark.parametrize(
    ("wording", "count"),
    [
        ("So $b\\le c$, for 1200 rows, 0.25 of them, or 99. Take $z$.", 0),
        ("So $b \\le a$.", 1),
        ("- For 1,300 rows and 0.2 of them", 2),
        ("```{notes}\nSay $a = 0.5$.\n```", 2),
        ("| x |\n|---|\n| 100 |", 1),
        ("$$ a $$", 1),
        ("```python\nx\n```", 1),
    ],
)
def test_drift_is_found_wherever_it_stands(wording, count):
    deck = Page.from_text("book/slides/06_test", f"# Test\n\n{wording}\n")
    faults = [*formula_faults(deck, CHAPTER), *number_faults(deck, chapter_numbers(CHAPTER))]
    assert len(faults) == count, faults


def test_a_bare_deck_is_no_lecture():
    faults = " ".join(shape_faults(Page.from_text("book/slides/06_test", "# Test\n"), {}))
    for lack in "1 slides", "no notes", "no prediction", "no figure", "no steps":
        assert lack in faults

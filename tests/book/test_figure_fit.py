"""In every state of every figure, a translation fits at least as well as the English."""

import pytest

from figure_fit import figures_in, new_misfits
from linbook._language import languages

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("language", languages()[1:], ids=lambda language: language.code)
def test_no_translated_text_is_clipped_or_overlaps_another(built_site, language):
    misfits, count = [], 0
    for page in sorted((built_site / "book").rglob("*.html")):
        twin = built_site / language.folder / page.relative_to(built_site)
        editions = (figures_in(path.read_text(encoding="utf-8")) for path in (page, twin))
        for english, translated in zip(*editions, strict=True):
            count += 1
            misfits += [f"{page.stem}: {each}" for each in new_misfits(english, translated)]
    assert count > 100 and misfits == []

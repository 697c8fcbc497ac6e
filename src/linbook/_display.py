"""An output in the reader's language. The site's build runs a page once, for every edition."""

import os
from collections.abc import Callable
from typing import Any

from linbook._language import ENGLISH, current_language, languages, speaking

Bundle = dict[str, Any]  # by MIME type

_TRANSLATIONS = "linbook_translations"


def is_site_build() -> bool:
    return os.environ.get("LINBOOK_VIEW") == "site"


def localised(render: Callable[[], Bundle]) -> tuple[Bundle, dict[str, Any]]:
    """Data and metadata, as `_repr_mimebundle_` returns them and `display(raw=True)` takes them.

    A notebook renders once, in the current language. The site's build renders in each language,
    and the metadata holds those bundles that differ from the English.
    """
    if not is_site_build():
        return render(), {}
    bundles = {}
    for language in languages():
        with speaking(language):
            bundles[language.code] = render()
    english = bundles[ENGLISH.code]
    others = {code: bundle for code, bundle in bundles.items() if bundle != english}
    return english, {_TRANSLATIONS: others} if others else {}


def keep_current_language(output: dict[str, Any]) -> None:
    """Leave a cell's output as one edition shows it."""
    others = output.get("metadata", {}).pop(_TRANSLATIONS, {})
    if bundle := others.get(current_language().code):
        output["data"] = bundle

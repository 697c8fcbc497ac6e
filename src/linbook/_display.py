"""An output in the reader's language. The site's build runs a page once, for every edition."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from linbook._language import ENGLISH, current_language, languages, speaking

Bundle = dict[str, Any]  # by MIME type

PAGE_VARIABLE = "LINBOOK_PAGE"  # in the site's build, names the page's catalogue of figures
_TRANSLATIONS, _MESSAGES = "linbook_translations", "linbook_messages"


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


def with_messages(
    output: tuple[Bundle, dict[str, Any]], messages: Mapping[str, str]
) -> tuple[Bundle, dict[str, Any]]:
    """Note the English that a figure showed, and where, for `linbook translations`."""
    data, metadata = output
    return data, metadata | {_MESSAGES: list(messages.items())}


def messages_in(output: Mapping[str, Any]) -> dict[str, str]:
    return dict(output.get("metadata", {}).get(_MESSAGES, []))


def keep_current_language(output: dict[str, Any]) -> None:
    """Leave a cell's output as one edition shows it."""
    metadata = output.get("metadata", {})
    metadata.pop(_MESSAGES, None)
    if bundle := metadata.pop(_TRANSLATIONS, {}).get(current_language().code):
        output["data"] = bundle

"""A page as Sphinx has written it, read for the pieces that slides take."""

import re
from pathlib import Path

from bs4 import BeautifulSoup, Tag

# Of a page's scripts, those that a slide needs. The store of the reader's progress is not one.
_SCRIPTS = re.compile(
    r"_static/(?:elements|typed-numbers|marking|questions|player|wide-maths|[\w-]*words[\w-]*"
    r"|playground/[\w-]+)\.js.*"
)
# Panels hold most of a page's tags. Inside comments they cost the parser nothing.
_PANEL = re.compile(r'<svg class="lb-panel".*?</svg>', re.DOTALL)
_OPEN, _CLOSE = "<!--lb-panel", "lb-panel-->"


class BuiltPage:
    def __init__(self, path: Path) -> None:
        head, _, body = path.read_text(encoding="utf-8").partition("</head>")
        article = body[body.index("<article") : body.index("</article>")]
        self.soup = parsed(_PANEL.sub(rf"{_OPEN}\g<0>{_CLOSE}", article))
        tags = self.soup.find_all(True)
        self.by_id = {tag["id"]: tag for tag in tags if tag.has_attr("id")}
        self.verdicts = {tag["data-question"]: tag for tag in tags if tag.has_attr("data-question")}
        self.scripts: dict[str, str] = {}  # each tag as a deck needs it, by the file that it loads
        for script in parsed(head).find_all("script", src=True):
            if found := _SCRIPTS.search(str(script["src"])):
                script["src"] = f"../{found[0]}"
                self.scripts[found[0]] = str(script)


def parsed(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def contents_of(holder: Tag) -> str:
    return holder.decode_contents().replace(_OPEN, "").replace(_CLOSE, "")

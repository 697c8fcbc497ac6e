"""A deck may show a thing twice, or figures of two pages, and no id may be there twice."""

import base64
import gzip
import re

from bs4 import Tag

from linbook.publish.slides._built import contents_of

_FIGURE_NAME = re.compile(r"lb[0-9]+-")  # begins every id within a figure, in every state
_REFERENCES = "id", "for", "aria-labelledby", "aria-describedby"


class FreshIds:
    def __init__(self) -> None:
        self._count = 0
        self._figure_names: set[str] = set()

    def renamed(self, holder: Tag) -> str:
        """The holder's contents, with ids that no other piece has, nor any slide."""
        self._count += 1
        ids = {str(tag["id"]) for tag in holder.select("[id]")}
        new = {each: f"{each}_{self._count}" for each in ids if not _FIGURE_NAME.match(each)}
        for attribute in _REFERENCES:
            for tag in holder.find_all(True, attrs={attribute: True}):
                tag[attribute] = " ".join(
                    new.get(each, each) for each in str(tag[attribute]).split()
                )
        html = contents_of(holder)
        names = set(_FIGURE_NAME.findall(html))
        is_repeated = not names.isdisjoint(self._figure_names)
        self._figure_names |= names
        if not is_repeated:  # the usual case, and unpacking the states is slow
            return html
        for states in holder.select(".lb-states"):
            text = gzip.decompress(base64.b64decode(str(states.string))).decode()
            packed = gzip.compress(self._with_new_names(text).encode(), compresslevel=6, mtime=0)
            states.string = base64.b64encode(packed).decode()
        return self._with_new_names(contents_of(holder))

    def _with_new_names(self, text: str) -> str:
        return _FIGURE_NAME.sub(rf"\g<0>{self._count}-", text)

"""Translate lines that were written in English: by Otter, or by a run whose outcome is stored."""

import re
from functools import cache

from linbook._language import WordTable
from linbook.coursework._words import IN_ANSWERS, NOTICES


def notice(key: str, **fields: object) -> str:
    """Always in English, so that no outcome or mark depends on the language of a run."""
    return {**NOTICES.english, **IN_ANSWERS.english}[key].format(**fields)


def retold(text: str, table: WordTable = NOTICES) -> str:
    """The text, with each line that is one of the table's in the current language."""
    return "\n".join(_retold_line(line, table) for line in text.split("\n"))


def _retold_line(line: str, table: WordTable) -> str:
    for key, english in table.english.items():
        if found := _pattern(english).fullmatch(line):
            fields = found.groupdict()
            if "more" in fields:  # a sentence that Otter may or may not add
                fields["more"] = _retold_line(fields["more"], table)
            return table(key, **fields)
    return line


@cache
def _pattern(template: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.*)", re.escape(template)))

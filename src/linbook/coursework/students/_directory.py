"""Find students by any of their IDs or names, alone or inside a file's name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from linbook.coursework.students._roster import Student

_FEWEST_DIGITS = 3  # for a number inside a file's name to count as an ID, not as a week or a copy
_MOST_WORDS, _LONGEST_RUN = 60, 7
_HAN = "\u3400-\u9fff"
# Each Chinese character is a word, and so is a long number that runs into a name.
_WORD = re.compile(rf"[{_HAN}]|\d{{5,}}|(?:(?!\d{{5}})[^\W_{_HAN}])+")
_SCHOOL_WORDS = re.compile(
    "第?[一二三四五六七八九十]+[次章周]|的?(?:作业|实验|报告)|同学|学号|姓名|副本"
)


def exact(text: str) -> str:
    """Letters and digits alone, in one case."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c for c in folded if unicodedata.category(c)[0] in "LNM")


def loose(text: str) -> str:
    """Also without the accents and leading zeros that file names and spreadsheets lose."""
    letters = unicodedata.normalize("NFKD", exact(text))
    return "".join(c for c in letters if not unicodedata.combining(c)).lstrip("0") or letters


class Mention(NamedTuple):
    text: str
    students: frozenset[Student]
    is_whole: bool = True  # 张三 stands in 张三丰, but is not his name


class Directory:
    def __init__(self, students: Iterable[Student]) -> None:
        self._by_label = {student.label: student for student in students}
        self._index: dict[Callable[[str], str], dict[str, set[Student]]] = {}
        for form in exact, loose:
            self._index[form] = defaultdict(set)
            for student in self._by_label.values():
                for alias in filter(form, [student.label, *student.aliases]):
                    self._index[form][form(alias)].add(student)

    def named(self, text: str) -> frozenset[Student]:
        if text in self._by_label:
            return frozenset([self._by_label[text]])
        found = (index.get(form(text)) for form, index in self._index.items())
        return frozenset(next(filter(None, found), ()))

    def mentions(self, text: str) -> list[Mention]:
        """The runs of words in `text` that name someone, and lie in no longer such run."""
        text = _SCHOOL_WORDS.sub(self._unless_a_name, unicodedata.normalize("NFKC", text))
        words = list(_WORD.finditer(text))[:_MOST_WORDS]
        mentions, reached = [], 0
        for start in range(len(words)):
            for end in range(min(start + _LONGEST_RUN, len(words)), max(start, reached), -1):
                first, last = words[start].start(), words[end - 1].end()
                run = text[first:last]
                if exact(run).isdigit() and (end > start + 1 or len(run) < _FEWEST_DIGITS):
                    continue
                if found := self.named(run):
                    edges = text[max(first - 1, 0) : first + 1], text[last - 1 : last + 1]
                    is_cut = any(re.fullmatch(f"[{_HAN}]{{2}}", edge) for edge in edges)
                    mentions.append(Mention(run, found, not is_cut))
                    reached = end
                    break
        return mentions

    def _unless_a_name(self, word: re.Match[str]) -> str:
        return word[0] if self.named(word[0]) else " "

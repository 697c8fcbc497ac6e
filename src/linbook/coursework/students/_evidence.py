"""Weigh what the LMS, a file's name and the notebook say about whose it is."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePosixPath

from linbook.coursework.students._directory import Directory, Mention, exact, loose
from linbook.coursework.students._roster import Roster, Student
from linbook.coursework.students._senders import Sender
from linbook.coursework.students._uploads import Upload

_LONG_NUMBER = re.compile(r"\d{5,}")


@dataclass(frozen=True)
class Verdict:
    owners: frozenset[Student] = frozenset()
    suspects: frozenset[Student] = frozenset()  # others whose it may be
    remark: str = ""
    is_disputed: bool = False  # the evidence disagrees, rather than falls short


class Evidence:
    def __init__(
        self, roster: Roster, assignment_name: str, uploads: Iterable[Upload] = ()
    ) -> None:
        self._kind, self._assignment_name = roster.kind, assignment_name
        sent = {s.name for upload in uploads for s in upload.senders if s.lms == "blackboard"}
        columns = zip(*(name.split("_")[:-1] for name in sent), strict=False)
        shared = takewhile(lambda words: len(sent) > 1 and len(set(words)) == 1, columns)
        self._title = "_".join(words[0] for words in shared) or assignment_name
        self.directory = Directory(roster.students)
        self._by_number: dict[str, set[Student]] = defaultdict(set)
        self._groups: dict[str, set[Student]] = defaultdict(set)
        for student in roster.students:
            self._by_number[loose(re.sub(r"\D", "", student.label))].add(student)
            if group := exact(student.group):
                self._groups[group].add(student)

    def weigh(self, upload: Upload, declared: list[str]) -> Verdict:
        """`declared` holds the IDs that were typed into the notebook."""
        typed = [clue for text in declared for clue in self._typed(text)]
        sender = self._likeliest(upload.senders)
        sent = self._sent(sender) if sender else []
        if not (sender and sent):
            is_lms = sender and sender.lms != "canvas"  # which any name with two numbers resembles
            path = f"{sender.file}/{upload.member}" if sender and is_lms else upload.name
            named = self._in_path(path)
            if (
                sender and is_lms and sender.name
            ):  # the LMS knows the sender, and the roster does not
                suspects = _union([*named, *typed])
                return Verdict(suspects=suspects, remark="Its sender is not on the roster.")
            return _agreed(named, typed, self._foreign_ids(" ".join([path, *declared])))
        named = [
            clue
            for clue in self._in_path(f"{sender.file}/{upload.member}")
            if clue.is_whole and (not clue.text.isdigit() or _LONG_NUMBER.match(clue.text))
        ]
        if members := self._members(sender, typed):
            if all(clue.students & members for clue in [*typed, *named]):
                return Verdict(members)
            return _disputed([Mention(sender.name, members), *typed, *named])
        return self._sent_alone(sender, sent, [named, typed])

    def _sent_alone(self, sender: Sender, sent: list[Mention], own: list[list[Mention]]) -> Verdict:
        verdict = _agreed(sent, [], [])
        if not verdict.owners:
            narrowed = _agreed(
                [*sent, *own[0], *own[1]], [], []
            )  # of two namesakes, an ID tells which
            return narrowed if narrowed.owners else verdict
        if any(clues and not _union(clues) & verdict.owners for clues in own):
            return _disputed([*sent, *own[0], *own[1]])
        if partners := _union([c for c in own[1] if not c.students & verdict.owners]):
            return Verdict(verdict.owners, partners, "Its notebook lists other students too.")
        if self._is_canvas_group(sender):
            remark = f"Canvas names it {sender.name!r}. If that is a group, --match its members."
            return Verdict(verdict.owners, remark=remark)
        return verdict

    def _likeliest(self, readings: list[Sender]) -> Sender | None:
        def support(sender: Sender) -> tuple[bool, bool]:
            return bool(self.directory.named(sender.name)), bool(self.directory.named(sender.id))

        return max(readings, key=support, default=None)

    def _sent(self, sender: Sender) -> list[Mention]:
        """What the LMS says. Its number means something only beside its own roster."""
        names = list(filter(self._is_known, self._names(sender)))
        clues = [
            Mention(name, self.directory.named(name) or frozenset(self._groups[exact(name)]))
            for name in names
        ]
        if sender.lms == self._kind and sender.lms in ("canvas", "moodle") and sender.id:
            numbered = frozenset(self._by_number.get(loose(sender.id), ()))
            if sender.lms == "canvas" or any(_goes_by(s, sender.name) for s in numbered):
                return [*clues, Mention(sender.id, numbered)]
            return [*(clues or [Mention(sender.name, frozenset())]), Mention(sender.id, numbered)]
        if sender.lms == "canvas" and clues and (numbered := self.directory.named(sender.id)):
            return [*clues, Mention(sender.id, numbered)]
        return clues

    def _names(self, sender: Sender) -> list[str]:
        """Blackboard's title and username may both hold underscores, but all share the title."""
        if sender.lms != "blackboard":
            return sender.name.split(" - ")
        return [re.sub(rf"^({re.escape(self._title)}|.*?(_\d+)?)_", "", sender.name)]

    def _is_known(self, name: str) -> bool:
        return bool(self.directory.named(name)) or exact(name) in self._groups

    def _is_canvas_group(self, sender: Sender) -> bool:
        """Canvas gives a group's file the group's name, and the number of one member."""
        if sender.lms != "canvas" or self._kind != "canvas" or self.directory.named(sender.name):
            return False
        return not any(_goes_by(s, sender.name) for s in self._by_number.get(sender.id, ()))

    def _members(self, sender: Sender, typed: list[Mention]) -> frozenset[Student]:
        """If a group sent it, its members: from the roster, or else from the notebook."""
        names = self._names(sender)
        if any(map(self.directory.named, names)):
            return frozenset()
        members = frozenset(s for name in names for s in self._groups.get(exact(name), ()))
        if not self._is_canvas_group(sender):
            return members
        if not members and all(len(clue.students) == 1 for clue in typed):
            members = _union(typed)
        return members if members & self._by_number.get(sender.id, set()) else frozenset()

    def _typed(self, text: str) -> list[Mention]:
        found = self.directory.named(text)
        return [Mention(text, found)] if found else self.directory.mentions(text)

    def _in_path(self, path: str) -> list[Mention]:
        *folders, file = PurePosixPath(path).parts or [""]
        clues = []
        for part in [*folders, file]:
            text = re.sub(r"(?i)(\.ipynb)?\.(ipynb|zip|txt|json|pdf|py|html)$", "", part)
            text = text.replace(self._assignment_name, " ").strip(" _-")
            found = self.directory.named(text)
            if text.isdigit() and len(text) < 3:  # 06 is more likely a week than student 6
                found = frozenset(student for student in found if text in student.aliases)
            clues += [Mention(text, found)] if found else self.directory.mentions(text)
        return clues

    def _foreign_ids(self, path: str) -> list[str]:
        return [n for n in _LONG_NUMBER.findall(path) if not self.directory.named(n)]


def _goes_by(student: Student, name: str) -> bool:
    """Whether the LMS could have written this name for the student, in any order or with more."""
    written, own = loose(name), loose(student.name)
    is_blind = not own or written == "participant"
    return is_blind or own in written or sorted(own) == sorted(written) or name in student.aliases


def _agreed(named: list[Mention], typed: list[Mention], foreign_ids: list[str]) -> Verdict:
    clues, team = [*named, *typed], _union(typed)
    if not (suspects := _union(clues)):
        return Verdict(remark="It is not on the roster.")
    is_team = len(team) > 1 and all(len(clue.students) == 1 for clue in typed)
    if is_team and all(clue.students & team for clue in named):
        return Verdict(team)
    common = suspects.intersection(*(clue.students for clue in clues))
    if not common and all(clue.students or not clue.text.isdigit() for clue in clues):
        return _disputed(clues)
    if not common:
        stranger = next(clue.text for clue in clues if not clue.students)
        return Verdict(suspects=suspects, remark=f"The roster has no {stranger!r}.")
    if len(common) > 1 or not any(clue.is_whole for clue in clues):
        return Verdict(suspects=common, remark=f"It could belong to {_labels(common)}.")
    (student,) = common
    own_ids = _LONG_NUMBER.findall(" ".join(student.aliases))
    if not any(clue.text.isdigit() for clue in clues):
        for number in (n for n in foreign_ids if n not in own_ids and len(n) in map(len, own_ids)):
            return _disputed([*clues, Mention(number, frozenset())])
    return Verdict(common)


def _disputed(clues: list[Mention]) -> Verdict:
    said = dict.fromkeys(f"{c.text!r} means {_labels(c.students) or 'nobody'}" for c in clues)
    return Verdict(frozenset(), _union(clues), f"The evidence disagrees: {'; '.join(said)}.", True)


def _union(clues: list[Mention]) -> frozenset[Student]:
    return frozenset(student for clue in clues for student in clue.students)


def _labels(students: frozenset[Student]) -> str:
    return " or ".join(sorted(student.label for student in students))

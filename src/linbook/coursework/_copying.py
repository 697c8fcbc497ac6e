"""Find the answers that are the master's, or a classmate's, under other names."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from linbook.coursework._answers import Answer

# Sizes are in nodes of the syntax tree, of which a line has about twelve.
_FEWEST_LINES, _SMALLEST, _TOO_LARGE_FOR_CHANCE = 4, 40, 70
_BARE_LINE = 3
_LEAST_SHARE = 0.75  # of the smaller answer
_MOST_CANDIDATES = 20  # for each line, which keeps the work in step with the size of the class
_CROWD, _CROWDS_SHARE = 5, 0.1

Who = TypeVar("Who", bound=Hashable)
_Shapes = Counter[tuple[int, int]]


@dataclass(frozen=True)
class Likeness(Generic[Who]):
    other: Who | None  # None for the master
    share: float
    alike: int  # how many submissions have exactly these lines


def find_copies(answers: Mapping[Who, Answer], master: Answer) -> dict[Who, Likeness[Who]]:
    """The closest match of each answer to one question, where it is too close for chance."""
    twins: dict[frozenset[object], list[Who]] = defaultdict(list)
    for who, answer in answers.items():
        twins[frozenset(answer.shapes().items())].append(who)
    families = [(answers[members[0]].shapes(), members) for members in twins.values()]
    holders: dict[tuple[int, int], list[int]] = defaultdict(list)
    for number, (shapes, _) in enumerate(families):
        for shape in shapes:
            holders[shape].append(number)
    crowd = max(_CROWD, _CROWDS_SHARE * len(answers))
    found: dict[Who, Likeness[Who]] = {}
    for number, (shapes, members) in enumerate(families):
        if share := _share(shapes, master.shapes()):
            found |= dict.fromkeys(members, Likeness(None, share, len(members)))
            continue
        candidates = {other for shape in shapes for other in holders[shape][:_MOST_CANDIDATES]}
        candidates = candidates - {number} if len(members) == 1 else {number}
        scores = (
            (_share(shapes, theirs, is_common=max(len(members), len(owners)) >= crowd), other)
            for other in candidates
            for theirs, owners in [families[other]]
        )
        share, nearest = max(scores, default=(0, number))
        for who in members if share else ():
            partner = next(other for other in families[nearest][1] if other != who)
            found[who] = Likeness(partner, share, len(members))
    return found


def _share(ours: _Shapes, theirs: _Shapes, *, is_common: bool = False) -> float:
    """How much of the smaller answer the other has too, or 0 if that could be chance."""
    shared = ours & theirs
    size = _size(shared)
    is_unusual = size >= _SMALLEST and shared.total() >= _FEWEST_LINES and not is_common
    if not (is_unusual or size >= _TOO_LARGE_FOR_CHANCE):
        return 0
    share = size / min(_size(ours), _size(theirs))
    # Short lines such as `t += 1` add up, but only a match of them all says anything.
    is_telling = share == 1 or size - _BARE_LINE * shared.total() >= _SMALLEST
    return share if share >= _LEAST_SHARE and is_telling else 0


def _size(shapes: _Shapes) -> int:
    return sum(size * count for (_, size), count in shapes.items())

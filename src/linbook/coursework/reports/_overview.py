"""The figures on the class's page."""

import math
import re
import statistics
from collections import Counter
from typing import NamedTuple

from linbook.coursework._entries import Entry
from linbook.coursework._master import Assignment, Question

_MOST_BARS, _MOST_FAILURES = 12, 10


class Spread(NamedTuple):
    bars: list[tuple[str, int]]
    median: float
    mean: float
    lowest: float
    highest: float


class QuestionRow(NamedTuple):
    question: Question
    marked: int
    full: int
    mean: float
    untried: int


class Failure(NamedTuple):
    students: int
    question: str
    number: int
    is_hidden: bool
    hint: str
    error: str  # the commonest last line, and how many have it
    with_that_error: int


def spread(entries: list[Entry], points: float) -> Spread | None:
    totals = [entry.total for entry in entries if entry.total is not None]
    if not totals:
        return None
    width = max(math.ceil(points / _MOST_BARS), 1)
    last = max(math.ceil(points / width) - 1, 0)
    counts = Counter(min(int(round(total, 6) // width), last) for total in totals)
    bars = [(f"{i * width} to under {(i + 1) * width}", counts[i]) for i in range(last)]
    bars.append((f"{last * width} to {points:g}", counts[last]))
    middle = statistics.median(totals), statistics.fmean(totals)
    return Spread(bars[::-1], *middle, min(totals), max(totals))


def question_rows(entries: list[Entry], assignment: Assignment) -> list[QuestionRow]:
    rows = []
    for question in assignment.questions:
        marks = [mark for e in entries if (mark := e.marks.get(question.name)) is not None]
        full = sum(mark >= question.points - 1e-4 for mark in marks)
        untried = sum(
            question.name in e.untried or e.answers.get(question.name) == "" for e in entries
        )
        rows.append(
            QuestionRow(question, len(marks), full, statistics.fmean(marks or [0]), untried)
        )
    return rows


def commonest_failures(entries: list[Entry], assignment: Assignment) -> list[Failure]:
    """Among the answers that were attempted, since a blank one fails everything."""
    failures = []
    for question in assignment.autograded:
        outcomes = [e.outcome for e in entries if e.outcome and question.name not in e.untried]
        for number, (key, case) in enumerate(question.cases.items(), start=1):
            if errors := Counter(_gist(e) for o in outcomes if (e := o.failures[key]) is not None):
                about = question.name, number, case.hidden, case.failure_message or ""
                failures.append(Failure(errors.total(), *about, *errors.most_common(1)[0]))
    return sorted(failures, key=lambda failure: -failure.students)[:_MOST_FAILURES]


def _gist(message: str) -> str:
    raised = re.findall(r"(?m)^\s*(\w*(?:Error|Exception)\b.*)", message)
    return (raised or [message])[-1].strip(": ")[:200]

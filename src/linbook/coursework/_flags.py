"""Flag the answers that a teacher should look at. A flag removes no marks."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from linbook.coursework._answers import Answer, AnswerReader, references_of
from linbook.coursework._copying import find_copies
from linbook.coursework._entries import TOTAL, Entry
from linbook.coursework._judging import Work
from linbook.coursework._master import Assignment, Question
from linbook.coursework._notebook import read_program
from linbook.coursework._references import References


@dataclass(frozen=True)
class Exhibit:
    """Two answers to one question, to be shown side by side."""

    question: str
    ours: Answer
    theirs: Answer
    other: str  # whose
    share: float
    alike: int


def from_scratch(assignment: Assignment) -> list[Question]:
    """The questions whose solution does the work itself, where a library would be a short cut."""
    solution = References(read_program(assignment.solved).trees())
    return [q for q in assignment.autograded if not solution.borrowed(q.tested_names)]


def flag(works: list[Work], assignment: Assignment) -> dict[str, list[Exhibit]]:
    """Returns the evidence of copying, by student."""
    reader, unaided = AnswerReader(assignment), from_scratch(assignment)
    teams: dict[str, list[Entry]] = defaultdict(list)  # a group does not copy from itself
    answers: dict[str, dict[str, Answer]] = defaultdict(dict)
    for work in (work for work in works if work.cells is not None):
        teams[work.entry.file].append(work.entry)
        try:
            for name, answer in _inspect(work, assignment, reader, unaided):
                answers[name][work.entry.file] = answer
        except (RecursionError, SyntaxError, ValueError):
            work.entry.flags.append(f"{TOTAL}: its code is too tangled to be compared.")
    exhibits: dict[str, list[Exhibit]] = defaultdict(list)
    solution = references_of(read_program(assignment.solved))
    for question in assignment.autograded:
        name, master = question.name, reader.read(solution, question)
        for file, found in find_copies(answers[name], master).items():
            other, theirs = "the master's solution", master
            if found.other:
                other = f"the answer of {' and '.join(e.student.label for e in teams[found.other])}"
                theirs = answers[name][found.other]
            for entry in teams[file]:
                entry.flags.append(f"{name}: suspected copy of {other}.")
                exhibit = Exhibit(
                    name, answers[name][file], theirs, other, found.share, found.alike
                )
                exhibits[entry.student.label].append(exhibit)
    return exhibits


def _inspect(
    work: Work, assignment: Assignment, reader: AnswerReader, unaided: list[Question]
) -> Iterator[tuple[str, Answer]]:
    """Flag imports, and yield each answer as it stood where it was marked."""
    entry, program = work.entry, work.program()
    whole = references_of(program)
    earlier = entry.outcome.earlier if entry.outcome else {}
    for question in assignment.autograded:
        stop = earlier.get(question.name)
        references = whole if stop is None else references_of(program, stop)
        if question in unaided and (borrowed := references.borrowed(question.tested_names)):
            entry.flags.append(f"{question.name}: suspected import of {min(borrowed)}.")
        answer = reader.read(references, question)
        if not (answer.lines or entry.earned.get(question.name)):
            entry.untried.add(question.name)
        yield question.name, answer
    tested = {name for question in assignment.autograded for name in question.tested_names}
    if tested and not tested & whole.names and not any(entry.earned.values()):
        entry.notes.append("It defines nothing that the tests use. Is it another assignment?")

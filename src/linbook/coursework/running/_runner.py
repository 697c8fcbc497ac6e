"""Run a submission's statements and the master's tests, one timed step at a time.

A step that hangs or kills its process is struck out, and the rest run again in a new process. So
one bad answer costs only its own marks, even if it swallows exceptions or loops inside C.
"""

import re
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from select import select
from typing import Any, NamedTuple

from linbook._commands import file_digests
from linbook.coursework._master import Assignment, Question
from linbook.coursework._notebook import Program, read_program
from linbook.coursework._notices import notice
from linbook.coursework._references import References
from linbook.coursework.crossing._channel import Channel, Closed
from linbook.coursework.running._given import given_names, shadowed_builtins
from linbook.coursework.running._outcome import Limits, Outcome
from linbook.coursework.running._server import Server

_STEPS_WORTH_OF_TIME = 30  # for the whole of a submission
_SECONDS_TO_START = 120
_SCRATCH_MEGABYTES = 500
_OUT_OF_MEMORY = re.compile(r"(?m)^\s*\w*MemoryError\b")
_OUT_OF_DISK = re.compile(r"File too large|No space left on device")
_COMPILED = {"Lasso": re.compile("Lasso|ElasticNet"), "FTRL": re.compile(r"\bFTRL\(")}


class _Step(NamedTuple):
    position: int  # of a statement, or of the statement after which a test runs
    test: str = ""


class _StepLost(Exception):
    """Holds the message, and the option that sets the limit, if it was one."""


class _OutOfTime(Exception):
    pass


@dataclass
class _Run:
    program: Program
    outcome: Outcome
    started: float = field(default_factory=time.monotonic)
    lost: set[_Step] = field(default_factory=set)


class Runner:
    """Many threads may call `run`. After `stop`, each raises KeyboardInterrupt."""

    def __init__(self, assignment: Assignment, server: Server) -> None:
        self._assignment, self._server = assignment, server
        self._stopped, self._stopper = socket.socketpair()
        data = _files(assignment.data_folder)
        self._plan = {
            "tests": _files(assignment.otter_folder / "tests"),
            "data": data,
            "withheld": assignment.withheld,
            "given": given_names(assignment),
            "shadowed": shadowed_builtins(assignment),
        }
        self._disk = _SCRATCH_MEGABYTES + sum(len(content) for _, content in data) // 10**6
        self._liberties: dict[str, list[str]] | None = None
        self._solution = read_program(assignment.solved)

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.close()
        self._stopper.close()

    def stop(self) -> None:
        self._stopper.close()

    def calibrate(self, limits: Limits, stored: Outcome | None = None) -> Outcome:
        """Run the master's solution, to learn what its tests must allow. Call this before `run`."""
        generous = Limits(max(limits.seconds, 60), max(limits.megabytes, Limits.megabytes))
        if not (stored and stored.holds_under(generous)):
            self._liberties = None
            stored = self._run(self._solution, generous, at_checks=False)
        self._liberties = stored.liberties
        return stored

    def run(self, program: Program, limits: Limits) -> Outcome:
        assert self._liberties is not None
        return self._run(program, limits, at_checks=True)

    def _run(self, program: Program, limits: Limits, *, at_checks: bool) -> Outcome:
        code = "\n".join(statement.source for statement in program.statements)
        self._server.compile([model for model, word in _COMPILED.items() if word.search(code)])
        outcome = Outcome(limits.seconds, limits.megabytes, {}, list(program.syntax_errors))
        run = _Run(program, outcome)
        try:
            self._test_at_the_end(run)
            if at_checks:
                self._test_at_checks(run)
        except _OutOfTime:
            allowance = limits.seconds * _STEPS_WORTH_OF_TIME
            outcome.problem = notice("too long", seconds=allowance)
            outcome.stops["the whole notebook"] = "--seconds"
        return outcome

    def _test_at_the_end(self, run: _Run) -> None:
        """Hidden tests go last, so that no text in the feedback can come from their inputs."""
        statements, outcome = run.program.statements, run.outcome
        cases = {key: case for q in self._assignment.autograded for key, case in q.cases.items()}
        tests = [
            _Step(len(statements), key) for key in sorted(cases, key=lambda k: cases[k].hidden)
        ]
        results = self._complete(run, [*map(_Step, range(len(statements))), *tests])
        errors = {(statements[s.position].cell, e) for s, e in results.items() if e and not s.test}
        outcome.cell_errors = sorted({*outcome.cell_errors, *errors})
        outcome.failures = {step.test: results[step] for step in tests}

    def _test_at_checks(self, run: _Run) -> None:
        """Where a later cell may have spoilt an answer, mark it as it stood at its check.

        Of a question's checks, the last that passes the most visible tests is taken, so that many
        checks give no more guesses at the hidden ones.
        """
        program, outcome = run.program, run.outcome
        places = {q: self._places_to_retest(q, run) for q in self._assignment.autograded}
        tests = [_Step(at, key) for q, found in places.items() for at in found for key in q.cases]
        if not tests:
            return
        last = max(step.position for step in tests)
        results = self._complete(run, sorted([*map(_Step, range(last + 1)), *tests]))
        for question, found in places.items():
            states = [{key: results[_Step(at, key)] for key in question.cases} for at in found]
            visible = [sum(not s[key] for key in _visible(question)) for s in states]
            if not states:
                continue
            _, at, state = max(zip(visible, found, states, strict=True))
            if question.score(state) > question.score(outcome.failures):
                outcome.earlier[question.name] = at
                cell = program.statements[at].cell
                # This process had seen hidden inputs, so its own words are not passed on.
                outcome.failures |= {
                    k: e and notice("at check", cell=cell) for k, e in state.items()
                }

    def _places_to_retest(self, question: Question, run: _Run) -> list[int]:
        program, failures = run.program, run.outcome.failures
        end = len(program.statements)
        checks = [at for at in program.checks(question.name) if at < end - 1]
        failed = [key for key in question.cases if failures[key]]
        if not (failed and checks):
            return []
        before = References(program.trees(stop=checks[-1]))
        is_touched = before.may_be_changed_by(question.tested_names, program.trees(checks[0]))
        seen = set(failed) & set(_visible(question))
        if is_touched or any(_Step(end, key) not in run.lost for key in seen):
            return sorted({checks[0], *checks[-2:]})
        return []

    def _complete(self, run: _Run, steps: list[_Step]) -> dict[_Step, str | None]:
        """Each step's failure, or None. A step's first result is the one that counts."""
        results: dict[_Step, str | None] = {}
        while any(step.test and step not in results for step in steps):
            left = [s for s in steps if s not in run.lost and not (s.test and s in results)]
            with self._processes(run, left) as next_report:
                for step in left:
                    try:
                        results.setdefault(step, self._take(run, step, next_report))
                    except _StepLost as lost:
                        message, option = lost.args
                        results.setdefault(step, message)
                        run.lost.add(step)
                        self._note_stop(run, step, option)
                        break
        return results

    def _take(self, run: _Run, step: _Step, next_report: Callable[[], Any]) -> str | None:
        outcome, start = run.outcome, time.monotonic()
        if start - run.started > outcome.seconds * _STEPS_WORTH_OF_TIME:
            raise _OutOfTime
        report, end = next_report(), time.monotonic()
        shares = end - start, (end - run.started) / _STEPS_WORTH_OF_TIME
        outcome.needed_seconds = max(outcome.needed_seconds, *shares)
        failure = report["failure"]
        if failure and _OUT_OF_MEMORY.search(failure):  # start afresh, or what it took stays taken
            raise _StepLost(notice("memory", megabytes=outcome.megabytes), "--memory")
        if failure and _OUT_OF_DISK.search(failure):
            self._note_stop(run, step, "the size of its files")
        if step.test and self._liberties is None:
            outcome.liberties[step.test] = report["taken"]
        return failure

    def _note_stop(self, run: _Run, step: _Step, option: str) -> None:
        if option:
            where = step.test.partition("/")[0]
            run.outcome.stops[where or f"cell {run.program.statements[step.position].cell}"] = (
                option
            )

    def _described(self, run: _Run, step: _Step) -> dict[str, Any]:
        if not step.test:
            return {"source": run.program.statements[step.position].source}
        question, _, index = step.test.partition("/")
        allowed = None if self._liberties is None else self._liberties.get(step.test, [])
        return {"file": f"{question}.py", "index": int(index), "allowed": allowed}

    @contextmanager
    def _processes(self, run: _Run, steps: list[_Step]) -> Iterator[Callable[[], Any]]:
        """Start the steps. Yields a function that waits for the examiner's next report."""
        (ours, reports), (examiners, students) = socket.socketpair(), socket.socketpair()
        limits, channel = {"megabytes": run.outcome.megabytes, "disk": self._disk}, Channel(ours)

        def next_report(seconds: int = run.outcome.seconds) -> Any:
            ready = select([ours, self._stopped], [], [], seconds)[0]
            if self._stopped in ready:
                raise KeyboardInterrupt
            if not ready:
                raise _StepLost(notice("time", seconds=seconds), "--seconds")
            try:
                return channel.receive()
            except Closed:
                if was_a_swarm():
                    raise _StepLost(notice("swarm"), "--memory") from None
                raise _StepLost(notice("crash"), "") from None

        with ours, ExitStack() as stack:
            was_a_swarm = stack.enter_context(self._server.worker("student", students, **limits))
            stack.enter_context(self._server.worker("examiner", reports, examiners, **limits))
            work = {"steps": [self._described(run, step) for step in steps]}
            try:
                channel.send(self._plan | work | {"helpers": run.program.helpers})
                next_report(_SECONDS_TO_START)
            except (Closed, _StepLost):
                raise self._server.failure() from None
            yield next_report


def _visible(question: Question) -> list[str]:
    return [key for key, case in question.cases.items() if not case.hidden]


def _files(folder: Path) -> list[tuple[str, bytes]]:
    return [(name, (folder / name).read_bytes()) for name in file_digests(folder)]

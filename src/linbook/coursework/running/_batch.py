"""Run the submissions whose stored outcomes are missing or no longer hold."""

import sys
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed

from tqdm import tqdm

from linbook._commands import digest, file_digests
from linbook.coursework._master import Assignment
from linbook.coursework._notebook import Program
from linbook.coursework._results import Results
from linbook.coursework.running import _sandbox
from linbook.coursework.running._outcome import Limits, Outcome
from linbook.coursework.running._runner import Runner
from linbook.coursework.running._server import Server


class Batch:
    def __init__(self, assignment: Assignment, server: Server, results: Results) -> None:
        self._assignment, self._server, self._results = assignment, server, results
        self._setting = digest([assignment.fingerprint(), _libraries(), server.is_confined])
        self.ran: set[str] = set()

    def outcome(self, code: str) -> Outcome | None:
        return self._results.outcome(digest([self._setting, code]))

    def run(
        self,
        programs: Mapping[str, Callable[[], Program]],
        again: Collection[str],
        limits: Limits,
        jobs: int,
    ) -> Outcome:
        """`programs` are by the digest of their code. Returns the outcome of the master's own."""
        stored = {code: self.outcome(code) for code in programs if code not in again}
        pending = [c for c in programs if not ((old := stored.get(c)) and old.holds_under(limits))]
        self.ran = set(pending)
        with Runner(self._assignment, self._server) as runner, ThreadPoolExecutor(jobs) as pool:
            solution = runner.calibrate(limits, self.outcome("master"))
            self._save("master", solution)

            def run(code: str) -> None:  # stored at once, so that an interrupted run resumes
                self._save(code, runner.run(programs[code](), limits))

            try:
                done = as_completed([pool.submit(run, code) for code in pending])
                for future in tqdm(
                    done, "Grading", len(pending), unit="notebook", disable=not pending
                ):
                    future.result()
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
                runner.stop()
        return solution

    def _save(self, code: str, outcome: Outcome) -> None:
        self._results.save_outcome(digest([self._setting, code]), outcome)


def _libraries() -> list[object]:
    """Changes with Python, with the version of any installed package, and with this one's code."""
    folders = _sandbox.library_folders()
    installed = sorted(path.name for folder in folders for path in folder.glob("*.*-info"))
    own = {name: d for name, d in file_digests(_sandbox.PACKAGE).items() if name.endswith(".py")}
    return [sys.version, installed, own]

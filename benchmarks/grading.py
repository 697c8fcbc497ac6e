"""`linbook grade` against its own last unconfined version.

The memory figure needs Linux, and that version a clone with its history.
"""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import jupytext
import psutil

_ROOT = Path(__file__).parent.parent
_UNCONFINED = "d372c95"
_LINBOOK = [sys.executable, "-m", "linbook"]
_CLASS = 200
_MISTAKE = re.compile(r"## Ignore ##\n# Mistake in (\w+):")


def _hand_in(master: Path, folder: Path, students: int) -> Path:
    """Solved notebooks, every second one with a typical mistake before that question's check.

    Each has a cell of its own, so that no run can be shared.
    """
    cells = jupytext.read(master, fmt="md:myst").cells
    mistakes = [(found[1], cell.source) for cell in cells if (found := _MISTAKE.match(cell.source))]
    (submissions := folder / str(students)).mkdir()
    for student in range(students):
        notebook = json.loads((folder / "instructor" / f"{master.stem}.ipynb").read_bytes())
        sources = ["".join(cell["source"]) for cell in notebook["cells"]]
        code = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
        if student % 2:
            question, source = mistakes[student // 2 % len(mistakes)]
            check = sources.index(f'grader.check("{question}")')
            notebook["cells"].insert(check, {**code, "id": "slip", "source": source})
        notebook["cells"].append({**code, "id": "own", "source": f"student = {student}"})
        (submissions / f"student{student:04}.ipynb").write_text(json.dumps(notebook), "utf-8")
    return submissions


def _grade(master: Path, submissions: Path, source: Path) -> tuple[list[float], float, float]:
    """Each total, the seconds, and the peak GB of all processes, counting shared pages once."""
    out, peak, start = Path(tempfile.mkdtemp(dir=submissions.parent)), 0, time.perf_counter()
    grader = psutil.Popen(
        [*_LINBOOK, "grade", master, submissions, "--out", out],
        env=os.environ | {"PYTHONPATH": str(source)},
        stdout=subprocess.DEVNULL,
    )
    while grader.poll() is None:
        with suppress(psutil.Error):  # a child may end while it is measured
            family = [grader, *grader.children(recursive=True)]
            peak = max(peak, sum(process.memory_full_info().pss for process in family))
        time.sleep(0.25)
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        totals = [round(float(row["total"]), 4) for row in csv.DictReader(file)]
    return totals, time.perf_counter() - start, peak / 1e9


def _assign(name: str, scratch: Path) -> tuple[Path, Path]:
    master, folder = _ROOT / "coursework" / f"{name}.md", scratch / name
    command = [*_LINBOOK, "assign", str(master), "--out", str(folder)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return master, folder


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch, ours = Path(name), _ROOT / "src"
        archive = subprocess.check_output(["git", "archive", _UNCONFINED, "src"], cwd=_ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=scratch, check=True)
        for assignment in "14_ftrl", "01_least_squares":  # the slowest, and the quickest
            master, folder = _assign(assignment, scratch)
            everyone = _hand_in(master, folder, _CLASS)
            marks, taken, peak = _grade(master, everyone, ours)
            old_marks, before, _ = _grade(master, everyone, scratch / "src")
            assert marks == old_marks, "the marks differ"
            ratio = f"{taken:.0f} s / {before:.0f} s = {taken / before:.2f}"
            print(f"grading {_CLASS} of {assignment}: {ratio}; target 1.5. Peak {peak:.2f} GB")

        _, tenfold, peak = _grade(master, _hand_in(master, folder, 10 * _CLASS), ours)
        print(f"ten times as many: {tenfold / taken:.1f} times; target 11. Peak {peak:.2f} GB")

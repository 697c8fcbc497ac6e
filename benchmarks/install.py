"""What a student's install adds: packages, megabytes and seconds. It needs the network.

To measure other wheels, such as an earlier release's: `python -m benchmarks.install WHEEL ...`
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import seconds
from linbook.publish._project import Project
from tools.environments import COLAB, ROOT, exactly, new_environment, pip

# What is there already, and what the student asks for.
_CASES = {
    "the wheel alone": ([], ["{wheel}"]),
    "on Colab's versions": (exactly(COLAB), ["{wheel}"]),
    "with JupyterLab": ([], ["{wheel}", "jupyterlab"]),
    "for an assignment": ([], ["{wheel}[coursework]", "jupyterlab"]),
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        compare([Project(ROOT).build_wheel(Path(folder))])


def compare(wheels: list[Path]) -> None:
    for case in _CASES:
        for wheel in wheels:
            print(f"{case:20} {measure(wheel, case)}  {wheel}", flush=True)


def measure(wheel: Path, case: str) -> str:
    present, wanted = _CASES[case]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        python = new_environment(folder)
        if present:
            pip(python, "install", "--no-compile", *present)
        before, size = _versions(python), _megabytes(folder)
        words = [word.format(wheel=wheel) for word in wanted]
        time = seconds(partial(pip, python, "install", "--no-cache-dir", *words))
        after, added = _versions(python), _megabytes(folder) - size
    counts = f"{len(after - before):3} packages, {len(before - after)} of them replacing others"
    return f"{added:6,.0f} MB {time:4.0f} s {counts}"


def _versions(python: Path) -> set[str]:
    return set(pip(python, "list", "--format=freeze").split())


def _megabytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


if __name__ == "__main__":
    compare([Path(name) for name in sys.argv[1:]])

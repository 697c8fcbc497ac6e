"""A cold build of a copy of the book, against one of its English alone, and a rebuild."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import seconds

_ROOT = Path(__file__).parent.parent


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        copy, english = Path(folder, "book"), Path(folder, "english")
        ignored = ".*", "_build", "__pycache__"
        shutil.copytree(_ROOT, copy, ignore=shutil.ignore_patterns(*ignored))
        shutil.copytree(_ROOT, english, ignore=shutil.ignore_patterns(*ignored, "locale"))
        logs: list[str] = []

        def build(root: Path = copy) -> None:
            command = [sys.executable, "-m", "linbook", "build"]
            variables = {**os.environ, "PYTHONPATH": str(root / "src")}  # whose languages count
            logs.append(subprocess.check_output(command, cwd=root, env=variables, text=True))

        cold, alone = seconds(build), seconds(lambda: build(english))
        pages = [page.read_bytes() for page in copy.glob("_build/html/book/**/*.html")]
        explorables = sum(page.count(b'class="lb-states"') for page in pages)
        print(
            f"cold build, {len(pages)} pages, {explorables} explorables: {cold:.0f} s; target 300"
        )
        print(f"  {cold / alone:.2f} times the English alone, at {alone:.0f} s; target 1.6")
        print(f"  largest page {max(map(len, pages)) / 1000:,.0f} kB; limit 1,500")

        times = re.findall(r"executed \[.*\] (\S+) \((\d+) s\)", logs[0])
        slowest = max(times, key=lambda page: int(page[1]))[0]
        with (copy / slowest).open("a", encoding="utf-8") as chapter:
            chapter.write("\n```{code-cell} ipython3\n1 + 1\n```\n")
        print(f"rebuild after an edit to {slowest}: {seconds(build):.0f} s; target 45")

"""Submissions to tests/small_master.md, and a way to grade them as a user does."""

import csv
import html
import io
import json
import re
import zipfile
from pathlib import Path
from textwrap import dedent

from linbook.cli import main

MASTER = Path(__file__).with_name("small_master.md")
SLOPE = "def slope(x, y):\n    return sum(a * b for a, b in zip(x, y)) / sum(a * a for a in x)"
MIDDLE = "def middle(y):\n    return sorted(y)[len(y) // 2]"


def notebook(*code, answer="It counts sides, not distances.", metadata=None, student=None):
    """With no code, a right answer to both questions."""
    cells = [{"cell_type": "code", "source": source} for source in code or (SLOPE, MIDDLE)]
    if student:
        cells.insert(0, {"cell_type": "code", "source": f'student_id = "{student}"'})
    for text in "<!-- BEGIN QUESTION -->", answer, "<!-- END QUESTION -->":
        cells.append({"cell_type": "markdown", "source": text.splitlines(keepends=True)})
    return json.dumps({"cells": cells, "metadata": metadata or {}, "nbformat": 4})


def hand_in(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def master_text(questions, setup="import numpy as np", settings=""):
    """A master from {name: (solution, test, ...)}. Each question is worth 1."""

    def cell(kind, text):
        return f"```{{{kind}}}{' ipython3' * (kind == 'code-cell')}\n{dedent(text).strip()}\n```\n"

    parts = [MASTER.read_text().partition("```")[0]]
    parts += [cell("raw-cell", f"# ASSIGNMENT CONFIG\n{settings}")] if settings else []
    parts.append(cell("code-cell", setup))
    for name, (solution, *tests) in questions.items():
        marked = f"# BEGIN SOLUTION\n{dedent(solution).strip()}\n# END SOLUTION"
        parts += [cell("raw-cell", f"# BEGIN QUESTION\nname: {name}\npoints: 1")]
        parts += [cell("raw-cell", "# BEGIN SOLUTION"), cell("code-cell", marked)]
        parts += [cell("raw-cell", "# END SOLUTION"), cell("raw-cell", "# BEGIN TESTS")]
        parts += [cell("code-cell", test) for test in tests]
        parts += [cell("raw-cell", "# END TESTS"), cell("raw-cell", "# END QUESTION")]
    return "\n".join(parts)


def page_text(path):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", path.read_text("utf-8"))).split())


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)


def run_grade(submissions, out, *options, master=MASTER):
    return main(["grade", *map(str, [master, submissions, "--out", out, *options])])


def grade(submissions, out, *options, master=MASTER):
    assert run_grade(submissions, out, *options, master=master) == 0
    return {row["student"]: row for row in read_rows(out / "grades.csv")}

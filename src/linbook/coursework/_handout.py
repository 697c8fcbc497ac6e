"""What we add to a master's notebooks, in the current language."""

from pathlib import Path

import nbformat

from linbook._language import current_language
from linbook.coursework._notices import retold
from linbook.coursework._words import HANDOUT, OTTERS
from linbook.coursework._written import stamped

# Otter's own first cell names the notebook, and fails once a student renames it.
_GRADER = "import otter\n\ngrader = otter.Notebook()"
_LANGUAGE = """

import linbook.coursework.checks

linbook.set_language("{code}")
linbook.coursework.checks.translate_checks()"""


def first_cell() -> str:
    language = current_language()
    return _GRADER if language.is_source else _GRADER + _LANGUAGE.format(code=language.code)


def id_cell() -> str:
    return f'# {" ".join(HANDOUT["id"].split())}\nstudent_id = ""'


def finish_translation(path: Path) -> None:
    """Translate what Otter has added to the notebook, and stamp its text as handed out."""
    notebook = nbformat.read(path, nbformat.NO_CONVERT)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            is_answer = cell.source == OTTERS.english["placeholder"]
            cell.source = retold(cell.source, OTTERS)
            if not is_answer:
                cell.source = stamped(cell.source)
    nbformat.write(notebook, path)

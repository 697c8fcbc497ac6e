"""The process that runs a submission. It holds no test, and nothing that it says is believed."""

import os
import random
import sys
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import otter
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import linbook
from linbook.coursework.crossing._channel import Channel
from linbook.coursework.crossing._folder import Folder, write_files
from linbook.coursework.crossing._sides import SubmissionSide


def _nothing(*arguments: Any, **options: Any) -> None:
    pass


class _Shell(InteractiveShell):
    """IPython with no screen, which passes over `!command` and `%pip`."""

    system = getoutput = enable_gui = showtraceback = showsyntaxerror = _nothing

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name not in ("pip", "conda", "mamba", "micromamba", "uv", "matplotlib"):
            return super().run_line_magic(magic_name, line, _stack_depth + 1)


class _NoChecks:
    """Stands in for the student's `grader`, since only the master's tests count."""

    __init__ = check = check_all = export = to_pdf = _nothing


@cache
def shell() -> InteractiveShell:
    with tempfile.TemporaryDirectory() as folder:
        return _Shell.instance(config=Config(HistoryManager={"enabled": False}), ipython_dir=folder)


def serve(examiner: Channel) -> None:
    folder, own_id, names = Path.cwd(), os.getpid(), shell().user_ns
    write_files(folder, examiner.receive())
    sys.path.insert(0, str(folder))
    otter.Notebook = _NoChecks
    linbook.set_language = _nothing  # so that no mark depends on the handout's language
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002 (for students who draw from the global generator)

    def run(source: str) -> None:
        result = shell().run_cell(source, silent=True)
        if os.getpid() != own_id:  # the submission forked
            os._exit(0)
        result.raise_error()

    services = {"run": run, "get": names.__getitem__, "names": lambda: list(names)}
    services |= {"import": import_module}
    link = SubmissionSide(examiner, Folder(folder), services)
    examiner.send("ready")
    link.serve()

"""Run a page's cells in a fresh kernel, in an empty folder."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from linbook._commands import BookError
from linbook.publish._pages import HIDDEN, Page

_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")
# Pages run side by side, so each takes one thread.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
# matplotlib announces on stderr when its first font scan is slow, which would count as drift.
_BEFORE = "__import__('matplotlib.font_manager');"
_AFTER = """\
print(*(name for name in list(__import__('sys').modules) if name.startswith('linbook')))
print(*getattr(__import__('sys').modules.get('linbook._language'), 'catalogues_read', ()))"""


class _Problem(NamedTuple):
    text: str
    may_be_drift: bool = False


def is_strict() -> bool:
    """Whether drift fails. `CI` cannot tell, since hosts that build for a reader set it too."""
    return os.environ.get("LINBOOK_STRICT", "") not in ("", "0")


def execute_page(
    page: Page,
    source: Path,
    environment: Mapping[str, str],
    timeout: int,
    note_drift: Callable[[str], None] = print,
) -> tuple[list[list[NotebookNode]], set[str]]:
    """Each code cell's outputs, and the modules and catalogues of the package that were loaded.

    The package is the one under `source`.
    An error raises a `BookError` that names the page and the cell. So does drift, if `is_strict`.
    Drift is what another BLAS or a newer library can cause: a warning, or a hidden `assert` that
    fails. Otherwise it is noted, and left off the page.
    """
    located = [(line, cell) for line, cell in page.cells() if cell.cell_type == "code"]
    sources = [_BEFORE, *(cell.source for _, cell in located), _AFTER]
    notebook = new_notebook(cells=[new_code_cell(text) for text in sources])
    variables = {**os.environ, **_ONE_THREAD, **environment}
    variables["PYTHONPATH"] = os.pathsep.join(filter(None, [str(source), os.getenv("PYTHONPATH")]))

    with _kernel(notebook, variables, timeout) as client:
        client.execute_cell(notebook.cells[0], 0)
        is_checking = True
        for number, (line, cell) in enumerate(located, start=1):
            is_check = HIDDEN in cell.metadata.get("tags", [])
            if is_check and not is_checking:
                continue
            if problem := _run_cell(client, number, is_check):
                message = f"{page.file}:{line}: code cell {number} {problem.text}"
                if is_strict() or not problem.may_be_drift:
                    raise BookError(message)
                note_drift(message)
                outputs = notebook.cells[number].outputs
                # Later checks may need a name that an interrupted one never defined.
                is_checking &= not any(output.output_type == "error" for output in outputs)
                outputs[:] = [output for output in outputs if not _is_complaint(output)]
        client.execute_cell(notebook.cells[-1], len(sources) - 1)
    loaded = "".join(output.text for output in notebook.cells[-1].outputs).split()
    return [cell.outputs for cell in notebook.cells[1:-1]], set(loaded)


@contextmanager
def _kernel(
    notebook: NotebookNode, variables: dict[str, str], timeout: int
) -> Iterator[NotebookClient]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # With no folders to search, the kernel is this Python, not one that the user registered.
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        if os.name == "posix":  # private sockets, so that kernels do not race for ports
            manager.transport, manager.ip = "ipc", str(Path(scratch, "kernel"))
        folder = tempfile.mkdtemp(dir=scratch)
        client = NotebookClient(
            notebook, manager, timeout=timeout, allow_errors=True, coalesce_streams=True
        )
        with client.setup_kernel(cwd=folder, env=variables, cleanup_kc=True):
            yield client


def _run_cell(client: NotebookClient, index: int, is_check: bool) -> _Problem | None:
    cell = client.nb.cells[index]
    try:
        client.execute_cell(cell, index)
    except CellTimeoutError:
        return _Problem(f"ran for more than {client.timeout} s:\n\n{cell.source}")
    except DeadKernelError:
        return _Problem(f"killed the kernel:\n\n{cell.source}")
    complaints = list(filter(_is_complaint, cell.outputs))
    for error in (output for output in complaints if output.output_type == "error"):
        traceback = _COLOUR_CODES.sub("", "\n".join(error.traceback))
        return _Problem(
            f"failed with {error.ename}: {error.evalue}\n\n{cell.source}\n\n{traceback}",
            may_be_drift=is_check and error.ename == "AssertionError",
        )
    if complaints:
        lines = dict.fromkeys(line for output in complaints for line in output.text.splitlines())
        return _Problem("\n".join(["gave a warning:", "", cell.source, "", *lines]), True)
    return None


def _is_complaint(output: NotebookNode) -> bool:
    return output.output_type == "error" or output.get("name") == "stderr"

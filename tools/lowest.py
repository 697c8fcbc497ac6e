"""Install the plain wheel at its lower bounds, run notebooks there, and move their sliders."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.util import run_sync

from linbook.publish._project import Project
from tools.environments import COLAB, ROOT, exactly, lower_bounds, new_environment, pip

# Between them, these import every dependency. The second compiles with numba.
_NOTEBOOKS = ["01_least_squares", "07_lasso", "13_imbalance"]
# ipywidgets 7 requires `notebook`, whose later versions bring all of JupyterLab.
_JUPYTER = {name: COLAB[name] for name in ("ipykernel", "jupyter-client", "notebook", "traitlets")}
_EXTRAS = {
    "build": "book",
    "serve": "book",
    "notebooks out": "book",
    "pdf": "pdf",
    "assign master.md --out out": "coursework",
    "grade master.md in --out out": "coursework",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        python, wheel = new_environment(folder / "env"), Project(ROOT).build_wheel(folder)
        versions = exactly(lower_bounds() | _JUPYTER)
        print("Installing", *versions, flush=True)
        pip(python, "install", "--no-compile", str(wheel), *versions)
        check_commands(python, folder)
        for name in _NOTEBOOKS:
            run_and_slide(ROOT / "notebooks" / f"{name}.ipynb", python, folder)


def check_commands(python: Path, folder: Path) -> None:
    def run(words: str) -> subprocess.CompletedProcess[str]:
        command = [str(python), "-I", "-m", "linbook", *words.split()]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)

    for words in "--help", "--version":
        if (result := run(words)).returncode:
            sys.exit(f"linbook {words} failed:\n{result.stderr}")
    for words, extra in _EXTRAS.items():
        if not re.fullmatch(rf'linbook: .*\.whl\[{extra}\]"\n', error := run(words).stderr):
            sys.exit(f"linbook {words} did not ask for the {extra} extra:\n{error}")
    print("Each command names its extra", flush=True)


def run_and_slide(path: Path, python: Path, folder: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    assert manager.kernel_spec
    manager.kernel_spec.argv = [str(python), "-I", "-m", "ipykernel", "-f", "{connection_file}"]
    client = NotebookClient(notebook, manager, timeout=120)
    with client.setup_kernel(cwd=str(folder), cleanup_kc=True):
        for index, cell in enumerate(notebook.cells):
            client.execute_cell(cell, index)
        before = _pictures(client)
        _move_first_slider(client)
        after = _pictures(client)
    if after == before or any('class="lb-error"' in picture for picture in after):
        sys.exit(f"The first slider of {path.name} did not redraw its figure.")
    print(f"{path.name} ran, and its first slider redrew the figure", flush=True)


def _widgets(client: NotebookClient, model: str) -> dict[str, dict[str, Any]]:
    states = client.widget_state.items()
    return {comm: state for comm, state in states if state.get("_model_name") == model}


def _pictures(client: NotebookClient) -> list[str]:
    values = (state["value"] for state in _widgets(client, "HTMLModel").values())
    return [value for value in values if "<svg" in value or 'class="lb-readouts"' in value]


def _move_first_slider(client: NotebookClient) -> None:
    """Send what a browser sends, then read the kernel's replies into `client.widget_state`."""
    assert isinstance(client.kc, AsyncKernelClient)
    comm, state = next(iter(_widgets(client, "SelectionSliderModel").items()))
    update = {"method": "update", "state": {"index": 0 if state["index"] else 1}}
    message = client.kc.session.msg("comm_msg", {"comm_id": comm, "data": update})
    client.kc.shell_channel.send(message)
    while True:
        reply = run_sync(client.kc.get_iopub_msg)(timeout=60)
        if reply["parent_header"].get("msg_id") != message["header"]["msg_id"]:
            continue
        if reply["msg_type"] == "comm_msg":
            client.handle_comm_msg([], reply, 0)
        if reply["content"].get("execution_state") == "idle":
            return


if __name__ == "__main__":
    main()

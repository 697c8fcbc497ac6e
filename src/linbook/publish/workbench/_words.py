"""The words around a workbench, by key. The page's script is given those that it shows."""

from linbook._language import WordTable

_FOR_THE_BUILD = {
    "title": "Write the code: {title}",
    "solution": "Solution",
    "check_cell": "Run this to check your code. The checks are encoded, as they hold the answer.",
    "run": "Run",
    "stop": "Stop",
    "reset": "Reset",
    "no_script": "Running this needs JavaScript. You can also run it in this page's notebook.",
}
_FOR_THE_SCRIPT = {
    "no_runtime": "This copy of the book was built without Python for the browser. Run the "
    "exercise in this page's notebook, or run “make serve” in the book's repository, with npm "
    "installed.",
    "from_file": "A page opened as a file cannot run Python. Run the exercise in this page's "
    "notebook, or serve the book with “make serve” or “python -m http.server”.",
    "keys": "Ctrl+Enter (⌘+Enter on a Mac) runs. Esc and then Tab leaves the editor.",
    "editor": "Python code",
    "selection_deleted": "Selection deleted",
    "control_character": "Control character",
    "no_editor": "The editor could not be loaded. Check your connection, and press Run.",
    "undo_reset": "Undo reset",
    "passed": "✓ Passed",
    "downloading": "Loading Python ({size} MB)…",
    "starting": "Starting Python…",
    "running": "Running…",
    "stopped": "Stopped.",
    "not_loaded": "Python could not be loaded ({error}). Press Run to try again.",
    "crashed": "Python stopped unexpectedly ({error}). Press Run to start it again.",
    "printed": "Printed",
}
words = WordTable("workbench", _FOR_THE_BUILD | _FOR_THE_SCRIPT)


def words_for_the_script() -> dict[str, str]:
    return {key: words[key] for key in _FOR_THE_SCRIPT}

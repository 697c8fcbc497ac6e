"""Write each translated edition in a process of its own, while Sphinx writes the English one.

The pages are executed once, by the English build, which closes each process's input when they are.
"""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util import logging

from linbook._language import Language, current_language, languages, set_language, speaking
from linbook.publish._editions import editions
from linbook.publish._edits import set_aside_edits
from linbook.publish._project import Project
from linbook.publish._site import run_sphinx

_logger = logging.getLogger(__name__)
_EXECUTED = "executed"


class EditionError(SphinxError):
    category = "An edition could not be built"


def start_translated_sites(app: Sphinx) -> None:
    project = Project(Path(app.srcdir))
    if current_language().is_source and app.builder.name == "html":
        for language in languages()[1:]:
            if language in editions(project):
                _start(app, project, language)
            elif (dropped := Path(app.outdir, language.code)).is_dir():
                with speaking(language):
                    set_aside_edits(dropped, _logger.info)
                shutil.rmtree(dropped)


def wait_for_outputs() -> None:
    """In a translated edition's process."""
    if sys.stdin.read() != _EXECUTED:
        raise SystemExit("The English build stopped.")


def _start(app: Sphinx, project: Project, language: Language) -> None:
    name = f"the edition in {language.folder} ({language.name})"
    doctrees = Path(f"{app.doctreedir}-{language.code}")
    log = doctrees.parent / f"{language.code}.log"
    places = project.root, Path(app.outdir, language.code), doctrees
    command = [sys.executable, "-X", "utf8", "-m", __name__, language.code, *map(str, places)]
    # The same package as here, though the working folder may hold another.
    path = os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), os.getenv("PYTHONPATH")]))
    with log.open("wb") as output:
        variables = {**os.environ, "PYTHONPATH": path}
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=output, stderr=output, env=variables, bufsize=0
        )

    def let_it_write(*_: object) -> None:
        _logger.info(f"writing {name} beside the English one")
        assert process.stdin
        with suppress(OSError), process.stdin:  # if it has failed already, `wait` says why
            process.stdin.write(_EXECUTED.encode())

    def wait(app: Sphinx, failure: Exception | None) -> None:
        if failure:
            process.kill()
        elif process.poll() is None:
            _logger.info(f"the English edition is written; waiting for {name}")
        code, said = process.wait(), log.read_text(encoding="utf-8", errors="replace").strip()
        if not failure:
            if code:
                raise EditionError(f"In {name}:\n{said}")
            _logger.info(f"{said}\nwrote {name}".strip())

    app.connect("env-before-read-docs", let_it_write)
    app.connect("build-finished", wait, priority=999)


if __name__ == "__main__":
    set_language(sys.argv[1])
    root, site, doctrees = map(Path, sys.argv[2:])
    sys.exit(not run_sphinx(Project(root), site, doctrees))

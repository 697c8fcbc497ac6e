"""Write each translated edition in a process of its own, while Sphinx writes the English one.

The pages have been executed by then, once for all the editions.
"""

import os
import shutil
import subprocess
import sys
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
        process = subprocess.Popen(command, stdout=output, stderr=output, env=variables)
    _logger.info(f"writing {name} beside the English one")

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

    app.connect("build-finished", wait, priority=999)


if __name__ == "__main__":
    set_language(sys.argv[1])
    root, site, doctrees = map(Path, sys.argv[2:])
    sys.exit(not run_sphinx(Project(root), site, doctrees))

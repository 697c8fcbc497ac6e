"""Build the site, copy it where the user asks, and serve it."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from jupyter_book.sphinx import build_sphinx
from sphinx.util.console import color_terminal, nocolor

from linbook._commands import BookError, copy_folder
from linbook._language import ENGLISH, current_language, speaking
from linbook.publish._editions import editions
from linbook.publish._project import Project


def build_site(project: Project, out: Path) -> None:
    """What `jupyter-book build` does, then a copy to `out` if that is somewhere else."""
    out.mkdir(parents=True, exist_ok=True)  # fail now, not after the build
    with speaking(ENGLISH):  # whose build starts those of the other editions
        if not run_sphinx(project, project.site):
            raise BookError("The build failed; the cause is above.")
    if out.resolve() != project.site.resolve():
        copy_folder(project.site, out)


def run_sphinx(project: Project, site: Path, doctrees: Path | None = None) -> bool:
    """Write the edition in the current language, and say whether that succeeded."""
    language = current_language()
    if not color_terminal():
        nocolor()
    return not build_sphinx(
        project.root,
        site,
        doctreedir=doctrees,
        quiet=not language.is_source,
        noconfig=True,
        path_config=project.root / "_config.yml",
        confoverrides={
            "external_toc_path": (project.root / "_toc.yml").as_posix(),
            "language": language.sphinx,
            "latex_individualpages": False,
        },
    )


def serve_site(project: Project, port: int) -> None:
    handler = partial(_Handler, directory=str(project.site))
    with ThreadingHTTPServer(("127.0.0.1", port), handler, bind_and_activate=False) as server:
        try:
            server.server_bind()
        except OSError as error:
            raise BookError(f"Cannot use port {port} ({error.strerror}). Try --port 0.") from None
        build_site(project, project.site)
        server.server_activate()
        address = f"http://127.0.0.1:{server.server_port}/"
        for language in editions(project)[1:]:
            print(f"{language.name}: {address}{language.folder}")
        print(f"The book is at {address} (Ctrl-C stops)", flush=True)
        with suppress(KeyboardInterrupt):
            server.serve_forever()


class _Handler(SimpleHTTPRequestHandler):
    # Windows may call a script plain text, and a browser then refuses it as a module.
    extensions_map = SimpleHTTPRequestHandler.extensions_map | {".js": "text/javascript"}

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")  # or the browser may show an old figure
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet, so that the address remains on the screen."""

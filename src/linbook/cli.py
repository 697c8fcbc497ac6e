"""The `linbook` command."""

import argparse
import codecs
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from linbook._commands import BookError
from linbook._extras import require_extra
from linbook._language import ENGLISH, Language, find_language, languages, speaking
from linbook.publish._project import find_project

if TYPE_CHECKING:
    from linbook.coursework.running._server import Server
    from linbook.translation._catalogues import Source

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a title or a name may not fit the locale
        sys.stdout.reconfigure(errors="backslashreplace")
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except (BookError, OSError) as error:
        print(f"linbook: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("linbook", description="Linear Models from First Principles")
    parser.add_argument("--version", action="version", version=version("linbook"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    build = commands.add_parser("build", help="write the static site")
    build.add_argument("--out", type=Path, metavar="DIR", help="default: _build/html")
    build.set_defaults(run=_build)

    serve = commands.add_parser("serve", help="build what has changed, then serve on 127.0.0.1")
    serve.add_argument("--port", type=_port, default=8000, help="default: 8000; 0 picks a free one")
    serve.set_defaults(run=_serve)

    notebooks = commands.add_parser("notebooks", help="write the book as Jupyter notebooks")
    notebooks.add_argument("folder", type=Path, metavar="DIR")
    notebooks.add_argument("--force", action="store_true", help="overwrite changed notebooks")
    notebooks.set_defaults(run=_notebooks)

    pdf = commands.add_parser("pdf", help="print the whole book through Chromium")
    pdf.add_argument("--out", type=Path, metavar="FILE", default=Path("linbook.pdf"))
    pdf.set_defaults(run=_pdf)

    translations = commands.add_parser("translations", help="list what is missing or stale")
    translations.add_argument(
        "master", nargs="?", type=Path, metavar="MASTER", help="this assignment's, not the book's"
    )
    translations.add_argument("--update", action="store_true", help="rewrite the catalogues first")
    translations.set_defaults(run=_translations)

    assign = commands.add_parser("assign", help="make the folders for students and instructor")
    assign.add_argument("master", type=Path, metavar="MASTER", help="a .md or .ipynb master")
    assign.add_argument("--out", type=Path, metavar="DIR", required=True)
    assign.set_defaults(run=_assign)

    grade = commands.add_parser("grade", help="grade a folder or zip of submissions")
    _add_grade(grade)

    codes = ", ".join(language.code for language in languages())
    for command in notebooks, pdf, assign:
        command.add_argument("--language", type=_language, default=ENGLISH, help=codes)
    remembered = f"of the feedback: {codes}; at first en, then as last given"
    grade.add_argument("--language", type=_language, help=remembered)
    return parser


def _add_grade(grade: argparse.ArgumentParser) -> None:
    add = grade.add_argument
    add("master", type=Path, metavar="MASTER")
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a folder, a zip or one notebook")
    add("--out", type=Path, metavar="DIR", required=True, help="run again to resume or merge marks")
    add("--partial", action="store_true", help="also send the LMS totals that are not final")

    add = grade.add_argument_group("the class").add_argument
    add(
        "--roster",
        type=Path,
        metavar="FILE",
        help="a .csv or .xlsx class list, or the LMS's export",
    )
    for column in "id", "name", "group":
        add(f"--{column}-column", metavar="HEADING", help=f"the roster's column for the {column}")
    encoding: dict[str, Any] = {"type": _encoding, "default": "utf-8", "metavar": "NAME"}
    add("--encoding", help="of the roster, such as gb18030; default: utf-8", **encoding)
    add("--zip-encoding", help="of the file names in the zip", **encoding)
    add("--marking-encoding", help="in which your spreadsheet saves marking.csv", **encoding)

    add = grade.add_argument_group(
        "decisions, which are remembered and may be repeated"
    ).add_argument
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--match", nargs="+", metavar=("FILE", "STUDENT"), help="say whose a file is", **many)
    add("--ignore", metavar="FILE", help="leave a file out", **many)
    mark = ("STUDENT", "QUESTION", "MARK")
    add("--mark", nargs=3, metavar=mark, help="enter a mark; QUESTION may be total", **many)
    add("--accept", metavar="STUDENT", help="let this student's result stand as it is", **many)
    add(
        "--overwrite", metavar="STUDENT", help="replace a grade that was typed into the LMS", **many
    )

    add = grade.add_argument_group("running").add_argument
    add("--regrade", metavar="STUDENT", help="run this student's work again", **many)
    add(
        "--seconds",
        type=_positive,
        help="for each statement or test; at first 20, then as last given",
    )
    add("--memory", type=_positive, metavar="MB", help="at first 2000, then as last given")
    add("--jobs", type=_positive, help="submissions at a time; default: one a core")
    add("--no-sandbox", action="store_true", help="let each notebook do whatever you can")
    grade.set_defaults(run=_grade)


def _positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**6:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 999999")
    return int(text)


def _encoding(text: str) -> str:
    try:
        "a".encode(text)
    except LookupError:
        raise argparse.ArgumentTypeError(f"there is no encoding called {text!r}") from None
    return codecs.lookup(text).name


def _language(text: str) -> Language:
    try:
        return find_language(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


def _build(options: argparse.Namespace) -> None:
    require_extra("book")
    from linbook.publish._site import build_site

    project = find_project()
    out = options.out or (project.site if project.is_checkout else Path("_build/html"))
    build_site(project, out)
    print(f"The book is in {out / 'index.html'}")


def _serve(options: argparse.Namespace) -> None:
    require_extra("book")
    from linbook.publish._site import serve_site

    serve_site(find_project(), options.port)


def _notebooks(options: argparse.Namespace) -> None:
    require_extra("book")
    from linbook.publish._notebooks import write_notebooks

    with speaking(options.language):
        kept = write_notebooks(find_project(), options.folder, overwrite=options.force)
    for path in kept:
        print(f"Kept {path}, which has been changed. Delete it, or use --force, for the book's.")
    print(f"The notebooks are in {options.folder}")


def _pdf(options: argparse.Namespace) -> None:
    require_extra("pdf")
    from linbook.publish._pdf import print_book

    with speaking(options.language):
        pages = print_book(find_project(), options.out)
    print(f"The book's {pages} pages are in {options.out}")


def _translations(options: argparse.Namespace) -> None:
    require_extra("coursework" if options.master else "book")
    from linbook.translation._report import report, update

    lines: list[str] = []
    for language in languages()[1:]:
        sources = _sources(options.master, language)
        if options.update:
            update(sources, language)
        lines += report(sources, language)
    if lines:
        print(*lines, sep="\n")
        raise BookError("These translations need work. docs/translating.md says how to do it.")
    print("Every translation is complete and up to date.")


def _sources(master: Path | None, language: Language) -> list["Source"]:
    if master:
        from linbook.translation._masters import master_source

        return [master_source(master, language)]
    from linbook.translation._sources import all_sources

    return list(all_sources(find_project(), language))


def _assign(options: argparse.Namespace) -> None:
    server = _start_server(is_confined=False)
    from linbook.coursework._assign import assign

    build_wheel = find_project().build_wheel
    print(*assign(options.master, options.out, build_wheel, server, options.language), sep="\n")


def _grade(options: argparse.Namespace) -> None:
    server = _start_server(is_confined=not options.no_sandbox)
    from linbook.coursework._grade import grade
    from linbook.coursework._request import Request

    request = Request(**{name: value for name, value in vars(options).items() if name != "run"})
    print(*grade(request, server), sep="\n")


def _start_server(*, is_confined: bool) -> "Server":
    """First of all, so that it imports its libraries while this process imports its own."""
    require_extra("coursework")
    from linbook.coursework.running._server import start_server

    return start_server(is_confined=is_confined)

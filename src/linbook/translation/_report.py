"""What `linbook translations` prints."""

from collections.abc import Iterable, Iterator
from os.path import relpath
from textwrap import shorten

from linbook._language import Language
from linbook.translation._catalogues import Source, brought_up_to_date, problems, save


def update(sources: Iterable[Source], language: Language) -> None:
    for source in sources:
        save(brought_up_to_date(source, language), source.catalogue)


def report(sources: Iterable[Source], language: Language) -> Iterator[str]:
    """A line for each problem, under the name of its catalogue."""
    for source in sources:
        if found := list(problems(source, language)):
            yield f"{relpath(source.catalogue)}:"
        for problem in found:
            english = shorten(problem.english, 70, placeholder=" …")
            parts = problem.kind, problem.place, f'"{english}"', problem.detail
            yield "  " + "  ".join(filter(None, parts))

"""The English of an assignment's master. This needs the grader's tools, and none of the site's."""

from pathlib import Path

from linbook._language import Language
from linbook.coursework._master import check_master
from linbook.coursework._wording import master_catalogue, master_messages
from linbook.translation._catalogues import Source


def master_source(master: Path, language: Language) -> Source:
    kinds = master_messages(check_master(master))
    messages = {english: f"{master.name} ({kind})" for english, kind in kinds.items()}
    return Source(master_catalogue(master, language), messages, is_markdown=True)

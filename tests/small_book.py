"""A checkout with the real package and settings, and whatever pages a test gives it."""

import shutil

from book_pages import PROJECT
from linbook.publish._project import Project
from linbook.translation._catalogues import brought_up_to_date, save
from linbook.translation._sources import page_sources


def cell(source, tags=None):
    options = f":tags: [{tags}]\n" if tags else ""
    return f"\n```{{code-cell}} ipython3\n{options}{source}\n```\n"


def small_book(root, **chapters):
    """`small_book(root, c06="# Title")` has the chapter book/chapters/06_test.md."""
    shutil.copytree(PROJECT.package, root / "src/linbook", ignore=shutil.ignore_patterns("*.pyc"))
    (root / "book/chapters").mkdir(parents=True)
    settings = "_config.yml", "pyproject.toml", "hatch_build.py", "README.md", "LICENSE"
    for name in *settings, "book/references.bib":
        shutil.copyfile(PROJECT.root / name, root / name)
    (root / "book/index.md").write_text("# Front\n", encoding="utf-8")
    contents = "format: jb-book\nroot: book/index\nchapters:\n"
    for name, text in chapters.items():
        (root / f"book/chapters/{name[1:]}_test.md").write_text(text, encoding="utf-8")
        contents += f"- file: book/chapters/{name[1:]}_test\n"
    (root / "_toc.yml").write_text(contents, encoding="utf-8")
    return Project(root)


def translate(project, language, words):
    """Write the pages' catalogues, with whichever of their passages `words` has."""
    for source in page_sources(project, language):
        catalogue = brought_up_to_date(source, language)
        for entry in catalogue:
            entry.msgstr = words.get(entry.msgid, "")
        save(catalogue, source.catalogue)

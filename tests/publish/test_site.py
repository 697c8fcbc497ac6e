import os
import re
import shutil
import socket
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

from linbook._commands import BookError, copy_folder
from linbook._language import Language
from linbook.cli import main
from linbook.publish._pdf import whole_book
from small_book import cell, small_book, translate

JUPYTER_BOOK = ["-c", "from jupyter_book.cli.main import main; main()", "build", "."]
LINBOOK = ["-m", "linbook", "build"]
NUMBERED = """\
# 6. Six

## The hat

```{note} $$ a $$ (one)
```

```{exercise} Add
---
label: add
---
- $$ b $$ (two)
```

```{solution-start} add
```

$$ c $$ (three)

```{solution-end}
```

## The hat

$$ d $$ (four)

### Deep

See {eq}`four`, {ref}`add` and [this](#the-hat-1).
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name[0] != "."]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def build(project, command):
    environment = {**os.environ, "PYTHONPATH": str(project.package.parent)}
    run = subprocess.run(
        [sys.executable, *command],
        cwd=project.root,
        env=environment,
        capture_output=True,
        text=True,
    )
    return run.returncode, run.stdout + run.stderr


def article(project, name, edition=""):
    html = (project.site / f"{edition}book/chapters/{name}_test.html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser").article


def test_a_copy_replaces_its_own_files_and_no_others(tmp_path):
    out = write(tmp_path / "out", {"notes.txt": "mine"})
    copy_folder(write(tmp_path / "first", {"index.html": "1", "book/old.html": "1"}), out)
    copy_folder(write(tmp_path / "second", {"index.html": "2"}), out)
    assert contents(out) == {"notes.txt": b"mine", "index.html": b"2"}


def test_a_copy_that_would_overwrite_a_strangers_file_writes_nothing(tmp_path):
    out = write(tmp_path / "out", {"index.html": "mine"})
    with pytest.raises(BookError, match=r"index\.html was not written by linbook"):
        copy_folder(write(tmp_path / "site", {"index.html": "1", "a.html": "1"}), out)
    assert contents(out) == {"index.html": b"mine"}


def test_a_copy_keeps_what_the_user_has_edited_since_the_last(tmp_path):
    out = tmp_path / "out"
    copy_folder(write(tmp_path / "first", {"a.html": "1", "b.html": "1"}), out)
    write(out, {"a.html": "mine"})
    with pytest.raises(BookError, match=r"a\.html has been edited"):
        copy_folder(write(tmp_path / "second", {"a.html": "2"}), out)
    copy_folder(write(tmp_path / "third", {"c.html": "3"}), out)
    assert contents(out) == {"a.html": b"mine", "c.html": b"3"}


def test_a_busy_port_gets_one_line(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "Cannot use port" in line


def test_an_out_folder_that_cannot_be_made_gets_one_line(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["build", "--out", str(tmp_path / "file" / "site")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "site" in line


@pytest.mark.slow
def test_both_commands_give_one_site_and_it_follows_the_source(tmp_path):
    text = "# 1. A" + cell("from linbook.figures.least_squares import *\nshifted_target()")
    ours, theirs = (small_book(tmp_path / name, c01=text) for name in ("a folder", "other"))
    for project, command in (ours, LINBOOK), (theirs, JUPYTER_BOOK):
        status, log = build(project, command)
        assert status == 0, log
    assert contents(ours.site) == contents(theirs.site)

    module = theirs.package / "figures/least_squares.py"
    module.write_text(module.read_text("utf-8").replace("Their slopes", "Edited"), "utf-8")
    assert build(theirs, JUPYTER_BOOK)[0] == 0
    assert b">Edited<" in contents(theirs.site)["book/chapters/01_test.html"]


@pytest.mark.slow
@pytest.mark.parametrize("command", [LINBOOK, JUPYTER_BOOK], ids=["linbook", "jupyter-book"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [("# A\n\n### Skipped a level", "Non-consecutive"), ("# A" + cell("1 / 0"), "code cell 1")],
    ids=["warning", "error"],
)
def test_a_warning_or_a_failed_cell_fails_a_strict_build(
    tmp_path, monkeypatch, command, text, cause
):
    monkeypatch.setenv("LINBOOK_STRICT", "1")
    project = small_book(tmp_path, c05=text)
    for _ in range(2):  # the second must not pass on the strength of a cache
        status, log = build(project, command)
        assert status != 0
        assert "05_test.md" in log and cause in log
    monkeypatch.delenv("LINBOOK_STRICT")
    assert (build(project, command)[0] == 0) == (cause == "Non-consecutive")


@pytest.mark.slow
def test_jupyter_books_own_command_keeps_a_readers_notebook(tmp_path):
    project = small_book(tmp_path, c05="# A")
    (project.site / "notebooks").mkdir(parents=True)
    (project.site / "notebooks" / "05_test.ipynb").write_text("mine")
    assert build(project, JUPYTER_BOOK)[0] == 0
    assert (tmp_path / "_build/edited-notebooks-1/05_test.ipynb").read_text() == "mine"


@pytest.mark.slow
def test_site_and_notebooks_show_the_same_numbers_even_after_an_edit_elsewhere(tmp_path):
    project = small_book(tmp_path, c02="# 2. Two\n\nBy {eq}`four`.", c06=NUMBERED)
    for extra in "", "$$ z $$ (zero)\n\n":
        text = NUMBERED.replace("## The hat", extra + "## The hat", 1)
        write(tmp_path, {"book/chapters/06_test.md": text})
        status, log = build(project, LINBOOK)
        assert status == 0, log
        expected = [f"6.{n}" for n in range(1, 6 if extra else 5)]
        two, six = ((project.site / f"notebooks/0{n}_test.ipynb").read_text() for n in (2, 6))
        assert re.findall(r"tag\{(.*?)\}", six) == expected
        on_site = [each.text.strip("()#") for each in article(project, "06").select(".eqno")]
        assert on_site == expected
        assert f"({expected[-1]})" in two and f"By ({expected[-1]})" in article(project, "02").text
        assert six.count("Exercise 6.1") == article(project, "06").text.count("Exercise 6.1") == 2

    printed = BeautifulSoup(whole_book(project), "html.parser")
    entries = [link["href"] for link in printed.select("nav a")]
    assert entries[2:] == ["#06_test--six", "#06_test--the-hat", "#06_test--the-hat-1"]


@pytest.mark.slow
def test_a_number_that_only_the_site_would_show_fails_the_build(tmp_path):
    settings = "---\nmyst: {enable_extensions: [amsmath]}\n---\n"  # which only Sphinx obeys
    text = "# 6. Six\n\n\\begin{equation}\na\n\\end{equation}\n"
    project = small_book(tmp_path, c06=settings + text)
    status, log = build(project, LINBOOK)
    assert status != 0 and "06_test.md: only one of the site and the notebook" in log


@pytest.mark.slow
def test_a_new_language_needs_only_catalogues_and_its_site_follows_them(tmp_path):
    project = small_book(tmp_path, c02="# 2. Two\n\n[There](06_test.md#the-hat)", c06=NUMBERED)
    settings = {"name": "Deutsch", "tag": "de", "sphinx": "de", "untranslated": "〔englisch〕"}
    toml = "".join(f'{key} = "{value}"\n' for key, value in settings.items())
    write(project.package, {"locale/de/language.toml": toml})
    for hat in "Der Hut", "Die Hutmatrix":
        translate(project, Language("de", **settings), {"The hat": hat})
        status, log = build(project, JUPYTER_BOOK)
        assert status == 0 and "Passages that await translation, and are marked: 7." in log, log
        six = article(project, "06", "de/")
        headings = [(each.parent["id"], each.text) for each in six.select("h2")]
        assert headings == [("the-hat", f"{hat}#"), ("the-hat-1", f"{hat}#")]
    assert six.h3.text == "Deep 〔englisch〕#"
    assert six.find("a", string="this")["href"] == "#the-hat-1"
    assert article(project, "02", "de/").find("a", string="There")["href"] == "06_test.html#the-hat"
    (switch,) = article(project, "06").find_parent("html").select("a.lb-language")
    assert (switch.text, switch["href"]) == ("Deutsch", "../../de/book/chapters/06_test.html")
    assert "## Die Hutmatrix" in (project.site / "de/notebooks/06_test.ipynb").read_text("utf-8")

    (project.site / "de/notebooks/06_test.ipynb").write_text("mine")
    shutil.rmtree(project.root / "book/locale")
    assert build(project, LINBOOK)[0] == 0 and not (project.site / "de").exists()
    assert (tmp_path / "_build/edited-notebooks-de-1/06_test.ipynb").read_text() == "mine"
    assert article(project, "06").find_parent("html").select("a.lb-language") == []

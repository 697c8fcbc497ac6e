"""What a reader with no clone can do with the wheel that the site offers."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
import urllib.request
import venv
from pathlib import Path

import pytest

from book_pages import PAGES, PROJECT
from linbook.publish._pages import notebook_path
from small_book import cell, small_book

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def outside(tmp_path_factory, built_site):
    """Start a command where the wheel is installed. Its dependencies are borrowed, not fetched."""
    home = tmp_path_factory.mktemp("a reader")
    venv.create(home / "env")
    paths = sysconfig.get_paths(vars={"base": home / "env", "platbase": home / "env"})
    python, wheel = Path(paths["scripts"], "python"), built_site / PROJECT.wheel_name
    install = ["--python", python, "install", "--quiet", "--no-deps", "--no-index", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    Path(paths["purelib"], "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    environment = {**os.environ, "PYTHONPATH": "", "XDG_CACHE_HOME": str(home / "cache")}
    environment["PATH"] = paths["scripts"] + os.pathsep + environment["PATH"]

    def start(*command, folder=home):
        return subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
        )

    found, _ = start("python", "-c", "import linbook; print(linbook.__file__)").communicate()
    assert found.startswith(str(home))
    start.home = home
    return start


def succeeds(process):
    process.communicate()
    return process.returncode == 0


def test_notebooks_are_the_committed_ones_and_run_alone(outside):
    assert succeeds(outside("linbook", "notebooks", "all"))
    for name in (notebook_path(page.docname) for page in PAGES):
        text = (outside.home / "all" / name).read_bytes()
        assert text == (PROJECT.root / "notebooks" / name).read_bytes()

    # `make test` runs all of those, and the build below runs every page's code from the wheel.
    for stem in "01_least_squares", "14_ftrl", "own_data":
        (folder := outside.home / stem).mkdir()
        shutil.copy(next((outside.home / "all").rglob(f"{stem}.ipynb")), folder / "alone.ipynb")
        run = "from nbclient.cli import main; main()"
        assert succeeds(outside("python", "-c", run, "alone.ipynb", folder=folder)), stem


def test_build_gives_the_whole_site(outside, built_site):
    assert succeeds(outside("linbook", "build", "--out", "my site"))
    out = outside.home / "my site"
    assert (out / "index.html").exists()
    assert (out / PROJECT.wheel_name).read_bytes() == (built_site / PROJECT.wheel_name).read_bytes()
    assert (out / "_static/workbench/workbench.js").exists()
    assert not (out / "_static/workbench/runtime").exists()
    assert b'data-runtime="null"' in (out / "book/chapters/01_least_squares.html").read_bytes()
    names = [f"{page.docname}.html" for page in PAGES]
    names += [f"slides/{deck.name}" for deck in built_site.glob("slides/*.html")]
    for name in *names, *(f"zh/{name}" for name in names):
        ours, theirs = ((top / name).read_text(encoding="utf-8") for top in (out, built_site))
        assert ours.count("<svg") == theirs.count("<svg") and "待译" not in ours


def test_serve_builds_and_serves_a_book(outside):
    figure = cell("from linbook.figures.front_page import *\nhow_closely_to_fit()")
    project = small_book(outside.home / "small", c01="# 1. A" + figure)
    with outside("linbook", "serve", "--port", "0", folder=project.root) as server:
        try:
            address = next(line for line in server.stdout if "The book is at" in line).split()[4]
            assert address.startswith("http://127.0.0.1:")
            with urllib.request.urlopen(address + "book/chapters/01_test.html") as response:
                assert b'class="explorable' in response.read()
        finally:
            server.terminate()
